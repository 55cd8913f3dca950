"""The public face of a live screen: a step passes, or raises."""

import os
import signal
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn, Self

from taskwalk.authoring.boundary import Stopped, Unready
from taskwalk.authoring.live import Live
from taskwalk.errors import StepError, StepFailure, UsageError
from taskwalk.plan.model import Step
from taskwalk.results.attempts import BROKEN
from taskwalk.results.model import Outcome, StepResult
from taskwalk.running.ladder.replaying import instructions
from taskwalk.ui.checks import Check


class Session:
    """A live screen, for a `with` statement. The project is the working directory.

    It starts as a task in `folder` would, under its rules and phrases, after its setups, and it
    ends with its teardowns. `settings` count as flags do, and `front_matter` as a task's own.
    A step that fails raises `StepFailure`. One that can't be done or judged raises `StepError`,
    and so does a setup or a teardown that doesn't pass.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str] | None = None,
        *,
        settings: Mapping[str, object] | None = None,
        front_matter: Mapping[str, object] | None = None,
    ) -> None:
        self._folder = None if folder is None else Path(folder)
        self._settings, self._front_matter = settings, front_matter
        self._open: Live | None = None

    def __enter__(self) -> Self:
        __tracebackhide__ = True
        if self._open:
            raise UsageError("This session is open already.")
        live = Live(self._folder, settings=self._settings, front_matter=self._front_matter)
        try:
            live.start()
        except BaseException as problem:
            _close(live, is_told=isinstance(problem, Stopped))
            if isinstance(problem, Unready):
                _raise(_as_blocking(problem.outcome), str(problem))
            raise
        self._open = live
        return self

    def __exit__(self, _: object, problem: BaseException | None, __: object, /) -> None:
        __tracebackhide__ = True
        live, self._open = self._live, None
        if live.stop.received == signal.SIGINT:
            live.stop.received = None  # Its step has raised KeyboardInterrupt.
        try:
            troubles = [] if problem else [live.ending()]
            reason = "The teardown {teardown} did not pass. {reason}"
            troubles += [
                ("blocked", reason.format(teardown=one.id, reason=one.reason))
                for one in live.leave()
                if one.outcome in BROKEN
            ]
        finally:
            _close(live)
        for outcome, reason in (one for one in troubles if one[0] != "passed"):
            if problem is None:
                _raise(outcome, reason)
            if isinstance(problem, StepFailure):
                # A failure may be expected, as a known issue is, and must not hide this.
                raise StepError(f"{problem}\n{reason}") from problem
            problem.add_note(reason)

    def do(self, *sentences: str) -> StepResult:
        """Runs sentences of any kind, as the lines of one step."""
        __tracebackhide__ = True
        return self._passed(self._live.do(Step(_joined(sentences))))

    def check(self, *claims: str) -> StepResult:
        """Waits until all are true, as the expected results of one step."""
        __tracebackhide__ = True
        return self._passed(self._live.do(Step(expected=_joined(claims))))

    def ensure(self, *claims: str, by: Sequence[str] = ()) -> StepResult:
        """Makes a precondition true. `by` are the sentences to run where it is not true yet."""
        __tracebackhide__ = True
        live, text = self._live, _joined(claims)
        if by:
            checks = [one for one in instructions(claims) if isinstance(one, Check)]
            try:
                with live.working():
                    is_so = bool(checks) and live.stepper.performer.holds_now(checks)
            except Unready as broken:
                _raise(broken.outcome, str(broken))
            if not is_so:
                self._met(text, live.do(_joined([by] if isinstance(by, str) else by)))
        return self._met(text, live.ensure(text))

    @property
    def _live(self) -> Live:
        if self._open is None:
            raise UsageError("A session runs steps only inside its with statement.")
        return self._open

    def _met(self, text: str, result: StepResult) -> StepResult:
        __tracebackhide__ = True
        if result.outcome in BROKEN:
            reason = "The precondition “{text}” was not met. {reason}"
            reason = reason.format(text=self._live.project.secrets.mask(text), reason=result.reason)
            result = result.model_copy(update={"outcome": "blocked", "reason": reason})
        return self._passed(result)

    def _passed(self, result: StepResult) -> StepResult:
        __tracebackhide__ = True
        if result.screenshot:
            result = result.model_copy(
                update={"screenshot": str(self._live.folder / result.screenshot)}
            )
        if result.outcome not in ("passed", "skipped"):
            reason, picture = result.reason, result.screenshot
            _raise(result.outcome, f"{reason}\nThe screen: {picture}" if picture else reason)
        return result


def _close(live: Live, *, is_told: bool = False) -> None:
    """A signal that was held back for the teardowns' sake then goes to the program's handler."""
    try:
        live.close()
    finally:
        if (number := live.stop.received) and not (is_told and number == signal.SIGINT):
            signal.raise_signal(number)


def _joined(sentences: Sequence[str]) -> str:
    if not sentences or not all(isinstance(one, str) and one.strip() for one in sentences):
        raise UsageError("A step needs at least one sentence, and none may be empty.")
    return "\n".join(sentences)


def _as_blocking(outcome: Outcome) -> Outcome:
    """What fails in a setup is not the failure of the test below it."""
    return "blocked" if outcome == "failed" else outcome


def _raise(outcome: Outcome, reason: str) -> NoReturn:
    __tracebackhide__ = True
    if outcome == "not_run":
        raise KeyboardInterrupt from None
    raise (StepFailure if outcome == "failed" else StepError)(reason) from None
