import os
import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

from taskwalk.bundled import starter_files

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[1]
STARTER = "taskwalk/_starter/"
PRIVATE = b"not for strangers"
STRAYS = (
    ".env",
    "taskwalk.toml",
    "agent_workspace/2026-01-01/results.json",
    "tasks/payroll/login.md",
    "recordings/payroll/login.md.yaml",
    "tasks/demo/.env",
    "tasks/demo/staging.env",
    "tasks/demo/shop/.env.local",
    "tasks/demo/agent_workspace/results.json",
    "helpers/.env",
    "helpers/tools/vault.py",
    "helpers/__pycache__/get_tools.cpython-311.pyc",
    "prompts/.env",
    "runner/taskwalk/.env",
    "runner/taskwalk/__pycache__/errors.cpython-311.pyc",
)


def run(*command, cwd):
    # With it, an installed taskwalk would run the checkout's code instead of its own.
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def copy_checkout(folder):
    """The working tree as it is now, committed or not, without what a team may have added."""
    for name in ("tasks/demo", "recordings/demo"):
        shutil.copytree(CHECKOUT / name, folder / name)
    for name in ("runner", "helpers", "prompts"):
        if (CHECKOUT / name).is_dir():
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(CHECKOUT / name, folder / name, ignore=ignore)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes"):
        shutil.copy(CHECKOUT / name, folder)
    return folder


@pytest.fixture(scope="module")
def littered(tmp_path_factory):
    folder = copy_checkout(tmp_path_factory.mktemp("checkout"))
    # The build's own rules must be enough, whatever a team does to this file.
    (folder / ".gitignore").unlink()
    for name in STRAYS:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(PRIVATE)
    return folder


@pytest.fixture(scope="module")
def built(littered, tmp_path_factory):
    """The sdist, and a wheel straight from the checkout."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--sdist", "--wheel", "--outdir", folder, cwd=littered)
    return next(folder.glob("*.tar.gz")), next(folder.glob("*.whl"))


def wheel_files(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pip_install(environment, *what):
    pip = (sys.executable, "-m", "pip", "--python", environment)
    run(*pip, "install", "--no-compile", "-c", CHECKOUT / "constraints.txt", *what, cwd=environment)


@pytest.fixture(scope="module")
def environment(built, tmp_path_factory):
    """A fresh virtual environment, with only what the wheel asks for."""
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=os.name != "nt")
    pip_install(folder, built[1])
    return folder


def install(environment, *what):
    """Puts this taskwalk in the place of the one that is there, and gives its program."""
    pip_install(environment, "--force-reinstall", "--no-deps", *what)
    return environment / ("Scripts" if os.name == "nt" else "bin") / "taskwalk"


def assert_a_new_project_passes(taskwalk, project, *paths):
    project.mkdir()
    run(taskwalk, "init", cwd=project)
    run(taskwalk, *paths, cwd=project)
    assert len(list(project.glob("agent_workspace/*/index.html"))) == 1
    assert (project / ".env.template").is_file()


def test_the_wheel_holds_the_package_the_starter_and_the_prompts_and_no_more(littered, built):
    def shipped(pattern, under):
        paths = (path for path in littered.glob(pattern) if path.is_file())
        return {p.relative_to(under).as_posix() for p in paths if p.read_bytes() != PRIVATE}

    starter = {*starter_files(), *shipped("prompts/**/*.md", littered)}
    package = shipped("runner/taskwalk/**/*", littered / "runner")
    names = {name for name in wheel_files(built[1]) if ".dist-info/" not in name}

    assert names == package | {STARTER + name for name in starter}
    assert {"helpers/tools/greeting_tool.py", "tasks/demo/shop/checkout.pdf"} <= starter


def test_the_sdist_holds_no_stray_file(built):
    with tarfile.open(built[0]) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}

    assert {"LICENSE", "tasks/demo/rules.md"} <= names
    assert names.isdisjoint(STRAYS)


def test_the_sdist_builds_the_same_wheel(built, tmp_path):
    sdist, wheel = built

    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-cache-dir", sdist, cwd=tmp_path)

    assert wheel_files(tmp_path / wheel.name) == wheel_files(wheel)


@pytest.mark.browser
def test_installed_from_a_wheel_a_new_project_passes(built, environment, tmp_path):
    taskwalk = install(environment, built[1])

    assert_a_new_project_passes(taskwalk, tmp_path / "project")


@pytest.mark.browser
def test_installed_from_a_git_url_a_new_project_passes(environment, tmp_path):
    repository = copy_checkout(tmp_path / "repository")
    git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.com")
    run(*git, "init", cwd=repository)
    run(*git, "add", ".", cwd=repository)
    run(*git, "commit", "--no-gpg-sign", "-m", "The working tree", cwd=repository)

    taskwalk = install(environment, f"git+{repository.as_uri()}")

    # The PDF is what git's line endings could spoil, and the words need their recordings.
    some = ("tasks/demo/shop/checkout.pdf", "tasks/demo/words/do_a_sum.csv")
    assert_a_new_project_passes(taskwalk, tmp_path / "project", *some)


def test_an_editable_install_starts_projects_from_the_checkout_as_it_is_now(environment, tmp_path):
    checkout = copy_checkout(tmp_path / "checkout")
    taskwalk = install(environment, "--editable", checkout)
    (checkout / "tasks/demo/rules.md").write_text("Changed since the install.")

    run(taskwalk, "init", "project", cwd=tmp_path)

    assert (tmp_path / "project/tasks/demo/rules.md").read_text() == "Changed since the install."
    assert list(environment.rglob("_starter")) == []
