"""Retries, --fail-fast, known issues, --last-failed and --resume, with no browser."""

import time

import pytest

from projects import rules
from running.playing import Play, outcomes
from taskwalk.errors import UsageError
from taskwalk.results.events import Origin
from taskwalk.results.journal import read_journal
from taskwalk.running.runs.portions import last_failed, only
from taskwalk.running.runs.resuming import flags_of, left_of

CHAIN = {"c/rules.md": rules(chain=True), "c/1.txt": None, "c/2.txt": None, "c/3.txt": None}
AROUND = {"setup.txt": None, "teardown.txt": None}


@pytest.mark.parametrize(
    ("tries", "outcome", "flaky", "others", "status"),
    [
        (["passed"], "passed", False, [], 0),
        (["failed", "passed"], "passed", True, ["failed"], 0),
        (["error", "failed", "passed"], "passed", True, ["error", "failed"], 0),
        (["failed"] * 3, "failed", False, ["failed"] * 2, 1),
        (["failed", "error", "error"], "failed", False, ["error"] * 2, 1),
        (["failed", "not_run"], "failed", False, ["not_run"], 1),
    ],
)
def test_a_retry_never_hides_a_failure(project, tries, outcome, flaky, others, status):
    play = Play(project, ["a.txt"], {"a": tries}, retries=2)

    item = play.run()["a"]

    assert (item.outcome, item.flaky, [one.outcome for one in item.other_attempts]) == (
        outcome,
        flaky,
        others,
    )
    assert (len(play.ran), play.result.exit_status) == (len(tries), status)
    assert read_journal(project.folder / "runs/run/journal.jsonl").result() == play.result


def test_a_chain_is_retried_from_its_head_and_from_its_setups_screen(project):
    play = Play(project, AROUND | CHAIN | {"a.txt": None}, {"c/2": ["failed"]}, retries=1)

    items = play.run()

    assert " ".join(play.order) == "setup a c/1 c/2 teardown setup c/1 c/2 c/3 teardown"
    assert play.ran[-2][2] == ("setup.txt", "c/1.txt", "c/2.txt")
    assert set(outcomes(items).values()) == {"passed"}
    assert [name for name, item in items.items() if item.flaky] == ["c/2"]
    assert not play.open_screens


def test_a_setup_in_the_middle_of_a_chain_is_retried_with_the_chain(project):
    files = CHAIN | {"c/d/setup.txt": None, "c/d/4.txt": None}
    play = Play(project, files, {"c/d/setup": ["failed"]}, retries=1)

    assert play.run()["c/d/4"].outcome == "passed"
    assert play.ran[-1][2] == ("c/1.txt", "c/2.txt", "c/3.txt", "c/d/setup.txt")


def test_a_setup_is_retried_after_its_teardown_and_a_teardown_is_not(project):
    script = {"setup": ["error"], "teardown": ["passed", "failed"]}
    play = Play(project, AROUND | {"a.txt": None}, script, retries=3)

    items = play.run()

    assert play.order == ["setup", "teardown", "setup", "a", "teardown"]
    assert (items["setup"].flaky, items["teardown"].outcome) == (True, "failed")


@pytest.mark.parametrize(("outcome", "tries", "status"), [("failed", 1, 0), ("error", 2, 3)])
def test_a_known_issue_excuses_a_failure_and_no_error(project, outcome, tries, status):
    known = rules(known_issue="https://bugs.test/1") + "Reload the page"
    play = Play(project, {"a.txt": known, "b.txt": None}, {"a": [outcome] * 9}, retries=1)

    items = play.run(fail_fast=True)

    assert (items["a"].outcome, items["a"].known_issue) == (outcome, "https://bugs.test/1")
    assert (play.order.count("a"), play.result.exit_status) == (tries, status)


@pytest.mark.parametrize("workers", [0, 1])
def test_fail_fast_waits_for_the_retries_and_runs_the_teardown(project, workers):
    files = [*AROUND, "a.txt", "b.txt", "c.txt", "z/setup.txt", "z/x.txt", "z/teardown.txt"]
    play = Play(project, files, {"a": ["failed"], "b": ["failed"] * 2}, retries=1)

    items = play.run(workers=workers, fail_fast=True)

    assert play.order == ["setup", "a", "a", "b", "b", "teardown"]
    assert (items["c"].outcome, play.result.exit_status) == ("not_run", 1)
    assert "b.txt did not pass (--fail-fast)" in items["z/x"].reason


def test_after_the_runs_limit_only_teardowns_start(project):
    play = Play(project, [*AROUND, "a.txt", "b.txt"], {"a": lambda: time.sleep(1)}, run_timeout=1)

    items = play.run()

    assert play.order == ["setup", "a", "teardown"]
    assert [job.seconds <= 1 for job, _, _ in play.ran] == [True, True, False]
    assert ("run_timeout" in items["b"].reason, play.result.exit_status) == (True, 3)


def test_last_failed_goes_by_each_tasks_latest_run(project):
    script = {"a": ["failed"], "b": ["error"], "c/2": ["failed"]}
    play = Play(project, AROUND | CHAIN | dict.fromkeys(["a.txt", "b.txt", "fine.txt"]), script)
    workspace = project.folder / "runs"
    with pytest.raises(UsageError, match="needs an earlier run"):
        last_failed(play.plan, workspace)
    play.run(into="1")
    play.run(only(play.plan, {"a.txt"}), into="2")

    again = play.run(last_failed(play.plan, workspace), into="3")

    assert list(again) == ["setup", "b", "c/1", "c/2", "c/3", "teardown"]
    with pytest.raises(UsageError, match="No task failed"):
        last_failed(play.plan, workspace)


def resumed_after(play, lines):
    journal = play.folder / "runs/run/journal.jsonl"
    kept = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(b"".join(kept[:lines]) + kept[-1][:9])
    earlier, play.ran = read_journal(journal), []
    return earlier.result(), play.run(left_of(earlier, play.plan), earlier=earlier)


@pytest.mark.parametrize("lines", range(1, 16))
def test_a_run_that_was_cut_off_anywhere_is_resumed_with_nothing_lost_or_hidden(project, lines):
    files = AROUND | CHAIN | {"a.txt": None, "b.txt": None}
    play = Play(project, files, {"a": ["failed"] * 2})
    whole = outcomes(play.run())

    before, items = resumed_after(play, lines)

    assert outcomes(items) == whole
    assert not play.result.run.interrupted
    assert play.order[-1:] == ["teardown"] * (lines < 15)
    for old in before.items:
        name = old.id.removesuffix(".txt")
        runs = bool(old.attempt) + play.order.count(name)
        assert (items[name].attempt, len(items[name].other_attempts)) == (runs, runs - 1)
        assert not items[name].flaky
        assert name not in ("a", "b") or (name in play.order) == (old.outcome == "not_run")
    assert "c/3" not in play.order or play.order[-4:-1] == ["c/1", "c/2", "c/3"]


def test_a_resumed_run_says_which_files_have_changed(project):
    play = Play(project, ["a.txt", "b.txt", "gone.txt"])
    play.run()
    project.write({"a.txt": "Go back", "b.txt": "Go back", "new.txt": "Go back"})
    (project.folder / "tasks/gone.txt").unlink()

    items = resumed_after(play, 3)[1]

    assert outcomes(items) == {"a": "passed", "b": "passed", "gone": "not_run"}
    assert [items[name].steps[0].action for name in "ab"] == ["Reload the page", "Go back"]
    assert [" ".join(one.split()[:3]) for one in play.result.run.warnings] == [
        "a.txt has changed",
        "gone.txt is no",
        "new.txt is new,",
    ]


def test_a_flag_that_was_masked_must_be_given_again_to_resume():
    origin = Origin(flags={"url": "https://a.test", "vars": {"pin": "•••", "who": "Ada"}})

    with pytest.raises(UsageError, match="--var held a secret"):
        flags_of(origin, {"url": None})
    assert flags_of(origin, {"vars": {"pin": "1"}})["vars"] == {"pin": "1", "who": "Ada"}
