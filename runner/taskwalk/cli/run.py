"""The `run` command."""

import gc
import os
import re
import sys
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taskwalk.cli.head_start import may_need_browser
from taskwalk.cli.options import PATH, choosing_options, request_from, workspace_option
from taskwalk.cli.terminal import is_attended
from taskwalk.errors import UsageError

if TYPE_CHECKING:
    from taskwalk.reports.terminal import Terminal
    from taskwalk.running.runs.request import Request, RunOptions


def _shard(_: object, __: object, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d{1,4})/(\d{1,4})", text.strip(), re.ASCII)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter("write it as I/N, with I from 1 to N, such as 2/3.")
    return int(found[1]), int(found[2])


@click.command()
@choosing_options
@click.option("--timeout", metavar="SECONDS", help="How long a step waits.  [default: 5]")
@click.option("--headed", is_flag=True, default=None, help="Show the browser's window.")
@click.option("--browser", metavar="chromium|firefox|webkit", help="[default: chromium]")
@click.option(
    "--device",
    "devices",
    multiple=True,
    metavar="NAME",
    help="The phone to use, by its serial or UDID, or one for the browser to imitate, such as "
    '"Pixel 7". Several share the tasks.',
)
@click.option(
    "--screenshots", metavar="steps|failures", help="Which steps get a picture.  [default: steps]"
)
@click.option(
    "--trace", metavar="off|failures|always", help="Keep Playwright traces.  [default: off]"
)
@click.option(
    "--record",
    is_flag=True,
    default=None,
    help="Keep each task's frames, and a video where there is ffmpeg.",
)
@click.option("--retries", metavar="N", help="Try a task that doesn't pass up to N more times.")
@click.option("--task-timeout", metavar="SECONDS", help="A task's time limit.  [default: 900]")
@click.option("--run-timeout", metavar="SECONDS", help="The whole run's time limit.")
@click.option("--fail-fast", is_flag=True, help="Start no more tasks once one has not passed.")
@click.option("--last-failed", is_flag=True, help="Only tasks that did not pass when last run.")
@click.option(
    "--resume", type=PATH, metavar="RUN", help="Run what is left of a run that broke off."
)
@click.option("--workers", type=click.IntRange(1, 256), metavar="N", help="Run N tasks at a time.")
@click.option("--shard", callback=_shard, metavar="I/N", help="Run the I-th of N parts.")
@click.option("--cluster", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@workspace_option
@click.option("--output", type=PATH, metavar="FILE", help="Also write results.json here.")
@click.option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
    show_default=True,
    help="How much goes into run.log.",
)
@click.option("--debug", is_flag=True, help="The same as --log-level debug.")
def run(workspace: Path, output: Path | None, log_level: str, debug: bool, **choice: Any) -> None:
    """Run folders or files of tasks, and write reports.

    \b
    Exit status:
      0    everything that ran passed
      1    the app did not do what a step expects
      2    wrong usage or settings, or no task to run
      3    nothing failed, but something could not be run or judged
      130  interrupted
    """
    if output and output.is_dir():
        raise UsageError(f"--output names a file to write, and {output} is a folder.")
    with ExitStack() as ahead:
        if _may_open_a_browser_here(choice):
            from taskwalk.screens.browser.engine import started_ahead

            ahead.enter_context(started_ahead())
        from taskwalk.api import run_request, write_results
        from taskwalk.reports.console import ConsoleReport
        from taskwalk.results.events import Event, RunStarted

        def let_go_if_unused(event: Event) -> None:
            if isinstance(event, RunStarted) and all(i.platform != "browser" for i in event.items):
                ahead.close()

        with ConsoleReport() as console:
            request, options = _asked_for(choice, "debug" if debug else log_level, console.terminal)
            result, folder = run_request(request, workspace, options, [console, let_go_if_unused])
            console.summarise(result, folder)
    if output:
        write_results(result, output)
    gc.freeze()  # Python would spend a tenth of a second on collecting it all before it ends.
    sys.exit(result.exit_status)


def _may_open_a_browser_here(choice: Mapping[str, Any]) -> bool:
    """As far as can be told before anything is imported or read, which takes as long."""
    if (choice["workers"] or 1) > 1 or choice["cluster"] or choice["devices"][1:]:
        return False
    paths = choice["paths"] or ([] if choice["resume"] else [choice["root"] or "tasks"])
    return all(map(os.path.exists, paths)) and may_need_browser(choice["paths"], choice["platform"])


def _asked_for(
    choice: dict[str, Any], log_level: str, terminal: "Terminal"
) -> "tuple[Request, RunOptions]":
    from taskwalk.running.runs.request import RunOptions

    devices = choice.pop("devices")
    choice["device"] = devices[0] if len(devices) == 1 else None
    own = ("workers", "cluster", "shard", "last_failed", "resume", "fail_fast")
    options = RunOptions(
        **{name: choice.pop(name) for name in own},
        devices=devices if len(devices) > 1 else (),
        log_level=log_level.upper(),
        confirm=terminal if is_attended() else None,
    )
    return request_from(**choice), options
