"""The settings of a run, of what it leaves behind, and of the server."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from taskwalk.platforms import Platform
from taskwalk.settings.topic import Seconds, Topic
from taskwalk.translation import LANGUAGES, known


def _language(text: str) -> str:
    if (name := known(text)) is None:
        raise ValueError(" or ".join(LANGUAGES))
    return name


class GateSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    tags: tuple[str, ...] = ()
    verified: float = Field(default=0, ge=0, le=100, allow_inf_nan=False)
    """In percent."""


class RunSettings(Topic):
    """Runs"""

    retries: int = Field(default=0, ge=0, le=10)
    """How often a task that did not pass is run again. A pass on retry is flaky."""
    task_timeout: Seconds = 900
    """Seconds that one task, setup or teardown may take."""
    run_timeout: Seconds | None = None
    """Seconds after which the run stops, as Ctrl-C stops it."""
    parallel: Literal["each", "once", "off"] | None = None
    """Lets workers share a folder: its setup and teardown run in `each` one, or `once` for all."""


class ReportSettings(Topic):
    """Reports"""

    gate: GateSettings = GateSettings()
    """What the whole run must show to be called ready: `{tags: [smoke], verified: 90}`."""
    keep_runs: int | None = Field(default=None, ge=1)
    """How many of the workspace's runs keep their pictures and pages. Unset, all do."""
    screenshots: Literal["steps", "failures"] = "steps"
    """`failures` keeps a picture only where a step did not pass, was judged or asks for one."""
    record: bool = False
    """Keeps a frame of every action, and makes a video of each task where there is ffmpeg."""
    lang: Annotated[str, AfterValidator(_language)] | None = None
    """`en` or `zh`, for the whole project. Unset, the system's language."""


class ServerSettings(Topic):
    """The server"""

    serve_platforms: tuple[Platform, ...] = ("browser", "android", "ios")
    """The platforms that a posted text may use. On a desktop, it could start any program."""
    serve_tools: tuple[str, ...] = ()
    """The names of the project's own tools that a posted text may call."""
    serve_files: str | None = None
    """A folder, from the project, whose files a posted text may upload, install and read."""
