"""The one way by which an action reaches a screen."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.plan.model import Task
from taskwalk.platforms import PHONES
from taskwalk.running.acting.aim import Aim, aim, at
from taskwalk.running.acting.choosing import choose
from taskwalk.running.acting.completing import completed
from taskwalk.running.acting.entering import enter
from taskwalk.running.acting.guards import refuse_never, refuse_unasked_app
from taskwalk.running.acting.moves import Mover
from taskwalk.running.acting.obstacles import Obstacles
from taskwalk.running.acting.overseer import Overseer
from taskwalk.running.acting.platforms import button_or_key, menu_path, window_to_close
from taskwalk.running.acting.readback import await_toggled
from taskwalk.running.acting.typed import Typed
from taskwalk.running.acting.wake import Wake
from taskwalk.running.failures import refuse_crashed
from taskwalk.running.watching.capture import capture
from taskwalk.running.watching.native_watch import NativeWatch
from taskwalk.running.watching.watch import Patience, Watch
from taskwalk.secrets import Secrets
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Running
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.judging.apps import windows_for
from taskwalk.ui.pictured import is_pictured
from taskwalk.ui.screen import NotReady
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target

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
    app: str = ""
    """What the `app` setting names, on a desktop or a phone."""
    notes: list[str] = field(default_factory=list)
    """What the running step's report should mention."""
    vet: Vet | None = None
    """A further guard, while a model chooses the actions. It raises to refuse one."""
    film: BeforeDelivery | None = None
    """Takes a frame before each action, where the task is recorded."""
    overseer: Overseer | None = None
    _is_overseer_told: bool = False
    _dismissed: list[str] = field(default_factory=list)
    _wake: Wake = field(default_factory=Wake)

    @property
    def patience(self) -> Patience:
        return Patience(self.task.settings.timeout, self.task.settings.settle / 1000)

    def new_step(self) -> None:
        self.notes, self._dismissed = [], []

    def obstacles(self) -> Obstacles:
        """For one action, or one wait."""
        return Obstacles(
            self.watch,
            self.patience,
            self.notes,
            self._deliver,
            self.task.settings.dismiss,
            self._dismissed,
            self._wake.filled,
        )

    def ask_about(self, check: Running) -> None:
        """From now on, a desktop's or a phone's snapshots say whether that app is running."""
        assert isinstance(self.watch, NativeWatch)
        if self.overseer:
            self.overseer.permit(check)
        self.watch.ask_about(check.name)

    def act(
        self, action: a.ScreenAction, aimed_at: BeforeDelivery | None = None
    ) -> tuple[Node, ...]:
        """Waits until the action can be done, does it once, and gives the nodes that it was for."""
        if self.overseer is None:
            return self._act(self._completed(action), aimed_at)
        self.overseer.permit(action)
        self.overseer.permit(action := self._completed(action))
        self._is_overseer_told = False
        nodes = self._act(action, aimed_at)
        if self._is_overseer_told:
            self._is_overseer_told = False
            self.overseer.after()
        return nodes

    def _act(self, action: a.ScreenAction, aimed_at: BeforeDelivery | None) -> tuple[Node, ...]:
        if isinstance(action, a.AppAction) and self.task.settings.platform != "browser":
            return self._act_on_app(action)
        snapshot = self.watch.settle(
            self.patience, lambda now: self._has_just_appeared(action, now)
        )
        if path := menu_path(action, snapshot):
            return self._follow(path, aimed_at)
        action = self._button_or_key(action, snapshot)
        snapshot = self._take_suggestion(action, snapshot)
        announce, obstacles = partial(self._announce, action, aimed_at), self.obstacles()
        mover = Mover(
            self.watch,
            self.patience,
            self.notes,
            self._deliver,
            announce,
            obstacles.clear,
            snapshot,
            self._wake.filled,
        )
        aimed = self._carry_out(action, mover, obstacles)
        if aimed.action is None:
            self.notes.append("It was already so, and was left as it is.")
        if any(map(is_pictured, aimed.nodes)):
            self.notes.append("Its text was found by OCR.")
        self._wake = self._wake.after(action, aimed, snapshot, mover.snapshot)
        return aimed.nodes

    def _act_on_app(self, action: a.AppAction) -> tuple[Node, ...]:
        """It may have crashed, or not be there yet."""
        watch = self.watch
        snapshot = (None if watch.before else watch.latest) or watch.look()
        # Restarting the app would hide a crash that this task has caused.
        if watch.before and self.task.kind != "teardown":
            refuse_crashed(snapshot)
        if self.vet:
            refuse_unasked_app(action, self.task, self.app)
        self._announce(action, None, Aim(action), snapshot, is_first=True)
        try:
            self._deliver(action, (), snapshot)
        except NotReady as problem:
            raise StepError(f"The app {problem}.") from None
        self._wake = Wake()
        return ()

    def _follow(self, path: list[str], aimed_at: BeforeDelivery | None) -> tuple[Node, ...]:
        for name in path[:-1]:
            self.act(a.Click(Target(name)))
            self._wake = replace(self._wake, before_menu=self.watch.before)
        return self.act(a.Click(Target(path[-1])), aimed_at)

    def _button_or_key(self, action: a.ScreenAction, snapshot: Snapshot) -> a.ScreenAction:
        if not (isinstance(action, a.Click) and action.or_key):
            return action
        if self.task.settings.platform not in PHONES:
            return action
        if (meant := button_or_key(action, snapshot)) is not action:
            self.notes.append(f"No control has that name, so the {action.or_key} key was pressed.")
        return meant

    def _aim(
        self, action: a.ScreenAction, obstacles: Obstacles, snapshot: Snapshot, sure: bool
    ) -> Aim | None:
        if isinstance(action, a.Press | a.Type) and obstacles.clear_for_keys(snapshot):
            return None
        match action:
            case a.Swipe(target=Target() as target):
                return at(action, target, snapshot, "see", usable=False)
            case a.SwitchTab("") if snapshot.is_native:
                own = tuple(windows_for("", snapshot))
                return aim(action, replace(snapshot, tabs=own))
            case a.Click(target) if self._wake.before_menu:
                # A toolbar may have an "Open" too.
                old = {node.ref for node in self._wake.before_menu.nodes}
                if find(target, snapshot, "press", lambda node: node.ref not in old).nodes:
                    return at(action, target, snapshot, "press", among=lambda n: n.ref not in old)
                if not sure:
                    return None
        return aim(action, snapshot, partial(capture, self.watch, self.secrets))

    def _carry_out(self, action: a.ScreenAction, mover: Mover, obstacles: Obstacles) -> Aim:
        typed = Typed(self.watch, self.patience, self.secrets, self.task)
        if isinstance(action, a.Select):
            return choose(action, mover)
        if isinstance(action, a.Type) and action.target:
            return enter(action, action.target, mover, typed)
        if isinstance(action, a.CloseWindow):
            mover.make(lambda now, _: window_to_close(action, now))
            return mover.make(lambda now, _: Aim(a.CloseTab()))
        aimed = mover.make(partial(self._aim, action, obstacles))
        if isinstance(action, a.Type):
            self.notes += typed.read(action, aimed.nodes, mover.snapshot)
        elif isinstance(action, a.Toggle) and aimed.action:
            await_toggled(action, aimed.nodes[0], self.watch, self.patience)
        return aimed

    def _take_suggestion(self, action: a.ScreenAction, snapshot: Snapshot) -> Snapshot:
        if (option := self._wake.suggestion_left_by(action, snapshot)) is None:
            return snapshot
        with suppress(NotReady):
            self._deliver(a.Select(option.caption), (option,), snapshot)
            self.notes.append(f'The suggestion "{option.caption}" was chosen first.')
        return self.watch.settle(self.patience)

    def _completed(self, action: a.ScreenAction) -> a.ScreenAction:
        return completed(action, self.task, self.watch, self.project, base=self.base, app=self.app)

    def _has_just_appeared(self, action: a.ScreenAction, snapshot: Snapshot) -> bool:
        """A "Cancel" that is offered during a request is pressed during that request."""
        before = self.watch.before
        if not isinstance(action, a.Click) or before is None or before.address != snapshot.address:
            return False
        there_before = find(action.target, before, "press").nodes
        return (
            snapshot.is_same_page(before)
            and not there_before
            and find(action.target, snapshot, "press").fit is Fit.EXACT
        )

    def _announce(
        self,
        action: a.ScreenAction,
        aimed_at: BeforeDelivery | None,
        aimed: Aim,
        snapshot: Snapshot,
        is_first: bool,
    ) -> None:
        # The moves that fill a field are judged as one, by the field.
        if self.vet and aimed.action and (is_first or not isinstance(action, a.Type)):
            self.vet(action if isinstance(action, a.Type) else aimed.action, aimed.nodes, snapshot)
        if aimed_at and not any(layout.is_covered(node, snapshot) for node in aimed.nodes):
            aimed_at(aimed.nodes)
        if self.film and aimed.action and (is_first or not isinstance(action, a.Type)):
            self.film(aimed.nodes)
        if self.overseer and aimed.action and not self._is_overseer_told:
            self._is_overseer_told = True
            self.overseer.before(action, aimed.nodes)

    def _deliver(self, action: a.ScreenAction, nodes: tuple[Node, ...], snapshot: Snapshot) -> None:
        refuse_never(action, nodes, snapshot, self.task.settings.never)
        self.watch.screen.perform(action, nodes)
        self.watch.acted(snapshot)
