"""Removes the pictures and pages of old runs, and nothing that taskwalk did not write."""

import os
import posixpath
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from taskwalk.results.attempts import evidence_of
from taskwalk.results.folder import JOURNAL, RESULTS
from taskwalk.results.model import ItemResult, RunResult
from taskwalk.results.versions import NewerFormat, refuse_newer_run
from taskwalk.results.workspace import Entry, entries, is_plain, peek

# The index goes last, so that its absence marks a run as done with.
_PAGES = ("summary.md", "report.css", "report.js", "index.html")
_SUFFIXES = (".md", ".html", ".jpg", ".png", ".zip", ".mp4", ".webm", ".log", ".tree.json")


def prune(folder: Path, keep: int | None) -> list[str]:
    """Of the runs before the one in `folder`, which counts as kept. Gives what went wrong."""
    if keep is None:
        return []
    runs = [entry for entry in entries(folder.parent) if _is_ours(entry)]
    if (this := next((entry for entry in runs if entry.folder == folder), None)) is None:
        return []
    older = runs[runs.index(this) + 1 :]
    # A morning of trying single tasks must not cost the night's report.
    latest_whole = next((entry for entry in (this, *older) if entry.is_whole), None)
    problems = []
    for entry in older[keep - 1 :]:
        if entry is not latest_whole and os.path.lexists(entry.folder / _PAGES[-1]):
            try:
                _strip(entry.folder)
            except OSError as error:
                problems.append(f"{error.filename} could not be removed: {error.strerror}.")
    return problems


def _is_ours(entry: Entry) -> bool:
    """A run that has ended, under the name that it was given. Renaming a folder keeps it."""
    journal, results = entry.folder / JOURNAL, entry.folder / RESULTS
    if not (is_plain(entry.folder) and is_plain(journal) and is_plain(results)):
        return False
    begun = peek(journal)
    return begun is not None and begun.id == entry.id == entry.folder.name


def _strip(folder: Path) -> None:
    try:
        refuse_newer_run(folder)
        result = RunResult.model_validate_json((folder / RESULTS).read_bytes())
    except (NewerFormat, ValueError):
        return
    emptied: set[Path] = set()
    for name in (name for item in result.items for name in _files(item)):
        if "/" in name and name.endswith(_SUFFIXES) and (path := _inside(folder, name)):
            path.unlink()
            emptied.update(path.parents[: name.count("/")])
    for path in sorted(emptied, reverse=True):
        with suppress(OSError):  # It holds a tool's files, or someone's own.
            path.rmdir()
    for name in _PAGES:
        if path := _inside(folder, name):
            path.unlink()


def _files(item: ItemResult) -> Iterator[str]:
    yield from (item.report, f"{posixpath.splitext(item.report)[0]}.html", *evidence_of(item))
    for attempt in item.other_attempts:
        yield from _files(attempt)


def _inside(folder: Path, name: str) -> Path | None:
    """The file, if it lies in the folder and no link leads to it."""
    path = folder
    for part in name.split("/"):
        if part in ("", ".", "..") or PureWindowsPath(part).name != part:
            return None
        if not is_plain(path := path / part):
            return None
    return path if stat.S_ISREG(path.lstat().st_mode) else None
