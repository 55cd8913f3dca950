"""Decides which columns name a case, and which only count its steps."""

import re
from itertools import pairwise

from taskwalk.plan import limits
from taskwalk.plan.readers.prose.labels import Role
from taskwalk.plan.readers.tables.facts import id_and_title
from taskwalk.plan.readers.tables.guesses import SAMPLE, Guess, having, is_procedure

_CODE = re.compile(r"[^\W\d][\w.#-]{0,40}\d\w{0,3}|\d+")
# Where several columns could be the id or the title, the earlier name wins.
_IDS = ("case id", "tc id", "tc", "case no", "tc no", "case number", "key", "id")
_TITLES = ("title", "case title", "case name", "name", "case", "test", "scenario name")
_SERIALS = ("no", "nr", "num", "number", "s no", "sr no", "sl no", "index")


def settle_names(guesses: list[Guess], rows: int) -> None:
    """Leaves one column for the id and one for the title."""
    free = [each for each in guesses if not each.is_set]
    first_step = min((each.index for each in having(guesses, Role.STEPS)), default=0)
    for guess in free:
        could_be = guess.meaning in ("case", "test") and guess.mostly(_CODE.fullmatch)
        unknown = not guess.meaning and guess.index < first_step and guess.mostly(_is_an_id)
        if (could_be or unknown) and not having(guesses, Role.ID):
            guess.meaning = "case id"
        elif guess.meaning == "summary" and not any(g.meaning in _TITLES for g in guesses):
            guess.meaning = "title"
    for role, order in ((Role.ID, _IDS), (Role.TITLE, _TITLES)):
        if len(rivals := having(guesses, role)) < 2:
            continue
        most = max((len(each.cells) for each in rivals), default=0)
        ranks = {meaning: rank for rank, meaning in enumerate(order)}
        # Xray's "Issue key" is blank on the rows that its "Issue id" ties together.
        rivals.sort(
            key=lambda g: (
                not g.is_set,
                role is Role.ID and len(g.cells) < most,
                ranks.get(g.meaning, 99),
            )
        )
        for guess in rivals[1:]:
            guess.meaning = "reference"
    counting = [each for each in free if each.name.lower() == "id" or each.meaning in _SERIALS]
    of_cases = bool(counting) and any(g.mostly(is_procedure) for g in having(guesses, Role.STEPS))
    titles = [cell for each in having(guesses, Role.TITLE) for cell in each.cells]
    for guess in counting:
        if guess.name.lower() == "id" and not of_cases and _numbers_steps(guess, guesses, rows):
            guess.meaning = "step number"
        elif guess.meaning in _SERIALS and len(set(guess.cells)) == len(guess.cells):
            titled = len(set(titles)) > 1 and len(titles) >= len(guess.cells)
            if of_cases or (titled and 2 * len(set(titles)) > len(titles)):
                guess.meaning = "reference" if having(guesses, Role.ID) else "case id"
    for guess in having(guesses, Role.NUMBER)[::-1][1:]:
        # Beside the steps' own numbers, one that stays the same over several rows is the case's.
        shared = len(set(guess.cells)) < len(having(guesses, Role.NUMBER)[-1].cells)
        if (
            guess.meaning in _SERIALS
            and shared
            and _only_rises(guess)
            and not having(guesses, Role.ID)
        ):
            guess.meaning = "case id"
            continue
        guess.meaning = guess.meaning if guess.is_set else "reference"


def _only_rises(guess: Guess) -> bool:
    if not all(cell.isdecimal() and len(cell) < 10 for cell in guess.cells):
        return False
    return all(int(before) <= int(after) for before, after in pairwise(guess.cells))


def _is_an_id(cell: str) -> bool:
    id, title = id_and_title(cell)
    return bool(id) and not title


def _numbers_steps(guess: Guess, guesses: list[Guess], rows: int) -> bool:
    """A plain "ID" that counts rows of one step each numbers the steps of a case."""
    for other in guesses:
        varies = other.role in (Role.PRECONDITION, Role.TAGS) and len(set(other.cells)) > 1
        lists = other.role is Role.STEPS and any(map(is_procedure, other.cells[:SAMPLE]))
        if varies or lists or other.role in (Role.TITLE, Role.NUMBER) or other.meaning == "skip":
            return False
    count = 0
    for cell in guess.cells:
        count = 1 if cell == "1" else count + 1
        if cell != str(count) or count > limits.STEPS:
            return False
    return len(guess.cells) == rows and "2" in guess.cells
