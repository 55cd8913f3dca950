"""Says which node is meant, in a tester's words."""

from collections.abc import Iterable
from itertools import islice

from taskwalk.ui.finding import layout
from taskwalk.ui.finding.candidates import BY_KIND
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Kind

_CONTAINERS: dict[str, Kind] = {
    **dict.fromkeys(layout.TABLES, "table"),
    **dict.fromkeys(("region", "group", "radiogroup", "tabpanel"), "section"),
    "list": "list",
    "row": "row",
    "listitem": "item",
    "article": "card",
    "form": "form",
    "menu": "menu",
    "banner": "header",
    "contentinfo": "footer",
    "navigation": "navigation",
    "complementary": "sidebar",
    "dialog": "dialog",
    "alertdialog": "dialog",
}


def kind_of(node: Node) -> Kind:
    """What a tester would call it."""
    if "native" in node.states:
        return "dropdown"
    controls = (k for k, roles in BY_KIND.items() if node.role in roles[0] and k != "icon")
    return _CONTAINERS.get(node.role) or next(controls, "")


def describe(node: Node, snapshot: Snapshot) -> str:
    """A node as a person could find it again: `the "Edit" link in the "Invoice 7" row`."""
    kind, name = kind_of(node), name_of(node, snapshot)
    called = " ".join(filter(None, ("the", name and f'"{name}"', kind or ("" if name else "area"))))
    for parent in snapshot.ancestors(node):
        if parent.role in layout.ENTRIES and parent.lines and parent.lines[0] != name:
            return f'{called} in the "{parent.lines[0]}" row'
        if kind_of(parent) in ("header", "footer", "navigation", "sidebar", "dialog"):
            return f"{called} in the {kind_of(parent)}"
        if parent.name and parent.role in ("region", "group", "form"):
            return f'{called} in the "{parent.name}" section'
    return called


def list_some(nodes: Iterable[Node], snapshot: Snapshot) -> str:
    names = [describe(node, snapshot) for node in islice(nodes, 4)]
    if len(set(names)) < len(names):
        names = [f"{name} (no. {number})" for number, name in enumerate(names, 1)]
    return " and ".join(names)
