"""Runs one step or precondition up the ladder, and turns how it ended into its result."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from taskwalk.agent.body import Earlier, GaveUp
from taskwalk.agent.talk import Agent
from taskwalk.errors import StepError, TaskwalkError, ended
from taskwalk.language.advice import advice
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line, Script, lines_of
from taskwalk.plan.model import Step
from taskwalk.results.model import Evaluation, Outcome, StepResult, Usage
from taskwalk.running.acting.script import Performer, Trace
from taskwalk.running.failures import StepFailed, Undecided, refuse_crashed
from taskwalk.running.ladder import asking
from taskwalk.running.ladder.climb import climb_script, could_not_be_done
from taskwalk.running.ladder.evaluating import Evaluator, objection
from taskwalk.running.ladder.replaying import instructions
from taskwalk.running.ladder.rungs import Assumed, Climb, NeedsModel
from taskwalk.running.learning.body import GuardedBody, step_text
from taskwalk.running.learning.memory import Memory
from taskwalk.running.learning.notebook import Notebook, Page
from taskwalk.running.sentences import is_optional, script_of
from taskwalk.running.watching.capture import Shot, shoot
from taskwalk.running.watching.darkroom import Darkroom
from taskwalk.running.watching.pacing import pause
from taskwalk.running.watching.trees import save_tree
from taskwalk.ui.actions import Click, Instruction, TakeScreenshot
from taskwalk.ui.checks import Check
from taskwalk.ui.screen import Trouble
from taskwalk.ui.snapshot import Node

_MOST_TROUBLES = 8
_ASSUMED = "Nothing could check this, so it was assumed."


@dataclass
class Stepper:
    performer: Performer
    agent: Agent
    body: GuardedBody
    notebook: Notebook
    memory: Memory
    evaluator: Evaluator
    folder: Path
    """The task's own, inside the run's."""
    darkroom: Darkroom
    warn: Callable[[str], None]
    verified: bool = False
    unconfirmed: tuple[int, str] | None = None
    """A healed step that no check has followed yet, and what would be its failure."""
    _final_picture: Shot | None = None
    """The last picture, unless the screen has moved on since."""
    _before_click: Shot | None = None

    def run(self, step: Step, planned: StepResult, later: Sequence[Step]) -> StepResult:
        if planned.number > 1:
            pause(self.performer.actor.watch, self.agent.settings.step_pause)
        self.evaluator.before_step(planned.number)
        climb, started = self._begin(step), time.monotonic()
        climb.is_optional = is_optional(step)
        self.body.later = later
        outcome, reason = self._outcome(climb, is_last=not later)
        trace, evaluation = self.performer.trace, None
        if outcome == "passed":
            self._follow_healing(climb, planned.number)
        if outcome == "passed" and self.evaluator.scope == "step":
            evidence = {"did": tuple(trace.did), "observed": _observed(trace)}
            evaluation = self.evaluator.of_step(planned.model_copy(update=evidence))
            if (outcome := evaluation.outcome) != "passed":
                reason, self._before_click = objection(evaluation, "The step"), None
        self.verified |= climb.verified and outcome != "skipped" and bool(trace.checks)
        result = self._result(planned, climb, outcome, reason, started, "step")
        self.evaluator.after_step(result)
        usage = result.usage + (evaluation.usage if evaluation else Usage())
        return result.model_copy(update={"evaluation": evaluation, "usage": usage})

    def evaluate_task(self) -> Evaluation:
        self._final_picture = None  # The report shows the screen that was judged.
        return self.evaluator.of_task()

    def precondition(self, planned: StepResult) -> StepResult:
        """One that nothing can act on is `skipped`, and listed as assumed."""
        climb, started = self._begin(Step(planned.expected), is_precondition=True), time.monotonic()
        outcome, reason = self._outcome(climb, is_last=False)
        return self._result(planned, climb, outcome, reason, started, "precondition")

    def _begin(self, step: Step, *, is_precondition: bool = False) -> Climb:
        self.performer.actor.new_step()
        self.agent.new_step()
        self.performer.trace, self._before_click = Trace(), None
        self.body.start = self.performer.actor.watch.latest
        self.body.questions.asked.clear()
        self.memory.begin(step, is_precondition=is_precondition)
        page = self.notebook.page(step)
        if page.is_outdated:
            self.warn("The rules have changed since its steps were recorded. Run it with a model.")
        return Climb(
            step, self.performer, self.agent, self.body, page, self.memory, is_precondition
        )

    def _outcome(self, climb: Climb, *, is_last: bool) -> tuple[Outcome, str]:
        try:
            self._climb(climb, is_last)
        except Assumed:
            return "skipped", _ASSUMED
        except TaskwalkError as problem:
            self._before_click = None
            untouched = not self.performer.trace.actions
            if climb.is_optional and untouched and could_not_be_done(problem):
                note = f"This optional step was skipped: {ended(str(problem))}"
                self.performer.actor.notes.append(note)
                asking.leave_open(climb, 0)
                return "skipped", note
            unnamed = isinstance(problem, Undecided) and problem.verdict.unnamed
            is_beyond = unnamed or (isinstance(problem, NeedsModel) and not problem.always)
            if climb.is_precondition and untouched and is_beyond and climb.has_no_model:
                return "skipped", _ASSUMED
            return self._ending(climb, problem)
        return "passed", ""

    def _climb(self, climb: Climb, is_last: bool) -> None:
        actor, trace = self.performer.actor, self.performer.trace
        script = script_of(climb.step, actor.task)
        last = _last_of(script, climb.page)
        # After a click, its control is often gone. So where nothing is to be checked, the picture
        # shows what was about to be clicked.
        ends_with_click = isinstance(last, Click) and last.gesture != "hover"
        pictures_click = ends_with_click and self._pictures_passes
        climb_script(climb, script, self._picture_before if pictures_click else None)
        asking.review_the_rest(climb)
        if ends_with_click and not is_last:
            refuse_crashed(actor.watch.look())
        elif not (trace.done and isinstance(trace.done[-1], Check)):
            actor.watch.settle(actor.patience)
        elif is_last:
            # A new page that is only fetching loses nothing by being closed.
            is_closed = actor.task.kind == "task" and not actor.task.chain
            actor.watch.settle(
                actor.patience, lambda now: is_closed and actor.watch.is_fetching(now)
            )

    @property
    def _pictures_passes(self) -> bool:
        return self.performer.actor.task.settings.screenshots == "steps"

    def _picture_before(self, nodes: tuple[Node, ...]) -> None:
        self._before_click = self._capture(nodes, soon=True)

    def _follow_healing(self, climb: Climb, number: int) -> None:
        checks = self.performer.trace.true_checks
        if climb.unconfirmed and checks == climb.unconfirmed[1]:
            self.unconfirmed = (not checks and self.unconfirmed) or (
                number,
                ended(str(climb.unconfirmed[0])),
            )
        elif checks:
            self.unconfirmed = None

    def _ending(self, climb: Climb, problem: TaskwalkError) -> tuple[Outcome, str]:
        if climb.unconfirmed and self.performer.trace.true_checks == climb.unconfirmed[1]:
            problem = climb.unconfirmed[0]
        if isinstance(problem, NeedsModel):
            return "error", self._needs_model(problem.line, str(problem), problem.always)
        if isinstance(problem, GaveUp):
            self.performer.trace.checks += problem.cause == "app_fault"
            said = f"The model reports: {ended(str(problem))}"
            return "failed" if problem.cause == "app_fault" else "error", said
        if not isinstance(problem, StepFailed | Undecided):
            return "error", str(problem)
        verdict, trace = problem.verdict, self.performer.trace
        trace.observed, trace.outline = [verdict.observed], verdict.nodes
        if verdict.unnamed:
            climb.reach("model")
            return "error", (
                f"{verdict.why}. If those words describe something, the step needs a model, but "
                f"{climb.why_no_model}. Put its exact name in quotes, or define it in phrases.md."
            )
        return "failed" if isinstance(problem, StepFailed) else "error", ended(verdict.why)

    def _needs_model(self, line: Line, why_not: str, always: bool) -> str:
        what = "expected result" if line.is_claim else "sentence"
        said = f"The {what} “{line.text}” needs a model{' on every run' * always}, but {why_not}."
        phrases = self.performer.actor.task.phrases
        return said if always else f"{said} {advice(line.text, line.is_claim, phrases)}"

    def _result(
        self,
        planned: StepResult,
        climb: Climb,
        outcome: Outcome,
        reason: str,
        started: float,
        kind: str,
    ) -> StepResult:
        actor, trace = self.performer.actor, self.performer.trace
        name = f"{kind}-{planned.number}.jpg"
        is_wrong = outcome in ("failed", "error")
        # A judgement rests on its picture alone.
        is_evidence = is_wrong or climb.how == "judged" or TakeScreenshot() in trace.done
        is_wanted = is_evidence or self._pictures_passes
        image = self._before_click
        if is_wanted and not image:
            image = self._capture(trace.outline, soon=not is_evidence)
        self._final_picture = None if self._before_click else image
        if image:
            self.darkroom.save(image, self.folder / name)
        elif is_wanted and actor.watch.latest and actor.watch.latest.dialog:
            actor.notes.append("There is no picture: a dialog of the browser was open.")
        if actor.task.settings.save_tree:
            save_tree(
                self.folder / f"{kind}-{planned.number}.tree.json", actor.watch, actor.secrets
            )
        if trace.checks:
            actor.watch.forget_judged()
        troubles = dict.fromkeys(actor.watch.take_troubles())
        done = [sentence(one) for one in trace.done if not isinstance(one, Check)]
        self.body.earlier.append(
            Earlier(step_text(climb.step), done if climb.how != "literal" else ())
        )
        self.memory.end(climb.page, climb.drafts, passed=outcome == "passed")
        return planned.model_copy(
            update={
                "outcome": outcome,
                "how": "model" if climb.how == "healed" and outcome != "passed" else climb.how,
                "reason": reason,
                "observed": _observed(trace),
                "did": tuple(trace.did),
                "chosen": tuple(map(self.performer.values.plain, climb.chosen)),
                "reused": tuple(dict.fromkeys(climb.reused)),
                "questions": tuple(dict.fromkeys(self.body.questions.asked)),
                "notes": tuple(dict.fromkeys(actor.notes)),
                "console_errors": _some(troubles, "console"),
                "failed_requests": _some(troubles, "request"),
                "log": self._save_log(f"{kind}-{planned.number}.log") if is_wrong else None,
                "model_comment": " ".join(dict.fromkeys(self.agent.accounts)),
                "usage": self.agent.step_usage,
                "screenshot": f"{self.folder.name}/{name}" if image else None,
                "seconds": round(time.monotonic() - started, 3),
            }
        )

    def _capture(self, outline: tuple[Node, ...], *, soon: bool = False) -> Shot | None:
        actor = self.performer.actor
        # A screen that has broken says so through the step. Its picture is no second error.
        with suppress(StepError):
            return shoot(actor.watch, actor.secrets, outline, soon=soon)
        return None

    def _save_log(self, name: str) -> str | None:
        actor = self.performer.actor
        with suppress(StepError, OSError):
            if text := actor.secrets.mask(actor.watch.screen.log()):
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / name).write_text(text, encoding="utf-8", errors="replace")
                return f"{self.folder.name}/{name}"
        return None

    def last_picture(self, *, passed: bool) -> str | None:
        if passed and not self._pictures_passes:
            return None
        image = self._final_picture or self._capture(())
        if image is None:
            return None
        name = f"{self.folder.name}_screenshot.png"
        self.darkroom.save(image, self.folder / name)
        return f"{self.folder.name}/{name}"


def _last_of(script: Script, page: Page) -> Instruction | None:
    """What the step will end with, where that is known before it runs."""
    for line in list(lines_of(script))[-1:]:
        part = page.find(line)
        meaning = instructions(part.do + part.checks) if part else line.meaning
        return meaning[-1] if meaning else None
    return None


def _observed(trace: Trace) -> str:
    return "\n".join(dict.fromkeys(filter(None, trace.observed)))


def _some(troubles: Iterable[Trouble], kind: str) -> tuple[str, ...]:
    texts = [one.text for one in troubles if one.kind == kind]
    more = len(texts) - _MOST_TROUBLES
    return (*texts[:_MOST_TROUBLES], *[f"and {more} more"] * (more > 0))
