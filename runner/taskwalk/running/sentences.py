"""Reads a step's sentences with its task's phrases and data, without a screen."""

from collections.abc import Iterator

from taskwalk.language.understand import NotLiteral, Script, Wording, without_optional_mark
from taskwalk.plan.model import Step, Task
from taskwalk.results.model import How


def wording_of(task: Task) -> Wording:
    names = {name.casefold(): name for name in (*task.settings.vars, *task.data)}
    return Wording(task.phrases, tuple(names.values()))


def scripts(step: Step, wording: Wording) -> Iterator[Script]:
    """The action's, then the expected result's. They climb the ladder one after the other."""
    yield wording.action(without_optional_mark(step.action)[0])
    yield wording.expected(without_optional_mark(step.expected)[0])


def planned_how(step: Step, wording: Wording) -> How:
    """Raises `StepError` where a phrase that the step uses can't be spelled out."""
    try:
        list(scripts(step, wording))
    except NotLiteral:
        return "model"
    return "literal"
