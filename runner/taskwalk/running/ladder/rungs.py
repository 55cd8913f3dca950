"""What the rungs of the ladder share while one step climbs it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from taskwalk.agent.body import Job
from taskwalk.agent.models import forbids_model
from taskwalk.agent.talk import Agent
from taskwalk.errors import StepError
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line
from taskwalk.plan.model import Step
from taskwalk.results.model import How, Reuse
from taskwalk.running.acting.script import Literal, Performer
from taskwalk.running.failures import StepFailed
from taskwalk.running.learning.body import GuardedBody
from taskwalk.running.learning.lesson_drafts import Draft
from taskwalk.running.learning.memory import Memory
from taskwalk.running.learning.notebook import Page

_DEAREST_LAST: tuple[How, ...] = ("literal", "replay", "model", "judged", "healed")


class NeedsModel(StepError):
    def __init__(self, line: Line, why_not: str, *, always: bool = False) -> None:
        super().__init__(why_not)
        self.line, self.always = line, always


class Assumed(Exception):
    """A precondition that nothing can act on."""


@dataclass
class Climb:
    step: Step
    performer: Performer
    agent: Agent
    body: GuardedBody
    page: Page
    memory: Memory
    is_precondition: bool = False
    is_optional: bool = False
    how: How = "literal"
    verified: bool = False
    """One of the tester's own expectations was judged."""
    chosen: list[str] = field(default_factory=list)
    unreviewed: list[int] = field(default_factory=list)
    """Places in the page whose actions no review has seen."""
    unconfirmed: tuple[StepFailed, int] | None = None
    """What a healed control would have been, and how many checks had been true by then."""
    drafts: dict[int, Draft] = field(default_factory=dict)
    """By place in the page: the parts that may become lessons."""
    reused: list[Reuse] = field(default_factory=list)

    @property
    def why_no_model(self) -> str:
        settings = self.agent.settings
        return (
            "this run calls none"
            if forbids_model(settings)
            else self.agent.models.why_not(settings)
        )

    @property
    def has_no_model(self) -> bool:
        """By choice, and not because one has broken down."""
        settings = self.agent.settings
        return forbids_model(settings) or self.agent.models.named(settings) is None

    @property
    def may_remedy(self) -> bool:
        return self.is_precondition or self.performer.actor.task.kind != "task"

    def ensures(self, line: Line) -> bool:
        return self.is_precondition or (self.may_remedy and line.ensures)

    def reach(self, how: How) -> None:
        self.how = max(self.how, how, key=_DEAREST_LAST.index)

    def need_model(self, line: Line, *, always: bool = False) -> None:
        self.reach("model")
        if why_not := self.why_no_model:
            raise NeedsModel(line, why_not, always=always)

    def job(self, line: Line, ran: Sequence[Literal] = ()) -> Job:
        done = [sentence(one) for one in ran]
        return Job(line.sentence, self.step.action, done, ensure=self.ensures(line))
