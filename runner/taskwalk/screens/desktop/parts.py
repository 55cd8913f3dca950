"""What the helper process reports. Boxes are in the pixels of a screenshot."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from taskwalk.ui.snapshot import Box

ROWS = ("table_row", "table_cell", "row_header", "list_item", "tree_item")
"""The roles that may be scrolled away, and have no box meanwhile."""


@dataclass(frozen=True)
class Window:
    ref: str
    title: str
    pid: int
    box: Box
    is_active: bool = False
    is_dialog: bool = False
    is_modal: bool = False
    is_minimised: bool = False
    owner: str = ""
    """The ref of the window that a dialog belongs to, where that is known."""


@dataclass(eq=False)
class Part:
    """An element of an accessibility tree, in xa11y's roles and a few finer ones."""

    role: str
    name: str = ""
    value: str | None = None
    description: str = ""
    label: str = ""
    placeholder: str = ""
    test_id: str = ""
    box: Box | None = None
    """None where it is not drawn."""
    flags: set[str] = field(default_factory=set)
    """A node's states, and `toggle`, `editable`, `unseen` and `popup`."""
    columns: int = 0
    """Of a table that has cells and no rows."""
    key: str = ""
    """Stays the same while the element lives, where the system has such a thing."""
    handle: int = -1
    """For acting on it, until the next look."""
    children: list["Part"] = field(default_factory=list)

    def walk(self) -> Iterator["Part"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class View:
    trees: dict[str, Part]
    """By the window's ref. One that offers no tree is missing."""
    popups: list[Part]
    """The menus, lists and tooltips that are windows of their own."""
    is_opening: bool = False
    """The app has a window that is not on the screen yet."""


class Refused(Exception):
    """The element doesn't have the action, so nothing was done."""


def middle(box: Box) -> Box:
    return Box(box.x + box.width / 2, box.y + box.height / 2, 0, 0)


def around(boxes: Sequence[Box]) -> Box:
    x, y = min(box.x for box in boxes), min(box.y for box in boxes)
    return Box(x, y, max(box.right for box in boxes) - x, max(box.bottom for box in boxes) - y)


def overlap(one: Box, other: Box) -> Box | None:
    x, y = max(one.x, other.x), max(one.y, other.y)
    width, height = min(one.right, other.right) - x, min(one.bottom, other.bottom) - y
    return Box(x, y, width, height) if width > 0 and height > 0 else None
