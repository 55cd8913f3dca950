"""The one way by which an action reaches a screen."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.language.understand import lines_of
from taskwalk.plan.model import Task
from taskwalk.platforms import PHONES
from taskwalk.running.acting.aim import Aim, aim, at
from taskwalk.running.acting.choosing import choose
from taskwalk.running.acting.entering import enter
from taskwalk.running.acting.guards import refuse_never, refuse_unasked_app, upload_path
from taskwalk.running.acting.moves import Mover
from taskwalk.running.acting.overseer import Overseer
from taskwalk.running.acting.platforms import (
    MENUS,
    button_or_key,
    for_native,
    is_deep_link,
    menu_path,
    refuse_in_browser,
    window_to_close,
)
from taskwalk.running.acting.popups import has_popup, suggestion
from taskwalk.running.acting.readback import await_toggled
from taskwalk.running.acting.typed import Typed
from taskwalk.running.addresses import rewritten, whole_address
from taskwalk.running.failures import refuse_crashed
from taskwalk.running.sentences import script_of
from taskwalk.running.watching.capture import capture
from taskwalk.running.watching.native_watch import NativeWatch
from taskwalk.running.watching.watch import Patience, Watch
from taskwalk.secrets import Secrets
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Running
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.judging.apps import windows_for
from taskwalk.ui.pictured import is_pictured
from taskwalk.ui.screen import NotReady, not_allowed
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import contains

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
    _dismissals: int = 0
    _has_escaped: bool = False
    _has_typed: bool = False
    _filled: tuple[Node, Snapshot] | None = None
    """The field that the last action filled or opened, and the screen before that."""
    _before_menu: Snapshot | None = None
    """Where the last action may have opened a menu: the screen before that."""

    @property
    def patience(self) -> Patience:
        return Patience(self.task.settings.timeout, self.task.settings.settle / 1000)

    def new_step(self) -> None:
        self.notes, self._dismissals = [], 0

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
        announce = partial(self._announce, action, aimed_at)
        mover = Mover(
            self.watch, self.patience, self.notes, self._deliver, announce, self._unblock, snapshot
        )
        mover.filled, self._has_escaped = self._filled, False
        aimed = self._carry_out(action, mover)
        if aimed.action is None:
            self.notes.append("It was already so, and was left as it is.")
        if any(map(is_pictured, aimed.nodes)):
            self.notes.append("Its text was found by OCR.")
        opens = isinstance(action, a.Click) and any(n.role == "combobox" for n in aimed.nodes)
        if not ((opens or isinstance(action, a.Type | a.Select)) and aimed.nodes):
            self._filled = None
        elif not (self._filled and self._filled[0].ref == aimed.nodes[-1].ref):
            self._filled = aimed.nodes[-1], snapshot
        self._has_typed = isinstance(aimed.action, a.Type)
        is_menu = snapshot.is_native and any(node.role in MENUS for node in aimed.nodes[:1])
        self._before_menu = mover.snapshot if is_menu and isinstance(action, a.Click) else None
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
        self._filled = self._before_menu = None
        return ()

    def _follow(self, path: list[str], aimed_at: BeforeDelivery | None) -> tuple[Node, ...]:
        for name in path[:-1]:
            self.act(a.Click(Target(name)))
            self._before_menu = self.watch.before
        return self.act(a.Click(Target(path[-1])), aimed_at)

    def _button_or_key(self, action: a.ScreenAction, snapshot: Snapshot) -> a.ScreenAction:
        if not (isinstance(action, a.Click) and action.or_key):
            return action
        if self.task.settings.platform not in PHONES:
            return action
        if (meant := button_or_key(action, snapshot)) is not action:
            self.notes.append(f"No control has that name, so the {action.or_key} key was pressed.")
        return meant

    def _aim(self, action: a.ScreenAction, snapshot: Snapshot, sure: bool) -> Aim | None:
        if self._keys_are_blocked(action, snapshot):
            return None
        match action:
            case a.Swipe(target=Target() as target):
                return at(action, target, snapshot, "see", usable=False)
            case a.SwitchTab("") if snapshot.is_native:
                own = tuple(windows_for("", snapshot))
                return aim(action, replace(snapshot, tabs=own))
            case a.Click(target) if self._before_menu:
                # A toolbar may have an "Open" too.
                old = {node.ref for node in self._before_menu.nodes}
                if find(target, snapshot, "press", lambda node: node.ref not in old).nodes:
                    return at(action, target, snapshot, "press", among=lambda n: n.ref not in old)
                if not sure:
                    return None
        return aim(action, snapshot, partial(capture, self.watch, self.secrets))

    def _carry_out(self, action: a.ScreenAction, mover: Mover) -> Aim:
        typed = Typed(self.watch, self.patience, self.secrets, self._is_checked)
        if isinstance(action, a.Select):
            return choose(action, mover)
        if isinstance(action, a.Type) and action.target:
            return enter(action, action.target, mover, typed)
        if isinstance(action, a.CloseWindow):
            mover.make(lambda now, _: window_to_close(action, now))
            return mover.make(lambda now, _: Aim(a.CloseTab()))
        aimed = mover.make(partial(self._aim, action))
        if isinstance(action, a.Type):
            self.notes += typed.read(action, aimed.nodes, mover.snapshot)
        elif isinstance(action, a.Toggle) and aimed.action:
            await_toggled(action, aimed.nodes[0], self.watch, self.patience)
        return aimed

    def _take_suggestion(self, action: a.ScreenAction, snapshot: Snapshot) -> Snapshot:
        """An autocomplete drops text that is left unchosen, and the form would go on without it."""
        target = getattr(action, "target", None)
        if not (self._filled and self._has_typed and target) or isinstance(action, a.ScrollTo):
            return snapshot
        field, closed = self._filled
        if (option := suggestion(field, snapshot)) is None:
            return snapshot
        named = find(target, snapshot, "press").nodes
        if not named or any(n.ref == field.ref or not closed.by_ref(n.ref) for n in named):
            return snapshot
        with suppress(NotReady):
            self._deliver(a.Select(option.caption), (option,), snapshot)
            self.notes.append(f'The suggestion "{option.caption}" was chosen first.')
        return self.watch.settle(self.patience)

    def _is_checked(self, action: a.Type) -> bool:
        words = action.target.words if action.target else ""
        steps = self.task.steps
        first = next((n for n, step in enumerate(steps) if action.text in step.action), 0)
        with suppress(StepError):
            scripts = (script_of(step, self.task) for step in steps[first:])
            claims = (line for script in scripts for line in lines_of(script) if line.is_claim)
            return any(contains(line.text, words) for line in claims)
        return False

    def _unblock(self, snapshot: Snapshot, is_covered: bool) -> bool:
        return self.dismiss(snapshot) or (is_covered and self._close_popup(snapshot))

    def _close_popup(self, snapshot: Snapshot) -> bool:
        """A multiple choice stays open, and suggestions or a calendar hang from a field."""
        fields = [n for n in snapshot.nodes if n.role == "combobox" and "expanded" in n.states]
        if not fields and self._filled and has_popup(*self._filled, snapshot):
            fields = [self._filled[0]]
        if not fields or self._has_escaped or snapshot.dialog:
            return False
        self._has_escaped = True
        try:
            self._deliver(a.Press("Escape"), (), snapshot)
        except NotReady:
            return False
        name = name_of(fields[0], snapshot)
        self.notes.append(f'What "{name}" had opened was in the way, and Escape was pressed.')
        return True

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
        is_browser = self.task.settings.platform == "browser"
        if is_browser:
            refuse_in_browser(action)
        else:
            action = for_native(action, self.app)
        match action:
            case a.OpenApp(name="") if is_browser:
                return a.Open(self.base or "about:blank")
            case a.Open(address):
                here = self.base or (self.watch.latest.address if self.watch.latest else "")
                rewrites = self.task.settings.rewrite_urls
                if is_browser or not is_deep_link(address):
                    address = whole_address(address, here, rewrites)
                else:
                    address = rewritten(address, rewrites)
                allows = self.watch.screen.limits.allows
                if allows and not allows(address):
                    raise StepError(not_allowed(address))
                return a.Open(address)
            case a.Upload(path, target):
                file = upload_path(path, self.task.file, self.task.root, self.project)
                return a.Upload(str(file), target)
            case a.InstallApp(path):
                task = self.task
                file = upload_path(path, task.file, task.root, self.project, installs=True)
                return a.InstallApp(str(file))
        return action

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

    def _keys_are_blocked(self, action: a.ScreenAction, snapshot: Snapshot) -> bool:
        """Keys go wherever the focus is, so they would not notice a popup that has taken it."""
        modal = snapshot.modal if isinstance(action, a.Press | a.Type) else None
        if modal is None:
            return False
        inside = set(modal.walk()).__contains__
        names = self.task.settings.dismiss
        is_nuisance = any(find(Target(name), snapshot, "press", inside).nodes for name in names)
        return is_nuisance and self.dismiss(snapshot)

    def _deliver(self, action: a.ScreenAction, nodes: tuple[Node, ...], snapshot: Snapshot) -> None:
        refuse_never(action, nodes, snapshot, self.task.settings.never)
        self.watch.screen.perform(action, nodes)
        self.watch.acted(snapshot)
