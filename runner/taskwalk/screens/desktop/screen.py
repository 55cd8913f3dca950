"""A desktop as a screen. It shows one app's front window, whatever else is open."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress

import psutil

from taskwalk.errors import StepError
from taskwalk.language.keys import DEVICE_KEYS
from taskwalk.screens.desktop.apps import name_of, without_exe
from taskwalk.screens.desktop.catalogue import resolve
from taskwalk.screens.desktop.hands import Hands
from taskwalk.screens.desktop.link import Link
from taskwalk.screens.desktop.parts import View, Window
from taskwalk.screens.desktop.session import Session
from taskwalk.screens.desktop.tree import Tree
from taskwalk.screens.desktop.wheel import Wheel
from taskwalk.screens.native.screen import NativeScreen
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.screen import NotReady
from taskwalk.ui.snapshot import TYPABLE, Node, Snapshot, Tab

_AGAINST_THE_FINGER = {"up": "down", "down": "up", "left": "right", "right": "left"}
_SHORTEST_PATIENCE = 5
_TO_OPEN_A_WINDOW = 3
_OURS = "*"
"""The address of a window that the run works in. Any other has none."""


class DesktopScreen(NativeScreen):
    def __init__(self, settings: Settings, link: Link, session: Session, is_own: bool) -> None:
        """`is_own` says that nobody else has windows on this display."""
        super().__init__(settings)
        self._link, self._session, self._is_own = link, session, is_own
        self._box, self._unit = link.desk.screen(), link.desk.unit()
        self._tree = Tree(self._box, (), View({}, []))
        self._wheel = Wheel(link, session, self._look_again, lambda: self._tree)
        self._hands = Hands(link, session, settings, self._wheel, lambda: self._tree)
        self._acted_at = -math.inf

    def begin(self, settings: Settings) -> None:
        super().begin(settings)
        self._hands.settings = settings
        self._link.patience = max(_SHORTEST_PATIENCE, settings.load_timeout)
        # The next task gets a new one, and doesn't wait for the same app again.
        if self._link.hang and self._session.current:
            self._session.abandon(self._session.current)
        self._link.hang = None
        del self._session.ended[:-1]
        for app in (*self._session.ended, *self._session.apps):
            app.forget_output()

    def read(self) -> Snapshot:
        if self._link.hang:
            raise self._link.hang
        session, app = self._session, self._session.current
        windows = session.windows()
        shown = session.in_view(windows)
        view = self._link.desk.look(shown) if shown else View({}, [])
        self._tree = Tree(self._box, shown, view)
        front = next((one for one in shown if one.is_active), shown[-1] if shown else None)
        is_fresh = time.monotonic() - self._acted_at < _TO_OPEN_A_WINDOW
        # A window may have come or gone while the others were read.
        is_changing = view.is_opening or (is_fresh and shown != session.in_view(session.windows()))
        return Snapshot(
            self._tree.root,
            address=app.program.name if app else "",
            title=front.title if front else "",
            pending=("a window to open",) * (is_fresh and is_changing),
            unit=self._unit,
            crash=app.failure() if app else "",
            astray=self._astray(windows, shown),
            tabs=tuple(
                Tab(window.title, _OURS if owner else "", window.ref)
                for window, owner in session.by_age(windows)
            ),
        )

    def _astray(self, windows: list[Window], shown: list[Window]) -> str:
        app = self._session.current
        if app is None:
            return "" if self._session.ended else "no app has been opened"
        own = app.windows(windows)
        if own and not shown:
            return f'"{app.program.name}" is minimised'
        other = next((one for one in windows if one.is_active and one not in own), None)
        return f'"{other.title}" is in front, not "{app.program.name}"' if other and own else ""

    def _look_again(self) -> Tree:
        self.snapshot()
        return self._tree

    def picture(self) -> bytes:
        return self._link.desk.picture()

    def deliver(self, action: a.ScreenAction, nodes: Sequence[Node]) -> None:
        hands, session = self._hands, self._session
        match action:
            case a.OpenApp(name):
                session.open(name, self.settings)
            case a.CloseApp(name):
                self._close_app(name)
            case a.SwitchTab():
                session.switch(nodes[0].ref)
            case a.CloseTab():
                self._close_window()
            case a.Click(gesture=gesture):
                hands.click(nodes[0], gesture)
            case a.Select() | a.Toggle():
                hands.click(nodes[0], "click")
            case a.Type():
                self._type(action, nodes)
            case a.Press(keys) if keys not in DEVICE_KEYS:
                hands.press(keys)
            case a.Drag():
                hands.drag(nodes[0], nodes[1])
            case a.ScrollTo():
                self._wheel.reveal(nodes[0])
            case a.Scroll(direction):
                self._wheel.scroll(next(iter(nodes), None), direction)
            case a.Swipe(direction):
                self._wheel.scroll(next(iter(nodes), None), _AGAINST_THE_FINGER[direction])
            case _:
                raise self.cannot(action)
        self._acted_at = time.monotonic()

    def _type(self, action: a.Type, nodes: Sequence[Node]) -> None:
        if action.target:
            self._hands.fill(nodes[0], action.text)
        elif any(node.role in TYPABLE and "readonly" not in node.states for node in nodes):
            self._hands.write(action.text)
        else:
            self._hands.strike(action.text)
        if self.settings.enter_after_typing and action.text:
            self._hands.press("Enter")

    def _close_app(self, name: str) -> None:
        if self._link.hang and (app := self._session.find(name, self.settings)):
            self._session.abandon(app)
            self._link.hang = None
        self._session.close(name, self.settings)

    def _close_window(self) -> None:
        session = self._session
        shown = session.in_view(session.windows())
        if not (shown and session.current):
            raise NotReady("has no window to close")
        self._link.desk.close(next((one for one in shown if one.is_active), shown[-1]))

    def reveal(self, node: Node) -> None:
        with suppress(NotReady):
            self._wheel.reveal(node)

    def is_running(self, app: str) -> bool | None:
        windows = self._session.windows()
        try:
            if found := self._session.find(app, self.settings):
                return found.is_running(windows)
            names = resolve(app, self.settings).process_names if app else set()
        except StepError:
            return without_exe(app).casefold() in map(str.casefold, self.processes()) or None
        return any(name_of(window.pid).casefold() in names for window in windows)

    def processes(self) -> Sequence[str]:
        """Names alone: a command line may hold a password."""
        names = {name_of(window.pid) for window in self._session.windows()}
        if not self._is_own:
            me = psutil.Process().username()
            found = (one.info for one in psutil.process_iter(["name", "username"]))
            names |= {without_exe(one["name"] or "") for one in found if one["username"] == me}
        return sorted(filter(None, names), key=str.casefold)

    def windows(self) -> Sequence[str]:
        return [window.title for window, _ in self._session.by_age(self._session.windows())]

    def log(self) -> str:
        return "".join(app.output() for app in (*self._session.ended, *self._session.apps))
