"""Signals, and a browser that dies."""

import os
import signal
import sys
import time
from contextlib import suppress

import psutil
import pytest

from projects import rules
from taskwalk.running.stopping import Stop

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals"),
]

FILES = {
    "1_done.txt": '"Fine" is displayed',
    "2_slow.txt": 'Go to /mark/slow\nWait 600 seconds\n"Fine" is displayed',
    "3_never.txt": "Go to /mark/never",
    "later/setup.txt": "Go to /mark/later",
    "later/x.txt": "Go to /mark/later",
    "later/teardown.txt": "Go to /mark/later",
    "teardown.txt": "Go to /mark/teardown",
}


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def started(project, app, **more):
    project.write({"rules.md": rules(url=app.url), **FILES, **more})
    process = project.start(start_new_session=True)
    wait_until(lambda: "slow" in app.marks)
    return process


def descendants(process):
    found = psutil.Process(process.pid).children(recursive=True)
    assert len(found) > 2
    return found


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_runs_the_teardowns_and_writes_the_reports(project, app, name):
    inherited = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    try:
        process = started(project, app)
    finally:
        signal.signal(signal.SIGHUP, inherited)
    browser = descendants(process)

    # To the whole group, as a terminal does, which the browser must outlive.
    os.killpg(process.pid, getattr(signal, name))
    run = project.finish(process)

    assert run.status == 130
    assert app.marks == ["slow", "teardown"]
    assert run.results["run"]["interrupted"] is True
    assert list(run.outcomes.values()) == ["passed", *["not_run"] * 5, "passed"]
    assert (run.folder / "index.html").is_file()
    wait_until(lambda: all(map(is_gone, browser)))


def test_an_ignored_hang_up_stays_ignored():
    inherited = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    try:
        with Stop().listening():
            assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    finally:
        signal.signal(signal.SIGHUP, inherited)


def test_a_second_signal_stops_at_once(project, app):
    slow = {"teardown.txt": "Go to /mark/teardown\nWait 3000 seconds\nGo to /mark/after"}
    process = started(project, app, **slow)

    process.send_signal(signal.SIGINT)
    wait_until(lambda: "teardown" in app.marks)
    browser = descendants(process)
    process.send_signal(signal.SIGINT)
    run = project.finish(process)

    assert run.status == 130
    assert "after" not in app.marks
    assert run.outcomes["teardown.txt"] == "not_run"
    wait_until(lambda: all(map(is_gone, browser)))


def test_after_a_kill_the_journal_gives_the_reports_and_no_browser_stays(project, app):
    process = started(project, app)
    browser = descendants(process)
    process.kill()
    killed = project.finish(process)

    run = project.run("report", killed.folder.name)

    assert run.status == 0
    assert run.results["run"]["interrupted"] is True
    assert (run.outcomes["1_done.txt"], run.outcomes["2_slow.txt"]) == ("passed", "not_run")
    wait_until(lambda: all(map(is_gone, browser)))


def test_a_browser_that_dies_costs_one_task_an_error(project, app):
    process = started(
        project, app, **{"2_slow.txt": 'Go to /mark/slow\nWait 2 seconds\n"x" is gone'}
    )

    (playwright,) = psutil.Process(process.pid).children()
    for browser in playwright.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            browser.kill()
    run = project.finish(process)

    assert {name for name, outcome in run.outcomes.items() if outcome != "passed"} == {"2_slow.txt"}
    assert run.outcomes["2_slow.txt"] == "error"
