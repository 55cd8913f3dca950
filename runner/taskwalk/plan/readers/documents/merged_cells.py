"""Lays a table's merged cells out as plain rows, for Word, HTML and PDF alike."""

from collections.abc import Sequence
from typing import NamedTuple

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.documents.forms import header_roles
from taskwalk.plan.readers.prose.labels import Role
from taskwalk.plan.readers.tables.columns import Row

MOST_COLUMNS = 200


class Cell(NamedTuple):
    column: int
    text: str | None
    """None where the cell above reaches down into this row."""
    inner: tuple[Row, ...] = ()
    """A table within the cell."""


def plain_rows(table: Sequence[tuple[Sequence[Cell], str]]) -> list[Row]:
    """Takes each row's cells and place."""
    grid: list[list[str]] = []
    places: list[str] = []
    roles: list[Role | None] = []
    for cells, place in table:
        width = max((cell.column + 1 for cell in cells), default=0)
        if width > MOST_COLUMNS:
            raise UnreadableFile(f"{place}: the table is over the limit of {MOST_COLUMNS} columns.")
        texts = [""] * width
        below: list[Row] = []
        for cell in cells:
            own_rows = any(header_roles(row) for row in cell.inner[:3])
            below += cell.inner if own_rows else ()
            lines = [] if own_rows else [_flat(row) for row in cell.inner]
            texts[cell.column] = "\n".join(filter(None, (cell.text, *lines)))
        if grid:
            _reach_down(grid[-1], texts, [c.column for c in cells if c.text is None], roles)
        roles = roles or header_roles(Row(tuple(texts), place))
        grid += [texts, *(list(row.cells) for row in below)]
        places += [place, *(row.place for row in below)]
    return [Row(tuple(texts), place) for texts, place in zip(grid, places, strict=True)]


def _flat(row: Row) -> str:
    cells = [" ".join(cell.split()) for cell in row.cells if cell.strip()]
    return (": " if len(cells) == 2 else ", ").join(cells)


def _reach_down(
    above: list[str], row: list[str], merged: list[int], roles: list[Role | None]
) -> None:
    """A result beside several steps follows the last. A cell beside several cases is each one's."""
    named = zip(row, above, roles, strict=False)
    new_case = any(new and new != old and role in (Role.ID, Role.TITLE) for new, old, role in named)
    for column in merged:
        role = roles[column] if column < min(len(roles), len(above)) else None
        if role is None or role in (Role.ID, Role.NUMBER):
            continue
        if new_case or role not in (Role.STEPS, Role.DATA):
            row[column] = above[column]
        if role is Role.EXPECTED and not new_case:
            above[column] = ""
