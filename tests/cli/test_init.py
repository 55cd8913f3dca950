import re
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

from taskwalk import bundled
from taskwalk.cli.init import init
from taskwalk.errors import TaskwalkError, UsageError
from taskwalk.settings import Settings

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


def run_init(*arguments):
    result = CliRunner().invoke(init, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def write(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("ours\n")


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_it_writes_the_demo_and_the_example_tool_as_they_are_in_the_checkout(project):
    output = run_init()

    written = contents(project)
    for name in (
        "tasks/demo/rules.md",
        "tasks/demo/_site/index.html",
        "tasks/demo/shop/checkout.pdf",
        "helpers/get_tools.py",
        ".env.template",
        "helpers/tools/greeting_tool.py",
    ):
        assert written[name] == (CHECKOUT / name).read_bytes()
    assert {".env", "agent_workspace/"} <= set(written[".gitignore"].decode().splitlines())
    assert "Wrote tasks/" in output
    assert "Kept" not in output
    # Each can be pasted into any shell as it stands.
    assert re.findall(r"^  (.*)", output, re.MULTILINE) == [
        "taskwalk doctor --install",
        "taskwalk",
        "taskwalk --var bug=on",
        "taskwalk check",
    ]


def test_it_makes_the_folder_and_says_how_to_get_there(project):
    output = run_init("qa/night runs")

    assert (project / "qa/night runs/taskwalk.toml").is_file()
    assert re.search(r"""cd ['"]qa.night runs['"]""", output)


def test_the_settings_file_sets_nothing_and_its_examples_are_real_settings(project):
    run_init()

    text = (project / "taskwalk.toml").read_text()
    examples = tomllib.loads("\n".join(re.findall(r"^# (\w+ = .*|\[\w+\])$", text, re.MULTILINE)))
    assert tomllib.loads(text) == {"format": 1}
    assert Settings(**examples).vars == {"customer": "Ada"}


def test_it_keeps_files_that_are_there_and_adds_the_rest(project):
    write(project, "taskwalk.toml", "tasks/demo/rules.md")

    output = run_init()

    assert (project / "taskwalk.toml").read_text() == "ours\n"
    assert (project / "tasks/demo/rules.md").read_text() == "ours\n"
    assert (project / "tasks/demo/setup.md").is_file()
    assert "Kept  taskwalk.toml" in output
    assert "Kept  tasks/ (1 file)" in output


def test_a_second_time_changes_nothing(project):
    run_init()
    before = contents(project)

    output = run_init()

    assert contents(project) == before
    assert "Wrote" not in output
    assert "to .gitignore" not in output


def test_it_does_not_write_through_a_dangling_link(project, tmp_path):
    (project / "taskwalk.toml").symlink_to(tmp_path / "elsewhere.toml")

    assert "Kept  taskwalk.toml" in run_init()
    assert not (tmp_path / "elsewhere.toml").exists()


def test_it_says_what_a_kept_gitignore_lacks(project):
    (project / ".gitignore").write_text("/agent_workspace/*\n.env/\n")

    assert "Add .env to .gitignore" in run_init()


def test_a_file_where_a_folder_belongs_is_a_usage_error_that_names_it(project):
    write(project, "helpers")

    with pytest.raises(UsageError, match=r"Can't write helpers"):
        run_init()
    assert (project / "helpers").read_text() == "ours\n"


def test_a_teams_own_files_in_a_checkout_are_not_copied(project, tmp_path, monkeypatch):
    checkout = tmp_path / "checkout"
    shipped = ("tasks/demo/rules.md", "helpers/get_tools.py")
    write(checkout, *shipped, "tasks/payroll/login.md", "helpers/tools/vault.py")
    write(checkout, "tasks/demo/.env", "tasks/demo/staging.env", "tasks/demo/__pycache__/a.pyc")
    monkeypatch.setattr(bundled, "bundled_folder", lambda: checkout)

    run_init()

    assert set(contents(project)) == {*shipped, "taskwalk.toml", ".gitignore", ".env.template"}


def test_a_missing_demo_is_explained_and_nothing_is_written(project, tmp_path, monkeypatch):
    monkeypatch.setattr(bundled, "bundled_folder", lambda: tmp_path / "gone")

    with pytest.raises(TaskwalkError, match="The demo is missing"):
        run_init()
    assert contents(project) == {}
