"""A column while its role is being worked out, starting from its name and the setting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import step_items
from taskwalk.plan.readers.prose.labels import Role, is_named, role_of
from taskwalk.plan.readers.tables.columns import Row, is_number
from taskwalk.plan.readers.tables.headers import Headers
from taskwalk.plan.readers.tables.markup import plain_text

SAMPLE = 200


@dataclass
class Guess:
    index: int
    name: str
    meaning: str
    cells: list[str]
    is_set: bool

    @property
    def role(self) -> Role | None:
        return role_of(self.meaning)

    def mostly(self, test: Callable[[str], object]) -> bool:
        sample = self.cells[:SAMPLE]
        return 2 * len(list(filter(test, sample))) > len(sample)

    def length(self) -> float:
        sample = self.cells[:SAMPLE]
        return sum(map(len, sample)) / max(1, len(sample))


def is_procedure(cell: str) -> bool:
    """Whether a cell of steps holds a whole case's, and not one."""
    items = step_items(plain_text(cell), arrows=True)
    return len(items) > 1 and items[0].number in (None, 1)


def first_guesses(header: Row, body: Sequence[Row], headers: Headers) -> list[Guess]:
    width = max(len(row.cells) for row in (header, *body))
    cells: list[list[str]] = [[] for _ in range(width)]
    for row in body:
        for column, text in zip(cells, map(str.strip, row.cells), strict=False):
            if text:
                column.append(text)
    if any(cells[limits.TABLE_COLUMNS :]) or len(header.filled()) > limits.TABLE_COLUMNS:
        raise UnreadableFile(
            f"{header.place}: the table is over the limit of {limits.TABLE_COLUMNS:,} columns."
        )
    meanings = dict(enumerate(headers.meanings(header)))
    guesses = []
    for index, name in enumerate(headers.names(header, width)[: limits.TABLE_COLUMNS]):
        settled = headers.settled(name)
        meaning = settled or meanings.get(index, "")
        meaning = meaning or ("skip" if is_named(name, "skip") else "")
        if cells[index] or role_of(meaning) in (Role.STEPS, Role.EXPECTED):
            guesses.append(Guess(index, name, meaning, cells[index], bool(settled)))
    for guess in guesses:
        if not header.cell(guess.index) and not guess.is_set:
            _check_unnamed(guess, guesses, header, body)
    return guesses


def _check_unnamed(guess: Guess, guesses: list[Guess], header: Row, body: Sequence[Row]) -> None:
    if guess.index == 0 and all(map(is_number, guess.cells)):
        guess.meaning = "ignore" if guess.cells[0] == "0" else "number"
        return
    follows = any(
        each.index == guess.index - 1 for each in having(guesses, Role.STEPS, Role.EXPECTED)
    )
    for row in body:
        beyond = guess.index >= len(header.cells) and not row.in_grid
        # In a document, any stray bar starts a cell.
        cut = follows and (guess.index - 1 in row.bare or row.cite is None)
        if row.cell(guess.index) and (beyond or cut):
            raise UnreadableFile(
                f"{row.place}: the row has more cells than the header: "
                f'"{wording.excerpt(row.cell(guess.index))}" is in no column. Put quotes around a '
                "cell that holds the separator, or give the column a name."
            )


def having(guesses: Sequence[Guess], *roles: Role | None) -> list[Guess]:
    return [each for each in guesses if role_of(each.meaning) in roles]
