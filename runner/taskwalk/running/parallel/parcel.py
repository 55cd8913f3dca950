"""Packs what the tasks need of a project, for workers that can't see its disk."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from taskwalk.errors import UsageError
from taskwalk.plan.model import Folder, Opening, Plan, Task
from taskwalk.results.folder import JOURNAL
from taskwalk.results.workspace import is_plain
from taskwalk.running.addresses import SCHEME
from taskwalk.running.parallel.messages import Parcel

_MOST_BYTES = 200_000_000
_PROJECTS_OWN = ("helpers", "prompts", "_data")
_NEVER = re.compile(r"\..*|.*\.env|~\$.*|__pycache__|node_modules", re.IGNORECASE)
_FILE_NAME = re.compile(r"[\"“']([^\"“”']{1,200}\.\w{1,8})[\"”']|(\S{1,200}\.\w{1,8})")


def pack(plan: Plan, project: Path) -> tuple[Parcel, Path]:
    """Also gives the folder from which the parcel's names start."""
    tasks = list(plan.items())
    places = {task.root for task in tasks} | {project / name for name in _PROJECTS_OWN}
    places |= {project / task.settings.cache_dir for task in tasks}
    places |= {site for root in plan.roots for one in _openings(root) if (site := _served(one))}
    places |= set(_uploads(tasks, project))
    places = {Path(os.path.normpath(place)) for place in places}
    # A saved sign-in is sent because a setting names it, even from a hidden folder.
    logins = {project / name for task in tasks if (name := task.settings.storage_state)}
    logins = {Path(os.path.normpath(login)) for login in logins}
    try:
        base = Path(os.path.commonpath([project, *places, *logins]))
    except ValueError:
        raise UsageError("With --cluster, keep the tasks and the project on one drive.") from None
    found = {file for place in places for file in _files(place, ())}
    found |= {login for login in logins if login.is_file()}
    try:
        sizes = {file: file.stat().st_size for file in found}
        if sum(sizes.values()) > _MOST_BYTES:
            raise UsageError(
                f"The files for the cluster are over the limit of {_MOST_BYTES // 1_000_000} MB. "
                f"The largest is {max(sizes, key=sizes.__getitem__)}."
            )
        files = {file.relative_to(base).as_posix(): file.read_bytes() for file in found}
    except OSError as error:
        raise UsageError(
            f"{error.filename} can't be sent to the cluster: {error.strerror}."
        ) from None
    return Parcel(files, project.relative_to(base).as_posix()), base


def portable(task: Task, project: Path) -> Task:
    """With the paths among its settings relative and with slashes, as in the parcel."""
    relative = {
        name: Path(os.path.relpath(project / path, project)).as_posix()
        for name in ("cache_dir", "storage_state")
        if (path := getattr(task.settings, name))
    }
    return replace(task, settings=task.settings.model_copy(update=relative))


def _openings(folder: Folder) -> Iterator[Opening]:
    own = (*folder.setups, *folder.tasks, *folder.teardowns)
    yield from filter(None, (folder.opens, *(task.opens for task in own)))
    for inner in folder.folders:
        yield from _openings(inner)


def _served(opening: Opening) -> Path | None:
    path = opening.base / re.split(r"[?#]", opening.url)[0]
    if SCHEME.match(opening.url) or Path(opening.url).anchor or not os.path.exists(path):  # noqa: PTH110
        return None
    return path if path.is_dir() else path.parent


def _uploads(tasks: list[Task], project: Path) -> Iterator[Path]:
    """The project's files that a step, a variable or test data names."""
    texts = {step.action for task in tasks for step in task.steps}
    texts |= {f'"{v}"' for t in tasks for v in (*t.data.values(), *t.settings.vars.values())}
    for phrases in {id(task.phrases): task.phrases for task in tasks}.values():
        texts |= {text for phrase in phrases for step in phrase.steps for text in step}
    for name in {quoted or bare for text in texts for quoted, bare in _FILE_NAME.findall(text)}:
        parts = re.split(r"[/\\]", name.removeprefix("./"))
        is_own = all(part and ":" not in part and not _NEVER.fullmatch(part) for part in parts)
        if is_own and os.path.isfile(path := project.joinpath(*parts)):  # noqa: PTH113
            yield path


def _files(path: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    real = Path(os.path.realpath(path))
    # A link must not carry off what its own name would have kept back.
    if real in above or (not is_plain(path) and any(map(_NEVER.fullmatch, real.parts[-2:]))):
        return
    if path.is_file():
        yield path
    elif path.is_dir() and not any((path / sign).exists() for sign in (JOURNAL, "pyvenv.cfg")):
        for child in path.glob("*"):
            if not _NEVER.fullmatch(child.name):
                yield from _files(child, (*above, real))
