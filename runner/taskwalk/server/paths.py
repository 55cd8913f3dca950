"""Keeps the paths that a request names inside their folder."""

import os
import re
from pathlib import Path

from taskwalk.errors import TaskwalkError
from taskwalk.results.folder import inside

# Windows has devices in every folder, and reads "a. " as "a".
_ODD = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|.*[. ]|.*[\x00-\x1f].*", re.I | re.S)


class Refused(TaskwalkError):
    """A request for more than the project allows."""


def confined(folder: Path, name: str) -> Path:
    """`name` starts at the folder, and has forward slashes. The file need not exist."""
    try:
        path = inside(folder, name)
    except (OSError, ValueError):
        path = None
    if path is not None:
        real = Path(os.path.realpath(path)).relative_to(os.path.realpath(folder))
        parts = (*name.split("/"), *real.parts)
        if not any(part.startswith(".") or _ODD.fullmatch(part) for part in parts):
            return path
    raise Refused(f'"{name[:200]}" is hidden, or leads out of the folder "{folder.name}".')
