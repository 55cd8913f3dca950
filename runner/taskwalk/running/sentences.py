"""Reads a step's sentences with its task's phrases and data, without a screen."""

from taskwalk.language.understand import Script, Wording, without_optional_mark
from taskwalk.plan.model import Step, Task


def script_of(step: Step, task: Task) -> Script:
    """Raises `StepError` where a phrase that the step uses can't be spelled out."""
    names = {name.casefold(): name for name in (*task.settings.vars, *task.data)}
    texts = (without_optional_mark(text)[0] for text in (step.action, step.expected))
    return Wording(task.phrases, tuple(names.values())).step(*texts)


def is_optional(step: Step) -> bool:
    return step.optional or without_optional_mark(step.action or step.expected)[1]
