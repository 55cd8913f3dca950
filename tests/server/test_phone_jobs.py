"""UI-Zero's routes and messages, against the Android stand-in."""

import base64
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image

from agent.model_servers import ModelServer
from agent.scripted import Script, act, checks, click
from phones.android import Phone, apk
from phones.android_views import PACKAGE
from projects import Project
from server.serving import Client, of_type, served
from surface.pins import pinned, shape_of
from taskwalk.api import run_request
from taskwalk.errors import UsageError
from taskwalk.running.runs.request import Request, RunOptions

SECRET = "hunter2-Zebra"
SETTINGS = f"""
app = "{PACKAGE}"
timeout = 2
lang = "zh"
reaction_time = 0.1
android_tree = "dump"
vars = {{password = "${{secret:PASSWORD}}"}}
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("phone"))
    project.write({"/taskwalk.toml": SETTINGS, "/private.apk": apk()})
    script = Script([act(click("Greet"), account="I greet them.")], [checks('I see "Hello"')])
    phones = Phone("one"), Phone("two")
    with ModelServer("compatible", script) as model:
        env = model.env | {"PASSWORD": SECRET}
        with served(project, "--model", model.model, phones=phones, env=env) as client:
            client.phone, client.project = phones[0], project
            yield client


@pytest.fixture
def phone(client):
    client.phone.app.reset()
    client.phone.run("monkey", "-p", PACKAGE)
    client.phone.ran.clear()
    return client.phone


def test_health_and_devices(client):
    health = client.get("/health").json()

    assert health.pop("timestamp")
    assert health == {"status": "healthy", "environment_configured": True, "active_sessions": 0}
    assert [(one["device_id"], one["model"]) for one in client.get("/devices").json()] == [
        ("one", "Pixel 7"),
        ("two", "Pixel 7"),
    ]
    assert client.get("/session/nobody").status_code == 404
    assert client.post("/command", {"comand": "Tap"}).json()["detail"][0]["loc"][-1] == "command"


def test_commands_take_turns_and_go_on_from_the_screen_that_the_last_one_left(client, phone):
    first = client.start("/command", command='Tap "Rows"', device_id="one")
    second = client.start("/command", command='Tap "Done"', device_id="one", timeout=100_000)
    other = client.start("/command", command="Press the Home key", device_id="two")
    assert [client.session(id)["waiting"] for id in (second, other)] == [True, False]
    with client.socket(second) as line:
        line.send("not JSON")
        line.send('{"type": "ping"}')
        live = [json.loads(one) for one in line]

    ended = [client.ended(id) for id in (first, second, other)]
    assert [(one["status"], one["error"]) for one in ended] == [("completed", None)] * 3
    assert (ended[0]["type"], ended[0]["current_step"], ended[0]["total_steps"]) == (
        "command",
        1,
        1,
    )
    assert not [one for one in phone.ran if "force-stop" in one or "start" in one]
    assert all(one.keys() == {"type", "session_id", "data", "timestamp"} for one in live)
    assert {one["session_id"] for one in live} == {second}
    assert len(of_type(live, "pong")) == 1
    told = [one for one in live if one["type"] not in ("stream_response", "pong")]
    assert [one["type"] for one in told] == [
        "connected", "screenshot", "preaction", "postaction",
        "screenshot", "preaction", "postaction", "finished",
    ]  # fmt: skip
    before, after = told[2]["data"], told[3]["data"]
    assert after == before | {"left_iterations": 12}
    assert before["prompt"] == 'Tap "Done"'
    assert before["action_output"] == {
        "thought": 'Click "Done"',
        "action": "click",
        "point": [161, 78],  # 58 of 360 across, and 56 of 720 down
        "start_point": None,
        "end_point": None,
        "content": None,
    }
    head, _, picture = told[1]["data"]["image"].partition(",")
    assert head == "data:image/jpeg;base64"
    assert Image.open(io.BytesIO(base64.b64decode(picture))).size == (540, 1080)
    assert of_type(live, "stream_response")[-1] == {"content": "", "is_finish": True}
    assert told[-1]["data"] == ended[1]
    shapes = (shape_of(one, one["type"], kinds=False) for one in live)
    pinned("messages.txt", (fact for shape in shapes for fact in shape))
    # A client that comes late is told the same.
    assert client.messages(second)[1:] == [one for one in live[1:] if one["type"] != "pong"]
    assert client.get(f"/runs/{ended[1]['run']}").json()["counts"]["passed"] == 1
    assert 'lang="zh-CN"' in client.get(ended[1]["files"]).text


def test_a_models_step_is_told_too_and_a_secret_is_masked(client, phone):
    steps = ['Type "${password}" into the Name field', "Say hello to whoever that is"]
    id = client.start("/testcase", test_cases=steps, device_id="one", include_history=False)
    messages = client.messages(id)

    assert messages[-1]["data"]["status"] == "completed", messages[-1]
    assert phone.app.result == f"Hello, {SECRET}!"
    assert SECRET not in json.dumps(messages)
    done = [
        (one["action_output"], one["left_iterations"]) for one in of_type(messages, "postaction")
    ]
    assert [one["action"] for one, _ in done] == ["type", "finished", "click", "finished"]
    assert done[0][0]["content"] == "•••"
    assert (done[2][0]["thought"], done[2][1]) == ("I greet them.", 11)
    assert {"content": "I greet them.", "is_finish": False} in of_type(messages, "stream_response")
    assert not (client.project.folder / "recordings").exists()


def test_a_script_whose_check_is_false_has_failed(client, phone):
    script = """
    android: {deviceId: one}
    tasks:
      - name: Count
        flow: [{ai: 'Tap "Count: 0"'}, {aiAssert: 'I see "Count: 7"'}]
      - name: Later
        flow: [{ai: 'Tap "Rows"'}]
    """
    session = client.do("/yaml_testcase", yaml_config=script, include_history=True, debug=True)

    assert (session["status"], session["current_step"], session["total_steps"]) == ("failed", 2, 3)
    assert "Count: 7" in session["error"]
    assert "these steps were posted to the server" in session["result"]["verdict"]["sentence"]
    workspace = client.project.folder / "agent_workspace"
    with pytest.raises(UsageError, match="Post them again"):
        run_request(Request(), workspace, RunOptions(resume=workspace / session["run"]))
    assert (session["result"]["counts"]["blocked"], phone.app.count) == (1, 1)


def test_a_command_that_outlasts_its_timeout_has_failed(client, phone):
    session = client.do("/command", command="Wait 100 seconds", device_id="one", timeout=300)

    assert session["status"] == "failed"
    assert "0.3 seconds" in session["error"]


def test_an_apps_file_that_is_not_offered_is_neither_installed_nor_read(client, phone):
    steps = 'Open the "private.apk" app', 'The "private.apk" app is running'
    script = {"chain": False, "tasks": [{"flow": [one]} for one in steps]}
    session = client.do("/yaml_testcase", yaml_config=json.dumps(script), device_id="one")

    items = client.get(f"/runs/{session['run']}").json()["items"]
    assert ["was refused" in one["reason"] for one in items] == [True, True], items
    assert not [one for one in phone.ran if "install" in one]


def test_twenty_jobs_at_once_all_end_or_are_refused(client, phone):
    def post(_):
        body = {"command": "Wait 0 seconds", "device_id": "one"}
        return Client(client.address).post("/command", body)

    holder = client.start("/command", command="Wait 100 seconds", device_id="one")
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(post, range(20)))

    assert sorted(one.status_code for one in answers) == [200] * 15 + [429] * 5
    assert all(one.json()["detail"] for one in answers if one.status_code == 429)
    ids = [one.json()["session_id"] for one in answers if one.ok]
    for id in (*ids[1:], holder):
        assert client.post(f"/session/{id}/cancel").json()["cancelled"]
    assert [client.ended(id)["status"] for id in ids] == ["completed"] + ["failed"] * 14
    assert client.messages(ids[-1])[-1]["data"]["error"] == "The session was cancelled."
    assert client.ended(holder)["status"] == "failed"
    assert client.get("/health").json()["active_sessions"] == 0
