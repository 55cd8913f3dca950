"""The `report` command."""

from pathlib import Path

import click

from taskwalk.cli.options import PATH, workspace_option


@click.command()
@click.argument("run", type=PATH)
@workspace_option
def report(run: Path, workspace: Path) -> None:
    """Make a run's results and reports again from its journal.

    RUN is the run's folder, or its name in the workspace. It works after a crash too.
    """
    from taskwalk.api import publish
    from taskwalk.reports.console import ConsoleReport
    from taskwalk.results.folder import JOURNAL
    from taskwalk.results.journal import read_journal

    folder = workspace / run if not run.exists() and (workspace / run).exists() else run
    folder = folder.parent if folder.is_file() else folder
    result = read_journal(folder / JOURNAL)
    publish(result, folder)
    ConsoleReport().summarise(result, folder)
