import atexit
import os
import shutil
import tempfile

import pytest
from hypothesis import settings

from projects import Project
from webapp import WebApp

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

_BROWSER = "TASKWALK_BROWSER_PATH"
# A developer's own settings must not reach the runs under test.
for name in list(os.environ):
    if name.startswith(("TASKWALK_", "ANTHROPIC_", "OPENAI_", "GITHUB_STEP_")) and name != _BROWSER:
        del os.environ[name]
# Nor the keys that "taskwalk configure" saved for them.
_no_config = tempfile.mkdtemp(prefix="taskwalk-config-")
atexit.register(shutil.rmtree, _no_config, ignore_errors=True)
os.environ["XDG_CONFIG_HOME"] = _no_config
# Nor their language. This one is asked before every other locale variable, and before Windows.
os.environ["LANGUAGE"] = "en"
# The commands' output is read as UTF-8, whatever the system's code page.
os.environ["PYTHONIOENCODING"] = "utf-8"

_NO_PRIVILEGE = 1314


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except OSError as error:
        if getattr(error, "winerror", None) == _NO_PRIVILEGE:
            pytest.skip("Windows makes symbolic links only in Developer Mode")
        raise


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup():
    return (yield from pytest_runtest_call())


def pytest_make_parametrize_id(val):
    """A test's name goes into an environment variable, which Windows limits."""
    if isinstance(val, str | bytes) and len(val) > 1000:
        return f"{val[:40]!a}, {len(val)} long"
    return None


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def app():
    server = WebApp()
    yield server
    server.close()
