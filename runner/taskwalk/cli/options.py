"""The arguments and flags that several commands share."""

import glob
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from taskwalk.errors import UsageError
from taskwalk.platforms import NATIVE

if TYPE_CHECKING:
    from taskwalk.running.runs.request import Request

F = TypeVar("F", bound=Callable[..., None])

PLATFORM_HELP = f"browser (the default), {', '.join(NATIVE[:-1])} or {NATIVE[-1]}."
_SHELL_EXPANDS = sys.platform != "win32"


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        value = value if _SHELL_EXPANDS else os.path.expanduser(value)  # noqa: PTH111 (never raises)
        return super().convert(value, param, ctx)


PATH = _Path(path_type=Path, readable=False)


def with_wildcards(_: object, __: object, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    """The callback of an argument that takes several paths. Windows leaves `*` to the program."""
    found: list[Path] = []
    for path in paths:
        is_literal = _SHELL_EXPANDS or os.path.lexists(path)
        fitting = [] if is_literal else glob.glob(str(path), recursive=True)  # noqa: PTH207
        found += map(Path, sorted(fitting) or [str(path)])
    return tuple(found)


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
    click.argument("paths", nargs=-1, type=PATH, callback=with_wildcards, metavar="[PATH]..."),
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
    click.option("--platform", metavar="NAME", help=PLATFORM_HELP),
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
    from taskwalk.running.runs.request import Request

    for path in paths:
        _refuse_an_id(path, root or Path("tasks"))
    pairs = [variable.partition("=") for variable in variables]
    for name, equals, _ in pairs:
        if not name.strip() or not equals:
            raise click.BadParameter("write it as NAME=VALUE.", param_hint="--var")
    settings["vars"] = {name.strip(): value for name, _, value in pairs} or None
    return Request(paths, root, settings, tags, keyword)


def _refuse_an_id(path: Path, root: Path) -> None:
    """Reports name a task by its id, which looks like a path and gets pasted as one."""
    if os.path.lexists(path):
        return
    file, mark, case = str(path).rpartition("#")
    readings = [(root / path, "")]
    if mark:
        readings += [(place, f' -k "#{case}"') for place in (Path(file), root / file)]
    for place, choice in readings:
        if os.path.isfile(place):  # noqa: PTH113 (never raises)
            fix = f'"{place}"{choice}'
            raise UsageError(f"{path} is an id, not a path. Choose that task with {fix}")
