"""Lists windows by asking each app for them, as Windows and macOS have to."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import psutil
import xa11y

from taskwalk.screens.desktop.inside.system import Placed, Placement, System
from taskwalk.screens.desktop.parts import Window
from taskwalk.ui.snapshot import Box

Listed = tuple[Window, xa11y.Element | None]
"""A window of an app that doesn't answer has no element, and so proves nothing absent."""

UNANSWERED = (xa11y.PlatformError, xa11y.SelectorNotMatchedError, xa11y.TimeoutError)


class ListingSystem(System):
    def __init__(self, sender: xa11y.InputSim, placement: Placement) -> None:
        super().__init__(sender, placement)
        self._apps: dict[int, xa11y.App] = {}
        """Those with windows. xa11y's own list leaves out one that hangs or has no title."""
        self._listed: dict[str, Listed] = {}
        self._front = 0
        """The process in the foreground."""

    @abstractmethod
    def _windows_of(self, app: xa11y.App, before: Sequence[Window]) -> list[Listed]:
        """The one on top comes last."""

    @abstractmethod
    def _popups_of(self, pid: int) -> Iterable[xa11y.Element]: ...

    def windows(self) -> list[Window]:
        self._find_apps()
        earlier, listed = [window for window, _ in self._listed.values()], []
        for pid, app in list(self._apps.items()):
            before = [window for window in earlier if window.pid == pid]
            try:
                own = self._windows_of(app, before)
            except UNANSWERED:
                own = list(map(unread, before)) if _is_alive(pid) else []
            listed += own
            if not own:
                del self._apps[pid]
        self._listed = {one[0].ref: one for one in listed}
        return sorted((window for window, _ in listed), key=lambda window: window.is_active)

    def _find_apps(self) -> None:
        self._front = 0
        # Either fails while the window in front is closing.
        with suppress(*UNANSWERED):
            self._apps |= {app.pid: app for app in xa11y.App.list() if app.pid}
        with suppress(*UNANSWERED):
            if pid := (front := xa11y.App.foreground(timeout=0)).pid:
                self._front, self._apps[pid] = pid, front

    def _described(self, ref: str, pid: int, element: xa11y.Element) -> Window:
        return Window(
            ref,
            element.name or "",
            pid,
            self._placement.box(element.bounds) or Box(0, 0, 0, 0),
            is_active=element.active,
            is_dialog=element.role in ("dialog", "alert"),
            is_modal=element.modal,
            is_minimised=bool(element.minimized),
        )

    def _element(self, window: Window) -> xa11y.Element | None:
        return self._listed.get(window.ref, (window, None))[1]

    def elements(self, windows: Sequence[Window]) -> tuple[dict[str, Placed], list[Placed]]:
        found = {window: element for window in windows if (element := self._element(window))}
        popups: list[Placed] = []
        for pid in {window.pid for window in found}:
            with suppress(*UNANSWERED):
                popups += [(one, self._placement) for one in self._popups_of(pid)]
        return {window.ref: (one, self._placement) for window, one in found.items()}, popups

    def close(self, window: Window) -> None:
        if element := self._element(window):
            element.close()


def unread(window: Window) -> Listed:
    return replace(window, is_active=False), None


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.AccessDenied)
