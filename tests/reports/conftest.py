"""A real browser to open the reports in."""

import pytest
from playwright.sync_api import sync_playwright

from taskwalk.screens.browser.locate import LAUNCH_ARGS, find_browser


# Not for the session: while sync Playwright is alive, no other can start in this process.
@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        program = find_browser(None, playwright.chromium.executable_path)
        browser = playwright.chromium.launch(executable_path=program, args=LAUNCH_ARGS)
        yield browser
        browser.close()
