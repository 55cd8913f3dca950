"""Takes each sentence of a step to the cheapest rung that understands it.

A phrase has been spelled out by now. Then come a recording, the grammar, experience, and the
model.
"""

from taskwalk.agent.body import GaveUp
from taskwalk.errors import TaskwalkError
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line, Optional, Script, checks_something
from taskwalk.running.acting.act import BeforeDelivery
from taskwalk.running.acting.script import Literal
from taskwalk.running.failures import StepFailed, Undecided, Unusable
from taskwalk.running.ladder import asking
from taskwalk.running.ladder.borrowing import borrow, work_out
from taskwalk.running.ladder.healing import heal
from taskwalk.running.ladder.replaying import replay
from taskwalk.running.ladder.rungs import Climb
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check


def climb_script(climb: Climb, script: Script, before_last: BeforeDelivery | None = None) -> None:
    """`before_last` is called just before the last action, where that is literal or recorded."""
    problems: list[TaskwalkError] = []
    for place, one in enumerate(script):
        is_last = place == len(script) - 1
        try:
            if isinstance(one, Optional):
                _if_possible(climb, one.lines)
            else:
                later = checks_something(script[place + 1 :])
                _line(climb, one, later, before_last if is_last else None)
        except TaskwalkError as problem:
            # A teardown does all that it can, also within a phrase.
            if climb.performer.actor.task.kind != "teardown":
                raise
            problems.append(problem)
    if problems:
        raise problems[0]


def could_not_be_done(problem: Exception) -> bool:
    """Whether an optional step that has not yet acted is skipped."""
    unnamed = isinstance(problem, Undecided) and problem.verdict.unnamed
    lacking = isinstance(problem, GaveUp) and problem.cause == "app_fault"
    return unnamed or lacking or isinstance(problem, StepFailed)


def _if_possible(climb: Climb, script: Script) -> None:
    trace, was_optional, was_verified = climb.performer.trace, climb.is_optional, climb.verified
    actions, kept, climb.is_optional = trace.actions, len(climb.page.kept), True
    try:
        climb_script(climb, script)
    except TaskwalkError as problem:
        if trace.actions > actions or not could_not_be_done(problem):
            raise
        climb.verified = was_verified
        asking.leave_open(climb, kept)
        climb.performer.actor.notes.append(f"An optional part was passed over: {problem}.")
    finally:
        climb.is_optional = was_optional


def _line(climb: Climb, line: Line, is_checked_later: bool, hook: BeforeDelivery | None) -> None:
    climb.body.asked = f"{climb.step.action}\n{line.text}"
    meaning = line.meaning or ()
    # A sentence that has a recording was not literal on this screen last time.
    if part := climb.page.take(line):
        replay(climb, line, part, hook)
    elif meaning and isinstance(meaning[0], a.Judge):
        climb.verified = True
        asking.look(climb, line, [meaning[0]])
    elif meaning and isinstance(meaning[0], a.AskModel):
        climb.need_model(line, always=True)
        kept = len(climb.page.kept)
        asking.ask(climb, line, is_checked_later=is_checked_later)
        asking.review_the_rest(climb)
        del climb.page.kept[kept:]
    elif meaning and climb.agent.settings.engine != "model":
        _literal(climb, line, is_checked_later, hook)
    else:
        work_out(climb, line, is_checked_later=is_checked_later)


def _literal(climb: Climb, line: Line, is_checked_later: bool, hook: BeforeDelivery | None) -> None:
    do: list[Literal] = [
        a.Ensure(one) if climb.is_precondition and isinstance(one, Check) else one
        for one in line.meaning or ()
        if not isinstance(one, a.AskModel | a.Judge)
    ]
    trace, healed = climb.performer.trace, False
    start, checks = len(trace.done), trace.checks
    try:
        while rest := do[len(trace.done) - start :]:
            try:
                climb.performer.perform(rest, may_remedy=climb.may_remedy, before_last=hook)
            except Unusable as gone:
                done = len(trace.done) - start
                do[done], healed = heal(climb, line, do[done:], gone), True
    except Undecided as undecided:
        if not undecided.verdict.unnamed or climb.is_optional:
            raise
        ran = trace.done[start:]
        if not (ran or climb.why_no_model):
            work_out(climb, line, is_checked_later=is_checked_later)
        elif not climb.why_no_model:
            asking.ask(climb, line, ran, is_checked_later=is_checked_later)
        elif ran or not borrow(climb, line, is_checked_later=is_checked_later):
            raise
    except StepFailed:
        ensure = do[len(trace.done) - start]
        if not (isinstance(ensure, a.Ensure) and climb.may_remedy) or climb.why_no_model:
            raise
        _make_true(climb, line, do)
    else:
        if healed:
            part = climb.page.blank(line).model_copy(update={"do": tuple(map(sentence, do))})
            climb.page.keep_healed(part, None)
    finally:
        climb.verified |= trace.checks > checks and line.checks and not climb.is_precondition


def _make_true(climb: Climb, line: Line, do: list[Literal]) -> None:
    """The model acts, and the tester's own checks say whether that worked."""
    climb.need_model(line)
    checks = [one.check for one in do if isinstance(one, a.Ensure)]
    part = climb.page.blank(line).model_copy(update={"checks": tuple(map(sentence, checks))})
    place = climb.page.keep(part)
    asking.write_actions(climb, line, place, (), asking.act(climb, line))
    climb.performer.check(checks)
