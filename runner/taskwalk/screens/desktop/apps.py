"""One app of the run: its processes, its windows, its output and its end."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import psutil

from taskwalk.errors import StepError
from taskwalk.processes import APART, ProcessTree, Watchdog
from taskwalk.screens.desktop.installed import Program
from taskwalk.screens.desktop.parts import Window
from taskwalk.ui.text import contains, undecorated

_MOST_LOG_BYTES = 100_000
_LONGEST_HANDOVER = 3
# These show the windows of many apps on Windows.
_HOSTS = ("applicationframehost", "explorer")


class App:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.front = ""
        """The ref of the main window that was last seen in front."""
        self._process: subprocess.Popen[bytes] | None = None
        self._trees: dict[int, ProcessTree] = {}
        """All that was started for it, and so may be ended."""
        self._borrowed: set[int] = set()
        """The processes of somebody else's that it is shown by."""
        self.lent_windows: set[str] = set()
        """Those that were opened for it in somebody else's process."""
        self._log: Path | None = None
        self._log_start = 0
        self._started_at = time.time()
        self._watchdog: Watchdog | None = None

    @classmethod
    def showing(cls, window: Window) -> "App":
        """One that was running already."""
        app = cls(Program(name_of(window.pid) or window.title, ()))
        app._borrowed.add(window.pid)
        return app

    def start(self, env: Mapping[str, str], log: Path, watchdog: Watchdog) -> None:
        self._log, self._watchdog, self._started_at = log, watchdog, time.time()
        try:
            with log.open("wb") as output:
                self._process = subprocess.Popen(
                    self.program.command,
                    env=env,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=subprocess.STDOUT,
                    **APART,
                )
        except OSError as error:
            raise StepError(f'"{self.program.name}" could not be started: {error}.') from error
        self._adopt(self._process.pid)

    def _adopt(self, pid: int) -> None:
        assert self._watchdog
        self._trees[pid] = ProcessTree(pid)
        self._watchdog.watch(pid)

    @property
    def is_ours(self) -> bool:
        return bool(self.lent_windows) or not self._borrowed

    def windows(self, everything: Sequence[Window]) -> list[Window]:
        pids = {pid for pid in {one.pid for one in everything} if self._has(pid)}
        own = {one.ref for one in everything if one.pid in pids or one.ref in self.lent_windows}
        hosts = {one.pid for one in everything if one.ref in self.lent_windows}
        return [
            one
            for one in everything
            # The system may show an app's file dialog for it.
            if one.ref in own or one.owner in own or (one.is_dialog and one.pid in hosts)
        ]

    def _has(self, pid: int) -> bool:
        if pid in self._borrowed or pid in self._trees:
            return True
        with suppress(OSError, psutil.Error):
            if sys.platform != "win32" and pid and os.getsid(pid) in self._trees:
                return True
            return bool(pid) and any(p.pid in self._trees for p in psutil.Process(pid).parents())
        return False

    def take_over(self, everything: Sequence[Window], earlier: set[str]) -> None:
        """Finds the window of a command that has left the opening to another process."""
        if self._process is None or self._process.poll() is None:
            return
        named = [one for one in reversed(everything) if self._is_named(one)]
        if new := next((one for one in named if one.ref not in earlier), None):
            if self._is_new(new.pid):
                self._adopt(new.pid)
            else:
                self.lent_windows.add(new.ref)
        elif time.time() - self._started_at > _LONGEST_HANDOVER:
            # It was running already, or has a name that we don't know. Neither may be closed.
            fronts = (one for one in everything if one.is_active)
            meant = (one for one in fronts if one.ref not in earlier or self._is_its_program(one))
            self._borrowed.update(one.pid for one in meant)

    def _is_named(self, window: Window) -> bool:
        return self._is_its_program(window) or contains(window.title, self.program.name)

    def _is_its_program(self, window: Window) -> bool:
        return name_of(window.pid).casefold() in self.program.process_names

    def _is_new(self, pid: int) -> bool:
        with suppress(psutil.Error):
            is_late = psutil.Process(pid).create_time() >= self._started_at - 1
            return is_late and undecorated(name_of(pid)) not in _HOSTS
        return False

    def is_running(self, everything: Sequence[Window]) -> bool:
        if self._process and self._process.poll() is None:
            return True
        return bool(self.windows(everything))

    def failure(self) -> str:
        """How it ended, where that was by itself and with an error."""
        status = self._process.poll() if self._process else None
        is_elsewhere = self._borrowed or self.lent_windows or len(self._trees) > 1
        if not status or self.program.hands_over or is_elsewhere:
            return ""
        how = f"with status {status if status < 256 else hex(status)}"
        with suppress(ValueError):
            how = f"on the signal {signal.Signals(-status).name}"
        last = self.output().strip().rpartition("\n")[2].strip()[-200:]
        return f'"{self.program.name}" ended {how}' + (f', after printing "{last}"' if last else "")

    def output(self) -> str:
        if self._log is None:
            return ""
        with self._log.open("rb") as file:
            file.seek(max(self._log_start, self._log.stat().st_size - _MOST_LOG_BYTES))
            return file.read().decode("utf-8", "replace")

    def forget_output(self) -> None:
        self._log_start = self._log.stat().st_size if self._log else 0

    def end(self, grace: float) -> None:
        for pid, tree in self._trees.items():
            tree.end(grace)
            assert self._watchdog
            self._watchdog.release(pid)
        if self._process:
            self._process.wait()
        self._trees, self._process = {}, None


def name_of(pid: int) -> str:
    with suppress(psutil.Error, ValueError):
        return without_exe(psutil.Process(pid).name()) if pid else ""
    return ""


def without_exe(name: str) -> str:
    return name[:-4] if name.lower().endswith(".exe") else name
