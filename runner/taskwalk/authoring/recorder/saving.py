"""Saves the recorded steps as a task, and as its Python test."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from taskwalk.authoring.export import export
from taskwalk.authoring.passwords import guard_of
from taskwalk.authoring.recorder.take import Take
from taskwalk.authoring.saving import Exists, as_steps, save_task, stem_for, write_file
from taskwalk.running.runs.request import Request


@dataclass(frozen=True)
class Saved:
    title: str
    files: tuple[Path, ...]


def save_take(
    take: Take,
    title: str,
    front_matter: Mapping[str, object],
    *,
    as_python: bool,
    overwrite: bool,
) -> Saved:
    """Raises `Exists`, before anything is written, unless it may `overwrite`."""
    project, task = take.live.project, take.live.task
    test = project.folder / f"test_{stem_for(title)}.py"
    if as_python and test.exists() and not overwrite:
        raise Exists(test)
    file = save_task(
        task.file.parent,
        title,
        as_steps(take.steps.sentences),
        secrets=guard_of(project.secrets.values),
        front_matter=front_matter,
        overwrite=overwrite,
    )
    if not as_python:
        return Saved(title, (file,))
    source = export(Request([file], task.root, {}, (), None), test).source
    write_file(test, source.encode(), overwrite=overwrite)
    return Saved(title, (file, test))
