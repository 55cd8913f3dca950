"""Sends taskwalk's log to a run's `run.log`, with secrets masked."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from taskwalk.running.masking import MaskingFormatter
from taskwalk.secrets import Secrets


class _Handler(logging.FileHandler):
    """A full disk is reported through the journal, and not by a traceback for each line."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):
            super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        pass


@contextmanager
def logging_to(path: Path, secrets: Secrets, level: str) -> Iterator[None]:
    logger = logging.getLogger("taskwalk")
    handler = _Handler(path, encoding="utf-8", delay=True)
    with suppress(OSError):
        path.touch()
    handler.setFormatter(MaskingFormatter(secrets))
    before = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(level)
    # Another program's handlers would not mask secrets.
    logger.propagate = False
    try:
        yield
    finally:
        logger.removeHandler(handler)
        with suppress(OSError):
            handler.close()
        logger.setLevel(before[0])
        logger.propagate = before[1]
