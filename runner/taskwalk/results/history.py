"""Compares a run with the earlier runs of its workspace."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise, takewhile
from pathlib import Path
from statistics import median
from typing import Literal, NamedTuple

from taskwalk.results.digest import Digest, Line, State, Unusable, read_digest
from taskwalk.results.folder import DIGEST, RESULTS
from taskwalk.results.model import RunInfo
from taskwalk.results.versions import NewerFormat, refuse_newer_run
from taskwalk.results.workspace import Entry, entries, entry_of

MOST_RUNS = 30
RECENT = 10
"""How many of a task's results say whether it is flaky, and how long it usually takes."""

_MOST_READ = 100
_FLAKY_FLIPS = 4
_SLOWER_TIMES, _SLOWER_SECONDS, _SLOWER_SAMPLES = 1.5, 2.0, 3
_PASSED = ("passed", "flaky")
_JUDGED = (*_PASSED, "failed")
_STOPPED = ("error", "blocked")

Change = Literal["newly_failing", "still_failing", "fixed", "untested", "still_untested", "added"]


class Seen(NamedTuple):
    run: RunInfo
    state: State
    seconds: float
    same_steps: bool


@dataclass(frozen=True)
class Past:
    """What the earlier runs say of one item."""

    seen: Sequence[Seen] = ()
    """The newest first, from the runs that got to it."""
    change: Change | None = None
    streak: Sequence[Seen] = ()
    """The earlier runs, in a row, that had the same trouble as this one."""
    may_be_longer: bool = False
    """The streak goes back as far as history was read."""
    flips: int = 0
    """How often it went between passing and failing lately, if that makes it flaky."""
    usual_seconds: float | None = None
    """Only where it is slower now."""
    earlier_id: str = ""


@dataclass(frozen=True)
class History:
    previous: RunInfo | None = None
    series: Sequence[Digest] = ()
    """The runs of the same selection of tasks, from the oldest to this one."""
    pasts: Mapping[str, Past] = field(default_factory=dict)
    gone: Sequence[str] = ()
    """The ids of tasks that the last of those runs had, and this one lacks."""
    left_out: Sequence[str] = ()
    """A sentence for each earlier run that can't be read."""

    def of(self, id: str) -> Past:
        return self.pasts.get(id) or Past()


@dataclass(frozen=True)
class _Earlier:
    digest: Digest
    is_alike: bool
    """It was of the same selection of tasks."""
    lines: Mapping[str, Line]
    """By the ids that the items have now."""

    def gone(self) -> list[str]:
        kept = {line[0] for line in self.lines.values()}
        return [id for id, kind, *_ in self.digest.items if kind == "task" and id not in kept]


def history_of(now: Digest, folder: Path) -> History:
    """Later runs are left out, so that a report that is made again says the same."""
    folder = Path(os.path.abspath(folder))  # noqa: PTH100 (a link to a run keeps its neighbours)
    runs = entries(folder.parent)
    left_out = _without_a_head(folder, runs)
    compared = (_compared(now, one) for one in _comparable(now.run, folder, runs, left_out))
    # A run with no task in common is of another suite that shares the workspace.
    related = (one for one in compared if any(line[1] == "task" for line in one.lines.values()))
    earlier = list(islice(related, MOST_RUNS))
    alike = [one for one in earlier if one.is_alike]
    series = [*(one.digest for one in reversed(alike)), now]
    if not earlier:
        return History(series=series, left_out=left_out)
    pasts = {line[0]: _past(line, earlier, is_shard=bool(now.run.shard)) for line in now.items}
    gone = alike[0].gone() if alike and not now.run.shard else []
    return History(earlier[0].digest.run, series, pasts, gone, left_out)


def past_seconds(workspace: Path) -> dict[str, float]:
    """How long each item took when it was last carried through, in the last few runs."""
    seconds: dict[str, float] = {}
    for entry in entries(workspace)[:RECENT]:
        try:
            lines = read_digest(entry.folder).items
        except (Unusable, NewerFormat):  # The history names it.
            continue
        seconds = {
            line[0]: line[4] for line in lines if line[3] in (*_JUDGED, "unchecked")
        } | seconds
    return seconds


def _without_a_head(folder: Path, runs: Sequence[Entry]) -> list[str]:
    """Their start is not known, so their names must say whether they are recent and earlier."""
    readable = {entry.folder for entry in runs}
    files = (file for name in (DIGEST, RESULTS) for file in folder.parent.glob(f"[0-9]*/{name}"))
    before = {file.parent: file.name for file in files if file.parent < folder}
    left_out = []
    for lost in (each for each in sorted(before)[-MOST_RUNS:] if each not in readable):
        try:
            refuse_newer_run(lost)
            raise Unusable(f"its {before[lost]} is damaged")
        except (Unusable, NewerFormat) as why:
            left_out.append(_left_out(lost, why))
    return left_out


def _left_out(folder: Path, why: Exception) -> str:
    if isinstance(why, NewerFormat):
        # A report is handed on, so it names the file without this machine's folders.
        said = str(why).replace(f"{folder}{os.sep}", f"{folder.name}/")
        return f"The run {folder.name} is left out of the history. {said}"
    return f"The run {folder.name} is left out of the history: {why}."


def _comparable(
    run: RunInfo, folder: Path, runs: Sequence[Entry], left_out: list[str]
) -> Iterator[Digest]:
    """Whole runs and those of the same selection: a try of a few tasks is not "last night"."""
    this = entry_of(folder, run.model_dump(mode="json"))
    if this is None:
        return
    # A merged run's own shards are earlier than it, and would be its last night.
    fitting = {
        (entry.id, entry.started): entry
        for entry in runs
        if entry.order < this.order
        and entry.folder != folder
        and (not entry.selection or entry.selection == this.selection)
        and (not entry.shard or this.shard)
    }
    for entry in islice(fitting.values(), _MOST_READ):
        try:
            yield read_digest(entry.folder)
        except (Unusable, NewerFormat) as why:
            left_out.append(_left_out(entry.folder, why))


def _compared(now: Digest, old: Digest) -> _Earlier:
    is_alike = (old.run.selection, old.run.shard) == (now.run.selection, now.run.shard)
    is_alike = is_alike and not now.run.selection.last_failed
    return _Earlier(old, is_alike, _paired(now.items, old.items, may_be_renamed=is_alike))


def _paired(now: Sequence[Line], old: Sequence[Line], *, may_be_renamed: bool) -> dict[str, Line]:
    """Steps say more than an id: a file is renamed, or a new row renumbers those below it."""
    left = {line[0]: line for line in old}
    pairs, changed = {}, []
    for line in now:
        if (before := left.get(line[0])) and before[2] == line[2]:
            pairs[line[0]] = left.pop(line[0])
        else:
            changed.append(line)
    moved = _by_own_steps(list(left.values())) if may_be_renamed else {}
    found = {line[0]: moved[key] for key, line in _by_own_steps(changed).items() if key in moved}
    for before in found.values():
        del left[before[0]]
    edited = {line[0]: left[line[0]] for line in changed if line[0] in left}
    return pairs | edited | found


def _by_own_steps(lines: Sequence[Line]) -> dict[tuple[str, str], Line]:
    counts = Counter(line[1:3] for line in lines)
    return {line[1:3]: line for line in lines if line[2] and counts[line[1:3]] == 1}


def _past(line: Line, earlier: Sequence[_Earlier], *, is_shard: bool) -> Past:
    id, _, steps, state, seconds = line
    met = [(one.digest.run, old) for one in earlier if (old := one.lines.get(id))]
    seen = [Seen(run, old[3], old[4], old[2] == steps) for run, old in met if old[3] != "not_run"]
    # A night on which it could not be tested neither breaks a run of failures nor ends it.
    judged = [one for one in seen if one.state in _JUDGED]
    among, alike = (judged, ("failed",)) if state == "failed" else (seen, _STOPPED)
    streak = list(takewhile(lambda one: one.state in alike, among)) if state in alike else []
    recent = [one for one in judged if one.same_steps][: RECENT - 1]
    return Past(
        seen,
        _change(state, seen, judged, bool(streak), is_new=not (met or is_shard)),
        streak,
        len(earlier) == MOST_RUNS and bool(streak) and len(streak) == len(among),
        _flips([state] * (state in _JUDGED) + [one.state for one in recent]),
        _usual(seconds, recent) if state == "passed" else None,
        met[0][1][0] if met and met[0][1][0] != id else "",
    )


def _change(
    state: State, seen: Sequence[Seen], judged: Sequence[Seen], goes_on: bool, is_new: bool
) -> Change | None:
    if state == "failed":
        return "still_failing" if goes_on else "newly_failing"
    if goes_on:
        return "still_untested"
    if not seen:
        return "added" if is_new else None
    if state in _PASSED:
        was_wrong = seen[0].state == "error" or (judged and judged[0].state == "failed")
        return "fixed" if was_wrong else None
    return "untested" if seen[0].state in _JUDGED else None


def _flips(states: Sequence[State]) -> int:
    """A pass on a retry has been both. A fault that comes back once is three flips, and real."""
    flips = sum((one == "failed") != (other == "failed") for one, other in pairwise(states))
    flips += 2 * states.count("flaky")
    return flips if flips >= _FLAKY_FLIPS else 0


def _usual(seconds: float, recent: Sequence[Seen]) -> float | None:
    times = [one.seconds for one in recent if one.state == "passed"]
    if len(times) < _SLOWER_SAMPLES:
        return None
    usual = median(times)
    return usual if seconds >= max(usual * _SLOWER_TIMES, usual + _SLOWER_SECONDS) else None
