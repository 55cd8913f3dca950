import threading
import time

import pytest

import taskwalk
from agent.scripted import shop
from projects import rules
from taskwalk.authoring.boundary import Unready
from taskwalk.authoring.live import Live

pytestmark = pytest.mark.browser


@pytest.fixture
def suite(project, app, monkeypatch):
    monkeypatch.chdir(project.folder)
    monkeypatch.setenv("CODE", "s3cret-Value-91")
    app.pages["/"] = shop()
    return project.write(
        {
            "rules.md": rules(url=app.url, timeout=1, never=["Delete account"], vars={"x": "Mug"}),
            "setup.txt": "Go to /mark/outer\nGo to /",
            "teardown.txt": "Go to /mark/bye",
            "in/phrases.md": '## Buy {it}\n1. Type "{it}" into Item\n2. Click "Add"',
            "in/other.txt": "Go to /mark/never",
        }
    )


def test_a_session_is_under_its_folders_rules_phrases_setups_and_guards(suite, app):
    with Live(suite.folder / "tasks/in") as live:
        assert live.play(["Buy ${x}", 'The "Cart" list contains "Mug"']).outcome == "passed"
        refused = live.do('Click "Delete account"')
        live.do('Type "${secret:CODE}" into Item and click "Add"')
        leaking = live.do('The "Cart" list contains "Tea"')
        box = next(one.box for one in live.snapshot().nodes if one.role == "textbox")
        painted = live.picture().getpixel((box.x + box.width / 2, box.y + box.height / 2))
        assert live.finish().outcome == "error"

        threading.Timer(0.3, live.interrupt).start()
        began = time.monotonic()
        assert live.do("Wait 300 seconds").outcome == "not_run"
        assert time.monotonic() - began < 200

        live.start()
        assert live.do('"Mug" is not shown').outcome == "passed"

    assert (refused.outcome, leaking.outcome) == ("error", "failed")
    assert "s3cret" not in leaking.model_dump_json()
    assert "•••" in leaking.reason
    assert painted == (0x22, 0x26, 0x2B)
    assert (live.folder / leaking.screenshot).is_file()
    assert app.marks == ["outer", "add", "add", "bye", "outer", "bye"]


def test_a_setup_that_fails_leaves_no_screen_and_its_teardown_runs(suite, app):
    suite.write({"in/setup.txt": '"Nowhere" is shown'})

    with Live(suite.folder / "tasks/in") as live, pytest.raises(Unready, match="in/setup"):
        live.do("Go to /mark/never")

    assert app.marks == ["outer", "bye"]


def test_the_public_session_tells_a_failure_from_what_it_could_not_judge(suite, app):
    suite.write(
        {
            "in/setup.txt": 'Type "Tea" into Item',
            "in/teardown.txt": '"Farewell" is shown',
        }
    )
    session = taskwalk.Session("tasks/in", front_matter={"chain": True})

    with pytest.raises(taskwalk.StepError, match="teardown"), session as page:
        page.check('The Item field is "Tea"')
        page.ensure('"Added to your cart" is shown', by=['Click "Add"'])
        page.ensure('"Added to your cart" is shown', by=['Click "Add"'])
        with pytest.raises(taskwalk.StepFailure, match=r"\$4\.00(?s:.*)step-\d\.jpg"):
            page.check('"Total" is "$5.00"')
        with pytest.raises(taskwalk.StepError, match="needs a model") as unjudged:
            page.check('Click "Add"')

    assert not isinstance(unjudged.value, AssertionError)
    assert app.marks == ["outer", "add", "bye"]
    with pytest.raises(taskwalk.TaskwalkError, match="with statement"):
        session.do("Go back")
