"""Finds what a worked-out sentence leans on, besides its own words and the screen.

Where that differs in another task, the same actions and checks would test something else.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass

from taskwalk.agent.values import expected_texts
from taskwalk.language.quotes import lex
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check
from taskwalk.ui.target import ROW_KINDS, Target
from taskwalk.ui.text import contains, fixed_part

PRECONDITIONS = "preconditions and setups"
LAST_ACTION = "last action"
EARLIER_STEPS = "earlier steps"

_VARIABLE = re.compile(r"(?<!\$)\$\{[^{}]*\}")
_PRONOUN = re.compile(
    r"\b(?:its?|they|them|their|he|him|his|she|her|this|these|those|there(?! (?:is|are))"
    r"|(?<!verify )(?<!check )(?<!sure )(?<!confirm )(?<!so )that)\b",
    re.IGNORECASE,
)
_LOOKS_BACK = re.compile(
    r"\b(?:again|same|previous\w*|earlier|above|before|another|others?|just|repeat\w*|re-?\w*try"
    r"|redo|undo|revert\w*|back|original\w*|former|latter|more|fewer|less|still|remain\w*|rest"
    r"|unchanged|(?:in|de)creas\w*|toggl\w*|too|also|likewise|accordingly|correct\w*|steps? \d+"
    r"|the (?:last|new\w*|created|added|chosen|selected|entered|noted|saved))\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sources:
    """Where a model may have got a value from. Variables are filled in."""

    sentence: str
    step: str
    """The last action, in the tester's words and as it was done."""
    shared: str
    """The rules, the variables and the test data, which a borrower has too."""
    earlier: str
    heading: str
    """The title and the objective."""
    later: str
    remembered: frozenset[str]
    """The variables that earlier sentences read from the screen, as `${name}` in small letters."""
    plain: Callable[[str], str]


@dataclass
class Leaning:
    needs_same: set[str] = field(default_factory=set)
    only_an_example: str = ""

    def rule_out(self, why: str) -> None:
        self.only_an_example = self.only_an_example or why


def of_actions(
    leaning: Leaning, do: Sequence[a.Instruction], sources: Sources, is_portable: bool | None
) -> None:
    """`is_portable` is the review's word, where it gave one."""
    if is_portable is False:
        leaning.rule_out("A review found that another task could mean something else by it.")
    if _says(sources.sentence, _PRONOUN, _LOOKS_BACK):
        leaning.needs_same.add(EARLIER_STEPS)
    if any(target.point for one in do for target in _targets(one)):
        leaning.rule_out("It acts on a bare point.")
    for text, is_value in (found for one in do for found in _texts(one)):
        for piece in _pieces(text, sources.sentence, leaning, sources):
            if _mentions(sources.heading, piece):
                leaning.rule_out(f"“{piece}” may come from the task's title or objective.")
            elif _mentions(sources.earlier, piece):
                leaning.needs_same.add(EARLIER_STEPS)
            elif is_value and not contains(sources.shared, piece):
                if _mentions(sources.later, piece):
                    leaning.rule_out(f"“{piece}” may come from a later step.")
                elif not is_portable:
                    leaning.rule_out(f"The model chose “{piece}”.")
            if is_value:
                # "Log in" is another user where a precondition names one.
                leaning.needs_same.add(PRECONDITIONS)


def of_checks(
    leaning: Leaning, checks: Sequence[a.Instruction], sources: Sources, is_portable: bool | None
) -> None:
    if is_portable is False:
        leaning.rule_out("A review found that another task could expect something else by it.")
    if _says(sources.sentence, _LOOKS_BACK):
        leaning.needs_same.add(EARLIER_STEPS)
    own = f"{sources.sentence}\n{sources.step}"
    for text, is_value in (found for one in checks for found in _texts(one)):
        for piece in _pieces(text, own, leaning, sources):
            # A count or a total follows from all that was done, and from what was there at first.
            is_derived = is_value and (bool(re.search(r"\d", piece)) or not is_portable)
            if is_value and _mentions(sources.heading, piece):
                leaning.rule_out(f"“{piece}” may come from the task's title or objective.")
            elif is_derived or _mentions(sources.earlier, piece):
                leaning.needs_same.add(EARLIER_STEPS)
            if is_value:
                leaning.needs_same.add(PRECONDITIONS)


def _mentions(text: str, words: str) -> bool:
    """Also in the other number: a task about "Anchors" has the model type "Anchor"."""
    forms = (words, f"{words}s", f"{words}es", re.sub(r"y$", "ies", words), words.removesuffix("s"))
    return any(contains(text, form) for form in forms if form)


def _says(sentence: str, *patterns: re.Pattern[str]) -> bool:
    skeleton = lex(sentence).skeleton
    return any(pattern.search(skeleton) for pattern in patterns)


def _pieces(text: str, own: str, leaning: Leaning, sources: Sources) -> Iterator[str]:
    """The variables' values and the words of a text that `own` doesn't hold."""
    variables = _VARIABLE.findall(text)
    for piece in (*variables, *_VARIABLE.split(text)):
        value = sources.plain(piece).strip() if piece in variables else fixed_part(piece).strip()
        if not re.search(r"\w", value) or contains(own, value):
            continue
        if piece.lower() in sources.remembered:
            leaning.needs_same.add(EARLIER_STEPS)
        # Any other that has no value yet is one that this very sentence remembers.
        elif piece not in variables or value != piece or piece.startswith("${secret:"):
            yield value


def _texts(one: a.Instruction) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a value, rather than the name of a control or a place."""
    match one:
        case a.Type(text=text) | a.Select(option=text) | a.Upload(path=text):
            yield text, True
        case a.UseTool(arguments=arguments):
            yield from ((text, True) for _, text in arguments)
        case a.Open(address=text) | a.SwitchTab(name=text) | a.OpenApp(name=text):
            yield text, False
        case a.Judge(claim=text):
            yield text, False
        case a.WaitUntil(check=check) | a.Ensure(check=check):
            yield from _texts(check)
            return
    if isinstance(one, Check):
        yield from ((text, True) for text in expected_texts(one))
    field = one.target if isinstance(one, a.Type | a.Select | a.Upload) else None
    for target in _targets(one):
        if target is not field:
            yield target.words, target.kind in (*ROW_KINDS, "option", "radio button")


def _targets(item: object) -> Iterator[Target]:
    if isinstance(item, Target):
        yield item
    if isinstance(item, tuple):
        for one in item:
            yield from _targets(one)
    elif is_dataclass(item):
        for slot in fields(item):
            yield from _targets(getattr(item, slot.name))
