"""Gathers the evidence of a step or a task that has passed, and gets a second opinion on it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from taskwalk.agent.models import forbids_model
from taskwalk.agent.opinions import Picture, evaluate
from taskwalk.agent.talk import Agent
from taskwalk.errors import StepError, TaskwalkError, ended
from taskwalk.results.model import Evaluation, StepResult, Usage
from taskwalk.running.learning.body import GuardedBody
from taskwalk.running.watching.capture import Shot, shoot

_MOST_PICTURES = 16


@dataclass
class Evaluator:
    agent: Agent
    body: GuardedBody
    usage: Usage = field(default_factory=Usage)
    """Kept apart, so that it takes none of the acting model's turns."""
    _steps: list[StepResult] = field(default_factory=list)
    _shots: list[tuple[str, Shot]] = field(default_factory=list)

    def __post_init__(self) -> None:
        task = self.body.performer.actor.task
        # Setups and teardowns are there to do something, and have no objective to miss.
        self.scope = task.settings.evaluate if task.kind == "task" else "off"
        model = task.settings.evaluator_model or task.settings.model
        self._settings = task.settings.model_copy(update={"model": model})

    def before_step(self, number: int) -> None:
        if self.scope == "step":
            self._shots.clear()
        if self.scope != "off" and self._settings.evaluate_screenshots == "all":
            with suppress(StepError):  # A screen that has broken says so through the step.
                self.body.look()
                self._shoot(f"before step {number}")

    def after_step(self, step: StepResult) -> None:
        self._steps.append(step)

    def of_step(self, step: StepResult) -> Evaluation:
        return self._opinion(self._steps, step, f"after step {step.number}")

    def of_task(self) -> Evaluation:
        return self._opinion(self._steps, None, "at the end")

    def _opinion(
        self, earlier: Sequence[StepResult], step: StepResult | None, moment: str
    ) -> Evaluation:
        settings, models = self._settings, self.agent.models
        agent = replace(
            self.agent, settings=settings, usage=Usage(), step_usage=Usage(), accounts=[]
        )
        model, pictures = "", list[Picture]()
        try:
            model = models.named(settings) or ""
            why_not = "this run calls no model" if forbids_model(settings) else ""
            if why_not := why_not or models.why_not(settings):
                raise TaskwalkError(f'{why_not}. To do without it, set "evaluate: off"')
            self.body.look()
            if models.sees_images(settings):
                self._shoot(moment)
                pictures = [Picture(name, shot.image()) for name, shot in _spread(self._shots)]
            outcome, reason = evaluate(agent, earlier, step, pictures)
        except TaskwalkError as error:
            outcome, reason = None, str(error)
        finally:
            self.usage += agent.usage
        return Evaluation(
            outcome=outcome or "error",
            reason=ended(reason.strip()),
            answered=outcome is not None,
            model=model,
            # A server may turn pictures down only now, and be asked again without them.
            screenshots=len(pictures) if outcome and models.sees_images(settings) else 0,
            usage=agent.usage,
        )

    def _shoot(self, moment: str) -> None:
        actor = self.body.performer.actor
        if shot := shoot(actor.watch, actor.secrets):
            self._shots.append((moment, shot))


def objection(evaluation: Evaluation, subject: str) -> str:
    """Why what had passed does not. `subject` is such as "Every step"."""
    if not evaluation.answered:
        return f"{subject} passed, but the evaluator gave no opinion: {evaluation.reason}"
    finding = "disagrees" if evaluation.outcome == "failed" else "can't confirm it"
    return f"{subject} passed, but the evaluator {finding}: {evaluation.reason}"


def _spread(shots: Sequence[tuple[str, Shot]]) -> Sequence[tuple[str, Shot]]:
    """Of a long task, the first, the last, and others at even intervals."""
    if len(shots) <= _MOST_PICTURES:
        return shots
    stride = (len(shots) - 1) / (_MOST_PICTURES - 1)
    return [shots[round(number * stride)] for number in range(_MOST_PICTURES)]
