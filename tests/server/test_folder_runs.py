"""Runs in a real browser: started, followed, cancelled, and cut off."""

import json
import signal

import psutil
import pytest

from projects import Project, rules
from server.serving import TOKEN, Client, of_type, served, until
from webapp import WebApp

pytestmark = pytest.mark.browser

TASKS = {
    "good/a.txt": 'Click "Add"\nI see "Shop"',
    "slow/a.txt": "Open /mark/begun\nWait 600 seconds",
    "slow/teardown.txt": "Open /mark/tidied",
}


def write(project, app, **more):
    app.pages["/"] = "<h1>Shop</h1><button>Add</button><input type=file aria-label=Photo>"
    return project.write({"rules.md": rules(url=app.url, timeout=20), **TASKS, **more})


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    app = WebApp()
    project = write(Project(tmp_path_factory.mktemp("runs")), app)
    project.write({"/.env": f"TASKWALK_TOKEN={TOKEN}"})
    with served(project) as started:
        client = Client(started.address, TOKEN)
        client.app, client.process = app, started.process
        yield client
    app.close()
    assert TOKEN not in started.output


def begin_slowly(client, app):
    app.asked.clear()
    id = client.start("/run", paths=["tasks/slow"])
    until(lambda: app.marks)
    return id, psutil.Process(client.process.pid).children(recursive=True)


def are_gone(processes):
    def is_alive(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(is_alive, processes))


def test_a_folders_run_leaves_an_ordinary_run_and_its_reports(client):
    messages = client.messages(client.start("/run", paths=["tasks/good"]), route="/internal/ws")

    session = messages[-1]["data"]
    assert (session["type"], session["status"], session["current_step"]) == ("run", "completed", 2)
    journal = client.get(f"{session['files']}journal.jsonl").text.splitlines()
    assert of_type(messages, "event") == [json.loads(line) for line in journal]
    assert of_type(messages, "screenshot")
    results = client.get(f"/runs/{session['run']}").json()
    assert ([one["id"] for one in results["items"]], results["run"]["warnings"]) == (
        ["good/a.txt"],
        [],
    )
    (past,) = client.get("/internal/runs?limit=1").json()
    assert (past["run"], past["counts"]["passed"]) == (session["run"], 1)
    assert "Shop" in Client(client.address).get(past["files"] + results["items"][0]["report"]).text


def test_a_posted_script_reaches_no_other_site_file_secret_or_tool(client, app):
    refusals = {
        f"Open {app.url}/mark/other": "allow",
        "Open file://localhost/nothing": "can't open files",
        'Upload "tasks/rules.md" to the Photo field': "serve_files",
        'Use the read_file tool with path "../tasks/rules.md"': "read_file",
        'Open "/?a=${TASKWALK_TOKEN}"': "not defined",
    }
    tasks = [{"flow": [{"ai": text}]} for text in refusals]
    tasks.append({"url": app.url, "flow": [{"aiAssert": 'I see "Fine"'}]})
    tasks.append({"url": f"{client.app.url}/?say=x", "flow": [{"aiAssert": 'I see "Shop"'}]})

    session = client.do("/yaml_testcase", yaml_config=json.dumps({"chain": False, "tasks": tasks}))

    *refused, own = client.get(f"/runs/{session['run']}").json()["items"]
    for item, said in zip(refused, [*refusals.values(), "allow"], strict=True):
        assert (item["outcome"], said in item["reason"]) == ("error", True), item["reason"]
    assert (own["outcome"], session["status"], app.asked) == ("passed", "failed", [])


def test_a_cancelled_run_has_its_teardown_and_its_report_and_has_failed(client):
    id, processes = begin_slowly(client, client.app)

    assert client.post(f"/session/{id}/cancel").json()["cancelled"]

    session = client.ended(id)
    assert (session["status"], session["result"]["exit_status"]) == ("failed", 130)
    assert client.app.marks == ["begun", "tidied"]
    assert client.get(f"/runs/{session['run']}").json()["run"]["interrupted"]
    until(lambda: are_gone(processes))


def test_a_job_whose_process_dies_has_failed_and_leaves_no_browser(client):
    id, processes = begin_slowly(client, client.app)

    psutil.Process(client.process.pid).children()[0].kill()

    last = client.messages(id)[-1]
    assert (last["type"], last["data"]["status"]) == ("finished", "failed")
    assert "died" in last["data"]["error"]
    until(lambda: are_gone(processes))


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="sends POSIX signals")
@pytest.mark.parametrize("end", [signal.SIGTERM, 9], ids=["stopped", "killed"])
def test_the_servers_end_runs_teardowns_and_leaves_nothing_behind(project, app, end):
    with served(write(project, app)) as client:
        id, processes = begin_slowly(client, app)
        waiting = client.start("/run", paths=["tasks/good"])
        with client.socket(id) as line, client.socket(waiting) as other:
            client.process.send_signal(end)
            if end == signal.SIGTERM:
                finals = [json.loads(list(one)[-1])["data"]["status"] for one in (line, other)]
                assert finals == ["failed", "failed"]
        until(lambda: are_gone(processes))
        assert client.process.wait() == (0 if end == signal.SIGTERM else -end)

    assert app.marks == ["begun", "tidied"]
    assert len(list(project.folder.glob("agent_workspace/*/results.json"))) == 1
