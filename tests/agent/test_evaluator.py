"""The evaluator's second opinion can take a pass away, and nothing else."""

import json

import pytest

from agent.model_servers import Fault
from agent.paper_shop import Brain
from agent.scripted import add_mug, checks

# The shop confirms whatever is added, so these steps pass with the wrong item.
TASK = """---
objective: A mug ends up in the cart
---
Type "Fork" into the Item field
Click "Add"
Expected: "Added to your cart" is shown
"""
WORDS = "Put a mug in the cart\nExpected: The shop confirms it"
ANSWERS = {
    "Put a mug in the cart": add_mug(),
    "The shop confirms it": checks('"Added to your cart" is shown'),
}
WHY = "The cart holds a <b>fork</b>, and no mug."


def finds(finding):
    return [("answer", {"finding": finding, "reason": WHY})]


def looks(seen):
    return finds("met" if "Mug" in seen.text.rpartition("The screen now")[2] else "not_met")


def test_it_catches_a_missed_objective_and_the_reports_show_both_opinions(paper):
    paper.project.write({"sound.txt": TASK.replace("Fork", "Mug"), "wrong.txt": TASK})

    without = paper.run(unasked := Brain({}))
    items = paper.run(model := Brain({}, evaluator=looks), evaluate="task")

    assert (without["wrong"].outcome, unasked.asked) == ("passed", [])
    assert (items["sound"].outcome, items["wrong"].outcome) == ("passed", "failed")
    assert [step.outcome for step in items["wrong"].steps] == ["passed", "passed"]
    assert "Objective: A mug ends up in the cart" in model.asked[0][1].text
    assert (paper.result.exit_status, paper.result.usage.model_calls) == (1, 2)
    stored = json.loads((paper.folder / "results.json").read_text("utf-8"))["items"][1][
        "evaluation"
    ]
    assert (stored["outcome"], stored["reason"]) == ("failed", WHY)
    assert (paper.folder / items["wrong"].screenshot).is_file()
    for ending in (".md", ".html"):
        report = (paper.folder / items["wrong"].report).with_suffix(ending).read_text("utf-8")
        for words in (
            "Runner",
            "no check was false",
            "Evaluator",
            "Disagrees",
            "to reproduce",
        ):
            assert words in report
    assert "<b>fork" not in report
    assert "objected to 1" in (paper.folder / "summary.md").read_text("utf-8")


def test_by_step_it_stops_the_task_and_is_not_asked_about_what_failed(paper):
    paper.project.write({"a.txt": TASK, "setup.txt": 'Verify that "Shop" is shown'})
    paper.project.write({"b.txt": 'Verify that "Free" is shown'})

    items = paper.run(model := Brain({}, evaluator=finds("not_met")), evaluate="step")

    first, second = items["a"].steps
    assert (first.outcome, second.outcome, items["a"].outcome) == ("failed", "not_run", "failed")
    assert (first.evaluation.outcome, first.usage.model_calls, len(model.asked)) == ("failed", 1, 1)
    assert first.screenshot
    assert "Disagrees" in (paper.folder / items["a"].report).read_text("utf-8")

    assert paper.run(Brain({}, evaluator=finds("met")), evaluate="task")["b"].outcome == "failed"


@pytest.mark.parametrize(
    ("settings", "images"),
    [
        ({"evaluate": "task"}, [1]),
        ({"evaluate": "task", "evaluate_screenshots": "all"}, [3]),
        ({"evaluate": "step"}, [1, 1]),
        ({"evaluate": "step", "evaluate_screenshots": "all"}, [2, 2]),
        ({"evaluate": "task", "images": False}, [0]),
    ],
    ids=str,
)
def test_which_screenshots_it_gets(paper, settings, images):
    paper.project.write({"a.txt": TASK})

    item = paper.run(model := Brain({}, evaluator=finds("met")), **settings)["a"]

    assert (item.outcome, [seen.images for _, seen in model.asked]) == ("passed", images)


@pytest.mark.parametrize("scope", ["task", "step"])
@pytest.mark.parametrize(
    ("answer", "settings", "says"),
    [
        (None, {}, "no model is set up"),
        (finds("met"), {"cache_strategy": "execute"}, "calls no model"),
        (finds("met"), {"budget_tokens": 0}, "budget"),
        (finds("met"), {"evaluator_model": "nobody:x"}, "nobody"),
        (finds("passed"), {}, "no usable answer"),
        ("It passed.", {}, "only in words"),
        (Fault(400), {}, "gave no opinion"),
        (finds("unclear"), {}, "can't confirm"),
    ],
)
def test_without_its_agreement_no_pass_stands(paper, scope, answer, settings, says):
    paper.project.write({"a.txt": TASK})

    item = paper.run(answer and Brain({}, evaluator=answer), evaluate=scope, **settings)["a"]

    assert (item.outcome, paper.result.exit_status) == ("error", 3)
    assert says in item.reason


def test_it_may_be_another_model_hears_no_reasoning_and_takes_no_turns(paper):
    paper.project.write({"a.txt": WORDS})
    model = Brain(ANSWERS, evaluator=finds("met"))

    item = paper.run(model, evaluate="task", evaluator_model="compatible:judge", task_turns=3)["a"]

    assert (item.outcome, item.usage.model_calls) == ("passed", 4)
    assert [seen.raw["model"] == "judge" for _, seen in model.asked] == [False] * 3 + [True]
    assert "I added a mug" in item.steps[0].model_comment
    assert "I added" not in model.asked[-1][1].all_text
    assert "I looked" not in model.asked[-1][1].all_text


@pytest.mark.parametrize("name", ["a", "b"], ids=["the teacher, replayed", "a borrower"])
def test_a_veto_unteaches_and_a_doubt_does_not(paper, name):
    paper.project.write({"a.txt": WORDS, "b.txt": WORDS})
    paper.run(Brain(ANSWERS), "a.txt")

    paper.run(Brain({}, evaluator=finds("unclear")), f"{name}.txt", evaluate="task")
    assert len(paper.lessons) == 2
    item = paper.run(Brain({}, evaluator=finds("not_met")), f"{name}.txt", evaluate="task")[name]

    assert (item.outcome, item.steps[0].how, paper.lessons) == ("failed", "replay", [])
    assert [path.name for path in paper.project.folder.glob("recordings/*.yaml")] == ["a.txt.yaml"]


@pytest.mark.parametrize("scope", ["task", "step"])
@pytest.mark.parametrize(("first", "outcome"), [("not_met", "failed"), ("unclear", "passed")])
def test_a_retry_does_not_ask_until_it_agrees(paper, scope, first, outcome):
    paper.project.write({"a.txt": TASK})
    findings = iter([first])
    model = Brain({}, evaluator=lambda _: finds(next(findings, "met")))

    assert paper.run(model, evaluate=scope, retries=2)["a"].outcome == outcome


def test_a_task_may_turn_it_off(paper):
    paper.rules(evaluate="task")
    paper.project.write({"a.txt": TASK.replace("---", "---\nevaluate: off", 1)})

    assert paper.run()["a"].outcome == "passed"
