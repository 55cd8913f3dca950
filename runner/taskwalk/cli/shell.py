"""The `shell` command, and the flags that it shares with `do`."""

import signal
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taskwalk.cli.options import PATH, request_from
from taskwalk.cli.run import run
from taskwalk.cli.terminal import is_attended
from taskwalk.retelling import retold
from taskwalk.translation import tr

if TYPE_CHECKING:
    from taskwalk.authoring.display import Display
    from taskwalk.authoring.live import Live

_SHARED = {
    *("root", "url", "platform", "app", "avd", "variables", "model", "engine", "cache_dir"),
    *("timeout", "headed", "browser", "record", "workspace", "log_level", "debug"),
    "cache_strategy",
}


def live_options() -> list[click.Parameter]:
    """Those of `run` that bear on one screen."""
    about = 'The phone to use, or one to imitate in a browser, such as "Pixel 7".'
    device = click.Option(["--device"], metavar="NAME", help=about)
    return [device, *(one for one in run.params if one.name in _SHARED)]


def open_live(
    folder: Path | None, workspace: Path, log_level: str, debug: bool, **choice: Any
) -> "tuple[Live, Display, Mapping[str, object]]":
    """Also gives the settings that the flags make. The command's context closes it."""
    from taskwalk.authoring.display import Display
    from taskwalk.authoring.live import Live

    request, display = request_from((), tags=(), keyword=None, **choice), Display()
    live = Live(
        folder,
        settings=request.settings,
        root=request.root,
        workspace=workspace,
        listener=display,
        confirm=display.confirm if is_attended() else None,
        log_level="DEBUG" if debug else log_level.upper(),
    )
    for one in live.unwritten.plan.warnings:
        file, message = one.file, live.project.secrets.mask(one.message)
        display.say(tr("Warning: {file}: {message}", file=file, message=retold(message)), "yellow")
    return click.get_current_context().with_resource(live), display, request.settings


@click.command(params=live_options())
@click.argument("folder", type=PATH, required=False)
def shell(folder: Path | None, **choice: Any) -> None:
    """Type sentences at a live screen, and run or design tasks.

    It starts as a task in FOLDER would (by default, "tasks"), and saves tasks there. Piped
    lines work too: then nothing is asked, and the exit status is as for "run".
    """
    from taskwalk.authoring.history import History
    from taskwalk.authoring.library import Library
    from taskwalk.authoring.shell import Shell

    live, display, flags = open_live(folder, **choice)
    # The teardowns are due also where the terminal is closed between two steps.
    for number in (getattr(signal, name, 0) for name in ("SIGTERM", "SIGHUP", "SIGBREAK")):
        if number and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda *_: sys.exit(130))
    history = History(live.folder.parent / "history.txt") if is_attended() else None
    if history and history.problem:
        display.say(retold(history.problem), "yellow")
    sys.exit(Shell(Library(live, choice["root"], flags), display, history).run())
