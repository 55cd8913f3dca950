"""Replaces a control that the tester named, and that is gone, by one equivalent control."""

from collections.abc import Sequence
from dataclasses import replace

from taskwalk.agent.body import Refused
from taskwalk.agent.opinions import equivalent
from taskwalk.errors import StepError
from taskwalk.language.understand import Line
from taskwalk.language.variables import escape, fill
from taskwalk.running.acting.script import Literal
from taskwalk.running.failures import Unusable
from taskwalk.running.ladder.rungs import Climb
from taskwalk.ui import actions as a
from taskwalk.ui.finding.candidates import Purpose
from taskwalk.ui.finding.describe import kind_of
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import CONTROLS
from taskwalk.ui.target import CONTAINER_KINDS

_PURPOSES: dict[type, Purpose] = {
    a.Click: "press",
    a.Type: "type",
    a.Toggle: "toggle",
    a.Select: "choose",
}


def heal(climb: Climb, line: Line, rest: Sequence[Literal], gone: Unusable) -> Literal:
    """Does the first of `rest` on the equivalent control, and gives it. Else raises `gone`."""
    action = rest[0]
    if not isinstance(action, a.Click | a.Type | a.Toggle | a.Select) or action.target is None:
        raise gone
    target = fill(action.target, climb.performer.values.expand)
    # A missing row or option is missing data, and a disabled or covered control is not missing.
    is_control = (
        gone.verdict.missing == target and target.words and target.kind not in CONTAINER_KINDS
    )
    if not is_control or "${" in action.target.words or climb.is_optional or climb.why_no_model:
        raise gone
    climb.reach("model")
    try:
        answer = equivalent(climb.agent, climb.job(line), str(target))
    except StepError as error:
        climb.performer.actor.notes.append(f"No equivalent control could be looked for. {error}")
        raise gone from None
    if answer is None:
        raise gone
    node, snapshot = answer
    name = name_of(node, snapshot)
    found = find(replace(target, words=name), snapshot, _PURPOSES[type(action)])
    same_kind = kind_of(node) == target.kind if target.kind else node.role in CONTROLS
    if not (name and same_kind and found.nodes == (node,)):
        raise gone
    healed = replace(action, target=replace(action.target, words=climb.body.general(escape(name))))
    try:
        climb.body.do(healed, "" if isinstance(action, a.Select) else node.ref)
    except (Refused, StepError):
        raise gone from None
    climb.reach("healed")
    climb.unconfirmed = gone, climb.performer.trace.true_checks
    climb.performer.actor.notes.append(f'{target} is gone. "{name}" was used in its place.')
    return healed
