"""Calls into the helper process, and gives up on one that an app keeps waiting."""

import logging
import pickle
import queue
import subprocess
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, cast

from taskwalk.errors import StepError, ended
from taskwalk.processes import Watchdog, start_python
from taskwalk.screens.desktop.parts import Refused

if TYPE_CHECKING:
    from taskwalk.screens.desktop.inside.desk import Desk

log = logging.getLogger(__name__)

_SLICE = 0.1
Answer = tuple[str, Any]


class Link:
    def __init__(self, env: Mapping[str, str], folder: Path, watchdog: Watchdog) -> None:
        self.patience = 30.0
        self.hang: StepError | None = None
        """The error of a call that was given up on, until its app has been dealt with."""
        self._env, self._errors, self._watchdog = env, folder / "helper.log", watchdog
        self._process: subprocess.Popen[bytes] | None = None
        self._answers: queue.SimpleQueue[Answer] = queue.SimpleQueue()

    @property
    def desk(self) -> "Desk":
        """Its methods run in the helper."""
        return cast("Desk", _Proxy(self._call))

    def _call(self, method: str, *arguments: object) -> object:
        try:
            kind, result = self._exchange(method, arguments)
        except BaseException:
            self.close()  # Its answer would be taken for that of the next call.
            raise
        if kind == "refused":
            raise Refused(result)
        if kind == "error":
            raise StepError(result)
        return result

    def _exchange(self, method: str, arguments: object) -> Answer:
        process = self._process or self._start()
        assert process.stdin
        with suppress(OSError):  # The listener reports a helper that has ended.
            process.stdin.write(pickle.dumps((method, arguments)))
            process.stdin.flush()
        deadline = time.monotonic() + self.patience
        while time.monotonic() < deadline:
            # On Windows, Ctrl-C doesn't interrupt a wait for a lock.
            with suppress(queue.Empty):
                answer = self._answers.get(timeout=_SLICE)
                if answer[0] == "ended":
                    said = self._errors.read_text("utf-8", "replace").strip()
                    log.warning("The desktop's helper ended: %s", said)
                    reason = said.rpartition("\n")[2] or "no reason was given"
                    raise StepError(f"The connection to the desktop was lost: {ended(reason)}")
                return answer
        self.hang = StepError(
            f"The app did not answer for {self.patience:g} seconds, and may be hanging. "
            'If it is this slow, raise "load_timeout".'
        )
        raise self.hang

    def _start(self) -> "subprocess.Popen[bytes]":
        with self._errors.open("wb") as errors:
            process = start_python(
                "taskwalk.screens.desktop.inside.serving:serve", self._env, errors
            )
        self._process, self._answers = process, queue.SimpleQueue()
        self._watchdog.watch(process.pid)
        threading.Thread(target=_listen, args=[process.stdout, self._answers], daemon=True).start()
        return process

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()
            self._watchdog.release(process.pid)
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()


def _listen(stream: IO[bytes], answers: "queue.SimpleQueue[Answer]") -> None:
    with stream, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            answers.put(pickle.load(stream))
    answers.put(("ended", None))


class _Proxy:
    def __init__(self, call: Callable[..., object]) -> None:
        self._call = call

    def __getattr__(self, method: str) -> Callable[..., object]:
        return lambda *arguments: self._call(method, *arguments)
