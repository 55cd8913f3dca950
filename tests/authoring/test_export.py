import ast
import json
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from agent.scripted import shop
from projects import rules
from taskwalk.cli import cli
from taskwalk.language.printer import sentence
from taskwalk.plan.build import build_plan
from taskwalk.plan.model import Step
from taskwalk.recordings.model import Part
from taskwalk.running.learning.notebook import Notebook
from taskwalk.ui.actions import AskModel

CASES = """\
    ID,Title,Test data,Step,Expected result
    TC-1,One mug,Thing: Mug,Buy ${Thing},"The ""Cart"" list contains ""Mug""\"
    ,,,(optional) Click "Accept",
    ,,,Get another one,The sum is right
    ,,,Type "${secret:DOOR}" into Item,
    TC-2,One cup,Thing: Cup,Buy ${Thing},"The ""Cart"" list contains ""Cup""\"
"""


def record(project, name, action, expected, *parts):
    """As a run with a model would have left it."""
    task = next(
        t for t in build_plan([], project=project.folder, environ={}).items() if t.id == name
    )
    notebook = Notebook(task, project.folder, str, can_record=True)
    notebook.page(Step(action, expected)).kept += [Part(**part) for part in parts]
    notebook.save()


@pytest.fixture
def export(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    monkeypatch.setenv("DOOR", "tulip-Sky-77")
    return lambda *arguments: CliRunner().invoke(cli, ["export", *arguments])


def run_pytest(folder):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider"]
    env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "COLUMNS": "300"}
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, env=env).stdout


def calls(source):
    found = (one for one in ast.walk(ast.parse(source)) if isinstance(one, ast.Call))
    on_app = (one for one in found if ast.unparse(one.func).startswith("app."))
    ordered = sorted(on_app, key=lambda one: one.lineno)
    return [(one.func.attr, *map(ast.literal_eval, one.args)) for one in ordered]


@pytest.mark.browser
def test_an_exported_task_fails_on_a_bug_exactly_where_the_task_does(project, app, export):
    project.write(
        {
            "rules.md": rules(url=app.url, timeout=1),
            "setup.txt": "Go to /mark/hello\nGo to /",
            "shop/teardown.txt": "Go to /mark/bye",
            "shop/phrases.md": '## Buy {it}\n1. Type "{it}" into Item\n2. Click "Add"',
            "shop/cart.csv": CASES,
        }
    )
    record(
        project,
        "shop/cart.csv#TC-1",
        "Get another one",
        "The sum is right",
        {"sentence": "Get another one", "do": ['Click the "Add" button']},
        {"sentence": "The sum is right", "claim": True, "checks": ['"Total" comes to 2 * 4']},
    )
    done = export("tasks/shop/cart.csv", "-o", "checks/test_cart.py")
    assert done.exit_code == 0, done.output
    source = (project.folder / "checks/test_cart.py").read_text("utf-8")

    checks = project.folder / "checks"
    app.pages["/"] = shop()
    runpy.run_path(str(checks / "test_cart.py"))["test_one_mug"]()
    assert app.marks == ["hello", "add", "add", "bye"]
    app.pages["/"] = shop(total="n * 4 - (n > 1)")
    output, task = run_pytest(checks), project.run("-k", "TC-1")["shop/cart.csv#TC-1"]

    failed = next(step for step in task["steps"] if step["outcome"] == "failed")
    assert (failed["number"], failed["how"]) == (3, "replay")
    assert "1 failed, 1 passed" in output
    assert f"StepFailure: {failed['reason']}" in output
    assert re.search(r"""(?m)^> +app.check\('"Total" comes to 2 \* 4'\)""", output)
    assert "# 3. Get another one\n        #    Expected: The sum is right\n" in source
    assert "${secret:DOOR}" in source
    assert "tulip" not in source


def test_a_step_with_no_recording_is_marked_and_kept(project, export):
    project.write({"a.md": "# A\nPrecondition: The shop is open\n\n1. Pay somehow\n2. Go back"})

    done = export("tasks/a.md", "-o", "-")

    assert calls(done.stdout) == [
        ("ensure", "The shop is open"),
        ("do", "Pay somehow"),
        ("do", "Go back"),
    ]
    assert re.search(r'# NEEDS A MODEL.*\n +app.do\("Pay somehow"\)', done.stdout)
    assert "Step 1 of a.md needs a model" in done.stderr


def test_a_recorded_precondition_acts_only_where_it_is_not_true(project, export):
    project.write({"a.md": "# A\nPrecondition: The cart is full\n\n1. Go back"})
    part = {"sentence": "The cart is full", "do": ['Click "Add"'], "checks": ['"Full" is shown']}
    record(project, "a.md", "The cart is full", "", part)

    source = export("tasks/a.md", "-o", "-").stdout

    assert calls(source)[0] == ("ensure", '"Full" is shown')
    assert """by=['Click "Add"']""" in source


@pytest.mark.browser
def test_a_test_is_not_green_where_a_run_is_red(project, app, export):
    app.pages["/"] = shop()
    known, false = rules(known_issue="T-1") + '1. "Tea" is shown', '"Nowhere" is shown'
    project.write(
        {
            "rules.md": rules(url=app.url, timeout=1),
            "a/setup.txt": false,
            "a/under_a_setup.md": known,
            "b/teardown.txt": false,
            "b/over_a_teardown.md": known,
            "excused.md": known,
            "unready.md": "Precondition: The cart is full\n\n1. Reload the page",
        }
    )
    part = {"sentence": "The cart is full", "do": [sentence(AskModel("Fill the cart"))]}
    record(project, "unready.md", "The cart is full", "", part | {"checks": [false]})
    assert export("tasks").exit_code == 0

    output = run_pytest(project.folder)

    assert "3 failed, 1 xfailed" in output
    assert re.search(r"test_under_a_setup - .*StepError: The setup", output)
    assert re.search(r"test_over_a_teardown - .*StepError", output)
    assert re.search(r"test_unready - .*StepError: .*needs a model", output)


def test_what_a_task_masks_is_left_out(project, export):
    steps = '1. Type "Sesame-77" into Code\n2. Type "${pin}" into Pin'
    project.write({"a.md": rules(mask=["Sesame-77"], vars={"pin": "Sesame-77"}) + steps})

    done = export("tasks/a.md", "-o", "-")

    assert "Sesame" not in done.output
    assert calls(done.stdout)[0] == ("do", 'Type "${secret:MASKED_1}" into Code')
    assert '"mask": ["${secret:MASKED_1}"], "vars": {"pin": "${secret:MASKED_1}"}' in done.stdout
    assert "Set MASKED_1" in done.stderr
    assert "a.md checks nothing" in done.stderr


def test_a_testers_text_stays_text(project, export):
    nasty = 'Type "\'\'\' \\N{x} \\"" {x} \u202e #" into Note'
    cases = [
        {"name": name, "data": {"My name": "O'Neil \"\\"}, "steps": [nasty]}
        for name in ('"""\nimport os # coding: x', "½ ²", "结账", "Same", "same")
    ]
    project.write({"a.json": json.dumps(cases).encode()})

    source = export("tasks/a.json", "-o", "-").stdout

    tests = [one.name for one in ast.parse(source).body if isinstance(one, ast.FunctionDef)][1:]
    assert len(set(tests)) == 5
    assert all(name.startswith("test_") for name in tests)
    assert calls(source) == [("do", nasty)] * 5
    assert repr("O'Neil \"\\") in source


def test_marks_own_settings_and_chains_come_along(project, export):
    project.write(
        {
            "rules.md": rules(never=["Wipe"], vars={"a": "1"}),
            "a.md": rules(skip="Not built") + "1. Go back",
            "b.md": rules(known_issue="T-1", never=["Pay"], timeout=9) + "1. Go back",
            "c/rules.md": rules(chain=True),
            "c/1.txt": "Go to /first",
            "c/2.txt": "Go to /second",
        }
    )

    source = export("tasks", "-o", "-").stdout

    assert '@pytest.mark.skip(reason="Not built")\ndef test_a' in source
    assert 'xfail(raises=taskwalk.StepFailure, reason="T-1")\ndef test_b' in source
    assert 'front_matter={"never": ["Pay"], "timeout": 9.0}' in source
    assert source.count("def test_") == 3
    chained = export("tasks/c/2.txt", "-o", "-").stdout
    assert calls(chained) == [("do", "Go to /first"), ("do", "Go to /second")]


def test_a_phrase_that_wraps_its_own_sentence_runs_once(project, export):
    phrases = '## Click "Save"\n1. Click "Save"\n2. Press Enter'
    project.write({"phrases.md": phrases, "a.txt": 'Click "Save"'})

    assert calls(export("tasks/a.txt", "-o", "-").stdout) == [("do", 'Click "Save"')]


def test_nothing_is_overwritten_or_written_from_a_broken_file(project, export):
    project.write({"a.txt": "Go back", "b.json": "{", "/test_a.py": "mine"})

    assert export("tasks/a.txt").exit_code == 2
    assert Path("test_a.py").read_text() == "mine"
    assert export("tasks/a.txt", "--force").exit_code == 0
    assert export("tasks/b.json").exit_code == 3
    assert not Path("test_b.py").exists()
