"""The `devices` command: lists the desktops and phones that tasks could run on."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from taskwalk.errors import TaskwalkError
from taskwalk.platforms import NATIVE
from taskwalk.retelling import retold
from taskwalk.translation import tr

if TYPE_CHECKING:
    from taskwalk.screens.native.driver import Device


@click.command()
@click.option(
    "--platform",
    "platforms",
    multiple=True,
    type=click.Choice(NATIVE, case_sensitive=False),
    help="Only this platform, or these.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the list as JSON.")
def devices(platforms: tuple[str, ...], as_json: bool) -> None:
    """List the desktops and phones that tasks could run on.

    The exit status is 0, or 3 if a platform that --platform names could not be asked.
    """
    from taskwalk.plan.layers import project_settings, read_environment
    from taskwalk.screens import native_driver

    found: dict[str, list[Device]] = {}
    problems: dict[str, str] = {}
    environ = read_environment(Path.cwd())
    for platform in dict.fromkeys(platforms or NATIVE):
        settings = project_settings(Path.cwd(), flags={"platform": platform}, environ=environ)
        try:
            found[platform] = native_driver(platform)(settings, environ).devices()
        except TaskwalkError as error:
            found[platform], problems[platform] = [], str(error)
    if as_json:
        listed = [{"platform": name, **asdict(one)} for name, ones in found.items() for one in ones]
        said = [{"platform": name, "message": text} for name, text in problems.items()]
        click.echo(json.dumps({"devices": listed, "problems": said}, indent=2))
    else:
        _print(found, problems)
    sys.exit(3 if platforms and problems else 0)


def _print(found: "dict[str, list[Device]]", problems: dict[str, str]) -> None:
    every = [one for ones in found.values() for one in ones]
    ids = max((len(one.id) for one in every), default=0)
    states = max((len(one.state) for one in every), default=0)
    for platform, ones in found.items():
        if not ones:
            why = retold(problems[platform]) if platform in problems else tr("None was found.")
            click.echo(f"{platform:<7}  " + _indented(why))
        for one in ones:
            state = click.style(f"{one.state:<{states}}", fg=_colour(one))
            row = f"{platform:<7}  {_plain(one.id):<{ids}}  {state}  {_plain(one.name)}"
            click.echo(row.rstrip() + _indented(f"\n{retold(one.advice)}" if one.advice else ""))


def _colour(device: "Device") -> str:
    return "green" if device.state == "ready" else "yellow"


def _plain(text: str) -> str:
    """A phone's owner chooses its name, which is not to steer the terminal."""
    return "".join(letter for letter in text if letter.isprintable())


def _indented(text: str) -> str:
    return text.replace("\n", "\n" + " " * 9)
