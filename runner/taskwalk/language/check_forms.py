"""The sentences that claim something. The first form that reads a sentence wins."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from taskwalk.language.forms import Form, Meaning
from taskwalk.language.row_forms import row_forms
from taskwalk.language.slots import one_of, verb
from taskwalk.ui import checks as c
from taskwalk.ui.target import Target

_A = "[the |a |an ]"
_SORT = "[(error|success|warning|confirmation|validation|info|welcome|toast|status) ]"
_MESSAGE = f"{_SORT}(message|text|notification|toast|alert|error|warning|notice|banner)"
_SAYING = "[ (saying|reading|stating|that says|with [the ]text)][:]"
_SHOWN = "(displayed|shown|visible|present|seen)"
_ON_SCREEN = "[ on [the ](page|screen)]"
_USER = "([the ]user|i|you|we)"
_PAGE = "[the ][current ](page|screen|app|application|system|site)"
_URL = "[the ][current |page |browser ](url|page address|address bar)"
_PAGE_TITLE = "[the ]((page|window|browser|tab) title[ of the page]|title of the page)"
_GONE = "(hidden|gone|absent|invisible)"
_ITEMS = "(item[s]|row[s]|entry|entries|option[s]|card[s]|record[s])"
_SENT = "(redirected|taken|navigated|sent|returned|brought|directed)[ back] to"

_SHOW = verb("show", "display", "contain", "include", "say", "read")
_APPEAR = verb("appear", "show up")
_VANISH = verb("disappear", "vanish")
_MATCHING = {
    "contain": verb("contain", "include"),
    "start": verb("start with", "begin with"),
    "end": verb("end with"),
    "equal": verb("equal"),
    "match": verb("match"),
}
_STATES = one_of(
    {
        "enabled": ("enabled", False),
        "disabled": ("enabled", True),
        "checked|ticked|(?:turned |switched )?on": ("checked", False),
        "unchecked|unticked|(?:turned |switched )?off": ("checked", True),
        "selected": ("selected", False),
        "unselected|deselected": ("selected", True),
        "empty|blank|cleared": ("empty", False),
        "focused|in focus": ("focused", False),
        "masked": ("masked", False),
        "expanded": ("expanded", False),
        "collapsed": ("expanded", True),
        "marked (?:as )?required": ("required", False),
        "read[- ]?only": ("read-only", False),
    }
)
# "Error message is displayed" describes something. It doesn't quote it.
_DESCRIBES = re.compile(
    r"\b(?:messages?|errors?|results?|page|screen|notification|alert|warning|details|information"
    r"|data|content|confirmation|indicator|spinner|logo|window|app|application|nothing|title)$",
    re.IGNORECASE,
)


def _shown(texts: tuple[str, ...], be: bool = False) -> Meaning:
    return tuple(c.Shown(text, be) for text in texts)


def _shown_in(texts: tuple[str, ...], target: Target, be: bool) -> Meaning | None:
    if target.bare and _DESCRIBES.search(target.words):
        return None
    return tuple(c.Value(target, "contains", text, be) for text in texts)


def _present(target: Target, be: bool = False, container: Target | None = None) -> c.Present | None:
    if target.bare or (container and target.within):
        return None
    # "The loading icon" has no such words on it, so missing words prove nothing.
    if be and not target.quoted and target.kind in ("icon", "image", "text"):
        return None
    return c.Present(replace(target, within=container or target.within), be)


def _named(name: str) -> c.Present | None:
    vague = _DESCRIBES.search(name) or not name[0].isupper() or name.lower().startswith("the ")
    return None if vague else c.Present(Target(name, quoted=False))


def _state(target: Target, be: bool, state: tuple[c.StateName, bool]) -> c.State:
    return c.State(target, state[0], be != state[1])


def _count(target: Target, be: bool, count: str, relation: c.Relation = "is") -> c.Count | None:
    return None if be or "." in count else c.Count(target, relation, count)


def _matching(
    name: str, subject: str, gap: str, build: Callable[[c.Relation, str, bool], c.Check]
) -> list[Form]:
    """The forms "contains", "is", "starts with" and "ends with" for the address or the title."""
    example = "/cart" if build is c.Address else '"Cart"'
    ways: dict[c.Relation, list[str]] = {
        "contains": ["{be:contain}"],
        "is": ["{be}[ exactly| equal to]", "{be:equal}"],
        "starts with": ["{be:start}"],
        "ends with": ["{be:end}"],
        "matches": ["{be:match}"],
    }
    return [
        Form(
            "place",
            [f"{subject} {way} {gap}" for way in verbs],
            lambda value, be, relation=relation: build(relation, value, be) if value else None,
            [f"The {name} {relation} {example}"],
            _MATCHING,
        )
        for relation, verbs in ways.items()
    ]


def _value(relation: c.Relation, patterns: list[str], examples: list[str]) -> Form:
    def build(target: Target, value: str, be: bool) -> c.Value:
        return c.Value(target, relation, value, be)

    return Form(
        "value", patterns, build, examples, {"show": _SHOW, "have": verb("have"), **_MATCHING}
    )


CHECK_FORMS = (
    *_matching("URL", _URL, "{value:token}", c.Address),
    *_matching("title", "[the ]title", "{value:quoted}", c.Title),
    *_matching("page title", _PAGE_TITLE, "{value:quoted}", partial(c.Title, of_page=True)),
    Form(
        "place",
        [f"{_USER} {{be}} ({_SENT}|on|at) {{address}}"],
        lambda address, be: c.Address("is", address, be),
        ["The user is redirected to /cart"],
    ),
    Form(
        "place",
        [
            f"[the ]{{name}} (page|screen) {{be}} ({_SHOWN}|open|opened|loaded)",
            "[the ]{name} (page|screen) {be:open}",
            f"{_USER} {{be}} ({_SENT}|on|at) [the ]{{name}} (page|screen)",
            f"{_USER} {{be:land}} [the ]{{name}} (page|screen)",
        ],
        lambda name, be: c.OnPage(name, be),
        ["The Products page is displayed", "The user is redirected to the Products page"],
        {
            "open": verb("open", "load", "appear"),
            "land": verb("land on", "see", "stay on", "remain on"),
        },
    ),
    Form(
        "place",
        [f"{_A}[file ]{{file}}[ file] {{be}} downloaded"],
        lambda file, be: c.Downloaded(file, be),
        ['"report.csv" is downloaded'],
    ),
    Form(
        "place",
        ["{name:quoted} {be} (reported|in the report)"],
        lambda name, be: c.Reported(name, be),
        ['"Total" is in the report'],
    ),
    Form(
        "pattern",
        [f"[a ]text (matching|like) {{text:quoted}} {{be}} {_SHOWN}"],
        lambda text, be: c.Shown(text, be, is_pattern=True),
        ['Text matching "Order {number} of {date}" is shown'],
    ),
    *row_forms(_STATES, {"show": _SHOW, **_MATCHING}),
    Form(
        "text",
        [
            f"{_A}[{_MESSAGE}{_SAYING} ]{{texts}}[ {_MESSAGE}] {{be}} {_SHOWN}{_ON_SCREEN}",
            f"{_A}[{_MESSAGE}{_SAYING} ]{{texts}}[ {_MESSAGE}] {{be:appear}}{_ON_SCREEN}",
            f"{_PAGE} {{be:show}}[ {_A}{_MESSAGE}{_SAYING}] {{texts}}",
            f"{_USER} {{be:see}}[ {_A}{_MESSAGE}{_SAYING}] {{texts}}[ {_MESSAGE}]{_ON_SCREEN}",
            f"{_A}{_MESSAGE}[ (is|should be) {_SHOWN}| appears]: {{texts}}",
        ],
        _shown,
        [
            '"Saved" is displayed',
            'The page shows "Saved"',
            'An error message "Name is required" appears',
            'Error: "Name is required"',
            '"Draft" is no longer shown',
            'I should see "Milk" and "Eggs"',
        ],
        {"appear": _APPEAR, "show": _SHOW, "see": verb("see")},
    ),
    Form(
        "text",
        [f"{_A}{_MESSAGE} {{be}}[:] {{texts}}"],
        lambda texts, be: tuple(c.Shown(text, be, message="is") for text in texts),
        ['The message is "Saved"'],
    ),
    Form(
        "text",
        [f"{_A}{_MESSAGE} {{be:show}}[:] {{texts}}"],
        lambda texts, be: tuple(c.Shown(text, be, message="contains") for text in texts),
        ['The error message contains "required"'],
        {"show": _SHOW},
    ),
    Form(
        "text",
        [
            f"{_A}[{_MESSAGE} ]{{texts}}[ {_MESSAGE}] {{be}} {_GONE}",
            f"{_A}[{_MESSAGE} ]{{texts}}[ {_MESSAGE}] {{be:vanish}}",
        ],
        lambda texts, be: _shown(texts, not be),
        ['"Loading" disappears'],
        {"vanish": _VANISH},
    ),
    Form(
        "text",
        [
            f"{_A}[{_MESSAGE} ]{{texts}} {{be}} ({_SHOWN}|listed) (in|on|under|inside) {{target}}",
            f"{_A}[{_MESSAGE} ]{{texts}} {{be:appear}} (in|on|under|inside) {{target}}",
        ],
        _shown_in,
        ['"Call Ada" is shown in the Notes section'],
        {"appear": _APPEAR},
    ),
    Form(
        "state",
        ["{value:quoted} {be} selected in {target:field}"],
        lambda value, be, target: c.Value(target, "is", value, be),
        ['"Peru" is selected in the Country dropdown'],
    ),
    Form(
        "state",
        ["{target} {be} {state}"],
        _state,
        [
            "Save is enabled",
            "The Save button is disabled",
            'The "Terms" checkbox is checked',
            "Wi-Fi is off",
            '"Peru" is selected',
            "Name is empty",
            "Name is focused",
            "Password is masked",
            "The Email field is read-only",
        ],
        {"state": _STATES},
    ),
    Form(
        "state",
        ["{target} {be:have} [the ]focus"],
        lambda target, be: c.State(target, "focused", be),
        ["The Name field has focus"],
        {"have": verb("have")},
    ),
    Form(
        "state",
        [
            f"{{target}} {{be}} {_SHOWN}{_ON_SCREEN}",
            f"{{target}} {{be}} {_SHOWN} (in|on|inside) {{container}}",
            f"{{target}} {{be:appear}}{_ON_SCREEN}",
            f"({_PAGE}|{_USER}) {{be:show}} {{target}}",
            "there (is|should be) {target}",
        ],
        _present,
        ['The "Log out" button is displayed', 'The "Invoice 7" row is not shown'],
        {"appear": _APPEAR, "show": verb("show", "display", "contain", "have", "see")},
    ),
    Form(
        "state",
        [f"{{target}} {{be}} {_GONE}", "{target} {be:vanish}"],
        lambda target, be: _present(target, not be),
        ["The Delete button disappears"],
        {"vanish": _VANISH},
    ),
    Form(
        "state",
        ["{target} {be} {closed}"],
        lambda target, be, closed: (
            _present(target, be != closed) if target.kind == "dialog" else None
        ),
        ["The dialog is closed"],
        {"closed": one_of({"closed": True, "open(?:ed)?": False})},
    ),
    Form(
        "text",
        [f"{{name}} (is|should be|will be) {_SHOWN}"],
        _named,
        ["Welcome back is displayed"],
    ),
    Form(
        "text",
        ["[the ][page |main ]heading (is|reads|says|should be) {name:quoted}"],
        lambda name: c.Present(Target(name, "heading")) if name.strip() else None,
        ['The heading is "Your cart"'],
    ),
    Form(
        "value",
        [f"{{target}} {{be:have}} [{{relation}} ]{{count}} {_ITEMS}"],
        _count,
        ["The Results list has 3 items", "The Orders table has at least 2 rows"],
        {"have": verb("have", "contain", "show", "list")},
    ),
    Form(
        "value",
        ["{target} {be} {relation} {value:text}"],
        lambda target, be, relation, value: c.Value(target, relation, value, be),
        ["The Total is greater than 10"],
    ),
    _value(
        "contains",
        ["[the (value|text) of ]{target} {be:show} [the (text|value) ]{value}"],
        [
            'The Name field contains "Ada"',
            "The Total shows 12.50",
            'The "Invoice 7" row contains "Paid"',
            'The Status in the "Invoice 7" row shows "Paid"',
        ],
    ),
    _value(
        "is",
        [
            "[the (value|text) of ]{target} {be}[ set to] {value}",
            "{target} {be:equal} {value}",
            "{target} {be:have} the (value|text) {value}",
        ],
        ["The Quantity is 2", 'The Name field has the value "Ada"'],
    ),
    _value("matches", ["{target} {be:match} {value:quoted}"], ['The Code matches "A-{number}"']),
    _value("starts with", ["{target} {be:start} {value}"], ['The Order number starts with "A-"']),
    _value("ends with", ["{target} {be:end} {value}"], ['The Email field ends with ".test"']),
)
