"""The words for one item that every report shares: its kind, its issues, its conclusion."""

from collections.abc import Iterator

from taskwalk.platforms import PLATFORMS
from taskwalk.reports import joining, model_work
from taskwalk.reports.counting import step_count
from taskwalk.reports.standings import Standing, label, standing
from taskwalk.results.model import (
    ItemResult,
    Outcome,
    RunResult,
    Selection,
    StepResult,
    is_vetoed,
)
from taskwalk.retelling import retold
from taskwalk.translation import marked, tr, trn

CHECKED_NOTHING = marked(
    "No expected result was checked, so this only shows that the steps can be done."
)

DELIVERABLES = marked("The task's file asks for these. They are listed here, and were not checked.")

OPEN_TRACE = marked('Open it with "playwright show-trace".')

NO_STEPS = marked("There are no steps to show.")

NO_ISSUES = marked("None found.")


_KINDS = {"setup": marked("setup"), "teardown": marked("teardown")}


_PRECONDITIONS: dict[Outcome, str] = {
    "passed": marked("Met"),
    "failed": marked("Not met"),
    "error": marked("Could not be checked"),
    "blocked": marked("Not met"),
    "skipped": marked("Assumed, not checked"),
    "not_run": marked("Not checked"),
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


def kind(item: ItemResult) -> str:
    return trn("task", "tasks", 1) if item.kind == "task" else tr(_KINDS[item.kind])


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
    facts = PLATFORMS.get(item.platform)
    return tr(facts.title) if facts else item.platform


def platforms(result: RunResult) -> list[str]:
    """Nothing where all ran in a browser, which goes without saying."""
    found = {item.platform: item for item in result.items}
    return [] if found.keys() == {"browser"} else [platform(item) for item in found.values()]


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
    if is_vetoed(item):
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
