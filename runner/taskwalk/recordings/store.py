"""Reads and writes recordings, the healed steps that wait for a review, and the other YAML."""

from collections.abc import Sequence
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.recordings import files, text
from taskwalk.recordings.model import Entry, Recording, Stored
from taskwalk.recordings.names import PROPOSAL_SUFFIX, path_for, proposal_for

__all__ = ["accept", "get", "load", "path_for", "proposals", "propose", "put", "remove", "save"]

_RECORDING = "What a model worked out for this task. taskwalk replays it; commit it."
_PROPOSAL = 'Healed steps. They are not replayed until "taskwalk review" accepts them.'


def load(path: Path) -> Recording | None:
    again = "" if path.name.endswith(PROPOSAL_SUFFIX) else " to record the task again"
    return get(path, Recording, again)


def get(path: Path, kind: type[Stored], again: str = "") -> Stored | None:
    """`again` says what deleting the file would lead to."""
    fix = f"Put it right, or delete the file{again}."
    if (written := files.read(path, fix)) is None:
        return None
    # Before anything else, since a later format may look like damage to this one.
    if (found := text.format_of(written)) > kind.FORMAT:
        raise files.NewerFormat(path, found, kind.FORMAT)
    try:
        return text.read(written, kind)
    except text.Damage as damage:
        raise StepError(f"{path}, {damage} {fix}") from None


def save(path: Path, recording: Recording) -> None:
    _store(path, recording, _RECORDING)


def propose(path: Path, healed: Sequence[Entry], task: str) -> None:
    """Puts healed steps beside the recording at `path`, in place of any earlier ones."""
    _store(proposal_for(path), Recording(task=task, steps=tuple(healed)), _PROPOSAL)


def proposals(cache_dir: Path) -> list[Path]:
    return sorted(path for path in cache_dir.rglob(f"*{PROPOSAL_SUFFIX}") if not path.is_dir())


def accept(path: Path, healed: Entry, task: str) -> None:
    """Makes a healed step part of the recording at `path`, in the place of its old entry."""
    recording = load(path)
    steps = {entry.key: entry for entry in (*(recording.steps if recording else ()), healed)}
    save(path, Recording(task=task, steps=tuple(steps.values())))


def _store(path: Path, recording: Recording, header: str) -> None:
    if recording.steps:
        put(path, recording, header)
    else:
        remove(path, Recording)


def put(path: Path, stored: Stored, header: str) -> None:
    # By meaning, so that a person's comments and a checkout's line ends stay as they are.
    if _replaceable(path, type(stored)) != stored:
        files.write(path, text.write(stored, header))


def remove(path: Path, kind: type[Stored]) -> None:
    _replaceable(path, kind)
    files.delete(path)


def _replaceable(path: Path, kind: type[Stored]) -> Stored | None:
    """What the file holds, unless it is damaged. Raises for one of a newer format."""
    try:
        return get(path, kind)
    except files.NewerFormat:
        raise
    except StepError:
        return None
