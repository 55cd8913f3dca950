"""Holds a model's checks to the tester's values. These rules need no model to be honest."""

import re
from collections.abc import Callable, Iterator, Sequence

from taskwalk.language.quotes import QUOTED, VARIABLE, lex
from taskwalk.ui import checks as c
from taskwalk.ui.text import contains, fixed_part, numbers

Knows = Callable[[str], bool]

_ASIDE = re.compile(
    r"\b(?:e\.g\.|for example|such as|something like)(?!\w)[^.;)\n]*|\bsteps? \d+|^\s*\d+[.)] "
    r"|\d+ ?(?:px|ms|s|sec|seconds?|minutes?)\b|\d+(?:st|nd|rd|th)\b",
    re.IGNORECASE | re.MULTILINE,
)
# What the tester pressed is the occasion of a claim, and no part of it.
_OCCASION = re.compile(
    r"\b(?:after|on|when|once|by) (?:\w+ )?(?:click|press|tapp)\w* [^,;]*,", re.I
)
_DENIES = re.compile(
    r"\b(?:not?|never|none|nothing|without|gone|goes away|removed?|deleted?|disappears?|hidden"
    r"|hides?|instead|longer|replace[ds]?|except|vanish(?:es)?|clear(?:ed|s)?|absent|filtered"
    r"|leaves|drops? (?:off|out))\b|n['’]t",
    re.IGNORECASE,
)
_CODE = re.compile(r"(?<![\w.,-])(?=[\w-]*[^\W\d_])\w+(?:-\w+)*(?![\w-]|[.,]\d)")
_CLAUSES = re.compile(
    r";|\n|\. |,? (?:but|while) |, and |(?<=[\w\U000f0000-\U0010fffd]) and (?=[a-z])"
)
_VALUE = re.compile(rf"{QUOTED}|{VARIABLE}|(?<![\w.,])(?:(?<!\S)-)?\d+(?:[.,]\d+)*(?!\w)")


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
        case c.Before(text, other):
            yield from (text, other)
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
    # The digits of a code that the task gives, such as P-100, are no number of their own.
    words = _CODE.sub(lambda code: " " if knows(code[0]) else code[0], _own_words(check))
    found = re.findall(r"(?<![\d.,])\d+(?:[.,]\d+)*", words)
    return [one for one in found if not (knows(one) or knows(re.sub(r"[.,]0+$", "", one)))]


def copied_number(check: c.Check, knows: Knows) -> str | None:
    """A small count may follow from what the task did. An amount can only have been copied."""
    return next((one for one in foreign_numbers(check, knows) if len(one) > 1), None)


def unchecked_values(
    claim: str, checks: Sequence[tuple[str, bool]], looks: Sequence[str]
) -> list[str]:
    """The quoted texts and numbers of a claim that no check mentions.

    `checks` are sentences, each with whether it is negated. `looks` are left to a picture.
    """
    lexed, missing = lex(claim), list[str]()
    for clause in _CLAUSES.split(_OCCASION.sub(" ", _ASIDE.sub(" ", lexed.skeleton))):
        # In "goes from 0 to 4", the 0 is how things were.
        clause = re.sub(r"\bfrom \S+ to\b", "to", clause)
        may_deny = bool(_DENIES.search(clause))
        stated = [text.replace('""', '"') for text, negated in checks if may_deny or not negated]
        values = _VALUE.findall(clause)
        left = [one for one in values if not _is_covered(one, lexed.restore(one), stated, looks)]
        is_choice = re.search(rf"(?:{_VALUE.pattern}),? or ", clause) and len(left) < len(values)
        missing += [] if is_choice else map(lexed.restore, left)
    return missing


def _is_covered(written: str, value: str, stated: Sequence[str], looks: Sequence[str]) -> bool:
    if written != value:
        return _mentions(" ; ".join([*stated, *looks]), value)
    # A picture may count columns, but an amount is for the runner to read.
    text = " ; ".join([*stated, *(looks if re.fullmatch(r"\d", value) else ())])
    known = {one for readings in numbers(text) for one in readings}
    return contains(text, value) or any(readings & known for readings in numbers(value))


def _mentions(text: str, value: str) -> bool:
    """A tester's placeholder, as in "issue <id> created" or "issue N created", is no value."""
    pieces = re.split(r"<[^<>]*>|\[[^\[\]]*\]|(?<!\$)\{[^{}]*\}|\.\.\.|…|\b[NXx]+\b", value)
    parts = [part for piece in pieces if (part := piece.strip(" .!#"))]
    return contains(text, value) or (bool(parts) and all(contains(text, part) for part in parts))
