"""A cluster worker's copy of the project, and what is sent back from it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.plan.model import Task
from taskwalk.recordings import store
from taskwalk.recordings.experience import FOLDER, Shelf
from taskwalk.recordings.names import proposal_for
from taskwalk.results.attempts import files_of
from taskwalk.results.model import ItemResult
from taskwalk.running.parallel.messages import File, Learned, Parcel, Recorded
from taskwalk.secrets import Secrets


class Mirror:
    def __init__(self, home: Path, parcel: Parcel) -> None:
        self.base, self.run_folder = home.resolve() / "files", home / "run"
        self.project = self.base / parcel.project
        self.project.mkdir(parents=True)
        self._known: dict[Path, bytes | None] = {}
        self._lessons: dict[Path, set[str]] = {}
        for name, data in parcel.files.items():
            path = self.base / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            self._known[path] = data if path.suffix == ".yaml" else None
            if path.parent.parent.name == FOLDER:
                known = self._lessons.setdefault(path.parents[2], set())
                known.add(f"{path.parent.name}/{path.name}")

    def returns(
        self, task: Task, result: ItemResult, secrets: Secrets
    ) -> Iterator[File | Recorded | Learned]:
        for name in dict.fromkeys(files_of(result)):
            with suppress(OSError):  # The runner leaves out of the result what never came.
                yield File(name, (self.run_folder / name).read_bytes())
                (self.run_folder / name).unlink()
        if result.outcome == "passed":
            with suppress(StepError):
                yield from self._recorded(task, secrets)
        shelf = Shelf((self.project / task.settings.cache_dir).resolve(), lambda problem: None)
        before, now = self._lessons.get(shelf.cache_dir, set()), shelf.names()
        if now != before:
            self._lessons[shelf.cache_dir] = now
            added = tuple(one.lesson for one in shelf.named(now - before))
            yield Learned(added, frozenset(before - now))

    def _recorded(self, task: Task, secrets: Secrets) -> Iterator[Recorded]:
        from taskwalk.running.learning.notebook import Notebook
        from taskwalk.running.values import Values

        veil = Values(task, secrets, {}, {}).veil
        path = Notebook(task, self.project, veil, can_record=False).path
        paths = path.resolve(), proposal_for(path).resolve()
        now = {one: one.read_bytes() if one.is_file() else None for one in paths}
        if any(data != self._known.get(one) for one, data in now.items()):
            self._known |= now
            yield Recorded(paths[0], *map(store.load, paths))
