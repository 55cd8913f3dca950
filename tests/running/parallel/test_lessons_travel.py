"""What a cluster's worker learns and unlearns reaches the project."""

from running.playing import Play
from taskwalk.recordings.experience import Shelf
from taskwalk.recordings.model import Lesson, Part
from taskwalk.results.model import ItemResult
from taskwalk.running.items.jobs import Job, Start
from taskwalk.running.parallel import messages as m
from taskwalk.running.parallel import returns
from taskwalk.running.parallel.mirror import Mirror
from taskwalk.running.parallel.parcel import pack
from taskwalk.secrets import Secrets


def lesson(sentence, app="shop.test"):
    part = Part(sentence=sentence, do=("Reload the page",))
    return Lesson(task="a.txt", platform="browser", app=app, layout="1", part=part)


def test_only_a_workers_own_changes_come_back(project, tmp_path_factory):
    plan, home = Play(project, ["a.txt"]).plan, Shelf(project.folder / "recordings", print)
    home.add(lesson("Vetoed"))
    home.add(lesson("Dropped here meanwhile"))
    mirror = Mirror(tmp_path_factory.mktemp("worker"), pack(plan, project.folder)[0])
    there, (task,) = Shelf(mirror.project / "recordings", print), plan.items()
    result = ItemResult(id="a.txt", kind="task", title="", report="a/a.md", outcome="failed")
    home.remove(home.path_for(lesson("Dropped here meanwhile")))
    home.add(lesson("From another worker"))
    there.remove(there.path_for(lesson("Vetoed")))
    there.add(lesson("New", app="../../tasks"))

    (message,) = mirror.returns(task, result, Secrets({}))
    job = Job(task, result, Start(), None, False, 0)
    returns.keep(m.decode(m.encode(message)), job, project.folder / "run", project.folder)

    kept = {one.lesson.part.sentence for one in home.named(home.names())}
    assert kept == {"From another worker", "New"}
    assert list(mirror.returns(task, result, Secrets({}))) == []
