"""A company's policy or virus scanner keeps Playwright's own program from running."""

import sys

import pytest

from taskwalk.errors import StepError, TaskwalkError
from taskwalk.screens.browser.driver import BrowserDriver
from taskwalk.screens.browser.install import try_browser
from taskwalk.settings import Settings


@pytest.fixture(params=["refused", "ended"], autouse=True)
def blocked(request, monkeypatch, tmp_path):
    # Python, given Playwright's JavaScript, ends at once.
    program = tmp_path / "node" if request.param == "refused" else sys.executable
    monkeypatch.setenv("PLAYWRIGHT_NODEJS_PATH", str(program))


def test_doctor_says_what_may_be_blocked():
    with pytest.raises(TaskwalkError, match=r"(?s)Playwright does not start.*virus scanner"):
        try_browser(Settings())


def test_a_run_points_to_doctor():
    driver = BrowserDriver(Settings())
    try:
        with pytest.raises(StepError, match="taskwalk doctor"):
            driver.open(Settings(), None, more=False)
    finally:
        driver.close()
