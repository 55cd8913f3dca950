import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from taskwalk.cli import cli
from taskwalk.plan.layers import read_environment, user_env_file

KEY, URL = "OPENAI_API_KEY", "OPENAI_BASE_URL"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    return folder


def configure(*answers):
    return CliRunner().invoke(cli, ["configure"], input="\n".join(answers) + "\n")


def test_piped_answers_are_saved_privately_and_the_key_is_not_shown(project):
    command = [sys.executable, "-m", "taskwalk", "configure"]
    done = subprocess.run(command, input="\n\nsk-secret\n\n\n", capture_output=True, text=True)

    assert done.returncode == 0, done.stderr
    assert "sk-secret" not in done.stdout + done.stderr
    assert (project / ".env").read_text() == (
        "TASKWALK_MODEL=anthropic:claude-sonnet-4-6\nANTHROPIC_API_KEY=sk-secret\n"
    )
    assert os.name == "nt" or (project / ".env").stat().st_mode & 0o777 == 0o600
    assert (project / ".gitignore").read_text() == ".env\n"


def test_other_lines_stay_and_the_last_models_key_goes(project):
    (project / ".env").write_text(f"# Mine\n\nexport {KEY}=old\nNOTE='two\nlines'")
    (project / ".gitignore").write_text("build")

    for _ in range(2):
        result = configure("compatible", "qwen3:8b", "", "localhost", "http://a.test/v1", "")

    assert "Write an address" in result.output
    assert (project / ".env").read_text() == (
        f"# Mine\n\nNOTE='two\nlines'\nTASKWALK_MODEL=compatible:qwen3:8b\n{URL}=http://a.test/v1\n"
    )
    assert (project / ".gitignore").read_text() == "build\n.env\n"


def test_a_users_model_applies_where_the_project_names_none(project):
    configure("openai", "", r"a'b\#c", "", "user")

    assert list(project.iterdir()) == []
    assert read_environment(project)[KEY] == r"a'b\#c"
    (project / ".env").write_text("TASKWALK_MODEL=openai:other\n")
    assert read_environment(project)["TASKWALK_MODEL"] == "openai:other"


@pytest.mark.parametrize(
    ("line", "pair"),
    [
        (f"{URL}=http://theirs.test", (None, "http://theirs.test")),
        (f"{KEY}=theirs", ("theirs", None)),
        (f"{URL}=http://mine.test", ("mine", "http://mine.test")),
    ],
)
def test_a_users_key_and_address_are_never_mixed_with_a_projects(project, line, pair):
    configure("compatible", "x", "mine", "http://mine.test", "user")
    (project / ".env").write_text(line)

    environ = read_environment(project)

    assert (environ.get(KEY), environ.get(URL)) == pair


def test_a_variable_that_would_win_is_pointed_out(monkeypatch):
    monkeypatch.setenv(KEY, "another")

    assert f"{KEY} is also set in the environment" in configure("openai", "", "k", "", "").output


def test_answers_that_run_out_save_nothing(project):
    assert configure("openai").exit_code == 130
    assert list(project.iterdir()) == []
    assert not user_env_file().exists()


def test_a_broken_file_is_left_alone(project):
    (project / ".env").write_text("A='open\n")

    result = configure("", "", "k", "", "")

    assert (result.exit_code, (project / ".env").read_text()) == (2, "A='open\n")


def test_a_folder_in_the_way_is_explained(project):
    (project / ".env").mkdir()

    result = configure("", "", "k", "", "")

    assert result.exit_code == 3
    assert "Can't save to .env" in result.output


def test_another_secret_keeps_its_very_characters(project):
    (project / ".env").write_text("PASSWORD=cafe\u0301\n", "utf-8")

    configure("openai", "", "sk-1", "", "")

    assert read_environment(project)["PASSWORD"] == "cafe\u0301"


@pytest.mark.parametrize(
    ("ignored", "is_added"),
    [(".env/\n", True), (".env*\n!.env\n", True), ("**/.env\r\n", False), ("\ufeff.env\n", False)],
)
def test_the_key_is_kept_out_of_git_unless_it_is_already(project, ignored, is_added):
    (project / ".gitignore").write_bytes(ignored.encode())

    configure("openai", "", "sk-1", "", "")

    assert (project / ".gitignore").read_bytes().decode() == ignored + ".env\n" * is_added
