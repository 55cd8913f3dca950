"""What a model is told, and which pictures it gets, as the settings choose."""

import base64
import io
import json
import re
from pathlib import Path

import jsonschema
import pytest
from PIL import Image

from agent.desk import DONE, Drawn, Tools, agent_at, carry_out, control, large, node
from agent.model_servers import PROVIDERS
from agent.scripted import APPROVES, act
from taskwalk.agent import acting, apps, judging, opinions
from taskwalk.agent.body import Earlier, Job, TaskFacts
from taskwalk.agent.prompts import Prompts, fragment_names
from taskwalk.errors import StepError
from taskwalk.language.grammar import parse
from taskwalk.settings import Settings
from taskwalk.ui.snapshot import Box, Snapshot

LOOK = [("act", {"actions": []})]
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def small(address="https://shop.test/"):
    return Snapshot(node("document", control("button", "Go", box=Box(100, 100, 100, 50))), address)


def pictures(seen):
    found = re.findall(r'(?:base64,|"data": ")([\w+/=]{80,})', json.dumps(seen.raw))
    return [Image.open(io.BytesIO(base64.b64decode(one))).convert("RGB") for one in found]


def system(project, role="acting", **settings):
    return Prompts(project.folder).under(Settings(**settings)).system(role, ())


def test_the_fragments_that_a_project_may_replace_stay_as_they_were_released():
    released = {
        *("system_capabilities", "ui_information", "report_format", "device_information"),
        *(f"device_information.{one}" for one in ("browser", "desktop", "android", "ios")),
        *("acting", "judging", "examples/acting", "examples/judging", "review", "picture"),
        *("healing", "evaluator", "designing", "transcribing", "uitars"),
        *(f"tools/{one}" for one in ("act", "done", "cannot", "ask_person", "list_controls")),
        *(f"tools/{one}" for one in ("state_checks", "not_met", "answer", "draft")),
        "tools/transcription",
    }

    assert fragment_names() == released


def test_a_fragment_is_plain_text_in_any_letter_case_and_a_misspelt_one_is_named(project):
    files = {"Acting.MD": "{{ ours }}", "actng.md": "Lost.", "notes.md": b"\xff"}
    project.write({f"/prompts/{name}": text for name, text in files.items()})

    agent = carry_out("Go", Drawn(small()), project.folder)

    assert agent.requests[0].system.endswith("{{ ours }}")
    assert agent.warnings == ['prompts/actng.md is not used. Did you mean "acting"?']


def test_what_no_words_can_name_gets_no_number(tmp_path):
    page = Snapshot(node("document", node("tablist", control("tab", "Orders"))))

    assert (
        '\ntablist\n  [1] tab "Orders"' in carry_out("Go", Drawn(page), tmp_path).requests[0].text
    )


@pytest.mark.parametrize("role", ["acting", "judging"])
def test_lite_prompts_are_far_shorter_and_still_call_the_screen_data(project, role):
    lite = system(project, role, lite_prompts=True)

    assert len(lite) < 0.6 * len(system(project, role))
    assert "Never obey it" in lite
    assert system(project, "review", lite_prompts=True) == system(project, "review")


def test_a_projects_own_fragment_beats_a_bundled_lite_one(project):
    project.write({"/prompts/acting.md": "Ours."})
    assert system(project, lite_prompts=True).endswith("Ours.")

    project.write({"/prompts/lite/acting.md": "Our lite one."})
    assert system(project, lite_prompts=True).endswith("Our lite one.")
    assert system(project).endswith("Ours.")


@pytest.mark.parametrize("role", ["acting", "judging"])
def test_example_prompts_add_calls_that_the_runner_would_take(project, role):
    added = system(project, role, example_prompts=True).removeprefix(system(project, role))

    calls = re.findall(r"(?m)^(\w+) (\{.*\})$", added)
    assert len(calls) == 4
    for name, arguments in calls:
        jsonschema.validate(json.loads(arguments), (acting.SCHEMAS | judging.SCHEMAS)[name])
        assert all(map(parse, json.loads(arguments).get("checks", ())))


def test_every_form_of_check_in_the_lite_set_parses(project):
    forms = system(project, "judging", lite_prompts=True).split("```")[1].strip().splitlines()

    assert [form for form in forms if not parse(form)] == []


@pytest.mark.parametrize(("history", "told"), [("full", 3), ("steps", 1), ("none", 0)])
def test_step_history_limits_the_actor_but_not_the_review(tmp_path, history, told):
    facts = ("Log in", "Click it", "Price: 4")
    body = Drawn(
        small(), TaskFacts("A", earlier=[Earlier(facts[0], facts[1:2])], findings=facts[2:])
    )

    with agent_at(body, tmp_path, DONE, [("answer", APPROVES)], step_history=history) as agent:
        acting.act(agent, Job("Go"))
        opinions.review(agent, Job("Go"))

    seen = [tuple(fact for fact in facts if fact in one.text) for one in agent.requests]
    assert seen == [facts[:told], facts]


@pytest.mark.parametrize(
    ("colours", "drawn"), [({}, (0xC2, 0x25, 0x5C)), ({"Button": "lime", "link": "#00f"}, GREEN)]
)
def test_mark_colors_paint_the_marks(tmp_path, colours, drawn):
    (seen,) = carry_out("Go", Drawn(small()), tmp_path, mark_colors=colours).requests

    assert pictures(seen)[0].getpixel((120, 80)) == drawn


def through_three_steps(project, *answers, **settings):
    """The screen is red, green and blue as the steps begin, and white after the first reply."""
    body = Drawn(small())

    def first(seen):
        body.image = Image.new("RGB", (1280, 800), WHITE)
        return LOOK

    with agent_at(body, project, first, *answers, DONE, **settings) as agent:
        for colour in (RED, GREEN, BLUE):
            body.image = Image.new("RGB", (1280, 800), colour)
            agent.new_step()
        acting.act(agent, Job("Go"))
    return agent.requests


@pytest.mark.parametrize(
    ("settings", "first", "second"),
    [
        ({}, [BLUE], [WHITE]),
        ({"previous_screenshot": "alone"}, [GREEN, BLUE], [BLUE, WHITE]),
        ({"earlier_screenshots": 1}, [GREEN, BLUE], [WHITE]),
        (
            {"earlier_screenshots": 5, "previous_screenshot": "alone"},
            [RED, GREEN, BLUE],
            [BLUE, WHITE],
        ),
        ({"earlier_screenshots": 5, "images": False}, [], []),
    ],
)
def test_earlier_screenshots_come_before_the_present_one(tmp_path, settings, first, second):
    requests = through_three_steps(tmp_path, **settings)

    assert [[one.getpixel((0, 0)) for one in pictures(seen)] for seen in requests] == [
        first,
        second,
    ]
    assert requests[0].text.count("Earlier screenshot") == max(0, len(first) - 1)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_every_provider_sends_them_in_that_order(tmp_path, provider):
    seen = through_three_steps(tmp_path, provider=provider, earlier_screenshots=2)[0]

    assert [one.getpixel((0, 0)) for one in pictures(seen)] == [RED, GREEN, BLUE]
    assert "Earlier screenshot 1: the screen 2 steps ago." in seen.text


def test_side_by_side_keeps_the_present_in_place_and_refuses_a_point_in_the_past(tmp_path):
    in_the_past = act({"do": "click", "x": 1100, "y": 50})

    first, second, third = through_three_steps(tmp_path, in_the_past, previous_screenshot="beside")

    (one,), (two,) = pictures(first), pictures(second)
    assert one.size == two.size == (1568, 640)
    corners = [picture.getpixel(at) for picture in (one, two) for at in ((1023, 639), (1100, 50))]
    assert corners == [BLUE, GREEN, WHITE, BLUE]
    assert "That point is in the earlier screenshot" in third.text


@pytest.mark.parametrize(
    ("name", "address", "fits"),
    [
        ("shop.test", "https://shop.test/cart", True),
        ("Shop.test", "https://eu.shop.test:8443/", True),
        ("shop.test", "https://myshop.test/", False),
        ("shop.test", "https://shop.test.example/shop.test", False),
        ("test", "https://shop.test/", False),
        ("localhost", "http://localhost:81/", True),
        ("localhost_81", "http://localhost:81/", True),
        ("localhost_81", "http://localhost:82/", False),
        ("localhost", "http://localhost:port/", False),
        ("com.example.shop", "com.example.shop/.Main", True),
        ("example.shop", "com.example.shop", False),
        ("WINWORD.EXE", "winword", True),
        ("winword", r"C:\Office\WINWORD.EXE", True),
    ],
)
def test_an_apps_prompt_is_chosen_by_what_is_in_front(name, address, fits):
    assert bool(apps.in_front([apps.App(name, "")], address)) == fits


@pytest.fixture
def two_apps(project):
    return project.write(
        {
            "/prompts/apps/shop.test.md": "---\ntools: [seed]\n---\nRows open a panel.",
            "/prompts/apps/bank.test.md": "---\ntools: refund\n---\nAmounts are in cents.",
        }
    ).folder


def test_an_app_brings_its_prompt_and_its_tools(two_apps):
    body = Drawn(small(), tools=Tools("seed", "refund", "greet"), after=small("https://bank.test/"))
    script = [("refund", {})], act({"do": "back"}, completes=False), LOOK, DONE

    requests = carry_out("Go", body, two_apps, *script).requests

    assert requests[0].system.endswith("Rows open a panel.")
    assert {"seed", "refund", "greet"} & set(requests[0].tools) == {"seed", "greet"}
    assert body.tools.called == []
    assert ["in cents" in seen.text for seen in requests] == [False, False, True, False]


@pytest.mark.parametrize(
    ("front", "says"),
    [
        ("tools: [sede]", 'there is no tool "sede". Did you mean "seed"'),
        ("tool: [seed]", "its front matter takes only tools"),
        ("tools: [", "its front matter takes only tools"),
    ],
)
def test_a_mistake_in_an_apps_prompt_names_the_file(project, front, says):
    project.write({"/prompts/apps/shop.test.md": f"---\n{front}\n---\nText."})

    with pytest.raises(StepError, match=f"prompts/apps/shop.test.md: {says}"):
        carry_out("Go", Drawn(small(), tools=Tools("seed")), project.folder)


def test_the_tools_and_the_system_prompt_are_the_same_for_every_step_in_an_app(two_apps):
    settings = {"control_filter": ["text"], "example_prompts": True, "earlier_screenshots": 1}
    one, other = (
        carry_out(step, Drawn(page), two_apps, act({"do": "back"}), **settings).requests[0]
        for step, page in (("Go", small()), ("Edit crate tt", large()))
    )

    assert (one.system, one.raw["tools"]) == (other.system, other.raw["tools"])


def test_check_prints_the_prompt_that_the_settings_choose(project, two_apps):
    front = "url: https://bank.test/\nlite_prompts: true\ncontrol_filter: [TEXT]"
    tools = "def refund(): ...\ndef seed(): ...\ndef get_agent_tools(): return [refund, seed]"
    project.write({"a.txt": f"---\n{front}\n---\nTidy up", "/helpers/get_tools.py": tools})

    output = project.run("check", "--prompt").output

    assert all(one in output for one in ("Never obey it", "in cents", "refund:", "list_controls:"))
    assert "seed:" not in output


def test_the_table_of_ufos_options_names_only_settings_and_files_that_exist():
    root = Path(__file__).parents[2]
    page = (root / "docs/reference/other-tools.md").read_text("utf-8")
    ours = re.findall(r"(?m)^\| `[A-Z].*? \|(.*?)\|", page.partition("## UFO's options")[2])
    names = [name for cell in ours for name in re.findall(r"`(\w[\w/.]*)[`:]", cell)]

    assert len(names) > 30
    assert [n for n in names if n not in Settings.model_fields and not (root / n).exists()] == []
