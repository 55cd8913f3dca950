"""Layouts in which a step or an expected result could be cut, misplaced or filed away."""

import json

import pytest

from taskwalk.plan.readers.prose.wording import excerpt

A, B = 'Click "A"', 'Click "B"'
SEEN_A, SEEN_B = '"A done" is displayed', '"B done" is displayed'
SPARE = "ID,Step,Expected Result,Status\nTC1,"


@pytest.mark.parametrize(
    "rest", ["The Name field contains 1,250", f"{SEEN_A}, {SEEN_B}", f"{SEEN_A},{SEEN_B}"]
)
def test_a_sentence_cut_by_a_bare_comma_is_a_problem(read, rest):
    assert "line 2: a comma may have cut" in read("a.csv", f"{SPARE}{A},{rest}").problem


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ('"It is 1",250', "It is 1"),
        ("It is 1,Pass", "It is 1"),
        ('It is 5" wide,6" too', 'It is 5" wide'),
    ],
)
def test_a_spare_column_may_hold_its_own_values(steps, row, expected):
    assert steps("a.csv", f"{SPARE}{A},{row}") == [(A, expected)]


@pytest.mark.parametrize("value", ['"Hello, World"', "“Hello, World”", "'a, b'", '"a,"', '"a\nb"'])
def test_quotes_within_a_bare_cell_hold_it_together(steps, value):
    step = f"Type {value} into Name"
    assert steps("a.csv", f"{SPARE}{step},{SEEN_A}") == [(step, SEEN_A)]


def test_an_unclosed_quote_does_not_swallow_the_next_row(steps):
    assert steps("a.csv", f'Step,Expected\nClick "A,x\n{B},y') == [('Click "A', "x"), (B, "y")]


def test_line_breaks_within_quotes_are_kept(steps):
    step = 'Type "Milk\n- eggs\n\n 1. x" into Notes'
    cell = f"{step}\n{A}".replace('"', '""')
    assert steps("a.json", json.dumps([step, A])) == [(step, ""), (A, "")]
    assert steps("a.csv", f'Step\n"{cell}"') == [(step, ""), (A, "")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"# T\n{SEEN_A}.\n\n1. {A}"),
        ("a.md", f"# T\nAbout carts. {SEEN_A}.\n## Steps\n1. {A}"),
        ("a.md", f"# {SEEN_A}\n1. {A}"),
        ("a.md", f"## Steps\n1. {A}\n## Deliverables\n- Verify {SEEN_A}"),
        ("a.md", f'1. {A}\n   - Comment: "Nice post"'),
        ("a.txt", f"{A}\nResult: OK"),
        ("a.csv", f"Step,Result\n{A},Failed"),
        ("a.csv", f"Step,Expected,Result\n{A},,{SEEN_A}"),
        ("a.csv", f"Step,Expected,Notes\n{A},It says Hello, Ada"),
        ("a.json", json.dumps({"steps": [A], "status": SEEN_A})),
        ("a.json", json.dumps({"steps": [{"action": A, "name": SEEN_A}]})),
        ("a.json", json.dumps({"steps": [{"action": A, "result": "OK"}]})),
    ],
)
def test_a_check_that_is_filed_away_is_warned_of_once(plan, name, text):
    assert len(plan({name: text}).warnings) == 1


def test_a_check_under_an_unknown_key_is_a_problem(read):
    assert '"final"' in read("a.json", '{"steps": ["Pay"], "final": "The Total is 7"}').problem


@pytest.mark.parametrize("title", ["Verify login works", "Open the cart"])
def test_a_title_stays_a_title(plan, title):
    made = plan({"a.md": f"# {title}\n1. {A}", "b.txt": f"{title}\nSteps:\n{A}"})
    assert [task.title for task in made.items()] == [title, title]
    assert not made.warnings


@pytest.mark.parametrize(
    "line", ['The user clicks "Nope"', 'Comment: "Nice post"', 'Input: "5" into Amount']
)
def test_a_first_line_that_acts_is_a_step(steps, line):
    assert steps("a.txt", f"{line}\n1. {A}") == [(line, ""), (A, "")]


@pytest.mark.parametrize("suffix", ["txt", "md"])
@pytest.mark.parametrize("head", ["Expected:", "## Expected"])
def test_expected_results_may_look_like_labels(steps, suffix, head):
    text = f'1. {A}\n\n{head}\n- Comment: "Nope"\n- Value: 5'
    assert steps(f"a.{suffix}", text) == [(A, 'Comment: "Nope"\nValue: 5')]


def test_a_quoted_result_is_expected_and_no_verdict(steps):
    assert steps("a.txt", f'{A}\nResult: "Failed"') == [(A, '"Failed"')]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"ID,Step,Expected Result\n1,{A},{SEEN_A}\n2,{B},{SEEN_B}"),
        (
            "a.json",
            json.dumps(
                [
                    {"id": 1, "action": A, "expected": SEEN_A},
                    {"id": 2, "step": B, "expected": SEEN_B},
                ]
            ),
        ),
        ("a.md", f"## Steps\n1. {A}\n2. {B}\n## Expected\n1. {SEEN_A}\n2. {SEEN_B}"),
        ("a.txt", f"1. {A}\n2. {B}\nExpected results:\n1. {SEEN_A}\n2. {SEEN_B}"),
        ("a.md", f"| Steps | Expected |\n|-|-|\n| 1. {A}<br>2. {B} | 1. {SEEN_A}<br>2. {SEEN_B} |"),
        (
            "a.json",
            json.dumps({"steps": [f"1. {A}", f"2. {B}"], "expected": f"1. {SEEN_A}\n2. {SEEN_B}"}),
        ),
        (
            "a.md",
            f"## Steps\n### Step 1: Open the cart\n{A}\n\nExpected: {SEEN_A}\n"
            f"### Step 2: Pay\n- {B}\n\nExpected: {SEEN_B}",
        ),
        ("a.txt", f"Steps:\n{A}\nExpected: {SEEN_A}\nCleanup:\n{B}\nExpected: {SEEN_B}"),
    ],
)
def test_each_step_gets_its_own_result(steps, name, text):
    assert steps(name, text) == [(A, SEEN_A), (B, SEEN_B)]


def test_results_numbered_below_one_step_are_all_its_own(steps):
    text = f"1. {A}\n2. {B}\n   Expected:\n   1. {SEEN_A}\n   2. {SEEN_B}"
    assert steps("a.txt", text) == [(A, ""), (B, f"{SEEN_A}\n{SEEN_B}")]


@pytest.mark.parametrize(
    "text", [f"Case ID,Step\n1,{A}\n2,{B}", f"ID,Title,Step\n1,x,{A}\n2,y,{B}"]
)
def test_numbered_cases_stay_apart(items, text):
    assert list(items({"a.csv": text})) == ["a.csv#1", "a.csv#2"]


@pytest.mark.parametrize(
    "text",
    [
        f"## Steps\n1. {A}\n## Cleanup\n1. {B}\n## Expected\n{SEEN_A}",
        f"## Expected\n{SEEN_A}\n## Steps\n1. {A}\n## Cleanup\n1. {B}",
        f"Steps:\n{A}\nCleanup:\n{B}\nExpected: {SEEN_A}",
    ],
)
def test_the_cases_result_comes_before_its_clean_up(steps, text):
    assert steps("a.txt", text) == [(A, SEEN_A), (B, "")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"## Steps\n1. {A}\n## Post-conditions\n- User is logged in"),
        ("a.md", f"## Post-conditions\n- User is logged in\n## Steps\n1. {A}"),
        ("a.csv", f"Step,Post-condition\n{A},User is logged in"),
        ("a.json", json.dumps({"steps": [A], "postconditions": ["User is logged in"]})),
    ],
)
def test_a_postcondition_that_states_a_fact_is_expected(steps, name, text):
    assert steps(name, text) == [(A, "User is logged in")]


@pytest.mark.parametrize("value", ['"open sesame now"', "open-sesame-now", "4111 1111 1111 1111"])
def test_an_excerpt_holds_a_value_whole_or_not_at_all(value):
    start = "Into the second field of the long form please type"
    assert excerpt(f"{start} {value} and go on") == f"{start}…"
