"""Builds the plan for the paths, flags and filters of one command."""

import gc
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from taskwalk.plan.declared import printable
from taskwalk.plan.layer import Layer
from taskwalk.plan.layers import TOML, project_layers
from taskwalk.plan.model import Folder, Plan, Remark, Task
from taskwalk.plan.readers.reading import Transcribe
from taskwalk.plan.roots import absolute, find_roots
from taskwalk.plan.selection import select
from taskwalk.plan.walk import Walked, unmatched_cases, walk
from taskwalk.platforms import PHONES


def build_plan(
    paths: Sequence[Path],
    *,
    project: Path,
    root: Path | None = None,
    flags: Mapping[str, object] = MappingProxyType({}),
    environ: Mapping[str, str],
    tags: Sequence[str] = (),
    keyword: str | None = None,
    transcribe: Transcribe | None = None,
) -> Plan:
    """Relative paths start at `project`. A flag whose value is None was not given.

    Raises `UsageError` for wrong paths or settings. A file that can't be read raises nothing: it
    is a task with a `problem`.
    """
    project = absolute(project, Path.cwd())
    layers = project_layers(project, flags, environ)
    wanted = find_roots(paths, project, root)
    with collecting_seldom():
        walks = [walk(top, parts, layers, transcribe) for top, parts in wanted.items()]
    ids = [id for each in walks for id in {task.id for task in each.folder.items()}]
    # Ids are paths from the root, unless two roots would then share one.
    collide = len(ids) > len(set(ids))
    warnings, passed_over, accounts = list(layers.warnings), list[Remark](), list[Remark]()
    roots = []
    taken: set[str] = set()
    for each, label in zip(walks, _labels(list(wanted)), strict=True):
        prefix = f"{label}/" if collide else ""
        each = _renamed(each, prefix, f"{label}/" if len(walks) > 1 else "", taken)
        warnings += [replace(remark, file=prefix + remark.file) for remark in each.warnings]
        passed_over += [replace(remark, file=prefix + remark.file) for remark in each.passed_over]
        accounts += [replace(remark, file=prefix + remark.file) for remark in each.accounts]
        if selected := select(each.folder, each.asked_for, tags, keyword):
            roots.append(selected)
    if all(() in parts for parts in wanted.values()):
        everything = (task for each in walks for task in each.folder.items())
        warnings += [Remark(TOML, text) for text in unmatched_cases(layers.toml, everything)]
    roots = _without_phones_in_browsers(roots, (layers.toml, *layers.overrides))
    return Plan(tuple(roots), tuple(warnings), tuple(passed_over), tuple(accounts))


def _without_phones_in_browsers(roots: list[Folder], layers: Sequence[Layer]) -> list[Folder]:
    """Where the run's own `device` is a phone in use, no browser is to imitate it."""
    given = {layer.values["device"] for layer in layers if "device" in layer.values}
    used = (task.settings for root in roots for task in root.items()) if given else ()
    if not (phones := given & {one.device for one in used if one.platform in PHONES}):
        return roots

    def plain(task: Task) -> Task:
        if task.settings.platform in PHONES or task.settings.device not in phones:
            return task
        return replace(task, settings=task.settings.model_copy(update={"device": None}))

    return [_mapped(root, plain) for root in roots]


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Python would search a growing plan for garbage again and again, and find none."""
    before = gc.get_threshold()
    gc.set_threshold(1_000_000, *before[1:])
    try:
        yield
    finally:
        gc.set_threshold(*before)


def _labels(roots: list[Path]) -> list[str]:
    """For each root, as many of its last names as tell all the roots apart."""
    for count in range(1, max(len(root.parts) for root in roots) + 1):
        labels = ["/".join(root.parts[-count:]).replace(os.sep, "/").lstrip("/") for root in roots]
        if len(set(labels)) == len(labels):
            break
    return [printable(label) for label in labels]


def _renamed(walked: Walked, prefix: str, chain_prefix: str, taken: set[str]) -> Walked:
    asked_for = set()

    def rename(task: Task) -> Task:
        id, count = prefix + task.id, 1
        while id in taken:  # a file may be named like another file's case
            count += 1
            id = f"{prefix}{task.id}-{count}"
        taken.add(id)
        asked_for.update([id] if task.id in walked.asked_for else [])
        chain = task.chain and chain_prefix + task.chain
        return task if (id, chain) == (task.id, task.chain) else replace(task, id=id, chain=chain)

    folder = _mapped(walked.folder, rename)
    return replace(walked, folder=folder, asked_for=frozenset(asked_for))


def _mapped(folder: Folder, change: Callable[[Task], Task]) -> Folder:
    return replace(
        folder,
        setups=tuple(map(change, folder.setups)),
        tasks=tuple(map(change, folder.tasks)),
        folders=tuple(_mapped(each, change) for each in folder.folders),
        teardowns=tuple(map(change, folder.teardowns)),
    )
