"""Walks the plan's folders. Every rule on who runs, and who is blocked by whom, is here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from taskwalk.errors import StepError
from taskwalk.plan.model import Folder, Plan, Task
from taskwalk.results.events import ENDED_FIRST, ItemFinished, ItemStarted
from taskwalk.results.model import ItemResult, Outcome
from taskwalk.running.item import ItemRun
from taskwalk.running.means import Means
from taskwalk.running.stages import Stage, Start, after_setup


@dataclass(frozen=True)
class _Scope:
    """What a folder inherits."""

    start: Start
    blocked: str = ""
    own_screen: list[Stage] | None = None
    """The nearest setup's own screen, until a chain takes it."""


class Lifecycle:
    def __init__(self, plan: Plan, planned: Mapping[str, ItemResult], means: Means) -> None:
        self._plan, self._planned, self._means = plan, planned, means
        self._chains: dict[str, Stage] = {}
        self._broken: dict[str, str] = {}
        self._last_of_chain = {task.chain: task.id for task in plan.items()}

    def run(self) -> None:
        for root in self._plan.roots:
            self._folder(root, _Scope(Start()))

    def _folder(self, folder: Folder, scope: _Scope) -> None:
        scope = replace(scope, start=scope.start.entering(folder.opens))
        if excuse := self._excuse(folder, scope):
            for task in folder.items():
                self._pass_over(task, *excuse)
            return
        own: list[Stage] = []
        try:
            for setup in folder.setups:
                scope = self._setup(setup, folder, scope, own)
            for task in folder.tasks:
                self._task(task, scope)
            for inner in folder.folders:
                self._folder(inner, scope)
        finally:
            for stage in own:
                self._close(stage)
            self._teardowns(folder, scope)

    def _teardowns(self, folder: Folder, scope: _Scope) -> None:
        for teardown in folder.teardowns:
            # Unread rules may have held a `never`, and no setup has run that needs undoing.
            if any(setup.problem and not _is_setup_file(setup) for setup in folder.setups):
                self._pass_over(teardown, "blocked", scope.blocked)
            else:
                self._close(self._run(teardown, scope.start, None)[1])

    def _excuse(self, folder: Folder, scope: _Scope) -> tuple[Outcome, str] | None:
        """Why a folder is not entered. Then its teardown doesn't run either."""
        if scope.blocked:
            return "blocked", scope.blocked
        if self._means.stop.signals:
            return "not_run", ENDED_FIRST
        items = list(folder.items())
        if not any(task.kind == "task" and not (task.skip or task.problem) for task in items):
            if any(task.problem and task.kind != "task" for task in items):
                return "blocked", "A file that it depends on could not be read."
            return "skipped", "No task below it is to be run."
        chain = folder.setups[0].chain if folder.setups else None
        return ("blocked", self._broken[chain]) if chain in self._broken else None

    def _setup(self, setup: Task, folder: Folder, scope: _Scope, own: list[Stage]) -> _Scope:
        if scope.blocked:
            self._pass_over(setup, "blocked", scope.blocked)
            return scope
        # Several setups of one folder go on from one another.
        stage = self._chains.get(setup.chain or "") or (own.pop() if own else None)
        result, stage = self._run(setup, scope.start, stage)
        start = scope.start
        if stage:
            try:
                # Also after a setup that broke off: its teardown may need the sign-in.
                start = after_setup(start.entering(setup.opens), stage)
            except StepError as error:
                if result.outcome == "passed":
                    result = result.model_copy(update={"outcome": "error", "reason": str(error)})
        self._finish(result)
        if stage and setup.chain:
            self._chains[setup.chain] = stage
        elif stage and (setup is not folder.setups[-1] or any(t.chain for t in folder.items())):
            own.append(stage)
        else:
            self._close(stage)
        blocked = ""
        if result.outcome in ("failed", "error", "blocked"):
            what = f"The setup {setup.id}" if _is_setup_file(setup) else setup.id
            blocked = f"{what} {'could not be read' if setup.problem else 'did not pass'}."
            if setup.chain:
                self._broken[setup.chain] = blocked
        return _Scope(start, blocked, own if stage else scope.own_screen)

    def _task(self, task: Task, scope: _Scope) -> None:
        chain = task.chain
        if blocked := scope.blocked or self._broken.get(chain or ""):
            self._pass_over(task, "blocked", blocked)
            return
        if chain is None:
            self._close(self._run(task, scope.start, None)[1])
            return
        stage = self._chains.pop(chain, None)
        if stage is None and scope.own_screen and not task.skip:
            stage = scope.own_screen.pop()
        result, stage = self._run(task, scope.start, stage)
        if result.outcome in ("failed", "error", "blocked"):
            self._broken[chain] = f"It continues from {task.id}, which did not pass."
        if stage and chain not in self._broken and self._last_of_chain[chain] != task.id:
            self._chains[chain] = stage
        else:
            self._close(stage)

    def _run(
        self, task: Task, start: Start, stage: Stage | None
    ) -> tuple[ItemResult, Stage | None]:
        """A setup is not finished here: what it left has yet to be kept."""
        stopped = self._means.stop.signals > (task.kind == "teardown")
        if task.problem or task.skip or stopped:
            result = self._unrun(task, "not_run", ENDED_FIRST)
        else:
            self._means.emit(ItemStarted(id=task.id))
            item = ItemRun(task, self._planned[task.id], self._means)
            result, stage = item.run(start.entering(task.opens), stage), item.stage
        if task.kind != "setup":
            self._finish(result)
        return result, stage

    def _pass_over(self, task: Task, outcome: Outcome, reason: str) -> None:
        self._finish(self._unrun(task, outcome, reason))

    def _unrun(self, task: Task, outcome: Outcome, reason: str) -> ItemResult:
        """What is wrong with a file, or a mark on it, is said whatever else happened."""
        if task.problem:
            outcome, reason = "error", task.problem
        elif task.skip:
            outcome, reason = "skipped", task.skip
        return self._planned[task.id].model_copy(update={"outcome": outcome, "reason": reason})

    def _finish(self, result: ItemResult) -> None:
        self._means.emit(ItemFinished(item=result))

    def _close(self, stage: Stage | None) -> None:
        # After a second signal, the browser is killed whole.
        if stage and self._means.stop.signals < 2:
            stage.close()


def _is_setup_file(task: Task) -> bool:
    """An unreadable rules or phrases file also stands in the plan as a setup."""
    return task.file.stem.lower() == "setup"
