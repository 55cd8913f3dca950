"""Keeps a file tool inside its folder, and away from dot-files such as `.env`."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from taskwalk.errors import StepError

# Refused everywhere, so that a task does the same on every system. A colon is a drive or a stream.
_NOT_ON_WINDOWS = re.compile(
    r'.*[\x00-\x1f<>:"|?*\ud800-\udfff].*|.*[. ]|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?',
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class Fence:
    root: Path
    """With its own links already followed."""
    called: str

    def path(self, name: str) -> Path:
        """Where a name leads, which need not exist yet."""
        parts = [part for part in re.split(r"[/\\]", name) if part not in ("", ".")]
        if ".." in parts or re.match(r"[/\\]|[A-Za-z]:", name):
            raise StepError(f'"{name}" is outside {self.called}. Give a path from that folder.')
        if any(_NOT_ON_WINDOWS.fullmatch(part) for part in parts):
            raise StepError(f'"{name}" is not a file name that every system takes.')
        path = Path(os.path.realpath(self.root.joinpath(*parts)))
        if not path.is_relative_to(self.root):
            raise StepError(f'"{name}" is a link that leads outside {self.called}.')
        if any(part.startswith(".") for part in (*parts, *path.relative_to(self.root).parts)):
            raise StepError(f'"{name}" is hidden: tools leave names that start with a dot alone.')
        return path

    def names(self, folder: Path) -> Iterator[str]:
        """What `path` would allow in a folder, from the root. A folder's name ends with `/`."""
        for child in sorted(folder.iterdir()):
            name = child.relative_to(self.root).as_posix()
            with suppress(StepError, OSError):
                target = self.path(name)
                if target.is_dir():
                    yield f"{name}/"
                elif target.is_file():
                    yield name
