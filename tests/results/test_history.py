import json
import shutil

import pytest

from reports.samples import history, item, night
from taskwalk.reports import changes
from taskwalk.results import history as module
from taskwalk.results.model import Selection, StepResult

LETTERS = {"P": "passed", "F": "failed", "E": "error", "B": "blocked", "S": "skipped"}
LETTERS |= {"N": "not_run", "U": "passed", "R": "passed"}


def task(name, letter="P", steps=None, **fields):
    """U is a pass that checked nothing, and R one on a retry."""
    step = StepResult(number=1, action=steps or name)
    fields |= {"verified": letter != "U", "flaky": letter == "R"}
    return item(name, LETTERS[letter], steps=(step,), **fields)


def told(result, folder):
    past = history(result, folder)
    return {each.id: " ".join(changes.told(each, past.of(each.id))) for each in result.items}


@pytest.mark.parametrize(
    ("letters", "says"),
    [
        ("F", ""),
        ("PP", ""),
        ("PPF", "Newly failing: last passed on 2 Dec."),
        ("PEF", "Newly failing: last passed on 1 Dec."),
        ("SF", "Newly failing: no earlier pass."),
        ("PFFF", "Still failing: since 2 Dec, 3 runs."),
        ("PFENF", "Still failing: since 2 Dec, 2 runs."),
        ("PFP", "Fixed."),
        ("FBP", "Fixed."),
        ("EP", "Fixed: could not be tested before."),
        ("PBP", ""),
        ("FU", "No longer tested: checked nothing."),
        ("FS", "No longer tested: skipped."),
        ("PE", "No longer tested: could not be tested."),
        ("PEBE", "Still not tested: since 2 Dec, 3 runs."),
        ("PFPF", "Newly failing: last passed on 3 Dec."),
        ("PFPFP", "Fixed. Flaky: went between passing and failing 4 times lately."),
        ("PRPRP", "Flaky: went between passing and failing 4 times lately."),
        ("PFPFP" + "P" * 8, ""),
        ("PR", "Flaky: passed only on attempt 2."),
        ("F" * 33, "Still failing: since 3 Dec or before, 31 or more runs."),
    ],
)
def test_a_task_is_told_by_its_nights(tmp_path, letters, says):
    runs = [night(tmp_path, day, task("a", letter)) for day, letter in enumerate(letters, 1)]
    assert told(*runs[-1]) == {"a": says}


@pytest.mark.parametrize(
    ("seconds", "says"),
    [
        ((4, 60, 4, 9), "Slower: 9.0 s, usually 4.0 s."),
        ((4, 4, 9), ""),
        ((0.5, 0.5, 0.5, 2), ""),
        ((20, 20, 20, 29), ""),
    ],
)
def test_slower_takes_three_passes_and_a_real_difference(tmp_path, seconds, says):
    runs = [night(tmp_path, day, task("a", seconds=one)) for day, one in enumerate(seconds, 1)]
    assert told(*runs[-1]) == {"a": says}


def test_an_old_report_knows_nothing_of_later_runs(tmp_path):
    runs = [night(tmp_path, day, task("a", letter)) for day, letter in enumerate("PFF", 1)]
    assert told(*runs[1])["a"].startswith("Newly failing")


def test_runs_are_ordered_by_their_instant_and_not_their_names(tmp_path):
    night(tmp_path, 1, task("a", "F"), id="z", started="2026-10-25T02:30:00+02:00")
    now = night(tmp_path, 1, task("a"), id="a", started="2026-10-25T02:10:00+01:00")
    assert told(*now) == {"a": "Fixed."}


@pytest.mark.parametrize(
    "part",
    [
        {"selection": Selection(keyword="a")},
        {"selection": Selection(last_failed=True)},
        {"shard": "1/2"},
    ],
)
def test_part_of_a_run_is_compared_with_the_night_but_is_no_night_itself(tmp_path, part):
    first = night(tmp_path, 1, task("a"), task("b"))
    by_day = night(tmp_path, 2, task("a", "F"), **part)
    whole = night(tmp_path, 3, task("a", "F"), task("b"))
    assert told(*by_day)["a"].startswith("Newly failing")
    assert history(*by_day).gone == []
    assert told(*whole) == {"a": "Newly failing: last passed on 1 Dec.", "b": ""}
    assert [one.run.id for one in history(*whole).series] == [first[1].name, whole[1].name]


def test_nights_of_the_same_choice_make_a_history(tmp_path):
    runs = [
        night(tmp_path, day, task("a", "F"), selection=Selection(tags=("x",))) for day in (1, 2)
    ]
    assert told(*runs[1])["a"].startswith("Still failing")
    assert len(history(*runs[1]).series) == 2


def test_another_suite_in_the_workspace_is_not_last_night(tmp_path):
    first = night(tmp_path, 1, task("a"))
    night(tmp_path, 2, task("x"))
    past = history(*night(tmp_path, 3, task("a")))
    assert (past.previous.id, past.gone) == (first[1].name, [])


def test_a_task_keeps_its_past_when_it_is_renamed_renumbered_or_edited(tmp_path):
    before = [("old", "F", "pay"), ("t#1", "P", "one"), ("t#2", "F", "two"), ("e", "F", "x")]
    after = [("new", "F", "pay"), ("t#1", "P", "zero"), ("t#2", "P", "one"), ("t#3", "F", "two")]
    night(tmp_path, 1, *(task(*one) for one in before), task("dropped", "F"))
    now = night(tmp_path, 2, *(task(*one) for one in after), task("e", "P", "y"))
    assert told(*now) == {
        "new": "Still failing: since 1 Dec, 2 runs. It was old before.",
        "t#1": "New.",
        "t#2": "It was t#1 before.",
        "t#3": "Still failing: since 1 Dec, 2 runs. It was t#2 before.",
        "e": "Fixed.",
    }
    assert history(*now).gone == ["dropped"]


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda text: "", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text[: len(text) - 40], "damaged"),
        (lambda text: text.replace('"outcome": "failed"', '"outcome": 7'), "damaged"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "/results.json has format 2"),
    ],
)
def test_a_run_that_cannot_be_read_is_named_and_left_out(tmp_path, spoil, why):
    night(tmp_path, 1, task("a"))
    file = night(tmp_path, 2, task("a", "F"))[1] / "results.json"
    file.write_text(spoil(file.read_text()))
    (tmp_path / "notes.txt").write_text("not a run")
    now = night(tmp_path, 3, task("a", "F"))
    assert told(*now)["a"].startswith("Newly failing")
    (warning,) = history(*now).left_out
    assert file.parent.name in warning
    assert why in warning


def test_a_digest_stands_in_for_the_results_until_they_change(tmp_path):
    folder = night(tmp_path, 1, task("a", seconds=3), warnings=("long " * 9000,))[1]
    now = night(tmp_path, 2, task("a", "F"))
    assert told(*now)["a"].startswith("Newly failing")
    results = json.loads((folder / "results.json").read_text())
    results["items"][0]["outcome"] = "failed"
    (folder / "results.json").write_text(json.dumps(results))
    assert told(*now)["a"].startswith("Still failing")
    (folder / "results.json").unlink()
    assert told(*now)["a"].startswith("Still failing")
    shutil.rmtree(now[1])
    assert module.past_seconds(tmp_path) == {"a": 3}


def test_only_the_last_runs_are_read(tmp_path):
    runs = [night(tmp_path, day, task("a")) for day in range(1, 101)]
    history(*runs[-1])
    assert len(list(tmp_path.glob("*/history.json"))) == module.MOST_RUNS
