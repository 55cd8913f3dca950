"""What one task worked out serves others, and never where it would test something else."""

import re
import shutil

import pytest

from agent.paper_shop import PORTABLE, Brain
from agent.scripted import APPROVES, act, add_mug, checks, click, number, type_in
from taskwalk import api
from taskwalk.running.forecast.survey import survey

MUG = "Put a mug in the cart"
CONFIRMS = "The shop confirms it"
TASK = f"{MUG}\nExpected: {CONFIRMS}"
NOT_MET = [("not_met", {"reason": "Nothing confirms it."})]
ANSWERS = {
    MUG: add_mug(),
    CONFIRMS: checks('"Added to your cart" is shown'),
    f"the step “{MUG}” worked": checks('"Added to your cart" is shown'),
}
COUNTED = 'Expected: "Items: 1" is shown'


def brain(more=(), **others):
    return Brain(ANSWERS | dict(more), **others)


def add(item):
    return act(type_in("Item", item), click("Add"))


def literally(item):
    return f'Type "{item}" into the Item field\nClick "Add"\n'


def calls(item):
    return item.usage.model_calls


@pytest.fixture
def taught(paper):
    paper.project.write({"a.txt": TASK})
    assert paper.run(brain())["a"].outcome == "passed"
    return paper


def test_the_same_sentence_costs_no_call_needs_no_key_and_becomes_the_tasks_own(taught):
    taught.project.write({"b.txt": f"{TASK}.".replace("Put", "put")})
    (planned,) = survey(*api.plan_for(api.Request(keyword="b.txt")), with_prompts=False)["items"]

    item = taught.run(None, "b.txt")["b"]

    assert (planned["steps"][0]["how"], planned["steps"][0]["has_lesson"]) == ("model", True)
    assert (item.outcome, item.verified, item.steps[0].how) == ("passed", True, "replay")
    assert taught.done == ["Item=Mug", "Add"]
    assert [one.task for one in item.steps[0].reused] == ["a.txt", "a.txt"]
    assert (
        sorted(taught.project.folder / one.file for one in item.steps[0].reused) == taught.lessons
    )
    assert {path.parent.name for path in taught.lessons} == {"shop.test"}
    for report in (item.report, item.report.replace(".md", ".html")):
        assert "Reused from another task" in (taught.folder / report).read_text("utf-8")

    for path in taught.lessons:
        path.unlink()
    again = taught.run(None, "b.txt")["b"]
    assert (again.outcome, again.steps[0].reused, taught.lessons) == ("passed", (), [])


def test_a_task_whose_recording_is_deleted_is_worked_out_again(taught):
    (taught.project.folder / "recordings/a.txt.yaml").unlink()

    assert calls(taught.run(model := brain())["a"]) == 3
    assert "Similar sentences" not in model.heard("acting")[0].text


def test_what_differs_refuses_a_lesson_and_the_report_says_what(taught):
    taught.project.write(
        {
            "screen.txt": f"---\nurl: http://shop.test/wishes\n---\n{TASK}",
            "filled.txt": f'Type "Plate" into the Item field\n{TASK}',
            "data.txt": f"---\ndata: {{colour: red}}\n---\n{TASK}",
            "vars.txt": f"---\nvars: {{colour: red}}\n---\n{TASK}",
            "other/rules.md": "Use the keyboard.",
            "other/rules2.txt": TASK,
            "site.txt": f"---\nurl: http://other.test/\n---\n{TASK}",
            "off.txt": f"---\nexperience: false\n---\n{TASK}",
        }
    )
    whys = {"screen": "different screen", "filled": "different screen", "data": "data differs"}
    whys |= {"vars": "data differs", "other/rules2": "rules differ", "site": "", "off": ""}

    items = taught.run()

    for name, why in whys.items():
        step = items[name].steps[-1]
        assert (step.outcome, step.reused, step.did) == ("error", (), ()), name
        assert why in " ".join(step.notes)
        assert bool(step.notes) == bool(why)


def test_a_screen_with_other_rows_is_of_the_same_kind(taught):
    taught.project.write({"b.txt": literally("Fork") + f'{MUG}\nExpected: "Items: 2" is shown'})

    assert taught.run(None, "b.txt")["b"].outcome == "passed"


def test_a_check_that_was_true_before_the_action_is_not_borrowed(taught):
    taught.project.write({"b.txt": literally("Fork") + TASK})

    step = taught.run(None, "b.txt")["b"].steps[-1]

    assert step.outcome == "error"
    assert "would prove nothing" in step.notes[0]


def test_an_expected_result_is_not_borrowed_after_another_action(taught):
    taught.project.write({"b.txt": f"{literally('Fork')}Expected: {CONFIRMS}"})

    step = taught.run(None, "b.txt")["b"].steps[-1]

    assert step.outcome == "error"
    assert "last action" in step.notes[0]


@pytest.mark.parametrize("sentence", ["Do it again", "Noch einmal bitte"])
def test_a_sentence_that_leans_on_earlier_steps_is_reused_only_after_the_same_ones(paper, sentence):
    ending = f'{sentence}\nExpected: "Items: 2" is shown'
    same, other = literally("Cup") + ending, literally("Fork") + ending
    full = f"---\nurl: 'http://shop.test/#=='\n---\n{same}"
    paper.project.write({"a.txt": same, "same.txt": same, "other.txt": other, "full.txt": full})
    paper.run(Brain({sentence: add("Cup")}), "a.txt")

    items = paper.run()

    assert [items[name].outcome for name in ("same", "other", "full")] == ["passed", *["error"] * 2]
    assert "earlier steps" in items["other"].steps[-1].notes[0]


def test_a_count_from_another_tasks_steps_is_no_pass(paper):
    ending = f"{MUG}\nExpected: The counter keeps up"
    paper.project.write({"a.txt": ending, "b.txt": literally("Fork") + ending})
    paper.run(brain({"The counter keeps up": checks('"Items: 1" is shown')}), "a.txt")
    paper.step = 0.5  # Two items are counted as one.

    step = paper.run(None, "b.txt")["b"].steps[-1]

    assert step.outcome == "error"
    assert "earlier steps" in step.notes[0]


@pytest.mark.parametrize(
    ("head", "later", "review", "is_reused"),
    [
        ("", "", PORTABLE, True),
        ("", "", APPROVES, False),
        ("", "", {**PORTABLE, "portable_actions": False}, False),
        ("---\ntitle: Kettles can be bought\n---\n", "", PORTABLE, False),
        ("", '\nType "Kettle" into the Item field', PORTABLE, False),
    ],
    ids=["approved", "review is silent", "review says no", "from the title", "from a later step"],
)
def test_a_value_that_the_sentence_does_not_give(paper, head, later, review, is_reused):
    task = f"Pick a product\n{COUNTED}"
    paper.project.write({"a.txt": head + task + later, "b.txt": task})
    model = Brain({"Pick a product": add("Kettle")}, review)

    items = paper.run(model)

    assert (calls(items["b"]) == 0) == is_reused
    assert is_reused or 'Type "Kettle"' in model.heard("acting")[1].text


def test_the_rules_value_is_not_borrowed_under_another_precondition_or_setup(paper):
    paper.rules("The usual product is a Kettle.")
    task = f"Pick the usual\n{COUNTED}"
    other = f"---\nprecondition: '\"Shop\" is shown'\n---\n{task}"
    paper.project.write({"a.txt": task, "b.txt": task, "c.txt": other})
    paper.project.write({"more/setup.txt": 'Verify that "Shop" is shown', "more/d.txt": task})
    paper.run(Brain({"Pick the usual": add("Kettle")}, APPROVES), "a.txt")

    items = paper.run()

    assert [items[name].outcome for name in ("b", "c", "more/d")] == ["passed", "error", "error"]


def test_a_precondition_is_borrowed_too(paper):
    wanted = "The cart holds a mug"
    task = f'---\nprecondition: {wanted}\n---\nVerify that "Items: 1" is shown'
    paper.project.write({"a.txt": task, "b.txt": task})
    in_cart = checks('"Mug" is shown in the "Cart" list')

    items = paper.run(Brain({wanted: lambda s: add_mug()(s) if "act" in s.tools else in_cart}))

    assert (items["b"].outcome, calls(items["b"])) == ("passed", 0)
    assert items["b"].preconditions[0].reused


def test_the_testers_own_value_fails_a_borrowed_step(paper):
    claim = 'Somewhere or other it says "Items: 1"'
    paper.project.write(dict.fromkeys(("a.txt", "b.txt"), f"{MUG}\nExpected: {claim}"))
    paper.run(brain({claim: checks('"Items: 1" is shown')}), "a.txt")
    lessons, paper.step = paper.lessons, 2

    assert paper.run(None, "b.txt")["b"].outcome == "failed"
    assert paper.lessons == lessons
    assert not (paper.project.folder / "recordings/b.txt.yaml").exists()


def test_another_tasks_wording_is_judged_afresh(taught):
    taught.project.write({"b.txt": TASK})
    taught.message = "In the bag"

    keyless = taught.run(None, "b.txt")["b"]
    refused = taught.run(brain({CONFIRMS: NOT_MET}), "b.txt")["b"]
    reworded = taught.run(brain({CONFIRMS: checks('"In the bag" is shown')}), "b.txt")["b"]

    assert [one.outcome for one in (keyless, refused, reworded)] == ["error", "failed", "passed"]
    assert (reworded.steps[0].how, taught.done) == ("model", ["Item=Mug", "Add"])
    texts = "".join(path.read_text("utf-8") for path in taught.lessons)
    assert ("In the bag" in texts, "Added to your cart" in texts) == (True, False)


def test_a_stale_lesson_hands_over_to_the_model_which_repeats_nothing(paper):
    wrap = "Order a mug as a present"
    paper.project.write({f"{name}.txt": f'{wrap}\nExpected: "Wrapped" is shown' for name in "abc"})
    first = act(type_in("Item", "Mug"), click("Add"), completes=False)
    paper.run(Brain({wrap: (first, act(click("Gift wrap")))}), "a.txt")
    paper.has_coupon = False

    keyless = paper.run(None, "b.txt")["b"]
    items = paper.run(Brain({wrap: (act(click("Add")), act(click("Wrap it")))}), "b.txt", "c.txt")

    assert keyless.outcome == "error"
    assert paper.done == ["Item=Mug", "Add", "Wrap it"] * 2
    assert (items["b"].steps[0].how, items["c"].steps[0].how) == ("model", "replay")
    assert len(paper.lessons) == 1


def test_an_action_that_nothing_checks_still_needs_its_proof(taught):
    taught.project.write({"b.txt": MUG, "c.txt": MUG})

    items = taught.run(model := brain(), "b.txt", "c.txt")

    assert [role for role, _ in model.asked] == ["judging", "review"]
    assert items["c"].steps[0].did[-1] == '"Added to your cart" is shown'
    assert (items["c"].outcome, items["c"].verified) == ("passed", False)


def test_failures_decisions_and_healed_tasks_teach_nothing(paper):
    paper.project.write(
        {
            "fails.txt": f'{TASK}\nVerify that "Free" is shown',
            "decides.txt": f"Take the cheapest\n{COUNTED}",
            "heals.txt": f'{TASK}\nClick the "Pack" button\nExpected: "Wrapped" is shown',
        }
    )
    model = brain(
        {
            "Take the cheapest": act(click("Add"), by_data=True),
            "healing": lambda seen: [("answer", {"control": number(seen, "Gift wrap")})],
        }
    )

    items = paper.run(model)

    assert [items[name].outcome for name in ("fails", "decides")] == ["failed", "passed"]
    assert (items["heals"].outcome, items["heals"].steps[1].how) == ("passed", "healed")
    assert paper.lessons == []


@pytest.mark.parametrize(
    ("setting", "is_reused", "is_recorded", "teacher"),
    [
        ({"cache_strategy": "record"}, False, True, "b.txt"),
        ({"cache_strategy": "none"}, False, False, "a.txt"),
        ({"engine": "model"}, False, False, "a.txt"),
        ({"cache_strategy": "execute"}, True, False, "a.txt"),
        ({"engine": "literal"}, True, False, "a.txt"),
        ({"experience": False}, False, True, "a.txt"),
    ],
    ids=str,
)
def test_what_each_strategy_reads_and_writes(taught, setting, is_reused, is_recorded, teacher):
    taught.project.write({"b.txt": TASK})

    item = taught.run(model := brain(), "b.txt", **setting)["b"]

    assert (item.outcome, calls(item) == 0) == ("passed", is_reused)
    assert not any("Similar sentences" in seen.text for seen in model.heard("acting"))
    assert (taught.project.folder / "recordings/b.txt.yaml").exists() == is_recorded
    assert [f"task: {teacher}" in path.read_text("utf-8") for path in taught.lessons] == [True] * 2


@pytest.mark.parametrize(
    ("save", "says", "lessons"),
    [("never", True, 0), ("ask", True, 2), ("ask", False, 0), ("ask", None, 0)],
)
def test_saving_never_or_on_asking(paper, save, says, lessons):
    paper.project.write({"a.txt": TASK})
    asked = []
    confirm = None if says is None else lambda question: asked.append(question) or says

    paper.run(brain(), confirm=confirm, save_experience=save)

    assert len(paper.lessons) == lessons
    assert [MUG in one for one in asked] == [True] * (save == "ask" and says is not None)
    assert (paper.project.folder / "recordings/a.txt.yaml").exists()


@pytest.mark.parametrize(
    ("sentence", "most", "is_shown"),
    [
        ("Place a cup in the cart", 3, True),
        ("Place a cup in the cart", 0, False),
        ("Order up", 3, False),
    ],
)
def test_a_similar_sentence_is_an_example(taught, sentence, most, is_shown):
    taught.project.write({"b.txt": f"{sentence}\n{COUNTED}"})

    taught.run(model := Brain({sentence: add("Cup")}), "b.txt", experience_examples=most)

    text = model.heard("acting")[0].text
    assert (f"“{MUG}”" in text, 'Type "Mug" into the "Item" field' in text) == (is_shown, is_shown)
    assert taught.done == ["Item=Cup", "Add"]


@pytest.mark.parametrize("is_marked", [True, False])
def test_a_demonstrations_title_is_reused_and_offered(paper, is_marked):
    head = f"---\ntitle: {MUG}\ndemonstration: {str(is_marked).lower()}\n---\n"
    paper.project.write({"a.txt": head + literally("Mug") + COUNTED, "b.txt": MUG})

    item = paper.run()["b"]
    paper.project.write({"c.txt": f"Put a cup in the cart\n{COUNTED}"})
    paper.run(model := Brain({"Put a cup in the cart": add("Cup")}), "c.txt")

    assert item.outcome == ("passed" if is_marked else "error")
    assert [one.demonstration for one in item.steps[0].reused] == [True] * is_marked
    assert ("as a person showed it" in model.heard("acting")[0].text) == is_marked


def test_an_edited_demonstration_replaces_its_lesson_and_must_be_literal(paper):
    for title in ("Buy a mug", "Get a mug"):
        paper.project.write({"a.txt": f"---\ntitle: {title}\n---\n{literally('Mug')}"})
        paper.run(demonstration=True)
    assert [path.name.partition("~")[0] for path in paper.lessons] == ["get-a-mug"]

    paper.project.write({"b.txt": TASK})
    paper.run(brain(), "b.txt", demonstration=True)
    assert "every step must be literal" in paper.said[0]


def test_a_lesson_names_its_secret_and_lends_it_to_no_other_task(paper, monkeypatch):
    monkeypatch.setenv("CODE", "xk29-hunter")
    task = 'Redeem my voucher\nExpected: "Items: 0" is shown'
    paper.project.write(
        {"a.txt": task + '\nExpected: "${secret:CODE}" is not shown in the Cart list'}
    )
    paper.project.write({"b.txt": task})
    paper.run(Brain({"Redeem my voucher": act(type_in("Voucher", "xk29-hunter"))}), "a.txt")

    step = paper.run(None, "b.txt")["b"].steps[0]

    (text,) = (path.read_text("utf-8") for path in paper.lessons)
    assert ("${secret:CODE}" in text, "hunter" in text) == (True, False)
    assert (step.outcome, paper.done) == ("error", [])
    assert "uses a secret" in step.notes[0]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("format: 1", "format: 7", "Upgrade"),
        ("layout:", "lay out:", "line"),
        ("checks:", "do:", ""),
    ],
)
def test_a_damaged_newer_or_hollow_lesson_is_passed_over(taught, old, new, says):
    path = taught.lessons[1]
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    taught.project.write({"b.txt": TASK})

    item = taught.run(brain(), "b.txt")["b"]

    assert (item.outcome, calls(item)) == ("passed", 2)
    assert not says or (path.name in taught.said[0] and says in taught.said[0])


@pytest.mark.parametrize("is_lesson", [True, False], ids=["lesson", "recording"])
def test_a_check_that_was_edited_into_an_action_passes_nothing(taught, is_lesson):
    path = taught.lessons[1] if is_lesson else taught.project.folder / "recordings/a.txt.yaml"
    text = re.sub(r"""'?"Added to your cart" is shown'?""", "Go back", path.read_text("utf-8"))
    path.write_text(text, "utf-8")
    taught.project.write({"b.txt": TASK})
    taught.message = "Out of order"

    (item,) = taught.run(None, "b.txt" if is_lesson else "a.txt").values()

    assert item.outcome == "error"


def test_a_demonstration_lends_its_secret_as_a_phrase_does(paper, monkeypatch):
    monkeypatch.setenv("CODE", "xk29-hunter")
    typing = 'Type "${secret:CODE}" into the Voucher field'
    paper.project.write({"a.txt": f"---\ntitle: Redeem my voucher\n---\n{typing}"})
    paper.run(demonstration=True)
    check = '\nExpected: "Items: 0" is shown'
    paper.project.write({"b.txt": f"Redeem my voucher{check}", "c.txt": f"Redeem a voucher{check}"})
    model = Brain({"Redeem a voucher": act(type_in("Voucher", "${secret:CODE}"))})

    for brain in (model, None):
        items = paper.run(brain, "b.txt", "c.txt")
        assert [one.outcome for one in items.values()] == ["passed"] * 2
        assert paper.done == ["Voucher=xk29-hunter"] * 2
    files = (path for path in paper.project.folder.rglob("*") if path.is_file())
    assert not any(b"hunter" in path.read_bytes() for path in files)


def test_shards_give_the_verdicts_of_a_whole_run_and_their_lessons_add_up(paper):
    tasks = {f"{name}.txt": TASK for name in "abcd"} | {"e.txt": f'{TASK}\nVerify "Free" is shown'}
    paper.project.write(tasks)
    outcomes, lessons = {}, {}
    for part in (1, 2):
        items = paper.run(brain(), shard=(part, 2))
        outcomes |= {name: item.outcome for name, item in items.items()}
        lessons |= {path: path.read_bytes() for path in paper.lessons}
        shutil.rmtree(paper.project.folder / "recordings")
    for path, content in lessons.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    paper.project.write({"f.txt": TASK})

    assert outcomes == dict.fromkeys("abcd", "passed") | {"e": "failed"}
    assert (len(lessons), paper.run(None, "f.txt")["f"].outcome) == (4, "passed")


def test_a_memory_that_cannot_be_written_costs_no_verdict(paper):
    paper.project.write({"a.txt": TASK})
    (paper.project.folder / "recordings").mkdir()
    (paper.project.folder / "recordings/_experience").touch()

    assert paper.run(brain())["a"].outcome == "passed"
    assert "can't be written" in paper.said[0]
