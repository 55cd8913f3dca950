"""What scripts rely on: commands, flags, exit statuses, JSON output and environment variables."""

import json
import re

import click
import pytest
from click.testing import CliRunner

from phones.android import Phone
from server.serving import no_other_devices
from surface.pins import ROOT, pinned, shape_of
from taskwalk.authoring.shell import COMMANDS
from taskwalk.cli import cli
from taskwalk.cli.aliases import ALIASES
from taskwalk.errors import TaskwalkError, UsageError
from taskwalk.settings import Settings

VARIABLE = re.compile(
    r'"((?:TASKWALK|UIZ|ADB|ANDROID|ANTHROPIC|OPENAI|GITHUB|XDG_CONFIG)_[A-Z_]+)"'
)


@pytest.fixture(autouse=True)
def in_a_project(project, monkeypatch):
    monkeypatch.chdir(project.folder)


def facts_of(name, command):
    arguments = [one for one in command.params if isinstance(one, click.Argument)]
    options = [one for one in command.params if isinstance(one, click.Option)]
    # One line, so that anything more that a command requires counts as a change.
    needs = [one.opts[0] for one in options if one.required]
    for one in arguments:
        word = "VALUE" + "..." * (one.nargs == -1)
        needs.append(word if one.required else f"[{word}]")
    yield f"{name}: {' '.join(needs) or 'no arguments'}"
    for option in options:
        for flag in (*option.opts, *option.secondary_opts):
            start = f"{name} {flag}" + " VALUE" * (not option.is_flag)
            yield start + " (hidden)" * option.hidden
            if option.multiple:
                yield f"{start} can be repeated"
            if not option.is_flag and isinstance(option.default, str | int):
                yield f"{start} is {option.default} by default"
            yield from (f"{start} may be {one}" for one in getattr(option.type, "choices", ()))


def test_commands_and_flags():
    facts = [f"taskwalk {one}" for one in cli.context_settings["help_option_names"]]
    for name, command in {"": cli, **cli.commands}.items():
        facts += facts_of(f"taskwalk {name}".strip(), command)
    for alias in ALIASES:
        means = [alias.command, *alias.becomes, *map("=".join, alias.sets.items())]
        means += [f"({name}={one} unless set)" for name, one in alias.unless_set.items()]
        said = " ".join(filter(None, means)).replace("{}", "VALUE") or "itself"
        facts += [f"alias {flag}{' VALUE' * bool(alias.value)} is {said}" for flag in alias.flags]
    facts += [f"shell {usage}" for usage in COMMANDS]

    pinned("commands.txt", facts)


def test_environment_variables():
    """Each setting has one too, and tests/settings/ pins those."""
    sources = (one.read_text("utf-8") for one in (ROOT / "runner").rglob("*.py"))
    names = {name for text in sources for name in VARIABLE.findall(text)}
    names -= {f"TASKWALK_{key.upper()}" for key in Settings.model_fields}
    page = (ROOT / "docs/reference/compatibility.md").read_text("utf-8")

    pinned("variables.txt", names)
    assert [name for name in names if name not in page and not name.startswith("UIZ_")] == []


def test_json_output(project):
    steps = "".join(f"TC-{n},Case {n},Polish the brass,It gleams\n" for n in (1, 2))
    project.write(
        {
            "cases.csv": f"Test case ID,Name,Step,Expected result\n{steps}",
            "one.md": "---\ntags: [a]\n---\nPrecondition: It is day\n\n1. Type ${nobody} into Name",
            "broken.json": "{",
            "picture.png": b"",
        }
    )
    plan = CliRunner().invoke(cli, ["check", "--json"]).stdout
    with no_other_devices(Phone()) as env:
        platforms = ["--platform=android", "--platform=ios"]
        devices = CliRunner().invoke(cli, ["devices", "--json", *platforms], env=env).stdout

    facts = *shape_of(json.loads(plan), "check"), *shape_of(json.loads(devices), "devices")
    pinned("json.txt", facts)


@pytest.mark.parametrize(
    ("raised", "status"),
    [
        (UsageError("No."), 2),
        (click.BadParameter("No."), 2),
        (TaskwalkError("No."), 3),
        (ZeroDivisionError(), 3),
        (KeyboardInterrupt(), 130),
        (click.Abort(), 130),
    ],
    ids=repr,
)
def test_only_a_failed_test_exits_with_1(monkeypatch, raised, status):
    def broken(**_):
        raise raised

    monkeypatch.setattr(cli.commands["check"], "callback", broken)

    assert CliRunner().invoke(cli, ["check"]).exit_code == status
