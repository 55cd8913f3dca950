"""An item that ran several times: which run stands for it, and where each keeps its files."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path, PurePosixPath

from taskwalk.results.model import ItemResult, RunResult, StepResult

BROKEN = ("failed", "error", "blocked")


def folded(runs: Sequence[ItemResult], unstarted: ItemResult | None = None) -> ItemResult:
    """One result for all the runs that started. `unstarted` is a later turn on which it didn't."""
    if not runs:
        assert unstarted
        return unstarted
    # Every worker and shard needs its own setup and teardown to pass. A task is the same anywhere.
    places: dict[str, list[ItemResult]] = {}
    for run in runs:
        places.setdefault("" if run.kind == "task" else run.worker, []).append(run)
    # What was cut off is made up for after a resume, by whichever worker there is then.
    latest = max(run.resumes for run in runs)
    standing = map(_standing, reversed(places.values()))
    counted = (run for run in standing if run.outcome != "not_run" or run.resumes == latest)
    main = max(counted, key=_badness)
    if main.kind == "teardown" and main.outcome != "not_run":
        # A teardown is never retried. Each of its runs had a mess of its own to clear.
        main = max((main, *(run for run in runs if run.outcome in BROKEN)), key=_badness)
    if main.outcome == "not_run" and unstarted and unstarted.outcome != "not_run":
        main = unstarted
    others = tuple(run for run in runs if run is not main)
    flaky = main.outcome == "passed" and any(map(_went_wrong, others))
    return main.model_copy(update={"other_attempts": others, "flaky": flaky}) if others else main


def _badness(run: ItemResult) -> int:
    return ("passed", "not_run", "blocked", "error", "failed").index(run.outcome)


def _standing(runs: list[ItemResult]) -> ItemResult:
    ended = [run for run in runs if run.outcome != "not_run"]
    if not ended or (runs[-1].kind == "teardown" and runs[-1].outcome == "not_run"):
        return runs[-1]
    # A retry that could not tell takes nothing away from a failure that was seen.
    failed = [run for run in ended if run.outcome == "failed"]
    return ended[-1] if ended[-1].outcome == "passed" or not failed else failed[-1]


def _went_wrong(run: ItemResult) -> bool:
    """A run that was cut off may have got as far as a step that didn't pass."""
    return run.outcome in BROKEN or any(step.outcome in BROKEN for step in run.steps)


def folder_of(item: ItemResult) -> PurePosixPath:
    """Where this attempt's files are, from the run's folder."""
    own = PurePosixPath(item.report).parent
    return own if item.attempt <= 1 else own / f"attempt-{item.attempt}"


def files_of(item: ItemResult) -> Iterator[str]:
    return chain(evidence_of(item), item.files)


def evidence_of(item: ItemResult) -> Iterator[str]:
    """The files that taskwalk itself saved of an item's screen."""
    yield from filter(None, (item.screenshot, item.trace, item.video, *item.frames))
    yield from item.debug_files
    for step in (*item.preconditions, *item.steps):
        yield from filter(None, (step.screenshot, step.log))


def with_files(item: ItemResult, moved: Callable[[str], str | None]) -> ItemResult:
    """With each path replaced. Those for which `moved` gives None are dropped."""

    def one(path: str | None) -> str | None:
        return moved(path) if path else None

    def pictured(steps: tuple[StepResult, ...]) -> tuple[StepResult, ...]:
        return tuple(
            step.model_copy(update={"screenshot": one(step.screenshot), "log": one(step.log)})
            for step in steps
        )

    return item.model_copy(
        update={
            **{name: one(getattr(item, name)) for name in ("screenshot", "trace", "video")},
            "frames": tuple(filter(None, map(one, item.frames))),
            "debug_files": tuple(filter(None, map(one, item.debug_files))),
            "files": tuple(filter(None, map(one, item.files))),
            "preconditions": pictured(item.preconditions),
            "steps": pictured(item.steps),
        }
    )


def without_lost_files(result: RunResult, folder: Path) -> RunResult:
    """Pruning removes pictures, and a crash can come before one is saved."""

    def if_there(name: str) -> str | None:
        return name if os.path.isfile(folder / name) else None  # noqa: PTH113 (it never raises)

    def kept(item: ItemResult) -> ItemResult:
        if not all(map(if_there, files_of(item))):
            item = with_files(item, if_there)
        return item.model_copy(update={"other_attempts": tuple(map(kept, item.other_attempts))})

    return result.model_copy(update={"items": tuple(map(kept, result.items))})


def with_step(item: ItemResult, step: StepResult) -> ItemResult:
    """What is known of an item that is still running, and all there is if it never ends."""
    steps = tuple(step if one.number == step.number else one for one in item.steps)
    usage = item.usage + step.usage if item.steps[step.number - 1].outcome == "not_run" else None
    seconds = round(item.seconds + step.seconds, 3)
    return item.model_copy(
        update={"steps": steps, **({"usage": usage, "seconds": seconds} if usage else {})}
    )
