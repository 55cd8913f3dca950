"""The claims about a desktop's or a phone's apps and windows."""

from taskwalk.language.action_forms.devices import WINDOW
from taskwalk.language.check_forms.words import SHOWN, A
from taskwalk.language.forms import Form
from taskwalk.language.slots import one_of, verb
from taskwalk.ui import checks as c

_WINDOWS = ("[the ]{name:window} window", f"{A}window [titled |named |called ]{{name:quoted}}")

FORMS = (
    Form(
        "apps",
        [
            "[the ](app|application) {be} running",
            "[the ]{name} (app|application|process) {be} running",
        ],
        lambda be, name="": c.Running(name, be),
        ["The app is running", 'The "Calculator" app is not running'],
    ),
    Form(
        "windows",
        [
            f"{window} {way}"
            for window in _WINDOWS
            for way in ("{be} {closed}", "{be:open}", "{be:close}{closed:nothing}")
        ],
        lambda name, be, closed=False: c.WindowOpen(name, be != closed) if name.strip() else None,
        ['The "Preferences" window is open', 'The "Preferences" window is closed'],
        {
            "window": WINDOW,
            "closed": one_of({f"open|opened|{SHOWN.replace('(', '(?:')}": False, "closed": True}),
            "open": verb("open", "appear"),
            "close": verb("close"),
            "nothing": one_of({"": True}),
        },
    ),
)
