"""Guesses, before anything is planned or imported, whether a run will need a browser."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

_PLATFORM = re.compile(rb"""(?:^|[{,] *)"?platform"? *[:=] *["']?(\w+)""", re.MULTILINE)


def may_need_browser(paths: Sequence[Path], platform: str | None) -> bool:
    """A wrong guess costs only time: a browser that is needed is started all the same."""
    if named := platform or os.environ.get("TASKWALK_PLATFORM"):
        return named.lower() == "browser"
    return any(_platform_at(path) == b"browser" for path in paths or [Path("tasks")])


def _platform_at(path: Path) -> bytes:
    for file in _nearest_first(path):
        with suppress(OSError):
            if file.is_file():
                with file.open("rb") as stream:
                    if found := _PLATFORM.search(stream.read(4096)):
                        return found[1].lower()
    return b"browser"


def _nearest_first(path: Path) -> Iterator[Path]:
    yield path
    yield from (folder / "rules.md" for folder in (path, *path.parents))
    yield Path("taskwalk.toml")
