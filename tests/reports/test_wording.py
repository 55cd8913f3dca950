import pytest

from reports.samples import item, run
from taskwalk.reports import figures, outline, wording
from taskwalk.results.model import StepResult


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
    assert figures.duration(seconds) == text
