"""Keeps the tasks that were asked for, with the chains and folders that they need."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from taskwalk.plan.model import Folder, Task


def select(
    root: Folder, asked_for: Collection[str], tags: Sequence[str], keyword: str | None
) -> Folder | None:
    """The root without what is not selected, or None if nothing is left."""
    wanted_tags = {tag.casefold().removeprefix("@") for tag in tags}
    kept: set[str] = set()
    chains: set[str] = set()
    for task in reversed(list(root.items())):
        chosen = task.id in asked_for and _matches(task, wanted_tags, keyword)
        if task.kind != "task":
            if chosen and task.problem and not tags:
                kept.add(task.id)
        elif chosen or task.chain in chains:
            kept.add(task.id)
            chains.update([task.chain] if task.chain else [])
    return _pruned(root, kept)


def _matches(task: Task, tags: set[str], keyword: str | None) -> bool:
    names = (task.id, task.title, task.metadata.get("id", ""))
    if keyword and not any(_plain(keyword) in _plain(name) for name in names):
        return False
    # The tags of a file that can't be read are not known, so it may have any.
    return not tags or bool(task.problem or tags & {tag.casefold() for tag in task.settings.tags})


def _plain(text: str) -> str:
    """Ids have slashes on Windows too, where people type backslashes."""
    return text.casefold().replace("\\", "/")


def _pruned(folder: Folder, kept: set[str]) -> Folder | None:
    tasks = tuple(task for task in folder.tasks if task.id in kept)
    folders = tuple(left for each in folder.folders if (left := _pruned(each, kept)))
    pruned = replace(folder, tasks=tasks, folders=folders)
    if any(task.kind == "task" for task in pruned.items()):
        return pruned
    # With no task to prepare for, all that is left to do is to report the broken files.
    setups = tuple(task for task in folder.setups if task.id in kept)
    teardowns = tuple(task for task in folder.teardowns if task.id in kept)
    if setups or teardowns or folders:
        return replace(pruned, opens=None, setups=setups, teardowns=teardowns)
    return None
