"""Lists the runs of a workspace, reading no more of each than its first lines."""

import json
import os
import re
import stat
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from taskwalk.results.folder import DIGEST, RESULTS

_HEAD_BYTES = 1 << 14
_MOUNT_POINT = 0xA0000003
_NUMBERS = re.compile(r"(\d+)")
_NOT_A_RUN = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OSError)


@dataclass(frozen=True)
class Entry:
    folder: Path
    id: str
    started: float
    """In seconds since 1970, so that zones and summer time don't upset the order."""
    shard: str
    selection: Mapping[str, object]
    """Only what narrowed it."""

    @property
    def is_whole(self) -> bool:
        return not (self.shard or self.selection)

    @property
    def order(self) -> tuple[float, list[str]]:
        return self.started, [part.zfill(8) for part in _NUMBERS.split(self.id)]


def entries(workspace: Path) -> list[Entry]:
    """The newest first. Folders that hold no run's results are left out."""
    try:
        folders = sorted(workspace.iterdir())
    except OSError:
        return []
    found = (peek(folder / RESULTS) or peek(folder / DIGEST) for folder in folders)
    return sorted(filter(None, found), key=lambda entry: entry.order, reverse=True)


def peek(file: Path) -> Entry | None:
    """The results, their digest and the journal all open with the same `run`."""
    try:
        if not file.is_file():
            return None
        with file.open("rb") as opened:
            read = opened.readline if file.suffix == ".jsonl" else opened.read
            head = read(_HEAD_BYTES)
            found = from_json(head, allow_partial=True)
            if list(found)[-1] == "run" or "run" not in found:  # Its warnings fill the head.
                found = json.loads(head + read(-1))
        return entry_of(file.parent, found["run"])
    except _NOT_A_RUN:
        return None


def entry_of(folder: Path, run: Mapping[str, Any]) -> Entry | None:
    try:
        started = datetime.fromisoformat(run["started"]).timestamp()
        selection = {key: value for key, value in run.get("selection", {}).items() if value}
        return Entry(folder, str(run["id"]), started, str(run.get("shard", "")), selection)
    except _NOT_A_RUN:
        return None


def is_plain(path: Path) -> bool:
    """Whether it exists, and is neither a link nor one of Windows' junctions."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return False
    is_junction = getattr(status, "st_reparse_tag", 0) == _MOUNT_POINT
    return not (stat.S_ISLNK(status.st_mode) or is_junction)
