"""Runs one job at a time on each device, in the order that they came."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from typing import Any

from taskwalk.errors import TaskwalkError
from taskwalk.server.orders import Claim, Place, claim
from taskwalk.server.sessions import Session

log = logging.getLogger(__name__)

MOST_JOBS = 16
"""Running and waiting together."""
_MOST_ENDED = 500
_MOST_FEEDS = 20
_SECONDS_FOR_TEARDOWNS = 30


class Busy(TaskwalkError):
    """A job or a recorder has the device."""


class Full(TaskwalkError):
    """The queue takes no more."""


def _clash(ones: Collection[Claim], others: Collection[Claim]) -> bool:
    return any(
        platform == its_platform and (device == its_device or not (device and its_device))
        for platform, device in ones
        for its_platform, its_device in others
    )


class Queue:
    def __init__(self, place: Place) -> None:
        self._place, self._lock = place, threading.RLock()
        self._sessions: dict[str, Session] = {}
        self._active: list[Session] = []
        self._ended: list[Session] = []
        self._holds: dict[object, tuple[Claim, str]] = {}
        self._is_closing = False

    def get(self, id: str) -> Session | None:
        return self._sessions.get(id)

    def sessions(self) -> list[Session]:
        """The newest first."""
        with self._lock:
            return list(reversed(self._sessions.values()))

    def __len__(self) -> int:
        return len(self._active)

    def refuse_if_full(self) -> None:
        if self._is_closing:
            raise Full("The server is shutting down.")
        if len(self._active) >= MOST_JOBS:
            raise Full(f"{MOST_JOBS} jobs are running or waiting. Try again when one has ended.")

    def add(self, session: Session) -> None:
        with self._lock:
            self.refuse_if_full()
            self._sessions[session.id] = session
            self._active.append(session)
            self._advance()

    def cancel(self, session: Session) -> None:
        with self._lock:
            session.cancel()
            if session.state.waiting:
                self._end(session, {})

    def hold(self, platform: str, device: str, holder: str) -> Callable[[], None]:
        """Jobs for that device wait until the function that this gives is called."""
        wanted, key = claim(platform, device), object()
        with self._lock:
            holders = [name for held, name in self._holds.values() if _clash([held], [wanted])]
            holders += ["a job" for one in self._active if _clash(one.claims, [wanted])]
            if holders:
                raise Busy(f"The device is in use by {holders[0]}. Wait for that, or stop it.")
            self._holds[key] = wanted, holder

        def release() -> None:
            with self._lock:
                self._holds.pop(key, None)
                self._advance()

        return release

    def _advance(self) -> None:
        taken = {held for held, _ in self._holds.values()}
        taken.update(*(one.claims for one in self._active if not one.state.waiting))
        for session in self._active:
            if session.state.waiting and not (self._is_closing or _clash(session.claims, taken)):
                session.change(waiting=False)
                threading.Thread(target=self._carry_out, args=[session], daemon=True).start()
            # A job that waits for two devices is not overtaken on either.
            taken |= session.claims

    def _carry_out(self, session: Session) -> None:
        try:
            ending = session.carry_out(self._place)
        except Exception:
            log.exception("A job could not be carried out")
            ending = {"error": "The job could not be carried out. See the server's output."}
        self._end(session, ending)

    def _end(self, session: Session, ending: dict[str, Any]) -> None:
        with self._lock:
            # First, so that a client that is told of the end finds the device free.
            self._active.remove(session)
            session.end(ending)
            self._ended.append(session)
            if len(self._ended) > _MOST_FEEDS:
                self._ended[-_MOST_FEEDS - 1].feed.forget()
            if len(self._ended) > _MOST_ENDED:
                del self._sessions[self._ended.pop(0).id]
            self._advance()

    def close(self, is_impatient: Callable[[], bool] = lambda: False) -> None:
        """Cancels every job, and gives their teardowns a while."""
        with self._lock:
            self._is_closing, active = True, list(self._active)
            for session in active:
                if not session.state.cancelled:
                    self.cancel(session)
        deadline = time.monotonic() + _SECONDS_FOR_TEARDOWNS
        while self._active and time.monotonic() < deadline and not is_impatient():
            time.sleep(0.05)
        for session in active:
            session.cancel()
        for session in active:
            session.ended.wait(_SECONDS_FOR_TEARDOWNS)
