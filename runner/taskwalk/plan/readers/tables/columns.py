"""A table's rows and columns, and which row is its header."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role, field_meaning, role_of

HEADER_WITHIN = 50
"""Rows. Titles and notes may stand above the header."""
_NUMBER = re.compile(
    r"(?:step|s|#|ts|schritt|[ée]tape|pass?o|шаг|步骤)?[\s_#-]*\d+(?:[.,]\d+)*[a-z]?[.):、]?",
    re.IGNORECASE,
)


class NoCases(UnreadableFile):
    """Rows that are no table of cases. In a workbook, they may be a cover or a summary."""


class Mark(Enum):
    """What a workbook shows of a cell, besides its text."""

    MERGED = auto()
    """It is merged with the cell above, whose text it repeats."""
    STRUCK = auto()
    PARTLY_STRUCK = auto()
    """The text lacks the words that are struck through."""
    UNSAVED = auto()
    """A formula that was saved without its value. The text is the formula."""


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[str, ...]
    place: str
    bare: Sequence[int] = ()
    """The cells that any comma would have ended, as they have no quotes around them."""
    cite: Callable[["Row", int], str] | None = None
    """Gives a cell's place, where the format knows more than the row's."""
    after_gap: bool = False
    in_grid: bool = False
    """Whether it is a workbook's, where no stray separator can have moved a cell."""
    hidden: bool = False
    marks: Mapping[int, Mark] | None = None

    def cell(self, index: int) -> str:
        return self.cells[index].strip() if index < len(self.cells) else ""

    def filled(self) -> list[tuple[int, str]]:
        return [(index, text) for index, cell in enumerate(self.cells) if (text := cell.strip())]

    def mark(self, index: int) -> Mark | None:
        return self.marks.get(index) if self.marks else None

    def place_of(self, index: int) -> str:
        return self.cite(self, index) if self.cite else self.place


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    name: str
    """As the `columns` setting would give it."""
    role: Role | None
    meaning: str = ""
    """The English label that it stands for."""
    is_set: bool = False
    """Whether the `columns` setting says so."""


@lru_cache(maxsize=1024)
def column_letters(index: int) -> str:
    before, last = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def check_cell_count(count: int, filled: int = 0) -> None:
    if filled > limits.FILLED_CELLS:
        raise UnreadableFile(
            f"the file is over the limit of {limits.FILLED_CELLS:,} filled cells. Split it, or "
            "remove the columns that are not needed."
        )
    if count > limits.TABLE_CELLS:
        raise UnreadableFile(
            f"the file is over the limit of {limits.TABLE_CELLS:,} cells. Split it."
        )


def plain_meanings(row: Row) -> list[str]:
    return [field_meaning(cell.strip()) for cell in row.cells[: limits.TABLE_COLUMNS]]


def find_header(
    rows: Sequence[Row], meanings: Callable[[Row], list[str]] = plain_meanings
) -> int | None:
    """The first of the rows that are most like a header."""
    best, best_rank = None, 0
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        roles = [role for meaning in meanings(row) if (role := role_of(meaning))]
        # "Steps | 12 | Passed | 9" sums up.
        several = len(roles) > 1 and sum(cell.strip().isdigit() for cell in row.cells) < 2
        if Role.STEPS in roles and several:
            return index
        rank = 2 if several and Role.EXPECTED in roles else int(Role.STEPS in roles)
        if rank > best_rank:
            best, best_rank = index, rank
    return best


def find_checklist(rows: Sequence[Row]) -> int | None:
    """The header of a table whose cases are only titles, such as "Verify that the logo shows"."""
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        roles = list(map(role_of, plain_meanings(row)))
        for column in (column for column, role in enumerate(roles) if role is Role.TITLE):
            titles = list(filter(None, (each.cell(column) for each in rows[index + 1 :][:200])))
            if 2 * sum(map(wording.is_check, titles)) > len(titles):
                return index
    return None


def is_number(text: str) -> bool:
    return text.isdecimal() or bool(_NUMBER.fullmatch(text))


def counts_steps(ids: Sequence[str]) -> bool:
    return 1 < len(ids) <= limits.STEPS and all(id == str(n) for n, id in enumerate(ids, 1))


def unread_result(name: str) -> str:
    return (
        f'"{name}" is taken for how an earlier run went, so it is not checked. Name it '
        '"Expected result" if it should be, and "Actual result" if not.'
    )
