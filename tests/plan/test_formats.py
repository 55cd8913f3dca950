"""A format takes one new module and one line of a table."""

import sys
from pathlib import Path

import pytest

from taskwalk.plan import readers

READER = """
from taskwalk.plan.model import Step
from taskwalk.plan.readers.case import Case

def read_cases(data, reading):
    title, *steps = data.decode().split(";")
    return [Case(title=title, steps=[Step(step) for step in steps])]
"""


@pytest.fixture
def semicolons(tmp_path, write, monkeypatch):
    write({"more/semicolons.py": READER})
    monkeypatch.setattr(readers, "__path__", [*readers.__path__, str(tmp_path / "more")])
    monkeypatch.setitem(readers.FORMATS, ".semi", "semicolons")
    yield
    sys.modules.pop("taskwalk.plan.readers.semicolons", None)


def test_a_reader_of_cases_alone_serves_every_kind_of_file(semicolons, items):
    files = {
        "rules.semi": "---\nnever: Pay\n---\nBe quick.",
        "phrases.semi": "Log in;Open /login",
        "setup.semi": "Prepare;Log in",
        "a.semi": "Buy;Open /shop;Go back",
    }
    setup, task = items(files).values()
    assert (setup.kind, task.title, len(task.steps)) == ("setup", "Buy", 2)
    assert (task.settings.never, task.rules) == (("Pay",), ("Be quick.",))
    assert [phrase.wording for phrase in task.phrases] == ["Log in"]


@pytest.mark.parametrize("suffix", readers.FORMATS)
def test_every_format_is_in_the_docs(suffix):
    assert f"`{suffix}`" in (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8")


def test_a_readers_own_fault_costs_only_its_file(semicolons, items, faults_raise):
    faults_raise.undo()
    broken, sound = items({"a.semi": b"hunter2\xff", "b.md": "Pay"}).values()
    assert "UnicodeDecodeError in semicolons.py" in broken.problem
    assert (sound.problem, len(sound.steps)) == ("", 1)
