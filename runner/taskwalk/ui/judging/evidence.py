"""Which nodes show a text, and whether that is enough to settle a claim."""

from collections.abc import Callable

from taskwalk.ui.checks import Shown
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.finding.read import field_text
from taskwalk.ui.judging.unread import absent
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, FIELDS, Node, Snapshot
from taskwalk.ui.text import contains, denies, may_hold, splits_number
from taskwalk.ui.verdict import Verdict

Has = Callable[[str, str], bool]


def showing(text: str, scope: Node, snapshot: Snapshot, has: Has = contains) -> list[Node]:
    """The smallest nodes that show a text."""

    def shows(node: Node) -> bool:
        may = has is not contains or may_hold(node.flow, node.letters, text)
        return may and has(node.caption, text)

    def smallest(node: Node) -> list[Node]:
        inner = [child for child in node.children if shows(child)]
        if inner:
            return [found for child in inner for found in smallest(child)]
        return [node] if has(_rows_apart(node), text) and not splits_number(node.flow, text) else []

    found = smallest(scope) if shows(scope) else []
    fields = (node for node in scope.walk() if node.value or node.placeholder)
    return found + [node for node in fields if has(field_text(node, snapshot), text)]


def _rows_apart(node: Node) -> str:
    """Its text, with a mark between rows, so that no phrase runs from one into the next."""
    if not any(map(_is_row, node.walk())):
        return node.flow
    parts = (f"\n¶{c.flow}¶\n" if _is_row(c) else _rows_apart(c) for c in node.children)
    return f"\n{node.text}{''.join(parts)}\n"


def _is_row(node: Node) -> bool:
    return node.role in layout.ENTRIES or node.looks_like in ("row", "card")


def is_prompt(node: Node, text: str, scope: Node, snapshot: Snapshot) -> bool:
    """A placeholder, or "paid" in a "Mark as paid" button, says what could be, not what is."""
    if node.role in FIELDS and not node.value and contains(node.placeholder, text):
        return node is not scope
    button = next((n for n in snapshot.around(node) if n.role == "button"), None)
    if button is None or button is scope or button not in scope.walk():
        return False
    return len(button.lines) == 1 and fit(text, button.lines) is Fit.PARTIAL


def denial(text: str, holders: list[Node], snapshot: Snapshot) -> Verdict | None:
    """Where all that shows a text says the opposite of it."""
    lines = []
    for node in holders:
        own = [field_text(node, snapshot), *snapshot.block_around(node).lines]
        if not (line := denies(own, text)):
            return None
        lines.append(line)
    if not lines:
        return None
    why = f'"{text}" is shown only in "{lines[0]}", which may say the opposite'
    return Verdict(None, lines[0], why, (holders[0],))


def judge_message(check: Shown, snapshot: Snapshot) -> Verdict:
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
    if check.negated:
        return absent(said or f"{text} is not on the screen.", snapshot.root, snapshot)
    was = f'the screen shows "{said}"' if said else "it is not on the screen"
    why = f"expected a message that {check.message} {text}, but {was}"
    return Verdict(False, said or f"{text} is not on the screen.", why)


def _is_said(node: Node, snapshot: Snapshot) -> bool:
    around = snapshot.around(node)
    return any(one.role in DIALOGS | {"log"} or layout.is_message(one) for one in around)


def line_of(node: Node, text: str, snapshot: Snapshot, has: Has = contains) -> str:
    return next((one for one in snapshot.block_around(node).lines if has(one, text)), node.caption)
