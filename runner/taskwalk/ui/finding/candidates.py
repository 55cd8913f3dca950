"""Which nodes a target's words and kind may mean, and how well each fits."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from taskwalk.ui.finding import layout
from taskwalk.ui.finding.containers import containers
from taskwalk.ui.finding.fit import Fit, fit, title_fit
from taskwalk.ui.finding.labels import is_editor
from taskwalk.ui.finding.names import control_fit
from taskwalk.ui.snapshot import CONTROLS, FIELDS, PRESSABLE, TOGGLES, TYPABLE, Node, Snapshot
from taskwalk.ui.target import CONTAINER_KINDS, ROW_KINDS, Kind, Target

Purpose = Literal["press", "type", "toggle", "choose", "pick", "upload", "state", "see", "hold"]
"""`choose` wants a dropdown, `pick` an option, `hold` a container."""

Roles = tuple[frozenset[str], ...]
"""The likeliest first. `clickable` and `text` stand for nodes that have no role of their own."""


def _roles(*groups: Iterable[str]) -> Roles:
    return tuple(frozenset(group) for group in groups)


_PRESSED = PRESSABLE | {"clickable"}
# Testers name a control by its looks, and a link that is drawn as a button is "a button".
BY_KIND: dict[Kind, Roles] = {
    "button": _roles({"button"}, _PRESSED | TOGGLES),
    "link": _roles({"link"}, _PRESSED),
    "field": _roles(TYPABLE, FIELDS | {"file", "status"}),
    "checkbox": _roles({"checkbox", "menuitemcheckbox"}, {"switch"}),
    "radio button": _roles({"radio", "menuitemradio"}),
    "switch": _roles({"switch"}, {"checkbox", "button"}),
    "dropdown": _roles({"combobox", "listbox"}, {"button", "clickable"}),
    "option": _roles({"option"} | TOGGLES, _PRESSED),
    "tab": _roles({"tab"}, _PRESSED),
    "menu item": _roles({"menuitem", "menuitemcheckbox", "menuitemradio"}, _PRESSED),
    "icon": _roles(_PRESSED, {"img"}),
    "image": _roles({"img"}),
    "heading": _roles({"heading"}, {"columnheader"}),
    "text": _roles({"text"}),
}
_BY_PURPOSE: dict[Purpose, Roles] = {
    "press": _roles(_PRESSED | TOGGLES, FIELDS, {"img", "text"}),
    "type": _roles(TYPABLE, {"slider"}),
    "toggle": _roles(TOGGLES, {"button"}),
    "choose": _roles({"combobox", "listbox", "radiogroup"}, {"group", "button", "clickable"}),
    "pick": _roles({"option"} | TOGGLES, _PRESSED),
    "upload": _roles({"file"}, _PRESSED),
    "state": _roles(CONTROLS, {"clickable"}),
    "see": _roles(CONTROLS | {"clickable", "img", "text"}),
}
# Where the verb already says what is wanted, "field" and its like add nothing.
_LOOSE_KINDS: dict[Purpose, tuple[Kind, ...]] = {
    "type": ("field", "dropdown", "text"),
    "choose": ("field", "list", "menu", "section"),
    "upload": ("field", "button", "section"),
    "toggle": ("field", "item", "option"),
}
# "Click the File menu" means what opens the menu.
_OPENERS: dict[Kind, Roles] = {"menu": _roles(_PRESSED | {"combobox"}), "item": _roles(_PRESSED)}

# "Delete" doesn't say what may be deleted, so it never stands for "Delete account".
_DESTROYS = re.compile(
    "delete|remove|discard|erase|destroy|reset|clear|cancel|close|deactivate|revoke", re.IGNORECASE
)
_HARMLESS = re.compile(r"\w+ (?:dialog|modal|popup|menu|banner|search|filters?)", re.IGNORECASE)
DRAWN_AS_TEXT: tuple[Kind, ...] = ("button", "link", "tab", "menu item")
"""A script can make any text one of these, and leave no trace of it in the markup."""


def candidates(
    target: Target, scope: Node, snapshot: Snapshot, purpose: Purpose
) -> Iterator[tuple[Fit, int, Node]]:
    if target.test_id:
        yield from ((Fit.EXACT, 0, n) for n in scope.walk() if n.test_id == target.test_id)
        return
    kind = "" if target.kind in _LOOSE_KINDS.get(purpose, ()) else target.kind
    if kind in CONTAINER_KINDS or (purpose == "hold" and not kind):
        if purpose == "press" and target.words and not target.quoted:
            # In "Click Add row", the last word belongs to the name.
            whole = replace(target, words=f"{target.words} {kind}", kind="")
            yield from _controls(whole, _roles(_PRESSED), scope, snapshot, purpose)
        if purpose == "press" and target.words and kind in _OPENERS:
            yield from _controls(target, _OPENERS[kind], scope, snapshot, purpose)
        for found, node in containers(target, scope, snapshot):
            # A table's row is likelier than a list's item to be what a tester calls a row.
            yield found, 1 + (kind in ROW_KINDS and (node.role == "row") != (kind == "row")), node
        return
    roles = BY_KIND[kind] if kind else _BY_PURPOSE[purpose]
    yield from _controls(target, roles if target.words else roles[:1], scope, snapshot, purpose)
    if purpose == "press" and target.words and kind in DRAWN_AS_TEXT:
        texts = layout.lone_texts(target.words, scope, snapshot, {"heading", "columnheader"})
        yield from ((Fit.PARTIAL, len(roles), node) for node in texts)


def _needs_whole_name(target: Target, node: Node, purpose: Purpose) -> bool:
    # "Click the product" doesn't mean "Add product".
    if target.whole or (target.bare and purpose in ("press", "pick")):
        return True
    in_row = target.beside or (target.within and target.within.kind in ("", "row", "item", "card"))
    if purpose != "press" or in_row or _HARMLESS.fullmatch(node.name):
        return False
    return bool(_DESTROYS.fullmatch(target.words.strip()))


def _controls(
    target: Target, roles: Roles, scope: Node, snapshot: Snapshot, purpose: Purpose
) -> Iterator[tuple[Fit, int, Node]]:
    # A closed dropdown's options can be picked or asked about, but are not on the screen.
    closed: set[Node] = set()
    tiers = {role: tier for tier, group in reversed(list(enumerate(roles))) for role in group}
    for node in scope.walk():
        if node.role == "text":
            continue
        if "native" in node.states and purpose not in ("pick", "state"):
            closed.update(node.children)
        role = _role(node, purpose)
        tier = tiers.get(role, tiers.get(node.role) if role == "clickable" else None)
        if tier is None or node in closed:
            continue
        if not target.words:
            if not target.is_area or is_editor(node):
                yield Fit.EXACT, tier, node
        elif role in ("group", "radiogroup"):
            yield title_fit(target.words, node.name), tier, node
        else:
            found = control_fit(target.words, node, snapshot, target.kind)
            if found is Fit.NONE:
                continue
            # Double-clicking "Milk" means that text, not the checkbox that borrows it as a label.
            borrows = node.role in FIELDS and not (node.name or node.placeholder or node.caption)
            if borrows and "text" in roles[-1]:
                tier = len(roles)
            # Nor is a panel called by a word that it mentions.
            vague = _needs_whole_name(target, node, purpose)
            if found is not Fit.PARTIAL or not (vague or (role == "clickable" and node.lines[1:])):
                yield found, tier, _pressed_for(node, target) if purpose == "press" else node
    if target.words and "text" in tiers:
        for found, node in layout.texts_that_fit(target.words, scope, snapshot):
            # A word in the middle of a sentence is no control, and is pressed only on request.
            loose = target.kind == "text" or (purpose == "see" and target.quoted)
            if found is not Fit.PARTIAL or loose:
                yield found, tiers["text"], node


def _pressed_for(node: Node, target: Target) -> Node:
    """A title that sorts or folds often does so only on the link or button in it."""
    inner = node.walk() if node.role in ("heading", "columnheader") else ()
    titled = (n for n in inner if n.role in PRESSABLE and fit(target.words, [n.caption]) < Fit.NONE)
    return next(titled, node)


def _role(node: Node, purpose: Purpose) -> str:
    if node.input_type == "file":
        return "file" if purpose == "upload" else node.role
    if purpose == "type" and "native" in node.states:
        return "dropdown"
    if "clickable" in node.states and node.role not in CONTROLS | {"heading", "img"}:
        return "clickable"
    return node.role
