"""The parts of a screen that can be pointed at, in the order in which a pointer finds them."""

from collections.abc import Iterator, Sequence

from taskwalk.authoring.recorder.strokes import Point
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.candidates import Purpose
from taskwalk.ui.finding.pointing import is_surface, target_for
from taskwalk.ui.pictured import is_pictured
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, Box, Node, Snapshot
from taskwalk.ui.target import Target

# A tree doesn't say what is drawn over what, but these float above the page.
_LAYERS = {**dict.fromkeys(DIALOGS, 1), "menu": 0, "listbox": 0, "tooltip": 0, "banner": 2}
_PAGE = 3

Part = tuple[Box, Node]


def parts_of(snapshot: Snapshot, size: tuple[int, int]) -> tuple[Part, ...]:
    """Of those that hold a point, the first is the smallest control, else the text or picture."""
    ranked = [
        (layer, rank, box.area, -place, box, node)
        for place, (node, layer) in enumerate(_layered(snapshot.root))
        if (box := node.box) and box.x < size[0] and box.y < size[1]
        if box.right > 0 and box.bottom > 0 and box.area
        if (rank := _rank(node)) is not None
        if "offscreen" not in node.states and not layout.is_covered(node, snapshot)
    ]
    return tuple((box, node) for *_, box, node in sorted(ranked, key=lambda one: one[:4]))


def part_at(point: Point, parts: Sequence[Part]) -> Node | None:
    x, y = point
    holding = (node for box, node in parts if box.x <= x <= box.right and box.y <= y <= box.bottom)
    return next(holding, None)


def target_of(node: Node, snapshot: Snapshot, purpose: Purpose) -> Target | None:
    """A card that has a heading is called by that, as a person would call it."""
    headings = {one.caption for one in snapshot.nodes if one.role == "heading"}
    return target_for(node, snapshot, purpose, headings.__contains__)


def _layered(root: Node) -> Iterator[tuple[Node, int]]:
    stack = [(root, _PAGE)]
    while stack:
        node, layer = stack.pop()
        layer = min(layer, _LAYERS.get(node.role, _PAGE))
        yield node, layer
        stack += ((child, layer) for child in reversed(node.children))


def _rank(node: Node) -> int | None:
    if node.role in CONTROLS or node.looks_like == "canvas" or is_pictured(node):
        return 0
    if "clickable" in node.states and not is_surface(node):
        return 0
    if node.role == "text":
        return 1 if node.caption else None
    return 2 if node.role == "img" else 3 if node.role in DIALOGS else None
