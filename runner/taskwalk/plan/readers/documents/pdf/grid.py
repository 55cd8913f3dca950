"""A table as it is printed, and the text of its cells with their wrapped lines joined."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from taskwalk.plan.readers.documents.lines import Line, label_of
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.documents.merged_cells import Cell, plain_rows
from taskwalk.plan.readers.documents.pdf.text import Strip, rejoined
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.tables.columns import Row

NEAR = 4


@dataclass
class Band:
    """A row, as the lines of print in each cell. None stands for the cell above reaching down."""

    page: int
    cells: dict[int, list[Strip] | None]
    margins: dict[int, float] = field(default_factory=dict)
    """How far right each cell's text may go."""

    def texts(self) -> dict[int, str | None]:
        return {
            column: strips if strips is None else _cell_text(strips, self.margins[column])
            for column, strips in self.cells.items()
        }

    def row(self) -> Row:
        texts = self.texts()
        return Row(tuple(texts.get(i) or "" for i in range(max(texts, default=-1) + 1)), "")


@dataclass
class Table:
    top: float
    lefts: list[float]
    bands: list[Band]
    spans: list[tuple[float, float]] = field(default_factory=list)
    """Where the text of each column lies, if no rules part them."""

    def rows(self) -> tuple[Row, ...]:
        rows, counts = [], dict[int, int]()
        for band in self.bands:
            counts[band.page] = counts.get(band.page, 0) + 1
            cells = [Cell(column, text) for column, text in sorted(band.texts().items())]
            rows.append((cells, f"page {band.page}, row {counts[band.page]}"))
        return tuple(plain_rows(rows))


def _cell_text(strips: Sequence[Strip], margin: float) -> str:
    lines = [strip.text for strip in strips[:1]]
    item = None
    for above, strip in pairwise(strips):
        item = above if wording.split_marker(above.text)[2] else item
        hangs = item is not None and strip.left > item.left + item.size / 2
        label = label_of(Line(strip.text, ""))
        # In a narrow cell a word is cut wherever the next letter does not fit.
        cut = len(above.words) == 1 and above.right + 0.7 * above.size > margin
        cut = cut and _is_cut(above.text, strip.words[0].text)
        fresh = wording.split_marker(strip.text)[2] or (label and label.role and label.value)
        starts = strip.text[0].isupper() and (wording.is_doing(strip.text))
        unfinished = wording.continues(lines[-1], "")
        full = above.leaves_no_room(strip, margin)
        if not fresh and (unfinished or (full and (hangs or not starts))):
            lines[-1] = rejoined(lines[-1], strip.text, within_word=cut)
        elif fresh and unfinished and full and not wording.split_marker(strip.text)[0]:
            lines[-1] = rejoined(lines[-1], strip.text)
        else:
            lines.append(strip.text)
    return "\n".join(lines)


def _is_cut(start: str, end: str) -> bool:
    """Whether these are two halves of one word, since a whole word may happen to fill a line."""
    if re.search(r"://|\w[@_]\w|\w\.\w", start) and not re.search(r"[\"”,]$", start):
        return not end.isalpha() or (
            len(end) < 4 and end not in ("in", "is", "as", "and", "to", "on")
        )
    if end.isdigit():
        return bool(case_mark(start + end))
    return start[-1].isalpha() and bool(re.fullmatch("n?s|(?:i?o)?n|ions|e?d|t?y", end))
