"""The apps of `apps.py`, as fixtures."""

import os
from contextlib import contextmanager

import pytest

from real_apps import apps


@pytest.fixture(scope="session")
def roundup(tmp_path_factory):
    """The address of an empty Roundup tracker, ending in a slash. Its user is `admin`."""
    tracker = tmp_path_factory.mktemp("roundup") / "tracker"
    with skipped_if_missing():
        apps.install_tracker(tracker)
        with apps.serve_tracker(tracker) as url:
            yield url


@pytest.fixture(scope="session")
def todomvc():
    """The folder of TodoMVC's builds, such as `vanillajs` and `react`."""
    with skipped_if_missing():
        return apps.todomvc_builds()


@contextmanager
def skipped_if_missing():
    try:
        yield
    except apps.Missing as missing:
        if os.environ.get("CI") == "true":
            pytest.fail(str(missing))
        pytest.skip(str(missing))
