"""Tells a thing that is not there from one that the finder didn't recognise."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from taskwalk.ui.checks import Value
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.candidates import DRAWN_AS_TEXT
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.finding.find import find, narrow
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.judging.evidence import showing
from taskwalk.ui.snapshot import DIALOGS, FIELDS, Node, Snapshot
from taskwalk.ui.target import CONTAINER_KINDS, ROW_KINDS, Kind, Target
from taskwalk.ui.text import contains, ends_with, one_wording, plain, undecorated
from taskwalk.ui.verdict import Verdict

# The kinds that plain text may be, each with the roles whose text is surely something else.
_AS_TEXT: dict[Kind, set[str]] = {
    **{kind: {"heading", "columnheader"} for kind in (*DRAWN_AS_TEXT, "checkbox", "switch")},
    "heading": {"cell", "navigation"},
    "dialog": {"row", "navigation"},
    "section": {"row", "navigation"},
}


def doubt(target: Target, snapshot: Snapshot) -> Verdict | None:
    """Why a target that was not found may be on the screen all the same."""
    if not target.words or target.ordinal:
        return None
    described = not target.quoted and (target.words.islower() or target.kind == "dialog")
    if described and _could_be_described(target, snapshot):
        why = f"nothing is called {target}, but the words may describe something on the screen"
        return Verdict(None, why=why, unnamed=True)
    if target.kind not in CONTAINER_KINDS:
        for node in _of_kind(target, snapshot):
            name = name_of(node, snapshot)
            is_cross = plain(name) in ("×", "x", "✕", "✖") and plain(target.words) == "close"
            # In 'the Guest Delete button', "Guest" may be a clause that nobody understood.
            is_last = not target.quoted and ends_with(one_wording(target.words), one_wording(name))
            if is_cross or is_last or contains(one_wording(name), one_wording(target.words)):
                seen = describe(node, snapshot)
                why = f"nothing is called exactly {target}, but there is {seen}"
                return Verdict(None, seen, why, (node,))
    if texts := _in_place(target, snapshot, lambda scope: _texts(target, scope, snapshot)):
        why = f'"{texts[0].caption}" is shown, and it is not clear whether that is {target}'
        return Verdict(None, texts[0].caption, why, texts[:1])
    return None


def behind(check: Value, node: Node, snapshot: Snapshot) -> str:
    """Why a text that a dropdown or a tab doesn't show may be in what it opens."""
    target, text = check.target, check.value
    if target.kind == "dropdown" and node.role != "listbox":
        options = [one.name or one.caption for one in node.walk() if one.role == "option"]
        if not options or any(contains(option, text) for option in options):
            return (
                f'"{text}" is not chosen in {target}, but {"is" if options else "may be"} among '
                f'its options. For the chosen one, write: is not "{text}"'
            )
    if target.kind == "tab":
        if "selected" not in node.states:
            return f"{target} is not open, so what it holds can't be seen"
        if showing(text, snapshot.root, snapshot):
            return f'"{text}" is on the screen, and may belong to {target}'
    return ""


def _of_kind(target: Target, snapshot: Snapshot) -> tuple[Node, ...]:
    if target.kind in ("", "text"):
        return ()
    return find(replace(target, words=""), snapshot, "see").nodes


def _could_be_described(target: Target, snapshot: Snapshot) -> bool:
    if target.kind == "section":
        return True
    if target.kind == "dialog":
        return any(node.role in DIALOGS for node in snapshot.nodes)
    if target.kind in ROW_KINDS:
        return any(layout.is_entry(node, snapshot) for node in snapshot.nodes)
    if target.kind == "form" and any(node.role in FIELDS for node in snapshot.nodes):
        return True
    others = _of_kind(target, snapshot)
    if target.kind in (*CONTAINER_KINDS, "heading"):
        return bool(others)
    # A control with words on it is called by those.
    return any(len(undecorated(name_of(node, snapshot))) < 2 for node in others)


def _texts(target: Target, scope: Node, snapshot: Snapshot) -> list[Node]:
    if target.kind in ROW_KINDS:
        has_rows = any(node.role == "row" for node in snapshot.nodes)
        holders = showing(target.words, scope, snapshot)
        entries = {node: layout.entry_around(node, snapshot) for node in holders}
        return [
            node
            for node, entry in entries.items()
            if entry or not has_rows
            if not layout.only_mentions(
                entry or snapshot.block_around(node), target.words, snapshot
            )
        ]
    if target.kind in _AS_TEXT:
        return layout.lone_texts(target.words, scope, snapshot, _AS_TEXT[target.kind])
    return []


def _in_place(
    target: Target, snapshot: Snapshot, search: Callable[[Node], Iterable[Node]]
) -> tuple[Node, ...]:
    return narrow(target, snapshot, lambda scope: ((Fit.EXACT, 0, n) for n in search(scope))).nodes
