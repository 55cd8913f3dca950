"""Runs the setups above one task, hands that task's start over, and later runs the teardowns."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

from taskwalk.plan.model import Folder, Plan, Task
from taskwalk.results.events import Listener, Origin
from taskwalk.results.model import ItemResult, RunInfo
from taskwalk.running.items.equipment import Equipment
from taskwalk.running.items.jobs import Done, Job, Start
from taskwalk.running.items.local_worker import LocalWorker
from taskwalk.running.items.stages import Stage
from taskwalk.running.project import Project
from taskwalk.running.runs.dispatcher import Dispatcher
from taskwalk.running.runs.event_log import EventLog
from taskwalk.running.runs.first_event import first_event
from taskwalk.running.runs.lifecycle import Lifecycle, Scope
from taskwalk.running.runs.portions import Portion


class _Handover(LocalWorker):
    """Runs setups and teardowns. Of the task, it only keeps what that would start from."""

    handed: tuple[Start, Stage | None] | None = None

    def run(self, job: Job) -> Done:
        if job.task.kind != "task":
            return super().run(job)
        self.handed = job.start, self.take_stage(job)
        return Done(job.planned, job.start)


class Surroundings:
    def __init__(
        self, plan: Plan, task: Task, project: Project, equipment: Equipment, listener: Listener
    ) -> None:
        self._folders = list(_path_to(plan, task))
        # The folders are entered one by one, so the task comes in a folder that has nothing else.
        self._alone, self._task = Folder(self._folders[-1].id, tasks=(task,)), task
        portion, info = Portion(plan, plan), RunInfo(id="", started="")
        start = first_event(info, Origin(), portion, project, None)
        self._events = EventLog(start, None, None, [listener], project.secrets)
        dispatcher = Dispatcher(portion, start.items, self._events, equipment.stop, fail_fast=False)
        self._worker = _Handover(replace(equipment, emit=self._events.emit))
        self._lifecycle, self._owed = Lifecycle(dispatcher, self._worker), ExitStack()

    def enter(self) -> tuple[Start, Stage | None] | None:
        """With the setup's own screen, for a chain. None where the task is not to run."""
        outer = Scope()
        for folder in self._folders:
            scope = self._lifecycle.enter(folder, outer)
            self._owed.callback(self._lifecycle.tear_down, folder, scope)
            self._owed.callback(self._lifecycle.release, scope, outer)
            outer = scope
        self._lifecycle.run(self._alone, outer)
        return self._worker.handed

    def leave(self) -> None:
        self._owed.close()

    def results(self, kind: str) -> list[ItemResult]:
        items = (one for folder in self._folders for one in (*folder.setups, *folder.teardowns))
        ids = [self._task.id] if kind == "task" else [i.id for i in items if i.kind == kind]
        return [self._events.tally.item(one) for one in ids]


def _path_to(plan: Plan, task: Task) -> Iterator[Folder]:
    """The folders that hold a task, from its root down."""
    folders = plan.roots
    while holder := next((one for one in folders if any(t is task for t in one.items())), None):
        yield holder
        folders = holder.folders
