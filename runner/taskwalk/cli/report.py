"""The `report` command."""

from pathlib import Path

import click
from click.core import ParameterSource

from taskwalk.cli.options import PATH, with_wildcards, workspace_option
from taskwalk.cli.project import settings_here
from taskwalk.errors import TaskwalkError
from taskwalk.retelling import retold
from taskwalk.translation import tr, trn


@click.command()
@click.argument(
    "runs", nargs=-1, required=True, type=PATH, callback=with_wildcards, metavar="RUN..."
)
@workspace_option
def report(runs: tuple[Path, ...], workspace: Path) -> None:
    """Make a run's reports again, or merge shards into a new run.

    RUN is a run's folder, or its name in the workspace. It works after a crash too.
    The exit status is 3 if a shard is missing or broke off.
    """
    from taskwalk.api import publish
    from taskwalk.reports.console import ConsoleReport
    from taskwalk.reports.joining import sentences
    from taskwalk.results.attempts import without_lost_files
    from taskwalk.results.folder import JOURNAL, find_run
    from taskwalk.results.journal import read_journal
    from taskwalk.results.pruning import prune
    from taskwalk.results.shards import fellows, merge

    folders = [find_run(run, workspace) for run in runs]
    folder, keep = folders[0], None
    result = read_journal(folder / JOURNAL).result()
    # A job that merges into a workspace may be handed one shard only, having lost the others.
    source = click.get_current_context().get_parameter_source("workspace")
    is_elsewhere = source != ParameterSource.DEFAULT and not _holds(workspace, folder)
    if len(folders) > 1 or (result.run.shard and is_elsewhere):
        keep = settings_here().keep_runs
        folder = merge(folders, workspace)
        result = read_journal(folder / JOURNAL).result()
    result = publish(without_lost_files(result, folder), folder)
    for problem in prune(folder, keep):
        click.echo(tr("Warning: {message}", message=retold(problem)), err=True)
    ConsoleReport().summarise(result, folder)
    if missing := result.run.missing_shards or fellows(result.run.shard):
        names = ", ".join(missing)
        lack = trn(
            "Shard {names} is missing.", "Shards {names} are missing.", len(missing), names=names
        )
        if result.run.shard:
            raise TaskwalkError(sentences(lack, tr("To merge shards, name them all.")))
        raise TaskwalkError(sentences(lack, tr("The reports count those tasks as not run.")))
    if folder != folders[0] and result.run.interrupted:
        raise TaskwalkError(
            f'A shard broke off. To run what is left: taskwalk run --resume "{folder}"'
        )


def _holds(workspace: Path, folder: Path) -> bool:
    return workspace.resolve() == folder.resolve().parent
