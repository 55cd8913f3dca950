"""Who gets which task, among workers and among shards, with no browser."""

import random
import threading
from collections import Counter

import pytest

from projects import rules
from running.playing import Play, outcomes
from taskwalk.errors import UsageError
from taskwalk.results.journal import read_journal
from taskwalk.results.shards import merge
from taskwalk.running.parallel.units import cut, hints
from taskwalk.running.runs.portions import shard
from taskwalk.running.runs.resuming import left_of

FILES = ["setup.txt", "a.txt", "b.txt", "c.txt", "teardown.txt"]
TWO_CASES = "ID,Step\nA,Reload the page\nB,Reload the page\n"


def together(count):
    """For tasks that end only once that many of them are running."""
    barrier = threading.Barrier(count)
    return lambda: barrier.wait(20) and None


def random_suite(seed, modes):
    chance, files, script = random.Random(seed), {}, {}

    def add(folder, depth):
        settings = {"parallel": chance.choice(modes)} if chance.random() < 0.7 else {}
        settings |= {"chain": True} if depth and chance.random() < 0.2 else {}
        files[f"{folder}rules.md"] = rules(**settings)
        names = [name for name in ("setup", "teardown") if chance.random() < 0.5]
        for name in names + [f"t{n}" for n in range(chance.randrange(not depth, 4))]:
            mark = rules(skip="later") if chance.random() < 0.1 and name not in names else ""
            files[f"{folder}{name}.txt"] = mark + "Reload the page"
            if chance.random() < 0.15:
                script[folder + name] = [chance.choice(["failed", "error"])] * 99
        if chance.random() < 0.3:
            files[f"{folder}cases.csv"] = TWO_CASES
            files[f"{folder}rules.md"] = rules(
                **settings, cases={"A": {"chain": True}, "B": {"chain": True}}
            )
        for inner in range(chance.randrange(3) if depth < 3 else 0):
            add(f"{folder}f{inner}/", depth + 1)

    add("", 0)
    return files, script


def starts(play):
    """For each task: which setups it came after, and what had run on its screen."""
    tasks = (entry for entry in play.ran if entry[0].task.kind == "task")
    return {job.task.id: (list(job.start.remembered), before) for job, _, before in tasks}


def merged(play, count, leaving_out=()):
    for number in range(1, count + 1):
        play.run(shard(play.plan, number, count), into=str(number), shard=f"{number}/{count}")
    folders = [play.folder / f"runs/{n}" for n in range(count, 0, -1) if n not in leaving_out]
    return read_journal(merge(folders, play.folder / "merged") / "journal.jsonl")


@pytest.mark.parametrize("seed", range(40))
def test_workers_and_shards_agree_with_a_serial_run_on_any_suite(project, seed):
    suite = random_suite(seed, ["each", "off"] if seed % 2 else ["each", "once", "off"])
    serial, spread, split = (Play(project, *suite, retries=seed % 3 // 2) for _ in range(3))

    expected = outcomes(serial.run(into="serial"))

    assert outcomes(spread.run(workers=3, into="spread")) == expected
    assert not serial.open_screens and not spread.open_screens
    if seed % 3 < 2:
        assert starts(spread) == starts(serial)
        assert sorted(starts(spread)) == sorted(
            j.task.id for j, *_ in spread.ran if j.task.kind == "task"
        )
    if seed % 2:
        items = merged(split, 3).result().items
        assert {item.id.removesuffix(".txt"): item.outcome for item in items} == expected
        assert starts(split) == starts(serial)


def test_a_folder_with_a_setup_stays_on_one_worker_and_the_run_says_what_frees_it(project):
    play = Play(project, FILES)

    play.run(workers=3)

    assert len({worker for _, worker, _ in play.ran}) == 1
    assert play.order == ["setup", "a", "b", "c", "teardown"]
    (hint,) = hints(cut(play.plan, {}))
    assert "3 tasks" in hint and "parallel: each" in hint and "parallel: once" in hint
    assert not list(hints(cut(Play(project, FILES, parallel="off").plan, {})))


def test_with_each_every_worker_has_its_own_setup_and_the_worst_one_is_reported(project):
    meet = together(3)
    script = {"a": meet, "b": meet, "c": meet, "teardown": ["failed"]}
    play = Play(project, FILES, script, parallel="each")

    items = play.run(workers=3)

    for worker in ("w0", "w1", "w2"):
        jobs = [job for job, name, _ in play.ran if name == worker]
        assert [job.task.kind for job in jobs] == ["setup", "task", "teardown"]
        assert jobs[1].start.remembered == {"setup.txt": worker}
    assert (items["teardown"].outcome, len(items["teardown"].other_attempts)) == ("failed", 2)


def test_a_worker_whose_own_setup_breaks_leaves_its_tasks_to_the_others(project):
    meet, has_left, turns = together(2), threading.Event(), iter(["error", None])

    def setup():
        meet()
        return next(turns) or (has_left.wait(20) and None)

    play = Play(project, FILES, {"setup": setup, "teardown": has_left.set}, parallel="each")

    items = play.run(workers=2)

    assert list(outcomes(items).values()) == ["error", *["passed"] * 4]
    assert Counter(play.order) == {"setup": 2, "a": 1, "b": 1, "c": 1, "teardown": 2}


def test_with_once_the_setup_and_teardown_run_a_single_time_around_all_workers(project):
    play = Play(project, FILES, dict.fromkeys("abc", together(3)), parallel="once")

    play.run(workers=3)

    assert (play.order[0], sorted(play.order[1:4]), play.order[4:]) == (
        "setup",
        ["a", "b", "c"],
        ["teardown"],
    )
    assert {job.start.remembered["setup.txt"] for job, _, _ in play.ran[1:]} == {play.ran[0][1]}
    with pytest.raises(UsageError, match="parallel: once"):
        shard(play.plan, 1, 2)


def test_the_longest_work_is_taken_first(project):
    play = Play(project, ["a.txt", "b.txt", "new.txt", "x/c.txt", "x/d.txt"])

    play.run(workers=1, timings={"a.txt": 0.1, "b.txt": 5, "x/c.txt": 9, "x/d.txt": 5})

    assert play.order == ["x/c", "b", "x/d", "new", "a"]


@pytest.mark.parametrize("mode", ["each", "once"])
def test_a_signal_lets_every_worker_run_the_teardowns_it_owes(project, mode):
    meet = together(2)

    def interrupted():
        meet()
        play.stop.signals = 1
        return "not_run"

    play = Play(project, FILES, {"a": interrupted, "b": interrupted}, parallel=mode)

    assert play.run(workers=2)["c"].outcome == "not_run"
    times = Counter(play.order)
    assert times["setup"] == times["teardown"] == (2 if mode == "each" else 1)


def test_a_missing_shard_is_named_and_can_be_made_up_for_by_resuming(project):
    play = Play(project, FILES)

    tally = merged(play, 3, leaving_out=[2])

    result = tally.result()
    assert (result.run.missing_shards, result.run.shard, result.exit_status) == (("2/3",), "", 3)
    assert [item.id for item in result.items if item.outcome == "not_run"] == ["b.txt"]
    play.run(left_of(tally, play.plan), earlier=tally)
    assert (play.result.run.missing_shards, play.result.exit_status) == ((), 0)


def test_only_the_shards_of_one_run_are_merged(project):
    play, runs = Play(project, FILES), project.folder / "runs"
    play.run(into="whole")
    for name, number, count in [("first", 1, 2), ("same", 1, 2), ("third", 2, 3)]:
        play.run(shard(play.plan, number, count), into=name, shard=f"{number}/{count}")
    project.write({"a.txt": "Go back"})
    play.run(shard(play.plan, 2, 2), into="edited", shard="2/2")

    for other, says in [
        ("whole", "not run with --shard"),
        ("same", "both shard 1/2"),
        ("third", "not shards of one run"),
        ("edited", "not shards of one run"),
    ]:
        with pytest.raises(UsageError, match=says):
            merge([runs / "first", runs / other], project.folder / "merged")
    assert not (project.folder / "merged").exists()
