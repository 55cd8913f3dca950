"""Decides what each column holds: by the setting, by its name, and then by its cells."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import step_items
from taskwalk.plan.readers.prose.labels import Role, is_named, role_of
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.columns import NoCases, Row, is_number, unread_result
from taskwalk.plan.readers.tables.facts import id_and_title
from taskwalk.plan.readers.tables.headers import Headers, advice
from taskwalk.plan.readers.tables.layout import NAMED_VALUE, Named
from taskwalk.plan.readers.tables.markup import plain_text

_SAMPLE = 200
_VAGUE = ("result", "step result", "outcome", "output")
_STATUSES = ("status", "pass fail", "verdict", "execution status")
_VERDICT = re.compile(
    r"\W*(?:(?:test )?(?:pass(?:ed)?|fail(?:ed)?)\s*[-–:(,.].*|success(?:ful)?|as expected|done|"
    r"yes|no|ko|p|f|na|pending|retest|not (?:tested|executed|started)|to ?do|in progress|"
    r"(?:nicht )?(?:bestanden|erfolgreich|getestet)|fehlgeschlagen|offen|n?\.?i\.?o|réussi|succès|"
    r"échec|échoué|(?:non )?conforme|(?:non )?validé|[ar]e?pro[bv]ado|exitoso|éxito|"
    r"fall(?:ido|ó|o)|"
    r"pas(?:ó|a|sou)|falh(?:ou|a)|sucesso|(?:не )?пройден[ао]?|успешно|провал(?:ен)?|ок|"
    r"[不未]?通过|成功|失败|阻塞|未执行)\W*",
    re.IGNORECASE | re.DOTALL,
)
_CODE = re.compile(r"[^\W\d][\w.#-]{0,40}\d\w{0,3}|\d+")
# Where several columns could be the id or the title, the earlier name wins.
_IDS = ("case id", "tc id", "tc", "case no", "tc no", "case number", "key", "id")
_TITLES = ("title", "case title", "case name", "name", "case", "test", "scenario name")
_STAND_INS = ("step description", "description", "case description", "step name", "task")
_SERIALS = ("no", "nr", "num", "number", "s no", "sr no", "sl no", "index")


@dataclass
class _Guess:
    index: int
    name: str
    meaning: str
    cells: list[str]
    is_set: bool

    @property
    def role(self) -> Role | None:
        return role_of(self.meaning)

    def mostly(self, test: Callable[[str], object]) -> bool:
        sample = self.cells[:_SAMPLE]
        return 2 * len(list(filter(test, sample))) > len(sample)

    def length(self) -> float:
        sample = self.cells[:_SAMPLE]
        return sum(map(len, sample)) / max(1, len(sample))


def name_columns(
    header: Row, body: Sequence[Row], headers: Headers, account: Account
) -> tuple[Named, ...]:
    """The columns that hold anything, or are named for steps or expected results."""
    guesses = _guesses(header, body, headers)
    _settle_results(guesses, body, account)
    _settle_steps(guesses, body, header)
    _settle_names(guesses, len(body))
    _settle_unknown(guesses, header, account)
    return tuple([(each.index, each.name, each.meaning, each.is_set) for each in guesses])


def is_procedure(cell: str) -> bool:
    """Whether a cell of steps holds a whole case's, and not one."""
    items = step_items(plain_text(cell), arrows=True)
    return len(items) > 1 and items[0].number in (None, 1)


def _guesses(header: Row, body: Sequence[Row], headers: Headers) -> list[_Guess]:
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
            guesses.append(_Guess(index, name, meaning, cells[index], bool(settled)))
    for guess in guesses:
        if not header.cell(guess.index) and not guess.is_set:
            _check_unnamed(guess, guesses, header, body)
    return guesses


def _check_unnamed(guess: _Guess, guesses: list[_Guess], header: Row, body: Sequence[Row]) -> None:
    if guess.index == 0 and all(map(is_number, guess.cells)):
        guess.meaning = "ignore" if guess.cells[0] == "0" else "number"
        return
    follows = any(each.index == guess.index - 1 for each in _of(guesses, Role.STEPS, Role.EXPECTED))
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


def _of(guesses: Sequence[_Guess], *roles: Role | None) -> list[_Guess]:
    return [each for each in guesses if role_of(each.meaning) in roles]


def _is_verdict(text: str) -> bool:
    return wording.is_verdict(text) or bool(_VERDICT.fullmatch(text[:200]))


def _settle_results(guesses: list[_Guess], body: Sequence[Row], account: Account) -> None:
    """A "Result" is expected in one tool, and how the last run went in another."""
    plain = any(each.meaning not in _VAGUE for each in _of(guesses, Role.EXPECTED))
    demoted = []
    for guess in _of(guesses, Role.EXPECTED):
        if guess.is_set or guess.meaning.startswith("exp"):
            continue
        if (plain and guess.meaning in _VAGUE) or guess.mostly(_is_verdict):
            guess.meaning = "actual result"
            demoted.append(guess)
        elif guess.meaning in _VAGUE and _may_be_actual(guess, guesses):
            account.warn(
                f'"{guess.name}" is checked as the expected result, but may be how an earlier run '
                f"went. Say which it is {advice(guess.name, 'expected', 'actual')}",
                body[0].place,
            )
    expected = [each.index for each in _of(guesses, Role.EXPECTED)]
    for guess in demoted:
        for row in body:
            alone = (text := row.cell(guess.index)) and not any(map(row.cell, expected))
            if alone and not (expected and _is_verdict(text)):
                hint = f"Or say so {advice(guess.name, 'expected', 'actual')}"
                account.warn(f"{unread_result(guess.name)} {hint}", row.place)
                break


def _may_be_actual(guess: _Guess, guesses: list[_Guess]) -> bool:
    """Whether the sheet records a run, in this column's words or as verdicts beside it."""
    told = any(re.search(r"\bas expected\b", cell, re.I) for cell in guess.cells[:_SAMPLE])
    beside = any(g.meaning in _STATUSES and g.mostly(wording.is_verdict) for g in guesses)
    return told or (beside and not _of(guesses, Role.ACTUAL))


def _settle_steps(guesses: list[_Guess], body: Sequence[Row], header: Row) -> None:
    for guess in guesses:
        if guess.is_set:
            continue
        # Titles and labels may stand in the column of numbers.
        if guess.role is Role.STEPS and guess.mostly(is_number):
            if not any(map(wording.is_command, guess.cells[:_SAMPLE])):
                guess.meaning = "step number"
        elif guess.meaning == "step name" and guess.mostly(is_number):
            guess.meaning = "step number"
    steps = [each for each in _of(guesses, Role.STEPS) if each.cells]
    if not steps:
        _find_steps(guesses, header)
        return
    for one, other in pairwise(steps):
        together = any(row.cell(one.index) and row.cell(other.index) for row in body[:_SAMPLE])
        short, long = sorted((one, other), key=_Guess.length)
        names_it = long.meaning in ("step description", "step detail") or (
            long.meaning != short.meaning and not short.mostly(wording.reads_like_a_step)
        )
        if together and names_it and not short.is_set and not short.mostly(is_procedure):
            short.meaning = "step name"
    for guess in _of(guesses, Role.OBJECTIVE):
        # Before the steps a description is the case's; straight after them it may be the step's.
        after = guess.index == steps[0].index + 1 and not (guess.is_set or steps[0].is_set)
        if after and guess.mostly(wording.reads_like_a_step):
            raise UnreadableFile(
                f'{header.place}: both "{steps[0].name}" and "{guess.name}" read like steps. Say '
                f"which to run {advice(steps[0].name, 'notes', 'steps')}"
            )


def _find_steps(guesses: list[_Guess], header: Row) -> None:
    """With no column named for steps, the description holds them, or one that reads like steps."""
    free = [each for each in guesses if each.cells and not each.is_set]
    numbers = [each.index for each in guesses if each.meaning == "step number"]
    is_named_for_steps = bool(_of(guesses, Role.STEPS))
    named = [each for name in _STAND_INS for each in free if each.meaning == name]
    named.sort(key=lambda each: each.index - 1 not in numbers)
    unknown = [each for each in free if not each.meaning]
    like = [each for each in unknown if each.mostly(_is_action) or each.mostly(is_procedure)]
    # In a checklist, the title is all that says what to do.
    checks = not unknown and any(each.cells for each in _of(guesses, Role.EXPECTED))
    titles = [g for g in _of(free, Role.TITLE, Role.OBJECTIVE) if checks or g.mostly(_is_action)]
    if is_named_for_steps:
        like = [each for each in like + named if each.mostly(is_procedure)]
        named = titles = []
    if found := (like if len(like) == 1 else named or titles[-1:]):
        if found[0].role is Role.TITLE and len(_of(free, Role.TITLE)) == 1 and not numbers:
            guesses.insert(guesses.index(found[0]) + 1, replace(found[0], meaning="step"))
        else:
            found[0].meaning = "step"
    elif not is_named_for_steps:
        others = unknown + _of(free, Role.TITLE, Role.OBJECTIVE)
        if others or not any(each.cells for each in _of(guesses, Role.EXPECTED)):
            name = others[0].name if others else "Its header"
            raise NoCases(
                f"{header.place}: no column is named for the steps. Name the one that holds them "
                f'"Step", or say so {advice(name, "steps")}'
            )


def _is_action(cell: str) -> bool:
    first = next((item.text for item in step_items(plain_text(cell), arrows=False)), "")
    return " " in first and (wording.is_action(first) or wording.is_check(first))


def _settle_names(guesses: list[_Guess], rows: int) -> None:
    """Leaves one column for the id and one for the title."""
    free = [each for each in guesses if not each.is_set]
    first_step = min((each.index for each in _of(guesses, Role.STEPS)), default=0)
    for guess in free:
        could_be = guess.meaning in ("case", "test") and guess.mostly(_CODE.fullmatch)
        unknown = not guess.meaning and guess.index < first_step and guess.mostly(_is_an_id)
        if (could_be or unknown) and not _of(guesses, Role.ID):
            guess.meaning = "case id"
        elif guess.meaning == "summary" and not any(g.meaning in _TITLES for g in guesses):
            guess.meaning = "title"
    for role, order in ((Role.ID, _IDS), (Role.TITLE, _TITLES)):
        if len(rivals := _of(guesses, role)) < 2:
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
    of_cases = bool(counting) and any(g.mostly(is_procedure) for g in _of(guesses, Role.STEPS))
    titles = [cell for each in _of(guesses, Role.TITLE) for cell in each.cells]
    for guess in counting:
        if guess.name.lower() == "id" and not of_cases and _numbers_steps(guess, guesses, rows):
            guess.meaning = "step number"
        elif guess.meaning in _SERIALS and len(set(guess.cells)) == len(guess.cells):
            titled = len(set(titles)) > 1 and len(titles) >= len(guess.cells)
            if of_cases or (titled and 2 * len(set(titles)) > len(titles)):
                guess.meaning = "reference" if _of(guesses, Role.ID) else "case id"
    for guess in _of(guesses, Role.NUMBER)[::-1][1:]:
        guess.meaning = guess.meaning if guess.is_set else "reference"


def _is_an_id(cell: str) -> bool:
    id, title = id_and_title(cell)
    return bool(id) and not title


def _numbers_steps(guess: _Guess, guesses: list[_Guess], rows: int) -> bool:
    """A plain "ID" that counts rows of one step each numbers the steps of a case."""
    for other in guesses:
        varies = other.role in (Role.PRECONDITION, Role.TAGS) and len(set(other.cells)) > 1
        lists = other.role is Role.STEPS and any(map(is_procedure, other.cells[:_SAMPLE]))
        if varies or lists or other.role in (Role.TITLE, Role.NUMBER) or other.meaning == "skip":
            return False
    count = 0
    for cell in guess.cells:
        count = 1 if cell == "1" else count + 1
        if cell != str(count) or count > limits.STEPS:
            return False
    return len(guess.cells) == rows and "2" in guess.cells


def _settle_unknown(guesses: list[_Guess], header: Row, account: Account) -> None:
    """Takes a column that the steps name for data. Refuses, or warns of, one that may matter."""
    if all(each.meaning not in ("", "note") for each in guesses):
        return
    read = _of(guesses, Role.STEPS, Role.EXPECTED)
    sentences = "\n".join(cell[:2000] for each in read for cell in each.cells[:_SAMPLE]).casefold()
    rows = max((len(each.cells) for each in read), default=0)
    no_expected = not _of(guesses, Role.EXPECTED)
    for guess in guesses:
        notes = guess.meaning == "note" and no_expected and not guess.is_set
        if notes and guess.mostly(wording.reads_like_a_step):
            account.warn(f'"{guess.name}" holds notes, which are not checked.', header.place)
        if guess.meaning:
            continue
        sample = guess.cells[:_SAMPLE]
        spilt = not header.cell(guess.index) and any(g.index == guess.index - 1 for g in read)
        like_steps = any(map(wording.reads_like_a_step, sample))
        worded = any(len(cell.split()) > 2 or _is_chinese_sentence(cell) for cell in sample)
        hint = advice(guess.name, "expected", "steps", "data", "notes")
        if not like_steps and mentions(sentences, guess.name):
            guess.meaning = NAMED_VALUE
        elif guess.mostly(_is_verdict):
            guess.meaning = "status"
        elif (no_expected and (like_steps or worded)) or (
            2 * len(guess.cells) >= rows and guess.mostly(wording.reads_like_a_step)
        ):
            raise UnreadableFile(
                f'{header.place}: the column "{guess.name}" may hold steps or expected results. '
                f"Rename it, or say what it holds {hint}"
            )
        elif like_steps or no_expected or spilt:
            account.warn(
                f'the column "{guess.name}" is not known, so it is not run or checked. Say what it '
                f"holds {hint}",
                header.place,
            )


def _is_chinese_sentence(cell: str) -> bool:
    return bool(re.search(r"[\u4e00-\u9fff]{5}", cell))


def mentions(sentences: str, name: str) -> bool:
    """Whether these sentences, in lower case, use the name as a word."""
    return bool(re.search(rf"(?<![a-z]){re.escape(name.casefold())}(?![a-z])", sentences))
