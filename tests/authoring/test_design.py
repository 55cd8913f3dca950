import re
from pathlib import Path

import pytest

from agent.model_servers import ModelServer
from agent.scripted import act, click, shop, type_in
from projects import rules
from taskwalk.authoring.design import Design, NoDraft, Progress
from taskwalk.authoring.live import Live
from taskwalk.language.grammar import parse

TYPE, ADD = 'Type "Mug" into the "Item" field', 'Click the "Add" button'


def draft(*steps, title="Add a mug"):
    listed = [{"action": action, "expected": list(expected)} for action, *expected in steps]
    return [("draft", {"title": title, "steps": listed, "account": "It proves the total."})]


def in_order(*answers):
    left = list(answers)
    return lambda seen: one(seen) if callable(one := left.pop(0)) else one


@pytest.mark.browser
def test_a_task_is_drafted_revised_and_saved_only_once_it_has_played_back(project, app, terminal):
    app.pages["/"] = shop()
    project.write({"rules.md": rules(url=app.url, timeout=1.5)})
    script = in_order(
        act(type_in("Item", "Mug"), click("Add")),
        # True after exploring, where one mug is in the cart already, and false from a clean start.
        draft((TYPE,), (ADD, '"Total" is "$8.00"')),
        draft((TYPE,), (ADD, '"Total" is "$4.00"')),
        draft((TYPE,), (ADD,), (ADD, '"Total" is "$8.00"', 'The "Cart" list has 2 items')),
    )
    with ModelServer("anthropic", script) as server:
        shell = terminal(env=server.env)
        shell.say("/create Mugs")
        assert "No draft has played back" in shell.say("/save")
        first = shell.say("A mug costs $4. Add one, and check the total.")
        assert not list(project.folder.glob("tasks/mugs*"))
        assert 'Expected: "Total" is "$8.00"' in shell.say("Make it two mugs")
        assert "Saved tasks/mugs.md" in shell.say("/save")
        assert shell.leave() == 0

    assert server.rejected == []
    assert f"explore  {ADD}" in first
    assert first.index("failed   2.") < first.index("It has played back")
    assert "$4.00" in server.requests[2].all_text.partition("did not pass")[2]
    assert "Make it two mugs" in server.requests[3].all_text
    app.pages["/"] = shop(total="n * 4 - (n > 1)")
    steps = project.run()["mugs.md"]["steps"]
    assert [(one["outcome"], one["how"]) for one in steps[1:]] == [
        ("passed", "literal"),
        ("failed", "literal"),
    ]


@pytest.mark.browser
def test_a_draft_has_a_models_limits_and_must_prove_something(project, app, monkeypatch):
    app.pages["/"] = shop()
    project.write({"rules.md": rules(url=app.url, timeout=1)})
    shown = '"Added to your cart" is shown'
    script = in_order(
        act(click("Delete account")),
        draft(('Type "${secret:OTHER}" into Item', shown), ("Add the nicest mug", shown)),
        draft((ADD,)),
        draft((ADD, '"Shop" is shown')),
        draft(('Click "Delete account"',), (ADD, shown)),
        draft((f"Open {app.other_origin}/mark/away",), (ADD, shown)),
    )
    monkeypatch.chdir(project.folder)
    with ModelServer("compatible", script) as server:
        for name, value in {**server.env, "OTHER": "not-for-models"}.items():
            monkeypatch.setenv(name, value)
        with Live(settings={"model": server.model}) as live:
            design = Design(live, Progress(print, print, print))
            with pytest.raises(NoDraft, match="not among the allowed sites"):
                design.ask("Check that a mug can be added")

    told = [one.all_text for one in server.requests]
    assert (server.rejected, design.draft, app.marks) == ([], None, [])
    assert "Nobody confirmed that" in told[1]
    assert "no such secret" in told[2]
    assert "nicest mug”: It has none of the listed forms" in told[2]
    assert "must end with a check" in told[3]
    assert "would prove nothing" in told[4]
    assert "Nobody confirmed that" in told[5]


def test_every_form_that_the_model_is_shown_is_literal():
    prompt = (Path(__file__).parents[2] / "runner/taskwalk/agent/messages/design.md").read_text(
        "utf-8"
    )
    forms = "".join(re.findall(r"(?s)```\n(.*?)```", prompt)).splitlines()

    assert len(forms) > 30
    assert [one for one in forms if not parse(one)] == []
