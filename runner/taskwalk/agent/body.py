"""What the runner hands the agent, and what the agent may throw back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from PIL import Image

from taskwalk.agent.tools.toolbox import Toolbox
from taskwalk.errors import TaskwalkError
from taskwalk.ui.actions import Action
from taskwalk.ui.checks import Check
from taskwalk.ui.snapshot import Snapshot
from taskwalk.ui.verdict import Verdict


class Refused(Exception):
    """Nothing was done. The model is told why, and may try something else."""


class GaveUp(TaskwalkError):
    """The model says that the step can't be done, or that its claim is not met."""

    def __init__(
        self, reason: str, cause: Literal["app_fault", "unclear", "not_on_screen"]
    ) -> None:
        super().__init__(reason)
        self.cause = cause


@dataclass(frozen=True)
class Earlier:
    text: str
    did: Sequence[str] = ()


@dataclass(frozen=True)
class TaskFacts:
    title: str
    objective: str = ""
    preconditions: Sequence[str] = ()
    deliverables: Sequence[str] = ()
    variables: Mapping[str, str] = field(default_factory=dict)
    earlier: Sequence[Earlier] = ()
    later: Sequence[str] = ()
    findings: Sequence[str] = ()


@dataclass(frozen=True)
class Example:
    """How a similar sentence was done in another task."""

    sentence: str
    did: Sequence[str]
    screen: str = ""
    is_demonstration: bool = False


@dataclass(frozen=True)
class Wish:
    """Something that the model lacks, and asks a person for."""

    question: str
    name: str = ""
    is_secret: bool = False
    changes: bool = False
    """The answer is another on every run, as a one-time code is."""


@dataclass(frozen=True)
class Job:
    """One sentence for the model."""

    sentence: str
    action: str = ""
    """The action of the step that it belongs to."""
    ran: Sequence[str] = ()
    """The literal sentences that have been carried out for it."""
    ensure: bool = False
    is_proof: bool = False
    """The sentence is an action, and the claim is that it took effect."""
    reviews_actions: bool = False
    """A model chose what ran, and no review has seen that yet."""
    unrepeatable: Sequence[str] = ()
    remembers: Sequence[str] = ()
    """What was remembered here last time. Recorded checks depend on those names."""
    owed: Sequence[str] = ()
    """Values that the checks must hold, besides those that the sentence quotes."""
    examples: Sequence[Example] = ()
    answers: Sequence[tuple[str, str]] = ()
    """Earlier questions about this app, each with its answer."""


class Body(Protocol):
    """Every action passes the runner's guards, and every check is the runner's to evaluate."""

    @property
    def tools(self) -> Toolbox: ...

    def facts(self) -> TaskFacts: ...

    def look(self) -> Snapshot:
        """Once what the last action started has ended."""

    def picture(self) -> Image.Image | None: ...

    def fleeting(self) -> list[str]:
        """Lines that have come and gone since the last action."""

    def do(self, action: Action | Check, ref: str = "") -> None:
        """With `ref`, on that node or not at all. Raises `Refused`."""

    def peek(self, check: Check) -> tuple[Verdict, bool]:
        """The verdict now, and whether it held before the step acted. Raises `Refused`."""

    def prove(self, checks: Sequence[Check]) -> list[Verdict]:
        """Waits for them by the usual rules. A false one ends the step."""

    def ask(self, wish: Wish) -> str:
        """The answer, or a variable that holds it. Raises `StepError` where there is none."""

    def general(self, text: str) -> str:
        """With variables in place of their values, so that it means the same on later runs."""

    def plain(self, text: str) -> str:
        """With values in place of variables. Secrets stay as they are written."""

    def veil(self, text: str) -> str:
        """With each secret replaced by a name that types it."""

    def knows(self, words: str) -> bool:
        """Whether the task, its data or what it typed holds these words."""
