"""Whether a part of the screen was read whole, so that it can prove that something is not there."""

from taskwalk.ui.finding.layout import LISTS, TABLES, is_covered
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.verdict import Verdict

_VIRTUAL = "a list that draws only the rows in view"
_SEALED = "an embedded document or a closed shadow root, which can't be read"
_MOSTLY = 0.4
_TEXTS_ON_BACKDROP = 3


def absent(observed: str, scope: Node, snapshot: Snapshot) -> Verdict:
    if scope.role == "region" and "partial" in scope.states:
        return Verdict(None, observed, "it is not clear where the section ends")
    if unread := _unread(scope, snapshot):
        why = f"the screen has {unread}, so it can't be proved that something is not there"
        return Verdict(None, observed, why)
    return Verdict(True, observed)


def _unread(scope: Node, snapshot: Snapshot) -> str:
    """What may show more than was read."""
    # The box that scrolls a virtual table is often around the table.
    holders = snapshot.around(scope)[1:4] if scope.role in LISTS | TABLES else ()
    if any("partial" in one.states and one.role != "document" for one in holders):
        return _VIRTUAL
    for node in scope.walk():
        if "partial" in node.states and not (snapshot.is_paged and can_be_paged(node, snapshot)):
            if node.children:
                return _VIRTUAL
            return "a frame that doesn't answer" if node.role == "document" else _SEALED
        if node.looks_like == "canvas" and _is_mostly(node, scope):
            return "a large canvas, whose words can't be read"
    return ""


def can_be_paged(node: Node, snapshot: Snapshot) -> bool:
    """Whether the runner can scroll through what this node has out of view."""
    is_list = "partial" in node.states and node.children and node.ref and node.caption
    return bool(is_list) and not is_covered(node, snapshot)


def _is_mostly(canvas: Node, scope: Node) -> bool:
    """Whether a canvas is what the scope shows, rather than a chart in it or its backdrop."""
    if not (canvas.box and scope.box) or canvas.box.area < _MOSTLY * scope.box.area:
        return False
    texts = (node.box for node in scope.walk() if node.role == "text" and node.box)
    return sum(canvas.box.holds(box) for box in texts) < _TEXTS_ON_BACKDROP
