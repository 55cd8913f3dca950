import os
import shutil
import sys

import psutil
import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

from agent.model_servers import KEY, PROVIDERS, Fault, ModelServer
from taskwalk.cli.doctor import doctor
from taskwalk.screens.browser import install, locate

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")

APT_UPDATE = "apt-get -o=DPkg::Lock::Timeout=120 update"
APT_INSTALL = (
    "apt-get -o=DPkg::Lock::Timeout=120 install -y --no-install-recommends "
    "chromium fonts-liberation libatomic1"
)
APT_SHELL = APT_INSTALL.partition("chromium")[0] + "chromium-headless-shell"


class Computer:
    """A computer whose PATH holds only stand-ins, which note how they were called."""

    def __init__(self, folder):
        self.bin = folder / "bin"
        self.bin.mkdir()
        self.log = folder / "calls"
        self.log.touch()
        self.real_path = os.environ["PATH"]
        (self.bin / "env").symlink_to(shutil.which("env"))

    def program(self, name, script=""):
        (self.bin / name).write_text(f"#!/bin/sh\nPATH='{self.bin}:{self.real_path}'\n{script}\n")
        (self.bin / name).chmod(0o755)

    def installer(self, name, script=""):
        self.program(name, f"echo {name} \"$@\" >> '{self.log}'\n{script}")

    def installs_chromium(self, name):
        self.program("packaged")
        self.installer(name, f"cp '{self.bin}/packaged' '{self.bin}/chromium'")

    @property
    def calls(self):
        return self.log.read_text().splitlines()


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def real_browser():
    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
    return locate.find_browser(os.environ.get("TASKWALK_BROWSER_PATH"), own)


@pytest.fixture
def computer(tmp_path, monkeypatch):
    """No browser, a download that fails, and root."""
    computer = Computer(tmp_path)
    computer.installer("download", "echo 'Error: no route'; echo '    at node.js:1'; exit 1")
    monkeypatch.setenv("PATH", str(computer.bin))
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "downloads"))
    monkeypatch.delenv("TASKWALK_BROWSER_PATH", raising=False)
    monkeypatch.setattr(locate, "_usual_places", tuple)
    monkeypatch.setattr(install, "DOWNLOAD", ("download",))
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    return computer


@pytest.fixture
def unlaunched(monkeypatch):
    """Takes any browser that is found as working, to test the rest without a real one."""
    monkeypatch.setattr(
        install, "try_browser", lambda given: locate.find_browser(given.browser_path, "own")
    )


def run_doctor(*arguments):
    return CliRunner().invoke(doctor, arguments, catch_exceptions=False)


def problems(result):
    lines = result.output.splitlines()
    return [line.split()[1] for line in lines if line.startswith("problem")]


@pytest.mark.browser
def test_a_healthy_computer_is_ready_and_nothing_is_left_in_the_project(project):
    result = run_doctor()

    assert result.exit_code == 0, result.output
    assert "Browser    version " in result.output
    assert list(project.iterdir()) == []


@pytest.mark.browser
def test_a_browser_that_does_not_start_is_a_problem_told_in_its_own_words(computer):
    computer.program("chromium", "echo 'libnss3.so: cannot open' >&2; exit 127")

    result = run_doctor()

    assert (result.exit_code, problems(result)) == (3, ["Browser"])
    assert "chromium does not start" in result.output
    assert "libnss3.so: cannot open" in result.output


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a virtual display")
def test_a_virtual_display_is_installed_only_when_asked(computer, monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    computer.installer("apt-get")

    assert "doctor --install" in run_doctor("--platform", "desktop").output
    assert computer.calls == []
    result = run_doctor("--platform", "desktop", "--install")

    assert computer.calls[-1].endswith("xvfb dbus at-spi2-core openbox")
    assert (result.exit_code, problems(result)) == (3, ["Desktop"])


@pytest.mark.browser
def test_a_browser_that_does_not_start_is_repaired_and_then_launched(real_browser, computer):
    computer.program("chromium", "exit 127")
    computer.installer("download")
    computer.installs_chromium("apt-get")
    computer.program("packaged", f"exec '{real_browser}' \"$@\"")

    result = run_doctor("--install")

    assert result.exit_code == 0, result.output
    assert computer.calls == ["download chromium", APT_UPDATE, APT_INSTALL, APT_SHELL]
    assert f"at {computer.bin / 'chromium'}" in result.output


@pytest.mark.usefixtures("unlaunched")
class TestChecks:
    def test_no_browser_is_a_problem_and_nothing_is_installed_unasked(self, computer):
        computer.installs_chromium("apt-get")

        result = run_doctor()

        assert (result.exit_code, problems(result)) == (3, ["Browser"])
        assert "taskwalk doctor --install" in result.output
        assert computer.calls == []

    def test_wrong_settings_are_a_problem_and_the_rest_is_still_checked(self, computer, project):
        computer.program("chromium")
        (project / "taskwalk.toml").write_text("timeuot = 3\n")

        result = run_doctor()

        assert (result.exit_code, problems(result)) == (3, ["Settings"])
        assert "timeuot" in result.output
        assert str(computer.bin / "chromium") in result.output

    def test_a_workspace_that_cannot_be_written_to_is_a_problem(self, computer, project):
        computer.program("chromium")
        (project / "agent_workspace").write_text("a file")

        result = run_doctor()

        assert (result.exit_code, problems(result)) == (3, ["Workspace"])
        assert run_doctor("--workspace", "not/made/yet").exit_code == 0


@pytest.mark.usefixtures("unlaunched")
class TestModel:
    @pytest.fixture(autouse=True)
    def browser(self, computer):
        computer.program("chromium")

    def run_against(self, project, provider, answer):
        with ModelServer(provider, lambda seen: answer) as server:
            lines = {**server.env, "TASKWALK_MODEL": server.model}.items()
            (project / ".env").write_text("".join(f"{name}={value}\n" for name, value in lines))
            return server, run_doctor()

    def test_having_none_is_fine(self):
        result = run_doctor()

        assert result.exit_code == 0
        assert "Model      none is set up" in result.output

    @pytest.mark.parametrize("provider", PROVIDERS)
    def test_it_is_tried_with_one_small_call(self, project, provider):
        server, result = self.run_against(project, provider, "OK")

        assert result.exit_code == 0, result.output
        assert f"{server.model} answers" in result.output
        assert [len(seen.all_text) < 100 for seen in server.requests] == [True]

    def test_a_refused_key_is_a_problem_that_does_not_show_it(self, project):
        _, result = self.run_against(project, "anthropic", Fault(401))

        assert (result.exit_code, problems(result)) == (3, ["Model"])
        assert "taskwalk configure" in result.output
        assert KEY not in result.output

    def test_a_model_without_its_key_is_a_problem(self, project):
        (project / "taskwalk.toml").write_text('model = "openai:gpt-5.4"\n')

        result = run_doctor()

        assert problems(result) == ["Model"]
        assert "OPENAI_API_KEY is not set" in result.output


@pytest.mark.usefixtures("unlaunched")
class TestInstall:
    def test_nothing_is_installed_where_a_browser_works(self, computer):
        computer.program("google-chrome")

        assert run_doctor("--install").exit_code == 0
        assert computer.calls == []

    def test_nothing_is_installed_where_the_setting_is_what_is_wrong(self, computer, project):
        (project / "taskwalk.toml").write_text('browser_path = "netscape"\n')

        result = run_doctor("--install")

        assert (result.exit_code, computer.calls) == (3, [])
        assert "browser_path" in result.output

    def test_the_download_comes_first_and_is_enough(self, computer):
        computer.installs_chromium("download")
        computer.installer("apt-get")

        assert run_doctor("--install").exit_code == 0
        assert computer.calls == ["download chromium"]

    def test_a_failed_download_takes_one_line_and_the_package_follows(self, computer):
        computer.installs_chromium("apt-get")

        result = run_doctor("--install")

        assert result.exit_code == 0
        assert computer.calls == ["download chromium", APT_UPDATE, APT_INSTALL, APT_SHELL]
        assert "The download failed: no route" in result.output
        assert "node.js" not in result.output

    def test_a_download_that_hangs_is_ended_with_its_children(self, computer, monkeypatch, project):
        computer.installer("download", "sleep 60 & echo $! > child; wait")
        computer.installs_chromium("apt-get")
        monkeypatch.setattr(install, "DOWNLOAD_SECONDS", 2)

        result = run_doctor("--install")

        assert result.exit_code == 0
        assert "did not finish in 2 seconds" in result.output
        child = int((project / "child").read_text())
        assert not psutil.pid_exists(child) or psutil.Process(child).status() == "zombie"

    def test_an_ordinary_user_goes_through_sudo_without_a_prompt(self, computer, monkeypatch):
        monkeypatch.setattr(os, "geteuid", lambda: 1000)
        computer.installer("sudo", 'shift; exec "$@"')
        computer.installs_chromium("apt-get")

        assert run_doctor("--install").exit_code == 0
        assert computer.calls[-4:-2] == [
            f"sudo -n env DEBIAN_FRONTEND=noninteractive {APT_INSTALL}",
            APT_INSTALL,
        ]

    def test_without_root_or_sudo_it_says_what_to_run(self, computer, monkeypatch):
        monkeypatch.setattr(os, "geteuid", lambda: 1000)
        computer.installs_chromium("apt-get")

        result = run_doctor("--install")

        assert (result.exit_code, computer.calls) == (3, ["download chromium"])
        assert "apt-get install chromium" in result.output

    def test_a_package_that_fails_is_told_in_the_words_of_apt(self, computer):
        computer.installer("apt-get", "echo 'E: Unable to locate package chromium'; exit 100")

        result = run_doctor("--install")

        assert result.exit_code == 3
        assert "Unable to locate package chromium" in result.output

    @pytest.mark.parametrize(("system", "advice"), [("linux", "dnf"), ("darwin", "brew")])
    def test_other_systems_get_advice(self, computer, monkeypatch, system, advice):
        monkeypatch.setattr(sys, "platform", system)

        result = run_doctor("--install")

        assert result.exit_code == 3
        assert f"{advice} install" in result.output
