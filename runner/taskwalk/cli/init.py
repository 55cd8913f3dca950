"""The `init` command: writes a starter project, and never overwrites."""

import os
import shlex
import sys
from collections import Counter
from pathlib import Path

import click

from taskwalk.bundled import starter_files
from taskwalk.cli.project import is_ignored
from taskwalk.errors import UsageError
from taskwalk.reports.joining import all_of
from taskwalk.translation import tr, trn

# Each with its name in starter/. No hidden file gets into the wheel, lest it be a .env.
_OWN_FILES = {
    "taskwalk.toml": "taskwalk.toml",
    ".env.template": "env.template",
    ".gitignore": "gitignore",
}


@click.command()
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path)
)
def init(folder: Path) -> None:
    """Write a starter project into DIR.

    It holds demo tasks with their own small web app, an example tool and a settings file.
    DIR is the current folder unless given. Files that are already there are kept.
    """
    own = Path(__file__).with_name("starter")
    files = starter_files()
    files |= {name: (own / source).read_bytes() for name, source in _OWN_FILES.items()}
    written = [name for name, content in files.items() if _create(folder / name, content)]
    kept = [name for name in files if name not in written]

    for line in _grouped(written):
        click.echo(tr("Wrote {file}", file=line))
    for line in _grouped(kept):
        click.echo(tr("Kept  {file}, already there", file=line))
    private = (".env", "agent_workspace/")
    if missing := [name for name in private if not is_ignored(name, folder / ".gitignore")]:
        names = all_of(missing)
        click.echo(tr("Add {names} to .gitignore, to keep private files out of git.", names=names))

    # A command has its line to itself, since cmd knows no comment that could follow it.
    steps = {
        tr("Go to the project:"): _go_to(folder),
        tr("Make sure that there is a browser:"): "taskwalk doctor --install",
        tr("Run everything in tasks/:"): "taskwalk",
        tr("See what a failure looks like:"): "taskwalk --var bug=on",
        tr(
            'Set "url" in taskwalk.toml, put your own test cases in tasks/, and see how they are '
            "read:"
        ): "taskwalk check",
    }
    for purpose, command in steps.items():
        if command:
            click.echo(f"\n{purpose}\n  {command}")
    click.echo("\n" + tr("To be rid of the demo, delete tasks/demo and recordings/demo."))


def _go_to(folder: Path) -> str:
    """Nothing where it is the working directory."""
    if folder.resolve() == Path.cwd().resolve():
        return ""
    if sys.platform == "win32":
        # cmd's cd does not change the drive, and PowerShell's has no /d. Both have pushd.
        return f'{"pushd" if folder.drive else "cd"} "{folder}"'
    return f"cd {shlex.quote(str(folder))}"


def _create(path: Path, content: bytes) -> bool:
    """Whether the file was written: it is not where anything has that name already."""
    if os.path.lexists(path):
        return False
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content)
    except OSError as error:
        raise UsageError(
            f"Can't write {path}: {error.strerror} ({error.filename or path}). "
            "Clear that up, or give init another folder."
        ) from error
    return True


def _grouped(names: list[str]) -> list[str]:
    """A line for each top folder or file: the demo alone has dozens of files."""
    counts = Counter("".join(name.partition("/")[:2]) for name in names)
    return [
        trn("{folder} ({count} file)", "{folder} ({count} files)", count, folder=top)
        if top.endswith("/")
        else top
        for top, count in counts.items()
    ]
