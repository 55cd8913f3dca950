"""The `run` command."""

import gc
import re
import sys
from pathlib import Path
from typing import Any

import click

from taskwalk.cli.options import PATH, choosing_options, request_from, workspace_option
from taskwalk.errors import UsageError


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
    if not (choice["workers"] or choice["cluster"] or choice["devices"][1:]):
        from taskwalk.screens.browser.engine import started_ahead

        click.get_current_context().with_resource(started_ahead())
    from taskwalk.api import run_request, write_results
    from taskwalk.reports.console import ConsoleReport
    from taskwalk.running.runs.request import RunOptions

    if output and output.is_dir():
        raise UsageError(f"--output names a file to write, and {output} is a folder.")
    devices = choice.pop("devices")
    choice["device"] = devices[0] if len(devices) == 1 else None
    own = ("workers", "cluster", "shard", "last_failed", "resume", "fail_fast")
    with ConsoleReport() as console:
        confirm = (
            console.confirm if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() else None
        )
        options = RunOptions(
            **{name: choice.pop(name) for name in own},
            devices=devices if len(devices) > 1 else (),
            log_level="DEBUG" if debug else log_level.upper(),
            confirm=confirm,
        )
        result, folder = run_request(request_from(**choice), workspace, options, [console])
        console.summarise(result, folder)
    if output:
        write_results(result, output)
    gc.freeze()  # Python would spend a tenth of a second on collecting it all before it ends.
    sys.exit(result.exit_status)
