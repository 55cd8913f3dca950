"""Finds the rows, sections, lists and dialogs that a target's words and kind describe."""

import re
from collections.abc import Iterator
from itertools import chain

from taskwalk.ui.finding import columns, layout
from taskwalk.ui.finding.fit import Fit, fit, title_fit
from taskwalk.ui.finding.names import hinted
from taskwalk.ui.finding.sections import drawn_title, section_under
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, FIELDS, Node, NodeState, Snapshot
from taskwalk.ui.target import ROW_KINDS, Kind, Target
from taskwalk.ui.text import sets_apart

Fits = Iterator[tuple[Fit, Node]]

_TOP = 60
_MARKS = " *:："
"""What styles draw around a label."""
_COLUMN = re.compile("(.+) (?:column|lane)", re.IGNORECASE)
_SECTIONS = frozenset(
    {"region", "group", "radiogroup", "form", "search", "tabpanel", "article", "complementary"}
    | {"navigation", "main", "figure", "toolbar", "iframe"}
)
_ROLES: dict[Kind, frozenset[str]] = {
    "list": layout.LISTS | layout.TABLES,
    "table": layout.TABLES,
    "section": _SECTIONS | layout.LISTS | layout.TABLES | DIALOGS,
    "form": frozenset({"form", "search"}),
    "dialog": DIALOGS,
    "menu": frozenset({"menu", "menubar", "navigation"}),
    "header": frozenset({"banner"}),
    "footer": frozenset({"contentinfo"}),
    "sidebar": frozenset({"complementary"}),
    "navigation": frozenset({"navigation"}),
}


def containers(target: Target, scope: Node, snapshot: Snapshot) -> Fits:
    if target.kind in ROW_KINDS:
        return _entries(target, scope, snapshot)
    found = list(_holders(target, scope, snapshot))
    titles = {columns.table_of_titles(node, snapshot) for _, node in found}
    return (one for one in found if one[1] not in titles)


def _holders(target: Target, scope: Node, snapshot: Snapshot) -> Fits:
    if not target.words:
        return ((Fit.EXACT, node) for node in _of_kind(target.kind, scope))
    column = None if target.quoted or target.kind else _COLUMN.fullmatch(target.words)
    named = list(_named(target, scope, snapshot))
    if column:
        # That the tester calls it a column confirms a title that is not marked as one.
        sections = containers(Target(column[1], "section"), scope, snapshot)
        named += [(Fit.DECORATED if f is Fit.HINTED else f, node) for f, node in sections]
    elif target.kind == "section" and all(found >= Fit.HINTED for found, _ in named):
        named = list(_columns(target.words, scope, snapshot)) or named
    elif target.kind in ("list", "table") and not target.ordinal:
        named = _without_trimmings(named)
    return iter(named)


def _without_trimmings(named: list[tuple[Fit, Node]]) -> list[tuple[Fit, Node]]:
    """A table shares its title with a bar of links, or with a table that takes up no room."""
    taken = {found for found, node in named if node.role in layout.TABLES and node.caption}

    def is_trimming(node: Node) -> bool:
        is_bar = node.role in layout.LISTS and _is_line_of_links(node)
        return not node.name and (is_bar or not _takes_room(node))

    return [(found, node) for found, node in named if not (found in taken and is_trimming(node))]


def _of_kind(kind: Kind, scope: Node) -> list[Node]:
    roles = _ROLES[kind] - (layout.TABLES if kind == "list" else frozenset())
    by_role = [node for node in scope.walk() if node.role in roles]
    if kind == "table":
        # One that waits for a script to fill it takes up no room.
        by_role = list(filter(_takes_room, by_role)) or by_role
    by_looks = [node for node in scope.walk() if node.looks_like == kind and node.role != "row"]
    if kind == "header":
        by_looks += filter(_is_top_bar, scope.walk())
    if kind == "list":
        return _the_list(by_role, by_looks, scope)
    return by_role or by_looks


def _takes_room(node: Node) -> bool:
    return bool(node.children or not node.box or node.box.width)


def _the_list(by_role: list[Node], by_looks: list[Node], scope: Node) -> list[Node]:
    """Menus are marked up as lists. Where no other list is, a tester means the table of records."""
    bars = [node for node in scope.walk() if "navigation" in (node.role, node.looks_like)]
    in_bars = {node for bar in bars if bar is not scope for node in bar.walk()}

    def is_menu(node: Node) -> bool:
        return node in in_bars or node.role == "tablist" or _is_line_of_links(node)

    if not all(map(is_menu, by_role)):
        return by_role
    tables = [node for node in scope.walk() if node.role in layout.TABLES]
    titled = [table for table in tables if any(map(layout.is_header_row, layout.rows(table)))]
    drawn = [node for node in by_looks if not is_menu(node)]
    if not by_role:
        return drawn or titled or by_looks
    top_menus = [node for node in by_role if node in in_bars and _is_line_of_links(node)]
    return titled or drawn or [n for n in by_role if n not in top_menus and n.caption]


def _is_line_of_links(node: Node) -> bool:
    items = [child for child in node.children if child.caption]
    boxes = [item.box for item in items if item.box and len(item.lines) == 1]
    is_line = len(boxes) == len(items) > 1 and all(box.level_with(boxes[0]) for box in boxes)
    return is_line and any(inner.role == "link" for inner in node.walk())


def _is_top_bar(node: Node) -> bool:
    if "navigation" not in (node.role, node.looks_like) or node.box is None:
        return False
    return node.box.y < _TOP and node.box.width > 4 * node.box.height


def _entries(target: Target, scope: Node, snapshot: Snapshot) -> Fits:
    if not target.words:
        yield from ((Fit.EXACT, node) for node in _all_entries(target.kind, scope, snapshot))
        return
    anchors = [
        (found, text)
        for found, text in layout.texts_that_fit(target.words, scope, snapshot)
        if found is not Fit.PARTIAL or sets_apart(text.caption, target.words)
    ]
    for node in (node for node in scope.walk() if _may_name_row(node)):
        shown = node.value if node.role in FIELDS and "masked" not in node.states else None
        if (found := fit(target.words, [shown or "", node.name])) < Fit.HINTED:
            anchors.append((found, node))
    inside = snapshot.order if scope is snapshot.root else set(scope.walk())
    for found, anchor in anchors:
        entry = layout.entry_around(anchor, snapshot)
        if entry in inside and entry and not layout.only_mentions(entry, target.words, snapshot):
            yield found, entry


def _may_name_row(node: Node) -> bool:
    # Every row's dropdown has the same options.
    return bool(node.name or node.value) and (node.role != "option" or node.box is not None)


def _all_entries(kind: Kind, scope: Node, snapshot: Snapshot) -> list[Node]:
    if scope is not snapshot.root and (items := layout.items_of(scope, snapshot)) is not None:
        return items
    tables = [node for node in scope.walk() if node.role in layout.TABLES]
    if kind == "row" and tables:
        tables = layout.innermost(tables, snapshot)
        return [row for table in tables for row in layout.data_rows(table)]
    roles = ("article",) if kind == "card" else ("listitem",)
    return [node for node in scope.walk() if node.role in roles or node.looks_like == kind]


def _named(target: Target, scope: Node, snapshot: Snapshot) -> Fits:
    kind = target.kind or "section"
    roles, words = _ROLES[kind], target.words
    for node in scope.walk():
        if node.role in roles:
            yield title_fit(words, node.name), node
        could_be = node.role in roles or (node.role == "generic" and kind != "dialog")
        if could_be and not node.name and hinted(words, node, kind):
            yield Fit.HINTED, node
    for found, text in layout.texts_that_fit(words, scope, snapshot):
        around = snapshot.around(text)
        heading = next((node for node in around[:4] if node.role == "heading"), None)
        if kind not in ("section", "list", "table", "form"):
            if holder := next((node for node in around if node.role in roles), None):
                yield (found if heading else Fit.PARTIAL), holder
        elif heading:
            yield from _under(heading, title_fit(words, heading.caption), kind, snapshot)
        elif found < Fit.HINTED and (block := _titled_by(text, snapshot)):
            yield from _inside(block, Fit.HINTED, kind, snapshot)
            if kind == "table" and (table := _under_bar(block, words, snapshot)):
                yield Fit.HINTED, table
        elif (title := drawn_title(snapshot)) and title in around:
            titled = max(title_fit(words, title.caption), Fit.HINTED)
            yield from _inside(section_under(title, snapshot), titled, kind, snapshot)


def _under_bar(bar: Node, words: str, snapshot: Snapshot) -> Node | None:
    """The table right under a bar that holds its title and its tools, such as a search field."""
    inside = list(bar.walk())
    names = [node.name or node.placeholder for node in inside if node.role in FIELDS]
    # The words may be the label of a filter.
    if not all(names) or fit(words, names) < Fit.HINTED:
        return None
    parent = snapshot.parent(bar)
    if parent is None or any(node.role in layout.TABLES for node in inside):
        return None
    first, *rest = (child for child in parent.children if child.caption)
    tables = [node for one in rest[:1] for node in one.walk() if node.role in layout.TABLES]
    is_next = len(tables) == 1 and tables[0].lines[:1] == rest[0].lines[:1]
    return tables[0] if first is bar and is_next and not tables[0].name else None


def _columns(words: str, scope: Node, snapshot: Snapshot) -> Fits:
    """A table's column, as a section made of its cells."""
    is_row = bool(columns.titles_over(scope, snapshot))
    for _, text in layout.texts_that_fit(words, snapshot.root if is_row else scope, snapshot):
        for table, title in columns.tables_titled(text, snapshot):
            rows = [row for row in columns.body_of(table, snapshot) if not is_row or row is scope]
            found = [columns.cells_under(title, row, snapshot) for row in rows]
            if rows and fit(words, [columns.title_of(title)]) < Fit.HINTED:
                is_whole = all(found) and not any("partial" in n.states for n in table.walk())
                is_whole &= not any("partial" in n.states for n in snapshot.around(table)[:4])
                cells = tuple(dict.fromkeys(chain(*found)))
                states: frozenset[NodeState] = frozenset(() if is_whole else ("partial",))
                yield Fit.HINTED, Node("region", states=states, children=cells, ref=title.ref)


def _under(heading: Node, found: Fit, kind: Kind, snapshot: Snapshot) -> Fits:
    named = (p for p in snapshot.ancestors(heading) if p.role in _ROLES[kind])
    holder = next(named, None)
    # A container that takes its name from this heading has been found by that name.
    if holder and holder.name and fit(holder.name, [heading.caption]) is Fit.EXACT:
        return
    if kind == "form" and holder:
        yield found, holder
    else:
        yield from _inside(section_under(heading, snapshot), found, kind, snapshot)


def _inside(section: Node, found: Fit, kind: Kind, snapshot: Snapshot) -> Fits:
    if kind == "section":
        yield found, section
        return
    held = [node for node in section.walk() if node.role in _ROLES[kind]]
    outermost = [node for node in held if not any(p in held for p in snapshot.ancestors(node))]
    if outermost:
        # One that has a name of its own is less likely to be what the heading names.
        yield from ((found, node) for node in [n for n in outermost if not n.name] or outermost)
        return
    has_fields = any(node.role in FIELDS for node in section.walk())
    if has_fields if kind == "form" else kind == "list" and layout.items_of(section, snapshot):
        yield found, section


def _titled_by(text: Node, snapshot: Snapshot) -> Node | None:
    """The block whose first line is this text, for titles that are not marked as headings."""
    title = text.caption.strip(_MARKS)
    for parent in snapshot.ancestors(text):
        if parent.role in CONTROLS | layout.ENTRIES | {"navigation", "main", "document"}:
            return None
        if parent.caption.strip(_MARKS) != title or any(n.role in FIELDS for n in parent.walk()):
            opens = [line.strip(_MARKS) for line in parent.lines[:1]] == [title]
            return parent if opens and not parent.name else None
        if parent is not snapshot.block_around(text) and _is_empty_lane(parent, text, snapshot):
            return parent
    return None


def _is_empty_lane(node: Node, title: Node, snapshot: Snapshot) -> bool:
    """One of a board's columns, with room under its title."""
    box, board = node.box, snapshot.parent(node)
    if not (box and board and title.box) or box.bottom - title.box.bottom < 2 * title.box.height:
        return False
    boxes = [one.box for one in board.children if one.box]
    return sum(one.y == box.y and abs(one.width - box.width) < 2 for one in boxes) > 2
