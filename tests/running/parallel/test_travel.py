"""What goes to a worker on another machine, and what is taken back from it."""

import pickle
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from projects import rules
from running.playing import Play
from taskwalk.errors import StepError, UsageError
from taskwalk.recordings.model import Recording
from taskwalk.results.model import ItemResult, StepResult
from taskwalk.running.items.jobs import Job, Start
from taskwalk.running.items.sites import Sites
from taskwalk.running.parallel import messages as m
from taskwalk.running.parallel import remote_worker as remote
from taskwalk.running.parallel import returns
from taskwalk.running.parallel.cluster import Cluster
from taskwalk.running.parallel.handover import Handover
from taskwalk.running.parallel.line import Lost
from taskwalk.running.parallel.parcel import pack
from taskwalk.running.stopping import Stop
from taskwalk.secrets import Secrets


@pytest.fixture
def job(project):
    (task,) = Play(project, ["a.txt"]).plan.items()
    planned = ItemResult(
        id="a.txt", kind="task", title="", report="a/a.md", attempt=1, steps=(StepResult(number=1),)
    )
    return Job(task, planned, Start(), None, False, 0)


def test_the_parcel_holds_what_tasks_need_and_no_hidden_file(project):
    needed = ["_data/a.png", "/helpers/t.py", "/recordings/a.txt.yaml", "/site/x.js", "/up/b.png"]
    others = ["/.env", ".env", "_data/prod.env", "/up/c.png", "/agent_workspace/x/run.log"]
    files = {"rules.md": rules(url="../site"), "a.txt": 'Upload "up/b.png" to Photo\nOpen ".env"'}
    plan = Play(project, files | dict.fromkeys(needed + others, "x")).plan
    if sys.platform != "win32":
        (project.folder / "tasks/_data/key.txt").symlink_to(project.folder / ".env")

    parcel, base = pack(plan, project.folder)

    names = {name[1:] if name[0] == "/" else f"tasks/{name}" for name in [*needed, *files]}
    assert (set(parcel.files), base) == (names, project.folder)


def test_a_job_travels_without_this_machines_paths(job, project):
    data = m.encode(job, project.folder)

    assert project.folder.name.encode() not in data
    assert m.decode(data, Path("far")).task.file == Path("far/tasks/a.txt")


def test_what_a_setup_left_travels_without_its_secret_and_its_port(tmp_path):
    def worker(home, environ):
        (site := tmp_path / home / "site").mkdir(parents=True)
        sites = Sites()
        return Handover(Secrets(environ), ["PIN"], sites, site.parent), sites.host(site.resolve())

    def left(host):
        kept = {"origins": [{"origin": f"http://{host}", "value": "pin=k7Qz"}]}
        return Start(address=f"http://{host}/in", kept=kept, remembered={"typed": "k7Qz"})

    (one, here), (two, there) = worker("one", {"PIN": "k7Qz"}), worker("two", {"PIN": "k7Qz"})
    packed = one.packed(left(here))

    assert b"k7Qz" not in pickle.dumps(packed)
    assert two.unpacked(packed) == left(there)
    with pytest.raises(StepError, match="PIN is not set"):
        Handover(Secrets({}), ["PIN"], two.sites, two.project).unpacked(packed)
    one.sites.close()
    two.sites.close()


@pytest.mark.parametrize(
    "name", ["../x.jpg", "a/../../x.jpg", "a/../journal.jsonl", "b/x.jpg", "a/..\\x", "a/C:x"]
)
def test_a_file_from_a_worker_stays_in_its_tasks_folder(job, project, name):
    before = set(project.folder.rglob("*"))

    with pytest.raises(StepError, match="not kept"):
        returns.keep(m.File(name, b"x"), job, project.folder / "run", project.folder)

    assert set(project.folder.rglob("*")) == before


def test_a_recording_from_a_worker_stays_among_the_recordings(job, project):
    project.write({"b.yaml": "x"})
    message = m.Recorded(
        project.folder / "recordings/../tasks/b.yaml", Recording(task="a", steps=()), None
    )

    with pytest.raises(StepError, match="not kept"):
        returns.keep(message, job, project.folder / "run", project.folder)

    assert (project.folder / "tasks/b.yaml").exists()


def test_a_worker_that_stops_answering_is_ended_and_replaced(job, monkeypatch):
    lines = []

    class Silent:
        def __init__(self):
            self.said, self.is_closed = [m.encode(m.Ready())], False
            lines.append(self)

        def receive(self, seconds):
            return self.said.pop() if self.said else None

        def send(self, data):
            pass

        def close(self, at_once):
            self.is_closed = at_once

    monkeypatch.setattr(remote, "_GRACE", 0.05)
    run = SimpleNamespace(stop=Stop(), events=SimpleNamespace(emit=None), folder=Path())
    worker = remote.RemoteWorker(remote.Post("worker 1", {}, Silent, None), run)

    for _ in range(2):
        result = worker.run(job).result
        assert (result.outcome, "stopped answering" in result.reason) == ("error", True)
    assert [line.is_closed for line in lines] == [True, True]


def test_with_no_worker_to_be_had_the_run_stops_and_the_task_is_left_to_resume(job):
    def unreachable():
        raise Lost("has no machine left to run on")

    reasons = []
    run = SimpleNamespace(dispatcher=SimpleNamespace(halt=reasons.append))

    done = remote.RemoteWorker(remote.Post("worker 1", {}, unreachable, None), run).run(job)

    assert done.result.outcome == "not_run"
    assert reasons == ["The run stopped, because worker 1 has no machine left to run on."]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)

    with pytest.raises(UsageError, match=r"taskwalk\[cluster\]"):
        Cluster("tcp://127.0.0.1:1")


@pytest.mark.parametrize(
    ("flags", "says"),
    [
        (["--shard", "4/3"], "I/N"),
        (["--shard", "1/2", "--last-failed"], "history of its own"),
        (["--device", "a", "--device", "b", "--workers", "1"], "worker of its own"),
        (["--cluster", ""], "tcp://HOST:8786"),
        (["--resume", "tasks"], "Name a run's folder"),
    ],
)
def test_wrong_flags_are_refused_before_anything_is_written(project, flags, says):
    run = project.write({"a.txt": "Reload the page"}).run(*flags)

    assert (run.status, says in run.output, run.folder) == (2, True, None)
    assert [path.name for path in (project.folder / "tasks").iterdir()] == ["a.txt"]
