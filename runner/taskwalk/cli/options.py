"""The arguments and flags that `run` and `check` share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from taskwalk.api import Request

F = TypeVar("F", bound=Callable[..., None])

PATH = click.Path(path_type=Path, readable=False)

workspace_option = click.option(
    "--workspace",
    type=PATH,
    default="agent_workspace",
    show_default=True,
    metavar="DIR",
    help="The folder that holds a folder for each run.",
)

_MODELS = (
    click.option("--model", metavar="PROVIDER:NAME", help="The model for steps that need one."),
    click.option(
        "--engine",
        metavar="auto|literal|model",
        help="literal never calls a model; model sends it every step.",
    ),
    click.option(
        "--cache-strategy",
        metavar="auto|record|execute|none",
        help="Replay else record, record again, replay only, or use no recordings.",
    ),
    click.option("--cache-dir", metavar="DIR", help="Where recordings are.  [default: recordings]"),
)
_CHOOSING = (
    click.argument("paths", nargs=-1, type=PATH, metavar="[PATH]..."),
    click.option(
        "--root", type=PATH, metavar="DIR", help="The top folder whose rules and setup apply."
    ),
    click.option(
        "--tag", "tags", multiple=True, help="Only tasks with this tag, or one of several."
    ),
    click.option(
        "-k", "keyword", metavar="TEXT", help="Only tasks with this in their id or title."
    ),
    click.option("--url", metavar="URL", help="The address of the app, instead of the rules' own."),
    click.option(
        "--platform", metavar="NAME", help="browser (the default), desktop, android or ios."
    ),
    click.option("--app", metavar="NAME", help="The app under test, on a desktop or a phone."),
    click.option("--avd", metavar="NAME", help="The Android emulator to use, started if need be."),
    click.option("--var", "variables", multiple=True, metavar="NAME=VALUE", help="Set a variable."),
)


def choosing_options(command: F) -> F:
    for option in reversed(_CHOOSING + _MODELS):
        command = option(command)
    return command


def request_from(
    paths: tuple[Path, ...],
    root: Path | None,
    tags: tuple[str, ...],
    keyword: str | None,
    variables: tuple[str, ...],
    **settings: Any,
) -> "Request":
    from taskwalk.api import Request

    pairs = [variable.partition("=") for variable in variables]
    for name, equals, _ in pairs:
        if not name.strip() or not equals:
            raise click.BadParameter("write it as NAME=VALUE.", param_hint="--var")
    settings["vars"] = {name.strip(): value for name, _, value in pairs} or None
    return Request(paths, root, settings, tags, keyword)
