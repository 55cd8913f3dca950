"""Finds what a worked-out sentence leans on, besides its own words and the screen.

Where that differs in another task, the same actions and checks would test something else.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from itertools import accumulate
from typing import NamedTuple

from taskwalk.agent.expected_values import expected_texts
from taskwalk.running.learning.scenery import Scenery
from taskwalk.running.learning.wording import may_look_back
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check
from taskwalk.ui.target import ROW_KINDS, Target
from taskwalk.ui.text import contains, fixed_part

# What a lesson may need the same. These are keys of its file.
PRECONDITIONS = "preconditions"
LAST_ACTION = "last_action"
EARLIER_STEPS = "earlier_steps"
CONTENTS = "contents"
TITLE = "title"
TITLE_FOR_VALUES = "title_for_values"
IN_WORDS = {
    PRECONDITIONS: "preconditions and setups",
    LAST_ACTION: "last action",
    EARLIER_STEPS: "earlier steps",
    CONTENTS: "screen's contents",
    TITLE: "title",
    TITLE_FOR_VALUES: "title",
}

_VARIABLE = re.compile(r"(?<!\$)\$\{[^{}]*\}")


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
    scenery: Scenery
    plain: Callable[[str], str]


@dataclass
class Leaning:
    needs_same: set[str] = field(default_factory=lambda: {TITLE})
    on_screen: dict[str, str] = field(default_factory=dict)
    on_the_way: dict[int, dict[str, str]] = field(default_factory=dict)
    only_an_example: str = ""

    def rule_out(self, why: str) -> None:
        self.only_an_example = self.only_an_example or why


class _Text(NamedTuple):
    words: str
    is_value: bool
    """Rather than the name of a control or a place."""
    is_placed: bool = False
    """It names a control within something that is named too, such as a row."""


def of_actions(
    leaning: Leaning,
    do: Sequence[a.Instruction],
    sources: Sources,
    way: Sequence[Scenery],
    is_portable: bool | None,
) -> None:
    """`way` has the screen of each action. `is_portable` is the review's word, if it gave one."""
    if is_portable is False:
        leaning.rule_out("A review found that another task could mean something else by it.")
    if may_look_back(sources.sentence, by_pronoun=True):
        leaning.needs_same.add(EARLIER_STEPS)
    if any(target.point for one in do for target in _targets(one)):
        leaning.rule_out("It acts on a bare point.")
    if any(isinstance(one, a.Open) and _has_foreign_id(one.address, sources) for one in do):
        leaning.needs_same.add(CONTENTS)
    acted = accumulate((isinstance(one, a.ScreenAction) for one in do), initial=0)
    texts = ((text, done) for one, done in zip(do, acted, strict=False) for text in _texts(one))
    for text, done in texts:
        for piece in _pieces(text, sources.sentence, leaning, sources, way[: done + 1]):
            if _mentions(sources.heading, piece):
                leaning.rule_out(f"“{piece}” may come from the task's title or objective.")
            elif _mentions(sources.earlier, piece):
                leaning.needs_same.add(EARLIER_STEPS)
            elif text.is_value and not contains(sources.shared, piece):
                if _mentions(sources.later, piece):
                    leaning.rule_out(f"“{piece}” may come from a later step.")
                elif not is_portable:
                    leaning.rule_out(f"The model chose “{piece}”.")
            if text.is_value:
                # "Log in" is another user where a precondition names one.
                leaning.needs_same.add(PRECONDITIONS)
            if text.is_value or not is_portable or contains(sources.shared, piece):
                leaning.needs_same.add(TITLE_FOR_VALUES)


def of_checks(
    leaning: Leaning,
    checks: Sequence[a.Instruction],
    sources: Sources,
    way: Sequence[Scenery],
    is_portable: bool | None,
) -> None:
    if is_portable is False:
        leaning.rule_out("A review found that another task could expect something else by it.")
    if may_look_back(sources.sentence, by_pronoun=False):
        leaning.needs_same.add(EARLIER_STEPS)
    own = f"{sources.sentence}\n{sources.step}"
    for text in (found for one in checks for found in _texts(one)):
        for piece in _pieces(text, own, leaning, sources, way):
            if text.is_value and _mentions(sources.heading, piece):
                leaning.rule_out(f"“{piece}” may come from the task's title or objective.")
            elif text.is_value and re.search(r"\d", piece):
                # A count or a total follows from all that was done, and from what was there.
                leaning.needs_same |= {EARLIER_STEPS, CONTENTS}
            elif not is_portable or _mentions(sources.earlier, piece):
                leaning.needs_same.add(EARLIER_STEPS)
            if text.is_value or not is_portable:
                leaning.needs_same.add(PRECONDITIONS)
            if contains(sources.shared, piece):
                leaning.needs_same.add(TITLE_FOR_VALUES)


def _has_foreign_id(address: str, sources: Sources) -> bool:
    ids = re.findall(r"\w*\d\w*", sources.plain(address))
    return not all(contains(sources.sentence, one) for one in ids)


def _mentions(text: str, words: str) -> bool:
    """Also in the other number: a task about "Anchors" has the model type "Anchor"."""
    forms = (words, f"{words}s", f"{words}es", re.sub(r"y$", "ies", words), words.removesuffix("s"))
    return any(contains(text, form) for form in forms if form)


def _pieces(
    text: _Text, own: str, leaning: Leaning, sources: Sources, way: Sequence[Scenery]
) -> Iterator[str]:
    """The variables' values and the words of a text that `own` doesn't hold."""
    variables, scenery = _VARIABLE.findall(text.words), sources.scenery
    for piece in (*variables, *_VARIABLE.split(text.words)):
        value = sources.plain(piece).strip() if piece in variables else fixed_part(piece).strip()
        if not re.search(r"\w", value) or contains(own, value):
            continue
        if piece.lower() in sources.remembered:
            leaning.needs_same.add(EARLIER_STEPS)
        # Any other that has no value yet is one that this very sentence remembers.
        elif piece not in variables or value != piece or piece.startswith("${secret:"):
            if around := _as_data(text, value, scenery):
                leaning.on_screen[scenery.veil(value)] = around
            for done, later in enumerate(way[1:], 1):
                if around := _as_data(text, value, later):
                    leaning.on_the_way.setdefault(done, {})[scenery.veil(value)] = around
            yield value


def _as_data(text: _Text, value: str, scenery: Scenery) -> str:
    """What stood around it, where it may be the screen's data."""
    may_be_data = text.is_value or (not text.is_placed and scenery.lists(value))
    return scenery.around(value) if may_be_data else ""


def _texts(one: a.Instruction) -> Iterator[_Text]:
    match one:
        case a.Type(text=text) | a.Select(option=text) | a.Upload(path=text):
            yield _Text(text, True)
        case a.UseTool(arguments=arguments):
            yield from (_Text(text, True) for _, text in arguments)
        case a.Open(address=text) | a.SwitchTab(name=text) | a.OpenApp(name=text):
            yield _Text(text, False)
        case a.Judge(claim=text):
            yield _Text(text, False)
        case a.WaitUntil(check=check) | a.Ensure(check=check):
            yield from _texts(check)
            return
    if isinstance(one, Check):
        yield from (_Text(text, True) for text in expected_texts(one))
    field = one.target if isinstance(one, a.Type | a.Select | a.Upload) else None
    for target in _targets(one):
        if target is not field:
            is_value = target.kind in (*ROW_KINDS, "option", "radio button")
            yield _Text(target.words, is_value, bool(target.within or target.beside))


def _targets(item: object) -> Iterator[Target]:
    if isinstance(item, Target):
        yield item
    if isinstance(item, tuple):
        for one in item:
            yield from _targets(one)
    elif is_dataclass(item):
        for slot in fields(item):
            yield from _targets(getattr(item, slot.name))
