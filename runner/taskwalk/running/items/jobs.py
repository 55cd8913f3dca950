"""The unit of work: one run of one item. It is the same in this process, another, or a cluster."""

from dataclasses import dataclass, field, replace
from typing import Protocol

from taskwalk.plan.model import Opening, Task
from taskwalk.results.model import ItemResult


@dataclass(frozen=True)
class Start:
    """What the rules and setups above a task have left for it."""

    opening: Opening | None = None
    declaration: int = 0
    """Tells two `url` settings apart that say the same."""
    address: str = ""
    """Where the setups ended. Empty where `opening` is to be opened instead."""
    kept: object | None = None
    remembered: dict[str, str] = field(default_factory=dict)
    outline: frozenset[int] = frozenset()
    """Checksums of the controls on the screen that the setup left."""
    app: tuple[str, str, str | None] | None = None
    """The app that the setups opened last, with their `platform` and `app` settings."""

    def entering(self, opening: Opening | None) -> "Start":
        if not opening:
            return self
        return replace(
            self, opening=opening, declaration=id(opening), address="", outline=frozenset()
        )


@dataclass(frozen=True)
class Job:
    task: Task
    planned: ItemResult
    """With its attempt and its worker filled in."""
    start: Start
    stage: int | None
    """The live screen that it goes on from. Without one it gets a clean screen."""
    is_followed: bool
    """Whether a screen like its own will probably be needed next."""
    seconds: float
    """How long it may take: less than its own limit where the run's is nearer."""


@dataclass(frozen=True)
class Done:
    result: ItemResult
    start: Start
    """After a setup, what it has left."""
    stage: int | None = None
    """Its screen, which stays open until it is closed by this number."""


class Worker(Protocol):
    @property
    def name(self) -> str: ...

    def run(self, job: Job) -> Done:
        """Raises `Aborted` after a second signal. Anything else that goes wrong is a result."""

    def close_stage(self, stage: int) -> None: ...
