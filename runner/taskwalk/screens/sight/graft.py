"""Which parts of a picture to read, and where in the tree their text belongs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from taskwalk.ui.finding import layout
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, FIELDS, Box, Node, Snapshot

_SLIVER = 8
_EDGE = 2
_LARGEST_CONTROL = 120
_SHARED = 0.3


@dataclass(frozen=True)
class Area:
    node: Node
    box: Box
    """What is in view of it, which may be nothing."""
    has_tree: bool = False

    def cuts(self, box: Box) -> bool:
        """Whether a text may go on beyond what is in view."""
        whole, seen = self.node.box or self.box, self.box
        sides = (
            (seen.x - whole.x, box.x - seen.x),
            (seen.y - whole.y, box.y - seen.y),
            (whole.right - seen.right, seen.right - box.right),
            (whole.bottom - seen.bottom, seen.bottom - box.bottom),
        )
        return any(hidden > _EDGE and margin <= _EDGE for hidden, margin in sides)


def areas(
    surfaces: Sequence[Node], snapshot: Snapshot, size: tuple[int, int], *, everywhere: bool
) -> Iterator[Area]:
    screen = Box(0, 0, *size)
    # What is behind a dialog is read too, for a secret may show through.
    for node in sorted(surfaces, key=lambda one: layout.is_covered(one, snapshot)):
        box = screen if node is snapshot.root else _shared(node.box or screen, screen)
        if "offscreen" in node.states or min(box.width, box.height) < _SLIVER:
            box = Box(0, 0, 0, 0)
        yield Area(node, box)
    if everywhere and snapshot.root not in surfaces:
        yield Area(snapshot.root, screen, has_tree=True)


def _shared(one: Box, other: Box) -> Box:
    x, y = round(max(one.x, other.x)), round(max(one.y, other.y))
    right, bottom = round(min(one.right, other.right)), round(min(one.bottom, other.bottom))
    return Box(x, y, max(right - x, 0), max(bottom - y, 0))


def overlap(box: Box, other: Box | None) -> float:
    """The share of a box that lies in another."""
    return _shared(box, other).area / box.area if other and box.area else 0


def is_described(box: Box, snapshot: Snapshot) -> bool:
    """Where the tree has text it has the last word, so that no misreading stands beside it."""
    return any(
        max(overlap(box, one), overlap(one, box) / 2) > _SHARED for one in _described(snapshot)
    )


@lru_cache(maxsize=1)
def _described(snapshot: Snapshot) -> list[Box]:
    boxes = []
    for node in snapshot.nodes:
        # A dialog's backdrop lets text show through, and a canvas that fills the screen doesn't.
        if "offscreen" in node.states or ("covered" in node.states and not snapshot.modal):
            continue
        if node.text.strip():
            boxes += [one.box for one in snapshot.around(node) if one.box][:1]
        elif node.box and node.role in CONTROLS:
            is_named = node.name and min(node.box.width, node.box.height) <= _LARGEST_CONTROL
            boxes += [node.box] if is_named or node.role in FIELDS else []
    return boxes


def grafted(snapshot: Snapshot, readings: Mapping[Node, Sequence[Node]]) -> Node:
    """A reading goes inside its surface, but never inside what can be clicked as a whole:
    that would be called by the reading's words, and be clicked in its middle."""
    inside: dict[Node, list[Node]] = {}
    after: dict[Node, list[Node]] = {}
    for surface, own in readings.items():
        around = takewhile(lambda one: one.role not in DIALOGS, snapshot.around(surface)[:-1])
        pressed = [one for one in around if one.role in CONTROLS or "clickable" in one.states]
        (after if pressed else inside).setdefault([surface, *pressed][-1], []).extend(own)
    changed = {one for node in (*inside, *after) for one in snapshot.around(node)}

    def rebuilt(node: Node) -> Node:
        if node not in changed:
            return node
        kept = (one for child in node.children for one in (rebuilt(child), *after.get(child, ())))
        return replace(node, children=(*kept, *inside.get(node, ())))

    return rebuilt(snapshot.root)
