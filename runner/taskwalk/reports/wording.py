"""The words that every report shares: labels, counts in words, a task's issues and conclusion."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Literal

from taskwalk.reports import model_work
from taskwalk.results.model import Choice, ItemResult, Outcome, RunResult, StepResult

Standing = Outcome | Literal["healed", "flaky", "unchecked", "known"]
"""An outcome, with the passes that call for a look and the expected failures set apart."""

LABELS: dict[Standing, str] = {
    "passed": "Passed",
    "healed": "Passed after healing",
    "flaky": "Passed on a retry",
    "unchecked": "Checked nothing",
    "failed": "Failed",
    "known": "Known issue",
    "error": "Could not be tested",
    "blocked": "Blocked",
    "skipped": "Skipped",
    "not_run": "Not run",
}
VERIFIED: tuple[Standing, ...] = ("passed", "healed", "flaky")

CONCERNS: dict[Standing, str] = {
    "failed": "The app did not do what was expected",
    "error": "Could not be tested",
    "blocked": "Blocked, so not tested",
    "not_run": "Not run to the end",
    "unchecked": "Ran, but checked nothing",
    "known": "Known issues, failing as expected",
}
"""The headings of what needs attention, the most pressing first."""

CHECKED_NOTHING = "No expected result was checked, so this only shows that the steps can be done."
INTERRUPTED = "The run was interrupted"
DELIVERABLES = "The task's file asks for these. They are listed here, and were not checked."
OPEN_TRACE = 'Open it with "playwright show-trace".'
NO_STEPS = "There are no steps to show."
NO_ISSUES = "None found."

_PLATFORMS = {"ios": "iOS"}

_PRECONDITIONS: dict[Outcome, str] = {
    "passed": "Met",
    "failed": "Not met",
    "error": "Could not be checked",
    "blocked": "Not met",
    "skipped": "Assumed, not checked",
    "not_run": "Not checked",
}

# What is said of one and of several, in the verdict's order: bad news comes first.
_VERBS: dict[Standing, tuple[str, str]] = {
    "failed": ("failed", "failed"),
    "error": ("could not be tested", "could not be tested"),
    "blocked": ("was blocked", "were blocked"),
    "not_run": ("did not run", "did not run"),
    "passed": ("passed", "passed"),
    "healed": ("passed after healing", "passed after healing"),
    "flaky": ("passed on a retry", "passed on a retry"),
    "unchecked": ("checked nothing", "checked nothing"),
    "known": ("failed as a known issue", "failed as known issues"),
    "skipped": ("was skipped", "were skipped"),
}

_CONCLUSIONS: dict[Standing, str] = {
    "passed": "The app did what this task expects: every expected result that was checked "
    "was seen on the screen.",
    "unchecked": "The steps were done, but this task says nothing about whether the app is "
    "right. Give it an expected result to make it a test.",
    "failed": "The app did not do what this {kind} expects. Either the app has a fault, or it "
    "was changed on purpose and the {kind} needs updating.",
    "known": "The app did not do what this {kind} expects. It is marked as a known issue: check "
    "that this failure is the one that the ticket describes.",
    "error": "This {kind} could not be carried through, so it does not show whether the app "
    "works. Put right what stopped it, and run it again.",
    "blocked": "This {kind} was not carried out, because something that it depends on did not "
    "pass. Put that right, and run it again.",
    "skipped": "This {kind} was left out, so it does not show whether the app works.",
    "not_run": "The run ended before this {kind} had a result. Run it again to get one.",
}


def standing(item: ItemResult) -> Standing:
    if item.is_known_failure:
        return "known"
    # A setup or teardown is there to do something, and need not check anything.
    if item.kind != "task" or item.outcome != "passed":
        return item.outcome
    if not item.verified:
        return "unchecked"
    return "healed" if model_work.is_healed(item) else "flaky" if item.flaky else "passed"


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
    said = [_of_tasks(first, "task" if required is None else "required task")] if first else []
    tasks_explain = any(first[key] for key in ("failed", "error", "blocked", "not_run"))
    # Setups that never started follow from some other trouble, where there is any to name.
    around = _of_surroundings(result, ("failed", "error"))
    if not around and not any(counts[key] for key in ("failed", "error", "blocked", "not_run")):
        around = _of_surroundings(result, ("blocked", "not_run"))
    if around:
        said.insert(1 if tasks_explain else 0, around)
    if rest := counts - first:
        said.append(_of_tasks(rest, "other task" if first else "task"))
    if retried := _of_surroundings(result, ("flaky",)):
        said.append(retried)
    others = (item for item in result.items if standing(item) != "healed")
    if healed := model_work.healed_clause(*others):
        said.append(healed + " elsewhere" * bool(counts["healed"]))
    if not counts:
        said.append("there were no tasks to run")
    return [INTERRUPTED.lower()] * result.run.interrupted + said


def _of_tasks(counts: Counter[Standing], noun: str) -> str:
    total = counts.total()
    said = [(counts[key], verbs[counts[key] > 1]) for key, verbs in _VERBS.items() if counts[key]]
    (number, verb), *others = said
    if not others:
        whole = {1: f"the only {noun}", 2: f"both {noun}s"}.get(total, f"all {total:,} {noun}s")
        return f"{whole} {verb}"
    return listed([f"{number:,} of {total:,} {noun}s {verb}", *(f"{n:,} {v}" for n, v in others)])


def _of_surroundings(result: RunResult, standings: Sequence[Standing]) -> str:
    around = (item for item in result.items if item.kind != "task")
    counts = Counter((item.kind, "flaky" if item.flaky else standing(item)) for item in around)
    said = []
    for key in standings:
        for kind in ("setup", "teardown"):
            if number := counts[kind, key]:
                verb = "could not be done" if key == "error" else _VERBS[key][number > 1]
                said.append(f"{counted(number, kind) if number > 1 else f'a {kind}'} {verb}")
    return listed(said)


def chosen(choice: Choice) -> str:
    """What narrowed a run, as it was asked for."""
    paths = [*choice.paths[:3], *[f"{len(choice.paths) - 3:,} more"] * (len(choice.paths) > 3)]
    flags = [f"--tag {tag}" for tag in choice.tags]
    flags += [f"-k {choice.keyword}"] * bool(choice.keyword) + [
        "--last-failed"
    ] * choice.last_failed
    return ", ".join((*paths, *flags))


def platform(item: ItemResult) -> str:
    return _PLATFORMS.get(item.platform, item.platform.capitalize())


def platforms(result: RunResult) -> list[str]:
    """Nothing where all ran in a browser, which goes without saying."""
    found = list(dict.fromkeys(map(platform, result.items)))
    return [] if found == ["Browser"] else found


def step_label(step: StepResult) -> str:
    if step.outcome == "passed" and not (step.expected or step.observed):
        return "Done"
    return LABELS[step.outcome]


def precondition_label(precondition: StepResult) -> str:
    return _PRECONDITIONS[precondition.outcome]


def explanation(item: ItemResult) -> str:
    """Why the item is not a plain pass, or nothing if it is one."""
    if standing(item) == "unchecked":
        return CHECKED_NOTHING
    return "" if item.outcome == "passed" else item.reason


def step_count(item: ItemResult) -> str:
    """How far the item got, such as `2 of 5 steps passed, 1 failed and 2 did not run.`"""
    counts = Counter[Standing](step.outcome for step in item.steps)
    if not counts:
        return "No steps were carried out."
    if counts["not_run"] == len(item.steps):
        return f"No steps were carried out, of {len(item.steps):,} planned."
    others = [
        f"{counts[key]:,} {verbs[counts[key] > 1]}"
        for key, verbs in _VERBS.items()
        if counts[key] and key != "passed"
    ]
    first = f"{counts['passed']:,} of {counted(len(item.steps), 'step')} passed"
    return f"{listed([first, *others])}."


def of_attempt(attempt: ItemResult) -> str:
    said = attempt.reason, step_count(attempt), attempt.worker and f"Run by {attempt.worker}."
    return " ".join(filter(None, said))


def issues(item: ItemResult) -> list[str]:
    """Everything that went wrong. A teardown goes on after a failure, so it may have several."""
    troubles = [step for step in item.steps if step.outcome in ("failed", "error")]
    # The item's own reason tells of its first trouble, unless the run was cut short after it.
    untold = troubles[1:] if item.reason and item.outcome in ("failed", "error") else troubles
    of_steps = [f"Step {step.number}: {step.reason or LABELS[step.outcome]}" for step in untold]
    healed = [
        f"{name} was healed. {model_work.TO_REVIEW} {model_work.REVIEW}."
        for name, _ in model_work.healed(item)
    ]
    return [text for text in (explanation(item), *of_steps, *healed) if text]


def conclusion(item: ItemResult) -> str:
    if item.kind != "task" and item.outcome == "passed":
        return f"This {item.kind} did its work."
    text = _CONCLUSIONS.get(standing(item), _CONCLUSIONS["passed"]).format(kind=item.kind)
    opinions = (item.evaluation, *(step.evaluation for step in item.steps))
    if any(one and one.outcome == "failed" for one in opinions):
        text += " The runner's own checks held, so this rests on a model's opinion: look at it."
    if item.flaky:
        text += " An earlier attempt did not pass, though, so the app or the task is unsteady."
    if item.outcome == "passed" and model_work.healed(item):
        text += " The app has changed, though: confirm that the healed steps did what was meant."
    if item.outcome == "passed" and model_work.judged(item):
        text += " What was judged from a picture rests on a model's opinion."
    if item.kind == "setup" and item.outcome in ("failed", "error"):
        return f"{text} The tasks in its folder can't be tested without it."
    if item.kind == "teardown" and item.outcome in ("failed", "error", "not_run"):
        return f"{text} Test data may have been left behind."
    return text


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 59.95:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


@lru_cache
def moment(iso: str) -> str:
    """A time as people write it, in the zone where the run took place."""
    try:
        when = datetime.fromisoformat(iso)
    except ValueError:
        return iso
    return f"{when.day} {when:%B %Y, %H:%M %Z}".strip()


@lru_cache
def day(iso: str) -> str:
    try:
        when = datetime.fromisoformat(iso)
    except ValueError:
        return iso
    return f"{when.day} {when:%b}"


def percent(part: int, whole: int) -> str:
    """Rounded down, so that nothing short of a share reads as reaching it."""
    return f"{1000 * part // whole / 10:g}%" if whole else "0%"


def listed(parts: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {last} {parts[-1]}" if len(parts) > 1 else "".join(parts)
