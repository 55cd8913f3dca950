"""Reads, replaces and deletes the files of the folder of recordings, whatever they hold."""

import os
import stat
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from taskwalk.errors import StepError

T = TypeVar("T")

_MOST_BYTES = 10_000_000
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0) if os.name == "nt" else ()
"""Windows denies a file while another worker, an editor or a virus scanner has it open."""


class NewerFormat(StepError):
    """A later taskwalk wrote the file. It is neither used, replaced nor deleted."""

    def __init__(self, path: Path, found: int, known: int) -> None:
        super().__init__(
            f"{path} has format {found}, and this taskwalk reads up to format {known}. "
            "Upgrade taskwalk."
        )


def read(path: Path, fix: str) -> str | None:
    """With Unix line ends, whatever the checkout has. None where there is no such file."""
    try:
        status = _patiently(path.stat)
        # Opening a pipe would wait for a writer for ever.
        if not stat.S_ISREG(status.st_mode) or status.st_size > _MOST_BYTES:
            raise StepError(f"{path} is too large, or not an ordinary file. {fix}")
        return _patiently(path.read_bytes).decode("utf-8-sig").replace("\r\n", "\n")
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise StepError(f"{path} can't be read ({error.strerror}). {fix}") from None
    except UnicodeDecodeError:
        raise StepError(f"{path} is not UTF-8 text. {fix}") from None


def write(path: Path, text: str) -> None:
    """All at once, or not at all."""
    draft = path.with_name(f".{uuid.uuid4().hex[:12]}.tmp")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as stream:
                stream.write(text.encode())
                stream.flush()
                os.fsync(stream.fileno())
            _patiently(lambda: draft.replace(path))
        finally:
            with suppress(OSError):
                draft.unlink()


def delete(path: Path) -> None:
    if os.path.lexists(path):
        with _writing(path):
            _patiently(lambda: path.unlink(missing_ok=True))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StepError(
            f"{path} can't be written ({error.strerror}). "
            "Give this user write access, or choose another folder with --cache-dir."
        ) from None


def _patiently(work: Callable[[], T]) -> T:
    for pause in _PAUSES:
        with suppress(PermissionError):
            return work()
        time.sleep(pause)
    return work()
