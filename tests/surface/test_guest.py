"""`taskwalk.run` and `Session` are guests in another program, and leave it as they found it."""

import asyncio
import gc
import logging
import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import taskwalk
from projects import rules
from taskwalk.translation import language

pytestmark = pytest.mark.browser

TOOLS = """
import signal

def knock(number: int):
    "Sends the process a signal."
    signal.raise_signal(number)

def get_agent_tools():
    return [knock]
"""


@pytest.fixture
def suite(project, app, monkeypatch):
    monkeypatch.chdir(project.folder)
    app.pages["/"] = "<h1>Shop</h1>"
    return project.write(
        {
            "/.env": "ONLY_OURS=1",
            "/helpers/get_tools.py": TOOLS,
            "rules.md": rules(url=app.url, timeout=60),
            "teardown.txt": "Go to /mark/bye",
            "look.md": '---\ntags: [smoke]\n---\n1. Verify that "Shop" is shown',
        }
    )


def state():
    loggers = logging.getLogger(), logging.getLogger("taskwalk")
    signal.set_wakeup_fd(woken := signal.set_wakeup_fd(-1))
    return {
        "signals": [signal.getsignal(one) for one in (signal.SIGINT, signal.SIGTERM)],
        "wakeup": woken,
        "logging": [(one.level, one.propagate, [*one.handlers]) for one in loggers],
        "environment": dict(os.environ),
        "folder": Path.cwd(),
        "streams": (sys.stdin, sys.stdout, sys.stderr),
        "path": [*sys.path],
        "collector": gc.get_threshold(),
        "switching": sys.getswitchinterval(),
    }


def run():
    return taskwalk.run(tags="smoke").counts["passed"] == 1


def session():
    with taskwalk.Session() as screen:
        return screen.check('"Shop" is shown').outcome == "passed"


def test_both_work_inside_a_running_loop_and_change_nothing(suite, capfd):
    async def host():
        before = state()
        assert run()
        assert session()
        assert state() == before

    asyncio.run(host())

    assert capfd.readouterr() == ("", "")


def test_both_work_at_once_in_threads_and_change_nothing(suite):
    before, threads = state(), set(threading.enumerate())

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda work: work(), [run, session])) == [True, True]

    assert state() == before
    assert [one for one in threading.enumerate() if not one.daemon and one not in threads] == []


@pytest.fixture
def heard(app):
    """The teardowns that had run when the program's own handler got a SIGTERM."""
    times = []
    before = signal.signal(signal.SIGTERM, lambda *_: times.append(app.marks))
    yield times
    signal.signal(signal.SIGTERM, before)


def test_a_run_passes_ctrl_c_on_once_its_teardowns_have_run(suite, app):
    suite.write({"look.md": f"1. Use the knock tool with number {signal.SIGINT:d}"})
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            taskwalk.run()
    finally:
        signal.signal(signal.SIGINT, before)

    assert app.marks == ["bye"]
    assert list(suite.folder.glob("agent_workspace/*/index.html"))


def test_a_session_passes_a_signal_on_once_its_teardowns_have_run(suite, heard):
    with pytest.raises(SystemExit), taskwalk.Session() as screen:
        screen.do(f"Use the knock tool with number {signal.SIGTERM:d}")

    assert heard == [["bye"]]


def test_reports_are_in_the_projects_language(suite):
    suite.write({"/taskwalk.toml": 'lang = "zh"', "rules.md": rules(skip=True)})
    (suite.folder / "tasks/teardown.txt").unlink()

    report = suite.folder / "agent_workspace" / taskwalk.run().run.id / "index.html"

    assert 'lang="zh-CN"' in report.read_text("utf-8")
    assert language() == "en"


def test_a_wrong_number_of_workers_is_refused(suite):
    with pytest.raises(taskwalk.TaskwalkError, match="from 1 to 256"):
        taskwalk.run(workers=0)
