"""What the runner tells its listeners."""

from collections.abc import Callable
from typing import Literal

from pydantic import Field, JsonValue

from taskwalk.results.model import FORMAT, ItemResult, Record, RunInfo, StepResult, Usage


class Origin(Record):
    """What it takes to resume a run, or to merge it with its fellow shards."""

    paths: tuple[str, ...] = ()
    root: str | None = None
    flags: dict[str, JsonValue] = Field(default_factory=dict)
    devices: tuple[str, ...] = ()
    unique: str = ""
    """The value of `${unique}`."""
    plan_fingerprint: str = ""
    """Of a shard: equal wherever the same tasks were split."""
    whole_plan: tuple[ItemResult, ...] = ()
    """Of a shard: the plan before it was split."""


class RunStarted(Record):
    """Sent again when a run is resumed, with the items that are left."""

    event: Literal["run_started"] = "run_started"
    format: int = FORMAT
    run: RunInfo
    items: tuple[ItemResult, ...]
    """The whole plan, every item and step still `not_run`."""
    origin: Origin = Origin()
    planning: Usage = Usage()
    """What reading the tasks has asked of models: the transcription of scans."""


class ItemStarted(Record):
    event: Literal["item_started"] = "item_started"
    id: str
    attempt: int = 1
    worker: str = ""


class StepStarted(Record):
    event: Literal["step_started"] = "step_started"
    id: str
    number: int


class StepFinished(Record):
    event: Literal["step_finished"] = "step_finished"
    id: str
    step: StepResult
    attempt: int = 1


class Said(Record):
    """A line for whoever watches the run: from the print tool, or a warning about a model."""

    event: Literal["said"] = "said"
    id: str
    text: str


class ItemFinished(Record):
    """Sent for every item of the plan, also for those that never started, and for every attempt."""

    event: Literal["item_finished"] = "item_finished"
    item: ItemResult


class RunFinished(Record):
    event: Literal["run_finished"] = "run_finished"
    seconds: float
    interrupted: bool


Event = RunStarted | ItemStarted | StepStarted | StepFinished | Said | ItemFinished | RunFinished
Listener = Callable[[Event], None]

ENDED_FIRST = "The run ended before this could finish."
