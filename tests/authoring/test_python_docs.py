"""The examples in docs/reference/python.md run as they are written, on the demo."""

import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import taskwalk
from taskwalk.cli import cli

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/reference/python.md").read_text("utf-8")
*EXAMPLES, EXPORTED = re.findall(r"(?s)```python\n(.*?)```", PAGE)


@pytest.fixture(autouse=True)
def demo(tmp_path, monkeypatch):
    for name in ("tasks/demo", "recordings/demo", "helpers"):
        shutil.copytree(ROOT / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)


@pytest.mark.browser
@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_runs(example):
    assert "assert " in example or "app.check" in example
    exec(example, {})


def test_the_exported_example_is_what_export_writes():
    [task] = re.findall(r"(?m)^taskwalk export (\S+)$", PAGE)

    assert EXPORTED in CliRunner().invoke(cli, ["export", task, "-o", "-"]).stdout


@pytest.mark.parametrize("name", taskwalk.__all__)
def test_every_public_name_is_there_and_documented(name):
    assert getattr(taskwalk, name).__name__ == name
    assert re.search(rf"`{name}\b", PAGE)
