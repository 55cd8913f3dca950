"""Decides what each column holds: by the setting, by its name, and then by its cells."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import step_items
from taskwalk.plan.readers.prose.labels import Role, is_named
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.columns import NoCases, Row, is_number, unread_result
from taskwalk.plan.readers.tables.guesses import SAMPLE, Guess, first_guesses, having, is_procedure
from taskwalk.plan.readers.tables.headers import Headers, advice
from taskwalk.plan.readers.tables.layout import NAMED_VALUE, Named
from taskwalk.plan.readers.tables.markup import plain_text
from taskwalk.plan.readers.tables.naming import settle_names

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
_OF_A_PAGE = re.compile(r"\b(?:url|page|path|address|route)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://|/\w*")
_STAND_INS = ("step description", "description", "case description", "step name", "task")
_DOINGS = ("check", "verify", "verification", "verification step", "validation")


def name_columns(
    header: Row, body: Sequence[Row], headers: Headers, account: Account
) -> tuple[Named, ...]:
    """The columns that hold anything, or are named for steps or expected results."""
    guesses = first_guesses(header, body, headers)
    _settle_results(guesses, body, account)
    _settle_steps(guesses, body, header)
    settle_names(guesses, len(body))
    _settle_unknown(guesses, header, account)
    return tuple([(each.index, each.name, each.meaning, each.is_set) for each in guesses])


def _is_verdict(text: str) -> bool:
    return wording.is_verdict(text) or bool(_VERDICT.fullmatch(text[:200]))


def _settle_results(guesses: list[Guess], body: Sequence[Row], account: Account) -> None:
    """A "Result" is expected in one tool, and how the last run went in another."""
    plain = any(each.meaning not in _VAGUE for each in having(guesses, Role.EXPECTED))
    demoted = []
    for guess in having(guesses, Role.EXPECTED):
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
    expected = [each.index for each in having(guesses, Role.EXPECTED)]
    for guess in demoted:
        for row in body:
            alone = (text := row.cell(guess.index)) and not any(map(row.cell, expected))
            if alone and not (expected and _is_verdict(text)):
                hint = f"Or say so {advice(guess.name, 'expected', 'actual')}"
                account.warn(f"{unread_result(guess.name)} {hint}", row.place)
                break


def _may_be_actual(guess: Guess, guesses: list[Guess]) -> bool:
    """Whether the sheet records a run, in this column's words or as verdicts beside it."""
    told = any(re.search(r"\bas expected\b", cell, re.I) for cell in guess.cells[:SAMPLE])
    beside = any(g.meaning in _STATUSES and g.mostly(wording.is_verdict) for g in guesses)
    return told or (beside and not having(guesses, Role.ACTUAL))


def _settle_steps(guesses: list[Guess], body: Sequence[Row], header: Row) -> None:
    for guess in guesses:
        if guess.is_set:
            continue
        # Titles and labels may stand in the column of numbers.
        if guess.role is Role.STEPS and guess.mostly(is_number):
            if not any(map(wording.is_command, guess.cells[:SAMPLE])):
                guess.meaning = "step number"
        elif guess.meaning == "step name" and guess.mostly(is_number):
            guess.meaning = "step number"
    steps = [each for each in having(guesses, Role.STEPS) if each.cells]
    if not steps:
        _find_steps(guesses, header)
        return
    for one, other in pairwise(steps):
        together = any(row.cell(one.index) and row.cell(other.index) for row in body[:SAMPLE])
        short, long = sorted((one, other), key=Guess.length)
        names_it = long.meaning in ("step description", "step detail") or (
            long.meaning != short.meaning and not short.mostly(wording.reads_like_a_step)
        )
        if together and names_it and not short.is_set and not short.mostly(is_procedure):
            short.meaning = "step name"
    for guess in having(guesses, Role.OBJECTIVE):
        # Before the steps a description is the case's; straight after them it may be the step's.
        after = guess.index == steps[0].index + 1 and not (guess.is_set or steps[0].is_set)
        if after and guess.mostly(wording.reads_like_a_step):
            raise UnreadableFile(
                f'{header.place}: both "{steps[0].name}" and "{guess.name}" read like steps. Say '
                f"which to run {advice(steps[0].name, 'notes', 'steps')}"
            )


def _find_steps(guesses: list[Guess], header: Row) -> None:
    """With no column named for steps, the description holds them, or one that reads like steps."""
    free = [each for each in guesses if each.cells and not each.is_set]
    numbers = [each.index for each in guesses if each.meaning == "step number"]
    is_named_for_steps = bool(having(guesses, Role.STEPS))
    named = [each for name in _STAND_INS for each in free if each.meaning == name]
    named.sort(key=lambda each: each.index - 1 not in numbers)
    unknown = [each for each in free if not each.meaning]
    like = [each for each in unknown if each.mostly(_is_action) or each.mostly(is_procedure)]
    # In a checklist, the title is all that says what to do.
    checks = not unknown and any(each.cells for each in having(guesses, Role.EXPECTED))
    titles = [g for g in having(free, Role.TITLE, Role.OBJECTIVE) if checks or g.mostly(_is_action)]
    if is_named_for_steps:
        like = [each for each in like + named if each.mostly(is_procedure)]
        named = titles = []
    elif not like and any(g.meaning.startswith("exp") for g in having(guesses, Role.EXPECTED)):
        # Beside "Expected", a column named "Check" says what to do.
        named += [
            g for g in having(free, Role.EXPECTED) if g.mostly(_is_action) and g.meaning in _DOINGS
        ]
    if found := (like if len(like) == 1 else named or titles[-1:]):
        if found[0].role is Role.TITLE and len(having(free, Role.TITLE)) == 1 and not numbers:
            guesses.insert(guesses.index(found[0]) + 1, replace(found[0], meaning="step"))
        else:
            found[0].meaning = "step"
    elif not is_named_for_steps:
        others = unknown + having(free, Role.TITLE, Role.OBJECTIVE)
        if others or not any(each.cells for each in having(guesses, Role.EXPECTED)):
            name = others[0].name if others else "Its header"
            raise NoCases(
                f"{header.place}: no column is named for the steps. Name the one that holds them "
                f'"Step", or say so {advice(name, "steps")}'
            )


def _is_action(cell: str) -> bool:
    first = next((item.text for item in step_items(plain_text(cell), arrows=False)), "")
    return " " in first and (wording.is_action(first) or wording.is_check(first))


def _settle_unknown(guesses: list[Guess], header: Row, account: Account) -> None:
    """Takes a column that the steps name for data. Refuses, or warns of, one that may matter."""
    if all(each.meaning not in ("", "note") for each in guesses):
        return
    read = having(guesses, Role.STEPS, Role.EXPECTED)
    sentences = "\n".join(cell[:2000] for each in read for cell in each.cells[:SAMPLE]).casefold()
    rows = max((len(each.cells) for each in read), default=0)
    no_expected = not having(guesses, Role.EXPECTED)
    for guess in guesses:
        notes = guess.meaning == "note" and no_expected and not guess.is_set
        if notes and guess.mostly(wording.reads_like_a_step):
            account.warn(f'"{guess.name}" holds notes, which are not checked.', header.place)
        if guess.meaning:
            continue
        sample = guess.cells[:SAMPLE]
        spilt = not header.cell(guess.index) and any(g.index == guess.index - 1 for g in read)
        like_steps = any(map(wording.reads_like_a_step, sample))
        worded = any(len(cell.split()) > 2 or _is_chinese_sentence(cell) for cell in sample)
        hint = advice(guess.name, "expected", "steps", "data", "notes")
        if not like_steps and wording.mentions(sentences, guess.name):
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
        elif _says_where_or_who(guess, read):
            account.warn(
                f'no step uses the column "{guess.name}", so it has no effect on where or as whom '
                f"a case runs. Write <{guess.name}> in a step, or say that it holds notes "
                f"{advice(guess.name, 'notes')}",
                header.place,
            )
        elif like_steps or no_expected or spilt:
            account.warn(
                f'the column "{guess.name}" is not known, so it is not run or checked. Say what it '
                f"holds {hint}",
                header.place,
            )


def _says_where_or_who(guess: Guess, read: Sequence[Guess]) -> bool:
    """On another page or as another user, the steps may pass and show nothing."""
    if is_named(guess.name, "role", "user role", "actor", "persona", "login as", "logged in as"):
        return True
    opened = any(
        wording.opens_page(wording.split_marker(c)[0]) for g in read for c in g.cells[:SAMPLE]
    )
    return not opened and bool(_OF_A_PAGE.search(guess.name)) and guess.mostly(_ADDRESS.match)


def _is_chinese_sentence(cell: str) -> bool:
    return bool(re.search(r"[\u4e00-\u9fff]{5}", cell))
