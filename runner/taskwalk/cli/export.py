"""The `export` command."""

from pathlib import Path
from typing import Any

import click

from taskwalk.cli.options import PATH
from taskwalk.cli.run import run
from taskwalk.errors import UsageError
from taskwalk.translation import tr

_SHARED = ("tags", "keyword", "platform", "cache_dir")


@click.command(params=[one for one in run.params if one.name in _SHARED])
@click.argument("task", type=PATH)
@click.option(
    "-o",
    "--output",
    type=PATH,
    metavar="FILE",
    help='The file to write, or "-" to print it.  [default: test_TASK.py]',
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def export(
    task: Path,
    output: Path | None,
    force: bool,
    tags: tuple[str, ...],
    keyword: str | None,
    **settings: Any,
) -> None:
    """Write tasks as Python tests for pytest.

    TASK is a file or a folder. Phrases and recordings are spelled out.
    """
    from taskwalk.authoring import export as exporting
    from taskwalk.authoring.saving import Exists, stem_for, write_file
    from taskwalk.running.runs.request import Request

    output = output or Path(f"test_{stem_for(task.absolute().stem)}.py")
    if output.is_dir():
        raise UsageError(f"--output names a file to write, and {output} is a folder.")
    exported = exporting.export(Request([task], None, settings, tags, keyword), output)
    for warning in exported.warnings:
        click.echo(tr("Warning: {warning}", warning=warning), err=True)
    if output == Path("-"):
        click.echo(exported.source.encode(), nl=False)
        return
    try:
        write_file(output, exported.source.encode(), overwrite=force)
    except Exists:
        raise UsageError(f"{output} exists already. Add --force to replace it.") from None
    click.echo(tr('Wrote {output}. Run it with: pytest "{output}"', output=output))
