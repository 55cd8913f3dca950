"""Judges claims that a text or a message is shown, or comes before another."""

import re

from taskwalk.ui.checks import Before, Shown
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.contents import field_text, shown_text
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.judging.denials import denial
from taskwalk.ui.judging.evidence import Has, line_of, showing
from taskwalk.ui.judging.instead import instead_of_text
from taskwalk.ui.judging.unread import absent
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, FIELDS, Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import contains, ends_code, matches
from taskwalk.ui.verdict import Verdict, not_there


def judge_shown(check: Shown, snapshot: Snapshot) -> Verdict:
    if check.message:
        return _message(check, snapshot)
    text = f'"{check.text}"'
    has = matches if check.is_pattern else contains
    holders = showing(check.text, snapshot.root, snapshot, has)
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
    if check.negated:
        return _not_shown(check.text, snapshot, has)
    lines = [*snapshot.root.lines, *shown_text(snapshot.root, snapshot)[1:]]
    close, instead = instead_of_text(check.text, lines, snapshot)
    why = f"expected {text} to be shown, but it is not on the screen{instead}"
    return Verdict(False, close or f"{text} is not on the screen.", why)


def _not_shown(text: str, snapshot: Snapshot, has: Has) -> Verdict:
    if codes := showing(text, snapshot.root, snapshot, ends_code):
        return in_code(text, codes[0].caption, codes[0])
    if drawn := _may_draw(text, snapshot, has):
        seen = describe(drawn, snapshot)
        why = f'{seen} says "{text}" to a screen reader, and may draw it too'
        return Verdict(None, seen, why, (drawn,))
    observed = f'"{text}" is not on the screen.'
    if any(node.looks_like == "canvas" and not node.caption for node in snapshot.nodes):
        observed += " What a canvas draws was not read."
    return absent(observed, snapshot.root, snapshot)


def _may_draw(text: str, snapshot: Snapshot, has: Has) -> Node | None:
    """A canvas, or an app's view with room for them, that tells a screen reader these words."""
    for node in snapshot.nodes:
        is_line = snapshot.is_native and node.box and node.box.width > 2 * node.box.height
        if (is_line or node.looks_like == "canvas") and node.role not in FIELDS:
            told = ("" if node.caption else node.name, node.value or "")
            if any(one and has(one, text) for one in told):
                return node
    return None


def in_code(text: str, observed: str, node: Node) -> Verdict:
    why = f'"{text}" is shown only as a part of "{observed}". Give the whole of it'
    return Verdict(None, observed, why, (node,))


def _on_button(node: Node, snapshot: Snapshot) -> bool:
    return any(parent.role == "button" for parent in snapshot.around(node))


def _message(check: Shown, snapshot: Snapshot) -> Verdict:
    text = f'"{check.text}"'
    holders = [
        node
        for node in showing(check.text, snapshot.root, snapshot)
        if not any(n.role in CONTROLS - {"link"} for n in snapshot.around(node))
    ]
    lines = {node: line_of(node, check.text, snapshot) for node in holders}
    whole = [node for node in holders if fit(check.text, [lines[node]]) < Fit.HINTED]
    fitting = whole if check.message == "is" else holders
    alerts = [node for node in snapshot.nodes if node.role == "alert" and node.caption]
    sure = [node for node in fitting if _is_said(node, snapshot)] or ([] if alerts else whole)
    if not check.negated and (denied := denial(check.text, sure, snapshot)):
        return denied
    if sure:
        why = f'expected no such message, but the screen shows "{lines[sure[0]]}"'
        return Verdict(not check.negated, lines[sure[0]], why, (sure[0],))
    if fitting:
        why = f'{text} is in "{lines[fitting[0]]}", but nothing marks that as the message'
        return Verdict(None, lines[fitting[0]], why, (fitting[0],), unnamed=True)
    said = next(iter([*(node.caption for node in alerts), *lines.values()]), "")
    observed = said or f"{text} is not on the screen."
    if check.negated:
        return absent(observed, snapshot.root, snapshot)
    was = f'the screen shows "{said}"'
    if not said:
        _, instead = instead_of_text(check.text, list(snapshot.root.lines), snapshot)
        was = f"it is not on the screen{instead}"
    return Verdict(False, observed, f"expected a message that {check.message} {text}, but {was}")


def _is_said(node: Node, snapshot: Snapshot) -> bool:
    around = snapshot.around(node)
    return any(one.role in DIALOGS | {"log"} or layout.is_message(one) for one in around)


def judge_before(check: Before, snapshot: Snapshot) -> Verdict:
    first, second = (showing(text, snapshot.root, snapshot) for text in (check.text, check.other))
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
