"""Judges claims about what a field, a label or a container holds."""

import re
from dataclasses import replace

from taskwalk.ui.checks import Value
from taskwalk.ui.finding.contents import Reading, chosen_in, selected_in
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.finding.read import read
from taskwalk.ui.judging.absence import behind
from taskwalk.ui.judging.agreement import agree
from taskwalk.ui.judging.denials import denial, denies
from taskwalk.ui.judging.evidence import showing
from taskwalk.ui.judging.relations import expectation, relates
from taskwalk.ui.judging.texts import in_code
from taskwalk.ui.judging.unread import absent
from taskwalk.ui.snapshot import FIELDS, Node, Snapshot
from taskwalk.ui.text import contains, ends_code, may_be_amount, same
from taskwalk.ui.verdict import Verdict, not_there

_COMMAND = re.compile(
    r"(?:edit|change|update|remove|delete|copy|view|retry)\b(?! (?:\w+ed|pending|available)$)",
    re.IGNORECASE,
)


def judge_value(check: Value, snapshot: Snapshot) -> Verdict:
    found, readings = read(check.target, snapshot)
    if not readings:
        return not_there(found.missing or check.target)
    return agree(check.target, [_judge(check, one, snapshot) for one in readings], snapshot)


def _judge(check: Value, reading: Reading, snapshot: Snapshot) -> Verdict:
    node, target = reading.node, check.target
    chosen = chosen_in(node, snapshot) if target.kind in ("", "field") else None
    if chosen is not None:
        is_offered = check.relation == "contains" and contains(reading.value, check.value)
        if is_offered and not contains(chosen, check.value):
            why = (
                f'"{check.value}" is an option of {target}, and is not chosen. '
                'Write "is selected" or "is shown"'
            )
            return Verdict(None, reading.observed, why, (node,))
        reading = Reading(node, chosen, chosen)
    observed, holds = reading.observed or "(empty)", _holds(check, reading)

    def unclear(because: str) -> Verdict:
        return Verdict(None, observed, f'{target} shows "{observed}", which {because}', (node,))

    if check.relation == "contains" and check.value.strip():
        holders = showing(check.value, node, snapshot) if holds else []
        if holders and all(_is_prompt(one, check.value, node, snapshot) for one in holders):
            why = f'in {target}, "{check.value}" is only in a placeholder or a longer caption'
            return Verdict(None, observed, why, (holders[0],))
        if not check.negated and (denied := denial(check.value, holders, snapshot)):
            return denied
        # The words run from one row into the next.
        if node.value is None and not holders and contains(node.caption, check.value):
            holds = False
        if check.negated and not holds and ends_code(reading.value, check.value):
            return in_code(check.value, observed, node)
        if check.negated and not holds and (why := behind(check, node, snapshot)):
            return Verdict(None, observed, why, (node,))
    if holds and check.relation == "ends with" and denies([reading.value], check.value):
        return unclear("may say the opposite")
    is_reworded = not holds and check.negated and may_be_amount(reading.value, check.value)
    if (holds is None or is_reworded) and check.relation == "is":
        return unclear(f'may or may not be "{check.value}"')
    if holds is None:
        return unclear("is not one clear number to compare")
    if not holds and (check.negated or chosen) and _is_one_of_several(check, reading):
        return unclear(f'has "{check.value}" as one of its parts. Write "contains" for "is"')
    if not holds and check.negated:
        return replace(absent(observed, node, snapshot), nodes=(node,))
    shows = observed if "masked" in node.states else reading.value
    was = f'it shows "{shows}"' if reading.value else "it is empty"
    why = f"expected {target} {expectation(check.relation, check.value, check.negated)}, but {was}"
    if not holds and check.relation == "contains" and len(node.lines) > 1:
        elsewhere = showing(check.value, snapshot.root, snapshot)
        why += f". Elsewhere there is {describe(elsewhere[0], snapshot)}" if elsewhere else ""
    return Verdict(holds != check.negated, observed, why, (node,))


def _holds(check: Value, reading: Reading) -> bool | None:
    """Leaving aside whether the check is negated."""
    node, relation = reading.node, check.relation
    holds = relates(reading.value, relation, check.value)
    if relation == "is" and node.role == "listbox":
        holds = any(relates(option, "is", check.value) for option in selected_in(node))
    elif relation == "is" and not holds and (bare := _without_commands(reading)):
        holds = relates(bare, "is", check.value)
    if node.shown and not holds and relation in ("is", "contains"):
        holds = relates(node.shown, relation, check.value)
    return holds


def _without_commands(reading: Reading) -> str:
    """The "Ada" of "Ada [Change]", or nothing where no such control ends the value."""
    value = reading.value
    for node in reversed(list(reading.node.walk())[1:]):
        if node.role in ("button", "link") and _COMMAND.match(node.caption):
            value = value.removesuffix(node.caption).strip()
    return "" if value == reading.value else value


def _is_one_of_several(check: Value, reading: Reading) -> bool:
    """A row may go on after its value, and a multiple choice holds several."""
    lines = (line for line in reading.node.lines if line in reading.value)
    parts = (*lines, *reading.value.split(", "))
    is_read = check.relation == "is" and check.value and "masked" not in reading.node.states
    return bool(is_read) and any(same(part, check.value) for part in parts)


def _is_prompt(node: Node, text: str, scope: Node, snapshot: Snapshot) -> bool:
    """A placeholder, or "paid" in a "Mark as paid" button, says what could be, not what is."""
    if node.role in FIELDS and not node.value and contains(node.placeholder, text):
        return node is not scope
    button = next((n for n in snapshot.around(node) if n.role == "button"), None)
    if button is None or button is scope or button not in scope.walk():
        return False
    return len(button.lines) == 1 and fit(text, button.lines) is Fit.PARTIAL
