"""Adds events up to a run's result."""

from collections import defaultdict
from itertools import count

from taskwalk.results.attempts import folded, with_step
from taskwalk.results.events import (
    ENDED_FIRST,
    Event,
    ItemFinished,
    ItemStarted,
    RunFinished,
    RunStarted,
    StepFinished,
)
from taskwalk.results.model import ItemResult, RunResult


class Tally:
    """`add` raises `LookupError` for an item or a step that is not part of the run."""

    def __init__(self, start: RunStarted) -> None:
        self.start = start
        self.planned = {item.id: item for item in start.items}
        self.planning = start.planning
        self._runs: dict[str, dict[int, ItemResult]] = defaultdict(dict)
        self._unstarted: dict[str, ItemResult] = {}
        self._warnings = dict.fromkeys(start.run.warnings)
        self._missing = start.run.missing_shards
        self._outdated = dict.fromkeys(start.run.outdated)
        self._resumes = 0
        self._turns = count(1)
        self.turn_of: dict[str, int] = {}
        """Who came after whom: by a teardown's latest start, and any other item's latest news."""
        self._seconds = 0.0
        self._since_end: float | None = 0.0
        """What the items took since the run began or was resumed. None once it has ended."""
        self._interrupted = True

    def add(self, event: Event) -> None:
        match event:
            case RunStarted() if event is not self.start:
                self.planning += event.planning
                self.planned |= {item.id: item for item in event.items}
                self._warnings |= dict.fromkeys(event.run.warnings)
                self._missing = event.run.missing_shards
                self._outdated |= dict.fromkeys(event.run.outdated)
                self._resumes += bool(self._runs)
                self._seconds += self._since_end or 0
                self._since_end, self._interrupted = 0, True
            case ItemStarted(id=name, attempt=attempt, worker=worker):
                begun = {"attempt": attempt, "worker": worker, "reason": ENDED_FIRST}
                begun["resumes"] = self._resumes
                self._runs[name][attempt] = self.planned[name].model_copy(update=begun)
                self.turn_of[name] = next(self._turns)
                self._unstarted.pop(name, None)
            case StepFinished(id=name, attempt=attempt, step=step):
                self._runs[name][attempt] = with_step(self._runs[name][attempt], step)
            case ItemFinished(item=item):
                self._finish(item)
            case RunFinished():
                self._seconds += event.seconds
                self._since_end, self._interrupted = None, event.interrupted

    def _finish(self, item: ItemResult) -> None:
        if item.id not in self.planned:
            raise KeyError(item.id)
        if item.attempt:
            # A merged run's journal has no starts, and its items bring their own number.
            begun = self._runs[item.id].get(item.attempt)
            if begun and begun.resumes:
                item = item.model_copy(update={"resumes": begun.resumes})
            if item.kind != "teardown" or not begun:
                self.turn_of[item.id] = next(self._turns)
            self._resumes = max(self._resumes, item.resumes)
            self._runs[item.id][item.attempt] = item
            self._since_end = (self._since_end or 0) + item.seconds
        elif item.outcome != "not_run" or item.id not in self._unstarted:
            self._unstarted[item.id] = item

    def runs(self, name: str) -> list[ItemResult]:
        """Those that started, in order."""
        return list(self._runs.get(name, {}).values())

    def item(self, name: str) -> ItemResult:
        runs, unstarted = self.runs(name), self._unstarted.get(name)
        if runs or unstarted:
            return folded(runs, unstarted)
        return self.planned[name].model_copy(update={"reason": ENDED_FIRST})

    def result(self) -> RunResult:
        """So far. Events that break off leave a run that counts as interrupted."""
        run = self.start.run.model_copy(
            update={
                "seconds": round(self._seconds + (self._since_end or 0), 3),
                "interrupted": self._interrupted,
                "warnings": tuple(self._warnings),
                "missing_shards": self._missing,
                "outdated": tuple(self._outdated),
            }
        )
        usage = sum(
            (one.usage for runs in self._runs.values() for one in runs.values()), self.planning
        )
        return RunResult(run=run, usage=usage, items=tuple(map(self.item, self.planned)))
