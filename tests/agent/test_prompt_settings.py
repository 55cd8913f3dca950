"""The settings that take effect in a whole run, shown in one run with a real browser."""

import json
from types import SimpleNamespace

import pytest

from agent.desk import node
from agent.model_servers import ModelServer
from agent.paper_shop import Brain
from agent.scripted import APPROVES, act, add_mug, checks, click, type_in
from projects import Project, rules
from taskwalk.running.watching.pacing import pause
from taskwalk.running.watching.watch import Clock, Watch
from taskwalk.ui.screen import Limits
from taskwalk.ui.snapshot import Snapshot
from webapp import WebApp

SECRET = 'p"ss-w0rd-71'
ROWS = "".join(
    f"<tr><td>Crate {n}<td><a href=# onclick=\"said.textContent='Editing {n}'\">Edit</a>"
    for n in range(60)
)
PAGE = f"""<title>Stock</title><p id=said></p><label>Code <input></label>
<label>PIN <input type=password value=preset-pin></label><p>Key: <b>p"ss-</b><i>w0rd-71</i></p>
<button onclick="said.textContent='Wiped'">Delete account</button>
<button onclick="began = Date.now()">Start</button>
<button onclick="said.textContent = Date.now() - began >= 1500 ? 'Slow' : 'Quick'">Stop</button>
<table>{ROWS}</table>"""
WIPE = 'Tidy up\nExpected: "Wiped" is shown'
TIMED = 'Click "Start"\nClick "Stop"\nExpected: "Slow" is shown'
TASKS = {
    "filtered": rules(control_filter=["text"], save_conversation=True, save_tree=True)
    + 'Type "${secret:KEY}" into the Code field\nHave the code redone, and crate 41 worked on\n'
    + "Expected: It says what is being edited",
    "guarded": WIPE,
    "unguarded": rules(confirm_sensitive=False) + WIPE,
    "paused": rules(step_pause=1.5) + TIMED,
}


def answer(seen):
    if "state_checks" in seen.tools:
        return checks('"Editing 41" is shown')
    if "act" not in seen.tools:
        return [("answer", APPROVES)]
    if "Tidy up" in seen.text:
        return act(click("Delete account"))(seen)
    edit = {"do": "click", "target": 'the "Edit" link in the "Crate 41" row'}
    return act(type_in("Code", "${secret:KEY}"), edit, account=f"I typed {SECRET}.")(seen)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    app, project = WebApp(), Project(tmp_path_factory.mktemp("settings"))
    app.pages["/"] = PAGE
    project.write({f"{name}.txt": text for name, text in TASKS.items()})
    project.write({"rules.md": rules(url=app.url, timeout=2, experience=False)})
    with ModelServer("compatible", answer) as server:
        done = project.run("--model", server.model, env=server.env | {"KEY": SECRET})
    app.close()
    assert server.rejected == []
    done.requests = server.requests
    return done


@pytest.mark.browser
def test_a_filtered_step_passes_and_is_judged_on_the_whole_screen(run):
    acting, judging = [seen for seen in run.requests if "crate 41" in seen.text][:2]

    assert run["filtered.txt"]["outcome"] == "passed", run.output
    assert acting.text.count('link "Edit"') < 20
    assert judging.text.count('link "Edit"') == 60


@pytest.mark.browser
def test_confirm_sensitive_can_be_turned_off(run):
    assert "Nobody confirmed that" in run["guarded.txt"]["reason"]
    assert run["unguarded.txt"]["outcome"] == "passed"


@pytest.mark.browser
def test_step_pause_holds_the_next_step_back(run):
    assert run["paused.txt"]["outcome"] == "passed"


def test_what_comes_and_goes_during_a_pause_is_still_seen():
    slept = []
    screen = SimpleNamespace(
        snapshot=lambda: Snapshot(node("document", "Saved" if 1 < sum(slept) < 2 else "Shop")),
        exchange=lambda: 0,
        troubles=list,
        limits=Limits(load_timeout=1),
    )
    watch = Watch(screen, Clock(now=lambda: sum(slept), sleep=slept.append))

    pause(watch, 3)

    assert sum(slept) >= 3
    assert watch.latest.root.lines == ("Shop",)
    assert ("Saved",) in [one.root.lines for one in watch.recent()]


@pytest.mark.browser
def test_save_conversation_keeps_every_call_without_secrets(run):
    (file,) = run.folder.rglob("conversation.md")
    text = file.read_text("utf-8")

    assert [line for line in text.splitlines() if line.startswith("# ")] == [
        "# Acting",
        "# Judging",
        "# Review",
    ]
    assert '"account": "I typed ${secret:KEY}."' in text
    assert "![](conversation-2.png)" in text
    assert (file.parent / "conversation-2.png").is_file()
    assert "w0rd" not in text


@pytest.mark.browser
def test_save_tree_keeps_each_steps_tree_without_secrets(run):
    files = sorted(run.folder.rglob("*.tree.json"))
    texts = [file.read_text("utf-8") for file in files]

    assert [file.name for file in files] == ["step-1.tree.json", "step-2.tree.json"]
    assert ["Editing 41" in text for text in texts] == [False, True]
    assert json.loads(texts[0])["root"]["role"] == "document"
    assert not any(part in text for text in texts for part in ("w0rd", "ss-", "preset-pin"))


def test_keep_runs_removes_saved_trees_and_conversations(paper):
    paper.project.write({"a.txt": 'Put a mug in the cart\nExpected: "Items: 1" is shown'})
    model = Brain({"Put a mug in the cart": add_mug()})
    item = paper.run(model, save_tree=True, save_conversation=True)["a"]
    saved = [paper.folder / name for name in item.debug_files]
    assert [path.name for path in saved if path.is_file()] == [
        "conversation-1.png",
        "conversation.md",
        "step-1.tree.json",
    ]

    paper.run(keep_runs=1)

    assert not saved[0].parent.exists()


@pytest.mark.parametrize(
    ("setting", "says"),
    [
        (
            "control_filter: [txt]",
            '"control_filter" has no "txt". Choose from text, semantic, icon.',
        ),
        ("mark_colors: {button: redd}", '"mark_colors" has "redd" for a colour.'),
    ],
)
def test_a_wrong_value_is_named(project, setting, says):
    run = project.write({"rules.md": f"---\n{setting}\n---\n", "a.txt": "Go back"}).run("check")

    assert says in " ".join(run.output.split())
