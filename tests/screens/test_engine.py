"""Playwright as a guest in a process that has other children, threads and settings."""

import subprocess
import sys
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


def test_the_interpreter_is_left_as_it_was_found():
    usual = sys.getswitchinterval()
    first, second = Loop(), Loop()
    first.close()
    second.close()

    assert sys.getswitchinterval() == usual
