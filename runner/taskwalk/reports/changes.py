"""The words for what has changed since the last run, and for each item's past."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from taskwalk.reports import figures, joining, standings
from taskwalk.reports.verdict import required_first
from taskwalk.results.history import History, Past
from taskwalk.results.model import ItemResult, RunResult
from taskwalk.translation import marked, tr, trn

# The most pressing first: each one's heading, and the standing whose colour and mark it takes.
KINDS: dict[str, tuple[str, standings.Standing]] = {
    "newly_failing": (marked("Newly failing"), "failed"),
    "untested": (marked("No longer tested"), "error"),
    "fixed": (marked("Fixed"), "passed"),
    "issue_passes": (marked("Known issues that now pass"), "passed"),
    "still_failing": (marked("Still failing"), "failed"),
    "still_untested": (marked("Still not tested"), "error"),
    "unsteady": (marked("Flaky"), "flaky"),
    "repeated": (marked("Run more than once"), "flaky"),
    "slower": (marked("Slower"), "skipped"),
    "gone": (marked("No longer there"), "not_run"),
    "added": (marked("New"), "not_run"),
}
NO_EARLIER_RUN = marked("There is no earlier run of these tasks in the workspace to compare with.")


@dataclass(frozen=True)
class Entry:
    item: ItemResult | None
    """None for a task that is gone."""
    remark: str


@dataclass(frozen=True)
class Group:
    key: str
    heading: str
    tone: standings.Standing
    entries: list[Entry]


def groups(result: RunResult, history: History) -> list[Group]:
    found = defaultdict(list)
    for item in required_first(result):
        for key, remark in of_item(item, history.of(item.id)).items():
            found[key].append(Entry(item, remark))
    found["gone"] = [Entry(None, id) for id in history.gone]
    return [
        Group(key, tr(heading), tone, found[key])
        for key, (heading, tone) in KINDS.items()
        if found[key]
    ]


def sentence(found: list[Group], history: History) -> str:
    """Nothing where there is neither an earlier run nor anything to tell."""
    told = joining.commas(map(_in_a_count, found))
    if history.previous is None:
        return told and tr("Of note: {changes}.", changes=told)
    when = figures.moment(history.previous.started)
    return tr("Since the run of {when}: {changes}.", when=when, changes=told or tr("no change"))


def _in_a_count(group: Group) -> str:
    count = len(group.entries)
    if group.key == "issue_passes":
        return trn(
            "{count:,} known issue that now passes", "{count:,} known issues that now pass", count
        )
    return tr("{count:,} {change}", count=count, change=group.heading.lower())


def of_item(item: ItemResult, past: Past) -> dict[str, str]:
    """A remark for each kind of change that the item has."""
    return dict(_remarks(item, past))


def told(item: ItemResult, past: Past) -> list[str]:
    """The same as sentences, for the item's own report."""
    said = [
        joining.sentence(joining.labelled(label(key), remark) if remark else label(key))
        for key, remark in _remarks(item, past)
    ]
    if standings.standing(item) == "known" and past.streak:
        said.append(tr("Failing {since}.", since=since(past)))
    return said + [tr("It was {id} before.", id=past.earlier_id)] * bool(past.earlier_id)


def label(key: str) -> str:
    """A heading, as it is said of one item."""
    return tr("Known issue now passes") if key == "issue_passes" else tr(KINDS[key][0])


def _remarks(item: ItemResult, past: Past) -> Iterator[tuple[str, str]]:
    standing = standings.standing(item)
    # A setup that never started only follows from some other trouble.
    matters = item.kind == "task" or (
        item.outcome in ("failed", "error", "passed") and past.change != "added"
    )
    if item.known_issue and item.kind == "task" and standing in standings.VERIFIED:
        yield "issue_passes", tr("the mark can go")
    elif past.change and matters and standing != "known":
        yield past.change, _of_change(item, past)
    if item.flaky:
        attempt = max(item.attempt, len(item.other_attempts) + 1, 2)
        yield "unsteady", tr("passed only on attempt {number}", number=attempt)
    elif past.flips:
        yield (
            "unsteady",
            tr("went between passing and failing {count} times lately", count=past.flips),
        )
    # A setup runs once for each worker that needs it.
    if item.other_attempts and item.kind == "task" and not item.flaky:
        yield "repeated", tr("{count} attempts", count=len(item.other_attempts) + 1)
    if past.usual_seconds is not None:
        usual = figures.duration(past.usual_seconds)
        yield (
            "slower",
            tr("{now}, usually {usual}", now=figures.duration(item.seconds), usual=usual),
        )


def _of_change(item: ItemResult, past: Past) -> str:
    if past.streak:
        return since(past)
    if past.change == "untested":
        return standings.label(standings.standing(item)).lower()
    if past.change == "newly_failing":
        passed = next((one for one in past.seen if one.state in ("passed", "flaky")), None)
        if passed is None:
            return tr("no earlier pass")
        return tr("last passed on {day}", day=figures.day(passed.run.started))
    if past.change == "fixed" and past.seen[0].state == "error":
        return tr("could not be tested before")
    return ""


def since(past: Past) -> str:
    first = figures.day(past.streak[-1].run.started)
    count = len(past.streak) + 1
    if past.may_be_longer:
        return tr("since {day} or before, {count} or more runs", day=first, count=count)
    return tr("since {day}, {count} runs", day=first, count=count)
