"""Runs the preconditions and steps of one task, setup or teardown."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from taskwalk.agent.transcript import TALK_FILES
from taskwalk.errors import StepError, TaskwalkError, capitalised, ended
from taskwalk.results.attempts import folder_of
from taskwalk.results.events import ENDED_FIRST, Said, StepFinished, StepStarted
from taskwalk.results.model import Evaluation, ItemResult, Outcome, StepResult, Usage, is_vetoed
from taskwalk.running.acting.act import Actor
from taskwalk.running.items.equipment import Equipment
from taskwalk.running.items.jobs import Job, Start
from taskwalk.running.items.stages import Stage, go_to_start
from taskwalk.running.items.step import Stepper
from taskwalk.running.ladder.evaluating import objection
from taskwalk.running.stopping import Interrupted, OutOfTime
from taskwalk.running.watching.capture import Shot, shoot
from taskwalk.running.watching.film import Film
from taskwalk.running.watching.trees import TREE_FILES

T = TypeVar("T")
log = logging.getLogger(__name__)

_TRACE = "trace.zip"
_LAST_LOOK = 3
_UNEXPECTED = "taskwalk itself broke here. The details are in run.log."
_TRY_CHAIN = (
    " This task started afresh, and its screen differed from the one that the setup left. "
    'To go on from that screen, set "chain: true".'
)


class ItemRun:
    def __init__(self, job: Job, equipment: Equipment) -> None:
        self._job, self._task, self._planned, self._equipment = (
            job,
            job.task,
            job.planned,
            equipment,
        )
        self._preconditions, self._steps = list(job.planned.preconditions), list(job.planned.steps)
        self._ending: tuple[Outcome, str] | None = None
        self._stepper: Stepper | None = None
        self._evaluation: Evaluation | None = None
        self._film: Film | None = None
        self._files: list[Path] = []
        self._started_apart = False
        self._running: StepResult | None = None
        self._folder = equipment.folder / folder_of(job.planned)
        self.stage: Stage | None = None

    def run(self, stage: Stage | None) -> ItemResult:
        """With no stage, it opens a clean one. Whoever calls closes `self.stage`."""
        began, self.stage = time.monotonic(), stage
        picture = trace = None
        filmed: dict[str, object] = {}
        try:
            is_in_time = self._work()
            if stepper := self._stepper:
                if is_in_time:
                    self._close(stepper)
                    picture = self._guarded(partial(stepper.last_picture, passed=not self._ending))
                trace = self._stop_trace(stepper)
                filmed = (self._guarded(self._film.finish) if self._film else None) or {}
        except Interrupted:
            self._end("not_run", ENDED_FIRST)
        outcome, reason = self._ending or ("passed", "")
        stepper = self._stepper
        return self._planned.model_copy(
            update={
                "outcome": outcome,
                "reason": reason,
                "verified": bool(stepper and stepper.verified),
                "seconds": round(time.monotonic() - began, 3),
                "preconditions": tuple(self._preconditions),
                "steps": tuple(self._steps),
                "findings": tuple(stepper.performer.findings) if stepper else (),
                "files": tuple(
                    one.relative_to(self._equipment.folder).as_posix() for one in self._files
                ),
                "debug_files": self._debug_files(),
                "evaluation": self._evaluation,
                "usage": stepper.agent.usage + stepper.evaluator.usage if stepper else Usage(),
                "screenshot": self._placed(picture),
                "trace": self._placed(trace),
                **filmed,
            }
        )

    def _debug_files(self) -> tuple[str, ...]:
        settings = self._task.settings
        patterns = [*TREE_FILES * settings.save_tree, *TALK_FILES * settings.save_conversation]
        found = {path for one in patterns for path in self._folder.glob(one)} - set(self._files)
        return tuple(sorted(path.relative_to(self._equipment.folder).as_posix() for path in found))

    def _work(self) -> bool:
        """Whether it ended within its time."""
        try:
            with self._equipment.stop.within(self._job.seconds):
                self._guarded(partial(self._open, self._job.start))
                if self._stepper:
                    self._run_preconditions(self._stepper)
                    self._run_steps(self._stepper)
                    self._evaluate(self._stepper)
        except OutOfTime:
            if self._job.seconds < self._task.settings.task_timeout:
                raise  # It is the run that has to end.
            self._ran_out_of_time()
            return False
        return True

    def _ran_out_of_time(self) -> None:
        seconds = self._task.settings.task_timeout
        reason = f"The {self._task.kind} reached its limit of {seconds:g} seconds (task_timeout)."
        if not (self._running and self._stepper):
            self._end("error", reason)
            return
        stepper, name, shot = self._stepper, f"step-{self._running.number}.jpg", None
        actor = stepper.performer.actor
        with suppress(OutOfTime), self._equipment.stop.within(_LAST_LOOK):
            shot = self._guarded(partial(_last_look, actor))
        if shot:
            self._guarded(partial(self._equipment.darkroom.save, shot, stepper.folder / name))
        cut = {
            "outcome": "error",
            "reason": reason,
            "did": tuple(stepper.performer.trace.did),
            "questions": tuple(stepper.body.questions.asked),
            "usage": stepper.agent.step_usage,
            "screenshot": self._placed(f"{stepper.folder.name}/{name}") if shot else None,
        }
        step = self._running.model_copy(update=cut)
        self._finish_step(step)
        self._end("error", _about(step))

    def _placed(self, path: str | None) -> str | None:
        """A stepper's paths start at its own folder. A later attempt's lies in the item's."""
        return str(folder_of(self._planned).parent / path) if path else None

    def _pictured(self, step: StepResult) -> StepResult:
        return step.model_copy(update={"screenshot": self._placed(step.screenshot)})

    def _open(self, start: Start) -> None:
        equipment = self._equipment
        self.stage = self.stage or equipment.stages.clean(self._task, start, self._job.is_followed)
        actor = equipment.stages.actor(self._task, start, self.stage)
        self._stepper = equipment.stepper(actor, self.stage.remembered, self._folder, self._files)
        if self._task.settings.record:
            self._film = Film(
                actor.watch, actor.secrets, equipment.darkroom, equipment.folder, self._folder
            )
            actor.film = self._film.take
        if self._task.settings.trace != "off":
            actor.watch.screen.start_trace()
        self._started_apart = go_to_start(actor, start, self.stage)

    def _stop_trace(self, stepper: Stepper) -> str | None:
        actor, wanted = stepper.performer.actor, self._task.settings.trace
        if wanted == "off":
            return None
        # A run that names a secret is refused beforehand, but a step may have read one since.
        is_kept = (wanted == "always" or self._ending) and not actor.secrets
        try:
            actor.watch.screen.stop_trace(stepper.folder / _TRACE if is_kept else None)
        except StepError:  # The screen has broken, and a step has said so.
            return None
        return f"{stepper.folder.name}/{_TRACE}" if is_kept else None

    def _run_preconditions(self, stepper: Stepper) -> None:
        for place, planned in enumerate(self._preconditions):
            if not self._goes_on():
                return
            result = self._guarded(partial(stepper.precondition, planned)) or planned
            self._preconditions[place] = self._pictured(result)
            if result.outcome in ("failed", "error"):
                said = f"The precondition “{planned.expected}” was not met"
                self._end("blocked", f"{said}: {_lower(result.reason)}", hint=True)
        # What lies below such a setup would run without what it stands for.
        only_assumed = not self._steps and all(p.outcome == "skipped" for p in self._preconditions)
        if self._task.kind == "setup" and only_assumed:
            self._end("error", "Nothing in this setup could be carried out or checked.")

    def _run_steps(self, stepper: Stepper) -> None:
        task = self._task
        is_borne = False
        for place, step in enumerate(task.steps):
            if not (self._goes_on() or is_borne):
                return
            planned = self._running = self._steps[place]
            self._equipment.emit(StepStarted(id=task.id, number=planned.number))
            ran = self._guarded(partial(stepper.run, step, planned, task.steps[place + 1 :]))
            result = ran or planned.model_copy(update={"outcome": "error", "reason": _UNEXPECTED})
            self._running = None
            self._finish_step(self._pictured(result))
            if result.outcome in ("failed", "error"):
                on_screen = result.outcome == "failed" or result.how != planned.how
                self._end(result.outcome, _about(result), on_screen)
                is_borne = step.goes_on and ran is not None
            if self._film:
                self._guarded(self._film.take)

    def _evaluate(self, stepper: Stepper) -> None:
        if stepper.evaluator.scope != "task" or self._ending or stepper.unconfirmed:
            return
        self._evaluation = opinion = self._guarded(stepper.evaluate_task)
        if opinion and opinion.outcome != "passed":
            self._end(opinion.outcome, objection(opinion, "Every step"))

    def _finish_step(self, result: StepResult) -> None:
        result = result.model_copy(update={"reason": capitalised(result.reason)})
        self._steps[result.number - 1] = result
        self._equipment.emit(
            StepFinished(id=self._task.id, step=result, attempt=self._planned.attempt)
        )

    def _close(self, stepper: Stepper) -> None:
        # A control is healed only if a later check is true.
        if stepper.unconfirmed:
            number, reason = stepper.unconfirmed
            failed = {"outcome": "failed", "how": "model", "reason": reason}
            self._finish_step(self._steps[number - 1].model_copy(update=failed))
            after = " Another control was tried in its place, but no later check bore that out."
            self._ending = "failed", _about(self._steps[number - 1]) + after
        judged = {"evaluation": self._evaluation, "steps": tuple(self._steps)}
        try:
            if self._ending is None:
                stepper.notebook.save()
                self._teach(stepper)
            elif is_vetoed(self._planned.model_copy(update=judged)):
                stepper.memory.unteach()
        except StepError as error:
            self._equipment.emit(Said(id=self._task.id, text=str(error)))

    def _teach(self, stepper: Stepper) -> None:
        is_literal = all((one.outcome, one.how) == ("passed", "literal") for one in self._steps)
        # It may ask at the terminal, where Ctrl-C must work. The task has passed all the same.
        with suppress(Interrupted), self._equipment.stop.interruptible(is_teardown=False):
            stepper.memory.teach(stepper.body.confirm, is_literal=is_literal)

    def _goes_on(self) -> bool:
        return self._ending is None or self._task.kind == "teardown"

    def _guarded(self, work: Callable[[], T]) -> T | None:
        """The one boundary at which the unexpected becomes an `error`."""
        try:
            with self._equipment.stop.interruptible(is_teardown=self._task.kind == "teardown"):
                return work()
        except TaskwalkError as error:
            self._end("error", ended(capitalised(str(error))))
        except OSError as error:
            log.exception("%s", self._task.id)
            self._end("error", f"{error.filename or 'A file'} could not be used: {error.strerror}.")
        except Exception:
            log.exception("%s", self._task.id)
            self._end("error", _UNEXPECTED)
        return None

    def _end(self, outcome: Outcome, reason: str, hint: bool = False) -> None:
        """The first thing that goes wrong decides the outcome."""
        points_to_chain = hint and self._started_apart and self._task.kind != "teardown"
        self._ending = self._ending or (outcome, reason + _TRY_CHAIN * points_to_chain)


def _last_look(actor: Actor) -> Shot | None:
    with suppress(StepError):
        return shoot(actor.watch, actor.secrets)
    return None


def _about(step: StepResult) -> str:
    return f"Step {step.number}: {_lower(step.reason)}"


def _lower(text: str) -> str:
    first = text.partition(" ")[0]
    return (
        text[:1].lower() + text[1:]
        if first in ("The", "A", "This", "Expected", "Nothing")
        else text
    )
