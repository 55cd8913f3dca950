"""How well some words fit a name."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache

from taskwalk.ui.text import contains, decorates, letters, may_hold, plain, sides


class Fit(IntEnum):
    """The best first."""

    EXACT = 0
    DECORATED = 1
    HINTED = 2
    PARTIAL = 3
    NONE = 4


_NEGATION = re.compile(r"(?:\b(?:no|not|never|without|cancel|undo)|n't)(?: (?:the|an?|my))?$")
_EARLIER = re.compile(r"\b(?:previous|old|original|former|prior)\b")


def fit(words: str, names: Iterable[str]) -> Fit:
    return min([_fit(words, name) for name in names if name], default=Fit.NONE)


@lru_cache(maxsize=4096)
def _fit(words: str, name: str) -> Fit:
    if not may_hold(name, letters(name), words):
        return Fit.NONE
    if plain(name) == plain(words):
        return Fit.EXACT
    if decorates(name, words):
        return Fit.DECORATED
    return Fit.PARTIAL if contains(name, words) else Fit.NONE


def title_fit(words: str, name: str) -> Fit:
    """As `fit`, but "Don't save" is not called "Save"."""
    found = fit(words, [name])
    denied = found is Fit.PARTIAL and all(_NEGATION.search(one) for one, _ in sides(name, words))
    return Fit.NONE if denied else found


def label_fit(words: str, label: str) -> Fit:
    """The last word says what a value is: "Order total" is a total, and "Total tax" is not."""
    found = title_fit(words, label)
    is_other = found is Fit.PARTIAL and all(
        after[:1].isalpha() or _EARLIER.search(before) for before, after in sides(label, words)
    )
    return Fit.NONE if is_other else found
