"""Chooses an option: in a list that is in view, or in a dropdown that is opened and searched."""

import re
from dataclasses import dataclass, field, replace

from taskwalk.running.acting.aim import Aim, Among, CannotAim, at
from taskwalk.running.acting.moves import Mover
from taskwalk.running.acting.popups import (
    hangs_from,
    has_popup,
    labelled_by,
    shown_by,
    takes_keys,
    widget_of,
)
from taskwalk.running.acting.readback import Chosen, await_chosen, await_picked
from taskwalk.ui import actions as a
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.candidates import Purpose
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.finding.nearest import nearest_few
from taskwalk.ui.judging.states import is_on
from taskwalk.ui.snapshot import CELLS, DIALOGS, FIELDS, TOGGLES, TYPABLE, Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import contains

_SECONDS_A_TERM = 1.5
_FOLDING = frozenset({"collapsed", "expanded"})
_LISTS = frozenset({"listbox", "menu", "tree", "option", "menuitem"})
_OPTIONS = frozenset({"option", "menuitem", "treeitem"}) | TOGGLES
# What a dropdown offers when it has nothing that fits repeats the words that were typed.
_ECHO = re.compile(r"\W*(?:create|add|new|search|use|no|nothing)\b", re.IGNORECASE)


def choose(action: a.Select, mover: Mover) -> Aim:
    def is_left_open(node: Node, now: Snapshot) -> bool:
        """It doesn't say so, and a second click would close it."""
        last = mover.filled
        is_same = last and last.field.ref == node.ref and "collapsed" not in node.states
        return bool(last and is_same and has_popup(*last, now))

    def begin(now: Snapshot, sure: bool) -> Aim | None:
        aimed = _begin(action, now)
        # A button of that name may sort a table, and the dropdown itself be about to appear.
        is_marked = aimed.nodes[0].role in FIELDS or aimed.nodes[0].states & _FOLDING
        if aimed.on_the_way and not (is_marked or sure):
            return None
        is_open = aimed.on_the_way and is_left_open(aimed.nodes[0], now)
        return replace(aimed, action=None) if is_open else aimed

    aimed = mover.make(begin)
    if aimed.on_the_way:
        return _Dropdown(action, mover, aimed.nodes[0], mover.snapshot).choose(aimed)
    if aimed.action:
        await_picked(aimed.nodes[0], mover.snapshot, mover.watch, mover.patience)
    return aimed


def _begin(action: a.Select, snapshot: Snapshot) -> Aim:
    if action.target is None:
        return _pick(action, snapshot, None)
    found = find(action.target, snapshot, "choose")
    # An open dropdown may have put itself behind a layer, and given its name to its list.
    if any("expanded" in node.states for node in snapshot.nodes):
        opened = find(action.target, snapshot, "choose", lambda n: "expanded" in n.states)
        is_same = opened.nodes == found.nodes or all(n.role == "listbox" for n in found.nodes)
        if len(opened.nodes) == 1 and opened.fit <= found.fit and is_same:
            return Aim(None, opened.nodes, opened.fit, on_the_way=True)
    is_marked = any(node.role in FIELDS | {"radiogroup"} for node in found.nodes)
    if not is_marked and (radio := _radio_under(action, action.target, snapshot)):
        return radio
    purpose: Purpose = "choose"
    # An autocomplete may be a plain field.
    if found.fit > Fit.DECORATED and find(action.target, snapshot, "type").fit < found.fit:
        purpose = "type"
    elif not found.nodes and (unmarked := _unmarked(action.target, snapshot)):
        return Aim(a.Click(action.target), (unmarked,), on_the_way=True)
    elif not found.nodes and find(action.target, snapshot, "hold").nodes:
        purpose = "hold"
    aimed = at(a.Click(action.target), action.target, snapshot, purpose)
    holder = aimed.nodes[0]
    opens = holder.role in ("button", "link", "generic", *TYPABLE) and "native" not in holder.states
    if holder.role == "listbox" and len(holder.lines) < 2 and not holder.input_type:
        opens = not any(node.input_type == "option" for node in holder.children)
    if purpose == "hold" or not opens:
        aimed = _pick(action, snapshot, (set(holder.walk()) - {holder}).__contains__)
        is_chosen = aimed.nodes[0].role == "option" and "selected" in aimed.nodes[0].states
        return replace(aimed, action=None) if is_chosen and aimed.nodes[0].box else aimed
    if holder.role == "combobox" and not takes_keys(holder) and holder.value == action.option:
        return replace(aimed, action=None)
    return replace(aimed, on_the_way=True)


def _radio_under(action: a.Select, title: Target, snapshot: Snapshot) -> Aim | None:
    """Radio buttons may have nothing but a label to make them a group."""
    places = find(title, snapshot, "hold", _has_toggles).nodes
    inside = {node for place in places for node in place.walk() if node.role in TOGGLES}
    if (
        len(places) == 1
        and find(Target(action.option), snapshot, "pick", inside.__contains__).nodes
    ):
        return _pick(action, snapshot, inside.__contains__)
    return None


def _has_toggles(place: Node) -> bool:
    return any(node.role in TOGGLES for node in place.walk())


def _unmarked(target: Target, snapshot: Snapshot) -> Node | None:
    if target.within or target.beside or target.ordinal or not target.words:
        return None
    found = [n for n in labelled_by(target.words, snapshot) if not layout.is_covered(n, snapshot)]
    return found[0] if len(found) == 1 else None


def _pick(action: a.Select, snapshot: Snapshot, among: Among | None) -> Aim:
    aimed = at(action, Target(action.option, "option"), snapshot, "pick", among=among)
    return replace(aimed, action=None) if is_on(aimed.nodes[0]) else aimed


def _hangs_below(node: Node, frame: Node) -> bool:
    return bool(node.box and frame.box and node.box.y + node.box.height / 2 > frame.box.bottom)


@dataclass
class _Dropdown:
    action: a.Select
    mover: Mover
    holder: Node
    closed: Snapshot
    _old: set[str] = field(default_factory=set)
    _terms: list[str] = field(default_factory=list)
    """What has been typed into its search field."""
    _typed_at: float = 0
    _offers: dict[str, None] = field(default_factory=dict)

    def choose(self, opening: Aim) -> Aim:
        self._old = {node.ref for node in self.closed.nodes}
        if opening.action is None:
            self._old -= {node.ref for node in self._open_already()}
        while (aimed := self.mover.make(self._aim)).on_the_way:
            assert isinstance(aimed.action, a.Type)
            self._terms.append(aimed.action.text)
            self._typed_at = self.mover.watch.clock.now()
        if aimed.action:
            opened = self.mover.snapshot
            popup = frozenset(node.ref for node in opened.nodes) - self._old
            chosen = Chosen(self.action, self.holder, aimed.nodes[0], self.closed, opened, popup)
            await_chosen(chosen, self.mover.watch, self.mover.patience)
        return replace(aimed, nodes=(*aimed.nodes, self.holder))

    def _open_already(self) -> list[Node]:
        nodes = self.closed.nodes
        lists = [n for n in nodes if n.role in ("listbox", "menu", "tree") and n is not self.holder]
        # A list without words is there for screen readers, beside the one that is drawn.
        lists = [n for n in lists if n.caption]
        if lists := [n for n in lists if not any(one.input_type == "option" for one in n.children)]:
            return [node for one in lists for node in one.walk()]
        widget = widget_of(self.holder, self.closed)
        # Its list may be a child of its frame, and hang out of that.
        own = {node for node in widget.walk() if not _hangs_below(node, widget)}
        if (last := self.mover.filled) and last.field.ref == self.holder.ref:
            old = {node.ref for node in last.before.nodes}
            return [node for node in nodes if node not in own and node.ref not in old]
        return [node for node in nodes if node not in own and node.box and node.role != "link"]

    def _aim(self, snapshot: Snapshot, sure: bool) -> Aim | None:
        try:
            aimed = self._option(snapshot, sure)
        except CannotAim as problem:
            if problem.sought is None:
                raise
            # Some dropdowns no longer offer what has been chosen.
            if self._was_shown() and self._has_opened(snapshot):
                return Aim(None, (self.holder,)) if sure else None
            if search := self._search(snapshot, sure):
                return search
            self._add_offers(problem, snapshot)
            raise
        if aimed.fit is Fit.PARTIAL and not self._terms:
            return self._search(snapshot, sure) or aimed
        # A second click would take it out of a multiple choice.
        is_marked = aimed.nodes[0].states & {"selected", "checked"}
        return replace(aimed, action=None) if is_marked and self._was_shown() else aimed

    def _add_offers(self, problem: CannotAim, snapshot: Snapshot) -> None:
        """Names the nearest of all the options that the dropdown has shown."""
        runs = (n for n in snapshot.nodes if n.role == "text" and n.ref and self._is_new(n))
        words = self.action.option
        self._offers |= {n.caption: None for n in runs if not contains(n.caption, words)}
        offers = nearest_few(words, list(self._offers))
        if not offers or problem.names_nearest:
            return
        listed = ", ".join(f'"{one}"' for one in offers)
        more = " and others" * (len(self._offers) > len(offers))
        why = f"{problem.verdict.why}. The dropdown showed {listed}{more}"
        problem.verdict = replace(problem.verdict, why=why)

    def _is_new(self, node: Node) -> bool:
        return node.ref not in self._old

    def _has_opened(self, snapshot: Snapshot) -> bool:
        return any(node.ref and self._is_new(node) and node.caption for node in snapshot.nodes)

    def _was_shown(self) -> bool:
        popup = {node.ref for node in self.closed.nodes} - self._old
        texts = shown_by(self.holder, self.closed, popup)
        parts = [part.strip() for text in texts for part in text.split(",")]
        return fit(self.action.option, texts + parts) is Fit.EXACT

    def _option(self, snapshot: Snapshot, sure: bool) -> Aim:
        words = self.action.option

        def offered(node: Node) -> bool:
            is_echo = self._terms and _ECHO.match(node.caption) and not _ECHO.match(words)
            return self._is_new(node) and not is_echo and self._is_listed(node, snapshot, sure)

        try:
            return _pick(self.action, snapshot, offered)
        except CannotAim as problem:
            if problem.sought is None:
                raise
            # Options may also be plain text, or have been on the page all along.
            shown = find(Target(words), snapshot, "press", offered)
            plain = [
                node for node in shown.nodes if self._is_under(node) and node.role not in FIELDS
            ]
            if len(plain) == 1 and shown.fit < Fit.PARTIAL:
                return Aim(self.action, (plain[0],), shown.fit)
            if any(node.role in _OPTIONS and self._is_new(node) for node in snapshot.nodes):
                raise
            try:
                return _pick(self.action, snapshot, self._is_standing_option)
            except CannotAim:
                raise problem from None

    def _is_listed(self, option: Node, snapshot: Snapshot, sure: bool) -> bool:
        """The page may still be filling itself in, and bring the same words in a table, say."""
        around = list(snapshot.around(option))
        if any(n.role in _LISTS or (n.role in DIALOGS and self._is_new(n)) for n in around):
            return True
        around = list(filter(self._is_new, around))
        own = widget_of(self.holder, self.closed).box
        hangs = any(own and node.box and hangs_from(node.box, own) for node in around)
        if any(node.role in CELLS for node in around):
            return hangs and sure
        return hangs or sure

    def _is_standing_option(self, node: Node) -> bool:
        return node.role == "option" and self._is_under(node)

    def _is_under(self, node: Node) -> bool:
        box, own = node.box, widget_of(self.holder, self.closed).box
        return bool(box and own and box.x < own.right + 100 and own.x - 300 < box.right)

    def _search(self, snapshot: Snapshot, sure: bool) -> Aim | None:
        """Types the option, and then its first word: a server may not search all that it shows."""
        words = self.action.option
        terms = [
            one for one in (words, *re.findall(r"\w{2,}", words)[:1]) if one not in self._terms
        ]
        waited = self.mover.watch.clock.now() - self._typed_at >= _SECONDS_A_TERM
        if not terms or (self._terms and not (sure and waited)):
            return None
        holder = snapshot.by_ref(self.holder.ref)
        own = set(widget_of(holder, snapshot).walk()) if holder else set()
        fields = [n for n in snapshot.nodes if takes_keys(n) and (n in own or self._is_new(n))]
        focused = [node for node in fields if "focused" in node.states]
        if len(fields := focused or [node for node in fields if node not in own]) != 1:
            return None
        typing = a.Type(terms[0], self.action.target)
        return Aim(typing, (fields[0],), on_the_way=True)
