"""The one thread that touches the screen. It does what it is asked in order, else looks."""

import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from taskwalk.errors import TaskwalkError

T = TypeVar("T")
log = logging.getLogger(__name__)

_MOST_WAITING = 100


class ScreenThread:
    def __init__(self, idle: Callable[[], float]) -> None:
        """`idle` is called when there is no work, and gives the seconds until it is next due."""
        self._idle, self._is_closed = idle, False
        self._last: Callable[[], None] = lambda: None
        self._work: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None]
        self._work = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._attend, name="recorder", daemon=True)
        self._thread.start()

    def ask(self, work: Callable[[], T]) -> Future[T]:
        if self._is_closed or self._work.qsize() >= _MOST_WAITING:
            raise TaskwalkError("The recorder is busy. Try again.")
        self._work.put((work, answer := Future[T]()))
        return answer

    def close(self, last: Callable[[], None]) -> None:
        """Drops the work that waits, and does this instead."""
        if not self._is_closed:
            self._is_closed, self._last = True, last
            self._work.put(None)
            self._thread.join()

    def _attend(self) -> None:
        pause = 0.0
        while True:
            try:
                asked = self._work.get(timeout=pause)
            except queue.Empty:
                pause = self._look()
                continue
            if asked is None:
                self._last()
                return
            work, answer = asked
            if self._is_closed:
                answer.cancel()
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(work())
                except Exception as error:
                    answer.set_exception(error)
            pause = 0

    def _look(self) -> float:
        try:
            return self._idle()
        except Exception:
            log.exception("The recorder's mirror")
            return 5
