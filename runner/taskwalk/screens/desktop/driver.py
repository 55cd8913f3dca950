"""Starts the display and the helper process, and ends all that was started."""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.processes import Watchdog
from taskwalk.screens.desktop.display import PACKAGES, Display, is_virtual, problem
from taskwalk.screens.desktop.link import Link
from taskwalk.screens.desktop.screen import DesktopScreen
from taskwalk.screens.desktop.session import Session
from taskwalk.screens.installing import apt_install
from taskwalk.screens.native.driver import Device, NativeDriver
from taskwalk.settings import Settings

_MANAGER_SECONDS = 20
_SYSTEMS = {"win32": "Windows", "darwin": "macOS", "linux": "X11"}


class DesktopDriver(NativeDriver):
    APART = ("display", "viewport", "fresh_profile")

    def __init__(self, settings: Settings, environ: Mapping[str, str]) -> None:
        super().__init__(settings, environ)
        self._started = ExitStack()
        self._open: tuple[Display, DesktopScreen] | None = None
        self._is_hurried = False

    @classmethod
    def is_private(cls, settings: Settings) -> bool:
        return is_virtual(settings)

    def devices(self) -> list[Device]:
        why = problem(settings := self.settings)
        kind = "virtual" if is_virtual(settings) else "current"
        return [Device(kind, _called(settings), "unavailable" if why else "ready", why)]

    def diagnose(self, install: Callable[[str], None] | None = None) -> str:
        settings = self.settings
        if install and is_virtual(settings) and problem(settings) and shutil.which("apt-get"):
            apt_install("a virtual display", PACKAGES, install)
        try:
            box = self.open(settings, None, more=False).snapshot().root.box
        finally:
            self.close()
        assert box
        return f"{_called(settings)}, {box.width:g}x{box.height:g} pixels"

    def open(self, settings: Settings, kept: object | None, *, more: bool) -> DesktopScreen:
        if self._open is None or not self._open[0].is_alive:
            self.kill()
            try:
                self._open = self._start(settings)
            except BaseException:
                self.kill()
                raise
        self._open[1].begin(settings)
        return self._open[1]

    def _start(self, settings: Settings) -> tuple[Display, DesktopScreen]:
        later = self._started.callback
        later((watchdog := Watchdog()).dismiss)
        folder = Path(tempfile.mkdtemp(prefix="taskwalk-desktop-"))
        watchdog.watch_folder(folder)
        later(shutil.rmtree, folder, ignore_errors=True)
        later((display := Display(folder, watchdog)).close)
        display.start(settings)
        later((link := Link(display.env, folder, watchdog)).close)
        session = Session(display, link, folder, watchdog)
        later(lambda: session.close_all(at_once=self._is_hurried))
        deadline = time.monotonic() + (_MANAGER_SECONDS if is_virtual(settings) else 0)
        while not link.desk.is_managed():
            if time.monotonic() > deadline or not display.is_alive:
                raise StepError(
                    'The display has no window manager. Start one, or set "display" to virtual.'
                )
            time.sleep(0.02)
        return display, DesktopScreen(settings, link, session, is_virtual(settings))

    def close(self) -> None:
        self._open = None
        self._started.close()

    def kill(self) -> None:
        self._is_hurried = True
        try:
            self.close()
        finally:
            self._is_hurried = False


def _called(settings: Settings) -> str:
    if is_virtual(settings):
        return "a virtual display, started for each run"
    return f"this {_SYSTEMS.get(sys.platform, sys.platform)} desktop"
