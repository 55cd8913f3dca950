"""Tells a dropdown's own parts from the page: what it shows, and the popup that it has opened."""

from collections.abc import Container

from taskwalk.ui.finding import layout
from taskwalk.ui.snapshot import CONTROLS, FIELDS, TYPABLE, Box, Node, Snapshot
from taskwalk.ui.text import plain, undecorated

_LEVELS = 5
_TALLER = 90
_ATTACHED = 24
_NEIGHBOURS = 10


def takes_keys(node: Node) -> bool:
    """Whether text can be typed into it. A dropdown that is no input only shows its value."""
    is_bare = not node.children and "clickable" not in node.states
    is_input = node.role != "combobox" or bool(node.input_type) or is_bare
    return node.role in TYPABLE and is_input and not node.states & {"native", "readonly"}


def widget_of(field: Node, snapshot: Snapshot, popup: Container[str] = ()) -> Node:
    """The field with what is drawn around it: its chosen values often stand beside its input."""
    widget, own = field, set(field.walk())
    for parent in list(snapshot.ancestors(field))[:_LEVELS]:
        if parent.role not in ("generic", "combobox", "list", "listitem"):
            break
        if not (parent.box and field.box) or parent.box.height > field.box.height + _TALLER:
            break
        others = (n for n in parent.walk() if n not in own and n.ref not in popup)
        if any(node.role in FIELDS and node is not parent for node in others):
            break
        widget = parent
        own.add(parent)
    return widget


def shown_by(field: Node, snapshot: Snapshot, popup: Container[str] = ()) -> list[str]:
    """The texts of a dropdown, without those of its popup and what its input holds."""
    runs = (node for node in widget_of(field, snapshot, popup).walk() if node.ref not in popup)
    return [text for node in runs if (text := node.text.strip()) and not _is_past(node, field)]


def _is_past(text: Node, field: Node) -> bool:
    """Hints and complaints stand under a field, or after it."""
    if not (text.box and field.box):
        return False
    return text.box.y >= field.box.bottom - 2 or text.box.x > field.box.right + 8


def labelled_by(words: str, snapshot: Snapshot) -> list[Node]:
    """What can be clicked right after a label, where a dropdown has no role and no name."""
    found = []
    for label in layout.lone_texts(words, snapshot.root, snapshot, {"heading", "columnheader"}):
        onward = snapshot.nodes[snapshot.order[label] + 1 :][:_NEIGHBOURS]
        marks = (
            n
            for n in onward
            if undecorated(n.text) or "clickable" in n.states or n.role in CONTROLS
        )
        node = next(marks, None)
        if not (node and node.box and label.box):
            continue
        if node.role != "generic" and not _is_drawn_as_field(node, label, snapshot):
            continue
        if node.box.height < _TALLER and (
            node.box.level_with(label.box) or hangs_from(node.box, label.box)
        ):
            found.append(node)
    return found


def _is_drawn_as_field(link: Node, label: Node, snapshot: Snapshot) -> bool:
    """A link that is much wider than its words, and the only control that a label has."""
    if link.role != "link" or not link.box or len(link.lines) > 1:
        return False
    holder = next(one for one in snapshot.ancestors(link) if one in snapshot.around(label))
    words = sum(node.box.width for node in link.walk() if node.text and node.box)
    is_alone = sum(node.role in CONTROLS for node in holder.walk()) == 1
    return is_alone and link.box.width > words + _ATTACHED


def suggestion(field: Node, now: Snapshot) -> Node | None:
    """The one option that says just what was typed into an autocomplete. A search has none."""
    same = now.by_ref(field.ref)
    if not (same and same.value and same.role == "combobox" and "expanded" in same.states):
        return None
    about = (same.name, same.placeholder, *same.hints, *(n.role for n in now.ancestors(same)))
    if "search" in " ".join(about).casefold():
        return None
    options = (n for n in now.nodes if n.role == "option" and n.box and "disabled" not in n.states)
    exact = [node for node in options if plain(node.caption) == plain(same.value)]
    return exact[0] if len(exact) == 1 else None


def hangs_from(box: Box, field: Box) -> bool:
    gap = max(box.y - field.bottom, field.y - box.bottom)
    return (
        box.x < field.right + _ATTACHED
        and field.x - _ATTACHED < box.right
        and -8 <= gap <= _ATTACHED
    )


def has_popup(field: Node, closed: Snapshot, now: Snapshot) -> bool:
    """Whether something that was not there before hangs from a field, and is larger than a hint."""
    same = now.by_ref(field.ref)
    if same is None or same.box is None:
        return False
    old = {node.ref for node in closed.nodes}
    return any(
        node.box and node.ref not in old and len(node.lines) > 1 and hangs_from(node.box, same.box)
        for node in now.nodes
        if node.role not in ("alert", "status") and "modal" not in node.states
    )
