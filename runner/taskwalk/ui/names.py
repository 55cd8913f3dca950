"""What a node is called, and how well some words fit that."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum

from taskwalk.ui.snapshot import CONTROLS, FIELDS, TOGGLES, Box, Node, Snapshot
from taskwalk.ui.text import contains, plain, undecorated


class Fit(IntEnum):
    """The best first."""

    EXACT = 0
    DECORATED = 1
    HINTED = 2
    PARTIAL = 3
    NONE = 4


_NEGATION = re.compile(r"\b(?:no|not|never|without|cancel|undo)\b|n't\b")
_NEIGHBOURS = 60
_LABEL_GAP = 48


def fit(words: str, names: Iterable[str]) -> Fit:
    best, wanted, core = Fit.NONE, plain(words), undecorated(words)
    for name in names:
        if not name:
            continue
        if plain(name) == wanted:
            return Fit.EXACT
        if core and undecorated(name) == core:
            best = Fit.DECORATED
        elif best is Fit.NONE and contains(name, words) and not _denies(name, wanted):
            best = Fit.PARTIAL
    return best


def _denies(name: str, wanted: str) -> bool:
    """Whether the rest of a name turns the words round, as "Don't save" does "save"."""
    return bool(_NEGATION.search(plain(name).replace(wanted, " ")))


def hinted(words: str, node: Node, kind: str = "") -> bool:
    """Whether an id or a key spells the words: `todo-list` for the todo list."""
    spellings = {undecorated(words), undecorated(words + kind)} - {""}
    return any(undecorated(hint) in spellings for hint in (*node.hints, node.test_id))


def control_fit(words: str, node: Node, snapshot: Snapshot, kind: str = "") -> Fit:
    if node.role in FIELDS:
        names = [node.name or label_beside(node, snapshot), node.placeholder]
        if node.role in TOGGLES:
            names.append(node.caption)
    else:
        names = [node.name, node.caption]
    best = fit(words, names)
    # A card that is one link is called by any one of its lines.
    if best is Fit.PARTIAL and node.role not in FIELDS and fit(words, node.lines) < Fit.HINTED:
        return Fit.DECORATED
    # An id never overrules a name: a button that says "Delete" is not "Save", whatever its id.
    own = (node.name,) if node.role in FIELDS else (node.name, node.caption)
    if best > Fit.HINTED and not any(map(undecorated, own)) and hinted(words, node, kind):
        return Fit.HINTED
    return best


def name_of(node: Node, snapshot: Snapshot) -> str:
    """The one name to call a node by in a message."""
    if node.role in FIELDS:
        return node.name or node.placeholder or label_beside(node, snapshot)
    return node.name or next(iter(node.lines), "")


def label_beside(field: Node, snapshot: Snapshot) -> str:
    """The text that a person would take for the label of a field that has none."""
    if field.box is None or field not in snapshot.order:
        return ""
    place = snapshot.order[field]
    near = snapshot.nodes[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS]
    sides = ("right", "left", "above") if field.role in TOGGLES else ("left", "above")
    for side in sides:
        found = [
            (gap, node)
            for node in _possible_labels(near, field, snapshot)
            if node.box and (gap := _gap(node.box, field.box, side)) is not None
        ]
        if found:
            nearest = min(found, key=lambda pair: pair[0])[1]
            # Another field in between means that any text further on is that field's label.
            if nearest.role == "text":
                return _whole_label(nearest, snapshot)
    return ""


def _possible_labels(near: Iterable[Node], field: Node, snapshot: Snapshot) -> Iterator[Node]:
    # A label shares a small part of the page with its field: a side menu is not "beside" it.
    around = list(snapshot.ancestors(field))[:3]
    for node in near:
        if node is field or not (node.role in FIELDS or undecorated(node.text)):
            continue
        above = list(snapshot.ancestors(node))[:4]
        if any(parent in around for parent in above) and not any(
            parent is field or parent.role in CONTROLS - {"link"} for parent in above
        ):
            yield node


def _gap(label: Box, field: Box, side: str) -> float | None:
    if side == "above":
        gap = field.y - label.bottom
        aligned = label.x < field.right and field.x < label.right
        return gap if aligned and -2 <= gap <= _LABEL_GAP else None
    if not label.level_with(field):
        return None
    middle = field.x + field.width / 2
    if side == "left":
        return field.x - label.right if label.right <= middle else None
    return label.x - field.right if label.x >= middle else None


def _whole_label(run: Node, snapshot: Snapshot) -> str:
    """`First <b>name</b>` is two runs of text and one label."""
    label = run
    for parent in snapshot.ancestors(run):
        if len(parent.lines) > 1 or any(node.role in FIELDS for node in parent.walk()):
            break
        label = parent
        if "inline" not in parent.states:
            break
    return label.caption
