"""The rung of experience: a sentence is done as another task did it.

Nobody wrote those sentences for this task. So where they don't fit, the model takes over as if
there had been no lesson, and only a value of the tester's own can fail the step.
"""

from collections.abc import Sequence

from taskwalk.agent.body import Refused
from taskwalk.agent.expected_values import expected_texts
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line
from taskwalk.recordings.experience import Shelved
from taskwalk.recordings.model import Lesson
from taskwalk.running.acting.script import Literal
from taskwalk.running.failures import StepFailed, Undecided
from taskwalk.running.ladder import asking
from taskwalk.running.ladder.replaying import instructions
from taskwalk.running.ladder.rungs import Climb
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check, Present
from taskwalk.ui.text import contains


def work_out(climb: Climb, line: Line, *, is_checked_later: bool) -> None:
    """From experience if it can be, and else with the model."""
    if not borrow(climb, line, is_checked_later=is_checked_later):
        climb.need_model(line)
        _draft(climb, line)
        asking.ask(climb, line, is_checked_later=is_checked_later)


def borrow(climb: Climb, line: Line, *, is_checked_later: bool) -> bool:
    """False where no lesson fits, and nothing was done."""
    page, ensure = climb.page, climb.ensures(line)
    found, why_not = climb.memory.recall(line, ensure)
    if found is None:
        climb.performer.actor.notes += filter(None, [why_not])
        return False
    lesson = found.lesson
    part = lesson.part.model_copy(update={"sentence": page.blank(line).sentence})
    do = [one for one in instructions(part.do) if not isinstance(one, a.AskModel | a.Judge)]
    acts = any(isinstance(one, a.ScreenAction) for one in do)
    is_proof = acts and not (line.checks or ensure)
    if is_proof and is_checked_later:
        part = part.model_copy(update={"checks": ()})
    part = part.model_copy(
        update={"chosen": tuple(one for one in part.chosen if one in part.do + part.checks)}
    )
    claims = instructions(part.checks)
    checks = [one for one in claims if isinstance(one, Check)]
    if ensure and checks and climb.performer.holds_now(checks):
        do = []
    elif ensure and not do:
        return False
    climb.body.questions.restore((*part.do, *part.checks) if do else part.checks)
    climb.reach("replay")
    climb.reused.append(climb.memory.use(found))
    page.has_borrowed = True
    place = _draft(climb, line)
    if lesson.demonstration:
        climb.body.asked += "\n" + "\n".join(part.do)
    ran, problem = _actions(climb, lesson, do)
    if problem:
        _doubt(climb, line, found, problem)
        asking.ask(climb, line, ran, is_checked_later=is_checked_later)
        return True
    page.keep(part)
    climb.verified |= line.checks and not climb.is_precondition
    if problem := _checks(climb, line, checks, must_turn=lesson.turns_true):
        _doubt(climb, line, found, problem)
    elif is_proof and not (claims or is_checked_later or lesson.demonstration):
        climb.need_model(line)
    else:
        climb.drafts.pop(place, None)
        climb.chosen += (one for one in part.checks if one in part.chosen)
        asking.look(climb, line, [one for one in claims if isinstance(one, a.Judge)])
        return True
    if draft := climb.drafts.get(place):
        draft.portable_actions = True
    asking.state(climb, line, place, as_claim=not acts)
    return True


def _draft(climb: Climb, line: Line) -> int:
    """For the part that is kept next. Gives its place."""
    place = len(climb.page.kept)
    if not climb.why_no_model and (draft := climb.memory.draft(line, climb.ensures(line))):
        climb.drafts[place] = draft
    return place


def _actions(climb: Climb, lesson: Lesson, do: Sequence[Literal]) -> tuple[Sequence[Literal], str]:
    """Those that ran, and why the next did not. They pass the guards that a model's would."""
    for place, one in enumerate(do):
        done = sum(isinstance(earlier, a.ScreenAction) for earlier in do[:place])
        if misfit := climb.memory.misfit_on_the_way(lesson, done):
            return do[:place], f"{misfit}."
        try:
            climb.body.do(one)
        except Refused as refusal:
            return do[:place], str(refusal)
        except StepFailed as failed:
            if not isinstance(one, a.WaitUntil | a.Ensure):
                raise
            return do[:place], f"{failed}."
    return do, ""


def _checks(climb: Climb, line: Line, checks: Sequence[Check], *, must_turn: bool) -> str:
    """Why they don't settle the sentence, or nothing if they all hold."""
    words = climb.body.plain(line.text)

    def is_testers(check: Check) -> bool:
        texts = [climb.body.plain(text) for text in expected_texts(check)]
        is_claim = line.checks and not climb.ensures(line)
        return is_claim and bool(texts) and all(contains(words, text) for text in texts)

    try:
        if must_turn and checks and all(climb.body.peek(check)[1] for check in checks):
            return f"{sentence(checks[0])} was true before the action, so it would prove nothing."
    except Refused as refusal:
        return str(refusal)
    for check in sorted(checks, key=lambda one: not is_testers(one)):
        try:
            climb.performer.perform([check])
        except (StepFailed, Undecided) as problem:
            missing = None if isinstance(check, Present) else problem.verdict.missing
            is_misplaced = missing and not contains(words, missing.words)
            if isinstance(problem, StepFailed) and is_testers(check) and not is_misplaced:
                raise
            return f"{problem}."
    return ""


def _doubt(climb: Climb, line: Line, found: Shelved, why: str) -> None:
    climb.memory.doubt(found)
    climb.performer.actor.notes.append(f"What {found.lesson.task} did here does not fit: {why}")
    climb.need_model(line)
