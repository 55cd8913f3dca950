"""Tells a tester how a sentence that needs a model could be made to run without one."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from taskwalk.language.action_forms import ACTION_FORMS
from taskwalk.language.check_forms import CHECK_FORMS
from taskwalk.language.phrase import Phrase
from taskwalk.language.quotes import QUOTED, lex

_BY_VERB = {
    "type|enter|fill|input|write|search": 'Type "Ada" into the Name field',
    "select|choose|pick|sort": 'Select "Peru" from the Country dropdown',
    "open|go|navigate|visit": "Go to /cart",
}


def advice(sentence: str, is_claim: bool, phrases: Sequence[Phrase]) -> str:
    wordings = [phrase.wording for phrase in phrases]
    near = process.extractOne(
        sentence, wordings, scorer=fuzz.ratio, processor=_shape, score_cutoff=70
    )
    if near:
        return f'Did you mean the phrase "{near[0]}"?'
    return (
        f"Word it literally, like this: {_example(sentence, is_claim)}. Or define it in phrases.md."
    )


def _example(sentence: str, is_claim: bool) -> str:
    examples = [
        one for form in (CHECK_FORMS if is_claim else ACTION_FORMS) for one in form.examples
    ]
    near = process.extractOne(
        sentence, examples, scorer=fuzz.ratio, processor=_shape, score_cutoff=65
    )
    if near:
        return near[0]
    if is_claim:
        return '"Saved" is displayed'
    fitting = (
        one for verbs, one in _BY_VERB.items() if re.match(rf"(?:{verbs})\b", sentence, re.I)
    )
    return next(fitting, 'Click "Save"')


def _shape(sentence: str) -> str:
    return re.sub(QUOTED, '""', lex(sentence).skeleton).casefold()
