"""The model's rung: it acts, states checks, and what it worked out is written down."""

from collections.abc import Sequence
from dataclasses import replace

from taskwalk.agent import acting
from taskwalk.agent.body import GaveUp
from taskwalk.agent.judging import state_checks
from taskwalk.agent.opinions import Opinion, judge_picture, review
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line
from taskwalk.recordings.model import Part
from taskwalk.running.rungs import Assumed, Climb
from taskwalk.running.script import Literal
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
    only_noted = acted.did and not any(isinstance(one, a.ScreenAction) for one in acted.did)
    if line.checks or ensure or not (is_checked_later or only_noted):
        state(climb, line, place)


def act(
    climb: Climb, line: Line, ran: Sequence[Literal] = (), to_come: Sequence[Literal] = ()
) -> acting.Acted:
    job = climb.job(line, ran)
    once = [
        sentence(one) for one in ran if one not in to_come and isinstance(one, a.Click | a.Press)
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
    waits = "wait" in line.text.lower()
    do = [one for one in (*ran, *acted.did) if waits or not isinstance(one, a.Wait)]
    guards = [sentence(one) for one in acted.did if isinstance(one, Check)]
    is_decision = (acted.is_decision and not guards) or acted.is_unrepeatable
    written = _always_asked(climb, line) if is_decision else tuple(map(sentence, do))
    part = climb.page.kept[place]
    climb.page.kept[place] = part.model_copy(
        update={"do": written, "chosen": (*part.chosen, *guards)}
    )
    climb.unreviewed.append(place)


def state(climb: Climb, line: Line, place: int) -> None:
    is_proof = not (line.is_claim or climb.ensures(line))
    done = [one for one in climb.performer.trace.done if not isinstance(one, Check)]
    job = replace(climb.job(line, done), is_proof=is_proof, reviews_actions=bool(climb.unreviewed))
    climb.verified |= line.checks and not climb.is_precondition
    stated, opinion = state_checks(climb.agent, job)
    _heed(climb, opinion)
    look(climb, line, [one for one in stated.checks if isinstance(one, a.Judge)])
    climb.chosen += stated.chosen
    part = climb.page.kept[place]
    checks = (
        tuple(map(sentence, stated.checks)) if opinion.same_checks else _always_asked(climb, line)
    )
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


def review_the_rest(climb: Climb) -> None:
    """For a model's actions whose result the runner has checked without it."""
    if climb.unreviewed:
        line = Line(climb.step.action or climb.step.expected)
        job = climb.job(line, climb.performer.trace.done)
        _heed(climb, review(climb.agent, replace(job, action=job.sentence, reviews_actions=True)))


def _heed(climb: Climb, opinion: Opinion) -> None:
    for place in () if opinion.same_actions else climb.unreviewed:
        part: Part = climb.page.kept[place]
        asked = (sentence(a.AskModel(part.sentence)),)
        climb.page.kept[place] = part.model_copy(update={"do": asked})
    climb.unreviewed.clear()


def _always_asked(climb: Climb, line: Line) -> tuple[str]:
    return (sentence(a.AskModel(climb.body.veil(line.sentence))),)
