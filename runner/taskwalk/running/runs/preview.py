"""The plan as results in which nothing has run yet."""

from pathlib import Path, PurePosixPath

from taskwalk.plan.model import Plan, Task
from taskwalk.results.folder import task_folders
from taskwalk.results.model import ItemResult, StepResult
from taskwalk.running.forecast.needs import Needs, file_of, needs_of
from taskwalk.secrets import Secrets


def preview(plan: Plan, project: Path, secrets: Secrets) -> list[ItemResult]:
    tasks = list(plan.items())
    needs, names = needs_of(tasks, project, secrets), task_folders(list(map(_path, tasks)))
    return [_item(task, name, needs) for task, name in zip(tasks, names, strict=True)]


def _path(task: Task) -> list[str]:
    file = PurePosixPath(file_of(task))
    return [*file.parent.parts, f"{file.stem}_{task.case}" if task.case else file.stem]


def _item(task: Task, name: str, needs: Needs) -> ItemResult:
    preconditions = enumerate(task.preconditions, 1)
    return ItemResult(
        id=task.id,
        kind=task.kind,
        title=task.title,
        report=f"{name}/{name}_report.md",
        objective=task.objective,
        tags=task.settings.tags,
        preconditions=tuple(StepResult(number=n, expected=text) for n, text in preconditions),
        steps=tuple(
            StepResult(
                number=number,
                action=step.action,
                expected=step.expected,
                place=step.place,
                how=needs.how((task.id, number)),
            )
            for number, step in enumerate(task.steps, 1)
        ),
        deliverables=task.deliverables,
        metadata=dict(task.metadata),
        known_issue=task.settings.known_issue or "",
    )
