"""Makes a lesson of what a model worked out, or of what a demonstration did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line
from taskwalk.recordings.model import Lesson, Part
from taskwalk.running.acting.script import Literal
from taskwalk.running.learning import leaning
from taskwalk.running.learning.notebook import veiled
from taskwalk.running.learning.scenery import Scenery
from taskwalk.running.learning.situation import Here
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check
from taskwalk.ui.snapshot import Snapshot


@dataclass
class Draft:
    """What is known of a sentence while a model works it out."""

    line: Line
    here: Here
    sources: leaning.Sources
    way: Sequence[Snapshot | None]
    """The screen of each action, as they are done."""
    portable_actions: bool | None = None
    portable_checks: bool | None = None
    """The review's word on whether they would suit another task."""
    turns_true: bool = False


def lesson_from(draft: Draft, part: Part) -> Lesson | None:
    do, checks = _read(part.do), _read(part.checks)
    acts = sum(isinstance(one, a.ScreenAction) for one in do)
    ensure, veil = draft.here.lesson.ensure, draft.here.scenery.veil
    way = [Scenery.of(one, veil) for one in draft.way[:acts]]
    # Otherwise its checks only show that its actions took effect, and can fail nothing elsewhere.
    claims = draft.line.checks or ensure or not acts
    leans = leaning.Leaning()
    if any(isinstance(one, a.AskModel) for one in checks):
        part, checks = part.model_copy(update={"checks": ()}), []
        if claims:
            leans.rule_out("Its checks differ from run to run.")
    if part.assumed or not (do or checks) or any(isinstance(one, a.AskModel) for one in do):
        return None
    if do:
        leaning.of_actions(leans, do, draft.sources, way, draft.portable_actions)
    if claims and checks:
        leaning.of_checks(leans, checks, draft.sources, way, draft.portable_checks)
        if not (acts or ensure):
            leans.needs_same.add(leaning.LAST_ACTION)
    if leans.only_an_example and not acts:
        return None
    part = veiled(part, veil)
    digests = draft.here.digests(part)
    needs = {name: one for name, one in digests.items() if name in leans.needs_same}
    return draft.here.lesson.model_copy(
        update={
            "needs_same": {} if leans.only_an_example else needs,
            "on_screen": {} if leans.only_an_example else leans.on_screen,
            "on_the_way": {} if leans.only_an_example else leans.on_the_way,
            "only_an_example": veil(leans.only_an_example),
            "turns_true": draft.turns_true and bool(checks) and not ensure,
            "part": part,
        }
    )


def demonstrated(here: Lesson, done: Sequence[Literal], veil: Callable[[str], str]) -> Lesson:
    """A person has said what the title means, as with a phrase. So it leans on nothing."""
    last = max((n for n, one in enumerate(done, 1) if not isinstance(one, Check)), default=0)
    part = Part(
        sentence=here.part.sentence,
        claim=not last,
        do=tuple(map(sentence, done[:last])),
        checks=tuple(map(sentence, done[last:])),
    )
    update = {"demonstration": True, "part": veiled(part, veil)}
    return here.model_copy(update=update)


def _read(sentences: Sequence[str]) -> list[a.Instruction]:
    return [one for text in sentences for one in parse(text) or (a.AskModel(text),)]
