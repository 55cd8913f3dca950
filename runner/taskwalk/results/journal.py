"""The journal: every event on a line of its own, from which results can be made again."""

import json
from pathlib import Path
from typing import Annotated, TextIO

from pydantic import Field, TypeAdapter, ValidationError

from taskwalk.errors import UsageError
from taskwalk.results.events import Event, RunStarted, add_up
from taskwalk.results.model import FORMAT, RunResult

_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


class Journal:
    def __init__(self, file: TextIO) -> None:
        self._file = file

    def __call__(self, event: Event) -> None:
        self._file.write(event.model_dump_json() + "\n")
        self._file.flush()


def read_journal(path: Path) -> RunResult:
    try:
        lines = path.read_bytes().split(b"\n")
    except OSError as error:
        raise UsageError(f"{path} can't be read ({error.strerror}). Name a run's folder.") from None
    _refuse_newer(path, lines[0])
    events: list[Event] = []
    for number, line in enumerate(lines, 1):
        try:
            events.append(_EVENT.validate_json(line))
        except ValidationError:
            # A crash may cut the last line short.
            if line.strip() and number < len(lines):
                raise UsageError(f"{path}, line {number}: this is not an event of a run.") from None
    if not events or not isinstance(start := events[0], RunStarted):
        raise UsageError(f"{path} doesn't begin with the start of a run, so it holds no results.")
    try:
        return add_up(start, events)
    except KeyError as error:
        raise UsageError(f"{path} has a step of {error}, which is not part of its run.") from None


def _refuse_newer(path: Path, first_line: bytes) -> None:
    try:
        version = json.loads(first_line)["format"]
    except (ValueError, KeyError, TypeError):
        return
    if isinstance(version, int) and version > FORMAT:
        raise UsageError(
            f"{path} has format {version}, and this taskwalk reads up to format {FORMAT}. "
            "Upgrade taskwalk."
        )
