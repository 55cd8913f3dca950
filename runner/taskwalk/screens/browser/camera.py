"""Takes a page's pictures, where it can in time that the runner would spend waiting anyway."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from playwright.async_api import Error, Page

from taskwalk.screens.browser.dialogs import Dialogs
from taskwalk.ui.snapshot import Node

_TIMEOUT_MS = 5000
_KEEPS_FOR = 0.6
"""Seconds. A canvas or a video changes without a trace in the tree."""
_MOST_AHEAD = 2

Taking = asyncio.Future[bytes | None]


@dataclass
class _Picture:
    tree: Node | None
    at: float
    taking: Taking


class Camera:
    def __init__(self, dialogs: Dialogs) -> None:
        self.works_ahead = False
        self._dialogs = dialogs
        self._tree: Node | None = None
        """As it was last read since the last action. A page that is unchanged has the same one."""
        self._last: _Picture | None = None
        self._promised: list[Taking] = []
        self._taken_ahead = 0

    async def take(self, page: Page, caret: Literal["hide", "initial"] = "hide") -> bytes | None:
        with suppress(Error):
            picture = page.screenshot(
                type="jpeg", quality=80, scale="css", caret=caret, timeout=_TIMEOUT_MS
            )
            return await self._dialogs.unless_open(picture)
        return None

    def saw(self, tree: Node) -> bool:
        """Whether it is the tree that was seen last."""
        is_same, self._tree = tree is self._tree, tree
        return is_same

    def take_ahead(self, page: Page) -> None:
        if self.works_ahead and self._taken_ahead < _MOST_AHEAD and not self._current():
            self._taken_ahead += 1
            self._begin(page)

    def promise(self, page: Page) -> Taking:
        """A picture of the page as it was last read."""
        taking = self._current() or self._begin(page)
        self._promised = [*(one for one in self._promised if not one.done()), taking]
        return taking

    async def finish(self) -> None:
        """Call it before anything changes the page."""
        promised, self._promised = self._promised, []
        self._tree, self._last, self._taken_ahead = None, None, 0
        if promised:
            await asyncio.wait(promised)

    def _current(self) -> Taking | None:
        last = self._last
        if last is None or last.tree is None or last.tree is not self._tree:
            return None
        has_failed = last.taking.done() and (last.taking.exception() or not last.taking.result())
        return None if has_failed or time.monotonic() - last.at > _KEEPS_FOR else last.taking

    def _begin(self, page: Page) -> Taking:
        # Hiding the caret takes two more trips to the page.
        taking = asyncio.ensure_future(self.take(page, "initial"))
        self._last = _Picture(self._tree, time.monotonic(), taking)
        return taking
