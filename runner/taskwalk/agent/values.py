"""Holds a model's checks to the tester's values. These rules need no model to be honest."""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from taskwalk.language.quotes import QUOTED, VARIABLE, lex
from taskwalk.ui import checks as c
from taskwalk.ui.text import contains, fixed_part, numbers

Knows = Callable[[str], bool]

_ASIDE = re.compile(
    r"\b(?:e\.g\.|for example|such as|like)[^.;)\n]*|\bsteps? \d+|^\s*\d+[.)] "
    r"|\d+ ?(?:px|ms|s|sec|seconds?|minutes?)\b|\d+(?:st|nd|rd|th)\b",
    re.IGNORECASE | re.MULTILINE,
)
_DENIES = re.compile(
    r"\b(?:not?|never|none|nothing|without|gone|removed?|deleted?|disappears?|hidden|hides?|only"
    r"|instead|from|longer|replace[ds]?|except|vanish(?:es)?|clear(?:ed|s)?|absent|filtered|leaves)\b|n't",
    re.IGNORECASE,
)


def expected_texts(check: c.Check) -> Iterator[str]:
    """What a check expects to find, as against where it looks."""
    match check:
        case c.Shown(text=text) | c.OnPage(name=text) | c.Downloaded(name=text):
            yield text
        case (
            c.Value(value=text) | c.Every(value=text) | c.Address(value=text) | c.Title(value=text)
        ):
            yield text
        case c.Present(target=target) | c.State(target=target, state="selected"):
            yield target.words
        case c.Count(number=number):
            yield number
        case c.Amount(terms=terms):
            yield from (term for term in terms if isinstance(term, str))


def _own_words(check: c.Check) -> str:
    return re.sub(r"\$\{[^{}]*\}", " ", fixed_part(" ; ".join(expected_texts(check))))


def is_chosen(check: c.Check, knows: Knows) -> bool:
    """Whether it has wording that the task doesn't."""
    parts = (part.strip() for part in _own_words(check).split(" ; "))
    return any(re.search(r"[^\W\d]", part) and not knows(part) for part in parts)


def foreign_numbers(check: c.Check, knows: Knows) -> list[str]:
    found = re.findall(r"(?<![\d.,])\d+(?:[.,]\d+)*", _own_words(check))
    return [one for one in found if not (knows(one) or knows(re.sub(r"[.,]0+$", "", one)))]


def copied_number(check: c.Check, knows: Knows) -> str | None:
    """A small count may follow from what the task did. An amount can only have been copied."""
    return next((one for one in foreign_numbers(check, knows) if len(one) > 1), None)


def unchecked_values(
    claim: str, done: str, checks: Sequence[tuple[str, bool]], looks: Sequence[str]
) -> list[str]:
    """The quoted texts and numbers of a claim that no check mentions.

    `checks` are sentences, each with whether it is negated. `done` is what the step's actions
    named, and `looks` what is left to a picture.
    """
    lexed = lex(claim)
    skeleton = _ASIDE.sub(" ", lexed.skeleton)
    may_deny = bool(_DENIES.search(skeleton))
    stated = " ; ".join(sentence for sentence, negated in checks if may_deny or not negated)
    quoted = [lexed.restore(mark) for mark in re.findall(f"{QUOTED}|{VARIABLE}", skeleton)]
    everything = " ; ".join([stated.replace('""', '"'), *looks, done])
    missing = [text for text in quoted if not _mentions(everything, text)]
    known: set[Decimal] = {one for readings in numbers(stated) for one in readings}
    figures = re.findall(r"(?<![\w.,])-?\d+(?:[.,]\d+)*(?![\w])", skeleton)
    for figure in figures:
        readings = {abs(one) for found in numbers(figure) for one in found}
        if not (readings & set(map(abs, known)) or contains(stated, figure)):
            missing.append(figure)
    is_choice = re.search(r"\bor\b", skeleton) and len(missing) < len(quoted) + len(figures)
    return [] if is_choice else missing


def _mentions(text: str, value: str) -> bool:
    """A tester's placeholder, as in "issue <id> created" or "issue N created", is no value."""
    parts = re.split(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}(?<!\$)|\.\.\.|…|\b[NXx]+\b", value)
    return contains(text, value) or all(
        contains(text, p.strip(" .!")) for p in parts if p.strip(" .!#")
    )
