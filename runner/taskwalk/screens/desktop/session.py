"""The apps that a run has opened on one display, and which window is being worked in."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import psutil

from taskwalk.errors import StepError
from taskwalk.processes import Watchdog
from taskwalk.screens.desktop.apps import App
from taskwalk.screens.desktop.catalogue import resolve
from taskwalk.screens.desktop.display import Display
from taskwalk.screens.desktop.link import Link
from taskwalk.screens.desktop.parts import Window
from taskwalk.settings import Settings
from taskwalk.ui.screen import NotReady

log = logging.getLogger(__name__)

_POLL = 0.05
_TO_COME_FORWARD = 3
_TO_OFFER_A_TREE = 4
_TO_CLOSE = 2


class Session:
    def __init__(self, display: Display, link: Link, folder: Path, watchdog: Watchdog) -> None:
        self.apps: list[App] = []
        """The last is the one under test. With none, nothing is seen."""
        self.ended: list[App] = []
        self._display, self._link, self._folder, self._watchdog = display, link, folder, watchdog
        self._numbers = count(1)
        self._order: dict[str, None] = {}
        # The terminal that runs taskwalk shows the very words that the steps look for.
        self._above = {os.getpid(), *(one.pid for one in psutil.Process().parents())}

    @property
    def current(self) -> App | None:
        return self.apps[-1] if self.apps else None

    def windows(self) -> list[Window]:
        """The one on top comes last."""
        found = self._link.desk.windows()
        self._order.update(dict.fromkeys(window.ref for window in found))
        return found

    def by_age(self, windows: list[Window]) -> Iterator[tuple[Window, App | None]]:
        owners = {one.ref: app for app in self.apps for one in app.windows(windows)}
        there = {one.ref: one for one in windows if one.ref in owners or one.pid not in self._above}
        return ((there[ref], owners.get(ref)) for ref in self._order if ref in there)

    def in_view(self, windows: list[Window]) -> list[Window]:
        """The app's main window that is in front, and the dialogs over it."""
        app = self.current
        own = [one for one in app.windows(windows) if not one.is_minimised] if app else []
        mains = {one.ref: one for one in own if not (one.is_dialog or one.is_modal)}
        if not (app and own):
            return []
        active = next((one for one in own if one.is_active), None)
        if active and (active.ref in mains or active.owner in mains):
            app.front = active.ref if active.ref in mains else active.owner
        elif app.front not in mains:
            app.front = next(reversed(mains), "")
        dialogs = [one for one in own if one.ref not in mains]
        dialogs = [
            one for one in dialogs if one.owner not in set(mains) - {app.front} or one.is_modal
        ]
        return [mains[app.front], *dialogs] if app.front else dialogs

    def find(self, name: str, settings: Settings) -> App | None:
        """Raises `StepError` for a name that no app has."""
        if not name:
            return self.current
        for app in reversed(self.apps):
            if app.program.name.casefold() == name.casefold():
                return app
        command = resolve(name, settings).command
        return next((app for app in reversed(self.apps) if app.program.command == command), None)

    def open(self, name: str, settings: Settings) -> None:
        app = self.find(name, settings)
        if app and not app.failure() and (own := app.windows(self.windows())):
            self._make_current(app)
            self._insist((self.in_view(self.windows()) or own)[-1])
            return
        last = app or (next(reversed(self.ended), None) if not name else None)
        if not (name or (last and last.program.command)):
            raise StepError('No app is named. Name one, or set "app" in a rules file.')
        program = last.program if last and last.program.command else resolve(name, settings)
        if app:
            self._end(app, 0)
        earlier = {window.ref for window in self.windows()}
        env = self._display.env | ({"TZ": settings.timezone} if settings.timezone else {})
        log.info("Opening the app: %s", program.command)
        self.apps.append(app := App(program))
        try:
            app.start(env, self._folder / f"app-{next(self._numbers)}.log", self._watchdog)
            self._await_window(app, earlier, settings.load_timeout)
        except StepError:
            self._end(app, 0)
            raise

    def _await_window(self, app: App, earlier: set[str], seconds: float) -> None:
        def has_window() -> bool:
            if not app.windows(windows := self.windows()):
                app.take_over(windows, earlier)
            if not app.windows(windows) and (failure := app.failure()):
                raise StepError(f"The app did not open: {failure}.")
            return bool(app.windows(windows))

        def has_tree() -> bool:
            trees = self._link.desk.look(self.in_view(self.windows())).trees.values()
            return any(part.box for tree in trees for part in tree.children)

        if not _wait(has_window, seconds):
            raise StepError(
                f'"{app.program.name}" opened no window within {seconds:g} seconds. '
                'If it is this slow, raise "load_timeout".'
            )
        _wait(has_tree, _TO_OFFER_A_TREE)
        if own := self.in_view(windows := self.windows()) or app.windows(windows):
            with suppress(NotReady):  # The next action tries again, and says so.
                self.bring_forward(own[-1])

    def switch(self, ref: str) -> None:
        window, app = next(
            (pair for pair in self.by_age(self.windows()) if pair[0].ref == ref), (None, None)
        )
        if window is None:
            raise NotReady("has closed")
        self._make_current(app := app or App.showing(window))
        app.front = window.owner or window.ref
        self._insist(window)

    def _make_current(self, app: App) -> None:
        self.apps = [*(one for one in self.apps if one is not app), app]

    def _insist(self, window: Window) -> None:
        try:
            self.bring_forward(window)
        except NotReady as problem:
            raise StepError(f'The window "{window.title}" {problem}.') from None

    def bring_forward(self, window: Window) -> None:
        def is_there() -> bool:
            own = self.current.windows(self.windows()) if self.current else []
            # A window hands the focus on to its modal dialog.
            return any(one.is_active and (one.ref == window.ref or one.is_modal) for one in own)

        if not is_there():
            self._link.desk.activate(window)
            if not _wait(is_there, _TO_COME_FORWARD):
                raise NotReady("could not be brought to the front")

    def close(self, name: str, settings: Settings) -> None:
        if (app := self.find(name, settings)) is None:
            return
        if not app.is_ours:
            raise StepError(
                f'"{app.program.name}" was not started by taskwalk, so it is left running.'
            )
        self._quit(app)
        if app.lent_windows & {one.ref for one in self.windows()}:
            raise StepError(f'"{app.program.name}" did not close. It may be asking a question.')
        self._end(app, _TO_CLOSE)
        _wait(lambda: not app.windows(self.windows()), _TO_CLOSE)

    def _quit(self, app: App) -> None:
        """Gives it the chance to end in good order, unless it asks a question instead."""
        own = app.windows(self.windows())
        refs = {one.ref for one in own}

        def is_over() -> bool:
            windows = self.windows()
            return not app.is_running(windows) or any(
                one.ref not in refs for one in app.windows(windows)
            )

        for window in reversed(own):
            with suppress(StepError):  # It is ended all the same.
                self._link.desk.close(window)
        _wait(is_over, _TO_CLOSE if own else 0)

    def abandon(self, app: App) -> None:
        self._end(app, 0)

    def _end(self, app: App, grace: float) -> None:
        app.end(grace)
        self.apps.remove(app)
        self.ended.append(app)

    def close_all(self, *, at_once: bool) -> None:
        for app in reversed(self.apps[:]):
            if app.is_ours and not at_once:
                with suppress(StepError):
                    self._quit(app)
            self._end(app, 0 if at_once else _TO_CLOSE)


def _wait(is_so: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not is_so():
        if time.monotonic() >= deadline:
            return False
        time.sleep(_POLL)
    return True
