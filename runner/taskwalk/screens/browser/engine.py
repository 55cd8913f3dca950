"""Starts Playwright's own process, if need be before anything is known of the run."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil
from playwright.async_api import Error, Playwright, async_playwright

from taskwalk.screens.browser.loop import Loop

_STOP_SECONDS = 10


@dataclass(frozen=True)
class Engine:
    playwright: Playwright
    processes: list[psutil.Process]
    """Playwright's own. The browser's are its descendants."""


_ahead: list[tuple[Loop, Future[Engine]]] = []
_starting = threading.Lock()


async def start_engine() -> Engine:
    # Playwright doesn't tell its process, so it is the new one. Threads must take turns for that.
    while not _starting.acquire(blocking=False):
        await asyncio.sleep(0.01)
    try:
        before = psutil.Process().children()
        playwright = await async_playwright().start()
        new = [one for one in psutil.Process().children() if one not in before]
    except Exception as error:  # Where its process dies, Playwright raises a plain one.
        raise Error(str(error)) from error
    finally:
        _starting.release()
    return Engine(playwright, list(filter(_is_playwright, new)))


def _is_playwright(process: psutil.Process) -> bool:
    """The app under test may have been started meanwhile, and must outlive a broken browser."""
    try:
        return "run-driver" in process.cmdline()
    except psutil.Error:
        return False


@contextmanager
def started_ahead() -> Iterator[None]:
    """It takes as long as importing the rest and planning do, and another core can do it."""
    loop = Loop()
    _ahead.append((loop, loop.leave(start_engine())))
    try:
        yield
    finally:
        if _ahead:
            with suppress(Exception):
                engine = _ahead.pop()[1].result(_STOP_SECONDS)
                loop.run(engine.playwright.stop(), _STOP_SECONDS)
            loop.close()


def take_over() -> tuple[Loop, Future[Engine] | None]:
    return _ahead.pop() if _ahead else (Loop(), None)
