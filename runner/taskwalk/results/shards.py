"""Merges the shards of a run into one run, with a journal and pictures of its own."""

import posixpath
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from taskwalk.errors import TaskwalkError, UsageError
from taskwalk.results.attempts import folder_of, with_files
from taskwalk.results.events import Event, ItemFinished, RunFinished, RunStarted
from taskwalk.results.folder import JOURNAL, LOG, inside, new_run_folder
from taskwalk.results.journal import Journal, read_journal
from taskwalk.results.model import ItemResult, RunInfo, Usage
from taskwalk.results.tally import Tally

_MOST_HOURS_APART = 12


def merge(folders: Sequence[Path], workspace: Path) -> Path:
    """Gives the new run's folder."""
    shards = _of_one_run(folders)
    merged = new_run_folder(workspace, datetime.now().astimezone()).absolute()
    with closing(Journal(merged / JOURNAL)) as journal:
        try:
            for event in _events(shards, merged):
                journal(event)
            logs = (log for folder in shards if (log := inside(folder, LOG)) and log.is_file())
            (merged / LOG).write_bytes(b"".join(log.read_bytes() for log in logs))
        except OSError as error:
            raise TaskwalkError(
                f"The shards could not be copied to {merged}: {error.strerror}."
            ) from None
        if journal.problem:
            raise TaskwalkError(journal.problem)
    return merged


def fellows(shard: str) -> tuple[str, ...]:
    """The other shards of its run. A whole run has none."""
    count = int(shard.partition("/")[2] or 0)
    return tuple(name for number in range(1, count + 1) if (name := f"{number}/{count}") != shard)


def _of_one_run(folders: Sequence[Path]) -> dict[Path, Tally]:
    shards: dict[Path, Tally] = {}
    for folder in folders:
        tally = read_journal(folder / JOURNAL)
        if not (name := tally.start.run.shard):
            raise UsageError(f"{folder} was not run with --shard. Only shards can be merged.")
        for other, earlier in shards.items():
            if (_count(tally), tally.start.origin.plan_fingerprint) != (
                _count(earlier),
                earlier.start.origin.plan_fingerprint,
            ):
                raise UsageError(
                    f"{other} and {folder} are not shards of one run: they split different tasks, "
                    "or into a different number. Run every shard from the same files and flags."
                )
            if tally.start.run.gate != earlier.start.run.gate:
                raise UsageError(
                    f'{other} and {folder} have different "gate" settings. Run every shard with '
                    "the same one."
                )
            if name == earlier.start.run.shard:
                raise UsageError(f"{other} and {folder} are both shard {name}. Name one of them.")
        shards[folder] = tally
    return dict(sorted(shards.items(), key=lambda pair: pair[1].start.run.shard.zfill(20)))


def _count(shard: Tally) -> int:
    return int(shard.start.run.shard.partition("/")[2])


def _events(shards: Mapping[Path, Tally], merged: Path) -> Iterator[Event]:
    runs = [tally.result().run for tally in shards.values()]
    first = next(iter(shards.values()))
    present = {run.shard for run in runs}
    warnings = (*_stale(runs), *(text for run in runs for text in run.warnings))
    info = runs[0].model_copy(
        update={
            "id": merged.name,
            "started": min(runs, key=_start).started,
            "shard": "",
            "missing_shards": tuple(name for name in fellows(runs[0].shard) if name not in present),
            "warnings": tuple(dict.fromkeys(warnings)),
            "outdated": tuple(dict.fromkeys(name for run in runs for name in run.outdated)),
        }
    )
    origin = first.start.origin
    yield RunStarted(
        run=info,
        items=origin.whole_plan,
        origin=origin.model_copy(update={"plan_fingerprint": "", "whole_plan": ()}),
        planning=sum((tally.planning for tally in shards.values()), Usage()),
    )
    for planned in origin.whole_plan:
        attempt = 0
        having = {folder: tally for folder, tally in shards.items() if planned.id in tally.planned}
        for folder, tally in having.items():
            for run in tally.runs(planned.id):
                attempt += 1
                yield ItemFinished(item=_copied(run, folder, attempt, merged))
            if not (item := tally.item(planned.id)).attempt:
                yield ItemFinished(item=item.model_copy(update={"other_attempts": ()}))
        if not having:
            yield ItemFinished(item=planned.model_copy(update={"reason": "Its shard is missing."}))
    yield RunFinished(
        seconds=max(run.seconds for run in runs), interrupted=any(run.interrupted for run in runs)
    )


def _start(run: RunInfo) -> datetime:
    return datetime.fromisoformat(run.started).astimezone()


def _stale(runs: Sequence[RunInfo]) -> Iterator[str]:
    """Last night's folder can be picked up in the place of a shard that did not run."""
    latest = max(runs, key=_start)
    for run in runs:
        if (hours := (_start(latest) - _start(run)) / timedelta(hours=1)) > _MOST_HOURS_APART:
            yield (
                f"Shard {run.shard} started {hours:.0f} hours before shard {latest.shard}, "
                "so it may have tested an earlier build."
            )


def _copied(run: ItemResult, shard: Path, attempt: int, merged: Path) -> ItemResult:
    renumbered = run.model_copy(update={"attempt": attempt})

    def copy(name: str) -> str | None:
        new = f"{folder_of(renumbered)}/{posixpath.relpath(f'/{name}', f'/{folder_of(run)}')}"
        source, target = inside(shard, name), inside(merged, new)
        if not (source and target and source.is_file()):
            return None
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
        return new

    return with_files(renumbered, copy)
