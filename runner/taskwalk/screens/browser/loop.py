"""Runs Playwright on a thread of its own.

Its events then arrive while the runner thinks, a call that a dialog or a hung page blocks can be
given up, and a signal can interrupt the runner without breaking the connection.
"""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from concurrent.futures import Future, wait
from contextlib import closing
from typing import Any, TypeVar

T = TypeVar("T")

_SHORT_TURN = 0.0005
"""Otherwise each message from the browser waits 5 ms for a thread that imports or thinks."""


class Loop:
    def __init__(self) -> None:
        self._usual_turn = sys.getswitchinterval()
        if self._usual_turn > 2 * _SHORT_TURN:
            sys.setswitchinterval(_SHORT_TURN)
        self._owed: set[asyncio.Future[None]] = set()
        made: Future[asyncio.AbstractEventLoop] = Future()
        self._thread = threading.Thread(target=_serve, args=[made], name="browser", daemon=True)
        self._thread.start()
        self._loop = made.result()

    def run(self, work: Coroutine[Any, Any, T], seconds: float) -> T:
        """Raises `TimeoutError` after that long."""
        future = self.leave(asyncio.wait_for(work, seconds))
        try:
            # On Windows, Ctrl-C doesn't interrupt an endless wait.
            while not future.done():
                wait([future], timeout=0.2)
            return future.result()
        finally:
            future.cancel()

    def leave(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        """Starts work without waiting for it."""
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def owe(self, work: Coroutine[Any, Any, None]) -> "asyncio.Future[None]":
        """On the loop: starts work that has to end before the browser does."""
        owed = asyncio.ensure_future(work)
        self._owed.add(owed)
        owed.add_done_callback(self._owed.discard)
        return owed

    async def settle_debts(self) -> None:
        await asyncio.gather(*self._owed)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join(5)
        if self._usual_turn > 2 * _SHORT_TURN:
            sys.setswitchinterval(self._usual_turn)


async def outcome(work: "Future[T] | asyncio.Future[T]") -> T:
    """Makes a future of either kind into what `Loop.run` and `Loop.leave` take."""
    return await asyncio.wrap_future(work)


def _serve(made: Future[asyncio.AbstractEventLoop]) -> None:
    """On Windows, a loop that is made or closed on the main thread takes over its signals."""
    try:
        if sys.platform == "win32":
            # Jupyter and Dask make the other kind the default, which can't start a process.
            loop = asyncio.ProactorEventLoop()
        else:
            loop = asyncio.new_event_loop()
    except OSError as error:
        made.set_exception(error)
        return
    # A call that was given up may fail later, with nobody left to care.
    loop.set_exception_handler(lambda loop, context: None)
    made.set_result(loop)
    with closing(loop):
        loop.run_forever()
