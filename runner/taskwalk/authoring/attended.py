"""Runs tasks on a live screen with a person beside it, who decides what follows a failure."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from taskwalk.authoring.boundary import Unready
from taskwalk.authoring.chains import chains_of
from taskwalk.authoring.display import Display
from taskwalk.authoring.live import Live
from taskwalk.authoring.spelling import Call, rest_of, spelled_out
from taskwalk.errors import StepError
from taskwalk.plan.model import Plan, Task
from taskwalk.results.attempts import BROKEN
from taskwalk.results.model import Outcome, StepResult
from taskwalk.translation import tr

Choice = Literal["retry", "skip", "stop"]


@dataclass
class Attended:
    live: Live
    display: Display
    choose: Callable[[], Choice] | None
    """None where nobody can be asked."""

    def run(self, plan: Plan) -> list[Outcome]:
        """Of the tasks, and of the teardowns that did not pass."""
        outcomes: list[Outcome] = []
        for chain in chains_of(plan):
            if "not_run" in outcomes:
                break
            try:
                outcomes += self._chain(plan, chain)
            finally:
                outcomes += (one.outcome for one in self.live.leave() if one.outcome in BROKEN)
        return outcomes

    def _chain(self, plan: Plan, chain: Sequence[Task]) -> list[Outcome]:
        outcomes, has_begun, broken = list[Outcome](), False, ""
        for task in chain:
            outcome: Outcome
            if task.problem or task.skip:
                outcome, reason = "error" if task.problem else "skipped", task.problem or task.skip
            elif broken:
                outcome, reason = "blocked", f"It continues from {broken}, which did not pass."
            else:
                try:
                    if has_begun:
                        self.live.go_on(task)
                    else:
                        self.live.start_task(plan, task)
                    has_begun, (outcome, reason) = True, self._task(task)
                except StepError as error:
                    outcome = error.outcome if isinstance(error, Unready) else "error"
                    reason = str(error)
            broken = broken or (task.id if outcome not in ("passed", "skipped") else "")
            mask = self.live.project.secrets.mask
            self.display.verdict(outcome, mask(f"{task.title}  ({task.id})"), mask(reason))
            outcomes.append(outcome)
        return outcomes

    def _task(self, task: Task) -> tuple[Outcome, str]:
        live, skipped, retried = self.live, list[tuple[int, Outcome]](), list[int]()
        spelled = spelled_out(task, live.project.folder, live.project.secrets)
        for text in task.preconditions:
            self.display.step(result := live.ensure(text), live.folder)
            if result.outcome not in ("passed", "skipped"):
                return live.finish().outcome, f"The precondition “{text}” was not met."
        for number, (step, calls) in enumerate(zip(task.steps, spelled.steps, strict=True), 1):
            self.display.step(result := live.do(step, task.steps[number:]), live.folder, number)
            while result.outcome in BROKEN and self.choose:
                calls = rest_of(calls, live.stepper.performer.trace.done) or calls
                again = "; ".join(text for call in calls for text in call.sentences)
                self.display.detail(
                    live.project.secrets.mask(tr("A retry runs: {again}", again=again)), "dim"
                )
                if (choice := self.choose()) == "stop":
                    break
                if choice == "skip" or not calls:
                    skipped.append((number, result.outcome))
                    break
                retried.append(number)
                result, calls = self._retry(calls, number)
            if (
                result.outcome not in ("passed", "skipped")
                and (number, result.outcome) not in skipped
            ):
                was_failure = any(outcome == "failed" for _, outcome in skipped)
                return "failed" if was_failure else result.outcome, f"It ended at step {number}."
        self.display.findings(live.findings())
        if skipped:
            number, outcome = min(skipped, key=lambda one: one[1] != "failed")
            return outcome, f"Step {number} did not pass, and was skipped."
        if (ending := live.ending())[0] != "passed":
            return ending
        if retried:
            number = retried[0]
            return "passed", f"Step {number} passed only when it was tried again."
        live.stepper.notebook.save()
        return "passed", "" if live.stepper.verified else "It checks nothing."

    def _retry(self, calls: list[Call], number: int) -> tuple[StepResult, list[Call]]:
        """Also gives the calls from the one that did not pass."""
        while True:
            self.display.step(result := self.live.do(calls[0].step), self.live.folder, number)
            if result.outcome not in ("passed", "skipped") or not calls[1:]:
                return result, calls
            calls = calls[1:]
