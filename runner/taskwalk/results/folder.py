"""Names a run's folder and the folders of its tasks."""

import os
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import count
from pathlib import Path

from taskwalk.errors import UsageError

JOURNAL = "journal.jsonl"
RESULTS = "results.json"
DIGEST = "history.json"
LOG = "run.log"

_LONGEST_NAME = 60
"""A task's name comes twice in its report's path, and Windows allows a path 259 characters."""
_LONGEST_NAME_BYTES = 100
_TAIL = 20
_UNSAFE = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*\ud800-\udfff]')
_RESERVED = re.compile(
    r"(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\..*)?"
    r"|.*\.(?:html|md|json|jsonl|xml|log|css|xlsx|js)",
    re.IGNORECASE,
)


def new_run_folder(workspace: Path, now: datetime) -> Path:
    stamp = now.strftime("%Y-%m-%d_%H-%M-%S")
    try:
        workspace.mkdir(parents=True, exist_ok=True)
        for attempt in count(1):
            folder = workspace / (stamp if attempt == 1 else f"{stamp}_{attempt}")
            try:
                folder.mkdir()
                break
            except FileExistsError:
                continue
    except OSError as error:
        raise UsageError(
            f"The workspace {workspace} can't be written ({error.strerror}). "
            "Choose another with --workspace."
        ) from None
    return folder


def task_folders(paths: Sequence[Sequence[str]]) -> list[str]:
    """A name for each path: its last part, with folders in front only where two would collide."""
    used = [1] * len(paths)
    while True:
        names = [_safe("_".join(path[-parts:])) for path, parts in zip(paths, used, strict=True)]
        taken = Counter(_key(name) for name in names)
        growing = [
            place
            for place, name in enumerate(names)
            if taken[_key(name)] > 1 and used[place] < len(paths[place])
        ]
        if not growing:
            break
        for place in growing:
            used[place] += 1
    seen: Counter[str] = Counter()
    for place, name in enumerate(names):
        seen[_key(name)] += 1
        number = seen[_key(name)]
        while number > 1 and (names[place] == name or taken[_key(names[place])]):
            names[place] = f"{name}_{number}"
            number += 1
        taken[_key(names[place])] += 1
    return names


def _key(name: str) -> str:
    """Equal for names that Windows or macOS takes for the same folder."""
    return unicodedata.normalize("NFC", name.upper().casefold())


def _shortened(name: str) -> str:
    """The end is kept, since a case's id is there."""

    def fits(text: str) -> bool:
        units = len(text.encode("utf-16-le")) // 2
        return units <= _LONGEST_NAME and len(text.encode()) <= _LONGEST_NAME_BYTES

    if fits(name):
        return name
    cuts = (f"{name[:size]}_{name[-_TAIL:]}" for size in range(_LONGEST_NAME, -1, -1))
    return next(filter(fits, cuts))


def _safe(name: str) -> str:
    """A name that Windows, macOS and Linux all take, and that is none of the run's own files."""
    encoding = sys.getfilesystemencoding()
    name = name.encode(encoding, "replace").decode(encoding)  # a "?" for what it can't hold
    name = _shortened(_UNSAFE.sub("_", name)).strip(". ") or "task"
    return f"{name.replace('.', '_')}_" if _RESERVED.fullmatch(name) else name


def inside(folder: Path, name: str) -> Path | None:
    """Where a path from another machine leads, unless that is out of the folder."""
    parts = name.split("/")
    if any(part in ("", ".", "..") or re.search(r"[\\:\0]", part) for part in parts):
        return None
    path = folder.joinpath(*parts)
    return path if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)) else None


def find_run(run: Path, workspace: Path) -> Path:
    """`run` is a run's folder, a file in it, or its name in the workspace."""
    folder = workspace / run if not run.exists() and (workspace / run).exists() else run
    return folder.parent if folder.is_file() else folder
