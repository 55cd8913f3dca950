"""What OCR read settles a check only where it is evidence."""

import pytest

from taskwalk.language.grammar import parse
from taskwalk.ui.finding.read import read
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.judging.misreading import weigh_reading
from taskwalk.ui.pictured import phrase_node, reading_node
from taskwalk.ui.snapshot import Box, Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.verdict import Unsettled

WHOLE = Box(0, 0, 800, 600)
DRAWN = [
    ("Score: 120", (), 0, 0),
    ("Lives", (), 0, 40),
    ("3", (), 100, 40),
    ("Total: 18.50", ("18.50",), 0, 80),
    ("Key A0B", (), 0, 120),
    ("Start", (), 0, 160),
    ("Hello Ada", (), 0, 200),
    ("Level", (), 0, 240),
    ("77", (), 500, 500),
    ("Bonus:", (), 0, 560),
]


def screen(*, has_tree=False):
    phrases = [phrase_node(t, unsure, Box(x, y, 90, 20), t) for t, unsure, x, y in DRAWN]
    reading = reading_node(phrases, WHOLE, has_tree=has_tree)
    title = Node("heading", children=(Node("text", text="Arcade"),))
    canvas = Node("generic", test_id="game", box=WHOLE, children=(reading,))
    return Snapshot(Node("document", children=(title, canvas)), typed=frozenset({"Ada"}))


def verdict_of(sentence, snapshot):
    (check,) = parse(sentence)
    return judge(check, snapshot)


@pytest.mark.parametrize(
    ("sentence", "holds"),
    [
        ('"Score: 120" is shown', True),
        ('"Score" is "120"', True),
        ("The Score is greater than 100", True),
        ('"Lives" is "3"', True),
        ('"Total" is shown', True),
        ('"Hello Ada" is shown', True),
        ('The control with test id "game" contains "Start"', True),
        ('"Score" is "12"', False),
        ('"Score: 12" is shown', False),
        ('"You win" is shown', False),
        ('"Start" is not shown', False),
    ],
)
def test_sure_text_settles_a_check_and_says_that_it_rests_on_ocr(sentence, holds):
    verdict = verdict_of(sentence, screen())

    assert verdict.holds is holds
    assert "OCR" in (verdict.observed if holds else verdict.why)


@pytest.mark.parametrize(
    ("sentence", "why"),
    [
        ('"Total: 18.50" is shown', "not sure"),
        ('"Total" is "18.50"', "not sure"),
        ('"Total" is "13.50"', "not sure"),
        ("The Total is greater than 10", "not sure"),
        ('"Total: 13.50" is shown', "misreading"),
        ('"Key AOB" is shown', "misreading"),
        ('"Game over" is not shown', "can't prove"),
        ('The "Quit" button is not shown', "can't prove"),
        ('The control with test id "game" does not contain "Quit"', "can't prove"),
        ('"Bonus" is ""', "no value"),
        ('"Level" is "77"', "no value beside"),
        ('The "Start" button is shown', "can't tell"),
        ('"Start" is enabled', "can't tell"),
        ('"Ada" is shown', "was typed"),
        ('"9" is shown', "lone sign"),
        ('"3" is shown', "caption of a button"),
    ],
)
def test_anything_less_settles_nothing(sentence, why):
    verdict = verdict_of(sentence, screen())

    assert verdict.holds is None
    assert why in verdict.why


def test_the_tree_s_own_text_owes_nothing_to_ocr():
    verdict = verdict_of('"Arcade" is shown', screen())

    assert (verdict.holds, verdict.observed) == (True, "Arcade")


def test_where_ocr_only_adds_to_a_tree_the_tree_proves_absence():
    snapshot = screen(has_tree=True)

    assert verdict_of('"Game over" is not shown', snapshot).holds is True
    assert verdict_of('"Key AOB" is not shown', snapshot).holds is None


def test_an_unsure_value_is_not_remembered():
    snapshot = screen()

    def remembered(label):
        return weigh_reading(read(Target(label), snapshot)[1][0], label, snapshot)

    assert remembered("Score").observed == "Score: 120 (read by OCR)"
    with pytest.raises(Unsettled):
        remembered("Total")


def test_without_ocr_only_a_screen_with_no_tree_mentions_the_setting():
    def why(*nodes):
        return verdict_of('"Start" is shown', Snapshot(Node("document", children=nodes))).why

    text = Node("text", text="Arcade", box=Box(0, 0, 60, 20))

    assert '"ocr: auto"' in why()
    assert '"ocr: auto"' in why(text, Node("generic", box=WHOLE))
    assert "ocr" not in why(text)
