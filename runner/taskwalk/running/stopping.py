"""Ctrl-C, SIGTERM and a hang-up: the first lets teardowns run, and a second stops at once."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Interrupted(BaseException):
    """Ends the running task. It is no `Exception`, so that no error boundary swallows it."""


class Aborted(BaseException):
    """Ends the run without teardowns."""


class Stop:
    def __init__(self) -> None:
        self.signals = 0
        self._in_task = False
        self._in_work = False

    @contextmanager
    def listening(self) -> Iterator[None]:
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        names = ("SIGINT", "SIGTERM", "SIGBREAK")
        numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
        before = {number: signal.signal(number, self._signalled) for number in numbers}
        # Under nohup, the run is meant to outlive its terminal.
        if (hang_up := getattr(signal, "SIGHUP", 0)) and signal.getsignal(
            hang_up
        ) != signal.SIG_IGN:
            before[hang_up] = signal.signal(hang_up, self._hung_up)
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    @contextmanager
    def interruptible(self, *, is_teardown: bool) -> Iterator[None]:
        """Only here does a signal raise, so it never cuts a journal line or a report in two."""
        self._in_work, self._in_task = True, not is_teardown
        try:
            self._raise_if_due()
            yield
        finally:
            self._in_work = self._in_task = False

    def _signalled(self, *_: object) -> None:
        self.signals += 1
        self._raise_if_due()

    def _hung_up(self, *_: object) -> None:
        # A terminal that closes may send two: its own and the shell's.
        if not self.signals:
            self._signalled()

    def _raise_if_due(self) -> None:
        if self.signals > 1 and self._in_work:
            raise Aborted
        if self.signals and self._in_task:
            raise Interrupted
