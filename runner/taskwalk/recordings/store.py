"""Reads and writes the files of recordings, and of the healed steps that wait for a review."""

import os
import stat
import uuid
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.recordings import text
from taskwalk.recordings.model import FORMAT, Entry, Recording, Stored
from taskwalk.recordings.names import PROPOSAL_SUFFIX, path_for, proposal_for

__all__ = ["accept", "get", "load", "path_for", "proposals", "propose", "put", "save"]

_MOST_BYTES = 10_000_000
_RECORDING = "What a model worked out for this task. taskwalk replays it; commit it."
_PROPOSAL = 'Healed steps. They are not replayed until "taskwalk review" accepts them.'


def load(path: Path) -> Recording | None:
    again = "" if path.name.endswith(PROPOSAL_SUFFIX) else " to record the task again"
    return get(path, Recording, again)


def get(path: Path, kind: type[Stored], again: str = "") -> Stored | None:
    """`again` says what deleting the file would lead to."""
    fix = f"Put it right, or delete the file{again}."
    try:
        status = path.stat()
        # Opening a pipe would wait for a writer for ever.
        if not stat.S_ISREG(status.st_mode) or status.st_size > _MOST_BYTES:
            raise StepError(f"{path} is too large, or not an ordinary file. Delete it{again}.")
        return text.read(path.read_bytes().decode("utf-8-sig"), kind)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StepError(f"{path} can't be read ({error.strerror}). {fix}") from None
    except UnicodeDecodeError:
        raise StepError(f"{path} is not UTF-8 text. {fix}") from None
    except text.Damage as damage:
        raise StepError(f"{path}, {damage} {fix}") from None
    except text.NewerFormat as newer:
        raise StepError(
            f"{path} has format {newer}, and this taskwalk reads up to format {FORMAT}. "
            "Upgrade taskwalk."
        ) from None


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
    put(path, recording if recording.steps else None, header)


def put(path: Path, stored: Stored | None, header: str) -> None:
    """All at once, or not at all. With nothing to store, the file is deleted."""
    try:
        if stored is None:
            if os.path.lexists(path):
                path.unlink(missing_ok=True)
        elif not _holds(path, stored):
            _replace(path, text.write(stored, header).encode())
    except OSError as error:
        raise StepError(
            f"{path} can't be written ({error.strerror}). "
            "Give this user write access, or choose another folder with --cache-dir."
        ) from None


def _holds(path: Path, stored: Stored) -> bool:
    """By meaning, so that a person's comments and a checkout's line ends stay as they are."""
    try:
        return get(path, type(stored)) == stored
    except StepError:
        return False


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
