"""Carries the cookies and storage that a setup left over to a clean screen."""

import json
from contextlib import suppress
from dataclasses import dataclass

from playwright.async_api import Error, Page, StorageState


@dataclass(frozen=True)
class Kept:
    storage: StorageState
    origin: str
    session: list[list[str]]
    """The session storage of `origin`, which Playwright's own state leaves out."""

    def session_script(self) -> str:
        """Puts the session storage back, when it runs ahead of the app's first page."""
        return (
            f"if (location.origin === {json.dumps(self.origin)} && !sessionStorage.length) "
            f"for (const item of {json.dumps(self.session)}) sessionStorage.setItem(...item);"
        )


async def keep(page: Page) -> Kept:
    origin, session = "", []
    with suppress(Error):  # A blank page has no storage.
        origin, session = await page.evaluate("[location.origin, Object.entries(sessionStorage)]")
    return Kept(await page.context.storage_state(indexed_db=True), origin, session)
