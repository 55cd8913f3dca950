"""Which cells stand under which title, judged by where they lie, as a person does."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile, pairwise

from taskwalk.ui.finding import layout
from taskwalk.ui.snapshot import CELLS, CONTROLS, Box, Node, Snapshot

_HEADER_ROWS = 4
_HEADER_GAP = 24


def table_of(node: Node, snapshot: Snapshot) -> Node | None:
    return next((one for one in snapshot.ancestors(node) if one.role in layout.TABLES), None)


def title_of(cell: Node) -> str:
    """Without the arrow or number that says how the column is sorted."""
    worded = [line for line in cell.lines if any(map(str.isalpha, line))]
    return " ".join(worded) or cell.caption or cell.name


def titles_over(row: Node, snapshot: Snapshot) -> tuple[Node, ...]:
    """The cells that title a row's columns."""
    table = table_of(row, snapshot) if row.role == "row" else snapshot.parent(row)
    titles = _titles(table, snapshot) if table else ()
    return () if any(row in snapshot.ancestors(title) for title in titles[:1]) else titles


def body_of(table: Node, snapshot: Snapshot) -> list[Node]:
    """The rows under a table's titles, whether or not the markup calls it a table."""
    is_marked = table.role in layout.TABLES
    rows = layout.data_rows(table) if is_marked else [r for r in table.children if _parts(r)]
    return [row for row in rows if titles_over(row, snapshot)]


def tables_titled(title: Node, snapshot: Snapshot) -> Iterator[tuple[Node, Node]]:
    """Each table with a column whose title holds this node, and that title."""
    around = snapshot.around(title)[:8]
    candidates = [*around, *(child for one in around[1:5] for child in one.children[:3])]
    if own := table_of(title, snapshot):
        candidates = [own]
        if not layout.data_rows(own):
            following = snapshot.nodes[snapshot.order[title] :]
            candidates += [node for node in following if node.role in layout.TABLES][:1]
    for table in dict.fromkeys(candidates):
        cell = next((one for one in _titles(table, snapshot) if one in around), None)
        if cell and (body_of(table, snapshot) or table is own):
            yield table, cell


@lru_cache(maxsize=16)
def _titles(table: Node, snapshot: Snapshot) -> tuple[Node, ...]:
    if table.role not in layout.TABLES:
        return _unmarked_titles(table, snapshot)
    rows = layout.rows(table)[:_HEADER_ROWS]
    headers = [row for row in rows if layout.is_header_row(row)] or _header_apart(table, snapshot)
    return tuple(cell for row in headers for cell in layout.cells(row))


def table_of_titles(table: Node, snapshot: Snapshot) -> Node | None:
    """The table that is only this one's header."""
    titles = _titles(table, snapshot) if table.role in layout.TABLES else ()
    other = table_of(titles[0], snapshot) if titles else None
    return None if other is table else other


def _header_apart(table: Node, snapshot: Snapshot) -> list[Node]:
    """A header that stays put while the rows scroll is often a table of its own."""
    before = snapshot.nodes[: snapshot.order.get(table, 0)]
    other = next((node for node in reversed(before) if node.role in layout.TABLES), None)
    if not (other and other.box and table.box) or table.box.y - other.box.bottom > _HEADER_GAP:
        return []
    rows = layout.rows(other)
    is_header = bool(rows) and all(map(layout.is_header_row, rows))
    return rows if is_header and _may_be_body(table, layout.cells(rows[-1])) else []


def _may_be_body(table: Node, titles: list[Node]) -> bool:
    """A table that is merely empty tonight must not take the next one's rows for its own."""
    rows = [layout.cells(row) for row in layout.rows(table)[:_HEADER_ROWS]]
    for cells in rows:
        under = sum(any(_is_under(title, cell) for cell in cells) for title in titles)
        if len(cells) == len(titles) or (len(cells) > 1 and under > len(titles) / 2):
            return True
    # "No data", across all the columns.
    is_wordy = not any(node.role in CONTROLS for node in table.walk())
    return is_wordy and all(len(cells) <= 1 for cells in rows)


def _unmarked_titles(body: Node, snapshot: Snapshot) -> tuple[Node, ...]:
    """Of rows that are plain blocks: a line of words over them, whose parts line up with theirs."""
    worded = (child for child in body.children[:6] if child.caption)
    # A heading may share their block.
    rows = list(dropwhile(lambda child: not _parts(child), worded))[:2]
    parent = snapshot.parent(body)
    before = parent.children[: parent.children.index(body)] if parent else ()
    above = [node for node in before if node.caption][-1:]
    for header, row in (*zip(above, rows, strict=False), *pairwise(rows)):
        titles, cells = _parts(header), _parts(row)
        has_figures = any(title.caption[:1].isdigit() for title in titles)
        # Two columns are as likely to be labels beside their values.
        enough = len(titles) > 2 or (len(titles) == 2 and header.looks_like == "header")
        if enough and not has_figures and _line_up(titles, cells):
            return tuple(titles)
    return ()


def _line_up(titles: list[Node], cells: list[Node]) -> bool:
    worded = [title for title in titles if title.caption]
    return all(
        len(title.lines) == 1 and any(_is_under(title, cell) for cell in cells) for title in worded
    ) and all(one.box and one.box.height < 3 * _HEADER_GAP for one in titles)


def _parts(row: Node) -> list[Node]:
    """A row's cells; or where it has none, its parts if they lie side by side."""
    if row.role == "row" or row.role in CONTROLS - {"link"}:
        return layout.cells(row)
    parts = [child for child in row.children if child.box and child.role != "text"]
    boxes = [part.box for part in parts if part.box]
    return parts if len(boxes) > 1 and all(boxes[0].level_with(box) for box in boxes) else []


def _overlap(one: Box, other: Box) -> float:
    return min(one.right, other.right) - max(one.x, other.x)


def _is_under(title: Node, cell: Node) -> bool:
    """A cell that spans further columns belongs to none of them."""
    if not (title.box and cell.box) or (cell.box.y < title.box.y - 1 and title.role == "generic"):
        return False
    return _overlap(title.box, cell.box) > 0.75 * cell.box.width


def cells_under(title: Node, row: Node, snapshot: Snapshot) -> list[Node]:
    """Several where the title spans several columns."""
    titles, cells = titles_over(row, snapshot), _parts(row)
    boxes = [cell.box for cell in cells if cell.box]
    side_by_side = bool(boxes) and all(_overlap(boxes[0], box) < 2 for box in boxes[1:])
    if side_by_side and (found := [cell for cell in cells if _is_under(title, cell)]):
        return found
    if len(titles) == len(cells) and title in titles:
        return [cells[titles.index(title)]]
    return _reaching_down(title, row, snapshot)


def _reaching_down(title: Node, row: Node, snapshot: Snapshot) -> list[Node]:
    """The cell of an earlier row that spans this one too."""
    parent = snapshot.parent(row)
    for earlier in reversed(parent.children[: parent.children.index(row)] if parent else ()):
        for cell in _parts(earlier):
            if cell.box and row.box and _is_under(title, cell):
                return [cell] if cell.box.bottom > row.box.y + row.box.height / 2 else []
    return []


def title_over(node: Node, snapshot: Snapshot) -> str:
    """The title of the column that a node is in."""
    cell = next((one for one in snapshot.ancestors(node) if one.role in CELLS), None)
    row = layout.entry_around(cell, snapshot) if cell else None
    titles = titles_over(row, snapshot) if row else ()
    return next((title_of(one) for one in titles[::-1] if cell and _is_under(one, cell)), "")
