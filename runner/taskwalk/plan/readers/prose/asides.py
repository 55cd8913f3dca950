"""Takes what testers have noted for each other off a case's steps: "(PASS)", "Note: see Ada".

A word too many taken off an expected result could let it pass falsely. So these forms are narrow,
whatever may speak of the screen stays, and the file gets a warning.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from taskwalk.plan.declared import at
from taskwalk.plan.model import Step
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose import wording

# "Passed" and "Failed" are what apps say. Testers write "Pass", or use capitals.
_VERDICT = r"(?:PASS(?:ED)?|FAIL(?:ED)?|NOK|BLOCKED|[Pp]ass|[Ff]ail)"
_TICKET = r"(?i:see |bug:? |defect:? |jira:? )+#?[A-Za-z]{0,10}-?\d+"
_TESTED = r"(?i:(?:re-?)?tested (?:on |by )?)(?:\d|[A-Z])[\w ./-]{0,30}"
_NOTED = rf"(?:{_VERDICT}(?:[,:;] ?(?:{_TICKET}|[A-Z]{{2,10}}-\d+))?|{_TICKET}|{_TESTED})"
_AT_THE_END = re.compile(
    rf" (?:\({_NOTED}\)|\[{_NOTED}\]|(?:[-–—→]|[-=]>) {_NOTED}|"
    r"[✅❌✔✓✗✘]\ufe0f?|// (?P<free>.+))\.?$"
)
_ON_ITS_LINE = re.compile(
    rf"(?:(?i:(?:test )?(?:status|result)): ?{_VERDICT}\.?|(?i:note|remark|n\.?b\.?): (?P<free>.+))"
)
_TO_FILL_IN = re.compile(
    r"\W*pass(?:ed)?\W+(?:or )?fail(?:ed)?(?:\W+(?:blocked|n/a))*\W*"
    r"|(?:[a-z ]{0,20}(?:signature|signed|tester|date|by|initials): ?_{3,}+\s*+)++",
    re.IGNORECASE,
)
_CLUES = (
    "pass",
    "fail",
    "tested",
    " // ",
    "nok",
    "blocked",
    "see ",
    "bug",
    "defect",
    "jira",
    "___",
    "\n",
)
"""Nearly every case of a large file has none of these, and is ASCII, so has no tick either."""
_SHOWS_VERDICTS = re.compile(
    r"\b(?:status|state|result|verdict|outcome|badge|label|icon|mark|tick|column|text|grade|note|"
    r"test|exam|check|build|job)(?:e?s)?\b"
    r"|(?::|\b(?:(?:display|show|read|say|see|become|equal|get|turn)s?|has|by|like))$",
    re.IGNORECASE,
)


def take_off_asides(cases: Sequence[Case]) -> list[str]:
    """Gives one warning for them all, since a sheet may have a verdict in every row."""
    found = [each for case in cases for each in _take_off(case)]
    if not found:
        return []
    place, text = found[0]
    more = f" ({len(found) - 1:,} more like it)" if len(found) > 1 else ""
    message = (
        f'"{wording.excerpt(text)}" is taken for a tester\'s note, so it is not run or '
        f"checked{more}. Put quotes around what is on the screen."
    )
    return [at(place, message)]


def _take_off(case: Case) -> list[tuple[str, str]]:
    said = "".join([f"{step.action} {step.expected} " for step in case.steps]).lower()
    if said.isascii() and not any(map(said.__contains__, _CLUES)):
        return []
    kept: list[Step] = []
    found: list[tuple[str, str]] = []
    for step in case.steps:
        asides: list[str] = []
        if _TO_FILL_IN.fullmatch(step.action) and not step.expected and kept:
            asides.append(step.action)
        else:
            action = _without(step.action, asides, is_result=False)
            expected = _without(step.expected, asides, is_result=True)
            kept.append(replace(step, action=action, expected=expected) if asides else step)
        for text in asides:
            case.note("Notes", text)
            found.append((step.place, text))
    case.steps = kept
    return found


def _without(text: str, asides: list[str], *, is_result: bool) -> str:
    """Adds what it takes off to `asides`."""
    count, kept = len(asides), list[str]()
    for line in wording.split_lines(text):
        hidden = wording.outside_quotes(line)
        own = _ON_ITS_LINE.fullmatch(hidden)
        if own and kept and _is_idle(own) and all(_is_whole(x, is_result=is_result) for x in kept):
            asides.append(line)
            continue
        end = _AT_THE_END.search(hidden) if len(line) < 1000 else None
        if end and _is_idle(end) and _is_whole(line[: end.start()], is_result=is_result):
            asides.append(line[end.start() :].strip())
            line = line[: end.start()].rstrip()
        kept.append(line)
    return "\n".join(kept) if len(asides) > count else text


def _is_idle(aside: re.Match[str]) -> bool:
    """Whether free words in it neither quote, claim, count nor restrict anything."""
    text = aside["free"] or ""
    matters = re.search(r"\ufffc|[$€£%]|\b(?:not?|only|never|without|except|all)\b", text, re.I)
    return not (matters or wording.is_claim(text) or wording.reads_like_a_step(text))


def _is_whole(sentence: str, *, is_result: bool) -> bool:
    """Whether it says all that it needs to, and is about nothing that could read "PASS"."""
    hidden = wording.outside_quotes(sentence)
    if _SHOWS_VERDICTS.search(hidden) or wording.continues(sentence, ""):
        return False
    return hidden != sentence or (is_result and wording.is_claim(sentence))
