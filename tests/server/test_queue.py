"""Whose turn it is, and how much is kept."""

import json
import threading

import pytest

from server.serving import until
from taskwalk.server import feed
from taskwalk.server.orders import Order, Place, claim
from taskwalk.server.queue import Busy, Queue
from taskwalk.server.sessions import Session


class Paused(Session):
    """Takes its turn without a process, and ends when it is told to."""

    def __init__(self, *devices):
        claims = frozenset(claim("android", one) for one in devices)
        super().__init__(Order(kind="command"), claims, 1, "/")
        self.go = threading.Event()

    def carry_out(self, place):
        self.go.wait()
        return {}

    def finish(self):
        self.go.set()
        self.ended.wait()


@pytest.fixture
def queue(tmp_path):
    return Queue(Place(project=tmp_path, workspace=tmp_path, root=tmp_path))


def test_a_job_for_any_phone_waits_for_all_and_is_not_overtaken(queue):
    jobs = one, two, either, later = Paused("a"), Paused("b"), Paused(""), Paused("a")
    for job in jobs:
        queue.add(job)

    one.finish()
    assert [job.state.waiting for job in jobs[1:]] == [False, True, True]
    two.finish()
    until(lambda: not either.state.waiting)
    assert later.state.waiting
    either.finish()
    later.finish()
    assert {job.state.status for job in jobs} == {"failed"}  # None said that it had passed.


def test_a_device_is_held_by_one_at_a_time(queue):
    release = queue.hold("android", "a", "the recorder")
    queue.add(job := Paused("a"))

    assert job.state.waiting
    with pytest.raises(Busy, match="the recorder"):
        queue.hold("android", "", "another")
    release()
    assert not job.state.waiting
    with pytest.raises(Busy, match="a job"):
        queue.hold("android", "a", "the recorder")
    job.finish()


def test_old_sessions_lose_their_messages_and_then_are_forgotten(queue):
    queue.hold("android", "", "a test")
    jobs = [Paused("a") for _ in range(501)]
    for job in jobs:
        queue.add(job)
        job.feed.add("screenshot", "{}")
        queue.cancel(job)

    assert (queue.get(jobs[0].id), queue.get(jobs[1].id)) == (None, jobs[1])
    first = [json.loads(job.feed.after(0).text)["type"] for job in jobs[-21:-19]]
    assert first == ["finished", "screenshot"]


def test_a_late_client_is_told_what_was_dropped_and_pictures_never_crowd_out_the_rest(idle):
    id = idle.start("/command", command="Press the Home key")
    session, picture = idle.service.queue.get(id), json.dumps({"image": "x" * 100_000})
    for number in range(100):
        session.feed.add("preaction", str(number))
        session.feed.add("screenshot", picture)
    idle.post(f"/session/{id}/cancel")

    messages = idle.messages(id)

    kinds = [one["type"] for one in messages]
    assert [one["data"] for one in messages if one["type"] == "preaction"] == list(range(100))
    assert kinds.count("screenshot") == feed.MOST_BYTES // 100_200
    assert kinds.count("dropped") + kinds.count("screenshot") == 100
    assert kinds[-2:] == ["screenshot", "finished"]
