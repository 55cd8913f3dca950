"""What the mirror showed at one moment, and whether a control on it is still that control."""

import io
from dataclasses import dataclass
from functools import cached_property

from PIL import Image

from taskwalk.authoring.recorder.parts import Part, part_at, parts_of
from taskwalk.authoring.recorder.strokes import Point
from taskwalk.errors import TaskwalkError
from taskwalk.ui.finding.candidates import Purpose
from taskwalk.ui.finding.find import find
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target


class Stale(TaskwalkError):
    def __init__(self) -> None:
        super().__init__("The screen had changed there, so nothing was done. Try again.")


@dataclass(frozen=True, eq=False)
class Frame:
    number: int
    data: bytes
    """The picture as a file, with secrets painted over. Empty where none could be taken."""
    size: tuple[int, int]
    before: Snapshot
    snapshot: Snapshot
    """The picture was taken between these two."""

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        return parts_of(self.snapshot, self.size)

    def picture(self) -> Image.Image | None:
        return Image.open(io.BytesIO(self.data)).convert("RGB") if self.data else None

    def node_at(self, point: Point) -> Node | None:
        """Raises `Stale` where it is not known which of two things the picture shows there."""
        node = part_at(point, self.parts)
        if self.before.root is not self.snapshot.root:
            earlier = part_at(point, parts_of(self.before, self.size))
            if (earlier and _looks(earlier)) != (node and _looks(node)):
                raise Stale
        return node

    def confirm(self, node: Node, target: Target, purpose: Purpose, now: Snapshot) -> None:
        """Raises `Stale` unless the target finds, now, the very control that was pointed at."""
        found = find(target, now, purpose).nodes
        if len(found) != 1 or _looks(found[0]) != _looks(node):
            raise Stale
        # A page may draw a control afresh, and a list may give one row's controls to another.
        is_same = found[0].ref == node.ref or found[0].box == node.box
        is_by_place = target.ordinal or target.path
        if not is_same or (is_by_place and _row(found[0], now) != _row(node, self.snapshot)):
            raise Stale


def _looks(node: Node) -> tuple[str, str, str]:
    return node.role, node.name, "" if node.value is not None else node.caption


def _row(node: Node, snapshot: Snapshot) -> str:
    """The nearest words that are not its own."""
    around = (one.caption for one in snapshot.ancestors(node))
    return next((words for words in around if words != node.caption), "")
