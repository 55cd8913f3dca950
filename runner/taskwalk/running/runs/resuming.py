"""Works out what is left of a run that was cut off, and how it was asked for."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence

from taskwalk.errors import UsageError
from taskwalk.plan.model import Folder, Plan, Task
from taskwalk.results.events import Origin
from taskwalk.results.model import ItemResult
from taskwalk.results.tally import Tally
from taskwalk.running.masking import presentable
from taskwalk.running.runs.portions import Portion, only
from taskwalk.secrets import MASK, Secrets

_Text = Sequence[tuple[str, str]]

_PASSWORD = re.compile(r"^((?:\w+://)?[^/:@]*:)(?!\$\{[^{}]*\}@)[^/?#]+(?=@)")


def without_password(url: str) -> str:
    """Of `https://ada:PASSWORD@host`. A reference to a variable or a secret stays."""
    return _PASSWORD.sub(rf"\g<1>{MASK}", url)


def fit_to_store(origin: Origin) -> Origin:
    if not isinstance(url := origin.flags.get("url"), str):
        return origin
    return origin.model_copy(update={"flags": origin.flags | {"url": without_password(url)}})


def flags_of(origin: Origin, given: Mapping[str, object]) -> dict[str, object]:
    """The run's own flags, under those that are given now."""
    flags: dict[str, object] = dict(origin.flags)
    for name, value in given.items():
        old = flags.get(name)
        if value is not None:
            flags[name] = (
                old | value if isinstance(old, dict) and isinstance(value, dict) else value
            )
    for name, value in flags.items():
        if MASK in json.dumps(value, ensure_ascii=False, default=str):
            flag = "var" if name == "vars" else name.replace("_", "-")
            raise UsageError(
                f"The run's --{flag} held a secret, which was not kept. Give it again."
            )
    return flags


def left_of(earlier: Tally, plan: Plan) -> Portion:
    """The tasks that never ended, and the teardowns of folders that were entered and never left."""
    items = {item.id: item for item in earlier.result().items}
    left = {name for name, one in items.items() if one.kind == "task" and one.outcome == "not_run"}

    def add_owed(folder: Folder) -> None:
        turns, own = earlier.turn_of, [one.id for one in folder.teardowns if one.id in items]
        if any(earlier.runs(task.id) for task in folder.items()):
            last = max((turns.get(t.id, 0) for t in folder.items() if t.id not in own), default=0)
            # It may have run before a retry or an earlier resume entered the folder again.
            left.update(n for n in own if _is_unfinished(items[n]) or turns.get(n, last) < last)
        for inner in folder.folders:
            add_owed(inner)

    for root in plan.roots:
        add_owed(root)
    return only(plan, left)


def _is_unfinished(teardown: ItemResult) -> bool:
    """Its failure on one worker stands for it, though it may have been cut off on another."""
    runs = sorted((teardown, *teardown.other_attempts), key=lambda run: run.attempt)
    last = {run.worker: run for run in runs if run.resumes == runs[-1].resumes}
    return any(run.outcome == "not_run" for run in last.values())


def changes(earlier: Tally, now: Mapping[str, ItemResult], portion: Portion) -> Iterator[str]:
    """Warnings for a run that is resumed after its files were edited."""
    texts = {name: _text(item) for name, item in now.items()}
    return (f"{name} {what}" for name, what in _differences(earlier, texts, portion))


def outdated(earlier: Tally, portion: Portion, secrets: Secrets) -> tuple[str, ...]:
    """The items for which the run will have no result of what their files now say."""
    texts = {task.id: presentable(_written(task), secrets) for task in portion.whole.items()}
    return tuple(name for name, _ in _differences(earlier, texts, portion) if name in texts)


def _differences(
    earlier: Tally, now: Mapping[str, _Text], portion: Portion
) -> Iterator[tuple[str, str]]:
    again = {task.id for task in portion.plan.items()}
    for name, before in earlier.planned.items():
        if name in again:
            continue
        if name not in now:
            if earlier.item(name).outcome == "not_run":
                yield name, "is no longer there, so it was not resumed."
        elif earlier.runs(name) and _text(before) != now[name]:
            yield name, "has changed since it ran. Its result is that of the earlier steps."
    whole = earlier.start.origin.whole_plan or earlier.start.items
    if not earlier.start.run.selection.last_failed:
        known = {item.id for item in whole} | again | earlier.planned.keys()
        yield from ((n, "is new, and not part of this run.") for n in now if n not in known)


def _written(task: Task) -> _Text:
    steps = ((step.action, step.expected) for step in task.steps)
    return [*(("", text) for text in task.preconditions), *steps]


def _text(item: ItemResult) -> _Text:
    return [(step.action, step.expected) for step in (*item.preconditions, *item.steps)]
