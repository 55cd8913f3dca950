"""Judges a check against a snapshot."""

import re
from collections.abc import Callable
from dataclasses import replace

from taskwalk.ui import checks, layout, places
from taskwalk.ui.find import describe, find
from taskwalk.ui.names import Fit
from taskwalk.ui.read import Reading, field_text, read, shown_text
from taskwalk.ui.relations import expectation, relates
from taskwalk.ui.rows import judge_rows
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, FIELDS, PRESSABLE, Node, Snapshot
from taskwalk.ui.states import judge_state
from taskwalk.ui.target import Target
from taskwalk.ui.text import contains, matches
from taskwalk.ui.verdict import Verdict, absent, agree, nearest, not_there

_Has = Callable[[str, str], bool]


def judge(check: checks.Check, snapshot: Snapshot) -> Verdict:
    verdict = _judge(check, snapshot)
    if snapshot.dialog and (not verdict.holds or checks.claims_absence(check)):
        if _is_about_dialog(check) and verdict.holds is False:
            return verdict
        said = next(iter(snapshot.dialog.lines), "")
        why = f'a dialog that says "{said}" is open, and hides the page. Accept or dismiss it first'
        return Verdict(None, said, why)
    # Everything is absent from a page that has crashed.
    if verdict.holds and checks.claims_absence(check):
        if snapshot.status >= 500:
            why = (
                f"the server answered with an error page ({snapshot.status}), which proves nothing"
            )
            return Verdict(None, " ".join(snapshot.root.lines[:2]), why)
        if not any(node.caption or node.role in CONTROLS for node in snapshot.nodes):
            return Verdict(
                None, "The screen is blank.", "the screen is blank, which proves nothing"
            )
    return verdict


def _is_about_dialog(check: checks.Check) -> bool:
    match check:
        case checks.Shown():
            return True
        case checks.Present(target=target) | checks.Value(target=target):
            return target.kind == "dialog"
    return False


def _judge(check: checks.Check, snapshot: Snapshot) -> Verdict:
    match check:
        case checks.Shown():
            return _shown(check, snapshot)
        case checks.Present():
            return _present(check, snapshot)
        case checks.Value():
            return _value(check, snapshot)
        case checks.Count():
            return _count(check, snapshot)
        case checks.State():
            return judge_state(check, snapshot)
        case checks.Every() | checks.EveryState() | checks.Sorted() | checks.Amount():
            return judge_rows(check, snapshot)
        case _:
            return places.judge_place(check, snapshot)


def _shown(check: checks.Shown, snapshot: Snapshot) -> Verdict:
    text = f'"{check.text}"'
    has = matches if check.is_pattern else contains
    holders = nodes_showing(check.text, snapshot, has)
    if holders:
        node = holders[0]
        observed = field_text(node, snapshot) or _line_of(node, check.text, snapshot, has)
        if re.fullmatch(r"\d", check.text) and all(_on_button(n, snapshot) for n in holders):
            why = f"{text} is only the caption of a button. Say where it should be shown"
            return Verdict(None, observed, why)
        why = f'expected {text} not to be shown, but the screen shows "{observed}"'
        return Verdict(not check.negated, observed, why, (node,))
    if check.negated:
        return absent(f"{text} is not on the screen.", snapshot.root)
    close = nearest(check.text, [*snapshot.root.lines, *shown_text(snapshot.root, snapshot)[1:]])
    why = f"expected {text} to be shown, but it is not on the screen"
    if close:
        return Verdict(False, close, f'{why}. The nearest text is "{close}"')
    return Verdict(False, f"{text} is not on the screen.", why)


def nodes_showing(text: str, snapshot: Snapshot, has: _Has = contains) -> list[Node]:
    """The smallest nodes that show a text."""

    def smallest(node: Node) -> list[Node]:
        inner = [child for child in node.children if has(child.caption, text)]
        return [found for child in inner for found in smallest(child)] or [node]

    found = smallest(snapshot.root) if has(snapshot.root.caption, text) else []
    fields = (node for node in snapshot.nodes if node.role in FIELDS)
    return found + [node for node in fields if has(field_text(node, snapshot), text)]


def _line_of(node: Node, text: str, snapshot: Snapshot, has: _Has) -> str:
    for block in (node, *snapshot.ancestors(node)):
        if block.role != "text" and "inline" not in block.states:
            return next((line for line in block.lines if has(line, text)), node.caption)
    return node.caption


def _on_button(node: Node, snapshot: Snapshot) -> bool:
    return any(parent.role == "button" for parent in (node, *snapshot.ancestors(node)))


def _present(check: checks.Present, snapshot: Snapshot) -> Verdict:
    target = check.target
    found = find(target, snapshot, "see")
    if not found.nodes:
        return _not_present(check, found.missing or target, snapshot)
    node = found.nodes[0]
    seen = describe(node, snapshot)
    on_control = any(n.role in PRESSABLE for n in (node, *snapshot.ancestors(node)))
    # A link to the dashboard is not the dashboard.
    if target.bare and (found.fit > Fit.DECORATED or on_control):
        return not_there(target)
    if found.fit is Fit.PARTIAL and node.role in PRESSABLE | {"heading", "img"}:
        why = f"nothing is called exactly {target}, but there is {seen}. Give the whole name"
        return Verdict(None, seen, why, (node,))
    why = f"expected {target} not to be shown, but it is"
    observed = f"{seen[0].upper()}{seen[1:]} is on the screen."
    return Verdict(not check.negated, observed, why, (node,))


def _not_present(check: checks.Present, missing: Target, snapshot: Snapshot) -> Verdict:
    target = check.target
    if missing is not target or target.bare:
        return not_there(missing)
    if not check.negated:
        return replace(not_there(target), why=f"expected {target} to be shown, but it is not")
    # "The error dialog" may describe a dialog that has another title.
    described = target.kind == "dialog" and not target.quoted
    if described and any(node.role in DIALOGS for node in snapshot.nodes):
        return not_there(replace(target, kind=""))
    # What can't be made out as a row may still be there as text.
    is_row = target.words and target.kind in ("row", "item", "card") and not target.within
    has_rows = any(node.role == "row" for node in snapshot.nodes)
    if is_row and not has_rows and (holders := nodes_showing(target.words, snapshot)):
        why = f'"{target.words}" is shown, though not in anything that looks like a row'
        return Verdict(None, holders[0].caption, why, (holders[0],))
    return absent(f"There is no sign of {target}.", snapshot.root)


def _value(check: checks.Value, snapshot: Snapshot) -> Verdict:
    found, readings = read(check.target, snapshot)
    if not readings:
        return not_there(found.missing or check.target)
    return agree(check.target, [_compare(check, one) for one in readings], snapshot)


def _compare(check: checks.Value, reading: Reading) -> Verdict:
    node, observed = reading.node, reading.observed or "(empty)"
    holds = relates(reading.value, check.relation, check.value)
    if node.role == "listbox" and check.relation == "is":
        chosen = [option.caption for option in node.walk() if "selected" in option.states]
        holds = any(relates(option, "is", check.value) for option in chosen)
    if holds is None:
        why = f'{check.target} shows "{observed}", which is not one clear number to compare'
        return Verdict(None, observed, why, (node,))
    if not holds and check.negated:
        return replace(absent(observed, node), nodes=(node,))
    shows = observed if "masked" in node.states else reading.value
    was = f'it shows "{shows}"' if reading.value else "it is empty"
    wanted = expectation(check.relation, check.value, check.negated)
    why = f"expected {check.target} {wanted}, but {was}"
    return Verdict(holds != check.negated, observed, why, (node,))


def _count(check: checks.Count, snapshot: Snapshot) -> Verdict:
    found = find(check.target, snapshot, "hold")
    if not found.nodes:
        return not_there(found.missing or check.target)

    def count(node: Node) -> Verdict:
        items = layout.items_of(node, snapshot)
        if items is None:
            return Verdict(None, why=f"it is not clear what to count in {check.target}")
        observed = f"{len(items)} item{'' if len(items) == 1 else 's'}"
        holds = relates(str(len(items)), check.relation, check.number)
        enough = holds and not checks.claims_absence(check)
        if not enough and (partial := absent(observed, node)).holds is None:
            return partial
        bound = "" if check.relation == "is" else f"{check.relation.replace('greater', 'more')} "
        why = (
            f"expected {check.target} to have {bound}{check.number} items, but it has {len(items)}"
        )
        return Verdict(holds, observed, why, (node,))

    return agree(check.target, [count(node) for node in found.nodes], snapshot)
