"""The `--lang` flag, which every command has."""

import sys
from pathlib import Path

import click

from taskwalk.errors import TaskwalkError
from taskwalk.translation import LANGUAGES, chosen_for_process, known


def _choose(ctx: click.Context, _: object, flag: str | None) -> None:
    if flag is not None and not known(flag):
        raise click.BadParameter(f'taskwalk has no language "{flag}". Write en or zh.')
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    # On the root, so that it still holds when the command's error is shown.
    ctx.find_root().with_resource(chosen_for_process(flag, _setting, encoding))


def _setting() -> str | None:
    from taskwalk.plan.layers import project_settings, read_environment

    try:
        return project_settings(Path.cwd(), {}, read_environment(Path.cwd())).lang
    except (TaskwalkError, OSError):
        return None  # The command that needs the settings says what is wrong with them.


LANG = click.Option(
    ["--lang"],
    metavar="|".join(LANGUAGES),
    help="The language of messages and reports, if not the system's.",
    is_eager=True,
    expose_value=False,
    callback=_choose,
)


def split_off(args: list[str]) -> tuple[list[str], list[str]]:
    """A `--lang` that stands before the command, and the rest, with any call for help last."""
    if "--" not in args and any(one.partition("=")[0] == "--lang" for one in args):
        args = sorted(args, key=lambda one: one in ("--help", "-h"))
    length = 2 if args[:1] == ["--lang"] else 1 if args and args[0].startswith("--lang=") else 0
    return args[:length], args[length:]
