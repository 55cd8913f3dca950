"""What the runner tells its listeners, and how that adds up to a run's result."""

from collections.abc import Callable, Iterable
from typing import Literal

from taskwalk.results.model import FORMAT, ItemResult, Record, RunInfo, RunResult, StepResult, Usage


class RunStarted(Record):
    event: Literal["run_started"] = "run_started"
    format: int = FORMAT
    run: RunInfo
    items: tuple[ItemResult, ...]
    """The whole plan, every item and step still `not_run`."""


class ItemStarted(Record):
    event: Literal["item_started"] = "item_started"
    id: str


class StepStarted(Record):
    event: Literal["step_started"] = "step_started"
    id: str
    number: int


class StepFinished(Record):
    event: Literal["step_finished"] = "step_finished"
    id: str
    step: StepResult


class Said(Record):
    """A line for whoever watches the run: from the print tool, or a warning about a model."""

    event: Literal["said"] = "said"
    id: str
    text: str


class ItemFinished(Record):
    """Sent for every item of the plan, also for those that never started."""

    event: Literal["item_finished"] = "item_finished"
    item: ItemResult


class RunFinished(Record):
    event: Literal["run_finished"] = "run_finished"
    seconds: float
    interrupted: bool


Event = RunStarted | ItemStarted | StepStarted | StepFinished | Said | ItemFinished | RunFinished
Listener = Callable[[Event], None]

ENDED_FIRST = "The run ended before this could finish."


def add_up(start: RunStarted, events: Iterable[Event]) -> RunResult:
    """The result so far. Events that break off leave a run that counts as interrupted."""
    items = {item.id: item.model_copy(update={"reason": ENDED_FIRST}) for item in start.items}
    end: RunFinished | None = None
    for event in events:
        match event:
            case StepFinished(id=name, step=step):
                steps = tuple(step if s.number == step.number else s for s in items[name].steps)
                items[name] = items[name].model_copy(update={"steps": steps})
            case ItemFinished(item=item):
                items[item.id] = item
            case RunFinished():
                end = event
    end = end or RunFinished(
        seconds=round(sum(item.seconds for item in items.values()), 3), interrupted=True
    )
    run = start.run.model_copy(update={"seconds": end.seconds, "interrupted": end.interrupted})
    usage = sum((item.usage for item in items.values()), Usage())
    return RunResult(run=run, usage=usage, items=tuple(items.values()))
