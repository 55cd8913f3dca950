"""The runner's end of one worker. A worker that is lost costs its job an error, and is replaced."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from taskwalk.errors import StepError, TaskwalkError
from taskwalk.results.attempts import with_files, with_step
from taskwalk.results.events import Said, StepFinished, StepStarted
from taskwalk.results.model import ItemResult
from taskwalk.running.items.jobs import Done, Job
from taskwalk.running.items.sites import Sites
from taskwalk.running.parallel import messages as m
from taskwalk.running.parallel import returns
from taskwalk.running.parallel.handover import Handover
from taskwalk.running.parallel.line import Line, Lost
from taskwalk.running.parallel.parcel import portable
from taskwalk.running.runs.runner import Run
from taskwalk.running.stopping import Aborted

log = logging.getLogger(__name__)

_POLL = 0.1
_TRIES = 3
_START_SECONDS = 120
_GRACE = 15
"""How long past a limit or a signal a worker may take to end its job by itself."""


@dataclass(frozen=True)
class Post:
    """Where a worker stands."""

    name: str
    devices: Mapping[str, str]
    """By platform."""
    connect: Callable[[], Line]
    """Gives a line to a new process, which has been sent its briefing."""
    base: Path | None
    """Where a parcel's names start. None on this machine."""


class RemoteWorker:
    def __init__(self, post: Post, run: Run) -> None:
        self.name, self._post, self._run = post.name, post, run
        self._line: Line | None = None
        self._stages: dict[int, int] = {}
        """The present process's numbers, by those that the lifecycle was given."""
        self._numbers = count(1)
        self._signals = 0
        self._so_far: ItemResult | None = None
        self._step = 0

    def prepare(self) -> None:
        """Before it takes a unit, which a worker that is ready sooner may then have instead."""
        with suppress(Lost):
            self._ready()

    def run(self, job: Job) -> Done:
        self._so_far, self._step = job.planned, 0
        try:
            line = self._ready()
        except Lost as lost:
            self._run.dispatcher.halt(f"The run stopped, because {self.name} {lost}.")
            return Done(job.planned, job.start)  # It is `not_run`, so --resume will run it.
        if job.stage and job.stage not in self._stages:
            return self._lost(job, "The screen that it goes on from was lost with its worker.")
        try:
            done = self._carry_out(job, line)
        except Lost as lost:
            log.warning("%s %s, in %s", self.name, lost, job.task.id)
            self.close(at_once=True)
            return self._lost(job, f"The worker that ran it {lost}.")
        if done.stage:
            self._stages[stage := next(self._numbers)] = done.stage
        return Done(self._pictured(done.result, job), done.start, done.stage and stage)

    def close_stage(self, stage: int) -> None:
        if self._line and stage in self._stages:
            self._line.send(m.encode(m.CloseStage(self._stages.pop(stage))))

    def close(self, *, at_once: bool = False) -> None:
        line, self._line, self._stages, self._signals = self._line, None, {}, 0
        if line:
            line.close(at_once=at_once)

    def _ready(self) -> Line:
        if self._line:
            try:
                while message := self._receive(self._line, 0):
                    self._heed(message, None)
                return self._line
            except Lost as lost:
                log.warning("%s %s, between two jobs", self.name, lost)
                self.close(at_once=True)
        for _ in range(_TRIES - 1):
            with suppress(Lost):
                return self._start()
        return self._start()

    def _start(self) -> Line:
        deadline = time.monotonic() + _START_SECONDS
        try:
            line = self._line = self._post.connect()
            while not isinstance(message := self._receive(line, _POLL), m.Ready):
                self._heed(message, None)
                if time.monotonic() > deadline:
                    raise Lost(f"did not start within {_START_SECONDS} seconds")
            if message.problem:
                raise Lost(f"could not start: {message.problem.rstrip('.')}")
            return line
        except (Lost, OSError) as trouble:
            log.warning("%s did not start: %s", self.name, trouble)
            self.close(at_once=True)
            raise trouble if isinstance(trouble, Lost) else Lost("could not start") from None

    def _carry_out(self, job: Job, line: Line) -> Done:
        task, stop = job.task, self._run.stop
        if device := self._post.devices.get(task.settings.platform):
            task = replace(task, settings=task.settings.model_copy(update={"device": device}))
        task = portable(task, self._run.project.folder) if self._post.base else task
        stage = self._stages.pop(job.stage) if job.stage else None
        line.send(m.encode(replace(job, task=task, stage=stage), self._post.base))
        deadline = time.monotonic() + job.seconds + _GRACE
        while not isinstance(message := self._receive(line, _POLL), Done):
            self._heed(message, job)
            if stop.signals > self._signals:
                self._signals = stop.signals
                line.send(m.encode(m.Signals(self._signals)))
                if task.kind != "teardown":
                    deadline = min(deadline, time.monotonic() + _GRACE)
            if time.monotonic() > deadline:
                raise Lost("stopped answering, and was ended")
        return message

    def _receive(self, line: Line, seconds: float) -> object:
        if self._run.stop.signals > 1:
            self.close(at_once=True)
            raise Aborted
        data = line.receive(seconds)
        return m.decode(data, self._post.base) if data else None

    def _heed(self, message: object, job: Job | None) -> None:
        emit = self._run.events.emit
        match message:
            case m.Logged(level, text):
                log.log(level, "%s: %s", self.name, text)
            case m.Question():
                # Starting the app takes long, and a signal must get through meanwhile.
                threading.Thread(
                    target=self._answer, args=[message, self._line], daemon=True
                ).start()
            case StepStarted():
                self._step = message.number
                emit(message)
            case StepFinished(step=step) if self._so_far:
                # A cluster's pictures come when the job ends.
                if self._post.base:
                    step = step.model_copy(update={"screenshot": None, "log": None})
                self._so_far, self._step = with_step(self._so_far, step), 0
                emit(message.model_copy(update={"step": step}))
            case Said():
                emit(message)
            case m.File() | m.Recorded() | m.Learned() if job:
                try:
                    returns.keep(message, job, self._run.folder, self._run.project.folder)
                except StepError as error:
                    emit(Said(id=job.task.id, text=str(error)))

    def _answer(self, question: m.Question, line: Line) -> None:
        project = self._run.project
        try:
            if question.about == "spending":
                value: object = project.models.spend(*question.arguments)
            else:
                settings, url = question.arguments
                url = Handover(project.secrets, (), Sites(), project.folder).unpacked(url)
                value = project.secrets.mask(self._run.app.ensure(settings, url))
            answer = m.Answer(question.number, value)
        except (TaskwalkError, OSError) as error:
            answer = m.Answer(question.number, problem=project.secrets.mask(str(error)))
        line.send(m.encode(answer))

    def _lost(self, job: Job, reason: str) -> Done:
        result, broken = self._so_far or job.planned, {"outcome": "error", "reason": reason}
        if self._step:
            result = with_step(result, result.steps[self._step - 1].model_copy(update=broken))
        # The first thing that went wrong decides the outcome.
        if step := next((one for one in result.steps if one.outcome == "failed"), None):
            broken = {"outcome": "failed", "reason": f"Step {step.number}: {step.reason}"}
        return Done(self._pictured(result.model_copy(update=broken), job), job.start)

    def _pictured(self, result: ItemResult, job: Job) -> ItemResult:
        def if_here(name: str) -> str | None:
            path = returns.place(name, job, self._run.folder)
            return name if path and path.is_file() else None

        own = {name: getattr(job.planned, name) for name in ("id", "report", "attempt")}
        return with_files(result.model_copy(update=own), if_here)
