"""What cuts work short: a time limit, and Ctrl-C, SIGTERM or a hang-up.

The first signal lets teardowns run, and a second stops at once.
"""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_SLICE = 0.1


class Interrupted(BaseException):
    """Ends the running task. It is no `Exception`, so that no error boundary swallows it."""


class OutOfTime(Interrupted):
    """The running task, setup or teardown has reached its time limit."""


class Aborted(BaseException):
    """Ends the run without teardowns."""


class Stop:
    def __init__(self) -> None:
        self.signals = 0
        self.received: int | None = None
        """The number of the first of them."""
        self._in_task = False
        self._in_work = False
        self._deadline: float | None = None
        self._is_listening = False
        self._is_nudged = False

    @contextmanager
    def listening(self) -> Iterator[None]:
        if threading.current_thread() is not threading.main_thread():
            yield
            return
        names = ("SIGINT", "SIGTERM", "SIGBREAK")
        ours = {getattr(signal, name): self._signalled for name in names if hasattr(signal, name)}
        # Under nohup, the run is meant to outlive its terminal.
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            ours[signal.SIGHUP] = self._hung_up
        # A handler that was set from C could not be put back.
        before = {n: signal.signal(n, ours[n]) for n in ours if signal.getsignal(n) is not None}
        # A host's event loop would take a nudge for Ctrl-C.
        woken = signal.set_wakeup_fd(-1)
        self._is_listening = signal.SIGINT in before
        try:
            yield
        finally:
            self._is_listening = False
            signal.set_wakeup_fd(woken)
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

    @contextmanager
    def undisturbed(self) -> Iterator[None]:
        """For a line or a message that is written in the middle of interruptible work."""
        before, self._in_work, self._in_task = (self._in_work, self._in_task), False, False
        try:
            yield
        finally:
            self._in_work, self._in_task = before
        self._raise_if_due()

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """After that long, interruptible work raises `OutOfTime`."""
        seconds, ended = min(seconds, threading.TIMEOUT_MAX / 2), threading.Event()

        def keep_time() -> None:
            wait = seconds
            while not ended.wait(wait):
                self.nudge()
                wait = 0.5  # A project's tool may swallow the exception.

        self._deadline = time.monotonic() + seconds
        timer = threading.Thread(target=keep_time, name="time limit", daemon=True)
        timer.start()
        try:
            yield
        finally:
            self._deadline = None
            ended.set()
            timer.join()

    def sleep(self, seconds: float) -> None:
        """Also a run that has no main thread to signal stops in its waits."""
        end = time.monotonic() + seconds
        while True:
            self._raise_if_due()
            if (left := end - time.monotonic()) <= 0:
                return
            time.sleep(min(left, _SLICE))

    def nudge(self) -> None:
        """From another thread: has the main thread look up from whatever it is waiting for."""
        if not (self._is_listening and self._in_work) or self._is_nudged:
            return
        self._is_nudged = True
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)

    def _signalled(self, number: int, *_: object) -> None:
        if number == signal.SIGINT and self._is_nudged:
            self._is_nudged = False
        else:
            self.signals += 1
            self.received = self.received or number
        self._raise_if_due()

    def _hung_up(self, number: int, *_: object) -> None:
        # A terminal that closes may send two: its own and the shell's.
        if not self.signals:
            self._signalled(number)

    def _raise_if_due(self) -> None:
        if self.signals > 1 and self._in_work:
            raise Aborted
        if self.signals and self._in_task:
            raise Interrupted
        if self._in_work and self._deadline and time.monotonic() >= self._deadline:
            raise OutOfTime
