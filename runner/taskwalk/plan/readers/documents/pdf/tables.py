"""Finds the tables on a PDF's pages, and joins those that run over pages."""

from collections.abc import Sequence

from taskwalk.plan.readers.documents.forms import header_roles
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.documents.pdf.columns import in_columns
from taskwalk.plan.readers.documents.pdf.drawing import Page
from taskwalk.plan.readers.documents.pdf.grid import NEAR, Band, Table
from taskwalk.plan.readers.documents.pdf.ruled import ruled_table
from taskwalk.plan.readers.documents.pdf.text import Strip, strips_of
from taskwalk.plan.readers.documents.pdf.unruled import with_unruled
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.tables.columns import is_number


def blocks_of(page: Page, before: Table | None) -> list[Table | Strip]:
    """The page's tables and other lines, in order. `before` gets the rows that go on from it."""
    words = page.words
    blocks: list[Table | Strip] = []
    for cells in page.tables:
        table, words = ruled_table(cells, words, page.number)
        blocks += [table] if table.bands else []
    blocks = sorted([*blocks, *strips_of(words)], key=lambda block: block.top)
    blocks = with_unruled(blocks, page, before)
    if ordered := in_columns(blocks):
        blocks, page.has_columns = ordered, True
        # Lines wrap at the column's edge.
        strips = [block for block in blocks if isinstance(block, Strip)]
        page.words = [word for strip in strips for word in strip.words] or page.words
    while before and blocks and isinstance(first := blocks[0], Table) and _go_on(before, first):
        del blocks[0]
        if not first.spans:
            break
    return blocks


def _go_on(before: Table, table: Table) -> bool:
    """Adds a page's first table to the last one of the page before, if it is the rest of it."""
    near = [[i for i, x in enumerate(before.lefts) if abs(x - left) < NEAR] for left in table.lefts]
    if not all(near):
        return False
    bands = [
        Band(
            band.page,
            {near[column][0]: strips for column, strips in band.cells.items()},
            {near[column][0]: margin for column, margin in band.margins.items()},
        )
        for band in table.bands
    ]
    heads = [band.row() for band in before.bands[:20]]
    first = bands[0].row()
    if first == heads[0] or (header_roles(first) and first in heads):
        del bands[0]
    elif header_roles(first):
        return False
    if bands and _is_rest_of_row(before.bands, bands[0]):
        last = before.bands[-1]
        for column, strips in bands.pop(0).cells.items():
            if strips:
                owners = (b for b in reversed(before.bands) if b.cells.get(column, []) is not None)
                owner = next(owners, last)
                owner.cells[column] = [*(owner.cells.get(column) or []), *strips]
                owner.margins.setdefault(column, strips[0].right)
    before.bands += bands
    return True


def _is_rest_of_row(earlier: Sequence[Band], band: Band) -> bool:
    """Whether it lacks a number or an id that every row has, or starts within a sentence."""
    last, filled = earlier[-1], {column: s for column, s in band.cells.items() if s}
    if header_roles(last.row()) or not all(last.cells.get(c, []) != [] for c in filled):
        return False
    recent = [each for each in earlier[-8:] if len(each.cells) == len(last.cells)]
    for column in list(last.cells)[:3]:
        firsts = [each.texts().get(column) or "" for each in recent]
        counted = is_number(firsts[-1]) or bool(case_mark(firsts[-1]))
        if all(firsts) and counted:
            return column not in filled
    usual = [c for c in last.cells if len(recent) > 2 and all(b.cells.get(c) for b in recent)]
    ends = [
        (above[-1], strips[0], c) for c, strips in filled.items() if (above := last.cells.get(c))
    ]
    full = [above.leaves_no_room(strip, last.margins[c]) for above, strip, c in ends]
    if full and all(full) and not set(usual) <= set(filled):
        return True
    texts = last.texts()
    return any(wording.continues(texts[c] or "", strips[0].text) for c, strips in filled.items())
