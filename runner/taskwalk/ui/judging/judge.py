"""Judges a check against a snapshot."""

import re
from dataclasses import replace

from taskwalk.ui import checks
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.finding.read import Reading, chosen_in, field_text, read, shown_text
from taskwalk.ui.judging import places
from taskwalk.ui.judging.absence import behind, doubt
from taskwalk.ui.judging.agreement import agree
from taskwalk.ui.judging.apps import judge_app
from taskwalk.ui.judging.evidence import Has, denial, is_prompt, judge_message, line_of, showing
from taskwalk.ui.judging.instead import instead_of, instead_of_text
from taskwalk.ui.judging.misreading import weigh
from taskwalk.ui.judging.relations import expectation, relates
from taskwalk.ui.judging.rows import judge_rows
from taskwalk.ui.judging.states import judge_state
from taskwalk.ui.judging.unread import absent
from taskwalk.ui.snapshot import CONTROLS, FIELDS, PRESSABLE, Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import contains, denies, ends_code, matches
from taskwalk.ui.verdict import Verdict, not_there


def judge(check: checks.Check, snapshot: Snapshot) -> Verdict:
    if snapshot.crash:
        return Verdict(False, snapshot.crash, "the app has crashed")
    if isinstance(check, checks.Running | checks.WindowOpen):
        return judge_app(check, snapshot)
    if getattr(check, "in_view", False):
        snapshot = replace(snapshot, is_paged=True)
    verdict = _judge(check, snapshot)
    if verdict.missing and not snapshot.dialog:
        verdict = replace(verdict, why=verdict.why + instead_of(verdict.missing, snapshot))
    verdict = weigh(check, verdict, snapshot)
    if snapshot.astray:
        verdict = _astray(check, verdict, snapshot)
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


def _astray(check: checks.Check, verdict: Verdict, snapshot: Snapshot) -> Verdict:
    astray, modal = snapshot.astray, snapshot.modal
    is_in_dialog = modal and verdict.nodes and modal in snapshot.around(verdict.nodes[0])
    if verdict.holds and is_in_dialog:
        return verdict
    if verdict.holds and checks.claims_absence(check):
        return Verdict(None, verdict.observed, f"{astray}, so this proves nothing about the app")
    if verdict.holds:
        return replace(verdict, observed=f"{verdict.observed} ({astray})")
    return replace(verdict, why=f"{verdict.why}. Note that {astray}")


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
            return (_message if check.message else _shown)(check, snapshot)
        case checks.Present():
            return _present(check, snapshot)
        case checks.Value():
            return _value(check, snapshot)
        case checks.Count():
            return _count(check, snapshot)
        case checks.Before():
            return _before(check, snapshot)
        case checks.State():
            return judge_state(check, snapshot)
        case checks.Every() | checks.EveryState() | checks.Sorted() | checks.Amount():
            return judge_rows(check, snapshot)
        case checks.Running() | checks.WindowOpen():
            return judge_app(check, snapshot)
        case _:
            return places.judge_place(check, snapshot)


def _message(check: checks.Shown, snapshot: Snapshot) -> Verdict:
    verdict = judge_message(check, snapshot)
    if not verdict.why.endswith("it is not on the screen"):
        return verdict
    _, instead = instead_of_text(check.text, list(snapshot.root.lines), snapshot)
    return replace(verdict, why=verdict.why + instead)


def _shown(check: checks.Shown, snapshot: Snapshot) -> Verdict:
    text = f'"{check.text}"'
    has = matches if check.is_pattern else contains
    holders = nodes_showing(check.text, snapshot, has)
    if not check.negated and (denied := denial(check.text, holders, snapshot)):
        return denied
    if holders:
        node = holders[0]
        observed = field_text(node, snapshot) or line_of(node, check.text, snapshot, has)
        if re.fullmatch(r"\d", check.text) and all(_on_button(n, snapshot) for n in holders):
            why = f"{text} is only the caption of a button. Say where it should be shown"
            return Verdict(None, observed, why)
        why = f'expected {text} not to be shown, but the screen shows "{observed}"'
        return Verdict(not check.negated, observed, why, (node,))
    if check.negated and (codes := nodes_showing(check.text, snapshot, ends_code)):
        return _in_code(check.text, codes[0].caption, codes[0])
    if check.negated and (drawn := _may_draw(check.text, snapshot, has)):
        why = f"{describe(drawn, snapshot)} says {text} to a screen reader, and may draw it too"
        return Verdict(None, describe(drawn, snapshot), why, (drawn,))
    if check.negated:
        return absent(f"{text} is not on the screen.", snapshot.root, snapshot)
    lines = [*snapshot.root.lines, *shown_text(snapshot.root, snapshot)[1:]]
    close, instead = instead_of_text(check.text, lines, snapshot)
    why = f"expected {text} to be shown, but it is not on the screen{instead}"
    return Verdict(False, close or f"{text} is not on the screen.", why)


def _may_draw(text: str, snapshot: Snapshot, has: Has) -> Node | None:
    """An app's view that tells a screen reader these words, and has room to draw them."""
    for node in snapshot.nodes if snapshot.is_native else ():
        is_line = node.box and node.box.width > 2 * node.box.height
        told = ("" if node.caption else node.name, node.value or "")
        if is_line and node.role not in FIELDS and any(one and has(one, text) for one in told):
            return node
    return None


def nodes_showing(text: str, snapshot: Snapshot, has: Has = contains) -> list[Node]:
    """The smallest nodes that show a text."""
    return showing(text, snapshot.root, snapshot, has)


def _in_code(text: str, observed: str, node: Node) -> Verdict:
    why = f'"{text}" is shown only as a part of "{observed}". Give the whole of it'
    return Verdict(None, observed, why, (node,))


def _on_button(node: Node, snapshot: Snapshot) -> bool:
    return any(parent.role == "button" for parent in snapshot.around(node))


def _before(check: checks.Before, snapshot: Snapshot) -> Verdict:
    first, second = (nodes_showing(text, snapshot) for text in (check.text, check.other))
    if not (first and second):
        return not_there(Target(check.other if first else check.text, "text"))
    answers = {snapshot.order[one] < snapshot.order[other] for one in first for other in second}
    if len(answers) > 1 or set(first) & set(second):
        why = (
            f'"{check.text}" is shown both before and after "{check.other}", or in one text with it'
        )
        return Verdict(None, why=why)
    holds = answers.pop()
    observed = f'"{check.text}" comes {"before" if holds else "after"} "{check.other}".'
    why = f'expected "{check.text}" to come before "{check.other}", but it comes after'
    return Verdict(holds, observed, why, (first[0], second[0]))


def _present(check: checks.Present, snapshot: Snapshot) -> Verdict:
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
    why = f"expected {target} not to be shown, but it is"
    observed = f"{seen[0].upper()}{seen[1:]} is on the screen."
    return Verdict(not check.negated, observed, why, (node,))


def _not_present(check: checks.Present, missing: Target, snapshot: Snapshot) -> Verdict:
    target = check.target
    if missing is not target or target.bare:
        return not_there(missing)
    if not check.negated:
        return replace(not_there(target), why=f"expected {target} to be shown, but it is not")
    return doubt(target, snapshot) or absent(
        f"There is no sign of {target}.", snapshot.root, snapshot
    )


def _value(check: checks.Value, snapshot: Snapshot) -> Verdict:
    found, readings = read(check.target, snapshot)
    if not readings:
        return not_there(found.missing or check.target)
    return agree(check.target, [_compare(check, one, snapshot) for one in readings], snapshot)


def _compare(check: checks.Value, reading: Reading, snapshot: Snapshot) -> Verdict:
    node = reading.node
    if check.target.kind in ("", "field") and (chosen := chosen_in(node, snapshot)) is not None:
        is_offered = check.relation == "contains" and contains(reading.value, check.value)
        if is_offered and not contains(chosen, check.value):
            why = (
                f'"{check.value}" is an option of {check.target}, and is not chosen. '
                'Write "is selected" or "is shown"'
            )
            return Verdict(None, reading.observed, why, (node,))
        reading = Reading(node, chosen, chosen)
    observed = reading.observed or "(empty)"
    holds = relates(reading.value, check.relation, check.value)
    if node.role == "listbox" and check.relation == "is":
        options = [option.caption for option in node.walk() if "selected" in option.states]
        holds = any(relates(option, "is", check.value) for option in options)
    if node.shown and not holds and check.relation in ("is", "contains"):
        holds = relates(node.shown, check.relation, check.value)
    if check.relation == "contains" and check.value.strip():
        holders = showing(check.value, node, snapshot) if holds else []
        if holders and all(is_prompt(one, check.value, node, snapshot) for one in holders):
            why = f'in {check.target}, "{check.value}" is only in a placeholder or a longer caption'
            return Verdict(None, observed, why, (holders[0],))
        if not check.negated and (denied := denial(check.value, holders, snapshot)):
            return denied
        if node.value is None and not holders and contains(node.caption, check.value):
            holds = False
        if check.negated and not holds and ends_code(reading.value, check.value):
            return _in_code(check.value, observed, node)
        if check.negated and not holds and (why := behind(check, node, snapshot)):
            return Verdict(None, observed, why, (node,))
    if holds and check.relation == "ends with" and denies([reading.value], check.value):
        why = f'{check.target} shows "{observed}", which may say the opposite'
        return Verdict(None, observed, why, (node,))
    if holds is None:
        unclear = f'may or may not be "{check.value}"'
        if check.relation != "is":
            unclear = "is not one clear number to compare"
        why = f'{check.target} shows "{observed}", which {unclear}'
        return Verdict(None, observed, why, (node,))
    if not holds and check.negated:
        return replace(absent(observed, node, snapshot), nodes=(node,))
    shows = observed if "masked" in node.states else reading.value
    was = f'it shows "{shows}"' if reading.value else "it is empty"
    wanted = expectation(check.relation, check.value, check.negated)
    why = f"expected {check.target} {wanted}, but {was}"
    if not holds and check.relation == "contains" and len(node.lines) > 1:
        elsewhere = nodes_showing(check.value, snapshot)
        why += f". Elsewhere there is {describe(elsewhere[0], snapshot)}" if elsewhere else ""
    return Verdict(holds != check.negated, observed, why, (node,))


def _count(check: checks.Count, snapshot: Snapshot) -> Verdict:
    found = find(check.target, snapshot, "hold")
    if not found.nodes:
        return not_there(found.missing or check.target)

    def count(node: Node) -> Verdict:
        items = layout.items_of(node, snapshot)
        if items is None:
            return Verdict(None, why=f"it is not clear what to count in {check.target}")
        unit = "row" if node.role in layout.TABLES else "item"
        observed = f"{len(items)} {unit}{'' if len(items) == 1 else 's'}"
        holds = relates(str(len(items)), check.relation, check.number)
        enough = holds and not checks.claims_absence(check)
        if not enough and (partial := absent(observed, node, snapshot)).holds is None:
            return partial
        bound = "" if check.relation == "is" else f"{check.relation.replace('greater', 'more')} "
        wanted = f"{bound}{check.number} {unit}{'' if check.number == '1' else 's'}"
        why = f"expected {check.target} to have {wanted}, but it has {len(items)}"
        return Verdict(holds, observed, why, (node,))

    return agree(check.target, [count(node) for node in found.nodes], snapshot)
