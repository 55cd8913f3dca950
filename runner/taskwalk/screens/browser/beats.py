"""Knows a poll that has a counter in its path, such as /p/1, /p/2…, by its steady beat.

An action's own numbered requests go out together, or each on the answer to another.
"""

import re
import time
from collections import deque
from itertools import pairwise

from playwright.async_api import ResourceTiming

_BEATS = 3
_PROMPT_MS = 80
_CLOCKS_DIFFER_MS = 10
_UNSTEADY = 0.3

Key = tuple[str, str]
"""A request's method and address, and the rest of it."""


class Beats:
    """Goes by the browser's clock, since its events reach a busy computer in bunches."""

    def __init__(self) -> None:
        self._starts: dict[Key, list[float]] = {}
        self._polls: set[Key] = set()
        self._answers: deque[float] = deque(maxlen=100)
        self._heard_at = 0.0

    def is_poll(self, key: Key) -> bool:
        prompted = time.monotonic() - self._heard_at < _PROMPT_MS / 1000
        return not prompted and _family(key) in self._polls

    def answered(self, timing: ResourceTiming) -> None:
        """For a request that may be the action's own."""
        self._heard_at = time.monotonic()
        last_heard = max(timing["responseStart"], timing["responseEnd"])
        self._answers.append(timing["startTime"] + last_heard)

    def asked(self, key: Key, timing: ResourceTiming) -> None:
        """Call it before `answered`, so that a request is not prompted by its own answer."""
        if (family := _family(key)) == key:
            return
        start, starts = timing["startTime"], self._starts.setdefault(family, [])
        if any(-_CLOCKS_DIFFER_MS < start - answer < _PROMPT_MS for answer in self._answers):
            starts.clear()
            return
        starts[:] = [*starts[1 - _BEATS :], start]
        pauses = [later - earlier for earlier, later in pairwise(starts)]
        if len(starts) == _BEATS and min(pauses) > max(_PROMPT_MS, (1 - _UNSTEADY) * max(pauses)):
            self._polls.add(family)


def _family(key: Key) -> Key:
    parts = key[0].split("/", 3)
    return "/".join([*parts[:3], *(re.sub(r"\d+", "#", path) for path in parts[3:])]), key[1]
