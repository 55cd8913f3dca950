"""No word that changes a sentence's meaning is dropped, and no text breaks the grammar."""

import re

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from instructions import ACTIONS, AWKWARD, CHECKS
from taskwalk.language.action_forms import ACTION_FORMS
from taskwalk.language.check_forms import CHECK_FORMS
from taskwalk.language.grammar import parse
from taskwalk.language.phrasebook import wording_for
from taskwalk.language.printer import sentence
from taskwalk.language.quotes import lex
from taskwalk.language.understand import Wording, lines_of
from taskwalk.ui import actions as a
from taskwalk.ui import checks as c

DATA = ("username", "password")


def listed(text):
    return [one.strip() for one in text.split("|")]


NEGATIONS = listed(
    """not | NOT | never | no | no longer | do not | don't | dont | doesn't | cannot | without
    | neither | fails to | unable to | hardly | rarely | by no means | nowhere | not yet | no more
    | anything but | instead of | other than | except"""
)
CONDITIONS = listed(
    """if possible | If needed | if "Sale" is shown | unless locked | when ready | only then | once
    | until noon | as needed | where applicable | in case of doubt | provided stock lasts | maybe
    | assuming success | otherwise | depending on role | as long as stock lasts | while loading
    | after login | before saving | or else | sometimes | optionally | should it fail"""
)
CLAUSES = listed(
    """for guests | For Guests | on mobile | in Safari | at night | with care | as admin | by hand
    | within 2 seconds | over VPN | under load | from home | per customer | like yesterday
    | immediately | Initially | briefly | afterwards | anymore | today | already | in bold
    | and smile | and nothing else | near Totals | (see ticket) | - see ticket | ; ask Ada
    | to finish | through Settings | since Monday | towards evening"""
)

EXAMPLES = [example for form in ACTION_FORMS + CHECK_FORMS for example in form.examples]
# Unquoted words take up whatever stands beside them, and a check of absence would then pass.
UNQUOTED = [
    frame.format(name)
    for frame in listed(
        """The {} button is not shown | {} link is no longer visible | The {} row disappears
        | The page does not show the {} button | There is no {} button | No {} link is shown
        | The {} page is not displayed | The user is not redirected to the {} page
        | The dialog has no {} button | The {} card is removed from the Cart list
        | The Help and {} links are hidden | Wait for the {} dialog to disappear
        | In the header, the {} link is not shown | Ensure the {} dialog is closed
        | The Status is {} | Select {} from Status | Click {} | Click Menu > {}
        | The {} button is visible and enabled | "Hi" is not shown on the {} page
        | Type "a" into {} and "b" into City | Click {}, then press Tab. | Fill in Name: {}"""
    )
    for name in ("Delete", "Log out", "Add to cart", "Order History")
] + ["The Total is not 5", "The URL does not contain /cart", "a.csv is not downloaded"]
WORDED = [text for text in EXAMPLES + UNQUOTED if parse(text, DATA)]
PRINTED = st.one_of(
    *(made for kind, made in ACTIONS.items() if kind not in (a.AskModel, a.Judge)), *CHECKS.values()
).map(sentence)


def with_added(text, words):
    """At the start, at the end and between any two words outside quotes."""
    lexed = lex(text)
    parts = lexed.skeleton.split(" ")
    for place in range(len(parts) + 1):
        before, after = (lexed.rewrite(" ".join(side)) for side in (parts[:place], parts[place:]))
        yield f"{before} {words} {after}".strip()
        if not (before and after):
            yield f"{before}, {words}" if before else f"{words}, {after}"


def never_looked_for(meaning):
    """The words that a check would be content not to find."""
    for one in meaning:
        check = one.check if isinstance(one, a.WaitUntil | a.Ensure) else one
        if getattr(check, "negated", False):
            yield check.target.words if isinstance(check, c.Present) else ""
            yield from (getattr(check, slot, "") for slot in ("name", "value", "text"))


def assert_not_dropped(text, words):
    meaning = parse(text, DATA)
    telling = re.compile(rf"\b{re.findall('[A-Za-z]+', words)[-1]}\b", re.IGNORECASE)
    for changed in with_added(text, words):
        found = parse(changed, DATA)
        assert found != meaning, changed
        if found is None:
            continue
        assert words not in CONDITIONS, changed
        swallowed = [len(telling.findall("|".join(never_looked_for(m)))) for m in (found, meaning)]
        # A quoted name may have had the word all along.
        quoted = len(telling.findall(text)) - len(telling.findall(lex(text).skeleton))
        assert swallowed[0] <= max(swallowed[1], quoted), changed
        if words in CLAUSES:
            assert telling.search(" ".join(map(sentence, found))), changed


def test_most_of_the_unquoted_sentences_are_literal_to_begin_with():
    assert len(WORDED) - len(EXAMPLES) > 0.8 * len(UNQUOTED)


@pytest.mark.parametrize(
    "kind", [NEGATIONS, CONDITIONS, CLAUSES], ids=["negation", "condition", "clause"]
)
@settings(max_examples=1, derandomize=True, phases=[Phase.generate])
@given(chance=st.randoms(use_true_random=True))
def test_an_addition_to_any_example_changes_its_meaning(kind, chance):
    for text in WORDED:
        assert_not_dropped(text, chance.choice(kind))


@settings(max_examples=100, derandomize=True)
@given(PRINTED, st.sampled_from(NEGATIONS + CONDITIONS + CLAUSES))
def test_an_addition_to_any_printed_sentence_changes_its_meaning(text, words):
    assert_not_dropped(text, words)


VOCABULARY = sorted({word for text in WORDED for word in text.split()} | {*AWKWARD, *"[]()>→{}$"})


@settings(max_examples=200, derandomize=True)
@given(
    st.sampled_from(["", *WORDED]),
    st.lists(st.tuples(st.integers(0, 12), st.sampled_from(VOCABULARY) | st.text(max_size=4))),
)
def test_no_text_gives_a_traceback(text, changes):
    parts = text.split(" ")
    for place, word in changes:
        parts[place : place + len(word) % 2] = [word]
    text = " ".join(parts)

    wording_for(text)
    for line in lines_of(Wording(names=DATA).step(text, text)):
        assert all(sentence(one) for one in line.meaning or ())


@pytest.mark.parametrize(
    "piece",
    ["a in ", "the A of ", "A and ", '"a", ', "A next to ", "„", "(", "A > ", "1 + ", "is "],
)
@pytest.mark.parametrize("times", [8, 35, 20_000])
def test_long_repetitive_text_is_declined_and_does_not_hang(piece, times):
    for frame in ("Click {} ~", "In {} x is shown ~", "The {} button is {} ~", "Drag {} to {} ~"):
        assert parse(frame.replace("{}", piece * times)) is None
