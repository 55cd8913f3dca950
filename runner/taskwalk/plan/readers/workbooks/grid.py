"""Gathers a workbook's filled cells into rows. Empty cells cost nothing, however many."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.declared import printable
from taskwalk.plan.files import composed
from taskwalk.plan.readers.tables.columns import Mark, Row, check_cell_count, column_letters

Text = tuple[str, Mark | None]
"""A cell's text, and what is shown of it."""


@dataclass(frozen=True)
class Sheet:
    name: str
    hidden: bool
    rows: list[Row]
    remarks: dict[str, str]
    """What is not certain about its values, each with the first place that it concerns."""

    @property
    def place(self) -> str:
        return f'sheet "{self.name}"'


@dataclass
class Budget:
    """What the sheets have used together. A few bytes can repeat a long text without end."""

    cells: int = 0
    filled: int = 0
    characters: int = 0
    tags: int = 0

    def spend_tags(self, tags: int) -> None:
        self.tags += tags
        if self.tags > limits.WORKBOOK_TAGS:
            raise UnreadableFile(
                f"the file is over the limit of {limits.WORKBOOK_TAGS:,} XML tags. Split it, or "
                "delete the formatted but empty rows and columns."
            )

    def spend(self, cells: int, characters: int) -> None:
        self.cells += cells
        self.characters += characters
        self.filled += characters > 0
        check_cell_count(self.cells, self.filled)
        if self.characters > limits.TABLE_CHARACTERS:
            raise UnreadableFile(
                f"the file is over the limit of {limits.TABLE_CHARACTERS:,} characters. Split it."
            )


@dataclass
class Grid:
    """Rows and columns count from 0."""

    name: str
    budget: Budget
    hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    merges: list[tuple[int, int, int]] = field(default_factory=list)
    """The first row, the last row and the first column of each."""
    remarks: dict[str, str] = field(default_factory=dict)
    _cells: dict[int, list[str]] = field(default_factory=dict)
    _marks: dict[int, dict[int, Mark]] = field(default_factory=dict)

    def put(self, row: int, column: int, text: str, mark: Mark | None = None) -> None:
        if not text or text.isspace():
            return
        cells = self._cells.get(row)
        if cells is None:
            cells = self._cells[row] = []
            if len(self._cells) > limits.SHEET_ROWS:
                raise UnreadableFile(
                    f'sheet "{self.name}": it is over the limits of {limits.CASES:,} cases and '
                    f"{limits.SHEET_ROWS:,} filled rows. Split it."
                )
        if not 0 <= column < limits.TABLE_COLUMNS:
            raise UnreadableFile(
                f"{self.place_of(row, column)}: this is past the limit of "
                f"{limits.TABLE_COLUMNS:,} columns. Clear the cell."
            )
        missing = column + 1 - len(cells)
        self.budget.spend(missing if missing > 0 else 0, len(text))
        cells += [""] * missing
        text = composed(text)
        cells[column] = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        if mark:
            self._marks.setdefault(row, {})[column] = mark

    def place_of(self, row: int, column: int) -> str:
        return f'sheet "{self.name}", cell {column_letters(max(0, column))}{row + 1}'

    def sheet(self) -> Sheet:
        numbers = sorted(self._cells)
        self._repeat_merged(numbers)
        name = printable(self.name)
        rows = [
            Row(
                tuple(self._cells.pop(number)),
                f'sheet "{name}", row {number + 1}',
                cite=_cite,
                after_gap=index > 0 and numbers[index - 1] < number - 1,
                in_grid=True,
                hidden=number in self.hidden_rows,
                marks=self._marks.get(number),
            )
            for index, number in enumerate(numbers)
        ]
        return Sheet(name, self.hidden, rows, self.remarks)

    def _repeat_merged(self, numbers: Sequence[int]) -> None:
        """Only in rows that hold something else."""
        for top, bottom, column in self.merges:
            cells = self._cells.get(top, ())
            if 0 <= column < len(cells) and cells[column]:
                mark = self._marks.get(top, {}).get(column)
                mark = Mark.STRUCK if mark is Mark.STRUCK else Mark.MERGED
                below = range(bisect_left(numbers, top + 1), bisect_right(numbers, bottom))
                self.budget.spend(len(below), 0)
                for index in below:
                    self.put(numbers[index], column, cells[column], mark)


def shown(runs: Sequence[tuple[str, bool]]) -> Text:
    """A cell of runs, each of which is struck through or not."""
    whole = "".join(text for text, _ in runs)
    if not any(struck and text.strip() for text, struck in runs):
        return whole, None
    left = "".join(text for text, struck in runs if not struck or text.isspace())
    return (left, Mark.PARTLY_STRUCK) if left.strip() else (whole, Mark.STRUCK)


def check_plain(rows: Sequence[Row]) -> None:
    """For rules and data files, which have no account in which to say what was left out."""
    for row in rows:
        for index, mark in (row.marks or {}).items():
            if mark is not Mark.MERGED:
                state = (
                    "a formula with no saved value" if mark is Mark.UNSAVED else "struck through"
                )
                raise UnreadableFile(
                    f"{row.place_of(index)}: this is {state}, so it is not clear what counts. "
                    "Write it as plain text, or delete it."
                )


def _cite(row: Row, index: int) -> str:
    sheet, _, number = row.place.rpartition(", row ")
    return f"{sheet}, cell {column_letters(index)}{number}"
