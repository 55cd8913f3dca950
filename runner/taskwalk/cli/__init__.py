"""The command line. Each command imports what it needs only when it runs."""

import gc
import traceback
from pathlib import Path
from typing import Any

import click

from taskwalk.cli.aliases import environment_of, rewrite
from taskwalk.cli.check import check
from taskwalk.cli.configure import configure
from taskwalk.cli.devices import devices
from taskwalk.cli.do import do
from taskwalk.cli.doctor import doctor
from taskwalk.cli.export import export
from taskwalk.cli.helping import Context
from taskwalk.cli.init import init
from taskwalk.cli.lang import LANG, split_off
from taskwalk.cli.record import record
from taskwalk.cli.report import report
from taskwalk.cli.review import review
from taskwalk.cli.run import run
from taskwalk.cli.serve import serve
from taskwalk.cli.shell import shell
from taskwalk.cli.terminal import set_up_output
from taskwalk.errors import TaskwalkError, UsageError, did_you_mean
from taskwalk.retelling import retold
from taskwalk.translation import tr


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        lang, args = split_off(args)
        first = args[0] if args else ""
        is_word = first.isalpha() and first not in self.commands and not Path(first).exists()
        if is_word and (hint := did_you_mean(first, self.commands)):
            ctx.fail(f'"{first}" is neither a command nor a path.{hint}')
        if first not in ("--help", "-h", "--version"):
            ctx.obj = rewrite(args, self.commands)
            args = ctx.obj.arguments
        return super().parse_args(ctx, [*lang, *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with environment_of(ctx.obj):
                return super().invoke(ctx)
        except TaskwalkError as error:
            click.echo(tr("Error: {message}", message=retold(str(error))), err=True)
            ctx.exit(2 if isinstance(error, UsageError) else 3)
        except (KeyboardInterrupt, click.Abort):
            ctx.exit(130)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception:
            # Python's own status is 1, which would blame the app under test.
            traceback.print_exc()
            ctx.exit(3)


@click.group(
    cls=_Commands,
    commands=[
        run,
        check,
        init,
        configure,
        doctor,
        devices,
        report,
        review,
        do,
        shell,
        export,
        record,
        serve,
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="taskwalk")
def cli() -> None:
    """Run the test cases that you already have on a real screen.

    With no command it is "run", and with no path it is the folder "tasks".
    """


for _command in (cli, *cli.commands.values()):
    _command.params.append(LANG)
    _command.context_class = Context


def main() -> None:
    set_up_output()
    # Imports, plans and snapshots make many objects and few cycles.
    gc.set_threshold(50_000)
    # On Windows, click would take a sentence's ${username} for an environment variable.
    cli(prog_name="taskwalk", windows_expand_args=False)
