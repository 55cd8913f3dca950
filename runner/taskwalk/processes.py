"""Starts taskwalk's own helper processes, and ends a process with all that it started."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    import psutil

_POLL = 0.05
_ORPHANS_GRACE = 2
APART: dict[str, Any] = {
    "start_new_session": True,
    # Ctrl-Break and a closing window reach every process of a console, whatever its group. So the
    # process gets a console of its own, which has no window.
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    | getattr(subprocess, "CREATE_NO_WINDOW", 0),
}
"""For `Popen`: what happens at the terminal does not reach the process."""

_BOOT = (
    "import json, pkgutil, sys; sys.path[:] = json.loads(sys.argv[2]); "
    "pkgutil.resolve_name(sys.argv[1])()"
)


def start_python(
    function: str, env: Mapping[str, str] | None = None, stderr: IO[bytes] | None = None
) -> "subprocess.Popen[bytes]":
    """Calls `module:name` in a new interpreter, which a terminal's Ctrl-C does not reach.

    Unlike multiprocessing, it doesn't run the calling program's main module again.
    """
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _BOOT, function, json.dumps(list(map(str, sys.path)))],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env=env,
        **APART,
    )


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """In a process of `start_python`: the input and the output that lead to its parent."""
    reading, writing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a project's tool reads or prints must not get onto the line.
    with Path(os.devnull).open("r+b") as nothing:
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    with suppress(OSError):
        os.dup2(2, 1)
    return reading, writing


class ProcessTree:
    """A process that leads a session of its own, and all that it starts."""

    def __init__(self, pid: int) -> None:
        import psutil

        self._pid = pid
        self._leader: psutil.Process | None = None
        self._began = time.time()
        with suppress(psutil.Error):
            self._leader = psutil.Process(pid)
            self._began = self._leader.create_time()

    def end(self, grace: float) -> None:
        import psutil

        members = self.members()
        for member in members if grace else ():
            with suppress(psutil.Error):
                member.send_signal(signal.SIGTERM)
        deadline = time.monotonic() + grace
        for member in members:
            with suppress(psutil.Error):
                while member.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                    time.sleep(_POLL)
                member.kill()

    def members(self) -> "set[psutil.Process]":
        import psutil

        members = {self._leader} if self._leader and self._leader.is_running() else set()
        if not members and psutil.pid_exists(self._pid):
            return set()  # Its number has gone to a stranger, so its session is empty.
        members.update(self._left_behind())
        for member in list(members):
            with suppress(psutil.Error):
                members.update(member.children(recursive=True))
        return members

    def _left_behind(self) -> "Iterator[psutil.Process]":
        """Also what outlives the leader, and so is found through no parent."""
        import psutil

        if sys.platform == "win32":
            if self._leader and self._leader.is_running():
                return
            # There an orphan keeps its parent's number, which an earlier process may have had too.
            for other in psutil.process_iter():
                with suppress(psutil.Error):
                    if other.create_time() >= self._began and other.ppid() == self._pid:
                        yield other
        else:
            for other in psutil.process_iter():
                with suppress(OSError):
                    if os.getsid(other.pid) == self._pid:
                        yield other


class Watchdog:
    """Ends other processes if this one is killed, and has no chance to do that itself."""

    def __init__(self) -> None:
        self._process = start_python(f"{__name__}:keep_watch")

    def watch(self, pid: int) -> None:
        self._tell("end", pid)

    def release(self, pid: int) -> None:
        """It has ended, and its number may go to a stranger."""
        self._tell("spare", pid)

    def watch_folder(self, folder: Path) -> None:
        self._tell("remove", str(folder))

    def _tell(self, *order: object) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):
            self._process.stdin.write(f"{json.dumps(order)}\n".encode())
            self._process.stdin.flush()

    def dismiss(self) -> None:
        self._process.kill()
        self._process.communicate()


def keep_watch() -> None:
    trees: dict[int, ProcessTree] = {}
    folders = []
    # The input ends when the process that holds its other end does.
    for order, subject in map(json.loads, sys.stdin):
        if order == "end":
            trees[subject] = ProcessTree(subject)
        elif order == "spare":
            trees.pop(subject, None)
        else:
            folders.append(subject)
    for tree in reversed(trees.values()):
        tree.end(_ORPHANS_GRACE)
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)
