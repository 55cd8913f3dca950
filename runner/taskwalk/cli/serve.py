"""The `serve` command."""

from importlib.util import find_spec
from pathlib import Path

import click

from taskwalk.cli.options import PATH, workspace_option
from taskwalk.errors import UsageError, install_command
from taskwalk.platforms import PLATFORMS
from taskwalk.translation import tr

_NEEDED = ("fastapi", "fastapi_offline", "uvicorn", "websockets")


def need_server() -> None:
    if not all(map(find_spec, _NEEDED)):
        raise UsageError(f'This command needs the extra "server". Run: {install_command("server")}')


@click.command()
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any but loopback needs TASKWALK_TOKEN."
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="[default: 8000]"
)
@click.option(
    "--allow-host",
    "names",
    multiple=True,
    metavar="NAME",
    help="A further name by which clients call the server, such as a proxy's.",
)
@click.option(
    "--root", type=PATH, default="tasks", metavar="DIR", help="The tasks.  [default: tasks]"
)
@click.option("--url", metavar="URL", help="The address of the app, instead of the rules' own.")
@click.option("--platform", metavar="NAME", help=f"One of: {', '.join(PLATFORMS)}.")
@click.option("--device", metavar="NAME", help="The phone for requests that name none.")
@click.option("--model", metavar="PROVIDER:NAME", help="The model for steps that need one.")
@workspace_option
@click.option(
    "--log-level",
    type=click.Choice(["debug", "info", "warning", "error"], case_sensitive=False),
    default="info",
    show_default=True,
    help="How much goes into each run's run.log.",
)
def serve(
    host: str,
    port: int,
    names: tuple[str, ...],
    root: Path,
    workspace: Path,
    log_level: str,
    **flags: str | None,
) -> None:
    """Serve the web page, and an API that runs tasks."""
    need_server()
    from taskwalk.plan.layers import TOKEN, project_settings, read_environment
    from taskwalk.server.listening import listen
    from taskwalk.server.service import Service

    project = Path.cwd()
    environ = read_environment(project)
    project_settings(project, flags, environ)  # Wrong settings are said now, and not to a client.
    token = environ.get(TOKEN, "")
    service = Service(
        project,
        workspace,
        root=root,
        token=token,
        host=host,
        names=names,
        flags=flags,
        log_level=log_level,
    )

    def ready(address: str) -> None:
        click.echo(
            tr("Serving at {address} (the API: {address}docs). Ctrl-C stops it.", address=address)
        )
        if token:
            click.echo(tr("Clients need the token in {variable}.", variable=TOKEN))

    listen(service, port, ready)
