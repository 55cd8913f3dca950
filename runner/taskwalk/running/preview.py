"""The plan as results in which nothing has run yet, and what can be known to be wrong with it."""

from pathlib import PurePosixPath

from taskwalk.errors import StepError
from taskwalk.language.understand import Wording
from taskwalk.plan.model import Plan, Remark, Step, Task
from taskwalk.results.folder import task_folders
from taskwalk.results.model import ItemResult, StepResult
from taskwalk.running.sentences import planned_how, wording_of


def preview(plan: Plan) -> tuple[list[ItemResult], list[Remark]]:
    tasks = list(plan.items())
    problems = [Remark(_file(task), task.problem) for task in tasks if task.problem]
    names = task_folders([_path(task) for task in tasks])
    return [_item(task, name, problems) for task, name in zip(tasks, names, strict=True)], problems


def _file(task: Task) -> str:
    return task.id.removesuffix(f"#{task.case}") if task.case else task.id


def _path(task: Task) -> list[str]:
    file = PurePosixPath(_file(task))
    return [*file.parent.parts, f"{file.stem}_{task.case}" if task.case else file.stem]


def _item(task: Task, name: str, problems: list[Remark]) -> ItemResult:
    wording = wording_of(task)
    steps = enumerate(task.steps, 1)
    return ItemResult(
        id=task.id,
        kind=task.kind,
        title=task.title,
        report=f"{name}/{name}_report.md",
        objective=task.objective,
        tags=task.settings.tags,
        preconditions=tuple(
            StepResult(number=number, expected=text)
            for number, text in enumerate(task.preconditions, 1)
        ),
        steps=tuple(_step(number, step, task, wording, problems) for number, step in steps),
        deliverables=task.deliverables,
        metadata=dict(task.metadata),
    )


def _step(
    number: int, step: Step, task: Task, wording: Wording, problems: list[Remark]
) -> StepResult:
    result = StepResult(number=number, action=step.action, expected=step.expected, place=step.place)
    try:
        return result.model_copy(update={"how": planned_how(step, wording)})
    except StepError as error:
        problems.append(
            Remark(_file(task), f"{task.id}, {step.place or f'step {number}'}: {error}")
        )
        return result
