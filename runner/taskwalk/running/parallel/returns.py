"""Keeps the files that come back from a cluster, and only where they belong."""

import os
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.recordings import store
from taskwalk.recordings.experience import Shelf
from taskwalk.recordings.model import Recording
from taskwalk.recordings.names import SUFFIX
from taskwalk.results.attempts import folder_of
from taskwalk.results.folder import inside
from taskwalk.running.items.jobs import Job
from taskwalk.running.parallel.messages import File, Learned, Recorded


def place(name: str, job: Job, run_folder: Path) -> Path | None:
    """None outside the job's own folder."""
    return inside(run_folder, name) if name.startswith(f"{folder_of(job.planned)}/") else None


def keep(message: File | Recorded | Learned, job: Job, run_folder: Path, project: Path) -> None:
    if isinstance(message, Recorded):
        _keep_recording(message, job, project)
    elif isinstance(message, Learned):
        shelf = Shelf(project / job.task.settings.cache_dir, lambda problem: None)
        for lesson in message.added:
            shelf.add(lesson)
        for gone in shelf.named(message.removed & shelf.names()):
            shelf.remove(gone.path)
    elif path := place(message.name, job, run_folder):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(message.data)
        except OSError as error:
            raise StepError(f"{path} could not be written: {error.strerror}.") from None
    else:
        raise StepError(
            f"The worker's file \"{message.name}\" is not this task's, and was not kept."
        )


def _keep_recording(message: Recorded, job: Job, project: Path) -> None:
    path, name = Path(os.path.normpath(message.path)), job.task.id
    home = os.path.normpath(project / job.task.settings.cache_dir)
    if not (path.is_relative_to(home) and path.suffix == SUFFIX):
        raise StepError(f"The worker's recording {path} is not in {home}, and was not kept.")
    store.save(path, message.recording or Recording(task=name, steps=()))
    store.propose(path, message.proposal.steps if message.proposal else (), name)
