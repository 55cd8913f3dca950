"""Sends taskwalk's log to a run's `run.log`, with secrets masked."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from taskwalk.running.masking import presentable
from taskwalk.secrets import Secrets

_logger = logging.getLogger("taskwalk")
_lock = threading.Lock()
_open: list["_LogFile"] = []
"""A program may have several runs or sessions at once, and they share the one logger."""
_hosts_own: list[tuple[int, bool]] = []
"""The logger's level and `propagate` from before the first of them."""


class _LogFile(logging.FileHandler):
    """A full disk is reported through the journal, and not by a traceback for each line."""

    def __init__(self, path: Path, secrets: Secrets, level: str) -> None:
        super().__init__(path, encoding="utf-8", delay=True)
        self.secrets = secrets
        self.setLevel(level)
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        for file in {self, *_open}:
            text = presentable(text, file.secrets)
        return text

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        pass


@contextmanager
def logging_to(path: Path, secrets: Secrets, level: str) -> Iterator[None]:
    file = _LogFile(path, secrets, level)
    with suppress(OSError):
        path.touch()
    with _lock:
        if not _open:
            _hosts_own.append((_logger.level, _logger.propagate))
        _open.append(file)
        _logger.addHandler(file)
        _tune()
    try:
        yield
    finally:
        with _lock:
            _logger.removeHandler(file)
            _open.remove(file)
            _tune()
        with suppress(OSError):
            file.close()


def _tune() -> None:
    # Another program's handlers would not mask secrets.
    level, propagate = (min(one.level for one in _open), False) if _open else _hosts_own.pop()
    _logger.setLevel(level)
    _logger.propagate = propagate
