"""Asks the grammar whether a text that is about to be filed away is an action or a check."""

import re
from functools import lru_cache

from taskwalk.language.grammar import parse
from taskwalk.ui.actions import Ensure, Judge, WaitUntil
from taskwalk.ui.checks import Check

_LONGEST = 1000
# Without a value or a state, "Click Save" is as likely a title. This also spares the grammar most
# of a large file's cells.
_SPECIFIC = re.compile(
    r"[\"“„«`]|(?<!\w)['‘]|\$\{|://|\s/\w"
    r"|\b(?:is|are|be|has|have|shows?|displays?|contains?|equals?|reads?)\b"
    r"(?:.*\d|.*\b(?:displayed|shown|visible|hidden|present|(?:en|dis)abled|(?:un)?checked|"
    r"selected|empty)\b)|appears\b",
    re.IGNORECASE,
)


def may_be_literal(text: str) -> bool:
    return " " in text and bool(_SPECIFIC.search(text[:_LONGEST]) or len(text) > _LONGEST)


def is_literal(text: str) -> bool:
    return bool(_kinds(text))


def is_literal_check(text: str) -> bool:
    return "check" in _kinds(text)


def is_literal_action(text: str) -> bool:
    return "action" in _kinds(text)


def _kinds(text: str) -> frozenset[str]:
    if len(text) > _LONGEST or not may_be_literal(text):
        return frozenset()
    # Rows that differ only in their numbers are read once.
    return _parsed(re.sub(r"\d+", "1", text))


@lru_cache(maxsize=4096)
def _parsed(text: str) -> frozenset[str]:
    return frozenset(
        "check" if isinstance(each, Check | Ensure | WaitUntil | Judge) else "action"
        for each in parse(text) or ()
    )
