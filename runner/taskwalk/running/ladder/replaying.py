"""The recordings' rung, and what follows when the app has changed since."""

import re
from collections.abc import Sequence

from taskwalk.agent.expected_values import expected_texts
from taskwalk.errors import StepError
from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line
from taskwalk.recordings.model import Part
from taskwalk.running.acting.act import BeforeDelivery
from taskwalk.running.acting.script import Literal
from taskwalk.running.failures import StepFailed, Undecided, Unusable
from taskwalk.running.ladder import asking
from taskwalk.running.ladder.healing import heal
from taskwalk.running.ladder.rungs import Assumed, Climb
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check, Present
from taskwalk.ui.target import CONTAINER_KINDS, Target
from taskwalk.ui.text import contains
from taskwalk.ui.verdict import Verdict

_MEND = "Put it right, or record again with --cache-strategy record."


def instructions(sentences: Sequence[str]) -> list[a.Instruction]:
    """A recording bypasses phrases and test data, so it means the same whatever they become."""
    found: list[a.Instruction] = []
    for text in sentences:
        meaning = parse(text)
        if meaning is None:
            raise StepError(f"The recording has “{text}”, which is no literal sentence. {_MEND}")
        found += meaning
    return found


def replay(climb: Climb, line: Line, part: Part, hook: BeforeDelivery | None = None) -> None:
    climb.reach("replay")
    place = climb.page.keep(part)
    if climb.page.is_outdated:
        climb.performer.actor.notes.append("The rules have changed since this step was recorded.")
    if part.assumed:
        raise Assumed
    do, claims = instructions(part.do), instructions(part.checks)
    if stray := next((c for c in claims if not isinstance(c, Check | a.Judge | a.AskModel)), None):
        raise StepError(f"The recording has “{sentence(stray)}” among its checks. {_MEND}")
    checks = [one for one in claims if isinstance(one, Check)]
    if climb.ensures(line) and checks and climb.performer.holds_now(checks):
        do = []
    elif climb.ensures(line) and checks and not do and not climb.why_no_model:
        do = [a.AskModel(line.text)]
    climb.body.questions.restore((*part.do, *part.checks) if do else part.checks)
    if any(isinstance(one, a.AskModel) for one in do):
        climb.need_model(line, always=True)
        asking.act(climb, line, (), [one for one in do if isinstance(one, a.Remember)])
        climb.unreviewed.append(place)
    else:
        literal = [one for one in do if not isinstance(one, a.AskModel | a.Judge)]
        _actions(climb, line, place, literal, hook)
    climb.verified |= line.checks and not climb.is_precondition
    if any(isinstance(one, a.AskModel) for one in claims):
        climb.need_model(line, always=True)
        kept = climb.page.kept[place]
        asking.state(climb, line, place)
        climb.page.kept[place] = kept
    elif _checks(climb, line, place, checks):
        asking.look(climb, line, [one for one in claims if isinstance(one, a.Judge)])


def _actions(
    climb: Climb, line: Line, place: int, do: list[Literal], hook: BeforeDelivery | None
) -> None:
    page, trace = climb.page, climb.performer.trace
    part, start = page.kept[place], len(trace.done)
    while rest := do[len(trace.done) - start :]:
        try:
            climb.performer.perform(rest, may_remedy=climb.may_remedy, before_last=hook)
        except (StepFailed, Undecided) as problem:
            ran = trace.done[start:]
            rest = do[len(ran) :]
            if climb.is_optional and not isinstance(rest[0], Check):
                raise
            if not _is_only_recorded(problem, rest[0], part, line, climb):
                if not isinstance(problem, Unusable):
                    raise
                do[len(ran)] = heal(climb, line, rest, problem)
                page.healed[place] = part
                page.kept[place] = part.model_copy(update={"do": tuple(map(sentence, do))})
                continue
            _need_model_for(climb, problem.verdict)
            acted = asking.act(climb, line, ran, rest)
            page.healed[place] = part
            asking.write_actions(climb, line, place, ran, acted)
            _healed(climb, problem.verdict)
            return


def _is_only_recorded(
    problem: StepFailed | Undecided, action: Literal, part: Part, line: Line, climb: Climb
) -> bool:
    """Whether what has changed is something that the model chose, and the tester never named."""
    if isinstance(action, Check):
        return sentence(action) in part.chosen
    if isinstance(problem, Undecided):
        return True
    missing = problem.verdict.missing
    return missing is not None and not _is_testers(missing, line, climb)


def _is_testers(missing: Target, line: Line, climb: Climb) -> bool:
    if missing.kind in (*CONTAINER_KINDS, "option", ""):
        is_data = missing.kind in ("row", "item", "card", "option", "")
        if is_data and climb.body.knows(missing.words):
            return missing.kind != "" or contains(climb.body.plain(line.text), missing.words)
    words = re.escape(missing.words)
    named = rf"""["'“‘`]{words}["'”’`]|\b{words} {missing.kind or "button"}\b"""
    return bool(missing.words and re.search(named, climb.body.plain(line.text), re.IGNORECASE))


def _checks(climb: Climb, line: Line, place: int, checks: list[Check]) -> bool:
    """False where they were stated afresh."""
    part, standing = climb.page.kept[place], list[Check]()
    lost: list[tuple[Check, Verdict, bool]] = []
    # The tester's own come first, and each is judged: one that is false fails the step.
    for check in sorted(checks, key=lambda one: sentence(one) in part.chosen):
        try:
            climb.performer.perform([check])
            standing.append(check)
        except StepFailed as failed:
            missing = failed.verdict.missing
            words = missing.words if missing and not isinstance(check, Present) else ""
            is_place = bool(words) and not climb.body.knows(words)
            if not (is_place or sentence(check) in part.chosen):
                raise
            lost.append((check, failed.verdict, is_place))
    climb.chosen += (one for one in map(sentence, standing) if one in part.chosen)
    if not lost:
        return True
    _, verdict, is_place = min(lost, key=lambda one: one[2])
    if climb.why_no_model and not is_place:
        why = f"{verdict.why}. A model chose that wording, so the app may only have reworded it"
        raise StepFailed(Verdict(False, verdict.observed, why, verdict.nodes))
    _need_model_for(climb, verdict)
    climb.page.healed.setdefault(place, part)
    testers = [one for one in checks if sentence(one) not in part.chosen]
    owed = [text for one in testers for text in expected_texts(one) if climb.body.knows(text)]
    asking.state(climb, line, place, owed=owed)
    _healed(climb, verdict)
    return False


def _need_model_for(climb: Climb, verdict: Verdict) -> None:
    if why_not := climb.why_no_model:
        why = f"the recording is out of date: {verdict.why}. That needs a model, but {why_not}"
        raise Undecided(Verdict(None, verdict.observed, why, verdict.nodes)) from None
    climb.reach("model")


def _healed(climb: Climb, verdict: Verdict) -> None:
    climb.reach("healed")
    climb.performer.actor.notes.append(f"The recording no longer fitted: {verdict.why}.")
