"""The `doctor` command: says whether this computer can run tasks, and how to fix it if not."""

import platform
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taskwalk.cli.project import settings_here
from taskwalk.errors import TaskwalkError
from taskwalk.platforms import PLATFORMS
from taskwalk.providers import PROVIDERS
from taskwalk.retelling import retold
from taskwalk.translation import tr, trn

if TYPE_CHECKING:
    from taskwalk.settings import Settings


@click.command()
@click.option("--install", is_flag=True, help="Get a browser or a virtual display, if none works.")
@click.option(
    "--platform",
    "platforms",
    multiple=True,
    type=click.Choice(list(PLATFORMS), case_sensitive=False),
    help="Check this platform, instead of those that the tasks use.",
)
@click.option("--device", metavar="NAME", help="The phone to check, where there are several.")
@click.option(
    "--workspace",
    default="agent_workspace",
    show_default=True,
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="The folder that runs will write to.",
)
def doctor(install: bool, platforms: tuple[str, ...], device: str | None, workspace: Path) -> None:
    """Check that this computer can run tasks.

    It reads the project's settings, writes to the workspace and tries each platform that
    the tasks use. If a model is set up, it makes one small call to it. The exit status is 0
    if all is well, else 3.
    """
    checks: list[tuple[str, Callable[[], str]]] = [
        ("Python", _python),
        (tr("Settings"), _settings),
        (tr("Workspace"), lambda: _workspace(workspace)),
        *(
            (tr(PLATFORMS[one.platform].title), partial(_screen, one, install))
            for one in _screens(platforms, device)
        ),
        (tr("Model"), _model),
    ]
    problems = 0
    for name, check in checks:
        try:
            mark, text = click.style(_padded(tr("ok"), 7), fg="green"), check()
        except TaskwalkError as error:
            mark, text = click.style(_padded(tr("problem"), 7), fg="red", bold=True), str(error)
            problems += 1
        click.echo(f"{mark}  {_padded(name, 9)}  " + retold(text).replace("\n", "\n" + " " * 20))
    if problems:
        click.echo("\n" + trn("{count} problem to fix.", "{count} problems to fix.", problems))
        sys.exit(3)
    click.echo("\n" + tr("Ready to run tasks."))


def _padded(text: str, width: int) -> str:
    from rich.cells import cell_len

    return text + " " * (width - cell_len(text))


def _say(text: str) -> None:
    click.echo(retold(text))


def _python() -> str:
    # An older Python can't install taskwalk, so there is only the version to report.
    return tr("{version} at {path}", version=platform.python_version(), path=sys.executable)


def _settings() -> str:
    settings_here()
    files = [name for name in ("taskwalk.toml", ".env") if Path(name).is_file()]
    if len(files) > 1:
        return tr("read from taskwalk.toml and .env")
    return (
        tr("read from {file}", file=files[0])
        if files
        else tr("no taskwalk.toml, and none is needed")
    )


def _workspace(folder: Path) -> str:
    # A run makes the folder, so where it is missing the nearest one above it has to do.
    folder = folder.absolute()
    try:
        nearest = next(place for place in (folder, *folder.parents) if place.exists())
        with tempfile.NamedTemporaryFile(dir=nearest):
            return tr("{folder} can be written to", folder=folder)
    except OSError as error:
        raise TaskwalkError(
            f"Can't write to {folder}: {error.strerror}.\n"
            "Make it a folder that you may write to, or choose another with --workspace."
        ) from error


def _model() -> str:
    from taskwalk.agent.conversation import Brief, View
    from taskwalk.agent.models import Models
    from taskwalk.plan.layers import read_environment

    try:
        environ = read_environment(Path.cwd())
        settings = settings_here()
    except TaskwalkError:
        return tr("not tried, until the settings can be read")
    # A budget is for a run, and does not say whether the key works.
    settings = settings.model_copy(update={"budget_tokens": None, "budget_usd": None})
    models = Models(environ)
    if (name := models.named(settings)) is None:
        return tr('none is set up. Literal and recorded steps need none; see "taskwalk configure"')
    if reason := models.why_not(settings):
        raise TaskwalkError(f'{name} can\'t be called: {reason}.\nRun "taskwalk configure".')
    brief = Brief("Reply with OK.", tools=(), closing="", fragments=dict.fromkeys(PROVIDERS, ""))
    models.begin(settings, brief, spent=lambda usage: None).send(View("OK?"))
    return tr("{model} answers", model=name)


def _screens(platforms: tuple[str, ...], device: str | None) -> "list[Settings]":
    """The settings of one task for each browser, desktop and phone."""
    from taskwalk.plan.build import build_plan
    from taskwalk.plan.layers import read_environment
    from taskwalk.screens import native_driver
    from taskwalk.settings import Settings

    project, flags = Path.cwd(), {"device": device}
    used: dict[object, Settings] = {}
    with suppress(TaskwalkError):  # There may be no tasks yet.
        plan = build_plan([], project=project, flags=flags, environ=read_environment(project))
        for one in (task.settings for task in plan.items() if not (task.skip or task.problem)):
            apart: tuple[str, ...] = ()
            if one.platform != "browser":
                with suppress(TaskwalkError):
                    apart = native_driver(one.platform).APART
            used.setdefault((one.platform, *(repr(getattr(one, name)) for name in apart)), one)

    def plain(name: str | None) -> Settings:
        with suppress(TaskwalkError):  # Reported under Settings.
            return settings_here(device=device, platform=name)
        return Settings.model_validate({"platform": name or "browser"})

    if not platforms:
        return list(used.values()) or [plain(None)]
    named = {name: [one for one in used.values() if one.platform == name] for name in platforms}
    return [one for name, ones in named.items() for one in ones or [plain(name)]]


def _screen(settings: "Settings", install: bool) -> str:
    from taskwalk.plan.layers import read_environment
    from taskwalk.screens import native_driver

    if settings.platform == "browser":
        return _browser(install)
    driver = native_driver(settings.platform)(settings, read_environment(Path.cwd()))
    return driver.diagnose(_say if install else None)


def _browser(install: bool) -> str:
    from taskwalk.screens.browser.install import install_browser, try_browser
    from taskwalk.settings import Settings

    try:
        settings = settings_here().model_copy(update={"headed": False})
    except TaskwalkError:
        # Reported under Settings already; the browser is still worth checking.
        settings = Settings()
    try:
        return try_browser(settings)
    except TaskwalkError:
        # A run would go on using the program that the setting names, whatever is installed.
        if settings.browser_path or not install:
            raise
    click.echo(tr("No browser works yet, so taskwalk is getting one."))
    return install_browser(settings.browser, lambda: try_browser(settings), _say)
