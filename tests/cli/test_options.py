from pathlib import Path

import pytest

from taskwalk import cli as program
from taskwalk.cli import cli, options


@pytest.mark.parametrize(("command", "name"), [("run", "paths"), ("report", "runs")])
def test_where_the_shell_expands_nothing_paths_are_expanded(project, monkeypatch, command, name):
    project.write({"a.md": "", "b.md": "", "[b].md": ""})
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(options, "_SHELL_EXPANDS", False)

    context = cli.commands[command].make_context("", ["tasks/?.md", "tasks/[b].md", "~/x", "no*"])

    wanted = "tasks/a.md", "tasks/b.md", "tasks/[b].md", Path.home() / "x", "no*"
    assert context.params[name] == tuple(map(Path, wanted))


def test_and_nothing_else_is(monkeypatch):
    asked = {}
    monkeypatch.setattr(program, "cli", lambda **given: asked.update(given))
    monkeypatch.setattr(program, "set_up_output", lambda: None)
    monkeypatch.setattr(program.gc, "set_threshold", lambda _: None)

    program.main()

    assert asked["windows_expand_args"] is False
