"""What the runner and a worker say to each other, besides jobs, their results and events."""

import io
import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from taskwalk.recordings.model import Lesson, Recording
from taskwalk.settings import Settings


@dataclass(frozen=True)
class Parcel:
    """The project, for a worker that has no disk in common with the runner."""

    files: Mapping[str, bytes]
    project: str
    """Both are paths from a folder that holds them all."""


@dataclass(frozen=True)
class Briefing:
    """The first message. It holds no value of a `${secret:…}`, and no model's key."""

    home: str
    """The project. With a parcel, an empty folder on the worker's machine."""
    folder: str
    """The run's."""
    built_in: Mapping[str, str]
    secret_names: frozenset[str]
    masks: frozenset[str]
    """The passwords that settings hold as plain text."""
    warm: Settings | None
    log_level: int
    parcel: Parcel | None = None


@dataclass(frozen=True)
class Ready:
    problem: str = ""


@dataclass(frozen=True)
class CloseStage:
    stage: int


@dataclass(frozen=True)
class Signals:
    count: int


@dataclass(frozen=True)
class Question:
    number: int
    about: Literal["app", "spending"]
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Answer:
    number: int
    value: Any = None
    problem: str = ""


@dataclass(frozen=True)
class Logged:
    level: int
    text: str


@dataclass(frozen=True)
class File:
    name: str
    """From the run's folder."""
    data: bytes


@dataclass(frozen=True)
class Recorded:
    """What is now stored for the running task."""

    path: Path
    recording: Recording | None
    proposal: Recording | None


@dataclass(frozen=True)
class Learned:
    """How the running task has changed the worker's copy of the experience."""

    added: tuple[Lesson, ...]
    removed: frozenset[str]


def encode(message: object, base: Path | None = None) -> bytes:
    """With a `base`, paths travel as names below it, which any system can read."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, obj: object) -> str | None:
            return obj.relative_to(base).as_posix() if base and isinstance(obj, Path) else None

    data = io.BytesIO()
    (Pickler if base else pickle.Pickler)(data, protocol=5).dump(message)
    return data.getvalue()


def decode(data: bytes, base: Path | None = None) -> object:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, pid: str) -> Path:
            assert base
            return base / pid

    return Unpickler(io.BytesIO(data)).load()
