"""Refuses what a later taskwalk has stored in a format that this one doesn't know."""

import re
from pathlib import Path

from taskwalk.errors import UsageError
from taskwalk.results.folder import DIGEST, JOURNAL, RESULTS
from taskwalk.results.model import FORMAT

_HEAD_BYTES = 1 << 14
_FORMAT = re.compile(rb'"format"\s*:\s*(\d{1,9})')


class NewerFormat(UsageError):
    """The file is sound, so it is neither replaced nor passed over as damaged."""


def newer(file: Path | str, found: int, known: int) -> str:
    return (
        f"{file} has format {found}, and this taskwalk reads up to format {known}. "
        "Upgrade taskwalk."
    )


def refuse_newer(file: Path, data: bytes) -> None:
    """Without parsing the rest, which a newer format may have changed."""
    if (found := _FORMAT.search(data[:_HEAD_BYTES])) and int(found[1]) > FORMAT:
        raise NewerFormat(newer(file, int(found[1]), FORMAT))


def refuse_newer_run(folder: Path) -> None:
    """A later taskwalk may have made an old run's results again, and left its journal as it was."""
    for file in (folder / JOURNAL, folder / RESULTS, folder / DIGEST):
        try:
            if file.is_file():
                with file.open("rb") as opened:
                    refuse_newer(file, opened.read(_HEAD_BYTES))
        except OSError:
            continue  # Whoever needs the file says so.
