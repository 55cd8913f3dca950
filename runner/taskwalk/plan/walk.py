"""Walks one root, handing each folder's rules and phrases down to what is below."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.files import explain
from taskwalk.plan.handing_down import above_root, enter
from taskwalk.plan.hints import platform_hints
from taskwalk.plan.layer import Layer
from taskwalk.plan.layers import ProjectLayers
from taskwalk.plan.listing import list_folder, nearly_special, special_name
from taskwalk.plan.model import Folder, Remark, Task
from taskwalk.plan.openings import opening
from taskwalk.plan.readers import FORMATS
from taskwalk.plan.readers.reading import Transcribe
from taskwalk.plan.roots import Parts
from taskwalk.plan.scope import Scope
from taskwalk.plan.tasks import Kind, case_ids, read_tasks, unreadable

_DATA = "It holds a task's examples."
_UNKNOWN_FORMAT = f"It is not in a known format: {', '.join(FORMATS)}."


@dataclass(frozen=True)
class Walked:
    folder: Folder
    asked_for: frozenset[str]
    """The ids within the paths that were named. The rest was read for the sake of a chain."""
    warnings: tuple[Remark, ...]
    passed_over: tuple[Remark, ...]
    accounts: tuple[Remark, ...]
    scopes: Mapping[Path, Scope]
    """What each folder that was entered hands down."""


def walk(
    root: Path, wanted: set[Parts], project: ProjectLayers, transcribe: Transcribe | None = None
) -> Walked:
    walker = _Walker(wanted)
    scope = above_root(root, project, transcribe)
    walker.warnings += scope.procedures.warnings
    found = walker.folder(root, scope, (), for_chain=False)
    folder = found if isinstance(found, Folder) else Folder("", tasks=(found,))
    data = {scope.id_of(file) for file in walker.data_files if file.is_relative_to(root)}
    data &= walker.read
    passed_over = [*walker.passed_over, *(Remark(id, _DATA) for id in sorted(data))]
    return Walked(
        _without(folder, walker.data_files) if data else folder,
        frozenset(walker.asked_for),
        tuple(remark for remark in walker.warnings if remark.file not in data),
        tuple(passed_over),
        (*scope.procedures.account, *(each for each in walker.accounts if each.file not in data)),
        walker.scopes,
    )


def _without(folder: Folder, files: set[Path]) -> Folder:
    return replace(
        folder,
        tasks=tuple(task for task in folder.tasks if task.file not in files),
        folders=tuple(_without(each, files) for each in folder.folders),
    )


def unmatched_cases(layer: Layer, tasks: Iterable[Task]) -> list[str]:
    """A warning for each id under `cases` that none of these tasks has."""
    if not layer.cases:
        return []
    known = {id for task in tasks if task.kind == "task" for id in case_ids(task)}
    return [
        f'"cases" names "{id}", but no case that it applies to has that id.'
        for id in layer.case_ids
        if id.casefold() not in known
    ]


class _Walker:
    def __init__(self, wanted: set[Parts]) -> None:
        self.wanted = wanted
        self.asked_for: set[str] = set()
        self.warnings: list[Remark] = []
        self.passed_over: list[Remark] = []
        self.accounts: list[Remark] = []
        self.read: set[str] = set()
        self.data_files: set[Path] = set()
        self.visits: Counter[Path] = Counter()
        self.scopes: dict[Path, Scope] = {}

    def folder(
        self, path: Path, outer: Scope, above: tuple[Path, ...], *, for_chain: bool
    ) -> Folder | Task:
        """The folder, or a task that says why it can't be entered."""
        parts = path.relative_to(outer.root).parts
        whole = self._is_wanted(parts)
        depth = len(parts)
        leads_on = {each[depth] for each in self.wanted if each[:depth] == parts and each[depth:]}
        real = Path(os.path.realpath(path))
        try:
            self._check_entry(real, above)
            listing = list_folder(path, leads_on)
        except (UnreadableFile, OSError) as error:
            cause = explain(path, error) if isinstance(error, OSError) else error
            task = unreadable(path, "task", outer, cause)
            self.asked_for.update([task.id] if whole or leads_on else [])
            return task
        entered = enter(path, listing, outer)
        scope = self.scopes[path] = entered.scope
        self.warnings += entered.warnings
        # As setups they block the folder, which must not run without its `never`.
        broken = [unreadable(file, "setup", scope, error) for file, error in entered.unread]
        is_named = parts in self.wanted or bool(leads_on)
        if not is_named and scope.settings().on_request and not outer.settings().on_request:
            self.accounts.append(Remark(scope.id_of(path), "It runs only when it is named."))
            return Folder(scope.id_of(path))
        setups = broken + self._read(listing.special["setup"], "setup", scope)
        entries = [*listing.tasks, *listing.folders]
        if not whole and not for_chain:
            entries = _towards(entries, leads_on, with_earlier=scope.chain is not None)
        subfolders = set(listing.folders)
        tasks = self._read([each for each in entries if each not in subfolders], "task", scope)
        folders = []
        for entry in (each for each in entries if each in subfolders):
            if entry.name not in leads_on and (held := _holds_no_tasks(entry, scope)):
                self.passed_over.append(Remark(scope.id_of(entry), f"It holds {held}."))
                continue
            # A chain that passes through a folder on its way to a later one needs all of it.
            passing = for_chain or (scope.chain is not None and entry != entries[-1])
            found = self.folder(entry, scope, (*above, real), for_chain=passing)
            if isinstance(found, Folder):
                folders.append(found)
            else:
                tasks.append(found)
        teardowns = self._read(listing.special["teardown"], "teardown", scope)
        self.asked_for.update(task.id for task in broken if whole)
        self._pass_over(listing.others, scope, whole=whole)
        for file in (*listing.tasks, *listing.others):
            if name := nearly_special(file):
                message = (
                    f'It is not read as {name}. If it should be, name it "{name}{file.suffix}".'
                )
                self._warn(scope.id_of(file), [message])
        layers = [rules.layer for _, rules in entered.rules]
        folder = Folder(
            scope.id_of(path),
            scope.opens(*layers) if parts else opening(scope.layers, scope.overrides),
            tuple(setups),
            tuple(tasks),
            tuple(folders),
            tuple(teardowns),
        )
        for id, rules in entered.rules:
            self._warn(id, unmatched_cases(rules.layer, folder.items()) if whole else ())
            self._warn(id, platform_hints(rules.prose, list(folder.items())))
        return folder

    def _is_wanted(self, parts: Parts) -> bool:
        return any(parts[:depth] in self.wanted for depth in range(len(parts) + 1))

    def _check_entry(self, real: Path, above: tuple[Path, ...]) -> None:
        if any(folder.is_relative_to(real) for folder in above):
            raise UnreadableFile("this is a link loop: it leads to a folder above it. Remove it.")
        if len(above) > limits.FOLDER_DEPTH:
            raise UnreadableFile(
                f"folders are nested past the limit of {limits.FOLDER_DEPTH} deep. Move it up."
            )
        self.visits[real] += 1
        if self.visits[real] > limits.FOLDER_VISITS:
            raise UnreadableFile(
                f"links lead to this folder over the limit of {limits.FOLDER_VISITS} times. "
                "Remove some of them."
            )

    def _read(self, files: Iterable[Path], kind: Kind, scope: Scope) -> list[Task]:
        tasks: list[Task] = []
        for file in files:
            read, id = read_tasks(file, kind, scope), scope.id_of(file)
            tasks += read.tasks
            self._warn(id, read.warnings)
            self.accounts += [Remark(id, line) for line in read.account]
            self.read.add(id)
            self.data_files |= read.data_files
            if self._is_wanted(scope.parts_of(file)):
                self.asked_for.update(task.id for task in read.tasks)
        return tasks

    def _pass_over(self, files: Iterable[Path], scope: Scope, *, whole: bool) -> None:
        for file in files:
            if whole:
                self.passed_over.append(Remark(scope.id_of(file), _UNKNOWN_FORMAT))
            if name := special_name(file):
                self._warn(scope.id_of(file), [f"It is not read as {name}. {_UNKNOWN_FORMAT}"])

    def _warn(self, id: str, messages: Iterable[str]) -> None:
        self.warnings += [Remark(id, message) for message in messages]


def _towards(entries: list[Path], names: set[str], *, with_earlier: bool) -> list[Path]:
    """The entries with these names and, in a chain, whatever runs before the last of them."""
    chosen = [index for index, entry in enumerate(entries) if entry.name in names]
    if with_earlier and chosen:
        return entries[: chosen[-1] + 1]
    return [entries[index] for index in chosen]


def _holds_no_tasks(folder: Path, scope: Scope) -> str:
    """What it holds instead, in formats that would be taken for tasks."""
    if os.path.lexists(folder / "journal.jsonl"):
        return "a run's reports"
    if folder == Path(os.path.normpath(scope.project / scope.settings().cache_dir)):
        return "recordings"
    return "procedures" if folder == scope.procedures.folder else ""
