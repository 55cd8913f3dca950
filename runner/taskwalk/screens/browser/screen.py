"""One browser context as a screen: its tabs, dialogs, downloads and navigation."""

import asyncio
import logging
import math
import re
from collections.abc import Coroutine, Sequence
from concurrent.futures import Future
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from playwright.async_api import (
    BrowserContext,
    Download,
    Error,
    Frame,
    Page,
    Route,
)

from taskwalk.errors import StepError
from taskwalk.screens.browser.camera import Camera
from taskwalk.screens.browser.dialogs import Dialogs
from taskwalk.screens.browser.hands import Hands
from taskwalk.screens.browser.loop import Loop, outcome
from taskwalk.screens.browser.navigation import arrive
from taskwalk.screens.browser.storage import Kept, keep
from taskwalk.screens.browser.traffic import Traffic
from taskwalk.screens.browser.tree import Documents, planted, script
from taskwalk.screens.browser.troubles import Troubles
from taskwalk.ui import actions as a
from taskwalk.ui.screen import Exchange, Limits, NotReady, Trouble, not_allowed
from taskwalk.ui.snapshot import PAGE_LOAD, Node, Snapshot, Tab

T = TypeVar("T")
log = logging.getLogger(__name__)

_GLANCE = 0.3
_MOMENT = 0.003
_QUICK_LOAD = 0.2


class BrowserScreen:
    limits: Limits

    def __init__(self, loop: Loop, context: BrowserContext) -> None:
        self._loop, self._context = loop, context
        self._traffic, self._documents, self._dialogs = (
            Traffic(context),
            Documents(),
            Dialogs(context),
        )
        self._troubles, self.camera = Troubles(context), Camera(self._dialogs)
        self._pages: list[Page] = []
        """The one in front is last."""
        self._old_pages: list[Page] = []
        """Those that were open before the last action."""
        self._titles: dict[Page, str] = {}
        self._downloads: list[str] = []
        self._refused = ""
        self._guarded = False
        self._is_untouched = True
        self._restoring = AsyncExitStack()
        """Holds the script that puts session storage back, until the first page has opened."""
        context.on("page", self._adopt)

    async def start(self, kept: Kept | None) -> None:
        await self._context.add_init_script(script("early") + script("lingering") + planted())
        page = await self._context.new_page()
        if kept and kept.session:
            restorer = await page.add_init_script(kept.session_script())
            await self._restoring.enter_async_context(restorer)
        # The app's first page finds the scripts compiled.
        await self._documents.read(page.main_frame)

    async def answer(self) -> None:
        """Raises where the browser has died since the screen was opened."""
        await self._context.pages[0].evaluate("0")

    def snapshot(self) -> Snapshot:
        return self._run(self._snapshot())

    def screenshot(self) -> bytes | None:
        async def take() -> bytes | None:
            return await self.camera.take(self._page) if self._can_be_pictured() else None

        return self._run(take())

    def screenshot_soon(self) -> Future[bytes | None] | None:
        async def begin() -> Future[bytes | None] | None:
            if not self._can_be_pictured():
                return None
            return self._loop.leave(outcome(self.camera.promise(self._page)))

        return self._run(begin())

    def _can_be_pictured(self) -> bool:
        return not (self._dialogs.node() or self._traffic.is_navigating(self._page.main_frame))

    def perform(self, action: a.ScreenAction, nodes: Sequence[Node] = ()) -> None:
        unsure = " The action may have arrived, and was not repeated."
        self._run(self._perform(action, nodes), unsure)

    def reveal(self, node: Node) -> None:
        async def reveal() -> None:
            await self.camera.finish()
            await self._dialogs.unless_open(Hands(self._page, self._documents).reveal(node))

        with suppress(NotReady):
            self._run(reveal())

    def troubles(self) -> list[Trouble]:
        return self._troubles.take()

    def log(self) -> str:
        return ""

    def exchange(self) -> Exchange:
        return self._traffic.exchange()

    def await_work(self, seconds: float) -> None:
        self._run(self._await_work(seconds))

    async def _await_work(self, seconds: float) -> None:
        with suppress(Error, TimeoutError):
            async with asyncio.timeout(seconds):
                await asyncio.sleep(_MOMENT)
                await self._page.wait_for_load_state(timeout=0)
                while self._traffic.pending():
                    await asyncio.sleep(_MOMENT)

    def still_for(self) -> float:
        async def of_frame(frame: Frame) -> float:
            with suppress(Error, TimeoutError):
                asked = frame.evaluate('window[Symbol.for("taskwalk.stillFor")]?.() ?? 1e6')
                return float(await asyncio.wait_for(asked, 2)) / 1000
            return math.inf

        async def ask() -> float:
            streams = self._traffic.streams_ended_for()
            return min([streams, *await asyncio.gather(*map(of_frame, self._page.frames))])

        seconds = self._run(self._dialogs.unless_open(ask()))
        return math.inf if seconds is None else seconds

    def start_trace(self) -> None:
        self._run(self._context.tracing.start(screenshots=True, snapshots=True))

    def stop_trace(self, path: Path | None) -> None:
        self._run(self._context.tracing.stop(path=path))

    def keep(self) -> Kept:
        if self._dialogs.node():
            raise StepError("A dialog of the browser is still open. Accept or dismiss it.")
        return self._run(keep(self._page))

    def close(self) -> None:
        async def close() -> None:
            await self._loop.owe(self.camera.finish())
            await self._context.close()

        self._loop.leave(close())

    def _run(self, work: Coroutine[Any, Any, T], unsure: str = "") -> T:
        try:
            return self._loop.run(work, self.limits.load_timeout + 2)
        except TimeoutError:
            seconds = f"{self.limits.load_timeout:g}"
            raise StepError(f"The page stopped answering for {seconds} seconds.{unsure}") from None
        except Error as error:
            log.warning("The browser says: %s", error.message)
            raise StepError("The browser or the page stopped working. See run.log.") from error

    @property
    def _page(self) -> Page:
        if not self._pages:
            raise StepError("The browser has closed or crashed.")
        return self._pages[-1]

    def _adopt(self, page: Page) -> None:
        self._pages.append(page)
        page.on("close", self._pages.remove)
        page.on("download", self._download)
        page.on("framenavigated", self._traffic.navigated)

    async def _download(self, download: Download) -> None:
        with suppress(Error):
            if await download.failure() is None:
                self._downloads.append(download.suggested_filename)

    async def _guard(self, route: Route) -> None:
        request, allows = route.request, self.limits.allows
        if allows and request.is_navigation_request() and not allows(request.url):
            in_frame = False
            with suppress(Error):  # A new tab's first request has no frame yet.
                in_frame = request.frame.parent_frame is not None
            if not in_frame:
                self._refused = request.url
                await route.abort("aborted")
                return
        await route.fallback()

    async def _snapshot(self) -> Snapshot:
        # Work that ends while the page is being read has not left its mark on what was read.
        pending = self._traffic.pending()
        page = self._page
        root, document = await self._read(page)
        if self._refused:
            raise StepError(not_allowed(self._refused))
        address = document.get("address", page.url)
        if address.startswith("chrome-error:"):
            failed = next(iter(self._traffic.unanswered), "")
            raise StepError(
                f"The browser could not load {failed or 'the page'}. Is the app running?"
            )
        self._titles[page] = document.get("title", self._titles.get(page, ""))
        dialog = self._dialogs.node()
        loading = () if dialog or document.get("loaded") else (PAGE_LOAD,)
        # Either the page is at rest and is being watched, or it is new and still fetching.
        is_fetching = pending and self._traffic.has_arrived
        if (self.camera.saw(root) or is_fetching) and not loading and self._can_be_pictured():
            self.camera.take_ahead(page)
        site = urlsplit(address).hostname
        down = [url for url in self._traffic.unanswered if urlsplit(url).hostname == site]
        return Snapshot(
            root=Node("document", states=frozenset({"partial"}), children=(dialog,))
            if dialog
            else root,
            address=address,
            title=self._titles[page],
            status=document.get("status", 0),
            pending=()
            if dialog
            else tuple(dict.fromkeys(pending + self._traffic.pending() + loading)),
            half_loaded=bool(loading),
            unreachable=down[0].partition("?")[0] if down else "",
            dialog=dialog,
            tabs=await self._tabs(),
            is_new_tab=bool(self._old_pages) and page not in self._old_pages,
            downloads=tuple(self._downloads),
        )

    async def _read(self, page: Page) -> tuple[Node, dict[str, Any]]:
        if self._is_untouched:
            return Node("document"), {"loaded": True}
        reading = asyncio.ensure_future(
            self._dialogs.unless_open(self._documents.read(page.main_frame))
        )
        try:
            # The browser holds a script back until a slow navigation has ended.
            while not (await asyncio.wait([reading], timeout=_GLANCE))[0]:
                if self._traffic.is_navigating(page.main_frame):
                    break
            else:
                if found := reading.result():
                    return found
        except Error as error:
            if not page.is_closed() and not re.search("context|navigat|detached", error.message):
                raise
        finally:
            reading.cancel()
        return Node("document", states=frozenset({"partial"})), {}

    async def _tabs(self) -> tuple[Tab, ...]:
        for page in self._pages[:-1] if not self._dialogs.node() else ():
            with suppress(Error, TimeoutError):
                self._titles[page] = await asyncio.wait_for(page.title(), _GLANCE)
        return tuple(
            Tab(self._titles.get(page, ""), page.url, str(id(page))) for page in self._context.pages
        )

    async def _perform(self, action: a.ScreenAction, nodes: Sequence[Node]) -> None:
        await self.camera.finish()
        if self.limits.allows and not self._guarded:
            self._guarded = True
            await self._context.route("**/*", self._guard)
        self._refused, self._is_untouched = "", False
        if not isinstance(action, a.SwitchTab):
            self._old_pages = list(self._pages)
        self._traffic.action_starts()
        try:
            if self._dialogs.node():
                await self._dialogs.perform(action, nodes)
            else:
                await self._dialogs.unless_open(self._deliver(action, nodes))
        finally:
            self._traffic.action_ends()
        # To read a page while it loads only slows it down.
        if self._traffic.has_arrived and self._pages:
            with suppress(Error):
                loading = self._page.wait_for_load_state(timeout=_QUICK_LOAD * 1000)
                await self._dialogs.unless_open(loading)

    async def _deliver(self, action: a.ScreenAction, nodes: Sequence[Node]) -> None:
        page = self._page
        match action:
            case a.Open(address):
                await self._navigate(
                    address, page.goto(address, wait_until="commit", timeout=self._ms)
                )
                await self._restoring.aclose()
            case a.Navigate(way):
                go = {"back": page.go_back, "forward": page.go_forward, "reload": page.reload}[way]
                await self._navigate(page.url, go(wait_until="commit", timeout=self._ms))
            case a.CloseApp(name=""):
                await page.goto("about:blank")
            case a.OpenApp(name) | a.CloseApp(name):
                raise StepError(
                    f'"{name}" is an app, and this task runs in a browser. Open an address instead.'
                )
            case a.SwitchTab():
                page = next(one for one in self._pages if str(id(one)) == nodes[0].ref)
                self._pages.remove(page)
                self._pages.append(page)
                await page.bring_to_front()
            case a.CloseTab():
                if len(self._pages) == 1:
                    raise StepError("This is the only tab, so it was not closed.")
                await page.close()
            case _:
                await Hands(page, self._documents).perform(action, nodes)

    @property
    def _ms(self) -> float:
        return self.limits.load_timeout * 1000

    async def _navigate(self, address: str, going: Coroutine[Any, Any, Any]) -> None:
        try:
            await arrive(address, going)
        except StepError as error:
            if self._refused:
                raise StepError(not_allowed(self._refused)) from error
            raise
