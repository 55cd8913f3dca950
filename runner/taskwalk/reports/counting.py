"""Counts in words, such as "1 of 9 tasks failed and 8 passed"."""

from collections import Counter
from collections.abc import Callable, Sequence

from taskwalk.reports import joining, model_work
from taskwalk.reports.standings import Standing, standing, tally
from taskwalk.results.model import (
    ItemResult,
    RunResult,
)
from taskwalk.translation import marked, tr, trc, trn

# What is said of some tasks or steps, in the verdict's order: bad news comes first.
_SAID_OF: dict[Standing, Callable[[int, str], str]] = {
    "failed": lambda n, who: tr("{who} failed", who=who),
    "error": lambda n, who: tr("{who} could not be tested", who=who),
    "blocked": lambda n, who: trn("{who} was blocked", "{who} were blocked", n, who=who),
    "not_run": lambda n, who: tr("{who} did not run", who=who),
    "passed": lambda n, who: tr("{who} passed", who=who),
    "healed": lambda n, who: tr("{who} passed after healing", who=who),
    "flaky": lambda n, who: tr("{who} passed on a retry", who=who),
    "unchecked": lambda n, who: tr("{who} checked nothing", who=who),
    "known": lambda n, who: trn(
        "{who} failed as a known issue", "{who} failed as known issues", n, who=who
    ),
    "skipped": lambda n, who: trn("{who} was skipped", "{who} were skipped", n, who=who),
}


def clauses(result: RunResult, required: Sequence[ItemResult] | None = None) -> list[str]:
    """The run's counts in words, bad news first. `required` is told apart from the rest."""
    counts = tally(result.items)
    first = counts if required is None else tally(required)
    noun = _tasks if required is None else _required_tasks
    said = [_of_tasks(first, noun)] if first else []
    tasks_explain = any(first[key] for key in ("failed", "error", "blocked", "not_run"))
    # Setups that never started follow from some other trouble, where there is any to name.
    around = _of_surroundings(result, ("failed", "error"))
    if not around and not any(counts[key] for key in ("failed", "error", "blocked", "not_run")):
        around = _of_surroundings(result, ("blocked", "not_run"))
    if around:
        said.insert(1 if tasks_explain else 0, around)
    if rest := counts - first:
        said.append(_of_tasks(rest, _other_tasks if first else _tasks))
    if retried := _of_surroundings(result, ("flaky",)):
        said.append(retried)
    others = (item for item in result.items if standing(item) != "healed")
    if healed := model_work.healed_clause(*others):
        said.append(tr("{healed} elsewhere", healed=healed) if counts["healed"] else healed)
    if not counts:
        said.append(tr("there were no tasks to run"))
    return [tr("the run was interrupted")] * result.run.interrupted + said


def step_count(item: ItemResult) -> str:
    """How far the item got, such as `2 of 5 steps passed, 1 failed and 2 did not run.`"""
    counts = Counter[Standing](step.outcome for step in item.steps)
    if not counts:
        return tr("No steps were carried out.")
    if counts["not_run"] == len(item.steps):
        return tr("No steps were carried out, of {count:,} planned.", count=len(item.steps))
    others = [_of_some(key, counts[key]) for key in _SAID_OF if counts[key] and key != "passed"]
    first = trn(
        "{passed:,} of {count:,} step passed",
        "{passed:,} of {count:,} steps passed",
        len(item.steps),
        passed=counts["passed"],
    )
    return joining.sentence(joining.clauses([first, *others]))


def _tasks(number: int) -> str:
    return trn("task", "tasks", number)


def _required_tasks(number: int) -> str:
    return trn("required task", "required tasks", number)


def _other_tasks(number: int) -> str:
    return trn("other task", "other tasks", number)


def _of_tasks(counts: Counter[Standing], noun: Callable[[int], str]) -> str:
    total = counts.total()
    first, *others = [key for key in _SAID_OF if counts[key]]
    if others:
        who = marked("{count:,} of {total:,} {tasks}")
    else:
        few = {1: marked("the only {tasks}"), 2: marked("both {tasks}")}
        who = few.get(total, marked("all {total:,} {tasks}"))
    who = tr(who, count=counts[first], total=total, tasks=noun(total))
    rest = (_of_some(key, counts[key]) for key in others)
    return joining.clauses([_SAID_OF[first](counts[first], who), *rest])


def _of_some(key: Standing, number: int) -> str:
    return _SAID_OF[key](number, trc("how many of them", "{count:,}", count=number))


def _of_surroundings(result: RunResult, told: Sequence[Standing]) -> str:
    around = (item for item in result.items if item.kind != "task")
    counts = Counter((item.kind, "flaky" if item.flaky else standing(item)) for item in around)
    said = []
    for key in told:
        for kind in ("setup", "teardown"):
            if number := counts[kind, key]:
                who = (
                    trn("a setup", "{count:,} setups", number)
                    if kind == "setup"
                    else trn("a teardown", "{count:,} teardowns", number)
                )
                undone = tr("{who} could not be done", who=who)
                said.append(undone if key == "error" else _SAID_OF[key](number, who))
    return joining.clauses(said)
