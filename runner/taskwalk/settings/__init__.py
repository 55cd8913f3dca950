"""The settings that apply to one task, after every layer has had its say."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from taskwalk.settings.desktop import DesktopSettings
from taskwalk.settings.learning import LearningSettings
from taskwalk.settings.native import NativeSettings
from taskwalk.settings.phones import PhoneSettings
from taskwalk.settings.prompting import PromptSettings
from taskwalk.settings.reading import ReadingSettings
from taskwalk.settings.serving import ServingSettings
from taskwalk.settings.sight import SightSettings

Platform = Literal["browser", "desktop", "android", "ios"]


def _size(text: str) -> str:
    size = re.fullmatch(r"([1-9]\d{2,3}) *[xX×*,] *([1-9]\d{2,3})", text)
    if not size:
        raise ValueError("a width and a height from 100 to 9999, such as 1280x800")
    return f"{size[1]}x{size[2]}"


def _locale(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}(?:[-_][A-Za-z\d]{2,8})*", text):
        raise ValueError("a language tag, such as de-DE")
    return text.replace("_", "-")


def _credentials(text: str) -> str:
    if ":" not in text:
        raise ValueError("a name and a password, such as ada:${secret:PASSWORD}")
    return text


class GateSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    tags: tuple[str, ...] = ()
    verified: float = Field(default=0, ge=0, le=100, allow_inf_nan=False)
    """In percent."""


class Settings(
    NativeSettings,
    DesktopSettings,
    PhoneSettings,
    SightSettings,
    LearningSettings,
    PromptSettings,
    ReadingSettings,
    ServingSettings,
    BaseModel,
):
    model_config = ConfigDict(frozen=True, extra="forbid")

    platform: Platform = "browser"
    url: str | None = None
    """Opened when the folder is entered. A relative folder or file is served on loopback."""
    vars: dict[str, str] = {}
    dismiss: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    allow: tuple[str, ...] | None = None
    rewrite_urls: dict[str, str] = {}
    mask: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    columns: dict[str, str] = {}
    """What a table's headers mean, where their names and content don't settle it."""
    examples: str | None = None
    """A file of test data. The task runs once for each of its rows."""
    chain: bool = False
    skip: str | None = None
    """Why the task is not run."""
    known_issue: str | None = None
    """A link to the ticket for which the task is expected to fail."""
    parallel: Literal["each", "once", "off"] | None = None
    """How a folder's setup and teardown run where several workers share its tasks."""
    retries: int = Field(default=0, ge=0, le=10)
    task_timeout: float = Field(default=900, gt=0, allow_inf_nan=False)
    """Seconds that one task, setup or teardown may take."""
    run_timeout: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """Seconds after which the run stops, as Ctrl-C stops it."""
    gate: GateSettings = GateSettings()
    """What the whole run must show to be called ready."""
    keep_runs: int | None = Field(default=None, ge=1)
    """How many of the workspace's runs keep their pictures and pages. Unset, all do."""
    timeout: float = Field(default=5, gt=0, allow_inf_nan=False)
    """Seconds that a step waits for its control or its expected result."""
    settle: float = Field(default=300, ge=0, allow_inf_nan=False)
    """Milliseconds of quiet through which an absence, or what was already true, must hold."""
    load_timeout: float = Field(default=30, gt=0, allow_inf_nan=False)
    """Seconds that opening an address may take."""
    headed: bool = False
    browser_path: str | None = None
    """The browser's program, where taskwalk should not look for one."""
    browser: Literal["chromium", "firefox", "webkit"] = "chromium"
    viewport: Annotated[str, AfterValidator(_size)] | None = None
    """As `1280x800`."""
    device: str | None = None
    """The phone to use. In a browser, the phone or tablet to imitate."""
    locale: Annotated[str, AfterValidator(_locale)] | None = None
    timezone: str | None = None
    basic_auth: Annotated[str, AfterValidator(_credentials)] | None = None
    ignore_https_errors: bool = False
    storage_state: str | None = None
    """A file of cookies and storage, as Playwright saves them, from the project."""
    start: str | None = None
    """A shell command that starts the app, where nothing answers at `url`."""
    start_timeout: float = Field(default=60, gt=0, allow_inf_nan=False)
    screenshots: Literal["steps", "failures"] = "steps"
    record: bool = False
    """Whether each task's frames are kept, and made into a video where there is ffmpeg."""
    trace: Literal["off", "failures", "always"] = "off"
    model: str | None = None
    """`PROVIDER:NAME`. Without it, Anthropic's default is used where its key is set."""
    engine: Literal["auto", "literal", "model"] = "auto"
    cache_strategy: Literal["auto", "record", "execute", "none"] = "auto"
    cache_dir: str = "recordings"
    step_turns: int = Field(default=12, ge=1)
    task_turns: int = Field(default=150, ge=1)
    request_timeout: float = Field(default=120, gt=0, allow_inf_nan=False)
    """Seconds that one model call may take, retries included."""
    budget_tokens: int | None = Field(default=None, ge=0)
    budget_usd: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    images: bool = True
    """Whether the model is sent screenshots."""
    computer_use: bool = False
    """Whether the model is also offered its provider's own computer-use tool."""
    reasoning_effort: Literal["low", "medium", "high"] | None = None
