"""The model's rung: it acts, states checks, and what it worked out is written down."""

import re
from collections.abc import Sequence
from dataclasses import replace

from taskwalk.agent import acting
from taskwalk.agent.body import GaveUp
from taskwalk.agent.judging import state_checks
from taskwalk.agent.opinions import Opinion, judge_picture, review
from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line
from taskwalk.recordings.model import Part
from taskwalk.running.acting.script import Literal
from taskwalk.running.ladder.rungs import Assumed, Climb
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check


def ask(climb: Climb, line: Line, ran: Sequence[Literal] = (), *, is_checked_later: bool) -> None:
    """`ran` is the start of the line, where that was literal."""
    climb.need_model(line)
    page, ensure = climb.page, climb.ensures(line)
    place = page.keep(page.blank(line))
    if line.is_claim and not ensure:
        state(climb, line, place)
        return
    try:
        acted = act(climb, line, ran)
    except GaveUp as gave_up:
        if not (climb.is_precondition and gave_up.cause == "not_on_screen"):
            raise
        page.kept[place] = page.kept[place].model_copy(update={"assumed": True})
        raise Assumed from None
    write_actions(climb, line, place, ran, acted)
    notes = (a.Remember, a.Report, a.UseTool, a.TakeScreenshot, *([a.Wait] * _waits(line)))
    only_noted = acted.did and all(isinstance(one, notes) for one in acted.did)
    if line.checks or ensure or not (is_checked_later or only_noted):
        # A sentence for which nothing was done can only have been a claim.
        touched = ran or any(isinstance(one, a.ScreenAction) for one in acted.did)
        state(climb, line, place, as_claim=not touched)


def _waits(line: Line) -> bool:
    return "wait" in line.text.lower()


def act(
    climb: Climb, line: Line, ran: Sequence[Literal] = (), recorded: Sequence[Literal] = ()
) -> acting.Acted:
    """`recorded` is what a recording would have done from here."""
    to_come = [sentence(one) for one in recorded if isinstance(one, a.Remember)]
    # Another task's way round a control that has gone would be a detour.
    examples = () if recorded else climb.memory.examples(line)
    answers = climb.body.questions.known()
    job = replace(climb.job(line, ran), remembers=to_come, examples=examples, answers=answers)
    once = [
        sentence(one) for one in ran if one not in recorded and isinstance(one, a.Click | a.Press)
    ]
    trace = climb.performer.trace
    acted = acting.act(climb.agent, replace(job, unrepeatable=once))
    for tool in (one for one in acted.did if isinstance(one, a.UseTool)):
        trace.done.append(tool)
        trace.did.append(sentence(tool))
    return acted


def write_actions(
    climb: Climb, line: Line, place: int, ran: Sequence[Literal], acted: acting.Acted
) -> None:
    # A replay waits for each control and check, so it needs no pause that the model took.
    do = [one for one in (*ran, *acted.did) if _waits(line) or not isinstance(one, a.Wait)]
    if not any(isinstance(one, a.ScreenAction) for one in acted.did):
        do = [one for one in do if one in ran or not isinstance(one, Check)]
    guards = [sentence(one) for one in do if isinstance(one, Check) and one not in ran]
    part, written = climb.page.kept[place], tuple(map(sentence, do))
    part = part.model_copy(update={"do": written, "chosen": (*part.chosen, *guards)})
    is_decision = (acted.is_decision and not guards) or acted.is_unrepeatable
    is_frozen = not line.is_claim and _loses_a_variable(line, written)
    climb.page.kept[place] = as_decision(part) if is_decision or is_frozen else part
    climb.unreviewed.append(place)


def _loses_a_variable(line: Line, sentences: Sequence[str]) -> bool:
    """Such sentences would go on testing tonight's value after the variable has changed."""
    names = re.findall(r"\$\{[^{}]+\}", line.text.casefold())
    return any(name not in " ".join(sentences).casefold() for name in names)


def as_decision(part: Part) -> Part:
    """What it remembered is kept, so that the model can be told the names that checks use."""
    text = re.sub(r"^ask the model: *", "", part.sentence, flags=re.IGNORECASE)
    remembers = (
        one for one in part.do if isinstance(next(iter(parse(one) or ()), None), a.Remember)
    )
    return part.model_copy(update={"do": (sentence(a.AskModel(text)), *remembers)})


def state(
    climb: Climb, line: Line, place: int, *, as_claim: bool = False, owed: Sequence[str] = ()
) -> None:
    """`owed` are values of the tester's that the checks must hold."""
    is_proof = not (line.is_claim or as_claim or climb.ensures(line))
    done = [one for one in climb.performer.trace.done if not isinstance(one, Check)]
    job = replace(
        climb.job(line, done), is_proof=is_proof, reviews_actions=bool(climb.unreviewed), owed=owed
    )
    climb.verified |= line.checks and not climb.is_precondition
    stated, opinion = state_checks(climb.agent, job)
    _heed(climb, opinion)
    if draft := climb.drafts.get(place):
        draft.portable_checks, draft.turns_true = opinion.portable_checks, stated.turned_true
    look(climb, line, [one for one in stated.checks if isinstance(one, a.Judge)])
    climb.chosen += stated.chosen
    part = climb.page.kept[place]
    checks = tuple(map(sentence, stated.checks))
    if not opinion.same_checks or (not is_proof and _loses_a_variable(line, checks)):
        checks = (sentence(a.AskModel(line.sentence)),)
    chosen = (
        *(one for one in part.chosen if one in part.do),
        *(c for c in stated.chosen if c in checks),
    )
    climb.page.kept[place] = part.model_copy(update={"checks": checks, "chosen": chosen})


def look(climb: Climb, line: Line, looks: Sequence[a.Judge]) -> None:
    trace = climb.performer.trace
    for one in looks:
        climb.need_model(line, always=True)
        climb.reach("judged")
        trace.checks += 1
        trace.observed.append(judge_picture(climb.agent, one.claim))
        trace.did.append(sentence(one))
        trace.true_checks += 1


def leave_open(climb: Climb, start: int) -> None:
    """An optional sentence that could not be done tonight may be possible on another night."""
    for place, part in list(enumerate(climb.page.kept))[start:]:
        if not (part.do or part.checks):
            asked = as_decision(part)
            climb.page.kept[place] = part.model_copy(
                update={"checks" if part.claim else "do": asked.do}
            )


def review_the_rest(climb: Climb) -> None:
    """For a model's actions whose result the runner has checked without it."""
    if climb.unreviewed:
        line = Line(climb.step.action or climb.step.expected)
        job = climb.job(line, climb.performer.trace.done)
        _heed(climb, review(climb.agent, replace(job, action=job.sentence, reviews_actions=True)))


def _heed(climb: Climb, opinion: Opinion) -> None:
    for place in () if opinion.same_actions else climb.unreviewed:
        climb.page.kept[place] = as_decision(climb.page.kept[place])
    for draft in filter(None, map(climb.drafts.get, climb.unreviewed)):
        draft.portable_actions = opinion.portable_actions
    climb.unreviewed.clear()
