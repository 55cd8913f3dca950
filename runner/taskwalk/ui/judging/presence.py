"""Judges claims that a control or a container is on the screen, or is not."""

from dataclasses import replace

from taskwalk.ui.checks import Present
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.judging.absence import doubt
from taskwalk.ui.judging.unread import absent
from taskwalk.ui.snapshot import PRESSABLE, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.verdict import Verdict, as_sentence, not_there


def judge_present(check: Present, snapshot: Snapshot) -> Verdict:
    target = check.target
    found = find(target, snapshot, "see")
    if not found.nodes:
        return _not_present(check, found.missing or target, snapshot)
    node = found.nodes[0]
    seen = describe(node, snapshot)
    on_control = any(n.role in PRESSABLE for n in snapshot.around(node))
    # A link to the dashboard is not the dashboard.
    if target.bare and (found.fit > Fit.DECORATED or on_control):
        return not_there(target)
    if found.fit is Fit.PARTIAL and node.role in PRESSABLE | {"heading", "img"}:
        why = f"nothing is called exactly {target}, but there is {seen}. Give the whole name"
        return Verdict(None, seen, why, (node,))
    is_item = target.kind == "row" and target.words and node.role == "listitem"
    if is_item and layout.has_titled_table(snapshot):
        why = f"no table has {target}, and it is not clear whether {seen} is meant"
        return Verdict(None, seen, why, (node,))
    if target.kind == "image" and all("broken" in one.states for one in found.nodes):
        why = f"{seen} is there, but its picture could not be loaded"
        return Verdict(None if check.negated else False, as_sentence(why), why, (node,))
    why = f"expected {target} not to be shown, but it is"
    return Verdict(not check.negated, as_sentence(f"{seen} is on the screen"), why, (node,))


def _not_present(check: Present, missing: Target, snapshot: Snapshot) -> Verdict:
    target = check.target
    if missing is not target or target.bare:
        return not_there(missing)
    if not check.negated:
        return replace(not_there(target), why=f"expected {target} to be shown, but it is not")
    return doubt(target, snapshot) or absent(
        f"There is no sign of {target}.", snapshot.root, snapshot
    )
