"""Notices the toasts that a dump can't read, since any of them may be the text in question."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from taskwalk.errors import StepError
from taskwalk.screens.android.adb import Link
from taskwalk.screens.android.windows import ask_windows

_EVERY = 1.0
"""A toast stays for two seconds or more, and a dump may take longer."""


class UnreadToasts:
    def __init__(self, link: Link) -> None:
        self._link = link
        self.was_seen = False
        """Since the last action."""

    @contextmanager
    def watching(self) -> Iterator[None]:
        has_ended = Event()

        def watch() -> None:
            with suppress(StepError):  # The dump meets the same trouble.
                while not has_ended.wait(_EVERY):
                    if ask_windows(self._link).has_toast:
                        self.was_seen = True

        (thread := Thread(target=watch, name="toasts", daemon=True)).start()
        try:
            yield
        finally:
            has_ended.set()
        thread.join()
