"""Whether a run is ready by its gate, and the one sentence that says so."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from taskwalk.reports import counting, figures, joining, outline, standings, wording
from taskwalk.reports.escaping import one_line
from taskwalk.results.model import Gate, ItemResult, Readiness, RunResult, Selection
from taskwalk.translation import marked, tr, trn

_LABELS: dict[Readiness, str] = {
    "ready": marked("Ready"),
    "not_ready": marked("Not ready"),
    "incomplete": marked("Incomplete"),
}
_TONES: dict[Readiness, standings.Standing] = {
    "ready": "passed",
    "not_ready": "failed",
    "incomplete": "error",
}
_UNFINISHED = ("error", "blocked", "not_run")
_UNJUDGED = ("skipped", "unchecked")


@dataclass(frozen=True)
class Verdict:
    readiness: Readiness
    why: str
    """The rest of the sentence."""
    rule: str
    """What the gate asks, in a sentence."""
    held_by: list[ItemResult]
    """Where the gate has tags, what is required and did not pass."""

    @property
    def label(self) -> str:
        return tr(_LABELS[self.readiness])

    @property
    def tone(self) -> standings.Standing:
        """The standing whose colour and mark the whole run takes."""
        return _TONES[self.readiness]

    def __str__(self) -> str:
        return joining.labelled(self.label, self.why)


def verdict(result: RunResult) -> Verdict:
    """A fault that was seen makes it not ready, even where something else is missing."""
    gate = result.run.gate
    tasks = [item for item in result.items if item.kind == "task"]
    required = [task for task in tasks if is_required(task, gate)]
    needed = [*required, *_around(required, result)]
    found = {standings.standing(item) for item in needed}
    counts = standings.tally(tasks)
    verified = standings.verified(counts)
    gaps = list(_gaps(result, tasks))
    is_short = bool(tasks) and 100 * verified < gate.verified * len(tasks)
    # A tag asks for a pass by name. Without one, a mark or a share says what may be let go.
    faults = {"failed", "known"} if gate.tags else {"failed"}
    lacks = {*_UNFINISHED, *(_UNJUDGED if gate.tags or not gate.verified else ())}
    at_best = len(tasks) - counts["failed"] - counts["known"]
    readiness: Readiness = "ready"
    if found & faults or (100 * at_best < gate.verified * len(tasks) and not _is_part(result)):
        readiness = "not_ready"
    elif found & lacks or gaps or is_short or not verified or result.run.interrupted:
        readiness = "incomplete"
    clauses = counting.clauses(result, required if gate.tags else None) + gaps
    share = figures.percent(verified, len(tasks))
    if is_short:
        clauses.append(
            tr(
                "{share} passed with something checked, short of {asked:g}%",
                share=share,
                asked=gate.verified,
            )
        )
    held_by = [
        one for one in needed if gate.tags and standings.standing(one) not in standings.VERIFIED
    ]
    held_by.sort(key=lambda item: item.outcome not in ("failed", "error"))
    why = joining.sentence(one_line(joining.semicolons(clauses)))
    return Verdict(readiness, why, _rule(gate, share), held_by)


def is_required(task: ItemResult, gate: Gate) -> bool:
    return not gate.tags or not _folded(task.tags).isdisjoint(_folded(gate.tags))


def required_first(result: RunResult) -> list[ItemResult]:
    return sorted(result.items, key=lambda item: not is_required(item, result.run.gate))


def _around(required: Sequence[ItemResult], result: RunResult) -> Iterator[ItemResult]:
    """The setups and teardowns that these tasks run inside."""
    above = {folder for task in required for folder in outline.folders_above(task)}
    for item in result.items:
        counts = not result.run.gate.tags or outline.folder_of(item) in above
        if item.kind != "task" and item.outcome != "skipped" and counts:
            yield item


def _gaps(result: RunResult, tasks: Sequence[ItemResult]) -> Iterator[str]:
    """What is missing from the run, that its counts don't show."""
    run = result.run
    if missing := run.missing_shards:
        names = joining.all_of(missing)
        yield trn(
            "shard {names} is missing", "shards {names} are missing", len(missing), names=names
        )
    if run.shard:
        yield tr("this is only shard {shard}", shard=run.shard)
    elif run.selection.posted:
        yield tr("these steps were posted to the server, and the project's tasks were not run")
    elif _leaves_out_required(run.selection, run.gate):
        yield tr(
            "only some of the tasks were chosen ({choice})", choice=wording.chosen(run.selection)
        )
    else:
        had = {tag for task in tasks for tag in _folded(task.tags)}
        if unused := [f'"{tag}"' for tag in run.gate.tags if not _folded([tag]) <= had]:
            yield trn(
                "no task has the required tag {names}",
                "no task has the required tags {names}",
                len(unused),
                names=joining.all_of(unused),
            )
    if edited := len(run.outdated):
        yield trn(
            "{count:,} task was added or edited before the run was resumed, and not run since",
            "{count:,} tasks were added or edited before the run was resumed, and not run since",
            edited,
        )
    # Their tags are not known, and neither are those of the tasks below broken rules.
    unread = sum(
        item.outcome in _UNFINISHED
        and not (item.steps or item.preconditions)
        and not is_required(item, run.gate)
        for item in result.items
    )
    if unread:
        yield trn(
            "{count:,} file that could not be read may hide required tasks",
            "{count:,} files that could not be read may hide required tasks",
            unread,
        )


def _is_part(result: RunResult) -> bool:
    return bool(result.run.shard) or result.run.selection != Selection()


def _leaves_out_required(selection: Selection, gate: Gate) -> bool:
    if selection.paths or selection.keyword or selection.last_failed:
        return True
    takes_in_the_gate = (
        gate.tags and not gate.verified and _folded(gate.tags) <= _folded(selection.tags)
    )
    return bool(selection.tags) and not takes_in_the_gate


def _folded(tags: Sequence[str]) -> set[str]:
    return {tag.casefold().removeprefix("@") for tag in tags}


def _rule(gate: Gate, share: str) -> str:
    if gate == Gate():
        return tr("To be ready, every task must check something and pass, except for known issues.")
    asked = tr("no task fails or goes untested")
    if gate.tags:
        names = joining.any_of([f'"{tag}"' for tag in gate.tags])
        asked = tr("every task tagged {names} passes", names=names)
    if not gate.verified:
        return one_line(tr("The gate asks that {rule}.", rule=asked))
    both = marked(
        "The gate asks that {rule}, and {asked:g}% of all tasks pass with something checked "
        "({share} did)."
    )
    return one_line(tr(both, rule=asked, asked=gate.verified, share=share))
