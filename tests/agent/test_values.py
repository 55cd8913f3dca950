"""The rules that hold a model to the tester's words, without asking any model."""

from functools import partial

import pytest

from taskwalk.agent.expected_values import copied_number, unchecked_values
from taskwalk.errors import StepError
from taskwalk.running.learning.model_guards import refuse_unasked
from taskwalk.ui.actions import Click
from taskwalk.ui.checks import Shown
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import contains


@pytest.mark.parametrize(
    ("claim", "check", "missing"),
    [
        ("The total is $1,200", '"Total" comes to 1200', []),
        ("It goes from 0 to 4.00", '"Total" contains "4.00"', []),
        ('"Milk" is gone', '"Milk" is not shown', []),
        ('It says "Saved" or "Stored"', '"Stored" is shown', []),
        ('It says "Issue <id> created"', 'Text matching "Issue {number} created" is shown', []),
        ("The level of step 2 shows, e.g. 5", '"Level" is shown', []),
        ('After clicking "Save", a toast appears', '"Done" is shown', []),
        ("Likes goes up to 12", '"Likes" is shown', ["12"]),
        ('The "Shop" total is 4.00 and a toast or banner appears', '"Shop" is shown', ["4.00"]),
        ("It goes from 0 to 4.00", '"Total" does not contain "4.00"', ["4.00"]),
        ("The total is 4.00, and no error shows", '"4.00" is not shown', ["4.00"]),
        ("The balance is -5.00", '"Balance" contains "5.00"', ["-5.00"]),
        ('It is marked "[Draft]"', '"Post" is shown', ["[Draft]"]),
    ],
)
def test_each_value_of_a_claim_must_be_in_a_check(claim, check, missing):
    assert unchecked_values(claim, [(check, " not " in check)], []) == missing


def test_a_picture_may_count_but_not_read_an_amount():
    assert unchecked_values("There are 3 columns", [], ["it has 3 columns"]) == []
    assert unchecked_values("The total is 4.00", [], ["the total is 4.00"]) == ["4.00"]


def press(name, step, confirm=None):
    button = Node("button", name)
    refuse_unasked(Click(Target(name)), [button], Snapshot(button), step, confirm)


@pytest.mark.parametrize(
    ("name", "step", "is_asked"),
    [
        ("Delete", "Get rid of the draft", True),
        ("Place order", "Complete the order", True),
        ("Send", "Submit the contact form", True),
        ("Save", "Anything", True),
        ("Delete", "Pick Peru in the dropdown and close the dialog", False),
        ("Delete", "Open it, but don’t delete it", False),
        ("Pay now", "Change the sort order", False),
        ("Send", "Fill in the postcode", False),
    ],
)
def test_a_sensitive_control_is_pressed_where_asked_for_or_confirmed(name, step, is_asked):
    questions = []

    press(name, step, lambda question: questions.append(question) or True)

    assert (questions == []) is is_asked
    if not is_asked:
        with pytest.raises(StepError, match="Nobody confirmed"):
            press(name, step, lambda question: False)


@pytest.mark.parametrize(
    ("shown", "copied"), [("Ordered: P-100.", None), ("P-101", "101"), ("P-100 for 100", "100")]
)
def test_the_digits_of_a_code_that_the_task_gives_are_not_copied(shown, copied):
    assert copied_number(Shown(shown), partial(contains, "Order P-100")) == copied
