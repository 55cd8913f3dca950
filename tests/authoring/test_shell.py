import json
import signal
import subprocess
import sys
import time

import pytest

from agent.scripted import shop
from projects import rules

pytestmark = pytest.mark.browser

LOGIN = "<label>Code <input type=password></label>"
LATE = """<button onclick="fetch('/mark/sent'); setInterval(async () =>
    news.textContent = await (await fetch('/news')).text(), 200)">Post</button><p id=news></p>"""


@pytest.fixture
def suite(project, app):
    app.pages["/"] = shop(more=LOGIN + LATE)
    return project.write(
        {
            "rules.md": rules(url=app.url, timeout=1.5),
            "teardown.txt": "Go to /mark/bye",
            "phrases.md": '## Buy a mug\n1. Type "Mug" into Item\n2. Click "Add"',
            "news/post_it.md": '1. Click "Post"\n   Expected: "Published" is shown\n2. Buy a mug',
        }
    )


def test_sentences_run_at_once_and_ctrl_c_stops_only_the_step(suite, app, terminal):
    editor = suite.folder / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'a').write('3. Reload the page\\n')")
    env = {"DOOR": "tulip-Sky-77", "VISUAL": f'"{sys.executable}" "{editor}"'}
    shell = terminal(env=env)

    def completed(keys, to):
        shell.child.send(f"{keys}\t")
        shell.wait(to)
        return shell.say("")

    assert "passed   Buy a mug" in completed("Buy", "mug")
    assert 'passed   Click "Add"' in completed('Click "Ad', 'd"')
    assert "$8.00" in shell.say('"Total" is "$9.00"')
    assert "passed" in shell.say('"Total" is "$8.00"')

    shell.child.send("Go to /mark/waiting and wait 600 seconds\r")
    while "waiting" not in app.marks:
        time.sleep(0.05)
    shell.child.sendintr()
    assert "stopped" in shell.wait()
    assert "Saved tasks/two_mugs.md" in shell.say("/save Two mugs")
    assert "exists already" in shell.say("/save two-mugs")
    assert "passed" in shell.say("Go to /")

    for line in (
        'Type "${secret:DOOR}" into Item',
        'Type "tulip-Sky-77" into Item',
        'Type "hunter-two" into Code',
        "Sign in with the password swordfish",
    ):
        shell.say(line)
    assert "news/post_it.md" in shell.say("/list")
    assert "Did you mean" in shell.say("/vew")
    assert "3. Reload the page" not in shell.say("/view two mugs")
    assert "3. Reload the page" in completed("/edit two", "_mugs.md")
    assert "PASSED   Two mugs" in shell.say("/run two_mugs")

    assert shell.leave() == 0
    assert app.marks == ["add", "add", "waiting", "bye", "add", "add", "bye"]
    history = (suite.folder / "agent_workspace/.sessions/history.txt").read_text()
    assert '+Type "${secret:DOOR}" into Item' in history
    assert "+/run two_mugs" in history
    assert not any(secret in history for secret in ("tulip", "hunter", "swordfish"))


def test_a_failed_check_asks_and_a_skipped_one_never_passes(suite, app, terminal):
    shell = terminal()

    assert 'A retry runs: "Published" is shown' in shell.say("/run post_it")
    assert "FAILED" in shell.say("stop")
    assert "add" not in app.marks

    shell.say("/run post_it")
    skipped = shell.say("skip")
    assert "passed   2. Buy a mug" in skipped
    assert "FAILED" in skipped
    assert "PASSED" not in shell.shown

    shell.say("/run post_it")
    app.pages["/news"] = "<br> Published"
    assert "passed only when it was tried again" in shell.say("r")
    assert app.marks.count("sent") == 3


def test_a_chain_goes_on_from_its_earlier_tasks_and_a_hang_up_runs_the_teardown(
    suite, app, terminal
):
    suite.write(
        {
            "chain/rules.md": rules(chain=True),
            "chain/1.txt": "Buy a mug",
            "chain/2.txt": 'Click "Add"\nExpected: "Total" is "$8.00"',
        }
    )
    shell = terminal()

    assert shell.say("/run chain/2").count("PASSED") == 2
    shell.say("Go to /mark/last")
    shell.child.kill(signal.SIGHUP)
    shell.child.read()

    assert app.marks == ["bye", "add", "add", "bye", "last", "bye"]


def test_piped_lines_are_asked_nothing_and_give_an_exit_status(suite, app):
    process = suite.start("shell", stdin=subprocess.PIPE)

    output = process.communicate("Buy a mug\n\n/run post_it\nskip\n/create x\n", 300)[0]

    assert process.returncode == 1, output
    assert "FAILED   post_it" in output
    assert "Design mode needs a model" in output
    assert "\x1b" not in output
    assert app.marks == ["add", "bye", "sent", "bye", "bye"]


def test_a_saved_task_names_the_passwords_that_were_typed(suite, app):
    suite.write({"phrases.md": '## Unlock with {it}\n1. Go to /\n2. Type "{it}" into Code'})
    lines = [
        'Type "hunter-two" into Code',
        "Unlock with tulip",
        'Type "${pin}" into Code',
        'Type "Mug" into Item',
        "/save Unlock",
        "/run unlock",
    ]
    process = suite.start("shell", "--var", "pin=4711", stdin=subprocess.PIPE)

    output = process.communicate("\n".join(lines), 300)[0]

    assert (process.returncode, "set CODE_2" in output) == (0, True), output
    assert (suite.folder / "tasks/unlock.md").read_text("utf-8").splitlines()[2:] == [
        "  pin: ${secret:CODE_3}",
        "---",
        "# Unlock",
        "",
        '1. Type "${secret:CODE}" into Code',
        "2. Unlock with ${secret:CODE_2}",
        '3. Type "${pin}" into Code',
        '4. Type "Mug" into Item',
    ]


@pytest.mark.parametrize(
    ("last", "status", "outcome"),
    [('"Total" is "$4.00"', 0, "passed"), ("Total is 5", 1, "failed"), ("Do magic", 3, "error")],
)
def test_do_has_the_exit_status_of_a_run(suite, app, last, status, outcome):
    done = suite.run("-c", "Buy a mug", "--command", last, "-c", "Go to /mark/end", "-o", "r.json")

    assert done.status == status, done.output
    assert app.marks == ["add", *["end"] * (status == 0), "bye"]
    assert json.loads((suite.folder / "r.json").read_text())["counts"][outcome] == 1
