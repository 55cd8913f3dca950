"""What a real cluster on one machine can't show: dropped machines, late joiners, large messages."""

from importlib import metadata

import pytest

from projects import rules
from running.playing import Play
from taskwalk.errors import UsageError
from taskwalk.running.parallel import pool, relay
from taskwalk.running.parallel.cluster import Cluster
from taskwalk.running.parallel.line import Lost

OWN = metadata.version("taskwalk")


@pytest.fixture
def machines(monkeypatch):
    """By address: its version of taskwalk, or the error that calls to it end in."""
    machines = {"tcp://a:1": OWN, "tcp://b:1": OWN}

    class Client:
        def __init__(self, *_, **__):
            pass

        def nthreads(self):
            return dict.fromkeys(machines, 1)

        def run(self, function, *_, workers, on_error="raise"):
            if function is metadata.version:
                return {one: machines[one] for one in workers}
            if isinstance(problem := machines[workers[0]], OSError):
                raise problem
            return dict.fromkeys(workers)

    monkeypatch.setattr("distributed.Client", Client)
    return machines


@pytest.mark.parametrize(
    ("change", "says"), [(OSError("timed out"), "not be reached"), ("0.0.1", "has taskwalk 0.0.1")]
)
def test_a_machine_that_is_listed_but_of_no_use_is_tried_once(machines, change, says):
    cluster = Cluster("tcp://scheduler:1")
    machines["tcp://a:1"] = change

    with pytest.raises(Lost, match=says):
        cluster.open()

    lines = [cluster.open() for _ in range(3)]
    assert [host for _, _, host in lines] == ["b"] * 3
    for line, _, _ in lines:
        line.close()


@pytest.mark.parametrize("size", [1, 7, 8, 9, 50])
def test_messages_travel_in_pieces_and_arrive_whole(monkeypatch, size):
    monkeypatch.setattr(relay, "_PIECE_BYTES", size)
    messages, joiner = [b"a", bytes(range(256)), b"\0" * 8, b"z"], relay.Joiner()

    pieces = list(relay.pieces(messages))

    assert max(map(len, pieces)) == size
    assert [one for piece in pieces for one in joiner.add(piece)] == messages


@pytest.mark.parametrize(
    ("name", "plain", "named"),
    [
        ("basic_auth", "ada:k7Qz", "ada:${secret:PIN}"),
        ("url", "https://ada:k7Qz@shop.test/", "https://ada:${secret:PIN}@shop.test/"),
        ("mask", ["k7Qz"], ["${secret:PIN}"]),
    ],
)
def test_a_plain_password_goes_to_no_cluster_without_tls(project, machines, name, plain, named):
    def start(value, address):
        plan = Play(project, {"rules.md": rules(**{name: value}), "a.txt": None}).plan
        pool.WorkerPool(plan, project.folder, {}, workers=None, devices=(), cluster=address)

    with pytest.raises(UsageError, match=f'"{name}" of a.txt') as refusal:
        start(plain, "tcp://scheduler:1")

    assert "k7Qz" not in str(refusal.value)
    start(plain, "tls://scheduler:1")
    start(named, "tcp://scheduler:1")
