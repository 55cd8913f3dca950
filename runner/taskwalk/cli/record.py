"""The `record` command."""

import os
from pathlib import Path

import click

from taskwalk.cli.options import PATH, PLATFORM_HELP, workspace_option
from taskwalk.cli.serve import need_server
from taskwalk.errors import UsageError
from taskwalk.translation import tr


@click.command()
@click.argument("folder", type=PATH, required=False)
@click.option("--url", metavar="URL", help="The address of the app, where no rules give it.")
@click.option("--platform", metavar="NAME", help=PLATFORM_HELP)
@click.option("--app", metavar="NAME", help="The app under test, on a desktop or a phone.")
@click.option("--device", metavar="NAME", help="The phone, where several are connected.")
@click.option(
    "--root", type=PATH, default="tasks", metavar="DIR", help="The tasks.  [default: tasks]"
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: a free one]"
)
@click.option("--no-open", is_flag=True, help="Only print the page's address.")
@workspace_option
def record(
    folder: Path | None, root: Path, port: int, no_open: bool, workspace: Path, **given: str | None
) -> None:
    """Record a task by using the app, on a page in your browser.

    The task is saved in FOLDER, whose rules and setup apply.
    """
    need_server()
    import threading
    import webbrowser

    from taskwalk.plan.layers import project_settings, read_environment
    from taskwalk.reports.escaping import one_line
    from taskwalk.server.listening import listen
    from taskwalk.server.recorder_bodies import Start
    from taskwalk.server.recorder_routes import RecordingService

    project = Path.cwd()
    settings = project_settings(project, given, read_environment(project))
    form = {name: value for name, value in given.items() if value}
    form |= {"platform": settings.platform} if "platform" in form else {}
    service = RecordingService(project, workspace, root=root)
    form |= {"folder": service.shown(service.root / _within(folder, root))} if folder else {}
    service.suggested |= form
    opening = service.opening(Start.model_validate(service.suggested))
    recorder = service.recorder

    def ready(address: str) -> None:
        page = f"{address}#token={service.token}&/record"
        click.echo(tr("The recorder is at {page}", page=page))
        click.echo(tr("Ctrl-C stops it."))
        if form:
            recorder.begin(opening)
        if not no_open:
            # A browser that runs in the terminal would not return.
            threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()

    try:
        listen(service, port, ready)
    finally:
        recorder.shut()
        if unsaved := recorder.unsaved:
            click.echo(tr("These steps were not saved:"))
            click.echo("\n".join(f"{n}. {one_line(text)}" for n, text in enumerate(unsaved, 1)))


def _within(folder: Path, root: Path) -> Path:
    inner, outer = (Path(os.path.realpath(one)) for one in (folder, root))
    if not inner.is_relative_to(outer) or inner.is_file():
        message = '"{folder}" is not a folder in "{root}". Name one that is, or give --root.'
        raise UsageError(message.format(folder=folder, root=root))
    return inner.relative_to(outer)
