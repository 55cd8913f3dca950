"""The one way by which an action reaches a screen."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.plan.model import Task
from taskwalk.running.addresses import whole_address
from taskwalk.running.aim import Aim, CannotAim, aim, unusable
from taskwalk.running.failures import Undecided, Unusable
from taskwalk.running.guards import refuse_never, upload_path
from taskwalk.running.readback import await_selected, await_toggled, read_typed
from taskwalk.running.watch import Patience, Watch, out_of_reach
from taskwalk.secrets import Secrets
from taskwalk.ui import actions as a
from taskwalk.ui import layout
from taskwalk.ui.find import describe, find
from taskwalk.ui.names import Fit
from taskwalk.ui.screen import NotReady, not_allowed
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.verdict import Verdict

_MOST_DISMISSALS = 3

BeforeDelivery = Callable[[tuple[Node, ...]], None]
Vet = Callable[[a.ScreenAction, tuple[Node, ...], Snapshot], None]


@dataclass
class Actor:
    watch: Watch
    task: Task
    base: str
    """The address that the `url` setting names, or empty."""
    project: Path
    secrets: Secrets
    notes: list[str] = field(default_factory=list)
    """What the running step's report should mention."""
    vet: Vet | None = None
    """A further guard, while a model chooses the actions. It raises to refuse one."""
    _dismissals: int = 0

    @property
    def patience(self) -> Patience:
        return Patience(self.task.settings.timeout, self.task.settings.settle / 1000)

    def new_step(self) -> None:
        self.notes, self._dismissals = [], 0

    def act(
        self, action: a.ScreenAction, aimed_at: BeforeDelivery | None = None
    ) -> tuple[Node, ...]:
        """Waits until the action can be done, does it once, and gives the nodes that it was for."""
        action = self._completed(action)
        snapshot = self.watch.settle(
            self.patience, lambda now: self._has_just_appeared(action, now)
        )
        deadline = self.watch.clock.now() + self.patience.timeout
        closed: Snapshot | None = None
        while True:
            late = self.watch.clock.now() >= deadline
            sure = late or self.watch.is_quiet(self.patience)
            try:
                aimed = self._try(action, snapshot, closed, sure, aimed_at)
                if aimed and not aimed.opens_dropdown:
                    self._follow_up(action, aimed, snapshot)
                    return aimed.nodes
                if aimed:
                    closed, deadline = snapshot, self.watch.clock.now() + self.patience.timeout
            except CannotAim as problem:
                in_the_way = not problem.ambiguous and (sure or problem.verdict.nodes)
                if in_the_way and self.dismiss(snapshot):
                    deadline = self.watch.clock.now() + self.patience.timeout
                elif late or (problem.ambiguous and sure):
                    raise self._give_up(problem.verdict, snapshot) from None
            snapshot = self.watch.look_again()

    def dismiss(self, snapshot: Snapshot) -> bool:
        """Presses a control that the `dismiss` setting names, if one is there."""
        for name in self.task.settings.dismiss if self._dismissals < _MOST_DISMISSALS else ():
            found = find(Target(name), snapshot, "press")
            if len(found.nodes) != 1 or found.fit > Fit.DECORATED:
                continue
            if layout.is_behind_modal(found.nodes[0], snapshot):
                continue
            try:
                self._deliver(a.Click(Target(name)), found.nodes, snapshot)
            except NotReady:
                continue
            self._dismissals += 1
            self.notes.append(f'"{name}" was in the way, and was pressed.')
            self._await_gone(found.nodes[0])
            return True
        return False

    def _await_gone(self, node: Node) -> None:
        # While a banner fades out, it must not be pressed a second time.
        deadline = self.watch.clock.now() + min(1, self.patience.timeout)
        while self.watch.look_again().by_ref(node.ref) and self.watch.clock.now() < deadline:
            continue

    def _completed(self, action: a.ScreenAction) -> a.ScreenAction:
        match action:
            case a.OpenApp(name="") if self.task.settings.platform == "browser":
                return a.Open(self.base or "about:blank")
            case a.Open(address):
                here = self.base or (self.watch.latest.address if self.watch.latest else "")
                address = whole_address(address, here, self.task.settings.rewrite_urls)
                allows = self.watch.screen.limits.allows
                if allows and not allows(address):
                    raise StepError(not_allowed(address))
                return a.Open(address)
            case a.Upload(path, target):
                file = upload_path(path, self.task.file, self.task.root, self.project)
                return a.Upload(str(file), target)
        return action

    def _has_just_appeared(self, action: a.ScreenAction, snapshot: Snapshot) -> bool:
        """A "Cancel" that is offered during a request is pressed during that request."""
        before = self.watch.before
        if not isinstance(action, a.Click) or before is None or before.address != snapshot.address:
            return False
        same_page = any(snapshot.by_ref(node.ref) for node in before.root.children)
        there_before = find(action.target, before, "press").nodes
        return (
            same_page
            and not there_before
            and find(action.target, snapshot, "press").fit is Fit.EXACT
        )

    def _try(
        self,
        action: a.ScreenAction,
        snapshot: Snapshot,
        closed: Snapshot | None,
        sure: bool,
        aimed_at: BeforeDelivery | None,
    ) -> Aim | None:
        if isinstance(action, a.Press | a.Type) and self._keys_are_blocked(action, snapshot):
            return None
        aimed = aim(action, snapshot, closed)
        # The control with the whole name may be about to appear.
        if aimed.fit is Fit.PARTIAL and not sure:
            return None
        if aimed.action is None:
            return aimed
        if self.vet:
            self.vet(aimed.action, aimed.nodes, snapshot)
        if aimed_at and not any(layout.is_covered(node, snapshot) for node in aimed.nodes):
            aimed_at(aimed.nodes)
        try:
            self._deliver(aimed.action, aimed.nodes, snapshot)
        except NotReady as problem:
            verdict = Verdict(False, why=f"the page {problem}")
            if aimed.nodes:
                verdict = unusable(aimed.nodes[0], str(problem), snapshot)
            raise CannotAim(verdict) from None
        return aimed

    def _keys_are_blocked(self, action: a.Press | a.Type, snapshot: Snapshot) -> bool:
        """Keys go wherever the focus is, so they would not notice a popup that has taken it."""
        modal = snapshot.modal
        if modal is None or getattr(action, "target", None):
            return False
        inside = set(modal.walk()).__contains__
        names = self.task.settings.dismiss
        is_nuisance = any(find(Target(name), snapshot, "press", inside).nodes for name in names)
        return is_nuisance and self.dismiss(snapshot)

    def _deliver(self, action: a.ScreenAction, nodes: tuple[Node, ...], snapshot: Snapshot) -> None:
        refuse_never(action, nodes, snapshot, self.task.settings.never)
        self.watch.screen.perform(action, nodes)
        self.watch.acted(snapshot)

    def _follow_up(self, action: a.ScreenAction, aimed: Aim, snapshot: Snapshot) -> None:
        if aimed.fit is Fit.PARTIAL and aimed.nodes[0].role != "window":
            seen = describe(aimed.nodes[0], snapshot)
            self.notes.append(f"No name fitted exactly, so this was done on {seen}.")
        if aimed.action is None:
            self.notes.append("It was already so, and was left as it is.")
        elif isinstance(aimed.action, a.Type):
            self.notes += read_typed(aimed.action, aimed.nodes, snapshot, self.watch, self.secrets)
        elif isinstance(action, a.Toggle):
            await_toggled(action, aimed.nodes[0], self.watch, self.patience)
        elif isinstance(aimed.action, a.Select) and aimed.nodes[0].input_type == "option":
            await_selected(aimed.nodes[0], snapshot, self.watch, self.patience)

    def _give_up(self, verdict: Verdict, snapshot: Snapshot) -> Exception:
        if error := out_of_reach(snapshot, self.patience):
            return error
        if verdict.holds is None:
            return Undecided(verdict)
        return Unusable(verdict)
