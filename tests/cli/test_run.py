from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from projects import rules
from taskwalk import api
from taskwalk.cli import cli
from taskwalk.errors import UsageError
from taskwalk.results.events import RunStarted
from taskwalk.results.model import ItemResult, RunInfo
from taskwalk.screens.browser import engine


@pytest.fixture
def seen(project, monkeypatch):
    """What befalls Playwright's early start, in a run that only announces its platform."""
    seen = []

    @contextmanager
    def started_ahead():
        seen.append("started")
        try:
            yield
        finally:
            seen.append("stopped")

    def run_request(request, workspace, options, listeners):
        (task,) = api.plan_for(request)[0].items()
        item = ItemResult(
            id=task.id, kind="task", title="", report="", platform=task.settings.platform
        )
        for listener in listeners:
            listener(RunStarted(run=RunInfo(id="", started=""), items=(item,)))
        seen.append("ran")
        raise UsageError("That is all.")

    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(engine, "started_ahead", started_ahead)
    monkeypatch.setattr(api, "run_request", run_request)
    return seen


@pytest.mark.parametrize(
    ("platform", "arguments", "expected"),
    [
        ("browser", [], ["started", "ran", "stopped"]),
        ("android", [], ["started", "stopped", "ran"]),
        ("browser", ["--platform", "android"], ["ran"]),
        ("browser", ["--workers", "2"], ["ran"]),
        ("browser", ["tasks/misspelt.md"], []),
        ("browser", ["--output", "tasks"], []),
    ],
)
def test_playwright_runs_only_while_it_may_be_needed(project, seen, platform, arguments, expected):
    project.write({"a.md": rules(platform=platform) + '1. Click "Go"'})

    result = CliRunner().invoke(cli, ["run", *arguments], catch_exceptions=False)

    assert (seen, result.exit_code) == (expected, 2)
