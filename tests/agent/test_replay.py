"""What a model worked out replays without it, and what happens when the app has changed."""

import json
import shutil

import pytest
from PIL import Image

from agent.model_servers import ModelServer
from agent.paper_shop import Brain
from agent.scripted import Script, act, add_mug, checks, click, number, shop, suite, type_in
from projects import Project, rules
from webapp import WebApp

pytestmark = pytest.mark.browser

TASK = "Put a mug in the cart\nExpected: The total has become 4.00, and the shop confirms it"
CHECKS = checks('"Total" contains "4.00"', '"Added to your cart" is shown')
NOT_MET = [("not_met", {"reason": "No confirmation."})]
FILE = "recordings/a.txt.yaml"


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    project, app = Project(tmp_path_factory.mktemp("recorded")), WebApp()
    with ModelServer("compatible", Script([add_mug()], [CHECKS])) as server:
        run = suite(project, app, TASK).run("--model", server.model, env=server.env)
    app.close()
    assert run.status == 0, run.output
    return project.folder / "recordings"


@pytest.fixture
def recorded(project, app, recording):
    shutil.copytree(recording, project.folder / "recordings")
    return lambda **changes: suite(project, app, TASK, shop(**changes))


def step(run):
    return run["a.txt"]["steps"][0]


def test_a_recording_is_plain_sentences_and_replays_with_no_call(recorded, project, with_model):
    text = (recorded().folder / FILE).read_text()

    keyless, with_key = project.run(), with_model(Script())

    assert '- Click the "Add" button' in text
    assert "format: 1" in text
    for run in (keyless, with_key):
        assert (run.status, step(run)["how"], run["a.txt"]["verified"]) == (0, "replay", True)
        assert run.results["usage"]["model_calls"] == 0
    assert (project.folder / FILE).read_text() == text
    assert (
        json.loads(project.run("check", "--json").output)["items"][0]["steps"][0]["how"] == "replay"
    )


def test_a_wrong_value_fails_with_a_model_or_without(recorded, project, with_model):
    recorded(total="n * 5")

    keyless, with_key = project.run(), with_model(Script())

    assert (keyless.status, with_key.status, with_key.server.requests) == (1, 1, [])


def test_a_control_that_only_the_recording_named_is_healed_and_used_after_review(
    recorded, project, app, with_model
):
    before = (recorded(add="Put in").folder / FILE).read_text()
    again = act(type_in("Item", "Mug"), click("Put in"))

    stale = project.run()
    healed = with_model(Script([again]))
    unreviewed = project.run()
    shown = project.run("review")

    assert (stale.outcomes, unreviewed.outcomes) == ({"a.txt": "error"}, {"a.txt": "error"})
    assert "out of date" in stale["a.txt"]["reason"]
    assert (healed.status, step(healed)["how"], app.marks) == (0, "healed", ["add"]), healed.output
    assert 'Type "Mug" into the "Item" field' in healed.server.requests[0].text
    assert "passed after healing" in (healed.folder / "summary.md").read_text("utf-8")
    assert (project.folder / FILE).read_text() == before
    assert 'Click the "Put in" button' in shown.output
    project.run("review", "--accept")
    assert step(project.run())["how"] == "replay"


def test_the_recorded_checks_stand_while_healing(recorded, with_model):
    recorded(add="Put in", total="n * 5")

    run = with_model(Script([act(click("Put in"))]))

    assert (run.status, step(run)["how"]) == (1, "model")


def test_a_button_that_is_gone_is_not_healed(recorded, with_model):
    recorded(add="")

    run = with_model(Script([[("cannot", {"reason": "No way to add.", "cause": "app_fault"})]]))

    assert run.outcomes == {"a.txt": "failed"}


def test_wording_that_the_model_chose_is_judged_afresh(recorded, project, with_model):
    recorded(message="In the bag")
    reworded = checks('"Total" contains "4.00"', '"In the bag" is shown')

    keyless, healed = project.run(), with_model(Script(judging=[reworded]))
    refused = with_model(Script(judging=[NOT_MET]))

    assert keyless.status == 1
    assert "may only have reworded" in keyless["a.txt"]["reason"]
    assert (healed.status, step(healed)["how"]) == (0, "healed")
    assert refused.status == 1


def test_changed_rules_are_recorded_again_or_replayed_with_a_warning(
    recorded, project, app, with_model
):
    recorded().write({"rules.md": rules(url=app.url) + "Always use the keyboard."})

    keyless, with_key = project.run(), with_model(Script([add_mug()], [CHECKS]))

    assert (step(keyless)["how"], step(with_key)["how"]) == ("replay", "model")
    assert "rules have changed" in keyless.output
    assert "rules have changed" not in project.run().output


@pytest.mark.parametrize(
    ("flag", "how", "is_rewritten"),
    [
        ("--cache-strategy=record", "model", True),
        ("--cache-strategy=none", "model", False),
        ("--cache-strategy=execute", "replay", False),
        ("--engine=literal", "replay", False),
    ],
)
def test_the_strategies(recorded, project, with_model, flag, how, is_rewritten):
    recorded().write({"b.txt": "Do a dance"})
    cup = act(type_in("Item", "Cup"), click("Add"))

    run = with_model(Script([cup], [CHECKS]), flag, *(["-k", "a.txt"] if how == "model" else []))

    assert step(run)["how"] == how
    assert bool(run.server.requests) is (how == "model")
    assert ("Cup" in (project.folder / FILE).read_text()) is is_rewritten


def test_a_claim_whose_checks_were_edited_away_is_not_replayed(recorded, project):
    file = recorded().folder / FILE
    file.write_text(file.read_text().partition("        checks:")[0])

    assert project.run().outcomes == {"a.txt": "error"}


def test_a_tool_that_was_given_a_secrets_name_is_not_replayed_with_its_value(paper):
    tools = "def log(text: str): ...\nlog.is_cacheable = True\nget_agent_tools = lambda: [log]"
    paper.project.write({"/helpers/get_tools.py": tools, "a.txt": "Jot it down"})
    calls = [("log", {"text": "${secret:HOME}"}), ("done", {})]

    assert paper.run(Brain({"Jot it down": calls}))["a"].outcome == "passed"
    assert "needs a model on every run" in paper.run()["a"].reason


def test_a_damaged_recording_is_one_error(recorded, project):
    recorded().write({f"/{FILE}": "format: 9\n", "b.txt": '"Shop" is shown'})

    run = project.run()

    assert run.outcomes == {"a.txt": "error", "b.txt": "passed"}
    assert "Upgrade" in run["a.txt"]["reason"]


def test_nothing_is_recorded_unless_the_whole_task_passes(project, app, with_model):
    suite(project, app, f'{TASK}\n"Nothing like this" is shown')

    run = with_model(Script([add_mug()], [CHECKS]))

    assert [one["outcome"] for one in run["a.txt"]["steps"]] == ["passed", "failed"]
    assert not (project.folder / "recordings").exists()


def test_variables_addresses_and_toggles_are_not_frozen(project, app, with_model):
    app.pages["/more"] = shop(more="<label><input type=checkbox>Gift</label>")
    suite(
        project,
        app,
        "Over there, add a ${thing} as a gift\nExpected: It is in",
        vars={"thing": "Lamp"},
    )
    going = act({"do": "open", "text": f"{app.url}/more"}, completes=False)
    adding = act(type_in("Item", "Lamp"), click("Gift"), click("Add"))

    with_model(Script([going, adding], [checks('The "Cart" list contains "Lamp"')]))
    run = project.run("--var", "thing=Vase", "--url", app.other_origin)

    assert step(run)["did"] == [
        'Open "/more"',
        'Type "Vase" into the "Item" field',
        'Tick the "Gift" checkbox',
        'Click the "Add" button',
        'The "Cart" list contains "Vase"',
    ]


@pytest.mark.parametrize(("by_data", "review"), [(True, {}), (False, {"same_actions": False})])
def test_a_decision_is_made_again_on_every_run(project, app, with_model, by_data, review):
    suite(project, app, TASK)
    deciding = act(type_in("Item", "Mug"), click("Add"), by_data=by_data)
    with_model(Script([deciding], [CHECKS], [review]))
    script = Script([deciding])

    keyless, again = project.run(), with_model(script)

    assert "needs a model on every run" in keyless["a.txt"]["reason"]
    assert (again.status, script.roles) == (0, ["acting", "review"])


def test_looks_are_judged_on_every_run(project, app, with_model):
    suite(project, app, "Verify that the page looks tidy")
    first = with_model(Script(judging=[checks("Judge: the page is tidy")], picture=[True]))
    script = Script(picture=[False])

    keyless, again = project.run(), with_model(script)

    assert (first.status, step(first)["how"]) == (0, "judged")
    assert (keyless.status, again.status, script.roles) == (3, 1, ["picture"])


def test_a_precondition_is_made_true_and_replays_only_where_it_is_not(project, app, with_model):
    suite(project, app, "Precondition: The cart holds something\nThe Cart list has 1 item")
    with_model(Script([add_mug()], [checks('The "Cart" list has at least 1 item')]))

    empty = project.run()
    app.pages["/"] = shop(more="<script>cart.innerHTML = '<li>Old</li>'</script>")
    filled = project.run()

    assert (empty.status, filled.status, app.marks) == (0, 0, ["add", "add"])


def test_bare_words_that_name_nothing_go_to_the_model_and_then_replay_at_once(
    project, app, with_model
):
    suite(project, app, 'Type "Mug" into Item and click purchase\nExpected: The Total shows 4.00')

    cold = with_model(Script([act(click("Add"))]))
    run = project.run("--timeout", "3000")

    assert "repeat none" in cold.server.requests[0].text
    assert (run.status, step(run)["how"]) == (0, "replay")


def test_the_testers_value_is_not_swapped_for_a_variable_that_equals_it_tonight(
    project, app, with_model
):
    price = "<p>Price: ${}.00</p>"
    suite(
        project,
        app,
        f"Remember the Price as ${{price}}\n{TASK.replace('4.00', '$4.00')}",
        shop(more=price.format(4)),
    )
    with_model(Script([add_mug()], [checks('"Total" contains "$4.00"')]))
    app.pages["/"] = shop(total="5", more=price.format(5))

    assert project.run().status == 1


def test_a_variable_that_the_recording_would_lose_is_asked_about_every_time(
    project, app, with_model
):
    suite(project, app, "Add ${count} mugs\nExpected: The Total shows 8.00", vars={"count": "2"})
    cold = with_model(Script([act(click("Add"), click("Add"))]))

    run = project.run("--var", "count=3")

    assert (cold.status, run.status) == (0, 3)


def test_a_renamed_place_does_not_free_the_testers_value(project, app, with_model):
    suite(
        project,
        app,
        "Put a mug in the cart\nExpected: It is listed as a mug",
        shop().replace("=Cart", "=Basket"),
    )
    with_model(Script([add_mug()], [checks('The "Basket" list contains "Mug"')]))
    app.pages["/"] = shop().replace("=Cart", "=Bag").replace("${item.value}", "Cup")

    run = with_model(Script(judging=[checks('The "Bag" list contains "Cup"')]))

    assert run.outcomes == {"a.txt": "error"}
    assert "No check covers “Mug”" in run["a.txt"]["reason"]


def test_a_masked_value_in_the_literal_start_of_a_sentence_is_not_recorded(
    project, app, with_model
):
    task = 'Type "zq7old" into Item and click purchase\nExpected: The Total shows 4.00'
    suite(project, app, task, mask=["zq7old"])

    with_model(Script([act(click("Add"))]))

    assert "zq7" not in (project.folder / FILE).read_text()
    assert project.run().status == 0


def points_at(name):
    return lambda seen: [("answer", {"control": number(seen, name) if name else 0})]


@pytest.mark.parametrize(
    ("page", "choice", "later", "outcome"),
    [
        (shop(add="Put in"), "Put in", "The Total shows 4.00", "passed"),
        (shop(add="Put in", total="5"), "Put in", "The Total shows 4.00", "failed"),
        (shop(add="Put in"), "Put in", "Take a screenshot", "failed"),
        (shop(add="Put in"), "Put in", '(optional) "Nothing" is shown', "failed"),
        (shop(add=""), "", '"Shop" is shown', "failed"),
        (shop(add=""), "Delete account", '"Shop" is shown', "failed"),
        (
            shop(add="", more="<a href=# onclick='add()'>Put in</a>"),
            "Put in",
            '"Shop" is shown',
            "failed",
        ),
        (
            shop(add="Put in", more="<button disabled>Add</button>"),
            "Put in",
            '"Shop" is shown',
            "failed",
        ),
    ],
    ids=[
        "renamed",
        "wrong total",
        "no check",
        "false check",
        "gone",
        "unlike",
        "another kind",
        "disabled",
    ],
)
def test_a_control_that_the_tester_named_is_healed_only_by_its_like(
    project, app, with_model, page, choice, later, outcome
):
    suite(project, app, f'Click the "Add" button\n{later}', page)

    run = with_model(Script(healing=[points_at(choice)]))

    assert run.outcomes == {"a.txt": outcome}, run.output
    assert (step(run)["how"] == "healed") is (outcome == "passed")
    assert bool(list(project.folder.glob("recordings/*"))) is (outcome == "passed")
    assert "wiped" not in app.marks


def test_a_replayed_step_that_ends_with_a_click_is_pictured_before_it(paper):
    shown = '---\ntitle: Buy a mug\ndemonstration: true\n---\nClick "Add"'
    checked = 'Buy a mug\nExpected: "Items: 1" is shown'
    paper.project.write({"a.txt": shown, "b.txt": "Buy a mug", "c.txt": checked})
    paper.run()

    steps = [
        one.steps[0] for one in paper.run(None, "b.txt", "c.txt", screenshots="steps").values()
    ]

    # The shop's picture is redder for each item in the cart.
    reds = [Image.open(paper.folder / one.screenshot).getpixel((300, 5))[0] for one in steps]
    assert [(one.how, one.reused) for one in steps] == [("replay", ())] * 2
    assert [red > 20 for red in reds] == [False, True]
