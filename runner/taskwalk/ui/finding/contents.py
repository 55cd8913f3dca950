"""What one node holds: a field's value, a container's text, a group's choice."""

import re
from dataclasses import dataclass, replace

from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import FIELDS, TOGGLES, Node, Snapshot
from taskwalk.ui.text import contains, plain, undecorated

VALUED = FIELDS - TOGGLES


@dataclass(frozen=True)
class Reading:
    node: Node
    value: str
    observed: str
    """The value with its label, as it stands on the screen."""


def selected_in(listbox: Node) -> list[str]:
    return [one.caption for one in listbox.walk() if "selected" in one.states]


def in_force(reading: Reading) -> Reading:
    """Without an old price that has a line through it, where a new one stands with it."""
    value = reading.value
    for node in reading.node.walk():
        if "struck" in node.states:
            value = value.replace(node.caption, " ", 1)
    is_replaced = value != reading.value and re.search(r"\d", value)
    return replace(reading, value=" ".join(value.split())) if is_replaced else reading


def chosen_in(node: Node, snapshot: Snapshot) -> str | None:
    """What is ticked in a group of radio buttons or checkboxes that holds nothing else."""
    fields = [one for one in node.walk() if one.role in FIELDS]
    if len(fields) < 2 or any(one.role not in ("radio", "checkbox") for one in fields):
        return None
    names = {one: name_of(one, snapshot) for one in fields}
    rest = plain(node.caption).removeprefix(plain(node.name))
    for name in sorted(names.values(), key=len, reverse=True):
        rest = rest.replace(plain(name), "", 1)
    if undecorated(rest):
        return None
    return ", ".join(name for one, name in names.items() if "checked" in one.states)


def shown_text(node: Node, snapshot: Snapshot) -> list[str]:
    """The text in a node, then each thing that its fields show and the test did not type."""
    return [node.caption, *filter(None, (field_text(n, snapshot) for n in node.walk()))]


def field_text(node: Node, snapshot: Snapshot) -> str:
    if node.role not in VALUED or (node.children and "native" not in node.states):
        return ""
    if not node.value:
        return node.placeholder
    if "masked" in node.states:
        return ""
    if "native" in node.states or node.states & {"readonly", "disabled"}:
        return node.value
    echoed = any(contains(node.value, text) for text in snapshot.typed)
    return "" if echoed or node.ref in snapshot.typed else node.value


def whole(node: Node, snapshot: Snapshot) -> Reading:
    if node.value is not None:
        seen = "•" * len(node.value) if "masked" in node.states else node.value
        return Reading(node, node.value, seen)
    text = " ".join(filter(None, shown_text(node, snapshot)))
    return Reading(node, text, text)
