"""The settings of experience, questions and the evaluator."""

from typing import Literal

from pydantic import BaseModel, Field


class LearningSettings(BaseModel):
    experience: bool = True
    """Whether a task draws on what other tasks have taught, and teaches them."""
    save_experience: Literal["always", "never", "ask"] = "always"
    experience_examples: int = Field(default=3, ge=0, le=20)
    """How many similar steps the model is shown."""
    demonstration: bool = False
    """The task's literal steps show how to do what its title says."""
    questions: bool = True
    """Whether the model may ask for what it lacks."""
    keep_answers: int = Field(default=20, ge=0, le=1000)
    evaluate: Literal["off", "step", "task"] = "off"
    """What a separate call gives a second opinion on, once it has passed."""
    evaluate_screenshots: Literal["last", "all"] = "last"
    evaluator_model: str | None = None
    """`PROVIDER:NAME`, where it is not the task's `model`."""
