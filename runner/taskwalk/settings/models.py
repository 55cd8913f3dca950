"""The settings of the model, and of what is kept of its work."""

from typing import Literal

from pydantic import Field

from taskwalk.settings.topic import Seconds, Topic


class ModelSettings(Topic):
    """Models"""

    model: str | None = None
    """`PROVIDER:NAME`. Unset, Anthropic's default is used where its key is set."""
    engine: Literal["auto", "literal", "model"] = "auto"
    """`literal` never calls a model, and `model` sends every step to it."""
    step_turns: int = Field(default=12, ge=1)
    """Model calls that one step may make."""
    task_turns: int = Field(default=150, ge=1)
    """Model calls that one task may make."""
    request_timeout: Seconds = 120
    """Seconds that one model call may take, retries included."""
    budget_tokens: int | None = Field(default=None, ge=0)
    """Tokens, in and out, after which the run makes no more model calls."""
    budget_usd: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    """US dollars after which the run makes no more model calls."""
    images: bool = True
    """Whether the model is sent screenshots."""
    computer_use: bool = False
    """Also offers the model Anthropic's or OpenAI's own computer-use tool."""
    reasoning_effort: Literal["low", "medium", "high"] | None = None
    """How long the model thinks, for those that can be told."""


class RecordingSettings(Topic):
    """Recordings"""

    cache_strategy: Literal["auto", "record", "execute", "none"] = "auto"
    """`auto` replays what is recorded, and records the rest. `execute` only replays."""
    cache_dir: str = "recordings"
    """Where recordings, lessons and answers are kept, from the project."""


class ExperienceSettings(Topic):
    """Experience"""

    experience: bool = True
    """Whether a task draws on what other tasks have taught, and teaches them."""
    save_experience: Literal["always", "never", "ask"] = "always"
    """Whether new lessons are kept. With nobody at a terminal, `ask` keeps none."""
    experience_examples: int = Field(default=3, ge=0, le=20)
    """How many similar lessons the model is shown."""
    demonstration: bool = False
    """Whether the task's literal steps show how to do what its title says."""
    questions: bool = True
    """Whether the model may ask for what it lacks."""
    keep_answers: int = Field(default=20, ge=0, le=1000)
    """How many of the answers to its questions are kept."""


class EvaluatorSettings(Topic):
    """The evaluator"""

    evaluate: Literal["off", "step", "task"] = "off"
    """What a separate model call gives a second opinion on, once it has passed."""
    evaluate_screenshots: Literal["last", "all"] = "last"
    """`all` also shows it the screen before each step."""
    evaluator_model: str | None = None
    """`PROVIDER:NAME`. Unset, the task's `model`."""
