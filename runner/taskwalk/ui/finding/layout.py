"""How a screen is arranged: rows and cards, and the items of a list."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.snapshot import CELLS, CONTROLS, DIALOGS, FIELDS, Node, Snapshot
from taskwalk.ui.text import may_hold

ENTRIES = frozenset({"row", "listitem", "article", "treeitem"})
LISTS = frozenset({"list", "listbox", "menu", "tree", "feed", "tablist"})
TABLES = frozenset({"table", "grid", "treegrid"})
_SAYS_NONE = re.compile(r"\W*(?:(?:there (?:are|is) |you have )?no|nothing)\b|.*\bempty\W*$", re.I)
_SAYS_NOT_LOADED = re.compile(
    r"(?:not|n['’]t|failed to|unable to) (?:be )?(?:load|fetch)|went wrong|^loading\W*$", re.I
)
_MESSAGE_HINT = re.compile(
    "message|msg|error|alert|toast|snack|noti[cf]|flash|feedback|warning|success|status|banner",
    re.IGNORECASE,
)


def is_message(node: Node) -> bool:
    if node.role in ("alert", "status"):
        return True
    hints = " ".join((*node.hints, node.test_id))
    return bool("message" in node.states or _MESSAGE_HINT.search(hints)) and len(node.lines) <= 4


def only_mentions(entry: Node, words: str, snapshot: Snapshot) -> bool:
    """Whether an item is a message about the thing that the words name, and not its row."""
    if entry.role == "row" or fit(words, entry.lines) < Fit.HINTED:
        return False
    return any(map(is_message, (*snapshot.around(entry)[:3], *entry.children[:2])))


def has_titled_table(snapshot: Snapshot) -> bool:
    return any(node.role == "columnheader" for node in snapshot.nodes)


def innermost(nodes: Iterable[Node], snapshot: Snapshot) -> list[Node]:
    """Without those that hold another of them."""
    unique = list(dict.fromkeys(nodes))
    holders: set[Node] = set()
    for node in unique:
        holders.update(takewhile(lambda one: one not in holders, snapshot.ancestors(node)))
    return [node for node in unique if node not in holders]


def mentioning(words: str, scope: Node) -> Iterator[Node]:
    """In reading order, the nodes whose text may hold the words: a few, however large the page."""
    stack = [scope]
    while stack:
        node = stack.pop()
        if may_hold(node.flow, node.letters, words):
            yield node
            stack += node.children[::-1]


def texts_that_fit(words: str, scope: Node, snapshot: Snapshot) -> list[tuple[Fit, Node]]:
    """The smallest nodes that show the words."""
    fits = {
        node: found
        for node in mentioning(words, scope)
        if (node.role == "text" or len(node.lines) == 1 or len(node.caption) <= len(words) + 8)
        and (found := fit(words, [node.caption])) is not Fit.NONE
    }
    # `Invoice 7<b>0</b>` holds a run that says "Invoice 7", and doesn't say it.
    whole = [node for node in fits if _stands_alone(node, words, snapshot)]
    return [(fits[node], node) for node in innermost(whole, snapshot)]


def lone_texts(words: str, scope: Node, snapshot: Snapshot, outside: set[str]) -> list[Node]:
    """Texts that are just these words, and neither in a control nor a field's label."""
    if any(n.role in FIELDS and fit(words, [n.name]) < Fit.HINTED for n in scope.walk()):
        return []
    lone = []
    for found, text in texts_that_fit(words, scope, snapshot):
        around = snapshot.around(text)
        if found < Fit.HINTED and not any(node.role in CONTROLS | outside for node in around):
            lone.append(text)
    return lone


def _stands_alone(node: Node, words: str, snapshot: Snapshot) -> bool:
    block = snapshot.block_around(node)
    return fit(words, [block.caption, *block.lines]) is not Fit.NONE


def entry_around(node: Node, snapshot: Snapshot) -> Node | None:
    """The row, list item or card that a node belongs to."""
    column = node
    for parent in snapshot.around(node):
        if parent.role in ENTRIES:
            return parent
        if parent is not node and _lays_out_cards(parent):
            return column
        column = parent
        if parent.role in DIALOGS or parent.role in ("main", "document"):
            return None
        holds_more = parent.leaves > node.leaves or _is_lone_card(parent, snapshot)
        if parent is not node and holds_more and is_entry(parent, snapshot):
            return parent
    return None


def _is_lone_card(node: Node, snapshot: Snapshot) -> bool:
    """A card may have one text and no more, unless that makes it the title of a larger one."""
    if node.looks_like != "card" or (parent := snapshot.parent(node)) is None:
        return False
    fellows = (one for one in parent.children if one.looks_like == "card" and one is not node)
    return parent.looks_like != "card" or any(fellows)


def _lays_out_cards(node: Node) -> bool:
    """A grid's "row" whose columns have a title each holds several things, and is not one."""
    if node.looks_like != "row":
        return False
    titled = [child for child in node.children if any(map(_is_title, child.walk()))]
    return len(titled) > 1 and any(len(child.lines) > 1 for child in titled)


def _is_title(node: Node) -> bool:
    return node.looks_like == "card" or (node.role == "heading" and node.caption[:1].isalpha())


def is_entry(node: Node, snapshot: Snapshot) -> bool:
    if node.role not in ENTRIES and _lays_out_cards(node):
        return False
    if node.role in ENTRIES or node.looks_like in ("row", "card", "item"):
        return True
    parent = snapshot.parent(node)
    if parent is None or node.role in CELLS or node.role == "text" or node.leaves < 2:
        return False
    # A card's header and its body are parts of one thing, however alike.
    if parent.looks_like == "card" and any(one.looks_like == "header" for one in parent.children):
        return False
    return any(other is not node and _alike(node, other) for other in parent.children[:50])


def _alike(one: Node, other: Node) -> bool:
    def shape(node: Node) -> tuple[str, set[str]]:
        return node.role, {inner.role for inner in node.walk()} - {"text", "generic"}

    if abs(one.leaves - other.leaves) > 1:
        return False
    widths = {round(node.box.width / 4) if node.box else 0 for node in (one, other)}
    return (len(widths) == 1 or _stand_abreast(one, other)) and shape(one) == shape(other)


def _stand_abreast(one: Node, other: Node) -> bool:
    """As cards do that are each as wide as their words."""
    if not (one.box and other.box) or min(len(one.lines), len(other.lines)) < 3:
        return False
    is_level = (one.box.y, one.box.height) == (other.box.y, other.box.height)
    return is_level and one.box.width < 1.5 * other.box.width < 2.25 * one.box.width


def cells(row: Node) -> list[Node]:
    return list(_topmost(row, CELLS))


def rows(table: Node) -> list[Node]:
    return list(_topmost(table, frozenset({"row"})))


def is_header_row(row: Node) -> bool:
    if row.looks_like == "header":
        return True
    own = cells(row)
    if not any(cell.role == "columnheader" for cell in own):
        return False
    return {cell.role for cell in own if cell.caption} == {"columnheader"}


def data_rows(table: Node) -> list[Node]:
    """Without headers, totals, and the single wide cell that says "No results"."""
    return list(_data_rows(table))


@lru_cache(maxsize=4)
def _data_rows(table: Node) -> tuple[Node, ...]:
    widths = {row: len(cells(row)) for row in rows(table)}
    columns = max(widths.values(), default=0)
    return tuple(
        row
        for row, width in widths.items()
        if not is_header_row(row) and row.looks_like != "footer"
        if columns < 2 or width > 1
    )


def items_of(container: Node, snapshot: Snapshot) -> list[Node] | None:
    """The things that a person would count in a container, or None where that is unclear."""
    if container.role in TABLES:
        body = [r for r in rows(container) if not is_header_row(r) and r.looks_like != "footer"]
        return _if_clear(data_rows(container), body)
    if container.role in LISTS or "native" in container.states:
        roles = ENTRIES | {"option", "menuitem", "tab"}
        items = list(_topmost(container, roles))
        if items and container.role != "list":
            return items
        loose = [child for child in container.children if not any(_topmost(child, roles))]
        return _if_clear(items, loose)
    if _lays_out_cards(container):
        return [child for child in container.children if child.caption]
    children = [child for child in container.children if child.role != "text"]
    entries = [child for child in children if is_entry(child, snapshot)]
    if entries or not container.children:
        return entries
    inner = [
        child for child in children if items_of(child, snapshot) or child.role in LISTS | TABLES
    ]
    # The dropdown that sorts a list is not a second list.
    inner = [child for child in inner if "native" not in child.states] or inner
    return items_of(inner[0], snapshot) if len(inner) == 1 else None


def _if_clear(items: list[Node], parts: list[Node]) -> list[Node] | None:
    """None where a part that is left out may be an item, or the only item may say "No results"."""
    counted = set(items)
    if any(
        one.caption and not _SAYS_NONE.match(one.caption) for one in parts if one not in counted
    ):
        return None
    only = items[0].caption if len(items) == 1 and len(items[0].lines) == 1 else ""
    if _SAYS_NONE.match(only) or _SAYS_NOT_LOADED.search(only):
        return None
    return items


def _topmost(node: Node, roles: frozenset[str]) -> Iterator[Node]:
    for child in node.children:
        if child.role in roles:
            yield child
        elif child.children:
            yield from _topmost(child, roles)


def is_covered(node: Node, snapshot: Snapshot) -> bool:
    return "covered" in node.states or is_behind_modal(node, snapshot)


def is_behind_modal(node: Node, snapshot: Snapshot) -> bool:
    modal = snapshot.modal
    if modal is None:
        return False
    # A dialog's dropdowns and menus are often drawn outside it.
    return not any(
        parent is modal or (parent.role in ("listbox", "menu") and "covered" not in parent.states)
        for parent in snapshot.around(node)
    )
