from itertools import product

import pytest

from reports.samples import item, run
from taskwalk.reports import outline, wording
from taskwalk.results.model import OUTCOMES, StepResult


def results(*specs, **fields):
    """Each spec is an outcome, `unchecked`, or a kind and an outcome."""
    items = []
    for number, spec in enumerate(specs):
        kind, _, outcome = spec.rpartition(" ")
        verified = outcome != "unchecked" and not kind
        outcome = outcome.replace("unchecked", "passed")
        items.append(item(f"{number}.md", outcome, kind=kind or "task", verified=verified))
    return run(*items, **fields)


@pytest.mark.parametrize(
    ("specs", "sentence"),
    [
        (["passed"], "The only task passed."),
        (["setup passed", "passed", "passed", "passed"], "All 3 tasks passed."),
        (["passed", "unchecked"], "1 of 2 tasks passed and 1 checked nothing."),
        (["unchecked", "unchecked"], "Both tasks checked nothing."),
        (["passed", "error", "failed"], "1 of 3 tasks failed, 1 could not be tested and 1 passed."),
        (["passed", "teardown failed"], "A teardown failed; the only task passed."),
        (
            ["setup error", "setup blocked", "blocked", "blocked"],
            "Both tasks were blocked; a setup could not be done.",
        ),
        (["passed", "teardown blocked"], "A teardown was blocked; the only task passed."),
        (["skipped", "skipped"], "Nothing was tested: both tasks were skipped."),
        ([], "Nothing was tested: there were no tasks to run."),
    ],
)
def test_the_headline_tells_the_run_in_a_sentence(specs, sentence):
    assert wording.headline(results(*specs)) == sentence


def test_the_headline_opens_with_bad_news_exactly_when_the_exit_status_is_not_zero():
    tasks = [*OUTCOMES, "unchecked"]
    for first, second, teardown, stopped in product(tasks, tasks, OUTCOMES, (False, True)):
        result = results(first, second, f"teardown {teardown}", interrupted=stopped)
        opening = wording.headline(result).split(" and ")[0].split(";")[0]
        bad = any(w in opening for w in ("failed", "not ", "blocked", "interrupted", "Nothing"))
        assert bad == bool(result.exit_status), opening
        assert (wording.tone(result) in ("failed", "error")) == bad


def test_every_failure_of_a_teardown_is_an_issue_once():
    steps = [StepResult(number=n, outcome="failed", reason=f"No button {n}.") for n in (1, 2)]
    teardown = item("t.md", "failed", kind="teardown", reason="Step 1: no button 1.", steps=steps)
    assert wording.issues(teardown) == ["Step 1: no button 1.", "Step 2: No button 2."]


def test_a_failure_before_a_crash_is_still_an_issue():
    steps = [StepResult(number=1, outcome="failed", reason="No button.")]
    cut_short = item("t.md", "not_run", reason="The run ended.", steps=steps)
    assert wording.issues(cut_short) == ["The run ended.", "Step 1: No button."]


@pytest.mark.parametrize(
    ("action", "did", "shown"),
    [
        ("Press the Save button", ['Click "Save"'], False),
        ("Reload the page", ["Reload the page"], False),
        ("Type ${name} into Name", ['Type "Ada" into "Name"'], True),
        ("Return to the list", ["Go back"], True),
        ("Save and close", ['Click "Save"', 'Click "Close"'], True),
    ],
)
def test_what_was_done_is_spelled_out_only_where_it_says_more(action, did, shown):
    assert bool(outline.spelled_out(StepResult(number=1, action=action, did=did))) == shown


def test_a_hash_in_a_folder_or_a_slash_in_a_case_does_not_move_an_item():
    result = run(item("sprint #4/cart.csv#TC/1"), item("sprint #4/pay.md"), item("top.md"))
    folders = outline.by_folder(result)
    assert {name: len(items) for name, items in folders.items()} == {"sprint #4": 2, "": 1}


@pytest.mark.parametrize(
    ("seconds", "text"), [(1.24, "1.2 s"), (59.97, "1 min 0 s"), (3725, "1 h 2 min")]
)
def test_durations_read_as_people_say_them(seconds, text):
    assert wording.duration(seconds) == text
