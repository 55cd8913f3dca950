import pytest
from hypothesis import given
from hypothesis import strategies as st

from taskwalk.authoring.passwords import Passwords
from taskwalk.authoring.recorder.steps import Steps
from taskwalk.authoring.recorder.strokes import Stroke, point_on


@pytest.mark.parametrize("width", [300, 2400])
@pytest.mark.parametrize(
    ("pixels", "seconds", "kind"),
    [(7, 0.1, "click"), (7, 0.6, "long-press"), (12, 0.1, "swipe"), (12, 0.6, "drag")],
)
def test_the_hand_s_own_distance_and_duration_decide(width, pixels, seconds, kind):
    assert Stroke((0.5, 0.5), (0.5 + pixels / width, 0.5), (width, 500), seconds).kind == kind


def test_a_swipe_s_direction_is_as_seen_on_a_narrow_mirror():
    assert Stroke((0.5, 0.5), (0.8, 0.3), (300, 600)).direction == "up"


@given(st.integers(1, 4000), st.integers(1, 4000), st.data())
def test_the_middle_of_a_pixel_is_that_pixel(width, height, data):
    x, y = data.draw(st.integers(0, width - 1)), data.draw(st.integers(0, height - 1))
    assert point_on(((x + 0.5) / width, (y + 0.5) / height), (width, height)) == (x, y)
    assert point_on((1, 1), (width, height)) == (width - 1, height - 1)


def test_steps_from_a_change_on_have_not_passed():
    steps = Steps()
    _, two, three = map(steps.add, "abc")
    steps.move(three, 1)
    assert [(one.sentence, one.outcome) for one in steps.all] == [
        ("a", "passed"),
        ("c", "not_run"),
        ("b", "not_run"),
    ]
    steps.delete(three)
    steps.edit(two, "d")
    steps.restore()
    assert steps.sentences == ["a", "c", "d"]


def test_a_password_never_takes_the_name_of_another_value():
    passwords = Passwords({"PASSWORD": "theirs", "NEW_PASSWORD": "fresh"})
    fields = {"mine": "Password", "theirs": "密码", "fresh": "New password", "other": "Path"}
    names = [passwords.name_for(value, field) for value, field in fields.items()]
    assert names == ["PASSWORD_2", "PASSWORD", "NEW_PASSWORD", "PASSWORD_3"]
    assert passwords.unset([f"${{secret:{name}}}" for name in names[:3]]) == ["PASSWORD_2"]


def test_a_password_that_is_a_word_leaves_addresses_alone():
    passwords = Passwords({})
    passwords.name_for("admin", "Password")
    assert passwords.conceal('Open "/admin"') == 'Open "/admin"'
    assert passwords.conceal('Type "admin"') == 'Type "${secret:PASSWORD}"'
