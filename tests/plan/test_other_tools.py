"""The scripts of UI-Zero, Midscene, droid-cua and UFO, and AskUI's procedures."""

from pathlib import Path

import pytest

from taskwalk.language.grammar import parse
from taskwalk.language.understand import lines_of
from taskwalk.plan.build import build_plan
from taskwalk.running.sentences import script_of
from taskwalk.ui import actions as a
from taskwalk.ui.actions import Type
from taskwalk.ui.target import Target

SAMPLES = Path(__file__).parents[2].parent / "shared/samples"


def flow(*items):
    return "tasks:\n- name: T\n  flow:\n" + "".join(f"  - {item}\n" for item in items)


@pytest.mark.parametrize(
    ("item", "action", "expected"),
    [
        ("ai: pay the bill", "pay the bill", ""),
        ("aiAssert: it is paid\n    errorMessage: Unpaid", "", "it is paid"),
        ("aiWaitFor: {prompt: it is paid, timeout: 900}", "", "Wait until it is paid"),
        ("sleep: 1500", "Wait 1.5 seconds", ""),
        ("aiTap: the Pay button", "Click the Pay button", ""),
        ("aiTap: Save and go back", 'Click whatever fits the description "Save and go back"', ""),
        ("aiInput: 007\n    locate: Code", 'Type "007" into Code', ""),
        ("aiInput: Price\n    value: 1.50", 'Type "1.50" into Price', ""),
        ("aiInput: Name\n    value: ''", "Clear Name", ""),
        ("aiKeyboardPress: Enter", "Press Enter", ""),
        ("aiScroll:\n    scrollType: untilBottom", "Scroll to the bottom", ""),
        ("launch: com.shop", 'Open the "com.shop" app', ""),
        ("recordToReport: The bill", "Take a screenshot", ""),
    ],
)
def test_each_item_of_a_flow_is_a_step(steps, item, action, expected):
    assert steps("a.yaml", flow(item)) == [(action, expected)]


def test_typed_text_stays_text(steps):
    ((action, _),) = steps("a.yaml", flow("""aiInput: Name\n    value: 'a" and ${b c} ${USER}'"""))
    assert parse(action) == (Type('a" and $${b c} ${USER}', Target("Name")),)


@pytest.mark.parametrize(
    "item",
    [
        "aiTap: Save and go back",
        "aiKeyboardPress: Dial",
        "aiKeyboardPress: Name\n    keyName: Enter",
        "aiInput: Name\n    value: a\n    mode: append",
        "aiScroll: the list\n    direction: down",
        "aiScroll:\n    distance: 300",
    ],
)
def test_an_item_that_no_literal_sentence_means_is_for_the_model(steps, item):
    assert parse(steps("a.yaml", flow(item))[0][0]) is None


def test_a_scripts_tasks_continue_one_another_at_its_address(plan):
    script = "web:\n  url: http://shop.test\n  userAgent: X\n" + flow("ai: log in")
    made = plan({"a.yml": script + "- name: U\n  flow:\n  - aiWaitFor: done\n- name: V\n  flow:\n"})
    first, second, third = made.items()
    assert first.chain == second.chain == "a.yml"
    assert first.opens.url == "http://shop.test"
    assert second.opens is first.opens
    assert (first.settings.timeout, second.settings.timeout) == (5, 30)
    assert second.steps[0].place == "line 10"
    assert third.skip
    assert [each.message[:19] for each in made.warnings] == ['line 3: "userAgent"']
    assert "Midscene" in made.accounts[0].message


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (flow("ai: pay", "javascript: x()"), 'line 5: "javascript" runs code'),
        (flow("aiAsert: paid"), 'Did you mean "aiAssert"'),
        (flow("ai: pay\n    aiAssert: paid"), "are one item"),
        (flow("aiAssert: paid\n    unless: free"), 'no option "unless"'),
        (flow("aiAssert: {prompt: it matches, images: [a.png]}"), '"images" is not supported'),
        (flow("aiAssert:"), "has no text"),
        (flow("sleep: soon"), 'line 4: "sleep" takes milliseconds'),
        (flow("ai: pay") + "  aiAssert: paid", 'line 5: "aiAssert" is not run'),
        (flow("ai: pay") + "aiAssert: paid", 'line 5: "aiAssert" is not run'),
        ("web: {cookie: c.json}\n" + flow("ai: pay"), '"cookie" is not supported'),
        ("web:\nandroid:\n" + flow("ai: pay"), "second platform"),
    ],
)
def test_what_cannot_be_honoured_is_a_problem(read, text, message):
    assert message in read("a.yaml", text).problem


@pytest.mark.parametrize(
    ("name", "text", "platform"),
    [
        ("a.yaml", "android:\n" + flow("ai: pay"), "android"),
        ("a.dcua", "Pay", "android"),
        ("a.json", '{"task": "Pay", "object": "bill.xlsx"}', "desktop"),
    ],
)
def test_a_format_implies_its_platform_until_a_setting_names_one(items, name, text, platform):
    assert items({name: text})[name].settings.platform == platform
    assert items({"../taskwalk.toml": 'platform = "ios"'})[name].settings.platform == "ios"


def test_a_droid_cua_script_ends_at_exit_and_has_rules_beside_it(plan):
    script = "// Pays\nnavigate: shop.test\n\nPay\nASSERT it is paid\nAssert: done\nexit\nQuit"
    made = plan({"a.dcua": script, "context.md": "A shop.", "test-data.md": "The PIN is 1."})
    (task,) = made.items()
    assert [(step.action, step.expected, step.place) for step in task.steps] == [
        ('Open "shop.test"', "", "line 2"),
        ("Pay", "", "line 4"),
        ("", "it is paid", "line 5"),
        ("", "done", "line 6"),
    ]
    assert task.rules == ("A shop.", "The PIN is 1.")
    assert made.warnings[0].message.startswith("line 8: nothing runs")


def test_a_ufo_plan_is_done_in_its_object(read):
    task = read("a.json", '{"task": "T", "object": "a.docx", "close": true, "steps": ["1.Go on"]}')
    assert [step.action for step in task.steps] == ["Go on", "Close the app"]
    assert '"a.docx"' in task.preconditions[0]


def test_a_ufo_object_that_is_a_program_is_the_app(read):
    task = read("a.json", '{"task": "Type a note", "object": "notepad.exe"}')
    assert (task.settings.platform, task.settings.app) == ("desktop", "notepad.exe")
    assert not task.preconditions


def test_a_phones_script_reaches_its_device_app_and_keys(read):
    items = ["AndroidHomeButton:", "aiKeyboardPress: Back", "launch: shop://cart", "terminate: a.b"]
    head = "android:\n  deviceId: s4ey59\n  launch: com.example.shop\n"
    task = read("a.yaml", head + flow("\n  - ".join(items)))
    assert (task.settings.platform, task.settings.device) == ("android", "s4ey59")
    assert [parse(step.action)[0] for step in task.steps] == [
        a.OpenApp("com.example.shop"),
        a.Press("Home"),
        a.Press("Back"),
        a.Open("shop://cart"),
        a.CloseApp("a.b"),
    ]


PROCEDURES = {
    "../procedures/LogIn.md": "# Log in\n1. Execute procedure **go_home**\n2. Click Login",
    "../procedures/go_home.md": "1. Open /home",
    "../procedures/Broken.md": b"\x00\x01",
}


@pytest.mark.parametrize(
    ("sentence", "after"),
    [
        ("Execute the procedure LogIn.", []),
        ('Run the "log in" procedure', []),
        ("Execute procedure LogIn, then click Pay", [("click Pay", False)]),
        ("Execute procedure LogIn to ensure that all is well", [("all is well", True)]),
    ],
)
def test_a_procedure_is_spelled_out(items, sentence, after):
    task = items({**PROCEDURES, "a.txt": sentence})["a.txt"]
    lines = [(line.text, line.is_claim) for line in lines_of(script_of(task.steps[0], task))]
    assert lines == [("Open /home", False), ("Click Login", False), *after]


def test_a_procedure_that_is_called_in_other_words_is_told_to_the_model(items):
    task = items({**PROCEDURES, "a.txt": "Execute procedure LogIn twice"})["a.txt"]
    assert "Click Login" in task.rules[0]
    assert "Open /home" in task.rules[1]


@pytest.mark.parametrize(
    ("name", "message"), [("Broken", "Broken.md can't be read"), ("LogOn", 'mean "LogIn"')]
)
def test_a_procedure_that_is_broken_or_missing_stops_only_its_caller(items, name, message):
    found = items({**PROCEDURES, "a.txt": f"Execute the procedure {name}", "b.txt": "Click A"})
    assert message in found["a.txt"].problem
    assert not found["b.txt"].problem


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="../shared/samples is not here")
@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("teams/the-internet-outline.feature", (1, 4)),
        ("teams/saucedemo-steps-array.json", (10, 50)),
        ("tools/ui-zero/test_case.json", (1, 4)),
        ("tools/ui-zero/test_case.example.yaml", "takes milliseconds"),
        ("tools/ui-zero/test_case.template.yaml", "takes milliseconds"),
        ("tools/midscene/android-maps-navigation.yaml", (1, 5)),
        ("tools/midscene/extract-github-status.yaml", (1, 1)),
        ("tools/midscene/local-static-server.yml", (1, 3)),
        ("tools/midscene/sauce-demo.yaml", '"javascript" runs code'),
        ("tools/midscene/search-headphone-on-ebay.yaml", (3, 9)),
        ("tools/droid-cua/demo3.dcua", (1, 5)),
        ("tools/droid-cua/example.dcua", (1, 8)),
        ("tools/droid-cua/test4.dcua", (1, 8)),
        ("tools/ufo/docs_batch_plan_0.json", (1, 1)),
        ("tools/ufo/docs_follower_plan_0.json", (1, 5)),
    ],
)
def test_other_peoples_files_give_their_cases_and_steps(name, wanted):
    file = SAMPLES / name
    tasks = list(build_plan([file], project=file.parent, environ={}).items())
    if isinstance(wanted, str):
        assert wanted in tasks[0].problem
    else:
        assert (len(tasks), sum(len(task.steps) for task in tasks)) == wanted
        assert not any(task.problem for task in tasks)
