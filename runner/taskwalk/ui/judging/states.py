"""Judges claims about a control's state: enabled, checked, selected, empty and the like."""

import re
from dataclasses import replace

from taskwalk.ui.checks import State, StateName, state_word
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.contents import Reading, chosen_in
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.finding.find import Found, find
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.finding.read import read
from taskwalk.ui.judging.agreement import agree
from taskwalk.ui.judging.unread import absent
from taskwalk.ui.snapshot import CELLS, PRESSABLE, TOGGLES, Node, Snapshot
from taskwalk.ui.target import CONTAINER_KINDS, Target
from taskwalk.ui.text import is_unset, plain, undecorated
from taskwalk.ui.verdict import Verdict, as_sentence, not_there

_STARRED = re.compile(r"^\*[^*]|[^*]\*[ :]*$|\(required\)", re.IGNORECASE)
_ASKS = re.compile(r"[-–—.…\s]*|\W*(?:please )?(?:select|choose|pick)\b(?P<what>.*)", re.IGNORECASE)


def judge_state(check: State, snapshot: Snapshot) -> Verdict:
    target = check.target
    if check.state == "empty":
        found, readings = read(target, snapshot)
        verdicts = [_empty(check, reading, snapshot) for reading in readings]
    elif check.state == "expanded" and (found := find_fold(target, snapshot)).nodes:
        verdicts = [_state(check, node, found.fit, snapshot) for node in found.nodes]
    else:
        found = find(target, snapshot, "toggle" if check.state == "checked" else "state")
        verdicts = [_state(check, node, found.fit, snapshot) for node in found.nodes]
    if check.state == "selected" and not verdicts and not target.within:
        # A dropdown that is not the browser's own has no options while it is closed.
        for node in snapshot.nodes:
            if node.role == "combobox" and plain(node.value or "") == plain(target.words):
                return _verdict(check, node, True, snapshot)
    if not verdicts:
        return not_there(found.missing or target)
    return agree(target, verdicts, snapshot)


def folds(node: Node) -> bool:
    return bool(node.states & {"expanded", "collapsed"})


def handle_of(target: Target) -> Target:
    """A section is folded by the control that has its title, and the whole of it."""
    return replace(target, kind="", whole=True) if target.kind == "section" else target


def find_fold(target: Target, snapshot: Snapshot) -> Found:
    return find(handle_of(target), snapshot, "state", folds) if target.words else Found()


def state_of(node: Node, state: StateName, snapshot: Snapshot) -> bool | None:
    """None where the control doesn't say."""
    match state:
        case "enabled":
            return "disabled" not in node.states
        case "checked":
            return is_on(node)
        case "selected":
            return _is_selected(node, snapshot)
        case "expanded":
            says = node.states & {"expanded", "collapsed", "native"}
            return "expanded" in says if says else None
        case "empty":
            return None if node.value is None else not node.value.strip()
        case "required":
            names = (name_of(node, snapshot), *node.labels)
            return "required" in node.states or any(map(_STARRED.search, names))
        case "read-only":
            return bool(node.states & {"readonly", "disabled"})
    return state in node.states


def _shows_prompt(node: Node, snapshot: Snapshot) -> bool:
    """A dropdown that says "Select a country" holds nothing. "Select Plus" may be a choice."""
    asks = _ASKS.fullmatch(node.value or "") if "native" in node.states else None
    if asks is None:
        return False
    what = plain(asks["what"] or "")
    is_own_name = undecorated(what) in ("", undecorated(name_of(node, snapshot)))
    return is_own_name or bool(re.match(r"(?:an?|one|your|the)\b", what))


def is_on(node: Node) -> bool | None:
    """None where the control doesn't say: it is half-checked, or is no toggle."""
    if "mixed" in node.states or (node.role not in TOGGLES and node.input_type != "toggle"):
        return None
    return "checked" in node.states


def _state(check: State, node: Node, fit: Fit, snapshot: Snapshot) -> Verdict:
    seen = describe(node, snapshot)
    if fit is Fit.PARTIAL and node.role in PRESSABLE:
        why = f"nothing is called exactly {check.target}, but there is {seen}. Give the whole name"
        return Verdict(None, seen, why, (node,))
    so = state_of(node, check.state, snapshot)
    # "Wi-Fi is enabled" may mean that it is on, or that it can be switched.
    is_switch = node.role in TOGGLES and check.target.kind in ("", "switch")
    if check.state == "enabled" and is_switch and so != is_on(node):
        why = f'"enabled" and "disabled" have two meanings for {seen}. Write "is on" or "is off"'
        return Verdict(None, seen, why, (node,))
    if so is None:
        return Verdict(None, seen, f"{seen} doesn't say whether it is {check.state}", (node,))
    return _verdict(check, node, so, snapshot)


def _is_selected(node: Node, snapshot: Snapshot) -> bool | None:
    if node.role == "option" and "mixed" in node.states:
        return None
    if node.states & {"selected", "checked"}:
        return True
    if node.role in TOGGLES | {"option"}:
        return False
    # A link may show that it is the current one by colour alone. Only if the app marks one of
    # its fellows is a missing mark evidence.
    fellows = (n for parent in list(snapshot.ancestors(node))[:2] for n in parent.walk())
    return False if any(n.role == node.role and "selected" in n.states for n in fellows) else None


def _empty(check: State, reading: Reading, snapshot: Snapshot) -> Verdict:
    node = reading.node
    if snapshot.is_native and _may_be_either(node, snapshot):
        seen = describe(node, snapshot)
        return Verdict(None, seen, f"the system doesn't say whether {seen} is empty", (node,))
    if check.target.kind in ("", "field") and (chosen := chosen_in(node, snapshot)) is not None:
        return _verdict(check, node, not chosen, snapshot)
    if _shows_prompt(node, snapshot):
        return replace(
            _verdict(check, node, True, snapshot), observed=reading.observed or "(empty)"
        )
    if is_unset(reading.value):
        why = f'{check.target} shows "{reading.observed}", which may stand for a missing value'
        return Verdict(None if check.negated else False, reading.observed, why, (node,))
    holds_items = node.role in layout.LISTS | layout.TABLES or len(node.lines) > 1
    is_field = check.target.kind in ("field", "dropdown") and node.value is not None
    is_container = check.target.kind in CONTAINER_KINDS or (holds_items and not is_field)
    items = layout.items_of(node, snapshot) if is_container else None
    if items is None and reading.value and is_container:
        why = f"it is not clear what would make {check.target} empty"
        return Verdict(None, reading.observed, why, (node,))
    empty = not (reading.value.strip() if items is None else items)
    if empty and node.role in CELLS and any(map(_is_picture, node.walk())):
        why = f"{check.target} has no words, but it shows a picture"
        return Verdict(None, "(empty)", why, (node,))
    if empty and (partial := absent("(empty)", node, snapshot)).holds is None:
        return partial
    verdict = _verdict(check, node, empty, snapshot)
    if empty:
        return replace(verdict, observed="(empty)")
    why = f'expected {check.target} to be empty, but it shows "{reading.observed}"'
    return replace(verdict, observed=reading.observed, why=why)


def _is_picture(node: Node) -> bool:
    return node.role == "img" or node.looks_like == "picture"


def _may_be_either(field: Node, snapshot: Snapshot) -> bool:
    """Android may give a hint as a field's content, and nothing at all of a password."""
    if field.value is None:
        return "masked" in field.states
    return (
        bool(field.value) and field.value == field.placeholder and field.ref not in snapshot.typed
    )


def _verdict(check: State, node: Node, so: bool, snapshot: Snapshot) -> Verdict:
    seen, word = describe(node, snapshot), state_word(check.state, so)
    wanted = state_word(check.state, not check.negated)
    parent = snapshot.parent(node)
    shown = parent if parent and "native" in parent.states else node
    return Verdict(
        so != check.negated,
        as_sentence(f"{seen} is {word}"),
        f"expected {check.target} to be {wanted}, but it is {word}",
        (shown,),
    )
