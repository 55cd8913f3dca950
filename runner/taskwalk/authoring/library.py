"""Finds the shell's tasks by the names that a person types."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from taskwalk.authoring.live import Live
from taskwalk.errors import UsageError, did_you_mean
from taskwalk.plan.build import build_plan
from taskwalk.plan.limits import FOLDER_DEPTH
from taskwalk.plan.listing import list_folder
from taskwalk.plan.model import Plan
from taskwalk.running.masking import secrets_of
from taskwalk.running.runs.scans import Transcriber


@dataclass
class Library:
    live: Live
    root: Path | None
    flags: Mapping[str, object]

    def files(self) -> dict[str, Path]:
        """By their paths from the shell's folder. No file is read."""
        home = self.live.task_folder
        return {file.relative_to(home).as_posix(): file for file in _tasks_in(home, FOLDER_DEPTH)}

    def file(self, name: str) -> Path:
        """A name may leave out its folders and its ending, where just one file then fits."""
        files, wanted = self.files(), _key(name.strip("\"'").replace("\\", "/"))
        if not wanted:
            raise UsageError('Name a task. "/list" shows them.')
        whole = [one for one in files if wanted in (_key(one), _key(one.rpartition(".")[0]))]
        last = [one for one, file in files.items() if wanted in (_key(file.name), _key(file.stem))]
        if len(fits := whole or last) > 1:
            names = ", ".join(fits)
            raise UsageError(f'Several tasks are called "{name}": {names}. Give the whole name.')
        if not fits:
            hint = did_you_mean(name, (file.stem for file in files.values()))
            raise UsageError(f'There is no task "{name}".{hint}')
        return files[fits[0]]

    def plan(self, path: Path) -> Plan:
        project = self.live.project
        plan = build_plan(
            [path],
            project=project.folder,
            root=self.root,
            flags=self.flags,
            environ=self.live.environ,
            transcribe=Transcriber(project.folder, project.models, False),
        )
        secrets_of(plan, project.secrets)
        return plan


def _key(name: str) -> str:
    """The name that was given to /create finds the file that it became."""
    return "_".join(name.casefold().replace("-", " ").split())


def _tasks_in(folder: Path, depth: int) -> Iterator[Path]:
    try:
        listing = list_folder(folder)
    except OSError:
        return
    yield from listing.tasks
    for inner in (one for one in listing.folders if depth and not one.is_symlink()):
        yield from _tasks_in(inner, depth - 1)
