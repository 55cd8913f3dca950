"""The screen at one moment, in the same shape for every platform."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from taskwalk.ui.text import letters

if TYPE_CHECKING:
    from functools import cached_property
else:

    class _CachedProperty:
        """As the standard one, whose lock in Python 3.11 costs more than most of these values."""

        def __init__(self, work: Callable) -> None:
            self._work, self._name = work, work.__name__

        def __get__(self, instance: object, owner: type) -> object:
            if instance is None:
                return self
            value = instance.__dict__[self._name] = self._work(instance)
            return value

    cached_property = _CachedProperty


NodeState = Literal[
    "broken",  # an image that could not be loaded
    "busy",  # says that the app is working: a spinner, "Loading…"
    "checked",
    "clickable",  # reacts to a pointer, though its role doesn't say so
    "collapsed",  # says that it is not expanded
    "covered",  # lies behind something that fills the screen
    "disabled",
    "expanded",
    "focused",
    "inline",  # its text runs on in the line of its neighbours
    "masked",
    "message",  # is styled as a message, though its role doesn't say so
    "mixed",
    "modal",
    "native",  # a dropdown whose options are chosen without opening it
    "offscreen",  # a person would have to scroll to it
    "partial",  # holds more than the snapshot has: a virtual list, an unreadable frame
    "readonly",
    "required",
    "selected",
    "struck",  # an amount with a line through it
]

PAGE_LOAD = "the page to load"
"""Among the pending work, while a document is loading."""

TYPABLE = frozenset({"textbox", "searchbox", "spinbutton", "combobox"})
TOGGLES = frozenset({"checkbox", "switch", "radio", "menuitemcheckbox", "menuitemradio"})
FIELDS = TYPABLE | TOGGLES | {"listbox", "slider"}
PRESSABLE = frozenset({"button", "link", "tab", "menuitem", "option", "treeitem"})
CONTROLS = FIELDS | PRESSABLE
DIALOGS = frozenset({"dialog", "alertdialog"})
CELLS = frozenset({"cell", "gridcell", "rowheader", "columnheader"})
WHOLE_VALUES = frozenset({"date", "time", "datetime-local", "month", "week", "color", "range"})
"""The input types that are given their value at once, and not key by key."""


class Box(NamedTuple):
    """In the pixels of a screenshot."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def area(self) -> float:
        return self.width * self.height

    def holds(self, other: "Box") -> bool:
        across = self.x <= other.x and other.right <= self.right
        return across and self.y <= other.y and other.bottom <= self.bottom

    def level_with(self, other: "Box") -> bool:
        """Whether the two lie on one line."""
        overlap = min(self.bottom, other.bottom) - max(self.y, other.y)
        return overlap > min(self.height, other.height) / 2


@dataclass(frozen=True, eq=False)
class Node:
    """A control, a container or a run of text. Only what a person could see is a node."""

    role: str
    """An ARIA role, `text` for a run of text, or `generic`."""
    name: str = ""
    """The name that it is given, by a label say. What it shows is in its children."""
    labels: tuple[str, ...] = ()
    """Each of a field's labels, where its name is several of them, or none of them."""
    text: str = ""
    value: str | None = None
    shown: str = ""
    """The value as the screen writes it, where that differs: 03/05/2026 for 2026-03-05."""
    placeholder: str = ""
    hints: tuple[str, ...] = ()
    """Weaker names: a tooltip, a form field's key, an id. A document has its address here."""
    looks_like: str = ""
    """What its markup suggests where its role says nothing: `row`, `card`, `header`…"""
    states: frozenset[NodeState] = frozenset()
    box: Box | None = None
    test_id: str = ""
    input_type: str = ""
    level: int = 0
    ref: str = ""
    """The driver's handle. It stays the same while the control lives, and is never reused."""
    children: tuple["Node", ...] = ()

    @classmethod
    def of(cls, facts: dict[str, Any]) -> "Node":
        """As `Node(**facts)`, in a fifth of the time. A large page has tens of thousands."""
        node = object.__new__(cls)
        object.__setattr__(node, "__dict__", facts)
        return node

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        return iter(_index(self).nodes) if self.role == "document" else _walk(self)

    @property
    def is_block(self) -> bool:
        return self.role != "text" and "inline" not in self.states

    @property
    def is_blank(self) -> bool:
        """It has neither words nor controls."""
        return not any(node.caption or node.role in CONTROLS for node in self.walk())

    @cached_property
    def flow(self) -> str:
        """The text in and below this node, a line for each block, without fields' values."""
        if "native" in self.states:
            return "\n"
        text = self.text + "".join([c.flow if c.role != "text" else c.text for c in self.children])
        return f"\n{text}\n" if self.is_block else text

    @cached_property
    def letters(self) -> str:
        """What is not among these is nowhere in its text, so a search need not look inside."""
        return letters(self.flow)

    @cached_property
    def leaves(self) -> int:
        """How many texts and controls it holds."""
        if not self.children:
            return int(self.role in CONTROLS or bool(self.text.strip()))
        return (self.role in FIELDS) + sum([child.leaves for child in self.children])

    @cached_property
    def caption(self) -> str:
        return " ".join(self.flow.split())

    @cached_property
    def lines(self) -> tuple[str, ...]:
        return tuple(filter(None, (" ".join(line.split()) for line in self.flow.split("\n"))))


def _walk(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        if node.children:
            stack += node.children[::-1]


class _Index:
    """What is worked out once for a tree, however many snapshots share it."""

    def __init__(self, root: Node) -> None:
        self.nodes = tuple(_walk(root))

    @cached_property
    def parents(self) -> dict[Node, Node]:
        return {child: node for node in self.nodes for child in node.children}

    @cached_property
    def order(self) -> dict[Node, int]:
        return dict(zip(self.nodes, range(len(self.nodes)), strict=True))


_index = lru_cache(maxsize=8)(_Index)


@dataclass(frozen=True)
class Tab:
    title: str
    address: str
    ref: str


@dataclass(frozen=True, eq=False)
class Snapshot:
    root: Node
    address: str = ""
    title: str = ""
    status: int = 0
    """The HTTP status that the page came with, where there is one."""
    pending: tuple[str, ...] = ()
    """Navigation, requests and spinners that the last action started, and that have not ended."""
    half_loaded: bool = False
    """Its scripts may have yet to hide what its markup shows."""
    unreachable: str = ""
    """The app's address, where a request since the last action found nobody there."""
    crash: str = ""
    """What is known of it, where the app has crashed since it was last opened."""
    astray: str = ""
    """Why this is not the app's screen, such as "the screen is locked". It proves no absence."""
    running: Mapping[str, bool | None] | None = None
    """Of each app that a check asks about, whether it runs. None for a name that no app has."""
    is_native: bool = False
    """Of a desktop or a phone."""
    unit: float = 1
    """How many of a screenshot's pixels go to one of a layout's: about three on a phone."""
    is_paged: bool = False
    """What a list has out of view is left to another look."""
    dialog: Node | None = None
    """A dialog of the browser or the system. While it is open, it is all that can be seen."""
    tabs: tuple[Tab, ...] = ()
    """On a desktop, its windows."""
    is_new_tab: bool = False
    """The last action opened the browser's tab that this is of."""
    downloads: tuple[str, ...] = ()
    typed: frozenset[str] = frozenset()
    """The texts that the test typed, and the refs of the fields that it typed into."""
    reported: tuple[str, ...] = ()
    """The names of what the task has put into its report."""

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        return _index(self.root).nodes

    @cached_property
    def _parents(self) -> dict[Node, Node]:
        return _index(self.root).parents

    @cached_property
    def order(self) -> dict[Node, int]:
        return _index(self.root).order

    def parent(self, node: Node) -> Node | None:
        return self._parents.get(node)

    def ancestors(self, node: Node) -> Iterator[Node]:
        """The nearest first."""
        while (parent := self._parents.get(node)) is not None:
            yield parent
            node = parent

    def around(self, node: Node) -> tuple[Node, ...]:
        """The node and its ancestors, the nearest first."""
        return (node, *self.ancestors(node))

    def block_around(self, node: Node) -> Node:
        """The smallest block in whose lines a node's text runs."""
        return next((one for one in self.around(node) if one.is_block), node)

    def line_around(self, node: Node, is_it: Callable[[str], bool]) -> str:
        """The first such line of that block, else the node's own text."""
        return next(filter(is_it, self.block_around(node).lines), node.caption)

    @property
    def loading(self) -> bool:
        """Nothing could be read, because a new page is on its way."""
        return "partial" in self.root.states and not self.root.children

    def is_same_page(self, earlier: "Snapshot") -> bool:
        return any(self.by_ref(node.ref) for node in earlier.root.children)

    def by_ref(self, ref: str) -> Node | None:
        return next((node for node in self.nodes if ref and node.ref == ref), None)

    @cached_property
    def focused(self) -> Node | None:
        return next((node for node in reversed(self.nodes) if "focused" in node.states), None)

    @cached_property
    def modal(self) -> Node | None:
        """The modal dialog that is on top."""
        modals = (node for node in reversed(self.nodes) if "modal" in node.states)
        return next((node for node in modals if "covered" not in node.states), None)
