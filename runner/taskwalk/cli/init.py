"""The `init` command: writes a starter project, and never overwrites."""

import os
import shlex
from collections import Counter
from functools import reduce
from pathlib import Path

import click

from taskwalk.bundled import starter_files
from taskwalk.errors import UsageError
from taskwalk.translation import tr, trc, trn

_SETTINGS = """\
# Settings for the whole project. A rules file, a task's own front matter,
# TASKWALK_* variables and flags each override the one before.

# The app under test. It is opened before the first setup.
# url = "https://shop.test/"

# Seconds that a step waits for its control or its expected result.
# timeout = 5

# Show the browser while tasks run.
# headed = true

# The browser's program, where taskwalk should not look for one.
# browser_path = "/usr/bin/chromium"

# Controls that are pressed whenever they are in the way.
# dismiss = ["Accept cookies"]

# Controls that nothing may press.
# never = ["Delete account"]

# Values for ${customer} and the like, in any step. Keep passwords in .env instead:
# PASSWORD=... there is ${secret:PASSWORD} in a step, and is masked in every report.
# [vars]
# customer = "Ada"
"""

_GITIGNORE = """\
# Passwords and keys
.env

# Reports and screenshots, a folder for each run
agent_workspace/

__pycache__/
"""


@click.command()
@click.argument(
    "folder", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path)
)
def init(folder: Path) -> None:
    """Write a starter project into DIR.

    It holds demo tasks with their own small web app, an example tool and a settings file.
    DIR is the current folder unless given. Files that are already there are kept.
    """
    files = starter_files() | {
        "taskwalk.toml": _SETTINGS.encode(),
        ".gitignore": _GITIGNORE.encode(),
    }
    written = [name for name, content in files.items() if _create(folder / name, content)]
    kept = [name for name in files if name not in written]

    for line in _grouped(written):
        click.echo(tr("Wrote {file}", file=line))
    for line in _grouped(kept):
        click.echo(tr("Kept  {file}, already there", file=line))
    if ".gitignore" in kept and (missing := _not_ignored(folder / ".gitignore")):
        names = reduce(
            lambda a, b: trc("names", "{first} and {second}", first=a, second=b), missing
        )
        click.echo(tr("Add {names} to .gitignore, to keep private files out of git.", names=names))

    click.echo("\n" + tr("Next:"))
    if folder.resolve() != Path.cwd().resolve():
        quoted = f'"{folder}"' if os.name == "nt" else shlex.quote(str(folder))
        click.echo(f"  cd {quoted}")
    click.echo("  taskwalk doctor --install   # " + tr("makes sure that there is a browser"))
    click.echo("  taskwalk                    # " + tr("runs everything in tasks/"))
    click.echo("  taskwalk --var bug=on       # " + tr("shows what a failure looks like"))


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


def _not_ignored(gitignore: Path) -> list[str]:
    try:
        lines = gitignore.read_text(encoding="utf-8", errors="replace").splitlines()
    except OSError:
        lines = []
    patterns = {line.strip().strip("/*") for line in lines}
    return [name for name in (".env", "agent_workspace") if name not in patterns]
