import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from rich.console import Console

from reports.samples import (
    HOSTILE,
    every_outcome,
    failing,
    item,
    night,
    run,
    saying,
    wanting_a_model,
)
from taskwalk.reports.console import ConsoleReport
from taskwalk.results.events import ItemFinished, ItemStarted, RunFinished, RunStarted, StepStarted


def shown(result, folder=Path("run"), encoding="utf-8", terminal=False):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    console = Console(
        file=stream,
        width=100 if terminal else 30,
        force_terminal=terminal,
        color_system=None,
        _environ={"TERM": "xterm"},
    )
    with ConsoleReport(console) as report:
        report(RunStarted(run=result.run, items=result.items))
        for each in result.items:
            report(ItemStarted(id=each.id))
            for step in each.steps:
                report(StepStarted(id=each.id, number=step.number))
                if terminal:
                    report.terminal.progress.refresh()
            report(ItemFinished(item=each))
        report(RunFinished(seconds=1, interrupted=False))
        report.summarise(result, folder)
    return stream.buffer.getvalue().decode(encoding)


def test_a_log_gets_plain_unbroken_lines(tmp_path):
    text = shown(every_outcome(), tmp_path)
    lines = text.splitlines()
    assert "\x1b" not in text
    assert lines[0].startswith("Warning: tour.md")
    assert "passed   Setup: Open the shop  (setup.md, 0.4 s)" in lines
    assert "PASSED   Walk through the menu - checked nothing  (tour.md, 2.0 s)" in lines
    failure = lines.index("FAILED   Remove an item  (shop/cart.csv#TC-2, line 6, 6.2 s)")
    assert lines[failure + 1].strip().endswith('but it shows "$9.99".')
    assert lines[-2].startswith("Not ready: 1 of 9 tasks failed")
    assert lines[-1] == f"Report: {tmp_path / 'index.html'}"


def test_the_reports_path_is_absolute():
    assert shown(run()).splitlines()[-1] == f"Report: {Path.cwd() / 'run' / 'index.html'}"


def test_a_terminal_shows_the_count_and_the_current_step():
    text = shown(every_outcome(), terminal=True)
    assert "6 of 9" in text
    assert 'Remove an item - step 3: Click "Remove"' in text


def test_the_cursor_comes_back_when_the_run_breaks_off():
    console = Console(file=io.StringIO(), force_terminal=True, _environ={"TERM": "xterm"})
    with pytest.raises(KeyboardInterrupt), ConsoleReport(console) as report:
        report(RunStarted(run=run().run, items=()))
        raise KeyboardInterrupt
    assert "\x1b[?25h" in console.file.getvalue()


@pytest.mark.parametrize("terminal", [False, True])
def test_users_text_is_neither_markup_nor_a_command_to_the_terminal(terminal):
    text = shown(saying(HOSTILE), terminal=terminal)
    assert "[red]markup[/red]" in text
    assert not any(code in text for code in ("\x1b[2J", "\x00", "\x9b", "\u202e"))


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize("encoding", ["ascii", "cp1252", "cp437"])
def test_a_narrow_encoding_still_gets_every_line(encoding, terminal):
    text = shown(saying("“茶” " * 40), encoding=encoding, terminal=terminal)
    assert ("“\\u8336”" if encoding == "cp1252" else '"\\u8336"') in text
    assert "Report: " in text


def test_a_closed_stream_is_no_error():
    console = Console(file=io.StringIO())
    console.file.close()
    ConsoleReport(console)(ItemFinished(item=item("a.md")))


def test_a_closed_pipe_changes_neither_the_run_nor_its_exit_status():
    script = """
from pathlib import Path
from taskwalk.reports.console import ConsoleReport
from taskwalk.results.model import RunInfo, RunResult
with ConsoleReport() as report:
    report.summarise(RunResult(run=RunInfo(id="a", started="")), Path())
raise SystemExit(7)
"""
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([sys.executable, "-c", script], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (7, b"")


def test_tasks_may_interleave_and_finish_twice():
    console = Console(file=io.StringIO(), width=100, force_terminal=True, color_system=None)
    console.is_interactive = True
    first, second = item("a.md", "failed", attempt=1), item("b.md")
    retried = item("a.md", flaky=True, attempt=2, other_attempts=(first,), worker="worker 2")
    with ConsoleReport(console) as report:

        def after(*events):
            for event in events:
                report(event)
            (bar,) = report.terminal.progress.tasks
            return bar.completed, bar.description

        start = RunStarted(run=run().run, items=(first, second))
        assert after(start, ItemStarted(id="b.md"), ItemStarted(id="a.md")) == (
            0,
            "2 running - a.md",
        )
        assert after(ItemFinished(item=first)) == (1, "b.md")
        assert after(ItemStarted(id="a.md"), ItemFinished(item=retried)) == (1, "b.md")
        assert after(ItemFinished(item=second)) == (2, "")
    assert "PASSED   a.md - flaky  (a.md, attempt 2, worker 2)" in console.file.getvalue()


def test_the_last_lines_give_the_verdict_and_what_changed(tmp_path):
    mended = item("b.md", known_issue="T-2")
    night(tmp_path, 1, item("a.md"), mended, item("c.md"))
    text = shown(*night(tmp_path, 2, failing("a.md"), mended, failing("c.md", known_issue="T-1")))
    assert "PASSED   b.md - although marked as the known issue T-2" in text
    assert "FAILED   c.md - known issue T-1" in text
    assert text.splitlines()[-3:-1] == [
        "Not ready: 1 of 3 tasks failed, 1 passed and 1 failed as a known issue.",
        "Since the run of 1 December 2026, 02:00 UTC: 1 newly failing, "
        "1 known issue that now passes.",
    ]


def test_a_run_that_lacked_a_model_ends_with_the_way_to_get_one():
    lines = shown(run(wanting_a_model("a.md"), wanting_a_model("b.md"))).splitlines()
    assert lines[-2] == "2 tasks stopped at a step that needs a model. See: taskwalk configure"
    assert "configure" not in shown(every_outcome())
