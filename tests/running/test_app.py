"""The `start` setting, with real commands and a real server."""

import json
import shlex
import socket
import sys

import pytest

from projects import rules
from real_apps.apps import free_port
from taskwalk.errors import StepError
from taskwalk.running.runs.app_process import App
from taskwalk.settings import Settings

PYTHON = shlex.quote(sys.executable)


def serve(port):
    return f"{PYTHON} -m http.server --bind 127.0.0.1 {port}"


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def started(tmp_path):
    app = App(tmp_path)
    yield app
    app.close(at_once=True)


@pytest.mark.browser
def test_the_app_is_started_once_and_ended_with_the_run(project):
    port = free_port()
    command = f"echo started >> starts && {serve(port)}"
    files = {
        "/taskwalk.toml": f"url = 'http://127.0.0.1:{port}/'\nstart = {json.dumps(command)}",
        "/index.html": "<p>Good morning",
        "a.txt": 'Verify that "Good morning" is displayed',
        "teardown.txt": 'Verify that "Good morning" is displayed',
    }

    run = project.write(files).run()

    assert run.status == 0, run.output
    assert (project.folder / "starts").read_text().split() == ["started"]
    assert "The app says" in (run.folder / "run.log").read_text()
    assert not is_open(port)


def test_what_the_command_left_behind_is_ended_too(started):
    port = free_port()
    started.ensure(Settings(start=f"{serve(port)} &"), f"http://127.0.0.1:{port}/")
    assert is_open(port)

    started.close(at_once=False)

    assert not is_open(port)


def test_an_app_that_already_runs_is_used_and_the_user_is_told(started, app, tmp_path):
    assert "already answers" in started.ensure(Settings(start="echo > ran"), app.url)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        (Settings(start="echo no database; exit 7"), "status 7. Its last output: no database"),
        (Settings(start="sleep 60", start_timeout=0.2), "within 0.2 seconds"),
    ],
)
def test_a_command_that_serves_nothing_is_an_error_for_every_task(started, settings, says):
    url = f"http://127.0.0.1:{free_port()}/"
    for _ in range(2):
        with pytest.raises(StepError, match=says):
            started.ensure(settings, url)


@pytest.mark.parametrize(
    "files",
    [
        {"rules.md": rules(start="echo > ran"), "a.txt": "Reload the page"},
        {"rules.md": rules(cases={"a": {"start": "echo > ran"}}), "a.txt": "Reload the page"},
        {"a.txt": rules(start="echo > ran") + "Reload the page"},
    ],
)
def test_no_file_among_the_tasks_can_run_a_command(project, files):
    run = project.write(files).run("--url", f"http://127.0.0.1:{free_port()}/")

    assert run.status in (2, 3)
    assert "taskwalk.toml" in run.output
    assert not (project.folder / "ran").exists()
