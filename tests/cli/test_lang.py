import json
import re

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

from taskwalk.cli import cli


@pytest.fixture
def taskwalk(project, monkeypatch):
    project.write({"pay.md": '1. Click "Pay"\n'})
    monkeypatch.chdir(project.folder)
    return lambda *words, **options: CliRunner(**options).invoke(cli, words)


@pytest.mark.parametrize("name", cli.commands)
def test_every_command_refuses_a_language_that_it_lacks(taskwalk, name):
    done = taskwalk(name, "--lang", "fr")
    assert done.exit_code == 2
    assert 'no language "fr". Write en or zh.' in done.output


def test_the_flag_may_stand_before_the_command_and_holds_for_errors(taskwalk):
    assert taskwalk("--lang", "zh", "check", "nope").output == "错误：nope 不存在。\n"
    assert taskwalk("check", "nope").output == "Error: nope does not exist.\n"


def test_the_setting_holds_unless_the_flag_or_the_console_says_otherwise(taskwalk, project):
    project.write({"/taskwalk.toml": 'lang = "zh"'})
    assert "任务：1 个。" in taskwalk("check").output
    assert "Tasks: 1." in taskwalk("check", "--lang", "en").output
    assert "Tasks: 1." in taskwalk("check", charset="cp1252").output


def test_a_wrong_setting_is_named(taskwalk, project):
    project.write({"/taskwalk.toml": 'lang = "fr"'})
    done = taskwalk("check")
    assert done.exit_code == 2
    assert "taskwalk.toml" in done.output
    assert "en or zh" in done.output


def test_the_plan_as_json_is_the_same_in_every_language(taskwalk):
    plans = [json.loads(taskwalk("check", "--json", "--lang", one).output) for one in ("en", "zh")]
    assert plans[0] == plans[1]


@pytest.mark.parametrize("command", [(), *((name,) for name in cli.commands)])
def test_help_is_translated_and_fits_the_terminal(taskwalk, command):
    shown = taskwalk(*command, "--help", "--lang", "zh").output
    assert shown.startswith("用法：")
    assert not re.search(r"\b(the|of|and|default)\b", shown)
    assert max(map(cell_len, shown.splitlines())) <= 80
