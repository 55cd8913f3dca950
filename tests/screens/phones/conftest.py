"""Opens a stand-in phone in this process, with little patience."""

import os
from contextlib import ExitStack, closing

import pytest

from conformance.driving import Driven
from conformance.rig import Rig
from phones.adb_server import AdbServer
from phones.android import PACKAGE

QUICK = {"timeout": 2, "reaction_time": 0, "settle": 0}


@pytest.fixture
def cleanup(monkeypatch):
    """It ends before the variables are put back, so nothing ever turns to a real server."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def adb(cleanup, monkeypatch):
    """Takes phones, and points this process and its children at their server."""
    if os.name == "nt":
        pytest.skip("the stand-in phone needs sh")

    def serve(*phones):
        server = cleanup.enter_context(AdbServer(*phones))
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        return server

    return serve


@pytest.fixture
def driven(cleanup, tmp_path):
    """Takes settings. The screen is not yet open."""
    return lambda **settings: cleanup.enter_context(
        closing(Driven(Rig({**QUICK, **settings}), tmp_path))
    )


@pytest.fixture
def android(adb, driven):
    def open_screen(phone, **settings):
        adb(phone)
        screen = driven(platform="android", **{"app": PACKAGE, **settings})
        screen.open()
        return screen

    return open_screen
