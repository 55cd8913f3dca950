"""Plans a task that has no file yet, as if it stood in a folder."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from taskwalk.errors import UsageError
from taskwalk.plan.declared import BadSetting, Declared, as_value
from taskwalk.plan.guards import expanded
from taskwalk.plan.layer import Layer, make_layer
from taskwalk.plan.layers import project_layers
from taskwalk.plan.model import Folder, Plan, Task
from taskwalk.plan.openings import opening
from taskwalk.plan.procedures import Procedures
from taskwalk.plan.roots import absolute, find_roots
from taskwalk.plan.scope import Scope
from taskwalk.plan.walk import walk

_NAME = "_steps.md"


@dataclass(frozen=True)
class Unwritten:
    plan: Plan
    """The task, inside the setups and teardowns above it."""
    task: Task
    procedures: Procedures


def plan_unwritten(
    folder: Path | None,
    *,
    project: Path,
    root: Path | None,
    flags: Mapping[str, object],
    environ: Mapping[str, str],
    front_matter: Mapping[str, object],
) -> Unwritten:
    """With no folder, only the project's own settings apply. Raises `UsageError`."""
    layers = project_layers(project, flags, environ)
    if folder is None:
        home, scope = project, Scope(project, project, (layers.toml,), layers.overrides)
        top, warnings = Folder("", opening(scope.layers, scope.overrides)), layers.warnings
    else:
        if absolute(folder, project).is_file():
            raise UsageError(f"{folder} is a file. Name the folder whose rules and setup apply.")
        [(base, [parts])] = find_roots([folder], project, root).items()
        walked, home = walk(base, {(*parts, _NAME)}, layers), base.joinpath(*parts)
        top, warnings = walked.folder, (*layers.warnings, *walked.warnings)
        if home not in walked.scopes:
            raise UsageError(" ".join(task.problem for task in top.items() if task.problem))
        scope = walked.scopes[home]
    task = _task(home / _NAME, scope, _own_layer(front_matter, home))
    return Unwritten(Plan((_holding(top, task),), warnings), task, scope.procedures)


def _own_layer(front_matter: Mapping[str, object], home: Path) -> Layer:
    try:
        return make_layer(Declared({k: as_value(v) for k, v in front_matter.items()}), home)
    except BadSetting as error:
        raise UsageError(f"front_matter: {error}") from None


def _task(file: Path, scope: Scope, own: Layer) -> Task:
    # No file's format says which platform an emulator is for.
    if scope.settings(own).avd and not scope.settings(own).url:
        scope = scope.implying("android")
    settings, problem = expanded(scope.settings(own), {})
    if problem:
        raise UsageError(f"{problem[:1].upper()}{problem[1:]}")
    name = scope.id_of(file.with_name("steps"))
    return Task(
        id=name,
        kind="task",
        title="Steps",
        file=file,
        root=scope.root,
        settings=settings,
        rules=scope.rules,
        phrases=scope.phrases,
        opens=scope.opens(own),
        chain=(scope.chain or name) if settings.chain else None,
    )


def _holding(folder: Folder, task: Task) -> Folder:
    """Without the other tasks, which were read for the sake of a chain."""
    inner = (one for one in folder.folders if task.id.startswith(f"{one.id}/"))
    if towards := next(inner, None):
        return replace(folder, tasks=(), folders=(_holding(towards, task),))
    return replace(folder, tasks=(task,), folders=())
