"""Finds the root above each path that was asked for."""

import os
from collections.abc import Sequence
from pathlib import Path

from taskwalk.errors import UsageError, did_you_mean
from taskwalk.plan.listing import as_listed, names_in, special_name
from taskwalk.plan.readers import FORMATS, has_known_format

Parts = tuple[str, ...]
"""A path from the root."""


def absolute(path: Path, project: Path) -> Path:
    """Links are not followed: a file linked into a folder runs under that folder's rules."""
    return Path(os.path.normpath(project / path))


def find_roots(paths: Sequence[Path], project: Path, root: Path | None) -> dict[Path, set[Parts]]:
    """Each root, in the order asked for, with what is wanted under it."""
    if root is not None and not os.path.isdir(absolute(root, project)):  # noqa: PTH112
        raise UsageError(f"--root {root} is not a folder.")
    asked = {absolute(path, project): path for path in paths or [_default(project, root)]}
    # A pattern such as tasks/*.md takes in rules.md, which applies without being named.
    asked = {path: typed for path, typed in asked.items() if not _is_special(path)} or asked
    for path, typed in asked.items():
        _check(path, typed, by_default=not paths)
    roots: dict[Path, set[Parts]] = {}
    for path, typed in asked.items():
        top = _root_of(path, project) if root is None else absolute(root, project)
        parts = _within(top, path)
        if parts is None:
            raise UsageError(f"{typed} is outside --root {root}. Give a root that holds it.")
        # Under a second root, a path within another that was asked for would run twice.
        outer = next((each for each in reversed(path.parents) if each in asked), None)
        if outer is not None and root is None:
            top = _root_of(outer, project)
            parts = path.relative_to(top).parts
        top = next((each for each in roots if each.resolve() == top.resolve()), top)
        roots.setdefault(top, set()).add(as_listed(top, parts))
    return roots


def _default(project: Path, root: Path | None) -> Path:
    tasks = project / "tasks"
    if root is None or (tasks.exists() and _within(absolute(root, project), tasks) is not None):
        return Path("tasks")
    return root


def _is_special(path: Path) -> bool:
    return bool(special_name(path)) and os.path.lexists(path) and not _is_folder(path)


def _check(path: Path, typed: Path, *, by_default: bool) -> None:
    if not os.path.lexists(path):
        if by_default:
            raise UsageError(
                'There is no "tasks" folder here. Name a folder or a file to run, '
                'or start a project with "taskwalk init".'
            )
        raise UsageError(f"{typed} does not exist.{did_you_mean(path.name, names_in(path.parent))}")
    if _is_folder(path):
        return
    if not has_known_format(path):
        raise UsageError(f"{typed} is not in a known format: {', '.join(FORMATS)}.")
    if name := special_name(path):
        raise UsageError(
            f"{typed} is its folder's {name}, not a task. Name the folder, or a task in it."
        )


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (`Path.is_dir` raises where it is denied)


def _root_of(path: Path, project: Path) -> Path:
    folder = path if _is_folder(path) else path.parent
    inside = _within(project, folder)
    ancestors = (folder, *folder.parents)
    for ancestor in ancestors if inside is None else ancestors[: len(inside) + 1]:
        if ancestor.name.lower() == "tasks":
            return ancestor
    return project / inside[0] if inside else folder


def _within(folder: Path, path: Path) -> Parts | None:
    if path.is_relative_to(folder):
        return path.relative_to(folder).parts
    real = os.path.realpath(folder)
    for ancestor in (path, *path.parents):
        if os.path.realpath(ancestor) == real:
            return path.relative_to(ancestor).parts
    return None
