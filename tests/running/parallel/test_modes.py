"""One suite in a real browser: serial, on two workers, in three shards, and on a Dask cluster."""

import shutil

import pytest

from agent.model_servers import ModelServer
from agent.scripted import Script, add_mug, checks, shop
from formats.results_schema import problems
from projects import Project, rules
from running.parallel.clusters import DaskCluster
from running.test_stopping import is_gone, wait_until

pytestmark = pytest.mark.browser

SECRET = {"SHOP_PIN": "kq7-Vault-93"}
PAGE = """<!doctype html><label>Pin <input id=pin></label>
<button onclick="localStorage.pin = pin.value; sessionStorage.who = 'Ada'; location = 'in.html'">
Sign in</button>"""
INSIDE = """<!doctype html><p id=said></p><label>Photo <input type=file id=photo
onchange="photo.files[0].text().then(text => said.textContent = text)"></label><script>
said.textContent = `Hello ${sessionStorage.who}, pin of ${localStorage.pin?.length}`</script>"""
TOOLS = """
import os, pathlib, time

def meet(place: str) -> None:
    "Waits until two processes have come to a folder, so that two tasks can't share a worker."
    print("This must not get onto the worker's line.", flush=True)
    if place != "nowhere":
        pathlib.Path(place, str(os.getpid())).touch()
        while len(os.listdir(place)) < 2:
            time.sleep(0.05)

def get_agent_tools():
    return [meet]
"""
MEET = 'Use the meet tool with place "${place}"'
SIGNED_IN = '"Hello Ada, pin of 12" is displayed'
SUITE = {
    "/site/index.html": PAGE,
    "/site/in.html": INSIDE,
    "/helpers/get_tools.py": TOOLS,
    "/up/note.txt": "My note",
    "rules.md": rules(url="../site", vars={"place": "nowhere"}),
    "in/rules.md": rules(parallel="each"),
    "in/setup.txt": 'Type "${secret:SHOP_PIN}" into Pin\nClick "Sign in"\n' + SIGNED_IN,
    "in/a.txt": f"{MEET}\n{SIGNED_IN}",
    "in/b.txt": f'{MEET}\n{SIGNED_IN}\nUpload "up/note.txt" to Photo\n"My note" is shown',
    "in/teardown.txt": SIGNED_IN,
    "chain/rules.md": rules(chain=True, timeout=1),
    "chain/1.txt": 'Type "${secret:SHOP_PIN}" into Pin\nThe Pin field is empty',
    "chain/2.txt": "Reload the page",
    "skipped.txt": rules(skip="Not built yet") + "Reload the page",
    "unreadable.json": "{",
}
EXPECTED = {
    "skipped.txt": "skipped",
    "unreadable.json": "error",
    "chain/1.txt": "failed",
    "chain/2.txt": "blocked",
    **{f"in/{name}.txt": "passed" for name in ("setup", "a", "b", "teardown")},
}


@pytest.fixture(scope="module")
def model():
    sees = checks('"Added to your cart" is shown')
    with ModelServer("compatible", Script([add_mug()], [sees])) as server:
        yield server


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, model):
    cluster = DaskCluster(tmp_path_factory.mktemp("cluster"), model.env)
    try:
        for home in cluster.homes:
            (home / ".env").write_text("SHOP_PIN={SHOP_PIN}".format(**SECRET))
        cluster.wait()
        yield cluster
    finally:
        cluster.close()


@pytest.fixture
def meeting(tmp_path_factory):
    return ["--var", f"place={tmp_path_factory.mktemp('meeting').as_posix()}"]


def assert_as_expected(run):
    assert list(run.outcomes.items()) == list(EXPECTED.items()), run.output
    assert problems(run.results) == []
    for item in run.results["items"]:
        for one in (one for one in (item, *item["other_attempts"]) if one["attempt"]):
            pictures = [one["screenshot"], *(step["screenshot"] for step in one["steps"])]
            assert all(picture and (run.folder / picture).is_file() for picture in pictures), one
    texts = (path for path in run.folder.rglob("*.*") if path.suffix not in (".jpg", ".png"))
    assert not any(SECRET["SHOP_PIN"].encode() in path.read_bytes() for path in texts)


def test_serially(project):
    run = project.write(SUITE).run(env=SECRET)

    assert_as_expected(run)
    assert run.status == 1


def test_on_two_workers(project, meeting):
    run = project.write(SUITE).run("--workers", "2", *meeting, env=SECRET)

    assert_as_expected(run)
    assert (run.status, len(run["in/setup.txt"]["other_attempts"])) == (1, 1)


def test_in_three_shards_from_three_checkouts(project, tmp_path_factory):
    for number in "123":
        machine = Project(tmp_path_factory.mktemp("machine")).write(SUITE)
        part = machine.run("--shard", f"{number}/3", env=SECRET)
        shutil.move(part.folder, project.folder / number)

    incomplete = project.run("report", "1", "3")
    assert (incomplete.status, incomplete.results["run"]["missing_shards"]) == (3, ["2/3"])
    run = project.run("report", "3", "1", "2")

    assert_as_expected(run)
    assert (run.status, len(run["in/setup.txt"]["other_attempts"])) == (0, 1)


def test_on_a_cluster_whose_workers_alone_know_the_secret(project, cluster, meeting):
    # With `once`, the sign-in travels between two machines that serve the site on different ports.
    project.write(SUITE | {"in/rules.md": rules(parallel="once")})

    run = project.run("--cluster", cluster.address, *meeting)

    assert_as_expected(run)
    assert run.status == 1
    assert run["in/a.txt"]["worker"] != run["in/b.txt"]["worker"]
    assert not [path for home in cluster.homes for path in home.rglob("taskwalk-*")]


def test_a_recording_comes_back_from_the_cluster_and_the_budget_is_the_whole_runs(
    project, cluster, model, app, meeting
):
    app.pages["/"] = shop()
    task = "Put a mug in the cart\nExpected: The shop confirms it"
    files = {"rules.md": rules(url=app.url, parallel="once"), "setup.txt": task}
    files |= {
        f"{name}.txt": f"{rules(budget_tokens=1, experience=False)}{MEET}\n{task}" for name in "ab"
    }
    files["/helpers/get_tools.py"] = TOOLS

    run = project.write(files).run("--cluster", cluster.address, "--model", model.model, *meeting)

    assert '- Click the "Add" button' in (project.folder / "recordings/setup.txt.yaml").read_text()
    assert len(list(project.folder.glob("recordings/_experience/*/*.yaml"))) == 2
    assert all("budget of 1 tokens is spent" in run[f"{name}.txt"]["reason"] for name in "ab")
    assert run.results["usage"]["model_calls"] == len(model.requests) > 0


def test_a_lost_dask_worker_costs_one_error_and_nothing_runs_twice(project, cluster, app):
    """It comes last, since it leaves the cluster a worker short."""
    names = ["setup", "a", "b", "teardown"]
    files = {f"{name}.txt": f"Go to /mark/{name}?to=/" for name in names}
    files["a.txt"] += "\nWait 600 seconds"
    process = project.write({"rules.md": rules(url=app.url), **files}).start(
        "--cluster", cluster.address
    )
    wait_until(lambda: "a" in app.marks)
    (victim,) = (worker for worker in cluster.workers if len(worker.children(recursive=True)) > 2)
    orphans = victim.children(recursive=True)

    victim.kill()
    run = project.finish(process)

    assert list(run.outcomes.values()) == ["passed", "error", "passed", "passed"], run.output
    assert app.marks == names
    assert [step["outcome"] for step in run["a.txt"]["steps"]][-1] != "passed"
    wait_until(lambda: all(map(is_gone, orphans)))
