"""Numbers each attempt and makes its job, for all workers, and says when no more may start."""

import math
import threading
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from taskwalk.plan.model import Folder, Task
from taskwalk.results.events import ENDED_FIRST, ItemFinished, ItemStarted
from taskwalk.results.model import ItemResult, Outcome, is_known_failure
from taskwalk.running.addresses import rewritten
from taskwalk.running.items.jobs import Job, Start
from taskwalk.running.runs.event_log import EventLog
from taskwalk.running.runs.portions import Portion
from taskwalk.running.runs.resuming import without_password
from taskwalk.running.stopping import Stop
from taskwalk.running.values import Values
from taskwalk.secrets import Secrets


class Dispatcher:
    def __init__(
        self,
        portion: Portion,
        planned: Iterable[ItemResult],
        events: EventLog,
        stop: Stop,
        *,
        fail_fast: bool,
        built_in: Mapping[str, str] | None = None,
    ) -> None:
        self._built_in = built_in or {}
        self.stop, self.owed = stop, portion.owed
        self._planned = {item.id: item for item in planned}
        self._events, self._fail_fast = events, fail_fast
        tasks = list(portion.plan.items())
        self.chain_sizes = Counter(task.chain for task in tasks)
        self.last_of_chain = {task.chain: task.id for task in tasks}
        self._continues = dict(_links(tasks))
        self.heirs: dict[str, str] = {}
        """By a folder's last setup: the chain that gets its screen, in any part of the run."""
        for root in portion.whole.roots:
            for setup, chain in _claims(root, None):
                self.heirs.setdefault(setup, chain)
        runnable = (task for task in tasks if not (task.skip or task.problem))
        self._followed = {
            task.id for task, later in pairwise(runnable) if task.kind == "task" and not later.chain
        }
        self._limit = min((task.settings.run_timeout or math.inf for task in tasks), default=0)
        self._deadline = time.monotonic() + self._limit
        self._halted = ""
        self._lock = threading.Lock()

    def why_stopped(self) -> str:
        """Why nothing but teardowns may start, or nothing."""
        if self.stop.signals:
            return ENDED_FIRST
        if time.monotonic() >= self._deadline:
            return f"The run reached its limit of {self._limit:g} seconds (run_timeout)."
        return self._events.problem or self._halted

    def halt(self, reason: str) -> None:
        self._halted = self._halted or reason

    def gave_up_on(self, result: ItemResult) -> None:
        """An item did not pass, and will not be tried again."""
        if self._fail_fast and not is_known_failure(result):
            self.halt(f"The run stopped after {result.id} did not pass (--fail-fast).")

    def begin(self, task: Task, start: Start, stage: int | None, worker: str) -> Job:
        with self._lock:
            attempt = len(self._events.tally.runs(task.id)) + 1
            self._events.emit(ItemStarted(id=task.id, attempt=attempt, worker=worker))
        facts = {"attempt": attempt, "worker": worker, "url": _url(task, start, self._built_in)}
        facts["platform"] = task.settings.platform
        facts["continues"] = self._continues.get(task.id, "")
        planned = self._planned[task.id].model_copy(update=facts)
        seconds = task.settings.task_timeout
        if task.kind != "teardown":
            # What the journal has not taken down could run twice with nobody knowing.
            left = 0 if self._events.problem else self._deadline - time.monotonic()
            seconds = min(seconds, left)
        return Job(task, planned, start, stage, task.id in self._followed, seconds)

    def finish(self, result: ItemResult) -> None:
        if result.outcome == "not_run" and (reason := self.why_stopped()):
            result = result.model_copy(update={"reason": reason})
        self._events.emit(ItemFinished(item=result))

    def unrun(self, task: Task, outcome: Outcome, reason: str) -> ItemResult:
        """What is wrong with a file, or a mark on it, is said whatever else happened."""
        if task.problem:
            outcome, reason = "error", task.problem
        elif task.skip:
            outcome, reason = "skipped", task.skip
        return self._planned[task.id].model_copy(update={"outcome": outcome, "reason": reason})


def _url(task: Task, start: Start, built_in: Mapping[str, str]) -> str:
    """For whoever reproduces a failure: with its variables filled in, and no secret."""
    url = start.opening.url if start.opening and task.settings.platform == "browser" else ""
    if "${" in url:
        url = Values(task, Secrets({}), built_in, {}).plain(url)
    return without_password(rewritten(url, task.settings.rewrite_urls))


def _links(tasks: Iterable[Task]) -> Iterator[tuple[str, str]]:
    """Each chained item's id, with that of the one before it."""
    last: dict[str, str] = {}
    for task in tasks:
        if task.chain and not task.skip:
            yield task.id, last.get(task.chain, "")
            last[task.chain] = task.id


def _claims(folder: Folder, nearest: Task | None) -> Iterator[tuple[str, str]]:
    """Each chained task's chain, with the nearest setup above it."""
    nearest = next((setup for setup in reversed(folder.setups) if not setup.skip), nearest)
    if nearest:
        yield from ((nearest.id, one.chain) for one in folder.tasks if one.chain and not one.skip)
    for inner in folder.folders:
        yield from _claims(inner, nearest)
