"""The words that every report shares: labels, counts in words, a task's issues and conclusion."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Literal

from taskwalk.reports import joining, model_work
from taskwalk.results.model import (
    ItemResult,
    Outcome,
    RunResult,
    Selection,
    StepResult,
    is_known_failure,
)
from taskwalk.retelling import retold
from taskwalk.translation import marked, tr, trc, trn

Standing = Outcome | Literal["healed", "flaky", "unchecked", "known"]
"""An outcome, with the passes that call for a look and the expected failures set apart."""

LABELS: dict[Standing, str] = {
    "passed": marked("Passed"),
    "healed": marked("Passed after healing"),
    "flaky": marked("Passed on a retry"),
    "unchecked": marked("Checked nothing"),
    "failed": marked("Failed"),
    "known": marked("Known issue"),
    "error": marked("Could not be tested"),
    "blocked": marked("Blocked"),
    "skipped": marked("Skipped"),
    "not_run": marked("Not run"),
}
VERIFIED: tuple[Standing, ...] = ("passed", "healed", "flaky")

CONCERNS: dict[Standing, str] = {
    "failed": marked("The app did not do what was expected"),
    "error": marked("Could not be tested"),
    "blocked": marked("Blocked, so not tested"),
    "not_run": marked("Not run to the end"),
    "unchecked": marked("Ran, but checked nothing"),
    "known": marked("Known issues, failing as expected"),
}
"""The headings of what needs attention, the most pressing first."""

CHECKED_NOTHING = marked(
    "No expected result was checked, so this only shows that the steps can be done."
)
DELIVERABLES = marked("The task's file asks for these. They are listed here, and were not checked.")
OPEN_TRACE = marked('Open it with "playwright show-trace".')
NO_STEPS = marked("There are no steps to show.")
NO_ISSUES = marked("None found.")

_PLATFORMS = {"browser": marked("Browser"), "desktop": marked("Desktop"), "ios": "iOS"}
_KINDS = {"setup": marked("setup"), "teardown": marked("teardown")}

_PRECONDITIONS: dict[Outcome, str] = {
    "passed": marked("Met"),
    "failed": marked("Not met"),
    "error": marked("Could not be checked"),
    "blocked": marked("Not met"),
    "skipped": marked("Assumed, not checked"),
    "not_run": marked("Not checked"),
}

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

_CONCLUSIONS: dict[Standing, str] = {
    "passed": marked(
        "The app did what this task expects: every expected result that was checked "
        "was seen on the screen."
    ),
    "unchecked": marked(
        "The steps were done, but this task says nothing about whether the app is "
        "right. Give it an expected result to make it a test."
    ),
    "failed": marked(
        "The app did not do what this {kind} expects. Either the app has a fault, or it "
        "was changed on purpose and the {kind} needs updating."
    ),
    "known": marked(
        "The app did not do what this {kind} expects. It is marked as a known issue: check "
        "that this failure is the one that the ticket describes."
    ),
    "error": marked(
        "This {kind} could not be carried through, so it does not show whether the app "
        "works. Put right what stopped it, and run it again."
    ),
    "blocked": marked(
        "This {kind} was not carried out, because something that it depends on did not "
        "pass. Put that right, and run it again."
    ),
    "skipped": marked("This {kind} was left out, so it does not show whether the app works."),
    "not_run": marked("The run ended before this {kind} had a result. Run it again to get one."),
}


def standing(item: ItemResult) -> Standing:
    if is_known_failure(item):
        return "known"
    # A setup or teardown is there to do something, and need not check anything.
    if item.kind != "task" or item.outcome != "passed":
        return item.outcome
    if not item.verified:
        return "unchecked"
    return "healed" if model_work.is_healed(item) else "flaky" if item.flaky else "passed"


def label(standing: Standing) -> str:
    return tr(LABELS[standing])


def kind(item: ItemResult) -> str:
    return _tasks(1) if item.kind == "task" else tr(_KINDS[item.kind])


def tally(items: Sequence[ItemResult]) -> Counter[Standing]:
    """How many tasks have each standing."""
    return Counter(standing(item) for item in items if item.kind == "task")


def shown_counts(result: RunResult) -> dict[Standing, int]:
    """The counts worth a place: passes and failures always, the others where there are any."""
    counts = tally(result.items)
    return {key: counts[key] for key in LABELS if counts[key] or key in ("passed", "failed")}


def verified(counts: Counter[Standing]) -> int:
    """How many passed with something checked."""
    return sum(counts[key] for key in VERIFIED)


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


def _of_surroundings(result: RunResult, standings: Sequence[Standing]) -> str:
    around = (item for item in result.items if item.kind != "task")
    counts = Counter((item.kind, "flaky" if item.flaky else standing(item)) for item in around)
    said = []
    for key in standings:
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


def chosen(selection: Selection) -> str:
    """What narrowed a run, as it was asked for."""
    if selection.posted:
        return selection.posted.rpartition(" ")[0]
    more = len(selection.paths) - 3
    paths = [*selection.paths[:3], *[tr("{count:,} more", count=more)] * (more > 0)]
    flags = [f"--tag {tag}" for tag in selection.tags]
    flags += [f"-k {selection.keyword}"] * bool(selection.keyword) + [
        "--last-failed"
    ] * selection.last_failed
    return ", ".join((*paths, *flags))


def platform(item: ItemResult) -> str:
    return tr(_PLATFORMS.get(item.platform, item.platform.capitalize()))


def platforms(result: RunResult) -> list[str]:
    """Nothing where all ran in a browser, which goes without saying."""
    found = list(dict.fromkeys(map(platform, result.items)))
    return [] if found == [tr("Browser")] else found


def step_label(step: StepResult) -> str:
    if step.outcome == "passed" and not (step.expected or step.observed):
        return tr("Done")
    return label(step.outcome)


def precondition_label(precondition: StepResult) -> str:
    return tr(_PRECONDITIONS[precondition.outcome])


def explanation(item: ItemResult) -> str:
    """Why the item is not a plain pass, or nothing if it is one."""
    if standing(item) == "unchecked":
        return tr(CHECKED_NOTHING)
    return "" if item.outcome == "passed" else retold(item.reason)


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


def took(seconds: float) -> str:
    return tr("It took {duration}.", duration=duration(seconds))


def known_issue(item: ItemResult) -> str:
    return item.known_issue and joining.labelled(tr("Known issue"), item.known_issue)


def of_attempt(attempt: ItemResult) -> str:
    by = attempt.worker and tr("Run by {worker}.", worker=retold(attempt.worker))
    return joining.sentences(retold(attempt.reason), step_count(attempt), by)


def issues(item: ItemResult) -> list[str]:
    """Everything that went wrong. A teardown goes on after a failure, so it may have several."""
    troubles = [step for step in item.steps if step.outcome in ("failed", "error")]
    # The item's own reason tells of its first trouble, unless the run was cut short after it.
    untold = troubles[1:] if item.reason and item.outcome in ("failed", "error") else troubles
    of_steps = [
        joining.labelled(model_work.step_name(step), retold(step.reason) or label(step.outcome))
        for step in untold
    ]
    healed = [
        joining.sentences(
            tr("{step} was healed.", step=name), model_work.to_review(model_work.REVIEW)
        )
        for name, _ in model_work.healed(item)
    ]
    return [text for text in (explanation(item), *of_steps, *healed) if text]


def conclusion(item: ItemResult) -> str:
    if item.kind != "task" and item.outcome == "passed":
        return tr("This {kind} did its work.", kind=kind(item))
    said = [_CONCLUSIONS.get(standing(item), _CONCLUSIONS["passed"]), *_reservations(item)]
    return joining.sentences(*(tr(text, kind=kind(item)) for text in said))


def _reservations(item: ItemResult) -> Iterator[str]:
    opinions = (item.evaluation, *(step.evaluation for step in item.steps))
    if any(one and one.outcome == "failed" for one in opinions):
        yield marked(
            "The runner's own checks held, so this rests on a model's opinion: look at it."
        )
    if item.flaky:
        yield marked("An earlier attempt did not pass, though, so the app or the task is unsteady.")
    if item.outcome == "passed" and model_work.healed(item):
        yield marked(
            "The app has changed, though: confirm that the healed steps did what was meant."
        )
    if item.outcome == "passed" and model_work.judged(item):
        yield marked("What was judged from a picture rests on a model's opinion.")
    if item.kind == "setup" and item.outcome in ("failed", "error"):
        yield marked("The tasks in its folder can't be tested without it.")
    if item.kind == "teardown" and item.outcome in ("failed", "error", "not_run"):
        yield marked("Test data may have been left behind.")


def duration(seconds: float) -> str:
    if seconds < 59.95:
        return tr("{seconds:.1f} s", seconds=seconds)
    minutes, rest = divmod(round(seconds), 60)
    if minutes < 60:
        return tr("{minutes} min {seconds} s", minutes=minutes, seconds=rest)
    return tr("{hours} h {minutes} min", hours=minutes // 60, minutes=minutes % 60)


def moment(iso: str) -> str:
    """A time as people write it, in the zone where the run took place."""
    return _written(iso, tr("{when.day} {when:%B %Y, %H:%M %Z}"))


def day(iso: str) -> str:
    return _written(iso, tr("{when.day} {when:%b}"))


@lru_cache
def _written(iso: str, pattern: str) -> str:
    try:
        return pattern.format(when=datetime.fromisoformat(iso)).strip()
    except ValueError:
        return iso


def percent(part: int, whole: int) -> str:
    """Rounded down, so that nothing short of a share reads as reaching it."""
    return f"{1000 * part // whole / 10:g}%" if whole else "0%"
