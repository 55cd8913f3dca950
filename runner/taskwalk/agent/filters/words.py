"""Scores controls by the words that they share with a step."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from taskwalk.agent.filters.controls import Control
from taskwalk.agent.view import type_of
from taskwalk.ui.text import plain

# Scripts that put no spaces between words: Thai, kana, Han and Hangul.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"[{_UNSPACED}]+|[^\W_{_UNSPACED}]+")
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ing|ed|es|s|e|y)$")
_FILLER = re.compile("a|an|the|of|to|in|on|at|for|from|with|and|or|by|as|is|are|its?|this|that")
# What apps and testers commonly call the same thing.
_SYNONYMS = (
    "add create new", "delete remove", "edit change modify", "save store apply submit",
    "search find look", "export download", "upload attach", "login sign", "home start",
    "settings preferences options", "next following", "previous back", "refresh reload",
)  # fmt: skip
_SHORTEST_PART = 3
_FEW_WORDS = 15


@lru_cache(maxsize=8192)
def words_of(text: str) -> frozenset[str]:
    found: set[str] = set()
    for word in _WORD.findall(plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))):
        if re.match(f"[{_UNSPACED}]", word):
            found |= {word[n : n + 2] for n in range(max(1, len(word) - 1))}
        elif not _FILLER.fullmatch(word):
            found.add(_ENDING.sub("", word))
    return frozenset(found)


def phrases_of(text: str) -> list[str]:
    """Its words and pairs of words, as they are written."""
    words = [word for word in _WORD.findall(plain(text)) if not _FILLER.fullmatch(word)]
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))


def scores(step: str, controls: Sequence[Control]) -> list[float]:
    """A word counts for more the rarer it is on this screen, and the nearer to the name."""
    wanted = words_of(step)
    names = [words_of(one.name) for one in controls]
    places = [
        (
            (name, 1.0),
            (words_of(one.details), 0.6),
            (context := words_of(one.context), 0.6 if len(context) <= _FEW_WORDS else 0.4),
            (words_of(f"{one.title} {type_of(one.node)}"), 0.3),
        )
        for one, name in zip(controls, names, strict=True)
    ]
    known = {word for own in places for words, _ in own for word in words}
    likes = {word: {k: fit for k in known if (fit := _likeness(word, k))} for word in wanted}
    fits = [{word: fit for word in wanted if (fit := _fit(likes[word], own))} for own in places]
    counts = Counter(word for own in fits for word, fit in own.items() if fit > 0.3)
    rarity = {word: math.log(1 + len(controls) / (counts[word] + 1)) for word in wanted}
    matched = {k for like in likes.values() for k in like}
    return [
        sum(fit * rarity[word] for word, fit in own.items())
        * (1 + len(name & matched) / max(1, len(name)))
        for own, name in zip(fits, names, strict=True)
    ]


def _fit(likes: Mapping[str, float], places: Sequence[tuple[frozenset[str], float]]) -> float:
    found = (weight * likes[word] for words, weight in places for word in likes.keys() & words)
    return max(found, default=0)


def _likeness(word: str, other: str) -> float:
    if word == other:
        return 1
    short, long = sorted((word, other), key=len)
    is_part = long.startswith(short) or long.endswith(short)
    if is_part and len(short) >= _SHORTEST_PART and short.isalpha():
        return 0.7 if len(short) > _SHORTEST_PART else 0.5
    return 0.5 if other in _synonyms(word) else 0


@lru_cache(maxsize=256)
def _synonyms(word: str) -> frozenset[str]:
    return next((group for group in map(words_of, _SYNONYMS) if word in group), frozenset())
