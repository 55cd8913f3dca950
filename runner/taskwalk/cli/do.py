"""The `do` command."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from taskwalk.cli.options import PATH
from taskwalk.cli.shell import live_options, open_live
from taskwalk.errors import UsageError


@click.command(params=live_options())
@click.argument("sentences", nargs=-1, required=True, metavar="SENTENCE...")
@click.option(
    "--folder",
    type=PATH,
    metavar="DIR",
    help="Whose rules, phrases, setup and teardown apply.  [default: tasks]",
)
@click.option("--output", type=PATH, metavar="FILE", help="Write the results here, as JSON.")
def do(sentences: tuple[str, ...], folder: Path | None, output: Path | None, **choice: Any) -> None:
    """Run sentences on a live screen, as the steps of one task.

    It stops at the first that doesn't pass. The exit status is as for "run".
    """
    from taskwalk.api import write_results
    from taskwalk.authoring.boundary import Stopped, Unready
    from taskwalk.results.model import ItemResult, RunInfo, RunResult, Usage

    if not all(map(str.strip, sentences)):
        raise UsageError("A sentence can't be empty.")
    if output and output.is_dir():
        raise UsageError(f"--output names a file to write, and {output} is a folder.")
    started = datetime.now().astimezone()
    live, display, _ = open_live(folder, **choice)
    try:
        live.start()
        item = live.play(sentences, lambda step: display.step(step, live.folder))
        display.findings(item.findings)
        is_said = any(step.outcome == item.outcome for step in item.steps)
    except Unready as unready:
        outcome = unready.outcome
        if any(one.outcome == outcome != "not_run" for one in live.setups):
            outcome = "blocked"
        name, reason, is_said = live.task.id, str(unready), False
        item = ItemResult(id=name, kind="task", title="", report="", outcome=outcome, reason=reason)
    if not is_said:
        display.verdict(item.outcome, item.reason)
    try:
        items = (*live.setups, item, *live.leave())
    except Stopped:
        raise KeyboardInterrupt from None
    info = RunInfo(
        id=live.folder.name,
        started=started.isoformat(timespec="seconds"),
        seconds=round((datetime.now().astimezone() - started).total_seconds(), 3),
        interrupted=item.outcome == "not_run",
    )
    result = RunResult(run=info, items=items, usage=sum((one.usage for one in items), Usage()))
    if output:
        write_results(result, output)
    sys.exit(result.exit_status)
