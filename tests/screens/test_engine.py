"""Playwright as a guest in a process that has other children, threads and settings."""

import subprocess
import sys
import threading
import time
from contextlib import closing

import psutil
import pytest

from taskwalk.screens.browser.driver import BrowserDriver
from taskwalk.screens.browser.loop import Loop
from taskwalk.settings import Settings

pytestmark = pytest.mark.browser


def test_killing_a_browser_spares_what_was_started_at_the_same_time():
    before = psutil.Process().children()
    with closing(BrowserDriver(Settings())) as first, closing(BrowserDriver(Settings())) as second:
        first.warm()
        second.warm()
        while not set(psutil.Process().children()) - set(before):
            time.sleep(0.001)
        with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as app:
            first.open(Settings(), None, more=False)
            screen = second.open(Settings(), None, more=False)
            first.kill()

            assert screen.screenshot()
            app.communicate(b"\n")
            assert app.returncode == 0


def test_a_browser_that_dies_while_it_is_given_cookies_is_started_again(tmp_path):
    (tmp_path / "state.json").write_text('{"cookies": []}')
    settings = Settings(storage_state=str(tmp_path / "state.json"))
    before = psutil.Process().children(recursive=True)
    with closing(BrowserDriver(settings)) as driver:
        driver.open(settings, None, more=False)
        started = set(psutil.Process().children(recursive=True)) - set(before)
        # The system's program may be a script that starts the real one.
        browser = [one for one in started if "--remote-debugging-pipe" in one.cmdline()]
        for process in browser:
            process.suspend()
        threading.Timer(0.5, lambda: [process.kill() for process in browser]).start()

        assert driver.open(settings, None, more=False).screenshot()


def test_the_interpreter_is_left_as_it_was_found():
    usual = sys.getswitchinterval()
    first, second = Loop(), Loop()
    first.close()
    second.close()

    assert sys.getswitchinterval() == usual
