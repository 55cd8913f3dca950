"""What a resumed, merged or rebuilt run may claim, with no browser."""

import json
from contextlib import closing

import pytest
from click.testing import CliRunner

from projects import rules
from reports.samples import draw_pictures, failing, run
from running.playing import Play
from taskwalk.cli.report import report
from taskwalk.errors import UsageError
from taskwalk.reports.ticket import Tickets
from taskwalk.reports.verdict import verdict
from taskwalk.results.events import ItemFinished, ItemStarted, Origin, RunStarted
from taskwalk.results.journal import Journal, read_journal
from taskwalk.results.model import StepResult, Usage
from taskwalk.results.shards import merge
from taskwalk.results.tally import Tally
from taskwalk.running.runs.portions import shard
from taskwalk.running.runs.resuming import fit_to_store, flags_of, left_of, without_password

FILES = ["setup.txt", "a.txt", "b.txt", "teardown.txt"]


def killed_after(play, event, name):
    journal = play.folder / "runs/run/journal.jsonl"
    lines = journal.read_text("utf-8").splitlines(keepends=True)
    last = max(n for n, line in enumerate(lines) if event in line and name in line)
    journal.write_text("".join(lines[: last + 1]), "utf-8")
    return journal


def resume(play, journal, **more):
    earlier, play.ran = read_journal(journal), []
    return play.run(left_of(earlier, play.plan), earlier=earlier, **more)


def rewritten(journal, old, new):
    text = journal.read_text("utf-8")
    assert old in text
    journal.write_text(text.replace(old, new), "utf-8")


@pytest.mark.parametrize("name", ["setup", "teardown"])
def test_what_was_cut_off_on_one_worker_is_made_up_for_on_another(project, name):
    play = Play(project, FILES)
    play.run(workers=1)
    journal = killed_after(play, "item_started", name)

    item = resume(play, journal)[name]

    assert (item.outcome, [one.outcome for one in item.other_attempts]) == ("passed", ["not_run"])
    assert (play.result.exit_status, read_journal(journal).result()) == (0, play.result)


def test_a_teardown_is_owed_again_once_its_folder_was_entered_again(project):
    play = Play(project, FILES, {"a": lambda: setattr(play.stop, "signals", 1)})
    assert play.run()["teardown"].outcome == "passed"
    play.stop.signals = 0
    resume(play, project.folder / "runs/run/journal.jsonl")
    journal = killed_after(play, "item_finished", "b.txt")

    resume(play, journal)
    assert play.order == ["setup", "teardown"]
    resume(play, journal)
    assert play.order == []


@pytest.mark.parametrize(("outcome", "status"), [("failed", 1), ("error", 3)])
def test_a_teardown_that_did_not_pass_is_not_made_good_by_its_next_run(project, outcome, status):
    play = Play(project, FILES, {"setup": ["error"], "teardown": [outcome]}, retries=1)

    item = play.run()["teardown"]

    assert (item.outcome, [one.outcome for one in item.other_attempts]) == (outcome, ["passed"])
    assert (play.result.exit_status, verdict(play.result).readiness != "ready") == (status, True)


def test_a_teardown_that_was_cut_off_is_owed_though_an_earlier_run_of_it_failed(project):
    play = Play(project, FILES, {"setup": ["error"], "teardown": ["failed"]}, retries=1)
    play.run()

    item = resume(play, killed_after(play, "item_started", "teardown"))["teardown"]

    assert (play.order, item.outcome) == (["setup", "teardown"], "failed")


def test_a_teardown_that_failed_on_one_worker_is_still_owed_where_it_was_cut_off(project):
    play = Play(project, FILES, {"teardown": ["failed"]})
    play.run(workers=1)
    journal = killed_after(play, "item_finished", "teardown")
    with closing(Journal(journal)) as write:
        write(ItemStarted(id="teardown.txt", attempt=2, worker="w1"))

    for order in (["setup", "teardown"], []):
        assert (resume(play, journal)["teardown"].outcome, play.order) == ("failed", order)


def test_what_reading_scans_used_counts_once_for_each_start():
    start = RunStarted(run=run().run, items=(), planning=Usage(model_calls=2))
    (tally := Tally(start)).add(start)
    tally.add(start.model_copy(update={"planning": Usage(model_calls=1)}))

    assert tally.result().usage.model_calls == 3


def test_tasks_that_were_edited_or_added_leave_a_resumed_run_incomplete(project):
    play = Play(project, ["a.txt", "b.txt"])
    play.run()
    journal = killed_after(play, "item_finished", "b.txt")
    rewritten(journal, '"verified":false', '"verified":true')
    project.run("--resume", "runs/run", "--output", "same.json")
    project.write({"a.txt": "Go back", "new.txt": "Go back"})

    project.run("--resume", "runs/run", "--output", "edited.json")

    same, edited = (
        json.loads((project.folder / f"{n}.json").read_text()) for n in ("same", "edited")
    )
    assert same["verdict"] == {"readiness": "ready", "sentence": "Ready: both tasks passed."}
    assert edited["run"]["outdated"] == ["a.txt", "new.txt"]
    assert edited["verdict"]["readiness"] == "incomplete"
    assert "2 tasks were added or edited" in edited["verdict"]["sentence"]


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        ("https://ada:p@ss:1@shop.test:8/a@b", "https://ada:•••@shop.test:8/a@b"),
        ("ada:pass@shop.test", "ada:•••@shop.test"),
        ("https://ada:${secret:PASS}@shop.test/", None),
        ("https://shop.test:8/?to=a:b@c", None),
        ("https://ada@shop.test/", None),
    ],
)
def test_a_password_in_the_url_flag_is_not_stored(url, kept):
    origin = fit_to_store(Origin(flags={"url": url}))

    assert origin.flags["url"] == without_password(url) == (kept or url)
    if kept:
        with pytest.raises(UsageError, match="--url held a secret"):
            flags_of(origin, {})


def test_a_ticket_has_the_address_and_the_earlier_cases_of_its_chain(project):
    files = {
        "rules.md": rules(url="https://ada:pass@${host}/${unique}", vars={"host": "shop.test"}),
        "setup.txt": "Go to /login",
        "alone.txt": "Go to /alone",
        "c/rules.md": rules(chain=True),
        "c/0.txt": rules(skip="later") + "Go to /skipped",
    }
    play = Play(project, files | {f"c/{n}.txt": f"Go to /{n}" for n in range(1, 25)})
    items = play.run()
    step = StepResult(number=1, action="Buy", outcome="failed")

    def ticket(name):
        broken = items[name].model_copy(update={"outcome": "failed", "steps": (step,)})
        return Tickets(play.result).of(broken).splitlines()

    assert [line for line in ticket("c/3") if line.startswith(("Open", "1."))] == [
        "Open https://ada:•••@shop.test/u1",
        *("1. Go to /login", "1. Go to /1", "1. Go to /2", "1. Buy"),
    ]
    assert "Earlier cases: those from c/1.txt to c/3.txt" in ticket("c/24")
    assert sum(line.startswith("Earlier case:") for line in ticket("c/24")) == 20


@pytest.fixture
def shards(project, monkeypatch):
    monkeypatch.chdir(project.folder)
    play = Play(project, FILES)
    for number in (1, 2):
        play.run(shard(play.plan, number, 2), into=str(number), shard=f"{number}/2")
    return [project.folder / "runs" / name for name in "12"]


def test_the_only_shard_that_arrived_does_not_pass_for_the_run(project, shards):
    alone = CliRunner().invoke(report, ["runs/1"])
    merged = CliRunner().invoke(report, ["runs/1", "--workspace", "night"])

    assert all("Shard 2/2 is missing" in str(one.exception) for one in (alone, merged))
    assert (shards[0] / "index.html").is_file()
    (results,) = project.folder.glob("night/*/results.json")
    assert json.loads(results.read_text("utf-8"))["counts"]["not_run"] == 1


def test_a_shard_that_broke_off_fails_the_merge(shards):
    journal = shards[1] / "journal.jsonl"
    journal.write_bytes(b"".join(journal.read_bytes().splitlines(keepends=True)[:3]))
    assert "A shard broke off" in str(CliRunner().invoke(report, ["runs/1", "runs/2"]).exception)


def test_a_shard_of_another_night_is_named_and_one_with_another_gate_refused(project, shards):
    rewritten(shards[0] / "journal.jsonl", "2026-01-01T", "2025-12-31T")
    output = CliRunner().invoke(report, ["runs/1", "runs/2"]).output
    assert "Shard 1/2 started 24 hours before shard 2/2" in output

    rewritten(shards[0] / "journal.jsonl", '"gate":{"tags":[]', '"gate":{"tags":["smoke"]')
    with pytest.raises(UsageError, match='different "gate"'):
        merge(shards, project.folder / "night")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a/a_report.md", "../a_report.md"),
        ("a/a_report.md", "a/../../a_report.md"),
        ("a/a_report.md", "C:/a_report.md"),
        ("2026-01-01T", "last night"),
        ('"shard":"1/2"', '"shard":"one"'),
    ],
)
def test_a_journal_that_names_no_place_time_or_shard_of_a_run_is_refused(shards, old, new):
    rewritten(shards[0] / "journal.jsonl", old, new)
    with pytest.raises(UsageError, match="line 1"):
        read_journal(shards[0] / "journal.jsonl")


def test_rebuilt_reports_link_only_to_pictures_that_are_there(tmp_path):
    result = run(failing("kept"), failing("pruned"))
    events = (
        RunStarted(run=result.run, items=result.items),
        *(ItemFinished(item=item) for item in result.items),
    )
    (tmp_path / "journal.jsonl").write_text("".join(f"{e.model_dump_json()}\n" for e in events))
    draw_pictures(result, tmp_path)
    (tmp_path / "pruned/step-1.jpg").unlink()

    assert CliRunner().invoke(report, [str(tmp_path)]).exit_code == 0

    index = (tmp_path / "index.html").read_text("utf-8")
    assert "kept/step-1.jpg" in index and "pruned/step-1.jpg" not in index
    assert ".jpg" not in (tmp_path / "pruned/pruned_report.html").read_text("utf-8")
