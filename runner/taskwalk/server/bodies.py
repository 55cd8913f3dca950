"""What the public routes take and give. The names of these classes are in the OpenAPI document."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from taskwalk.plan import limits
from taskwalk.results.model import Readiness
from taskwalk.server.orders import Kind
from taskwalk.server.posted import DEVICE

_Sentence = Annotated[str, Field(pattern=r"\S", max_length=10_000)]
_Word = Annotated[str, Field(max_length=1000)]


class _ForDevice(BaseModel):
    device_id: str | None = Field(default=None, pattern=DEVICE, examples=["emulator-5554"])


class CommandRequest(_ForDevice):
    command: _Sentence = Field(examples=["Open the Settings app"])
    timeout: int | None = Field(
        default=None, ge=0, le=10**9, description="Milliseconds that it may take in all."
    )


class _Case(_ForDevice):
    include_history: bool = Field(default=True, description="A model is told the earlier steps.")
    debug: bool = Field(default=False, description="Write more into run.log.")


class TestcaseRequest(_Case):
    test_cases: list[_Sentence] = Field(min_length=1, max_length=limits.STEPS)


class YamlTestcaseRequest(_Case):
    yaml_config: str = Field(min_length=1)


class RunRequest(_ForDevice, extra="forbid"):
    paths: list[_Word] = Field(
        default=[], max_length=1000, description="Such as `tasks/shop`. With none, everything runs."
    )
    tags: list[_Word] = Field(default=[], max_length=100)
    keyword: _Word | None = None


class _Answer(BaseModel, json_schema_serialization_defaults_required=True):
    pass


class Started(_Answer):
    session_id: str
    status: Literal["started"] = "started"
    message: str


class Health(_Answer):
    status: Literal["healthy", "warning"]
    environment_configured: bool = Field(description="Whether a model is set up.")
    active_sessions: int
    timestamp: str


class Device(_Answer):
    device_id: str
    model: str
    market_name: str
    platform: str


class Verdict(_Answer):
    readiness: Readiness
    sentence: str


class SessionResult(_Answer):
    exit_status: int = Field(description="What `taskwalk run` would have ended with.")
    counts: dict[str, int] = Field(description="How many tasks had each outcome.")
    verdict: Verdict | None = Field(description="As in `results.json`.")


class SessionState(_Answer):
    session_id: str
    type: Kind
    status: Literal["running", "completed", "failed"] = "running"
    start_time: str
    end_time: str | None = None
    current_step: int = Field(default=0, description="How many steps have begun.")
    total_steps: int
    result: SessionResult | None = None
    error: str | None = None
    waiting: bool = Field(default=True, description="Its device is still busy.")
    cancelled: bool = False
    run: str | None = Field(default=None, description="For `GET /runs/{run}`.")
    files: str | None = Field(default=None, description="Where its run's files are served.")


class Problem(_Answer):
    detail: str | list[dict[str, Any]]


def problems(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Problem} for status in statuses}
