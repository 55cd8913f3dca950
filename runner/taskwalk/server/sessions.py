"""One order's way from the queue to its end, as the server follows it."""

import json
import os
import subprocess
import threading
from contextlib import suppress
from typing import Any
from uuid import uuid4

from taskwalk.plan.layers import TOKEN
from taskwalk.processes import ProcessTree, start_python
from taskwalk.server import job
from taskwalk.server.bodies import SessionResult, SessionState
from taskwalk.server.feed import EVENT, Feed, now
from taskwalk.server.orders import Claim, Order, Place

UNKNOWN = "There is no such session."

_SECONDS_TO_EXIT = 10
_SECONDS_FOR_LEFTOVERS = 2
_CANCELLED = "The session was cancelled."


class Session:
    def __init__(self, order: Order, claims: frozenset[Claim], steps: int, files: str) -> None:
        self.id, self.claims, self._files = str(uuid4()), claims, files
        self.state = SessionState(
            session_id=self.id, type=order.kind, start_time=now(), total_steps=steps
        )
        self.feed, self.ended = Feed(self.id), threading.Event()
        self._order: str = order.model_dump_json()
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._tree: ProcessTree | None = None
        self._stops = 0

    def change(self, **changes: object) -> None:
        with self._lock:
            self.state = self.state.model_copy(update=changes)

    def carry_out(self, place: Place) -> dict[str, Any]:
        """Gives what `end` takes, once the job's process is gone."""
        env = {name: value for name, value in os.environ.items() if name != TOKEN}
        with self._lock:
            if self.state.cancelled:
                return {}
            process = self._process = start_python(f"{job.__name__}:main", env)
            tree = self._tree = ProcessTree(process.pid)
        ending: dict[str, Any] = {}
        assert process.stdin and process.stdout
        try:
            with suppress(OSError):
                process.stdin.write(f"{place.model_dump_json()}\n{self._order}\n".encode())
                process.stdin.flush()
            self._go_on()
            for line in process.stdout:
                kind, _, data = line.decode().partition(" ")
                if not data.endswith("\n"):
                    break
                if kind == job.ENDED:
                    ending = json.loads(data)
                    break
                self._take(kind, data.rstrip())
        finally:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_EXIT)
            if process.returncode != 0:
                tree.end(_SECONDS_FOR_LEFTOVERS)
            with self._lock, suppress(OSError):
                self._process = None
                process.stdout.close()
                process.stdin.close()
        died = f"The job's process died with status {process.wait()}. See the server's output."
        return ending or ({} if self.state.cancelled else {"error": died})

    def _go_on(self) -> None:
        """The order has been handed over, so wishes to stop can follow it."""
        with self._lock:
            self._order = ""
            for _ in range(self._stops):
                self._stop()

    def _take(self, kind: str, data: str) -> None:
        event = json.loads(data) if kind == EVENT else {}
        if event.get("event") == "run_started":
            run = event["run"]["id"]
            self.change(run=run, files=f"{self._files}{run}/")
        elif event.get("event") == "step_started":
            self.change(current_step=min(self.state.current_step + 1, self.state.total_steps))
        self.feed.add(kind, data)

    def cancel(self) -> None:
        """The first time, teardowns run. The second stops at once, by force if need be."""
        with self._lock:
            if self.ended.is_set() or self._stops > 1:
                return
            self._stops += 1
            self.change(cancelled=True)
            if not self._order:
                self._stop()
            if self._stops > 1:
                force = threading.Timer(_SECONDS_TO_EXIT, self.kill)
                force.daemon = True
                force.start()

    def _stop(self) -> None:
        if self._process and self._process.stdin:
            with suppress(OSError):
                self._process.stdin.write(b"\n")
                self._process.stdin.flush()

    def kill(self) -> None:
        if self._process and self._tree:
            self._tree.end(0)

    def end(self, ending: dict[str, Any]) -> None:
        """Only a run that has said that it passed is `completed`."""
        result = SessionResult(**ending["result"]) if "result" in ending else None
        with self._lock:
            is_cancelled, self._order = self.state.cancelled, ""
            has_passed = result is not None and result.exit_status == 0 and not is_cancelled
            self.change(
                status="completed" if has_passed else "failed",
                end_time=now(),
                waiting=False,
                result=result,
                error=_CANCELLED if is_cancelled else ending.get("error"),
            )
            self.feed.add("finished", json.dumps(self.state.model_dump()), is_last=True)
            self.ended.set()
