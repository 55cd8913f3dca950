import os
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from taskwalk.cli import cli
from taskwalk.cli.aliases import ALIASES, VALUE, environment_of, rewrite
from taskwalk.plan.layers import project_settings, read_environment

# For each flag: what comes with it, the command that gets it, and what that command then sees.
ROWS = {
    "-t": ("{} a.yaml", "run", {"paths": (Path("a.yaml"),)}),
    "-c": ("{0} 'Go back' {0} -x", "do", {"sentences": ("Go back", "-x")}),
    "-D": ("-c x {} R58M", "do", {"device": "R58M", "platform setting": "android"}),
    "-o": ("{} out.json", "run", {"output": Path("out.json")}),
    "--list-devices": ("{} -d", "devices", {}),
    "--setup-env": ("{}", "configure", {}),
    "--validate-env": ("{} -D R58M", "doctor", {"device": "R58M"}),
    "--serve": ("{} -d", "serve", {}),
    "--legacy": ("{}", "run", {"model setting": "uitars:doubao-1-5-ui-tars-250428"}),
    "--reasoning-effort": ("{}=high", "run", {"reasoning_effort setting": "high"}),
    "--no-history": ("-c x {}", "do", {"step_history setting": "none"}),
    "-d": ("{}", "run", {"debug": True}),
    "--device": ("-t a.yaml {} R58M", "run", {"devices": ("R58M",)}),
    "--output": ("-c x {} out.json", "do", {"output": Path("out.json")}),
    "--host": ("{} 127.0.0.2 --serve", "serve", {"host": "127.0.0.2"}),
    "--port": ("--serve {}=8123", "serve", {"port": 8123}),
    "--log-level": ("{} warning", "run", {"log_level": "warning"}),
    "--debug": ("shell {}", "shell", {"debug": True}),
    "-i": ("{} a.dcua", "run", {"paths": (Path("a.dcua"),)}),
    "--avd": ("{} Pixel_7 -i a.dcua", "run", {"avd": "Pixel_7"}),
    "--record": ("-i a.dcua {}", "run", {"record": True}),
    "--cache-strategy": ("tasks {} execute", "run", {"cache_strategy": "execute"}),
    "--cache-dir": ("{} .askui_cache", "run", {"cache_dir": ".askui_cache"}),
}


@pytest.fixture(autouse=True)
def in_a_project(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    monkeypatch.delenv("UIZ_DEVICE_PLATFORM", raising=False)


def understood(line):
    """The command, with its parameters and the project's settings."""
    rewritten = rewrite(shlex.split(line), cli.commands)
    name, *arguments = rewritten.arguments
    with environment_of(rewritten):
        settings = project_settings(Path.cwd(), {}, read_environment(Path.cwd()))
    parameters = cli.commands[name].make_context(name, arguments).params
    return name, parameters | {f"{key} setting": value for key, value in settings}


@pytest.mark.parametrize(
    ("row", "flag"), [(alias.flags[0], flag) for alias in ALIASES for flag in alias.flags]
)
def test_each_flag_reaches_its_command(row, flag):
    line, command, wanted = ROWS[row]
    before = dict(os.environ)

    name, seen = understood(line.format(flag))

    assert (name, {key: seen[key] for key in wanted}) == (command, wanted)
    assert os.environ == before


def test_a_value_or_a_commands_own_flag_is_not_rewritten():
    assert understood("-k -t")[1]["keyword"] == "-t"
    assert understood("-- -d")[1]["paths"] == (Path("-d"),)
    assert understood("export a.md -o -")[1]["output"] == Path("-")


def test_a_platform_that_is_set_beats_the_one_that_a_device_implies(project):
    project.write({"/.env": "UIZ_DEVICE_PLATFORM=ios"})

    assert understood("-D 0008")[1]["platform setting"] == "ios"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("-t a.yaml -c x", "-t and -c ask for different things"),
        ("-t", "-t needs a value"),
        ("--legacy=no", "takes no value"),
        ("--reasoning-effort most -c x", "low"),
    ],
)
def test_wrong_usage_is_explained(line, said):
    done = CliRunner().invoke(cli, shlex.split(line))

    assert (done.exit_code, said in done.output) == (2, True), done.output


def row_of(alias):
    value = f" {alias.value}" if alias.value else ""
    words = " ".join(filter(None, (alias.command, *alias.becomes))).replace(VALUE, alias.value)
    means = [f"`{words}`"] * bool(words)
    means += [f"`{name}={one.format(alias.value)}`" for name, one in alias.sets.items()]
    means += [f"`{name}={one}` unless that is set" for name, one in alias.unless_set.items()]
    flags = ", ".join(f"`{flag}{value}`" for flag in alias.flags)
    return f"| {flags} | {alias.tool} | {', and '.join(means) or 'the same'} |"


def test_the_docs_table_is_made_from_the_aliases():
    path = Path(__file__).parents[2] / "docs/other-tools.md"
    table = "\n".join(["| Flag | From | Is read as |", "|---|---|---|", *map(row_of, ALIASES)])
    written = path.read_text("utf-8")
    if os.environ.get("UPDATE_DOCS"):
        part = r"(?s)(<!-- flags -->\n).*?(<!-- end -->)"
        path.write_text(written := re.sub(part, rf"\1{table}\n\2", written), "utf-8")

    assert table in written
