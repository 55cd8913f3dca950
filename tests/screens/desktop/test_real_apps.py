"""galculator and mousepad, on the virtual display that taskwalk starts."""

import pytest

from agent.model_servers import ModelServer
from agent.scripted import Script, act, checks, click
from conformance.on_desktop import DESKTOP, require
from projects import Project, rules

pytestmark = pytest.mark.slow

TEXT = "Crème brûlée; $(id) & «Ünï» 你好"
KEYS = ("2", "5", "6", "*", "1", "2", "8", "=")
APPS = {"editor": "mousepad --disable-server"}
RULES = rules(**DESKTOP, apps=APPS, reaction_time=0.3, screenshots="failures")


@pytest.fixture(scope="module")
def literal(tmp_path_factory):
    require("galculator", "mousepad")
    project = Project(tmp_path_factory.mktemp("literal"))
    clicks = "".join(f'Click "{key}"\n' for key in KEYS)
    run = project.write(
        {
            "rules.md": RULES,
            "1_clicks.txt": f'Open the galculator app\n{clicks}Expected: "32768" is shown',
            "2_wrong.txt": rules(timeout=1) + 'Verify that "32769" is shown',
            "2_keys.txt": 'Press Escape\nType "256*128="\nExpected: "32768" is shown',
            "3_same_key.txt": 'Click "AC"\nClick "7"\nClick "7"\nExpected: "77" is shown',
            "4_save.txt": f"""
                Open the editor app
                Type "{TEXT}"
                Click "File"
                Click "Save As"
                Type "{project.folder}/déjà vu.txt" into the Name field
                Click "Save"
                Expected: The title contains "déjà vu.txt"
                """,
            "5_other_window.txt": f'{rules(timeout=1)}Verify that "77" is shown',
        }
    ).run()
    return project, run


def test_a_product_is_worked_out_by_clicks_and_checked(literal):
    _, run = literal

    assert (run["1_clicks.txt"]["outcome"], run["1_clicks.txt"]["verified"]) == ("passed", True)


def test_a_wrong_expected_value_fails(literal):
    _, run = literal

    assert run["2_wrong.txt"]["outcome"] == "failed"
    assert 'expected "32769" to be shown' in run["2_wrong.txt"]["reason"]


@pytest.mark.parametrize("task", ["2_keys.txt", "3_same_key.txt"])
def test_a_key_that_is_used_twice_counts_twice(literal, task):
    assert literal[1].outcomes[task] == "passed", literal[1].output


def test_accented_text_is_saved_through_the_real_dialog(literal):
    project, run = literal

    assert run.outcomes["4_save.txt"] == "passed", run.output
    assert (project.folder / "déjà vu.txt").read_text("utf-8").strip() == TEXT


def test_text_in_another_apps_window_is_no_evidence(literal):
    assert literal[1].outcomes["5_other_window.txt"] == "failed"


def test_what_a_model_did_is_replayed_without_it_and_still_catches_a_wrong_value(project):
    require("galculator", "mousepad")
    saved = project.folder / "note.txt"
    calculator = rules(app="galculator")
    project.write(
        {
            "rules.md": RULES,
            "a/rules.md": calculator,
            "a/sum.txt": "Work out 256 × 128\nExpected: The product comes to 32768",
            "b/rules.md": rules(app="editor"),
            "b/note.txt": f"Jot down {TEXT} and keep it as {saved}\nExpected: It is now note.txt",
        }
    )
    save = act({"do": "type", "on": "Name:", "text": str(saved)}, click("Save"))
    wait = act({"do": "wait", "text": "1"}, completes=False)
    acting = [
        act(*(click("\\*" if key == "*" else key) for key in KEYS)),
        act({"do": "type", "text": TEXT}, {"do": "press", "text": "Ctrl+S"}, completes=False),
        lambda seen: (save if '"Name:"' in seen.all_text else wait)(seen),
    ]
    judging = [checks('"32768" is shown'), checks('The title contains "note.txt"')]
    with ModelServer("compatible", Script(acting, judging)) as server:
        first = project.run("--model", server.model, env=server.env)
    assert first.status == 0, first.output
    assert "focus_window" in str(server.requests[0])
    saved.unlink()
    recording = (project.folder / "recordings/a/sum.txt.yaml").read_text("utf-8")
    task = (project.folder / "tasks/a/sum.txt").read_text("utf-8")
    wrong = recording.replace("sum.txt", "wrong.txt").replace('"8"', '"9"')
    project.write({"a/wrong.txt": rules(timeout=1) + task, "/recordings/a/wrong.txt.yaml": wrong})

    again = project.run()

    for run, how in ((first, "model"), (again, "replay")):
        assert {item["steps"][0]["how"] for item in run.results["items"]} == {how}, run.output
    assert list(again.outcomes.values()) == ["passed", "failed", "passed"], again.output
    assert again.results["usage"]["model_calls"] == 0
    assert saved.read_text("utf-8").strip() == TEXT
