"""Puts a page's words into the cells of a table that has rules."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from taskwalk.plan.readers.documents.pdf.drawing import Box, Word
from taskwalk.plan.readers.documents.pdf.grid import NEAR, Band, Table
from taskwalk.plan.readers.documents.pdf.text import strips_of
from taskwalk.plan.readers.tables.columns import is_number


def ruled_table(cells: Sequence[Box], words: list[Word], page: int) -> tuple[Table, list[Word]]:
    """The table, and the words that are outside it."""
    lefts = sorted({cell.left for cell in cells})
    tops = sorted({cell.top for cell in cells})
    across: list[list[Box]] = [[] for _ in tops]
    for cell in cells:
        for index in range(tops.index(cell.top), bisect_right(tops, cell.bottom - 1)):
            across[index].append(cell)
    held: dict[Box, list[Word]] = {cell: [] for cell in cells}
    outside: list[Word] = []
    for word in words:
        index = bisect_right(tops, word.middle) - 1
        row, x = across[index] if index >= 0 else [], word.left + 1
        owner = next((c for c in row if c.left <= x < c.right and word.middle < c.bottom), None)
        (held[owner] if owner else outside).append(word)
    padding = min((w.left - cell.left for cell in cells for w in held[cell]), default=0)
    table = Table(tops[0], lefts, [])
    for top, row in zip(tops, across, strict=True):
        band = Band(page, {})
        for cell in row:
            own = held[cell] if cell.top == top else []
            inner = lefts[bisect_right(lefts, cell.left) : bisect_right(lefts, cell.right - NEAR)]
            if unseen := _unseen_rules(own, inner):
                # Its rest on the next page may have no rule at all.
                table.spans = [(left + padding, left + 2 * padding + 1) for left in lefts]
            for left, right in pairwise([cell.left, *unseen, cell.right]):
                within = strips_of(word for word in own if left <= word.left + 1 < right)
                band.cells[lefts.index(left)] = within if cell.top == top else None
                band.margins[lefts.index(left)] = right - padding
        table.bands += _at_each_number(band) if any(band.cells.values()) else []
    return table, outside


def _at_each_number(band: Band) -> list[Band]:
    """Rows that no rule parts, but that each start beside their number."""
    numbers, *others = [strips for strips in band.cells.values() if strips]
    if len(numbers) < 2 or not all(is_number(strip.text) for strip in numbers):
        return [band]
    tops = [strip.top - strip.size / 2 for strip in numbers]
    beside = sorted(strip.top for strips in others for strip in strips)
    if not all(
        bisect_right(beside, top) < bisect_right(beside, top + numbers[0].size) for top in tops
    ):
        return [band]
    bands = [Band(band.page, {c: [] for c in band.cells}, dict(band.margins)) for _ in (0, *tops)]
    for column, strips in band.cells.items():
        for strip in strips or ():
            cells = bands[bisect_right(tops, strip.top)].cells
            cells[column] = [*(cells[column] or ()), strip]
    return [each for each in bands if any(each.cells.values())]


def _unseen_rules(words: Sequence[Word], lefts: Sequence[float]) -> list[float]:
    """Which edges of other rows' columns a wide cell keeps to. A style may rule only some rows."""
    if not words or not lefts:
        return []
    spans = [(piece.left, piece.right) for strip in strips_of(words) for piece in strip.cells]
    if not any(left > lefts[0] for left, _ in spans):
        return []
    crossed = any(left < x - 1 and x + 1 < right for left, right in spans for x in lefts)
    return [] if crossed else list(lefts)
