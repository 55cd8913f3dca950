"""A screen's controls, each with the words around it that tell it from others."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from taskwalk.agent.view import is_control
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import CELLS, CONTROLS, DIALOGS, FIELDS, Node, Snapshot

_LONGEST_CONTEXT = 300
_LONGEST_LINE = 80
_TITLED = DIALOGS | layout.TABLES | {"region", "group", "radiogroup", "tabpanel", "form", "menu"}


@dataclass(frozen=True, eq=False)
class Control:
    node: Node
    name: str
    context: str
    """The text of its row or card, or of whatever holds it and none of its namesakes."""
    title: str
    """Of the named container that it is in, else the heading over it."""
    place: int
    namesakes: int
    """It is the `place`th, from 1, of this many with its role and name."""

    @property
    def details(self) -> str:
        """What else it says or is called."""
        node = self.node
        shown = node.caption if node.caption != self.name else ""
        options = [one.name for one in node.children] if "native" in node.states else []
        value = "" if "masked" in node.states else node.value or ""
        parts = (shown, node.placeholder, value, node.test_id, *node.hints, *options)
        return " ".join(part[:_LONGEST_CONTEXT] for part in parts if part)


def controls_of(snapshot: Snapshot) -> list[Control]:
    """In reading order."""
    titles = dict(_with_titles(snapshot.root))
    keys = {node: (node.role, name_of(node, snapshot)) for node in titles}
    within = Counter((one, keys[node]) for node in titles for one in snapshot.ancestors(node))
    controls, seen = [], Counter[tuple[str, str]]()
    for node, key in keys.items():
        seen[key] += 1
        namesakes = within[snapshot.root, key]
        alone = [one for one in snapshot.ancestors(node) if within[one, key] == 1]
        context = _context(node, alone, namesakes > 1, snapshot)
        controls.append(Control(node, key[1], context, titles[node], seen[key], namesakes))
    return controls


def text_of(node: Node) -> str:
    cells = [one.caption for one in node.children if one.role in CELLS]
    text = " | ".join(filter(None, cells)) if cells else node.caption
    return text.replace("\u200b", "")


def _with_titles(root: Node) -> Iterator[tuple[Node, str]]:
    stack = [(root, "")]
    while stack:
        node, title = stack.pop()
        if is_control(node):
            yield node, title
            continue
        if _is_pressed_as_a_whole(node) or node.role == "listbox":
            yield node, title
        title = (node.name if node.role in _TITLED else "") or title
        children = []
        for child in node.children:
            children.append((child, title))
            title = child.caption if child.role == "heading" else title
        stack += children[::-1]


def _is_pressed_as_a_whole(node: Node) -> bool:
    """A row or a card may be all there is to press. A mere wrapper of a field is not."""
    if "clickable" in node.states:
        return node.leaves > 1 or not any(one.role in FIELDS for one in node.walk())
    is_row = node.role == "row" and node.caption and not layout.is_header_row(node)
    return bool(is_row) and not any(one.role in CONTROLS for one in node.walk())


def _context(node: Node, alone: list[Node], has_namesakes: bool, snapshot: Snapshot) -> str:
    """`alone` are those of its ancestors that hold none of its namesakes, the nearest first."""

    def says_more(one: Node, most: int = _LONGEST_CONTEXT) -> bool:
        is_small = len(one.flow) <= 4 * most and len(one.caption) <= most
        return is_small and len(one.letters) > len(node.letters) + 1

    if not is_control(node):
        return ""
    entries = (one for one in alone if one.role in layout.ENTRIES or one.looks_like == "card")
    entry = next(entries, None)
    if entry and says_more(entry):
        is_header = entry.role == "row" and layout.is_header_row(entry)
        return "" if is_header and not has_namesakes else text_of(entry)
    if not has_namesakes:
        # As in "Source code: shop.py", where the words before a link say what it is.
        line = snapshot.block_around(node)
        is_in_a_line = line is not node and line.leaves <= 3 and says_more(line, _LONGEST_LINE)
        return line.caption if is_in_a_line and node.role == "link" else ""
    if named := next((one for one in alone if one.role in _TITLED and one.name), None):
        return named.name
    holders = [one for one in alone if says_more(one)]
    return text_of(holders[-1]) if holders else "" if alone else _text_before(node, snapshot)


def _text_before(node: Node, snapshot: Snapshot) -> str:
    """Where nothing holds a control apart from its namesakes, its label may precede it."""
    place = snapshot.order[node]
    for one in reversed(snapshot.nodes[max(0, place - 12) : place]):
        if one.text.strip() and not any(map(is_control, snapshot.around(one)[:3])):
            return f"after {one.text.strip()}"
    return ""
