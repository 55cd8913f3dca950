import subprocess
from importlib import import_module

import pytest
from click.testing import CliRunner

from taskwalk.cli import cli
from taskwalk.recordings.model import Entry, Part, Recording
from taskwalk.recordings.store import load, propose, save


def entry(action, *do, **fields):
    return Entry(platform="browser", action=action, parts=(Part(sentence=action, do=do, **fields),))


OLD = entry("Pay", 'Click "Cart"', 'Click "Pay"')
NEW = entry("Pay", 'Click "Cart"', 'Click "Pay now"', checks=("Paid",), chosen=("Paid",))
OTHER = entry("Leave", 'Click "Log out"')
LITERAL = entry('Click "Save"', 'Click "Store\x1b[2J\n+ forged"')


@pytest.fixture
def path(project):
    path = project.folder / "recordings" / "shop" / "pay.md.yaml"
    save(path, Recording(task="shop/pay.md", steps=(OLD, OTHER)))
    propose(path, [NEW, LITERAL], "shop/pay.md")
    return path


def review(project, *arguments):
    return project.finish(project.start("review", *arguments, stdin=subprocess.DEVNULL))


def waiting(path):
    proposal = load(path.with_name("pay.md.healed.yaml"))
    return proposal.steps if proposal else ()


def test_without_a_terminal_it_shows_old_and_new_and_changes_nothing(project, path):
    run = review(project)
    assert run.status == 0
    assert (
        '  Step:     Pay\n    Click "Cart"\n  - Click "Pay"\n  + Click "Pay now"\n'
        "  + Paid  (wording chosen by the model)\n"
    ) in run.output
    assert '  - Click "Save"\n  + Click "Store␛[2J + forged"\n' in run.output
    assert "2 healed steps: 2 left." in run.output
    assert (load(path).steps, waiting(path)) == ((OLD, OTHER), (NEW, LITERAL))


@pytest.mark.parametrize(
    ("flag", "steps"), [("--accept", (NEW, OTHER, LITERAL)), ("--reject", (OLD, OTHER))]
)
def test_a_flag_decides_for_all(project, path, flag, steps):
    assert review(project, flag).status == 0
    assert (load(path).steps, waiting(path)) == (steps, ())


def test_on_a_terminal_it_asks_about_each_step(project, path, monkeypatch):
    monkeypatch.chdir(project.folder)
    monkeypatch.setattr(import_module("taskwalk.cli.review"), "is_attended", lambda: True)

    assert "1 accepted, 1 left" in CliRunner().invoke(cli, "review", input="what\na\n\n").output
    assert (load(path).steps, waiting(path)) == ((NEW, OTHER), (LITERAL,))


def test_the_folder_comes_from_the_settings_and_a_keyword_chooses(project, path):
    project.write({"/taskwalk.toml": 'cache_dir = "kept"'})
    for name in ("a.md", "b.md"):
        propose(project.folder / "kept" / f"{name}.yaml", [NEW], name)
    review(project, "--accept", "-k", "A.MD")
    names = sorted(file.name for file in (project.folder / "kept").iterdir())
    assert names == ["a.md.yaml", "b.md.healed.yaml"]


def test_a_damaged_proposal_does_not_hold_up_the_others(project, path):
    project.write({"/recordings/a.md.healed.yaml": "<<<<<<< HEAD"})
    run = review(project, "--accept")
    assert run.status == 3
    assert "a.md.healed.yaml, line 1: a merge conflict" in run.output
    assert NEW in load(path).steps


@pytest.mark.parametrize("arguments", [("--accept", "--reject"), ("--cache-dir", "nowhere")])
def test_wrong_usage_changes_nothing(project, path, arguments):
    assert review(project, *arguments).status == 2
    assert waiting(path) == (NEW, LITERAL)
