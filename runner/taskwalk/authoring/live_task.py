"""One task's time on a live screen: the steps that it has had so far, and the verdict on them."""

import time
from dataclasses import dataclass, field, replace

from taskwalk.plan.model import Step, Task
from taskwalk.plan.procedures import Procedures
from taskwalk.results.model import ItemResult, Outcome, StepResult, Usage
from taskwalk.running.items.foreground import late_crash
from taskwalk.running.items.jobs import Start
from taskwalk.running.items.stages import Stage
from taskwalk.running.items.step import Stepper
from taskwalk.running.ladder.evaluating import objection
from taskwalk.running.watching.film import Film
from taskwalk.running.watching.native_watch import NativeWatch
from taskwalk.secrets import REFERENCE


@dataclass
class LiveTask:
    """What it gives has its secrets unmasked."""

    task: Task
    start: Start
    stage: Stage
    stepper: Stepper
    film: Film | None
    steps: list[StepResult] = field(default_factory=list)
    preconditions: list[StepResult] = field(default_factory=list)
    began: float = field(default_factory=time.monotonic)

    def take_in(self, step: Step, procedures: Procedures) -> None:
        actor, values = self.stepper.performer.actor, self.stepper.performer.values
        if step in actor.task.steps or actor.vet:
            return
        actor.task = values.task = procedures.applied(
            replace(self.task, steps=(*actor.task.steps, step))
        )
        for name in REFERENCE.findall(f"{step.action}\n{step.expected}"):
            if actor.secrets.has(name):
                values.adopt(name)

    def first_trouble(self) -> tuple[Outcome, str] | None:
        for one in (one for one in self.preconditions if one.outcome not in ("passed", "skipped")):
            reason = "The precondition “{text}” was not met. {reason}"
            outcome: Outcome = "not_run" if one.outcome == "not_run" else "blocked"
            return outcome, reason.format(text=one.expected, reason=one.reason)
        for one in (one for one in self.steps if one.outcome not in ("passed", "skipped")):
            number, reason = one.number, one.reason
            return one.outcome, f"Step {number}: {reason}"
        return None

    def ending(self) -> tuple[Outcome, str]:
        stepper, watch = self.stepper, self.stage.watch
        if stepper.unconfirmed:
            number, reason = stepper.unconfirmed
            return "failed", (
                f"Step {number}: {reason} Another control was tried in its place, but no later "
                "check bore that out."
            )
        opinion = stepper.evaluate_task() if stepper.evaluator.scope == "task" else None
        if opinion and opinion.outcome != "passed":
            return opinion.outcome, objection(opinion, "Every step")
        reaction = self.task.settings.reaction_time
        if isinstance(watch, NativeWatch) and (crash := late_crash(watch, reaction)):
            return "failed", crash
        return "passed", ""

    def result(self, outcome: Outcome, reason: str) -> ItemResult:
        """It ends the film."""
        performer = self.stepper.performer
        result = ItemResult(
            id=self.task.id,
            kind="task",
            title=self.task.title,
            report="",
            outcome=outcome,
            reason=reason,
            verified=self.stepper.verified,
            seconds=round(time.monotonic() - self.began, 3),
            preconditions=tuple(self.preconditions),
            steps=tuple(self.steps),
            findings=tuple(performer.findings),
            usage=sum((one.usage for one in (*self.preconditions, *self.steps)), Usage()),
            attempt=1,
            platform=self.task.settings.platform,
        )
        film, self.film, performer.actor.film = self.film, None, None
        return result.model_copy(update=film.finish() if film else {})
