"""Tells which app a screen belongs to, and what kind of screen it is, whatever data it holds."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import PureWindowsPath
from urllib.parse import parse_qsl, urlsplit

from taskwalk.running.learning.notebook import digest
from taskwalk.settings import Settings
from taskwalk.ui.finding.layout import is_message
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, FIELDS, Node, Snapshot

_ROWS = ("row", "listitem", "article")
_STATES = frozenset({"checked", "expanded", "selected", "disabled", "modal"})
_DATA = re.compile(
    r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b(?=\w*\d)(?:u?[\da-f]{7,}|\w{16,})\b"
    r"|(?<!step)(?<!step[ /_-])(?<!\d)\d+(?:[.,:]\d+)*",
    re.IGNORECASE,
)
"""Ids and numbers, but not the number of a wizard's step."""


@dataclass(frozen=True)
class ScreenKind:
    app: str
    name: str
    layout: str
    """Empty where the screen shows nothing to know it by."""


def app_of(settings: Settings, snapshot: Snapshot | None) -> str:
    """A site's port is left out: a test server has another on every run."""
    if settings.platform == "browser":
        return (urlsplit(snapshot.address).hostname if snapshot else "") or "browser"
    in_front = snapshot.address.partition("/")[0] if snapshot else ""
    return (PureWindowsPath(settings.app or "").name or in_front or settings.platform).lower()


def kind_of(snapshot: Snapshot, settings: Settings, veil: Callable[[str], str]) -> ScreenKind:
    """Rows and numbers are data. Headings, controls and how far a form is filled in are not."""

    def general(text: str) -> str:
        return _DATA.sub("#", " ".join(veil(text).split()))

    nodes = list(_frame(snapshot.dialog or snapshot.root))
    facts = [
        (node.role, general(_name(node)), sorted(node.states & _STATES), bool(node.value))
        for node in nodes
        if node.role in CONTROLS | DIALOGS | {"heading", "columnheader"}
        or "clickable" in node.states
    ]
    # A phone's screen, or one that is read from a picture, has its title in plain text.
    if not any(node.role == "heading" for node in nodes):
        texts = [node.text for node in nodes if node.text.strip()]
        facts += [("text", general(text), [], False) for text in texts[: 1 if facts else None]]
    place, title = general(_place(snapshot.address)), general(snapshot.title)
    distinct = sorted(set(map(ascii, facts)))
    return ScreenKind(
        veil(app_of(settings, snapshot)),
        " ".join(filter(None, (place, title))),
        digest([place, title, distinct]) if distinct else "",
    )


def contents_of(snapshot: Snapshot | None, veil: Callable[[str], str]) -> str:
    """A digest of the screen with its data."""
    if snapshot is None:
        return ""
    fields = (node for node in snapshot.nodes if node.role in FIELDS)
    values = [f"{'checked' in node.states} {node.value}" for node in fields]
    return digest(veil("\n".join([*snapshot.root.lines, *values])))


def control_names(snapshot: Snapshot) -> list[str]:
    """Of those that are in no row."""
    nodes = _frame(snapshot.dialog or snapshot.root)
    return [_name(node) for node in nodes if node.role in CONTROLS]


def is_row(node: Node) -> bool:
    return node.role in _ROWS or node.looks_like in ("row", "card")


def _frame(node: Node) -> Iterator[Node]:
    """All but the rows, and the messages that come and go."""
    if is_row(node):
        yield from (one for one in node.walk() if _says_where(one))
    elif node.role in DIALOGS or not is_message(node):
        yield node
        # A dropdown's options are data too.
        for child in () if node.role in ("combobox", "listbox") else node.children:
            yield from _frame(child)


def _says_where(node: Node) -> bool:
    """Some pages lay out their menus and forms as lists and tables."""
    is_title = node.role == "heading" and node.level == 1
    is_field = node.role in ("textbox", "searchbox")
    is_open = bool(node.states & {"expanded", "modal"})
    return is_title or is_field or is_open or node.role in ("columnheader", "tab")


def _name(node: Node) -> str:
    if node.role in FIELDS | DIALOGS:
        return node.name or node.placeholder
    return node.name or node.caption


def _place(address: str) -> str:
    parts = urlsplit(address)
    keys = "&".join(sorted({key for key, _ in parse_qsl(parts.query, keep_blank_values=True)}))
    route = re.split(r"[?=]", parts.fragment)[0]
    return parts.path + (keys and f"?{keys}") + (route and f"#{route}")
