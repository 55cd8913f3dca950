"""What the routes take and give."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from taskwalk.plan import limits
from taskwalk.results.model import Kind, RunVerdict
from taskwalk.server.posted import DEVICE

_Sentence = Annotated[str, Field(pattern=r"\S", max_length=10_000)]
_Word = Annotated[str, Field(max_length=1000)]


class _ForDevice(BaseModel):
    device_id: str | None = Field(default=None, pattern=DEVICE, examples=["emulator-5554"])


class Command(_ForDevice):
    command: _Sentence = Field(examples=["Open the Settings app"])
    timeout: int | None = Field(
        default=None, ge=0, le=10**9, description="Milliseconds that it may take in all."
    )


class _Case(_ForDevice):
    include_history: bool = Field(default=True, description="A model is told the earlier steps.")
    debug: bool = Field(default=False, description="Write more into run.log.")


class Testcase(_Case):
    test_cases: list[_Sentence] = Field(min_length=1, max_length=limits.STEPS)


class YamlTestcase(_Case):
    yaml_config: str = Field(min_length=1)


class Run(_ForDevice, extra="forbid"):
    paths: list[_Word] = Field(
        default=[], max_length=1000, description="As in `GET /tasks`. With none, everything runs."
    )
    tags: list[_Word] = Field(default=[], max_length=100)
    keyword: _Word | None = None


class Started(BaseModel):
    session_id: str
    status: Literal["started"] = "started"
    message: str


class Health(BaseModel):
    status: Literal["healthy", "warning"]
    environment_configured: bool = Field(description="Whether a model is set up.")
    active_sessions: int
    timestamp: str


class Device(BaseModel):
    device_id: str
    model: str
    market_name: str
    platform: str


class Item(BaseModel):
    id: str
    kind: Kind
    title: str
    path: str
    platform: str
    tags: list[str]
    steps: int
    skip: str
    problem: str


class Folder(BaseModel):
    name: str
    path: str
    items: list[Item]
    folders: list["Folder"]


class Tree(BaseModel):
    folders: list[Folder]
    warnings: list[str]


class PastRun(BaseModel):
    run: str
    started: str
    seconds: float
    interrupted: bool
    counts: dict[str, int]
    verdict: RunVerdict | None
    files: str


class Problem(BaseModel):
    detail: str | list[dict[str, Any]]


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem} for status in statuses}
