"""Reads what a target shows: a field's value, a container's text, the value beside a label."""

import re
from collections.abc import Iterator

from taskwalk.ui.finding import layout, pairs
from taskwalk.ui.finding.containers import containers
from taskwalk.ui.finding.contents import VALUED, Reading, in_force, selected_in, whole
from taskwalk.ui.finding.find import Found, find, narrow
from taskwalk.ui.finding.fit import Fit, fit, label_fit
from taskwalk.ui.finding.labelled import cell_under, labelled
from taskwalk.ui.finding.names import control_fit, count_on, hinted
from taskwalk.ui.snapshot import CONTROLS, FIELDS, PRESSABLE, TOGGLES, Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import contains

_BADGE = re.compile(r"(.+?)(?: icon)? (?:badge|counter)", re.IGNORECASE)


def read(target: Target, snapshot: Snapshot) -> tuple[Found, list[Reading]]:
    """A reading for each node that fits the target equally well."""
    if target.test_id or target.kind not in ("", "field", "text") or not target.words:
        found = find(target, snapshot, "see")
        return found, [_as_kind(node, target, snapshot) for node in found.nodes]
    readings: dict[Node, tuple[tuple[Fit, int], Reading]] = {}

    def search(scope: Node) -> Iterator[tuple[Fit, int, Node]]:
        for found, tier, reading in _readings(target, scope, snapshot):
            known = readings.get(reading.node)
            if found < Fit.NONE and (known is None or (found, tier) < known[0]):
                readings[reading.node] = (found, tier), reading
            yield found, tier, reading.node

    found = narrow(target, snapshot, search)
    return found, [in_force(readings[node][1]) for node in found.nodes]


def _as_kind(node: Node, target: Target, snapshot: Snapshot) -> Reading:
    """Called a list, a list box holds all its options. Called a field, it holds the chosen ones."""
    if node.role == "listbox" and target.kind == "list":
        return Reading(node, node.caption, node.caption)
    if node.role == "listbox" and node.value is None:
        chosen = selected_in(node)
        if target.kind in ("field", "dropdown") or (chosen and not target.kind):
            return Reading(node, ", ".join(chosen), ", ".join(chosen))
    return whole(node, snapshot)


def _readings(
    target: Target, scope: Node, snapshot: Snapshot
) -> Iterator[tuple[Fit, int, Reading]]:
    words = target.words
    # "The Name field" is the field, though the page also says "Name: Ada". Without the kind,
    # neither is preferred, and the two must agree.
    beside = 1 if target.kind == "field" else 0
    for node in scope.walk():
        if node.role == "text":
            continue
        if node.role in VALUED or (node.value is not None and node.role not in TOGGLES):
            found, tier = control_fit(words, node, snapshot, target.kind), 0
            if found is Fit.PARTIAL and node.role not in FIELDS:
                found = label_fit(words, node.name)
        elif node.role in PRESSABLE:
            found, tier = control_fit(words, node, snapshot), 4
            # A button may be a field that shows its value, but not one that shows its own name.
            if found < Fit.NONE and target.kind == "field" and fit(words, node.lines) < Fit.NONE:
                continue
        elif node.role in CONTROLS:
            continue
        elif node.name:
            is_value = len(node.lines) <= 1
            found = label_fit(words, node.name) if is_value else fit(words, [node.name])
            tier = beside if is_value else 2
        else:
            found, tier = (Fit.HINTED if hinted(words, node) else Fit.NONE), 2
        if found < Fit.NONE:
            yield found, tier, _as_kind(node, target, snapshot)
    for fitting, text in layout.texts_that_fit(words, scope, snapshot):
        if target.kind == "text":
            # 'The "items left" text' is the whole line, whichever side its value is on.
            line = snapshot.line_around(text, lambda one: contains(one, words))
            yield fitting, -1, Reading(text, line, line)
            continue
        for found, tier, reading in labelled(words, text, snapshot):
            if beside and _is_toolbar(reading.node):
                continue
            yield found, tier + beside, reading
    if badge := _BADGE.fullmatch(words):
        yield from _badges(badge[1], scope, snapshot)
    if scope is not snapshot.root:
        yield from cell_under(words, scope, snapshot)
    if not target.kind:
        for found, section in containers(target, scope, snapshot):
            reading = _without_title(section, words, snapshot)
            if found is Fit.PARTIAL and pairs.AMOUNT.fullmatch(reading.value):
                found = label_fit(words, section.name or next(iter(section.lines), ""))
            if found is not Fit.HINTED:
                yield found, 3, reading


def _badges(words: str, scope: Node, snapshot: Snapshot) -> Iterator[tuple[Fit, int, Reading]]:
    for node in scope.walk():
        if (count := count_on(node)) and control_fit(words, node, snapshot, "icon") <= Fit.HINTED:
            yield Fit.HINTED, 2, Reading(count, count.caption, node.caption)


def _is_toolbar(node: Node) -> bool:
    """As stands between an editor and its label."""
    return sum(inner.role == "button" for inner in node.walk()) > 2


def _without_title(section: Node, words: str, snapshot: Snapshot) -> Reading:
    full = whole(section, snapshot)
    if section.lines and contains(section.lines[0], words):
        return Reading(section, full.value.removeprefix(section.lines[0]).strip(), full.observed)
    return full
