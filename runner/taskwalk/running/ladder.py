"""Runs one step: finds the rung that understands each of its sentences, and gives its result."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from PIL import Image

from taskwalk.errors import StepError, TaskwalkError
from taskwalk.language.advice import advice
from taskwalk.language.understand import NotLiteral, Wording, without_optional_mark
from taskwalk.plan.model import Step
from taskwalk.results.model import How, Outcome, StepResult
from taskwalk.running.capture import capture, save
from taskwalk.running.failures import StepFailed, Undecided
from taskwalk.running.script import Performer, Trace, could_not_be_done
from taskwalk.running.sentences import scripts, wording_of
from taskwalk.ui.actions import Click, Ensure
from taskwalk.ui.checks import Check
from taskwalk.ui.snapshot import Node


@dataclass
class Ladder:
    performer: Performer
    folder: Path
    """The task's own, inside the run's."""
    verified: bool = False
    final_picture: Image.Image | None = None
    """The last picture, unless the screen has moved on since."""
    _wording: Wording = field(init=False)
    _before_click: Image.Image | None = None

    def __post_init__(self) -> None:
        self._wording = wording_of(self.performer.actor.task)

    def run(self, step: Step, planned: StepResult, *, is_last: bool) -> StepResult:
        optional = step.optional or without_optional_mark(step.action or step.expected)[1]
        started, trace = time.monotonic(), self._begin()
        ending: _Ending = _Ending("passed")
        try:
            self._climb(step, trace, is_last)
        except TaskwalkError as problem:
            ending = self._ending(problem, trace)
            if optional and could_not_be_done(problem, trace):
                note = f"This optional step was skipped: {problem}."
                self.performer.actor.notes.append(note)
                ending, trace.judged = _Ending("skipped", note), False
        if trace.judged:
            self.performer.actor.watch.forget()
        self.verified |= trace.judged
        return self._result(planned, ending, trace, started, f"step-{planned.number}.jpg")

    def precondition(self, planned: StepResult) -> StepResult:
        """One that nothing can act on is `skipped`, and listed as assumed."""
        started, trace = time.monotonic(), self._begin()
        ending = _Ending("passed")
        try:
            script = self._wording.action(planned.expected)
            ensured = tuple(Ensure(one) if isinstance(one, Check) else one for one in script)
            self.performer.perform(ensured, trace, may_remedy=True)
        except TaskwalkError as problem:
            ending = self._ending(problem, trace)
            if ending.how == "model" and not trace.acted:
                reason = "Nothing could check this, so it was assumed."
                return planned.model_copy(update={"outcome": "skipped", "reason": reason})
        return self._result(planned, ending, trace, started, f"precondition-{planned.number}.jpg")

    def _begin(self) -> Trace:
        self.performer.actor.new_step()
        self._before_click = None
        return Trace()

    def _climb(self, step: Step, trace: Trace, is_last: bool) -> None:
        actor = self.performer.actor
        ends_with_click = False
        for script in scripts(step, self._wording):
            if not script:
                continue
            # After a click, its control is often gone. So where nothing is to be checked, the
            # picture shows what was about to be clicked.
            last = script[-1]
            ends_with_click = (
                isinstance(last, Click) and last.gesture != "hover" and not step.expected
            )
            self.performer.perform(
                script,
                trace,
                may_remedy=actor.task.kind != "task",
                before_last=self._picture_before if ends_with_click else None,
            )
        if ends_with_click and not is_last:
            actor.watch.look()
        elif is_last or not trace.judged or not isinstance(last, Check):
            actor.watch.settle(actor.patience)

    def _picture_before(self, nodes: tuple[Node, ...]) -> None:
        self._before_click = self._capture(nodes)

    def _ending(self, problem: TaskwalkError, trace: Trace) -> "_Ending":
        self._before_click = None
        phrases = self._wording.phrases
        if isinstance(problem, NotLiteral):
            what = "expected result" if problem.is_claim else "sentence"
            why = f"The {what} “{problem.sentence}” needs a model, and none is set up"
            return _Ending(
                "error", f"{why}. {advice(problem.sentence, problem.is_claim, phrases)}", "model"
            )
        if not isinstance(problem, StepFailed | Undecided):
            return _Ending("error", str(problem))
        verdict = problem.verdict
        trace.observed, trace.outline = [verdict.observed], verdict.nodes
        if verdict.unnamed:
            why = (
                f"{verdict.why}. If those words describe something, the step needs a model, and "
                "none is set up. Put its exact name in quotes, or define the step in phrases.md."
            )
            return _Ending("error", why, "model")
        return _Ending("failed" if isinstance(problem, StepFailed) else "error", f"{verdict.why}.")

    def _result(
        self, planned: StepResult, ending: "_Ending", trace: Trace, started: float, name: str
    ) -> StepResult:
        actor = self.performer.actor
        image = self._before_click or self._capture(trace.outline)
        self.final_picture = None if self._before_click else image
        if image:
            save(image, self.folder / name)
        elif actor.watch.latest and actor.watch.latest.dialog:
            actor.notes.append("There is no picture: a dialog of the browser was open.")
        return planned.model_copy(
            update={
                "outcome": ending.outcome,
                "how": ending.how,
                "reason": ending.reason,
                "observed": "\n".join(dict.fromkeys(filter(None, trace.observed))),
                "did": tuple(trace.did),
                "notes": tuple(actor.notes),
                "screenshot": f"{self.folder.name}/{name}" if image else None,
                "seconds": round(time.monotonic() - started, 3),
            }
        )

    def _capture(self, outline: tuple[Node, ...]) -> Image.Image | None:
        actor = self.performer.actor
        # A screen that has broken says so through the step. Its picture is no second error.
        with suppress(StepError):
            return capture(actor.watch, actor.secrets, outline)
        return None

    def last_picture(self) -> str | None:
        image = self.final_picture or self._capture(())
        if image is None:
            return None
        name = f"{self.folder.name}_screenshot.png"
        save(image, self.folder / name)
        return f"{self.folder.name}/{name}"


@dataclass(frozen=True)
class _Ending:
    outcome: Outcome
    reason: str = ""
    how: How = "literal"
