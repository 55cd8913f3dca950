"""Carries jobs out in this process, and holds the screens that they leave open."""

from dataclasses import replace
from itertools import count

from taskwalk.errors import StepError
from taskwalk.results.events import Said
from taskwalk.running.items.equipment import Equipment
from taskwalk.running.items.foreground import late_crash
from taskwalk.running.items.item import ItemRun
from taskwalk.running.items.jobs import Done, Job
from taskwalk.running.items.stages import Stage, after_setup
from taskwalk.running.watching.native_watch import NativeWatch


class LocalWorker:
    def __init__(self, equipment: Equipment, name: str = "") -> None:
        self.name, self._equipment = name, equipment
        self._stages: dict[int, Stage] = {}
        self._numbers = count(1)
        self._last = ""

    def run(self, job: Job) -> Done:
        item, start = ItemRun(job, self._equipment), job.start
        self._last = job.task.id
        stage = self.take_stage(job)
        if stage and not self._equipment.stages.fits(job.task, stage):
            stage.close()
            job = replace(job, start=replace(start, remembered=stage.remembered))
            item, stage = ItemRun(job, self._equipment), None
        result = item.run(stage)
        if item.stage is None:
            return Done(result, start)
        if result.outcome == "passed" and (crash := self._late_crash(job, item.stage)):
            result = result.model_copy(update={"outcome": "failed", "reason": crash})
        if job.task.kind == "setup":
            try:
                # Also after a setup that broke off: its teardown may need the sign-in.
                start = after_setup(job.task, start, item.stage)
            except StepError as error:
                if result.outcome == "passed":
                    result = result.model_copy(update={"outcome": "error", "reason": str(error)})
        self._stages[number := next(self._numbers)] = item.stage
        return Done(result, start, number)

    def take_stage(self, job: Job) -> Stage | None:
        """The screen that the job goes on from, which is now the caller's to close."""
        return self._stages.pop(job.stage) if job.stage else None

    def _late_crash(self, job: Job, stage: Stage) -> str:
        if not isinstance(stage.watch, NativeWatch) or self._equipment.stop.signals:
            return ""
        return late_crash(stage.watch, job.task.settings.reaction_time)

    def close_stage(self, stage: int) -> None:
        # After a second signal, the browser is killed whole.
        if self._equipment.stop.signals < 2:
            self._stages.pop(stage).close()

    def close(self) -> None:
        try:
            self._equipment.stages.close(at_once=self._equipment.stop.signals > 1)
        finally:
            if problem := self._equipment.darkroom.close():
                self._equipment.emit(Said(id=self._last, text=problem))
