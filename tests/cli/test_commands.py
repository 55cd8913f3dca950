"""What scripts rely on: the commands' exit statuses, their files and their JSON."""

import json
import subprocess
import sys

import pytest
from PIL import Image

import taskwalk
from projects import rules

HOSTILE = "<script>alert(1)</script>"


def test_help_imports_nothing_heavy():
    script = (
        "import sys; from taskwalk.cli import cli; cli(['--help'], standalone_mode=False); "
        "print({'playwright', 'pydantic', 'rich', 'PIL', 'jinja2'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)

    assert "doctor" in output
    assert output.endswith("set()\n")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["nowhere"], "nowhere"),
        (["a.txt"], 'a.txt"\n'),
        (["a.txt#2"], 'a.txt" -k "#2"'),
        (["check", "tasks/a.txt#TC-2"], 'a.txt" -k "#TC-2"'),
        (["b.txt#2"], "does not exist"),
        (["--var", "x"], "NAME=VALUE"),
        (["--timeout", "soon"], "timeout"),
        (["--platform", "toaster"], "platform"),
        (["-k", "nothing"], "no task"),
        (["report", "nowhere"], "Name a run's folder"),
    ],
)
def test_wrong_usage_exits_2_and_leaves_no_run(project, arguments, says):
    run = project.write({"a.txt": 'Click "Save"'}).run(*arguments)

    assert (run.status, run.folder) == (2, None)
    assert says in run.output


def test_check_tells_which_steps_need_a_model_and_what_can_not_be_read(project):
    files = {
        "a.txt": 'Click "Save"\nExpected: It works as it should\nPress Enter\nSpin',
        "phrases.md": "## Spin\n1. Turn\n\n## Turn\n1. Spin",
        "b.json": "{",
    }

    run = project.write(files).run("check", "--json")

    found = json.loads(run.output)
    assert [step["how"] for step in found["items"][0]["steps"][:2]] == ["model", "literal"]
    assert [problem["file"] for problem in found["problems"]] == ["b.json", "a.txt"]
    assert "circle" in found["problems"][1]["message"]
    assert str(project.folder) not in run.output
    assert (run.status, run.folder) == (3, None)
    assert "[needs a model]" in project.run("check").output


def test_a_missing_browser_is_an_error_that_says_what_to_do(project):
    files = {"a.txt": rules(browser_path="no-such-browser") + 'Click "Save"'}

    run = project.write(files).run(env={"TASKWALK_BROWSER_PATH": "no-such-browser"})

    assert run.status == 3
    assert "browser_path" in run["a.txt"]["reason"]


@pytest.mark.browser
def test_a_run_leaves_its_files_and_report_makes_the_same_again(project, app):
    app.pages["/"] = "<button>Save</button><p>Note: &lt;script>alert(1)&lt;/script></p>"
    files = {
        "shop/cart.csv": "Test case ID,Test case name,Step,Expected result\n"
        f'TC-1,{HOSTILE},Click "Save",\n,,,The Note shows "{HOSTILE}"\n'
        'TC-2,Wrong,Click "Save",The Note shows "x"\n',
        "a/same.txt": "Be clever",
        "b/same.txt": "Be clever",
    }

    run = project.write(files).run("--url", app.url, "--timeout", "1", "--output", "out/copy.json")

    assert run.status == 1
    assert f"Report: {run.folder / 'index.html'}" in run.output
    assert json.loads((project.folder / "out/copy.json").read_text("utf-8")) == run.results
    folders = sorted(path.name for path in run.folder.iterdir() if path.is_dir())
    assert folders == ["a_same", "b_same", "cart_TC-1", "cart_TC-2"]
    assert sorted(path.name for path in (run.folder / "cart_TC-2").iterdir()) == [
        "cart_TC-2_report.html", "cart_TC-2_report.md", "cart_TC-2_screenshot.png", "step-1.jpg",
    ]  # fmt: skip
    step = run["shop/cart.csv#TC-2"]["steps"][0]
    assert (step["how"], step["observed"]) == ("literal", f"Note: {HOSTILE}")
    assert "needs a model" in run["a/same.txt"]["reason"]
    assert "phrases.md" in run["a/same.txt"]["reason"]
    colours = Image.open(run.folder / "cart_TC-1/step-1.jpg").getcolors(1 << 24)
    assert sum(count for count, (r, g, b) in colours if r > 180 and g < 140 and b < 90) > 100

    made = [p for p in run.folder.rglob("*.*") if p.suffix in (".html", ".md", ".json", ".xml")]
    before = {path: path.read_bytes() for path in made}
    assert not any(b"<script>" in text for path, text in before.items() if path.suffix == ".html")
    for path in made:
        path.unlink()
    assert project.run("report", str(run.folder)).status == 0
    assert {path: path.read_bytes() for path in made} == before


@pytest.mark.browser
def test_a_program_can_run_tasks(project, app, monkeypatch, capsys):
    monkeypatch.chdir(project.write({"a.txt": '"Fine" is displayed'}).folder)

    result = taskwalk.run("tasks", workspace="runs", settings={"url": app.url})

    assert isinstance(result, taskwalk.RunResult)
    assert (result.exit_status, result.items[0].outcome) == (0, "passed")
    assert (project.folder / "runs" / result.run.id / "index.html").is_file()
    assert capsys.readouterr().out == ""
    with pytest.raises(taskwalk.TaskwalkError, match="nowhere"):
        taskwalk.run("nowhere")
