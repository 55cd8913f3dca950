"""Starts and ends the browser, and gives each screen a context of its own."""

import asyncio
import logging
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

import psutil
from playwright.async_api import Browser, BrowserType, Error, Playwright

from taskwalk.errors import StepError
from taskwalk.screens.browser.engine import start_engine, take_over
from taskwalk.screens.browser.locate import launch_options
from taskwalk.screens.browser.loop import Loop, outcome
from taskwalk.screens.browser.profile import Profile, profile_for, refused_setting
from taskwalk.screens.browser.screen import BrowserScreen
from taskwalk.screens.browser.storage import Kept
from taskwalk.settings import Settings
from taskwalk.ui.screen import Limits

log = logging.getLogger(__name__)

_START_SECONDS = 60
_HEAD_START = 0.3


@dataclass(frozen=True)
class _Spare:
    """A screen that is opened while the task before it runs."""

    profile: Profile
    kept: Kept | None
    wanted: asyncio.Event
    opening: "asyncio.Future[BrowserScreen]"


class BrowserDriver:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._loop, self._ahead = take_over()
        self._playwright: Playwright | None = None
        self._browser: Browser | None = None
        self._processes: list[psutil.Process] = []
        self._spare: _Spare | None = None
        self._starting: Future[Browser] | None = None

    def warm(self) -> None:
        self._starting = self._starting or self._loop.leave(self._start(with_page=True))

    def open(self, settings: Settings, kept: object | None, *, more: bool) -> BrowserScreen:
        assert kept is None or isinstance(kept, Kept)
        if self._browser:
            try:
                return self._loop.run(self._open(settings, kept, more), _START_SECONDS / 4)
            except StepError:
                raise
            except Exception as error:  # A lost connection raises a plain Exception.
                log.warning("Starting the browser again, after: %s", error)
            self.kill()
        try:
            self._starting = self._starting or self._loop.leave(self._start(with_page=False))
            self._browser = self._loop.run(outcome(self._starting), _START_SECONDS)
            return self._loop.run(self._open(settings, kept, more), _START_SECONDS)
        except (Error, TimeoutError) as error:
            log.warning("The browser did not start: %s", error)
            self.kill()
            hint = " Without a display, leave out --headed." if self._settings.headed else ""
            raise StepError(f'The browser did not start.{hint} Run "taskwalk doctor".') from error

    async def _start(self, *, with_page: bool) -> Browser:
        ahead, self._ahead = self._ahead, None
        engine = await (asyncio.wrap_future(ahead) if ahead else start_engine())
        self._playwright, self._processes = engine.playwright, engine.processes
        kind: BrowserType = getattr(self._playwright, self._settings.browser)
        options = launch_options(self._settings, kind.executable_path)
        log.info("Starting %s", options["executable_path"])
        # The runner answers signals itself: teardowns still need the browser.
        browser = await kind.launch(
            **options, handle_sigint=False, handle_sigterm=False, handle_sighup=False
        )
        if with_page:
            with suppress(Exception):  # `open` tries again, and says what is wrong.
                profile = profile_for(self._settings, self._playwright.devices, None)
                await (opening := asyncio.ensure_future(_blank(self._loop, browser, profile, None)))
                self._spare = _Spare(profile, None, asyncio.Event(), opening)
        return browser

    async def _open(self, settings: Settings, kept: Kept | None, more: bool) -> BrowserScreen:
        assert self._playwright
        profile = profile_for(settings, self._playwright.devices, kept.storage if kept else None)
        spare, self._spare = self._spare, None
        if spare:
            spare.wanted.set()
        screen = await spare.opening if spare else None
        if screen and spare and (spare.profile, spare.kept) == (profile, kept):
            await screen.answer()
        else:
            if screen:
                screen.close()
            screen = await _blank(self._loop, self._browser, profile, kept)
        # Only a blank page is opened ahead: the app's own would miss what this task changes.
        if more and not settings.headed:
            wanted = asyncio.Event()
            opening = asyncio.ensure_future(self._blank_later(profile, kept, wanted))
            self._spare = _Spare(profile, kept, wanted, opening)
        screen.limits = Limits(settings.load_timeout)
        screen.camera.works_ahead = settings.screenshots == "steps"
        return screen

    async def _blank_later(
        self, profile: Profile, kept: Kept | None, wanted: asyncio.Event
    ) -> BrowserScreen:
        """The task's own first page needs the processors first."""
        with suppress(TimeoutError):
            await asyncio.wait_for(wanted.wait(), _HEAD_START)
        return await _blank(self._loop, self._browser, profile, kept)

    def close(self) -> None:
        if self._starting:
            with suppress(Exception):
                self._loop.run(self._loop.settle_debts(), 6)
            with suppress(Exception):
                self._loop.run(self._loop.run(outcome(self._starting), 10).close(), 10)
        self.kill()
        self._loop.close()

    def kill(self) -> None:
        if self._starting:
            self._starting.cancel()
        browser: list[psutil.Process] = []
        for process in self._processes:
            with suppress(psutil.Error):
                browser += process.children(recursive=True)
        _kill(browser)
        # Stopped in good order, Playwright removes the browser's temporary profile.
        if self._playwright:
            with suppress(Exception):
                self._loop.run(self._playwright.stop(), 3)
        _kill(self._processes)
        self._playwright = self._browser = self._starting = self._spare = None
        self._processes = []


async def _blank(
    loop: Loop, browser: Browser | None, profile: Profile, kept: Kept | None
) -> BrowserScreen:
    assert browser
    try:
        screen = BrowserScreen(loop, await browser.new_context(**profile))
        await screen.start(kept)
    except Error as error:
        raise refused_setting(error.message, profile) or error from None
    return screen


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()
