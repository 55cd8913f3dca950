"""How a screen is arranged: rows and cards, sections under headings, the items of a list."""

from collections.abc import Iterable, Iterator

from taskwalk.ui.names import Fit, fit
from taskwalk.ui.snapshot import CELLS, CONTROLS, DIALOGS, FIELDS, Node, Snapshot

ENTRIES = frozenset({"row", "listitem", "article", "treeitem"})
LISTS = frozenset({"list", "listbox", "menu", "tree", "feed", "tablist"})
TABLES = frozenset({"table", "grid", "treegrid"})


def innermost(nodes: Iterable[Node], snapshot: Snapshot) -> list[Node]:
    """Without those that hold another of them."""
    unique = list(dict.fromkeys(nodes))
    holders = {parent for node in unique for parent in snapshot.ancestors(node)}
    return [node for node in unique if node not in holders]


def texts_that_fit(words: str, scope: Node, snapshot: Snapshot) -> list[tuple[Fit, Node]]:
    """The smallest nodes that show the words."""
    fits = {
        node: found
        for node in scope.walk()
        if (node.role == "text" or len(node.lines) == 1 or len(node.caption) <= len(words) + 8)
        and (found := fit(words, [node.caption])) is not Fit.NONE
    }
    # `Invoice 7<b>0</b>` holds a run that says "Invoice 7", and doesn't say it.
    whole = [node for node in fits if _stands_alone(node, words, snapshot)]
    return [(fits[node], node) for node in innermost(whole, snapshot)]


def _stands_alone(node: Node, words: str, snapshot: Snapshot) -> bool:
    for block in (node, *snapshot.ancestors(node)):
        if block.role != "text" and "inline" not in block.states:
            return fit(words, [block.caption, *block.lines]) is not Fit.NONE
    return True


def entry_around(node: Node, snapshot: Snapshot) -> Node | None:
    """The row, list item or card that a node belongs to."""
    for parent in (node, *snapshot.ancestors(node)):
        if parent.role in ENTRIES:
            return parent
        if parent.role in DIALOGS or parent.role in ("main", "document"):
            return None
        if parent is not node and _leaves(parent) > _leaves(node) and is_entry(parent, snapshot):
            return parent
    return None


def is_entry(node: Node, snapshot: Snapshot) -> bool:
    if node.role in ENTRIES or node.looks_like in ("row", "card", "item"):
        return True
    parent = snapshot.parent(node)
    if parent is None or node.role in CELLS or node.role == "text" or _leaves(node) < 2:
        return False
    return any(other is not node and _alike(node, other) for other in parent.children[:50])


def _leaves(node: Node) -> int:
    return sum(
        inner.role in FIELDS
        or (not inner.children and (inner.role in CONTROLS or bool(inner.caption)))
        for inner in node.walk()
    )


def _alike(one: Node, other: Node) -> bool:
    def shape(node: Node) -> tuple[str, int, set[str]]:
        width = round(node.box.width / 4) if node.box else 0
        return node.role, width, {inner.role for inner in node.walk()} - {"text", "generic"}

    return shape(one) == shape(other) and abs(_leaves(one) - _leaves(other)) <= 1


def section_under(heading: Node, snapshot: Snapshot) -> Node:
    """A heading with what follows it, up to the next heading of its rank."""
    top = heading
    for parent in snapshot.ancestors(heading):
        rest = parent.children[parent.children.index(top) + 1 :]
        if any(_is_content(node, heading) for node in rest) and parent.looks_like != "header":
            kept = [top]
            for node in rest:
                if any(_ends_section(inner, heading) for inner in node.walk()):
                    break
                kept.append(node)
            return Node("region", children=tuple(kept), box=parent.box, ref=parent.ref)
        if parent.role in ("region", "article", "main", "form", "group", *DIALOGS):
            return parent
        top = parent
    return Node("region", children=(heading,), box=heading.box, ref=heading.ref)


def _is_content(node: Node, heading: Node) -> bool:
    """A button on the heading's own line is part of the title bar; the section goes on below."""
    if node.role == "text" and not node.caption:
        return False
    if not (node.box and heading.box):
        return True
    return not node.box.level_with(heading.box) or node.box.height > 3 * heading.box.height


def _ends_section(node: Node, heading: Node) -> bool:
    if node.role == "contentinfo":
        return True
    return node.role == "heading" and (not heading.level or node.level <= heading.level)


def cells(row: Node) -> list[Node]:
    return list(_topmost(row, CELLS))


def rows(table: Node) -> list[Node]:
    return list(_topmost(table, frozenset({"row"})))


def is_header_row(row: Node) -> bool:
    roles = {cell.role for cell in cells(row) if cell.caption}
    return row.looks_like == "header" or roles == {"columnheader"}


def data_rows(table: Node) -> list[Node]:
    """Without headers, totals, and the single wide cell that says "No results"."""
    every = rows(table)
    columns = max((len(cells(row)) for row in every), default=0)
    return [
        row
        for row in every
        if not is_header_row(row) and row.looks_like != "footer"
        if columns < 2 or len(cells(row)) > 1
    ]


def items_of(container: Node, snapshot: Snapshot) -> list[Node] | None:
    """The things that a person would count in a container, or None where that is unclear."""
    if container.role in TABLES:
        return data_rows(container)
    if container.role in LISTS or "native" in container.states:
        return list(_topmost(container, ENTRIES | {"option", "menuitem", "tab"}))
    children = [child for child in container.children if child.role != "text"]
    entries = [child for child in children if is_entry(child, snapshot)]
    if entries or not container.children:
        return entries
    inner = [
        child for child in children if items_of(child, snapshot) or child.role in LISTS | TABLES
    ]
    return items_of(inner[0], snapshot) if len(inner) == 1 else None


def _topmost(node: Node, roles: frozenset[str]) -> Iterator[Node]:
    for child in node.children:
        if child.role in roles:
            yield child
        else:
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
        for parent in (node, *snapshot.ancestors(node))
    )
