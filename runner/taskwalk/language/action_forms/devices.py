"""The sentences for a desktop or a phone: its apps, its windows and the device itself."""

import re
from collections.abc import Callable

from taskwalk.language.forms import Form
from taskwalk.language.names import is_app_id
from taskwalk.language.quotes import QUOTED, VARIABLE, lex
from taskwalk.language.slots import SLOTS, Context, Slot, one_of
from taskwalk.ui import actions as a

_APP = "(app|application)"
_THE_APP = (f"[the ]{_APP}", f"[the ]{{name}} {_APP}", f"[the ]{_APP} {{name:quoted}}", "{name:id}")
_DEVICE = "[ [the ](device|phone|tablet|screen|emulator|simulator)]"
_ON_DEVICE = "[ (on|from) the (device|phone)]"
_DATA = "(data|storage)"
_PACKAGE = re.compile(r".+\.(?:apk|apks|xapk|ipa|app)|\$\{[^{}]+\}", re.IGNORECASE)


def _fitting(fits: Callable[[str], object]) -> Slot:
    """Without the word "app", 'Install "Dark theme"' is something to do inside one."""

    def read(part: str, context: Context) -> str | None:
        text = context.lexed.restore(part)
        return text if fits(text) else None

    return Slot(rf"{QUOTED}|{VARIABLE}|[\w./\\-]+", read)


def _launch(name: str) -> a.OpenApp | None:
    is_site = SLOTS["address"].read(name, Context(lex(name))) and not is_app_id(name)
    return a.OpenApp(name) if name.strip() and not is_site else None


def _window(part: str, context: Context) -> object:
    """In lower case, "the login window" describes one."""
    return None if part[0].islower() else SLOTS["name"].read(part, context)


WINDOW = Slot(".+?", _window)
_SLOTS = {"id": _fitting(is_app_id), "package": _fitting(_PACKAGE.fullmatch), "window": WINDOW}

FORMS = (
    Form(
        "apps",
        [
            f"(open|launch|start) [the ]{_APP} {{name:quoted}}",
            "launch {name:quoted}",
            "(launch|start) {name:id}",
        ],
        _launch,
        ['Launch "com.example.shop"'],
        _SLOTS,
    ),
    Form(
        "apps",
        [f"(stop|force[ |-](stop|close|quit)|kill|terminate) {app}" for app in _THE_APP]
        + [f"(close|quit|exit) {app}" for app in _THE_APP[2:]],
        a.CloseApp,
        ["Stop the app", "Force-stop com.example.shop"],
        _SLOTS,
    ),
    Form(
        "apps",
        [f"(restart|re[-]launch|re[-]open|close and re[-]open) {app}" for app in _THE_APP],
        lambda name="": (a.CloseApp(name), a.OpenApp(name)),
        ["Restart the app"],
        _SLOTS,
    ),
    Form(
        "apps",
        [
            f"install [the ][(apk|ipa|{_APP})[ file] ]{{path:package}}{_ON_DEVICE}",
            f"install the {_APP} from {{path:file}}{_ON_DEVICE}",
        ],
        a.InstallApp,
        ['Install "_data/shop.apk"'],
        _SLOTS,
    ),
    Form(
        "apps",
        [f"uninstall {app}{_ON_DEVICE}" for app in _THE_APP],
        a.UninstallApp,
        ["Uninstall the app", "Uninstall com.example.shop"],
        _SLOTS,
    ),
    Form(
        "apps",
        [
            f"(clear|wipe) [the ]{_APP}['s|’s] {_DATA}",
            f"(clear|wipe) [the ]{{name}} {_APP}['s|’s] {_DATA}",
            *(f"(clear|wipe) [the ]{_DATA} (of|for) {app}" for app in _THE_APP),
        ],
        a.ClearAppData,
        ["Clear the app's data", 'Clear the data of the "com.example.shop" app'],
        _SLOTS,
    ),
    Form(
        "device",
        [
            f"rotate{_DEVICE}[ back] (to|into) {{orientation}}[ mode| orientation]",
            "(turn|switch) [the ](device|phone|tablet)[ back] to {orientation}[ mode| orientation]",
            "(set|change) [the ](device|screen) orientation to {orientation}",
        ],
        a.Rotate,
        ["Rotate the device to landscape"],
        {"orientation": one_of({"portrait": "portrait", "landscape": "landscape"})},
    ),
    Form(
        "windows",
        [
            "(focus[ on]|activate) [the ]{name:window} window",
            "(focus|activate) [the ]window [titled |named |called ]{name:quoted}",
            "bring [the ]{name:window} window to [the ](front|foreground)",
        ],
        a.SwitchTab,
        ['Focus the "Preferences" window'],
        _SLOTS,
    ),
    Form(
        "windows",
        [
            "close (the|this) [current |active ]window",
            "close [the ]{name:window} window",
            "close [the ]window [titled |named |called ]{name:quoted}",
        ],
        a.CloseWindow,
        ['Close the "Preferences" window', "Close the window"],
        _SLOTS,
    ),
    Form(
        "windows",
        ["list [all ][the ][open |running ]{what}"],
        a.ListOpen,
        ["List the windows", "List the running processes"],
        {"what": one_of({"windows": "windows", "processes|(?<=running )apps": "processes"})},
    ),
)
