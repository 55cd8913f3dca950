"""Keeps a session's messages for clients that are late or slow, up to a limit."""

import json
import threading
from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import NamedTuple

EVENT = "event"
"""The type of a message that is a line of the journal. Only the web page is sent those."""
MOST_BYTES = 4 << 20
"""For pictures, and as much again for everything else."""


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="milliseconds")


def message(kind: str, session: str, data: str = "{}") -> str:
    """`data` is JSON already."""
    head = json.dumps({"type": kind, "session_id": session, "timestamp": now()})
    return f'{head[:-1]}, "data": {data}}}'


class Kept(NamedTuple):
    number: int
    """From 1."""
    kind: str
    text: str

    @property
    def is_picture(self) -> bool:
        return self.kind == "screenshot"


class Feed:
    def __init__(self, session: str) -> None:
        self._session, self._lock = session, threading.Lock()
        self._kept: list[Kept] = []
        self._bytes = {True: 0, False: 0}
        self._count = 0
        self._wakers: list[Callable[[], object]] = []
        self.last: Kept | None = None
        """The final message, which is never dropped."""

    def add(self, kind: str, data: str, *, is_last: bool = False) -> None:
        text, is_picture = message(kind, self._session, data), kind == "screenshot"
        with self._lock:
            self._count += 1
            new = Kept(self._count, kind, text)
            # The first holds the plan, without which the others mean little. It stays.
            self._bytes[is_picture] += len(text) if self._kept else 0
            while self._bytes[is_picture] > max(MOST_BYTES, len(text)):
                place = next(
                    n for n, one in enumerate(self._kept) if n and one.is_picture == is_picture
                )
                self._bytes[is_picture] -= len(self._kept.pop(place).text)
            self._kept.append(new)
            self.last = new if is_last else None
            for wake in self._wakers:
                wake()

    def after(self, number: int) -> Kept | None:
        """The next that is still there."""
        with self._lock:
            place = bisect_right(self._kept, number, key=lambda one: one.number)
            return self._kept[place] if place < len(self._kept) else None

    def forget(self) -> None:
        """For one that has ended."""
        with self._lock:
            del self._kept[:-1]

    @contextmanager
    def waking(self, wake: Callable[[], object]) -> Iterator[None]:
        with self._lock:
            self._wakers.append(wake)
        try:
            yield
        finally:
            with self._lock:
                self._wakers.remove(wake)
