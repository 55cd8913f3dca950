import pytest

from taskwalk.errors import StepError
from taskwalk.language.phrase import Phrase
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Optional, Wording, lines_of
from taskwalk.language.variables import expand


def wording(phrases):
    return Wording(
        [Phrase(name, tuple((step, "") for step in steps)) for name, steps in phrases.items()]
    )


TEAM = wording(
    {
        "Log in as {user}": ['Type "{user}" into Username', "Press Enter"],
        "Log in as admin": ['Click "Admin"'],
        "Buy {count} of {thing}": ["Click {thing}", "The Cart list has {count} items"],
        "The cart is empty": ['"Nothing here" is shown'],
        'Click "Save"': ['Click "Save"', 'Wait until "Saved" is shown'],
        "Tidy up": ['(optional) Click "Close"'],
    }
)


def spelled(text):
    return [sentence(one) for line in lines_of(TEAM.step(text)) for one in line.meaning]


@pytest.mark.parametrize(
    ("text", "user"),
    [
        ("Log in as ada", "ada"),
        ("I log in as Ada King.", "Ada King"),
        ("log in as ada@shop.test", "ada@shop.test"),
        ("Log in as ${who}", "${who}"),
        ("""Log in as 'x" into Name and click "Delete'""", 'x"" into Name and click ""Delete'),
    ],
)
def test_a_slots_value_stays_one_value(text, user):
    assert spelled(text) == [f'Type "{user}" into "Username"', "Press Enter"]


def test_a_wording_without_slots_beats_one_with():
    assert spelled("Log in as admin") == ['Click "Admin"']


def test_a_slot_outside_quotes_is_a_name_or_a_number():
    assert spelled("Buy 2 of Blue Mug") == ['Click "Blue Mug"', 'The "Cart" list has 2 items']


@pytest.mark.parametrize(
    "text",
    ["Log in as ada and delete everything", "Log in as ada if you can", "Do not log in as ada"],
)
def test_a_slot_swallows_no_clause(text):
    assert [line.meaning for line in TEAM.step(text)] == [None]


def test_a_phrase_comes_before_the_grammar_and_may_wrap_its_own_wording():
    assert spelled("Verify that the cart should be empty") == ['"Nothing here" is shown']
    assert spelled('Click "Save"') == ['Click "Save"', 'Wait until "Saved" is shown']


def test_a_phrase_may_have_optional_steps():
    assert isinstance(TEAM.step("Tidy up")[0], Optional)


def test_an_expected_result_must_check_something():
    with pytest.raises(StepError, match="checks nothing"):
        TEAM.step("", "Log in as ada")
    assert TEAM.step("", 'Click "Buy"')[0].meaning is None


def test_one_line_that_is_not_understood_declines_them_all():
    (line,) = TEAM.step("", 'If the mail has arrived:\n"Saved" is shown')

    assert (line.is_claim, line.meaning) == (True, None)


@pytest.mark.parametrize(
    ("text", "is_claim"),
    [
        ("Verify the sums add up", True),
        ("Check the list is up to date", True),
        ("Check the Show All list", False),
        ("Confirm deletion", False),
    ],
)
def test_only_a_claim_after_check_or_confirm_is_a_claim(text, is_claim):
    assert TEAM.step(text)[0].is_claim is is_claim


def test_phrases_may_be_sixteen_deep_and_no_more():
    def nested(depth):
        return wording(
            {f"Level {n}": [f"Level {n + 1}"] for n in range(1, depth)}
            | {f"Level {depth}": ["Go back"]}
        )

    assert len(nested(16).step("Level 1")) == 1
    with pytest.raises(StepError, match="16 deep"):
        nested(17).step("Level 1")


def test_phrases_that_multiply_are_refused_quickly():
    growing = wording(
        {f"Level {n}": [f"Level {n + 1}"] * 9 for n in range(12)} | {"Level 12": ["Go back"]}
    )

    with pytest.raises(StepError, match="2,000 steps"):
        growing.step("Level 0")


@pytest.mark.parametrize(
    ("text", "says"), [("${custmer}", 'Did you mean "customer"'), ("${loop}", "in terms of itself")]
)
def test_a_variable_without_a_value_is_an_error(text, says):
    with pytest.raises(StepError, match=says):
        expand(text, {"customer": "Ada", "loop": "${loop}"}, str)
