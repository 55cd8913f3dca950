"""A desktop or a phone as a screen. A platform fills in how to read, picture and touch it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.language.printer import sentence
from taskwalk.screens.native.refs import Refs
from taskwalk.screens.native.stillness import Stillness
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.screen import Exchange, Limits, Trouble, Unsteady
from taskwalk.ui.snapshot import Node, Snapshot

_AT_A_BOX = (a.Click, a.Type, a.Select, a.Toggle, a.Drag, a.Swipe)


class NativeScreen(ABC):
    def __init__(self, settings: Settings) -> None:
        self._refs, self._stillness = Refs(), Stillness()
        self.last_opened: str | None = None
        self.asked_about: tuple[str, ...] = ()
        """The apps of which each snapshot says whether they are running."""
        self.settings, self.limits = settings, Limits(settings.load_timeout)

    def begin(self, settings: Settings) -> None:
        """Another task starts on this screen."""
        self.settings, self.limits = settings, Limits(settings.load_timeout)

    @abstractmethod
    def read(self) -> Snapshot:
        """Empty refs are filled in afterwards, in these same nodes."""

    @abstractmethod
    def picture(self) -> bytes | None: ...

    @abstractmethod
    def deliver(self, action: a.ScreenAction, nodes: Sequence[Node]) -> None:
        """Raises `self.cannot(action)` for one that the platform doesn't have."""

    @abstractmethod
    def is_running(self, app: str) -> bool | None:
        """None where no app has that name. An empty name is the app that was last opened."""

    @abstractmethod
    def processes(self) -> Sequence[str]:
        """The names of the apps that are running."""

    def windows(self) -> Sequence[str]:
        """The titles of all open windows, other apps' too."""
        snapshot = self.snapshot()
        return [tab.title for tab in snapshot.tabs] or [snapshot.title or snapshot.address]

    def cannot(self, action: a.ScreenAction) -> StepError:
        platform = self.settings.platform
        return StepError(f'“{sentence(action)}” can\'t be done on the platform "{platform}".')

    def snapshot(self) -> Snapshot:
        began = time.monotonic()
        snapshot = self.read()
        self._refs.label(snapshot.root, snapshot.address)
        self._stillness.saw(snapshot, began, time.monotonic())
        running = {app: self.is_running(app) for app in self.asked_about}
        return replace(snapshot, is_native=True, running=running)

    def screenshot(self) -> bytes | None:
        return self.picture()

    def perform(self, action: a.ScreenAction, nodes: Sequence[Node] = ()) -> None:
        if isinstance(action, _AT_A_BOX) and self._stillness.is_moving(nodes):
            raise Unsteady("is still moving")
        self.deliver(action, nodes)
        self._stillness.acted(time.monotonic())
        if isinstance(action, a.OpenApp):
            self.last_opened = action.name

    def still_for(self) -> float:
        return self._stillness.still_for(time.monotonic(), self.settings.reaction_time)

    def await_work(self, seconds: float) -> None:
        time.sleep(seconds)

    def reveal(self, node: Node) -> None:
        return

    def troubles(self) -> list[Trouble]:
        return []

    def log(self) -> str:
        return ""

    def exchange(self) -> Exchange:
        return Exchange.NOTHING

    def start_trace(self) -> None:
        return

    def stop_trace(self, path: Path | None) -> None:
        if path:
            raise StepError("Only a browser has traces.")

    def keep(self) -> object:
        return None

    def close(self) -> None:
        """The device stays as it is, for the next task."""
        return
