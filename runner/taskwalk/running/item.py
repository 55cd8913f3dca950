"""Runs the preconditions and steps of one task, setup or teardown, on a screen that it is given."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from taskwalk.agent.tools import Toolbox
from taskwalk.errors import TaskwalkError
from taskwalk.plan.model import Task
from taskwalk.results.events import ENDED_FIRST, Listener, StepFinished, StepStarted
from taskwalk.results.model import ItemResult, Outcome, StepResult
from taskwalk.running.ladder import Ladder
from taskwalk.running.script import Performer
from taskwalk.running.stages import Stage, Stages, Start, go_to_start
from taskwalk.running.stopping import Interrupted, Stop

T = TypeVar("T")
log = logging.getLogger(__name__)

_UNEXPECTED = "taskwalk itself broke here. The details are in run.log."
_TRY_CHAIN = (
    " This task started afresh, and its screen differed from the one that the setup left. "
    'To go on from that screen, set "chain: true".'
)


@dataclass(frozen=True)
class Means:
    """What every item of a run is run with."""

    stages: Stages
    tools: Toolbox
    stop: Stop
    emit: Listener
    folder: Path


class ItemRun:
    def __init__(self, task: Task, planned: ItemResult, means: Means) -> None:
        self._task, self._planned, self._means = task, planned, means
        self._preconditions, self._steps = list(planned.preconditions), list(planned.steps)
        self._ending: tuple[Outcome, str] | None = None
        self._ladder: Ladder | None = None
        self._started_apart = False
        self.stage: Stage | None = None

    def run(self, start: Start, stage: Stage | None) -> ItemResult:
        """With no stage, it opens a clean one. Whoever calls closes `self.stage`."""
        began, self.stage = time.monotonic(), stage
        picture = None
        try:
            self._guarded(lambda: self._open(start))
            if self._ladder:
                self._run_steps(self._ladder)
                picture = self._guarded(self._ladder.last_picture)
        except Interrupted:
            self._end("not_run", ENDED_FIRST)
        outcome, reason = self._ending or ("passed", "")
        return self._planned.model_copy(
            update={
                "outcome": outcome,
                "reason": reason,
                "verified": bool(self._ladder and self._ladder.verified),
                "seconds": round(time.monotonic() - began, 3),
                "preconditions": tuple(self._preconditions),
                "steps": tuple(self._steps),
                "findings": tuple(self._ladder.performer.findings) if self._ladder else (),
                "screenshot": picture,
            }
        )

    def _open(self, start: Start) -> None:
        stages = self._means.stages
        self.stage = self.stage or stages.clean(self._task, start)
        actor = stages.actor(self._task, start, self.stage)
        folder = self._means.folder / Path(self._planned.report).parent
        self._ladder = Ladder(Performer(actor, self._means.tools, self.stage.remembered), folder)
        self._started_apart = go_to_start(actor, start, self.stage)

    def _run_steps(self, ladder: Ladder) -> None:
        task = self._task
        for place, planned in enumerate(self._preconditions):
            if self._goes_on():
                result = self._guarded(partial(ladder.precondition, planned)) or planned
                self._preconditions[place] = result
                if result.outcome in ("failed", "error"):
                    said = f"The precondition “{planned.expected}” was not met"
                    self._end("blocked", f"{said}: {_lower(result.reason)}", hint=True)
        for place, step in enumerate(task.steps):
            if not self._goes_on():
                return
            planned = self._steps[place]
            self._means.emit(StepStarted(id=task.id, number=planned.number))
            running = partial(ladder.run, step, planned, is_last=place == len(task.steps) - 1)
            result = self._guarded(running) or _broken(planned)
            self._steps[place] = result.model_copy(update={"reason": _upper(result.reason)})
            self._means.emit(StepFinished(id=task.id, step=self._steps[place]))
            if result.outcome in ("failed", "error"):
                on_screen = result.outcome == "failed" or result.how != planned.how
                self._end(
                    result.outcome, f"Step {result.number}: {_lower(result.reason)}", on_screen
                )

    def _goes_on(self) -> bool:
        return self._ending is None or self._task.kind == "teardown"

    def _guarded(self, work: Callable[[], T]) -> T | None:
        """The one boundary at which the unexpected becomes an `error`."""
        try:
            with self._means.stop.interruptible(is_teardown=self._task.kind == "teardown"):
                return work()
        except TaskwalkError as error:
            self._end("error", f"{_upper(str(error)).rstrip('.')}.")
        except OSError as error:
            log.exception("%s", self._task.id)
            self._end("error", f"{error.filename or 'A file'} could not be used: {error.strerror}.")
        except Exception:
            log.exception("%s", self._task.id)
            self._end("error", _UNEXPECTED)
        return None

    def _end(self, outcome: Outcome, reason: str, hint: bool = False) -> None:
        """The first thing that goes wrong decides the outcome."""
        advice = (
            _TRY_CHAIN if hint and self._started_apart and self._task.kind != "teardown" else ""
        )
        self._ending = self._ending or (outcome, reason + advice)


def _broken(planned: StepResult) -> StepResult:
    return planned.model_copy(update={"outcome": "error", "reason": _UNEXPECTED})


def _upper(text: str) -> str:
    return (
        text if text.startswith(("http", "taskwalk", "helpers/")) else text[:1].upper() + text[1:]
    )


def _lower(text: str) -> str:
    first = text.partition(" ")[0]
    return text[:1].lower() + text[1:] if first.istitle() else text
