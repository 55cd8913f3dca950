"""Finds the nodes that a target describes."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from taskwalk.ui import layout
from taskwalk.ui.containers import containers
from taskwalk.ui.names import Fit, control_fit, name_of, title_fit
from taskwalk.ui.snapshot import CONTROLS, FIELDS, PRESSABLE, TOGGLES, TYPABLE, Box, Node, Snapshot
from taskwalk.ui.target import CONTAINER_KINDS, LAST, Kind, Target

Purpose = Literal["press", "type", "toggle", "choose", "pick", "upload", "state", "see", "hold"]
"""`choose` wants a dropdown, `pick` an option, `hold` a container."""

Roles = tuple[frozenset[str], ...]
"""The likeliest first. `clickable` and `text` stand for nodes that have no role of their own."""


def _roles(*groups: Iterable[str]) -> Roles:
    return tuple(frozenset(group) for group in groups)


_PRESSED = PRESSABLE | {"clickable"}
# Testers name a control by its looks, and a link that is drawn as a button is "a button".
_BY_KIND: dict[Kind, Roles] = {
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
    "type": _roles(TYPABLE | {"slider"}),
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


@dataclass(frozen=True)
class Found:
    nodes: tuple[Node, ...] = ()
    """All that fit equally well."""
    fit: Fit = Fit.NONE
    missing: Target | None = None
    """Where nothing fits: the target itself, or the container or neighbour that is not there."""


def find(
    target: Target,
    snapshot: Snapshot,
    purpose: Purpose,
    among: Callable[[Node], bool] = lambda node: True,
) -> Found:
    if target.point:
        return Found((Node("point", box=Box(*target.point, 0, 0)),), Fit.EXACT)

    def search(scope: Node) -> Iterable[tuple[Fit, int, Node]]:
        return (one for one in _candidates(target, scope, snapshot, purpose) if among(one[2]))

    return narrow(target, snapshot, search, in_front=purpose not in ("see", "hold"))


def narrow(
    target: Target,
    snapshot: Snapshot,
    search: Callable[[Node], Iterable[tuple[Fit, int, Node]]],
    in_front: bool = False,
) -> Found:
    """Applies a target's container, neighbour and ordinal to what `search` finds in a scope."""
    scopes = Found((snapshot.root,), Fit.EXACT)
    if target.within and not (scopes := _scopes(target.within, snapshot)).nodes:
        return scopes
    ranked = [entry for scope in scopes.nodes for entry in search(scope) if entry[0] < Fit.NONE]
    worst = scopes.fit
    if target.beside:
        anchors = find(target.beside, snapshot, "see")
        if not anchors.nodes:
            return anchors
        worst = max(worst, anchors.fit)
        fitting = [node for _, _, node in ranked]
        close = {node for anchor in anchors.nodes for node in _beside(anchor, fitting, snapshot)}
        ranked = [entry for entry in ranked if entry[2] in close]
    if not ranked:
        return Found(missing=target)
    best = min(_rank(entry) for entry in ranked)
    tied = [entry for entry in ranked if _rank(entry) == best]
    if in_front:
        # A dialog's "Delete" is meant, though the page behind has a better-fitting one.
        front = [entry for entry in ranked if _rank(entry)[0] == best[0]]
        front = [entry for entry in front if not layout.is_covered(entry[2], snapshot)]
        if front:
            best = min(_rank(entry) for entry in front)
            tied = [entry for entry in front if _rank(entry) == best]
    nodes = layout.innermost((node for _, _, node in tied), snapshot)
    nodes.sort(key=lambda node: snapshot.order.get(node, snapshot.order[snapshot.root]))
    if target.ordinal:
        nodes = _nth(target, nodes, snapshot)
    return Found(tuple(nodes), max(tied[0][0], worst)) if nodes else Found(missing=target)


def _rank(entry: tuple[Fit, int, Node]) -> tuple[int, int, Fit]:
    """Any whole name beats any partial one; then the likelier role; then the cleaner name."""
    found, role, _ = entry
    return max(found, Fit.DECORATED), role, found


def _scopes(within: Target, snapshot: Snapshot) -> Found:
    found = find(within, snapshot, "hold")
    if not found.nodes and within == Target(kind="dialog"):
        alerts = tuple(node for node in snapshot.nodes if node.role == "alert")
        return Found(alerts, Fit.EXACT) if alerts else found
    if not found.nodes and not within.kind:
        row = find(replace(within, kind="row"), snapshot, "hold")
        return row if row.nodes else found
    return found


def _nth(target: Target, nodes: list[Node], snapshot: Snapshot) -> list[Node]:
    groups: dict[Node | None, list[Node]] = {}
    for node in nodes:
        # "The first row" of a page with two tables is two rows.
        apart = not target.words and target.kind in ("row", "item")
        groups.setdefault(snapshot.parent(node) if apart else None, []).append(node)
    place = -1 if target.ordinal == LAST else (target.ordinal or 1) - 1
    return [group[place] for group in groups.values() if place < len(group)]


def _candidates(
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
        yield from ((found, 1, node) for found, node in containers(target, scope, snapshot))
        return
    roles = _BY_KIND[kind] if kind else _BY_PURPOSE[purpose]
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
    closed = {
        option
        for node in scope.walk()
        if "native" in node.states and purpose not in ("pick", "state")
        for option in node.children
    }
    for node in scope.walk():
        role = _role(node, purpose)
        tier = next((tier for tier, group in enumerate(roles) if role in group), None)
        if tier is None or role == "text" or node in closed:
            continue
        if not target.words:
            yield Fit.EXACT, tier, node
        elif role in ("group", "radiogroup"):
            yield title_fit(target.words, node.name), tier, node
        else:
            found = control_fit(target.words, node, snapshot, target.kind)
            # Double-clicking "Milk" means that text, not the checkbox that borrows it as a label.
            borrows = node.role in FIELDS and not (node.name or node.placeholder or node.caption)
            if borrows and "text" in roles[-1]:
                tier = len(roles)
            # Nor is a panel called by a word that it mentions.
            vague = _needs_whole_name(target, node, purpose)
            if found is not Fit.PARTIAL or not (vague or (role == "clickable" and node.lines[1:])):
                yield found, tier, node
    if target.words and (tiers := [tier for tier, group in enumerate(roles) if "text" in group]):
        for found, node in layout.texts_that_fit(target.words, scope, snapshot):
            # A word in the middle of a sentence is no control, and is pressed only on request.
            loose = target.kind == "text" or (purpose == "see" and target.quoted)
            if found is not Fit.PARTIAL or loose:
                yield found, tiers[0], node


def _role(node: Node, purpose: Purpose) -> str:
    if node.input_type == "file":
        return "file" if purpose == "upload" else node.role
    if purpose == "type" and "native" in node.states:
        return "dropdown"
    if "clickable" in node.states and node.role not in CONTROLS | {"heading", "img"}:
        return "clickable"
    return node.role


def _beside(anchor: Node, nodes: list[Node], snapshot: Snapshot) -> list[Node]:
    """Those in the anchor's row or card, else on its line. Never those of another row."""
    entry = layout.entry_around(anchor, snapshot)
    inside = set(entry.walk()) if entry else set()
    own = [node for node in nodes if node in inside]
    if len(own) == 1 or anchor.box is None:
        return own
    gaps = {
        node: max(node.box.x - anchor.box.right, anchor.box.x - node.box.right)
        for node in own or nodes
        if node.box and node.box.level_with(anchor.box)
        if own or layout.entry_around(node, snapshot) in (None, entry)
    }
    # Between two equally plausible neighbours, the finder doesn't guess.
    return [node for node, gap in gaps.items() if gap <= 2 * min(gaps.values()) + 8] or own


def kind_of(node: Node) -> Kind:
    """What a tester would call it."""
    if "native" in node.states:
        return "dropdown"
    controls = (k for k, roles in _BY_KIND.items() if node.role in roles[0] and k != "icon")
    return _CONTAINERS.get(node.role) or next(controls, "")


def describe(node: Node, snapshot: Snapshot) -> str:
    """A node as a person could find it again: `the "Edit" link in the "Invoice 7" row`."""
    kind, name = kind_of(node), name_of(node, snapshot)
    called = " ".join(filter(None, ("the", name and f'"{name}"', kind or ("" if name else "area"))))
    for parent in snapshot.ancestors(node):
        if parent.role in layout.ENTRIES and parent.lines and parent.lines[0] != name:
            return f'{called} in the "{parent.lines[0]}" row'
        if kind_of(parent) in ("header", "footer", "navigation", "sidebar", "dialog"):
            return f"{called} in the {kind_of(parent)}"
        if parent.name and parent.role in ("region", "group", "form"):
            return f'{called} in the "{parent.name}" section'
    return called


_CONTAINERS: dict[str, Kind] = {
    **dict.fromkeys(layout.TABLES, "table"),
    **dict.fromkeys(("region", "group", "radiogroup", "tabpanel"), "section"),
    "list": "list",
    "row": "row",
    "listitem": "item",
    "article": "card",
    "form": "form",
    "menu": "menu",
    "banner": "header",
    "contentinfo": "footer",
    "navigation": "navigation",
    "complementary": "sidebar",
    "dialog": "dialog",
    "alertdialog": "dialog",
}


def list_some(nodes: Iterable[Node], snapshot: Snapshot) -> str:
    names = [describe(node, snapshot) for node in list(nodes)[:4]]
    if len(set(names)) < len(names):
        names = [f"{name} (no. {number})" for number, name in enumerate(names, 1)]
    return " and ".join(names)
