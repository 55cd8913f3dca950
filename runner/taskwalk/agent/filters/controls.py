"""A screen's controls, each with the words around it that tell it from others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from taskwalk.agent.view import is_control
from taskwalk.ui import layout
from taskwalk.ui.names import name_of
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, FIELDS, Node, Snapshot

_LONGEST_SURROUNDING = 400
_TITLED = DIALOGS | layout.TABLES | {"region", "group", "radiogroup", "tabpanel", "form", "menu"}


@dataclass(frozen=True, eq=False)
class Control:
    node: Node
    name: str
    holder: Node | None
    """Its row or card, or whatever holds it and none of its namesakes."""
    around: str
    """The holder's text, where that says more than the name."""
    section: Node | None
    """The named container that it is in, else the heading that it follows."""
    has_namesakes: bool

    @property
    def title(self) -> str:
        return title_of(self.section)

    @property
    def details(self) -> str:
        """What else it says or is called."""
        node = self.node
        shown = node.caption if node.caption != self.name else ""
        options = [one.name for one in node.children] if "native" in node.states else []
        value = "" if "masked" in node.states else node.value or ""
        parts = (shown, node.placeholder, value, node.test_id, *node.hints, *options)
        return " ".join(part[:_LONGEST_SURROUNDING] for part in parts if part)


def title_of(section: Node | None) -> str:
    return "" if section is None else section.name or section.caption


def controls_of(snapshot: Snapshot) -> list[Control]:
    """In reading order."""
    found = list(_with_sections(snapshot.root))
    names = {node: name_of(node, snapshot) for node, _ in found}
    # How many controls of each name lie within each node.
    within = Counter(
        (holder, names[node]) for node, _ in found for holder in snapshot.ancestors(node)
    )
    controls = []
    for node, section in found:
        name = names[node]
        has_namesakes = within[snapshot.root, name] > 1
        holder = _entry(node, snapshot)
        if has_namesakes and not (holder and within[holder, name] == 1):
            alone = (one for one in snapshot.ancestors(node) if within[one, name] == 1)
            holder = [holder, *filter(_is_small, alone)][-1]
        around = holder.caption if holder and holder.caption != node.caption else ""
        if has_namesakes and not (around or holder):
            around = _text_before(node, snapshot)
        controls.append(Control(node, name, holder, around, section, has_namesakes))
    return controls


def _with_sections(root: Node) -> Iterator[tuple[Node, Node | None]]:
    heading: Node | None = None
    stack: list[tuple[Node, Node | None]] = [(root, None)]
    while stack:
        node, section = stack.pop()
        if is_control(node):
            yield node, section or heading
            continue
        if node.role == "heading":
            heading = node
        if _is_pressed_as_a_whole(node) or node.role == "listbox":
            yield node, section or heading
        section = node if node.role in _TITLED and node.name else section
        stack += [(child, section) for child in reversed(node.children)]


def _is_pressed_as_a_whole(node: Node) -> bool:
    """A row or a card, which may be all there is to press. A mere wrapper of a field is not."""
    if "clickable" in node.states:
        return node.leaves > 1 or not any(one.role in FIELDS for one in node.walk())
    is_row = node.role == "row" and bool(node.caption)
    return is_row and not any(one.role in CONTROLS for one in node.walk())


def _is_small(node: Node) -> bool:
    return len(node.flow) <= _LONGEST_SURROUNDING * 2 and len(node.caption) <= _LONGEST_SURROUNDING


def _entry(node: Node, snapshot: Snapshot) -> Node | None:
    for one in snapshot.around(node):
        if one.role in layout.ENTRIES or one.looks_like in ("row", "card", "item"):
            return one if _is_small(one) else None
    return None


def _text_before(node: Node, snapshot: Snapshot) -> str:
    """Where nothing holds a control apart from its namesakes, its label precedes it."""
    place = snapshot.order[node]
    for one in reversed(snapshot.nodes[max(0, place - 12) : place]):
        if one.text.strip() and not any(map(is_control, snapshot.around(one)[:3])):
            return " ".join(one.text.split())
    return ""
