"""Groups what needs attention: first by whether the app is wrong, then by what went wrong."""

import re
from collections import defaultdict
from dataclasses import dataclass

from taskwalk.errors import capitalised
from taskwalk.reports import outline, wording
from taskwalk.reports.verdict import is_required, required_first
from taskwalk.results.model import ItemResult, RunResult
from taskwalk.retelling import retold
from taskwalk.translation import tr

_STEP = re.compile(r"^Step \d+: ")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


@dataclass(frozen=True)
class Concern:
    """The items of one standing."""

    standing: wording.Standing
    causes: list[list[ItemResult]]
    """Those with a required task first, then the largest."""

    @property
    def heading(self) -> str:
        return tr(wording.CONCERNS[self.standing])

    @property
    def size(self) -> int:
        return sum(map(len, self.causes))

    @property
    def has_evidence(self) -> bool:
        """Whether its items got far enough to have steps and pictures of their trouble."""
        return self.standing in ("failed", "error", "known")


def concerns(result: RunResult) -> list[Concern]:
    found: dict[str, dict[str, list[ItemResult]]] = {
        key: defaultdict(list) for key in wording.CONCERNS
    }
    for item in required_first(result):
        if (standing := wording.standing(item)) in found:
            found[standing][_cause(item, standing)].append(item)

    def rank(items: list[ItemResult]) -> tuple[bool, int]:
        return not is_required(items[0], result.run.gate), -len(items)

    return [
        Concern(key, sorted(found[key].values(), key=rank))
        for key in wording.CONCERNS
        if found[key]
    ]


def _cause(item: ItemResult, standing: wording.Standing) -> str:
    if standing == "known":
        return item.known_issue
    if standing in ("failed", "error") and outline.first_trouble(item):
        # One fault gives each task another wrong figure, at another step.
        return _NUMBER.sub("#", _STEP.sub("", item.reason)).casefold()
    return "" if item.outcome == "passed" else item.reason


def gist(item: ItemResult) -> str:
    """Why it did not pass, whichever step that was."""
    rest = _STEP.sub("", item.reason)
    if item.outcome == "passed" or rest == item.reason:
        return wording.explanation(item)
    return retold(capitalised(rest))
