"""Walks folders on one worker. Every rule on who runs, runs again or is blocked is here."""

from collections import Counter
from dataclasses import dataclass, field, replace

from taskwalk.plan.model import Folder, Task
from taskwalk.results.attempts import BROKEN
from taskwalk.results.model import ItemResult, Outcome, is_known_failure, is_vetoed
from taskwalk.running.items.jobs import Done, Start, Worker
from taskwalk.running.runs.dispatcher import Dispatcher
from taskwalk.running.runs.portions import narrowed


@dataclass(frozen=True)
class Scope:
    """What a folder hands down."""

    start: Start = field(default_factory=Start)
    excuse: tuple[Outcome, str] | None = None
    """Why nothing below it runs."""
    is_entered: bool = False
    """Whether its own teardown is due."""
    heir: str | None = None
    """The chain that goes on from the nearest setup's own screen."""
    own_screen: list[int] = field(default_factory=list)
    """That screen, until the chain takes it."""
    is_shared: bool = False
    """Whether other workers rely on that setup, so that no retry may run it again."""


class Lifecycle:
    def __init__(self, dispatcher: Dispatcher, worker: Worker) -> None:
        self._dispatcher, self._worker = dispatcher, worker
        self._chains: dict[str, int] = {}
        self._broken: dict[str, str] = {}
        self._to_retry: set[str] = set()
        self._retries: Counter[str] = Counter()

    def run(self, folder: Folder, outer: Scope) -> None:
        """A chain is retried as --last-failed would run it: from its head, in its own setup."""
        self._visit(folder, outer)
        own = self._chains_of(folder, outer) if self._to_retry else set()
        while again := own & self._to_retry:
            if self._dispatcher.why_stopped():
                return
            for chain in again:
                self._retries[chain] += 1
                self._to_retry.remove(chain)
                self._broken.pop(chain, None)
            ids = {task.id for task in folder.items() if task.chain in again}
            self._visit(narrowed(folder, ids) or folder, outer)

    def _chains_of(self, folder: Folder, outer: Scope) -> set[str]:
        sizes = Counter(task.chain for task in folder.items() if task.chain)
        own = {
            chain for chain, size in sizes.items() if size == self._dispatcher.chain_sizes[chain]
        }
        return own if outer.is_shared else own - {outer.heir}

    def _visit(self, folder: Folder, outer: Scope) -> None:
        scope = self.enter(folder, outer)
        try:
            for task in folder.tasks:
                self._task(task, scope)
            for inner in folder.folders:
                self.run(inner, scope)
        finally:
            self.release(scope, outer)
            self.tear_down(folder, scope)

    def enter(self, folder: Folder, outer: Scope) -> Scope:
        """Runs the setups. One that doesn't pass is retried with the others, after the teardown."""
        outer = replace(outer, start=outer.start.entering(folder.opens), is_entered=False)
        if excuse := self._excuse(folder, outer):
            for setup in folder.setups:
                self._pass_over(setup, *excuse)
            return replace(outer, excuse=excuse)
        retries = 0
        while True:
            scope, broken = self._set_up(folder, replace(outer, is_entered=True))
            if not broken:
                return scope
            setup, result = broken
            if setup.chain and setup.chain not in self._chains_of(folder, Scope()):
                self._consider_retry(setup, setup.chain, result)
                return scope
            if not self._may_retry(setup, result, retries):
                return scope
            retries += 1
            self.release(scope, outer)
            self.tear_down(folder, scope)
            self._broken.pop(setup.chain or "", None)

    def release(self, scope: Scope, outer: Scope) -> None:
        """Closes the setup's own screen, if no chain took it."""
        while scope.own_screen and scope.own_screen is not outer.own_screen:
            self._close(scope.own_screen.pop())

    def tear_down(self, folder: Folder, scope: Scope) -> None:
        # Unread rules may have held a `never`, and no setup has run that needs undoing.
        unread = any(setup.problem and not _is_setup_file(setup) for setup in folder.setups)
        for teardown in folder.teardowns:
            if scope.excuse and (unread or not scope.is_entered):
                self._pass_over(teardown, *scope.excuse)
                continue
            done = self._run(teardown, scope.start, None)
            self._close(done.stage)
            if done.result.outcome in BROKEN:
                self._dispatcher.gave_up_on(done.result)

    def _excuse(self, folder: Folder, outer: Scope) -> tuple[Outcome, str] | None:
        """Why a folder is not entered. Then its teardown doesn't run either."""
        if outer.excuse:
            return outer.excuse
        if reason := self._dispatcher.why_stopped():
            return "not_run", reason
        owed = self._dispatcher.owed
        if not any(
            (task.kind == "task" or task.id in owed) and not (task.skip or task.problem)
            for task in folder.items()
        ):
            if any(task.problem and task.kind != "task" for task in folder.items()):
                return "blocked", "A file that it depends on could not be read."
            return "skipped", "No task below it is to be run."
        chain = folder.setups[0].chain if folder.setups else None
        return ("blocked", self._broken[chain]) if chain in self._broken else None

    def _set_up(self, folder: Folder, scope: Scope) -> tuple[Scope, tuple[Task, ItemResult] | None]:
        """Also gives the setup that did not pass."""
        own: list[int] = []
        broken = None
        for setup in folder.setups:
            if scope.excuse:
                self._pass_over(setup, *scope.excuse)
                continue
            # Several setups of one folder go on from one another.
            stage = self._chains.pop(setup.chain or "", None) or (own.pop() if own else None)
            done = self._run(setup, scope.start, stage)
            if done.stage:
                heir = None if setup.chain else self._dispatcher.heirs.get(setup.id)
                scope = replace(scope, start=done.start, own_screen=own, is_shared=False)
                scope = scope if setup.skip else replace(scope, heir=heir)
            if done.result.outcome in BROKEN:
                what = f"The setup {setup.id}" if _is_setup_file(setup) else setup.id
                reason = f"{what} {'could not be read' if setup.problem else 'did not pass'}."
                scope, broken = replace(scope, excuse=("blocked", reason)), (setup, done.result)
                self._broken |= {setup.chain: reason} if setup.chain else {}
                self._close(done.stage)
            elif done.stage and setup.chain:
                self._chains[setup.chain] = done.stage
            elif done.stage and (setup is not folder.setups[-1] or scope.heir):
                own.append(done.stage)
            else:
                self._close(done.stage)
        return scope, broken

    def _task(self, task: Task, scope: Scope) -> None:
        if scope.excuse:
            self._pass_over(task, *scope.excuse)
        elif task.chain in self._broken:
            self._pass_over(task, "blocked", self._broken[task.chain])
        elif task.chain:
            self._link(task, task.chain, scope)
        else:
            for retries in range(task.settings.retries + 1):
                done = self._run(task, scope.start, None)
                self._close(done.stage)
                if not self._may_retry(task, done.result, retries):
                    break

    def _link(self, task: Task, chain: str, scope: Scope) -> None:
        stage = self._chains.pop(chain, None)
        if stage is None and scope.own_screen and chain == scope.heir and not task.skip:
            stage = scope.own_screen.pop()
        done = self._run(task, scope.start, stage)
        if done.result.outcome in BROKEN:
            if not _went_on(task, done.result):
                self._broken[chain] = f"It continues from {task.id}, which did not pass."
            self._consider_retry(task, chain, done.result)
        is_over = chain in self._broken or self._dispatcher.last_of_chain[chain] == task.id
        if done.stage and not is_over:
            self._chains[chain] = done.stage
        else:
            self._close(done.stage)

    def _consider_retry(self, task: Task, chain: str, result: ItemResult) -> None:
        if self._may_retry(task, result, self._retries[chain]):
            self._to_retry.add(chain)

    def _may_retry(self, task: Task, result: ItemResult, retries: int) -> bool:
        if result.outcome not in BROKEN:
            return False
        # Asked often enough, the evaluator would agree once.
        is_worth_it = result.attempt and not (is_known_failure(result) or is_vetoed(result))
        if is_worth_it and retries < task.settings.retries and not self._dispatcher.why_stopped():
            return True
        self._dispatcher.gave_up_on(result)
        return False

    def _run(self, task: Task, start: Start, stage: int | None) -> Done:
        dispatcher = self._dispatcher
        is_stopped = (
            dispatcher.stop.signals > 1 if task.kind == "teardown" else dispatcher.why_stopped()
        )
        if task.problem or task.skip or is_stopped:
            done = Done(dispatcher.unrun(task, "not_run", ""), start, stage)
        else:
            start = start.entering(task.opens)
            done = self._worker.run(dispatcher.begin(task, start, stage, self._worker.name))
        dispatcher.finish(done.result)
        return done

    def _pass_over(self, task: Task, outcome: Outcome, reason: str) -> None:
        self._dispatcher.finish(self._dispatcher.unrun(task, outcome, reason))

    def _close(self, stage: int | None) -> None:
        if stage:
            self._worker.close_stage(stage)


def _is_setup_file(task: Task) -> bool:
    """An unreadable rules or phrases file also stands in the plan as a setup."""
    return task.file.stem.lower() == "setup"


def _went_on(task: Task, result: ItemResult) -> bool:
    """Whether it ran to its end, and went wrong only at steps that are marked to go on."""
    pairs = zip(task.steps, result.steps, strict=False)
    wrong = [(step, done) for step, done in pairs if done.outcome not in ("passed", "skipped")]
    return bool(wrong) and all(step.goes_on and done.outcome != "not_run" for step, done in wrong)
