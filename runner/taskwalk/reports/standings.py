"""How an item stands in a report: its outcome, told apart a little more finely."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from taskwalk.reports import model_work
from taskwalk.results.model import (
    ItemResult,
    Outcome,
    RunResult,
    is_known_failure,
)
from taskwalk.translation import marked, tr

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
