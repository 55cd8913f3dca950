"""The part of a plan that one command runs: a shard, what failed last time, or what is left."""

import hashlib
import heapq
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from taskwalk.errors import UsageError
from taskwalk.plan.model import Folder, Plan, Task
from taskwalk.results.attempts import BROKEN
from taskwalk.results.folder import JOURNAL, RESULTS
from taskwalk.results.journal import read_journal
from taskwalk.results.model import Outcome, RunResult, is_known_failure
from taskwalk.results.versions import NewerFormat, refuse_newer_run
from taskwalk.results.workspace import peek
from taskwalk.settings import Settings

_MOST_RUNS_READ = 20


@dataclass(frozen=True)
class Portion:
    plan: Plan
    whole: Plan
    owed: Collection[str] = field(default_factory=frozenset)
    """Setups and teardowns whose folders are entered even with no task to run."""

    @property
    def first_settings(self) -> Settings | None:
        """Those of the first screen that will be needed."""
        return next((t.settings for t in self.plan.items() if not (t.skip or t.problem)), None)


def only(plan: Plan, wanted: Collection[str]) -> Portion:
    """These items, their chains from the head on, and the setups and teardowns around them."""
    kept: set[str] = set()
    chains: set[str | None] = set()
    for task in reversed(list(plan.items())):
        if task.id in wanted or (task.kind == "task" and task.chain and task.chain in chains):
            kept.add(task.id)
            chains.add(task.chain if task.kind == "task" else None)
    roots = tuple(left for root in plan.roots if (left := narrowed(root, kept)))
    owed = {task.id for task in plan.items() if task.kind != "task" and task.id in kept}
    return Portion(replace(plan, roots=roots), plan, owed)


def narrowed(folder: Folder, kept: Collection[str]) -> Folder | None:
    tasks = tuple(task for task in folder.tasks if task.id in kept)
    folders = tuple(left for inner in folder.folders if (left := narrowed(inner, kept)))
    if tasks or folders or any(one.id in kept for one in (*folder.setups, *folder.teardowns)):
        return replace(folder, tasks=tasks, folders=folders)
    return None


def sharing(folder: Folder) -> str | None:
    """Its `parallel` setting, which only a setup or a teardown gives a meaning to."""
    return next((one.settings.parallel for one in (*folder.setups, *folder.teardowns)), None)


def shard(plan: Plan, number: int, count: int) -> Portion:
    """It depends on the tasks alone, and on no timings, so every machine splits them alike."""
    groups: dict[tuple[str, str], list[Task]] = {}
    for root in plan.roots:
        for key, task in _grouped(root, None):
            groups.setdefault(key, []).append(task)
    loads, mine = [(0, one) for one in range(1, min(count, len(groups)) + 1)], set[str]()
    for tasks in sorted(groups.values(), key=_size, reverse=True):
        load, lightest = loads[0]
        heapq.heapreplace(loads, (load + _size(tasks), lightest))
        mine.update(task.id for task in tasks if lightest == number)
    # A broken setup is reported even where no task lies below it.
    mine.update(one.id for one in plan.items() if one.kind != "task" and one.problem)
    return replace(only(plan, mine), owed=frozenset())


def _grouped(folder: Folder, held: str | None) -> Iterator[tuple[tuple[str, str], Task]]:
    if around := (*folder.setups, *folder.teardowns):
        if sharing(folder) == "once":
            raise UsageError(
                f'{around[0].id} is to run a single time ("parallel: once"), and every shard would '
                'run it. Set "parallel: each", or use --workers or --cluster instead of --shard.'
            )
        held = held or (around[0].id if sharing(folder) == "off" else None)
    for task in folder.tasks:
        alone = ("chain", task.chain) if task.chain else ("task", task.id)
        yield ("folder", held) if held and not task.chain else alone, task
    for inner in folder.folders:
        yield from _grouped(inner, held)


def _size(tasks: list[Task]) -> int:
    return sum(0 if task.skip else len(task.steps) + 2 for task in tasks)


def fingerprint(plan: Plan) -> str:
    """Of what decides the shards, and of what the tasks say. Addresses and paths may differ."""
    facts = [
        [
            *(task.id, task.chain, bool(task.skip), bool(task.problem), task.settings.parallel),
            *(task.preconditions, [(step.action, step.expected) for step in task.steps]),
        ]
        for task in plan.items()
    ]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def last_failed(plan: Plan, workspace: Path) -> Portion:
    """By each item's latest run, so that trying one task doesn't forget the others."""
    unknown = {task.id for task in plan.items() if not task.skip}
    outcomes: dict[str, Outcome] = {}
    for result in _newest_first(workspace):
        for item in result.items:
            if item.id in unknown and item.outcome not in ("not_run", "skipped"):
                unknown.remove(item.id)
                outcomes[item.id] = "passed" if is_known_failure(item) else item.outcome
        if not unknown:
            break
    if not outcomes:
        raise UsageError(f"--last-failed needs an earlier run of these tasks in {workspace}.")
    if not (failed := {name for name, outcome in outcomes.items() if outcome in BROKEN}):
        raise UsageError("No task failed on its last run, so --last-failed has nothing to run.")
    return only(plan, failed)


def _newest_first(workspace: Path) -> Iterator[RunResult]:
    """A run that was killed has only its journal."""
    found = {one: peek(one / RESULTS) or peek(one / JOURNAL) for one in workspace.glob("*")}
    # What passed in an earlier run may have failed in one of a newer format.
    for folder in (one for one, entry in found.items() if not entry):
        refuse_newer_run(folder)
    entries = sorted(filter(None, found.values()), key=lambda entry: entry.order, reverse=True)
    for entry in entries[:_MOST_RUNS_READ]:
        refuse_newer_run(entry.folder)
        try:
            if (entry.folder / JOURNAL).is_file():
                yield read_journal(entry.folder / JOURNAL).result()
            else:
                yield RunResult.model_validate_json((entry.folder / RESULTS).read_bytes())
        except NewerFormat:
            raise
        except (UsageError, OSError, ValueError):
            continue
