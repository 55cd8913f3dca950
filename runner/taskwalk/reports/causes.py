"""Groups what needs attention: first by whether the app is wrong, then by what went wrong."""

import re
from collections import defaultdict
from dataclasses import dataclass

from taskwalk.errors import capitalised
from taskwalk.reports import model_work, outline, standings, wording
from taskwalk.reports.standings import Standing
from taskwalk.reports.verdict import is_required, required_first
from taskwalk.results.model import ItemResult, RunResult, StepResult
from taskwalk.retelling import retold
from taskwalk.translation import marked, tr

# The most pressing first.
_HEADINGS: dict[Standing, str] = {
    "failed": marked("The app did not do what was expected"),
    "error": marked("Could not be tested"),
    "blocked": marked("Blocked, so not tested"),
    "not_run": marked("Not run to the end"),
    "unchecked": marked("Ran, but checked nothing"),
    "known": marked("Known issues, failing as expected"),
}
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


@dataclass(frozen=True)
class Concern:
    """The items of one standing."""

    standing: Standing
    causes: list[list[ItemResult]]
    """Those with a required task first, then the largest."""

    @property
    def heading(self) -> str:
        return tr(_HEADINGS[self.standing])

    @property
    def size(self) -> int:
        return sum(map(len, self.causes))

    @property
    def has_evidence(self) -> bool:
        """Whether its items got far enough to have steps and pictures of their trouble."""
        return self.standing in ("failed", "error", "known")


def concerns(result: RunResult) -> list[Concern]:
    found: dict[Standing, dict[tuple[str, ...], list[ItemResult]]] = {
        key: defaultdict(list) for key in _HEADINGS
    }
    for item in required_first(result):
        if (standing := standings.standing(item)) in found:
            found[standing][_cause(item, standing)].append(item)

    def rank(items: list[ItemResult]) -> tuple[bool, int]:
        return not is_required(items[0], result.run.gate), -len(items)

    return [
        Concern(key, sorted(causes.values(), key=rank)) for key, causes in found.items() if causes
    ]


def gist(*items: ItemResult) -> str:
    """Why the items of one cause did not pass, whichever step that was."""
    first = items[0]
    if model_work.lacked_a_model(first) and any(one.reason != first.reason for one in items):
        return tr("Each of these stopped at a step that needs a model.")
    if step := _stopping_step(first):
        return retold(capitalised(step.reason))
    return wording.explanation(first)


def _cause(item: ItemResult, standing: Standing) -> tuple[str, ...]:
    if standing == "known":
        return "issue", item.known_issue
    if model_work.lacked_a_model(item):
        return ("no model",)
    if step := _stopping_step(item):
        # One fault gives each task another wrong figure, at another step.
        return "step", _NUMBER.sub("#", step.reason).casefold()
    return "item", "" if item.outcome == "passed" else item.reason


def _stopping_step(item: ItemResult) -> StepResult | None:
    """None where the item's reason is not that of a step, as when the run was cut short."""
    step = outline.first_trouble(item)
    if step and step.reason and item.reason.casefold().endswith(step.reason.casefold()):
        return step
    return None
