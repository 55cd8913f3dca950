"""Holds one screen open, and runs steps on it as they come, by a run's own ladder and guards."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from datetime import date
from functools import partial
from itertools import count
from pathlib import Path
from typing import Self

from PIL import Image

from taskwalk.agent.models import Models
from taskwalk.authoring.boundary import Boundary, Stopped, Unready
from taskwalk.authoring.live_task import LiveTask
from taskwalk.authoring.session_folders import new_session_folder
from taskwalk.authoring.surroundings import Surroundings
from taskwalk.errors import capitalised
from taskwalk.plan.layers import read_environment
from taskwalk.plan.model import Plan, Step, Task
from taskwalk.plan.unwritten import plan_unwritten
from taskwalk.results.attempts import BROKEN
from taskwalk.results.events import Listener
from taskwalk.results.folder import LOG
from taskwalk.results.model import Finding, ItemResult, Outcome, StepResult, Usage
from taskwalk.running.items.equipment import Equipment
from taskwalk.running.items.jobs import Start
from taskwalk.running.items.stages import ItemOverseer, Stage, go_to_start
from taskwalk.running.items.step import Stepper
from taskwalk.running.learning.model_guards import Confirm
from taskwalk.running.masking import presentable, secrets_of
from taskwalk.running.project import Project
from taskwalk.running.runs.app_process import App
from taskwalk.running.values import built_in, new_unique
from taskwalk.running.watching.capture import capture
from taskwalk.running.watching.film import Film
from taskwalk.screens import Drivers
from taskwalk.secrets import Secrets
from taskwalk.ui.snapshot import Snapshot


class Live:
    """One thread at a time may use it. Only `interrupt` is for the others."""

    def __init__(
        self,
        folder: Path | None = None,
        *,
        settings: Mapping[str, object] | None = None,
        front_matter: Mapping[str, object] | None = None,
        root: Path | None = None,
        workspace: Path = Path("agent_workspace"),
        listener: Listener = lambda event: None,
        confirm: Confirm | None = None,
        log_level: str = "INFO",
    ) -> None:
        """Opens no screen yet. `settings` count as flags do. Raises `UsageError`."""
        home = Path.cwd()
        folder = folder or root or (Path("tasks") if (home / "tasks").is_dir() else None)
        self.task_folder = home / (folder or "tasks")
        """Where a task is saved, if it is to run as it has here."""
        self.environ = read_environment(home)
        self.project = Project(home, Secrets(self.environ), Models(self.environ))
        self._place = partial(
            plan_unwritten,
            folder,
            project=home,
            root=root,
            flags=settings or {},
            environ=self.environ,
            front_matter=front_matter or {},
        )
        self.unwritten = self._place()
        self._admit(self.unwritten.plan)
        self.folder = new_session_folder(workspace)
        """Where the pictures are. The paths in results start here."""
        self.stop = Boundary(self.folder / LOG, self.project.secrets, log_level)
        self._app = App(home)
        self._built_in, self._listener, self._numbers = dict[str, str](), listener, count(1)
        self._equipment = Equipment.of(
            self.project,
            self.folder,
            built_in=self._built_in,
            drivers=Drivers(self.environ),
            ensure_app=self._app.ensure,
            stop=self.stop,
            emit=lambda event: listener(presentable(event, self.project.secrets)),
            confirm=confirm,
        )
        self._around: Surroundings | None = None
        self._current: LiveTask | None = None
        self.setups: list[ItemResult] = []
        """Of the last start."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def oversee(self, overseer: ItemOverseer) -> None:
        """It is told of every action from the next start on."""
        stages = replace(self._equipment.stages, overseer=overseer)
        self._equipment = replace(self._equipment, stages=stages)

    def _admit(self, plan: Plan) -> None:
        secrets_of(plan, self.project.secrets)
        for task in plan.items():
            self.project.models.named(task.settings)

    @property
    def is_open(self) -> bool:
        return self._current is not None

    @property
    def task(self) -> Task:
        """Its settings, rules and phrases are those that apply."""
        return self._current.task if self._current else self.unwritten.task

    @property
    def stepper(self) -> Stepper:
        return self._open().stepper

    def start(self, *, literal: bool = False) -> None:
        """Starts as a run of one task would: the teardowns that are due, the setups, a new screen.

        With `literal`, no step calls a model until the next start. Raises `Unready`.
        """
        self.unwritten = self._place()  # Its rules and phrases may have been edited.
        self.start_task(self.unwritten.plan, self.unwritten.task, literal=literal)

    def start_task(self, plan: Plan, task: Task, *, literal: bool = False) -> None:
        """For a task of a plan, with its recording. It runs none of its steps."""
        self.leave()
        self._admit(plan)
        self._built_in.update(built_in(date.today(), new_unique()))
        self._around = around = Surroundings(
            plan, task, self.project, self._equipment, self._listener
        )
        with self.stop.attending():
            handed = around.enter()
            self.setups, was_stopped = around.results("setup"), self.stop.signals
        if not handed:
            raise Stopped() if was_stopped else _unready(self.setups, around.results("task")[0])
        if literal:
            task = replace(task, settings=task.settings.model_copy(update={"engine": "literal"}))
        self._begin(task, *handed)

    def go_on(self, task: Task) -> None:
        """With the next task of a chain, on the same screen."""
        current, self._current = self._open(), None
        self._begin(task, current.start.entering(task.opens), current.stage)

    def _begin(self, task: Task, start: Start, stage: Stage | None) -> None:
        equipment, number = self._equipment, next(self._numbers)
        folder = self.folder / ("steps" if number == 1 else f"steps_{number}")
        with ExitStack() as unless_open, self.working():
            if stage and not equipment.stages.fits(task, stage):
                stage.close()
                start, stage = replace(start, remembered=stage.remembered), None
            stage = stage or equipment.stages.clean(task, start, False)
            unless_open.callback(stage.close)
            actor = equipment.stages.actor(task, start, stage)
            stepper, film = equipment.stepper(actor, stage.remembered, folder, []), None
            if task.settings.record:
                film = Film(actor.watch, actor.secrets, equipment.darkroom, self.folder, folder)
                actor.film = film.take
            go_to_start(actor, start, stage)
            self._current = LiveTask(task, start, stage, stepper, film)
            unless_open.pop_all()

    def _open(self) -> LiveTask:
        if self._current is None:
            self.start()
        assert self._current
        return self._current

    def do(self, step: Step | str, later: Sequence[Step] = ()) -> StepResult:
        """One that was stopped is `not_run`. Raises only `Unready`, where it had to start first."""
        step, current = Step(step) if isinstance(step, str) else step, self._open()
        number = len(current.steps) + 1
        planned = StepResult(
            number=number, action=step.action, expected=step.expected, place=step.place
        )
        result = self._run(step, planned, partial(current.stepper.run, step, planned, later))
        current.steps.append(result)
        return result

    def ensure(self, precondition: str) -> StepResult:
        current = self._open()
        planned = StepResult(number=len(current.preconditions) + 1, expected=precondition)
        result = self._run(
            Step(precondition), planned, partial(current.stepper.precondition, planned)
        )
        current.preconditions.append(result)
        return result

    def _run(self, step: Step, planned: StepResult, work: Callable[[], StepResult]) -> StepResult:
        current = self._open()
        try:
            with self.working():
                self.take_in(step)
                result = work()
                if current.film:
                    current.film.take()
        except Unready as broken:
            result = planned.model_copy(update={"outcome": broken.outcome, "reason": str(broken)})
        if result.outcome in BROKEN:
            self._equipment.darkroom.wait()
        result = result.model_copy(update={"reason": capitalised(result.reason)})
        return presentable(result, self.project.secrets)

    def take_in(self, step: Step) -> None:
        """The guards ask what the tester has written, and here that grows step by step."""
        current = self._open()
        if current.task.file == self.unwritten.task.file:
            # A session has no end that a limit on a task's model calls could stand for.
            current.stepper.agent.usage = Usage()
        current.take_in(step, self.unwritten.procedures)

    def play(
        self, steps: Sequence[Step | str], each: Callable[[StepResult], None] = lambda _: None
    ) -> ItemResult:
        """On the screen as it is, up to the first step that doesn't pass. Ends with `finish`."""
        whole = [Step(one) if isinstance(one, str) else one for one in steps]
        for place, step in enumerate(whole):
            each(result := self.do(step, whole[place + 1 :]))
            if result.outcome not in ("passed", "skipped"):
                break
        return self.finish()

    def finish(self) -> ItemResult:
        """The verdict on every step since the start, by the rules for the end of a task."""
        current = self._open()
        result = current.result(*(current.first_trouble() or self.ending()))
        return presentable(result, self.project.secrets)

    def findings(self) -> list[Finding]:
        """What the steps since the start have read for the report."""
        return presentable(self.stepper.performer.findings, self.project.secrets)

    def ending(self) -> tuple[Outcome, str]:
        """What only the end of a task shows, though each of its steps has passed."""
        current = self._open()
        try:
            with self.working():
                outcome, reason = current.ending()
        except Unready as broken:
            return broken.outcome, str(broken)
        return outcome, self.project.secrets.mask(reason)

    @property
    def latest(self) -> Snapshot | None:
        """The last snapshot that anything took. It costs nothing, and holds secrets unmasked."""
        return self._current.stage.watch.latest if self._current else None

    def snapshot(self) -> Snapshot:
        """A new one, with secrets unmasked. Raises `Unready`."""
        watch = self._open().stage.watch
        with self.working():
            return watch.look()

    def picture(self) -> Image.Image | None:
        """With secrets painted over, or None where no such picture can be had. Raises `Unready`."""
        watch = self._open().stage.watch
        with self.working():
            return capture(watch, self.project.secrets)

    def give_secret(self, name: str, value: str) -> None:
        """From now on `${secret:NAME}` types it, and it is masked. It is kept only in memory."""
        self.project.secrets.give(name, value)

    def interrupt(self) -> None:
        """From another thread: stops the step that is running, as Ctrl-C does."""
        self.stop.interrupt()

    def working(self) -> AbstractContextManager[None]:
        """For work on `stepper`. Whatever goes wrong inside leaves it as `Unready`."""
        return self.stop.working(self.task.settings.task_timeout)

    def leave(self) -> list[ItemResult]:
        """Closes the screen and runs the teardowns, whose results it gives."""
        current, around, self._current, self._around = self._current, self._around, None, None
        with self.stop.attending(), ExitStack() as owed:
            if around:
                owed.callback(around.leave)
            if current:
                owed.callback(current.stage.close)
                if current.film:
                    current.film.finish()
        return around.results("teardown") if around else []

    def close(self) -> None:
        with ExitStack() as owed:
            owed.callback(self._app.close, at_once=False)
            owed.callback(self._equipment.darkroom.close)
            owed.callback(self._equipment.stages.close, at_once=False)
            self.leave()


def _unready(setups: Sequence[ItemResult], task: ItemResult) -> Unready:
    if not (broken := next((one for one in setups if one.outcome in BROKEN), None)):
        return Unready(task.reason, task.outcome)
    reason = "The setup {setup} did not pass. {reason}"
    return Unready(reason.format(setup=broken.id, reason=broken.reason), broken.outcome)
