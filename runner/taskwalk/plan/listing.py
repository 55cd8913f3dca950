"""Sorts what a folder holds into special files, tasks, subfolders and the rest."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from taskwalk.plan.readers import has_known_format

SPECIAL_NAMES = ("rules", "phrases", "setup", "teardown")
_DROID_CUA_RULES = ("context.md", "test-data.md")
# The whole names are those that Windows writes, and hides from the user.
_LEFT_ALONE = re.compile(
    r"[._]|~\$|(?:thumbs\.db|desktop\.ini|\$recycle\.bin|system volume information)$", re.IGNORECASE
)
# README-first.md and readme_de.md are READMEs, but readme_page.md tests a page.
_README = re.compile(r"README[-_ ]|(?i:read_?me(?:[-_][a-z]{2}){0,2}(?:\.|$))")


@dataclass(frozen=True)
class Listing:
    special: dict[str, list[Path]] = field(default_factory=dict)
    tasks: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)


def special_name(file: Path) -> str | None:
    stem = file.stem.strip().lower()
    beside = names_in(file.parent) if file.name.lower() in _DROID_CUA_RULES else ()
    if any(name.lower().endswith(".dcua") for name in beside):
        return "rules"
    return stem if stem in SPECIAL_NAMES else None


def nearly_special(file: Path) -> str | None:
    """The special name that `Set-Up.md` or `setup.md.txt` was probably meant to have."""
    letters = re.sub(r"[-_\s]", "", file.name.partition(".")[0].lower())
    return letters if letters in SPECIAL_NAMES and not special_name(file) else None


def list_folder(folder: Path, asked_for: Collection[str] = ()) -> Listing:
    """Everything in running order. A name that was `asked_for` is not left alone."""
    listing = Listing({name: [] for name in SPECIAL_NAMES})
    with os.scandir(folder) as entries:
        found = {folder / entry.name: _is_folder(entry) for entry in entries}
    for path in sorted(found, key=_order):
        is_folder = found[path]
        alone = _LEFT_ALONE.match(path.name) or (_README.match(path.name) and not is_folder)
        if alone and path.name not in asked_for:
            continue
        if is_folder:
            listing.folders.append(path)
        elif has_known_format(path):
            name = special_name(path)
            (listing.special[name] if name else listing.tasks).append(path)
        elif not path.suffix and not os.path.exists(path):  # noqa: PTH110
            listing.folders.append(path)  # a broken link that stood for a folder of tasks
        else:
            listing.others.append(path)
    return listing


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """The listing knows, even where the path is too long for Windows to be asked about it."""
    try:
        return entry.is_dir()
    except OSError:
        return False


def _order(path: Path) -> tuple[object, ...]:
    # The stem comes first, so that `cart.md` runs before `cart-2.md`.
    parts = re.split(
        r"(\d+)", path.stem.casefold() if has_known_format(path) else path.name.casefold()
    )
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name


def as_listed(folder: Path, parts: tuple[str, ...]) -> tuple[str, ...]:
    """On Windows and macOS a path may be typed in other letters than the folder lists."""
    listed = []
    for part in parts:
        names = names_in(folder)
        alike = (name for name in names if name.casefold() == part.casefold())
        listed.append(part if part in names else next(alike, part))
        folder /= listed[-1]
    return tuple(listed)


def names_in(folder: Path) -> list[str]:
    try:
        return [path.name for path in folder.iterdir()]
    except OSError:
        return []
