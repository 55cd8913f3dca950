"""The ways in which a step ends without passing, besides a plain `StepError`."""

import re

from taskwalk.errors import StepError, TaskwalkError
from taskwalk.ui.checks import Check
from taskwalk.ui.snapshot import Snapshot
from taskwalk.ui.verdict import Verdict


class StepFailed(TaskwalkError):
    """The app did not do what the step expects: the outcome `failed`."""

    def __init__(self, verdict: Verdict, check: Check | None = None) -> None:
        super().__init__(verdict.why)
        self.verdict, self.check = verdict, check


class Unusable(StepFailed):
    """The control that an action names never became usable."""


class Crashed(StepFailed):
    pass


class Undecided(StepError):
    """The screen was read, and doesn't settle the matter."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.why)
        self.verdict = verdict


def refuse_crashed(snapshot: Snapshot | None) -> None:
    if snapshot and snapshot.crash:
        cause = snapshot.crash.strip().partition("\n")[0].rstrip(".")
        cause = re.sub(r"^\S+ crashed: ", "", cause)
        raise Crashed(Verdict(False, snapshot.crash, f"the app crashed: {cause}"))
