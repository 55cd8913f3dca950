"""The claims about where the user is: the address, the title, the page, a download."""

from collections.abc import Callable
from functools import partial

from taskwalk.language.check_forms.words import PAGE, SHOWN, USER, VERBS, A
from taskwalk.language.forms import Form
from taskwalk.language.slots import one_of, verb
from taskwalk.ui import checks as c

_URL = "[the ][current ][page |browser ](url[ in the address bar]|page address|address bar)"
_PAGE_TITLE = "[the ]((page|window|browser|[browser ]tab) title[ of the page]|title of the page)"
_SENT = "(redirected|taken|navigated|sent|returned|brought|directed|forwarded)[ back] to"
_WHO = f"({USER}|{PAGE}|[the ]browser)"
_IS_AT = [
    f"{_WHO} {{be}} {_SENT}",
    f"[{_WHO} ]{{be:redirect}}[ the user][ back] to",
    "[[the ]user ]redirected[ back] to",
    f"{USER} {{be}} [back ](on|at)",
    f"{USER} {{be:land}}",
    # "The user navigates to" is an action.
    f"({PAGE}|[the ]browser) {{be:move}}[ back] to",
]
_SHOWING = f"({SHOWN}|open|opened|loaded)"
_TITLED = "[titled |called |named |with the title ]"
_NEW_TAB = "(a new|another|a separate) [browser ]tab"
_FILE = f"{A}[file [named |called ]]{{file}}[ file]"

_SLOTS = {
    **VERBS,
    "open": verb("open", "load", "appear"),
    "opens": verb("open"),
    "move": verb("navigate", "return"),
    "redirect": verb("redirect"),
    "land": verb("land on", "stay on", "remain on", "arrive at"),
    "display": verb("show", "display", "open"),
    "download": verb("download"),
    "known": one_of({"home ?page": ("home", False), "dashboard": ("dashboard", False)}),
}


def _matching(
    name: str, subject: str, gap: str, build: Callable[[c.Relation, str, bool], c.Check]
) -> list[Form]:
    """The forms "contains", "is", "starts with" and "ends with" for the address or the title."""
    example = "/cart" if build is c.Address else '"Cart"'
    ways: dict[c.Relation, list[str]] = {
        "contains": ["{be:contain}"],
        "is": ["{be}[ exactly| equal to]", "{be:equal}", "{be:change}"],
        "starts with": ["{be:start}"],
        "ends with": ["{be:end}"],
        "matches": ["{be:match}"],
    }
    return [
        Form(
            "place",
            [f"{subject} {way}[:] {gap}" for way in verbs],
            lambda value, be, relation=relation: build(relation, value, be) if value else None,
            [f"The {name} {relation} {example}"],
            VERBS,
        )
        for relation, verbs in ways.items()
    ]


def _on_page(page: tuple[str, bool], be: bool = False) -> c.OnPage | None:
    name, is_plain = page
    return c.OnPage(name, be) if is_plain or not be else None


def _page_called(page: tuple[str, bool], be: bool) -> c.OnPage | None:
    """In "The page title is shown" and "The page footer is shown", no page is named."""
    is_part = page[0].lower() in ("title", "header", "footer", "heading", "content", "number")
    return _on_page(page, be) if page[0][0].isupper() and not is_part else None


def _in_new_tab(page: tuple[str, bool], be: bool) -> tuple[c.NewTab, c.OnPage] | None:
    return None if be else (c.NewTab(), c.OnPage(page[0]))


FORMS = (
    *_matching("URL", _URL, "{value:token}", c.Address),
    *_matching("title", "[the ]title", "{value:quoted}", c.Title),
    *_matching("page title", _PAGE_TITLE, "{value:quoted}", partial(c.Title, of_page=True)),
    Form(
        "place",
        [f"{way} [the ][url ]{{address}}[ page]" for way in _IS_AT],
        lambda address, be=False: c.Address("is", address, be),
        ["The user is redirected to /cart"],
        _SLOTS,
    ),
    Form(
        "place",
        [
            *(f"{way} [the ]{{page:known}}" for way in _IS_AT),
            *(f"{way} [the ]{{page}} (page|screen)" for way in _IS_AT),
            f"[the ]{{page}} (page|screen) {{be}} {_SHOWING}[ to the user]",
            "[the ]{page} (page|screen) {be:open}",
            f"{USER} {{be:see}} [the ]{{page}} (page|screen)",
            "[the ](app|application|system|site|browser) {be:display} [the ]{page} (page|screen)",
        ],
        _on_page,
        [
            "The Products page is displayed",
            "The user is redirected to the Products page",
            "Redirects to the dashboard",
        ],
        _SLOTS,
    ),
    Form(
        "place",
        [
            f"{subject} {way}"
            for subject in (
                f"{A}(page|screen) {_TITLED}{{name:quoted}}",
                "an? {name:quoted} (page|screen)",
            )
            for way in (f"{{be}} {_SHOWING}", "{be:open}")
        ]
        + [f"{way} the (page|screen) {_TITLED}{{name:quoted}}" for way in _IS_AT],
        lambda name, be=False: c.OnPage(name, be) if name.strip() else None,
        ['The page "Your cart" opens'],
        _SLOTS,
    ),
    Form(
        "place",
        [f"the page {{page}} {{be}} {_SHOWING}"],
        _page_called,
        ["The page Order history is displayed"],
    ),
    Form(
        "place",
        [
            f"{subject} {way}{where}"
            for subject, where in (
                ("a new browser tab", ""),
                ("(it|[the ](link|page))", f" in {_NEW_TAB}"),
            )
            for way in ("{be:opens}", "{be} opened")
        ],
        lambda be: c.NewTab(be),
        ["The link opens in a new tab", "A new browser tab opens"],
        _SLOTS,
    ),
    Form(
        "place",
        [
            f"[the ]{{page}} page {way} in {_NEW_TAB}"
            for way in ("{be:opens}", f"{{be}} {_SHOWING}")
        ],
        _in_new_tab,
        ["The Help page opens in a new tab"],
        _SLOTS,
    ),
    Form(
        "place",
        [
            f"{_FILE} {{be}} downloaded",
            f"{_FILE} {{be:download}}",
            f"({PAGE}|[the ]browser) {{be:download}} {_FILE}",
        ],
        lambda file, be: c.Downloaded(file, be),
        ['"report.csv" is downloaded', "The browser downloads a file named report.csv"],
        _SLOTS,
    ),
    Form(
        "place",
        ["{name:quoted} {be} (reported|in the report)"],
        lambda name, be: c.Reported(name, be),
        ['"Total" is in the report'],
    ),
)
