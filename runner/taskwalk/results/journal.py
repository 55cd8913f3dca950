"""The journal: every event on a line of its own, from which results can be made again."""

import re
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, BinaryIO

from pydantic import Field, TypeAdapter

from taskwalk.errors import UsageError
from taskwalk.results.events import Event, ItemFinished, RunStarted
from taskwalk.results.model import ItemResult
from taskwalk.results.tally import Tally
from taskwalk.results.versions import refuse_newer, refuse_newer_run

_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])
_START = re.compile(rb'\{\s*"event"\s*:\s*"run_started"')
_SHARD = re.compile(r"(?:[0-9]{1,4}/[0-9]{1,4})?")
_REPORT = re.compile(r"(?!\.\.?/)[^/\\:\0]+/[^/\\:\0]+\.md")


class Journal:
    """Goes on from the last whole line of the file, which nobody else may be writing."""

    def __init__(self, path: Path) -> None:
        self.problem = ""
        """Why a line could not be written, once that has happened."""
        self._unwritten = bytearray()
        try:
            self._file = path.open("a+b", buffering=0)
        except OSError as error:
            raise UsageError(f"{path} can't be written ({error.strerror}).") from None
        if not _lock(self._file):
            self._file.close()
            raise UsageError(f"The run in {path.parent} is still going on. Stop it first.")
        self._file.seek(0)
        self._file.truncate(self._file.read().rfind(b"\n") + 1)

    def __call__(self, event: Event) -> None:
        """What a full disk refuses is tried again with the next event."""
        self._unwritten += event.model_dump_json().encode() + b"\n"
        try:
            while self._unwritten:
                del self._unwritten[: self._file.write(self._unwritten)]
        except OSError as error:
            self.problem = f"The journal could not be written: {error.strerror}."

    def close(self) -> None:
        self._file.close()


def _lock(file: BinaryIO) -> bool:
    """The system lets go of the lock when the process ends, however it ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**31 - 2)  # Nobody can read a locked byte, so it is one past the end.
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Any other error is from a network disk that has no locks.
        return not isinstance(error, BlockingIOError | PermissionError)
    return True


def read_journal(path: Path) -> Tally:
    """Also refuses a run whose other files are newer, since the caller may go on to write them."""
    refuse_newer_run(path.parent)
    try:
        lines = path.read_bytes().split(b"\n")
    except OSError as error:
        raise UsageError(f"{path} can't be read ({error.strerror}). Name a run's folder.") from None
    tally: Tally | None = None
    # What follows the last line's end was cut short by a crash.
    for number, line in enumerate(lines[:-1], 1):
        if not line.strip():
            continue
        if _START.match(line):  # A later taskwalk may have resumed it.
            refuse_newer(path, line)
        try:
            event = _checked(_EVENT.validate_json(line))
            if tally:
                tally.add(event)
            elif isinstance(event, RunStarted):
                tally = Tally(event)
            else:
                break
        except (ValueError, LookupError):
            raise UsageError(f"{path}, line {number}: this is not an event of the run.") from None
    if tally is None:
        raise UsageError(f"{path} doesn't begin with the start of a run, so it holds no results.")
    return tally


def _checked(event: Event) -> Event:
    """Raises `ValueError`. A journal may come from elsewhere, and says where reports go."""
    items: tuple[ItemResult, ...] = (event.item,) if isinstance(event, ItemFinished) else ()
    if isinstance(event, RunStarted):
        datetime.fromisoformat(event.run.started)
        if not _SHARD.fullmatch(event.run.shard):
            raise ValueError(event.run.shard)
        items = (*event.items, *event.origin.whole_plan)
    for item in items:
        if not _REPORT.fullmatch(item.report):
            raise ValueError(item.report)
    return event
