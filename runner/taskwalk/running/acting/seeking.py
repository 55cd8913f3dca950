"""Brings out a control that is not drawn yet: by hovering over its row, or scrolling its list."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from taskwalk.running.acting.aim import Aim, Among, CannotAim
from taskwalk.ui import actions as a
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import LAST, ROW_KINDS, Target
from taskwalk.ui.verdict import Verdict, not_there

_MOST_HOVERS = 3
_MOST_LISTS = 3
_FEWEST_ROWS = 4

Way = Literal["top", "down", "bottom"]


@dataclass
class _Sweep:
    """One list, from its top to its end, and back to its top."""

    ref: str
    recycles: bool
    """It draws only the rows in view, so no page of it may be skipped."""
    way: Way | None = None
    lines: tuple[str, ...] = ()
    place: object = None
    grew: bool = False
    ended: bool = False

    def next_way(self, area: Node, sure: bool) -> Way | None:
        """None to wait: the end of a list may be about to load more."""
        lines, place = area.lines, next((n.box for n in area.walk() if n.text.strip()), None)
        moved = (lines, place) != (self.lines, self.place)
        self.grew = self.way in ("down", "bottom") and bool(set(lines) - set(self.lines))
        dropped = self.grew and len(set(self.lines) - set(lines)) > 1
        self.lines, self.place = lines, place
        if self.way is None or (dropped and not self.recycles):
            self.recycles, self.way = self.recycles or dropped, "top"
        elif self.way == "top" or (moved and (self.recycles or self.grew)):
            self.way = "down" if self.recycles else "bottom"
        elif not sure:
            return None
        else:
            self.way, self.ended = "top", True
        return self.way


@dataclass
class Search:
    """For one move. It never clicks."""

    _hovered: set[str] = field(default_factory=set)
    _rivals: tuple[Node, ...] = ()
    """Rows that fit as well as the one that was hovered over."""
    _sweeps: list[_Sweep] = field(default_factory=list)
    _near: dict[str, None] = field(default_factory=dict)
    """What has fitted in part, in lists that may hold an exact fit further on."""
    _takes_near: bool = False
    _has_grown: bool = False
    _is_placed: bool = False

    @property
    def finds_more(self) -> bool:
        return bool(self._sweeps) and self._sweeps[-1].grew

    def approve(self, aimed: Aim, snapshot: Snapshot) -> None:
        """Raises `CannotAim` where what is not drawn might fit as well, or better."""
        if not (aimed.nodes and aimed.target):
            return
        node = aimed.nodes[0]
        if len(self._rivals) > 1 and self._is_hovered(node, snapshot):
            why = (
                f"{len(self._rivals)} rows fit {aimed.target}. "
                "Say which one, by its section or its place"
            )
            raise CannotAim(Verdict(None, why=why, nodes=self._rivals[:4]), ambiguous=True)
        area = next((one for one in snapshot.ancestors(node) if _is_cut_off(one)), None)
        if area is None:
            return
        if (ordinal := _ordinal(aimed.target)) and not self._is_placed:
            move = _scroll("bottom" if ordinal == LAST else "top", area)
            raise CannotAim(not_there(aimed.target), move=move)
        if aimed.fit is Fit.PARTIAL and not self._takes_near:
            row = layout.entry_around(node, snapshot) or next(iter(aimed.signs), node)
            self._near[f'"{row.caption}"'] = None
            missing = not_there(aimed.target)
            raise CannotAim(missing, sought=aimed.target, among=aimed.among, is_listed=True)

    def _is_hovered(self, node: Node, snapshot: Snapshot) -> bool:
        rows = {row.ref for row in self._rivals}
        return any(one.ref in rows for one in snapshot.ancestors(node))

    def next_move(self, problem: CannotAim, snapshot: Snapshot, sure: bool) -> Aim | None:
        if problem.move:
            self._is_placed = True
            return problem.move
        target = problem.sought
        if target is None or snapshot.dialog or (snapshot.pending and not sure):
            return None
        if not snapshot.is_native and (hover := self._hover(target, snapshot)):
            return hover
        # Once rows have been scrolled out of the page, "the third" is no longer the third.
        if _ordinal(target) or (snapshot.astray and not snapshot.modal):
            return None
        return self._scroll_on(problem.among, snapshot, sure)

    def explain(self, problem: CannotAim, snapshot: Snapshot) -> Verdict:
        verdict = problem.verdict
        if problem.sought and len(self._near) > 1:
            names = " and ".join(list(self._near)[:4])
            return Verdict(None, why=f"several rows fit {problem.sought} in part: {names}")
        is_listed = problem.is_listed or (snapshot.is_native and problem.sought)
        if is_listed and self._has_grown and not self._sweeps[-1].ended:
            why = (
                f"{problem.sought} was not in the part of a long list that there was time to "
                'scroll through. Filter the list first, or raise "timeout"'
            )
            return replace(verdict, holds=None, why=why, unnamed=False)
        return verdict

    def _hover(self, target: Target, snapshot: Snapshot) -> Aim | None:
        place = target.beside or target.within
        if place is None or len(self._hovered) >= _MOST_HOVERS:
            return None
        if target.beside:
            spots = {
                layout.entry_around(anchor, snapshot) or anchor: anchor
                for anchor in find(replace(place, within=target.within), snapshot, "see").nodes
            }
        elif place.kind in ("", "section", *ROW_KINDS):
            rows = find(replace(place, kind=place.kind or "row"), snapshot, "hold").nodes
            # Some rows show their buttons only over the cell that names them.
            spots = {row: next(_naming(place, row, snapshot), row) for row in rows}
        else:
            return None
        spots = {row: spot for row, spot in spots.items() if not layout.is_covered(row, snapshot)}
        rows = tuple(row for row in spots if layout.is_entry(row, snapshot)) or tuple(spots)
        if not rows or (spot := spots[rows[0]]).ref in self._hovered or not spot.ref:
            return None
        self._hovered.add(spot.ref)
        self._rivals = rows
        return Aim(a.Click(place, "hover"), (spot,))

    def _scroll_on(self, among: Among | None, snapshot: Snapshot, sure: bool) -> Aim | None:
        sweep = self._sweeps[-1] if self._sweeps else None
        area = _by_ref(sweep.ref, snapshot) if sweep and not sweep.ended else None
        if not (sweep and area):
            if not (sure or among) or len(self._sweeps) >= _MOST_LISTS + self._takes_near:
                return None
            swept = [one for done in self._sweeps if (one := _by_ref(done.ref, snapshot))]
            area = next((n for n in _lists(among, snapshot) if _is_apart(n, swept, snapshot)), None)
            if len(self._near) == 1 and swept and not self._takes_near:
                area, self._takes_near = swept[-1], True
            if area is None:
                return None
            self._sweeps.append(sweep := _Sweep(area.ref, bool(among) or _is_cut_off(area)))
        way = sweep.next_way(area, sure)
        self._has_grown |= sweep.grew
        return _scroll(way, area) if way else None


def _by_ref(ref: str, snapshot: Snapshot) -> Node | None:
    return snapshot.by_ref(ref) if ref else snapshot.root


def _scroll(way: Way, area: Node) -> Aim:
    return Aim(a.Scroll(way), (area,) if area.ref else ())


def _naming(place: Target, row: Node, snapshot: Snapshot) -> Iterator[Node]:
    fitting = layout.texts_that_fit(place.words, row, snapshot) if place.words else ()
    return (node for _, node in fitting if node.ref)


def _ordinal(target: Target) -> int | None:
    return target.ordinal or (target.within and _ordinal(target.within)) or None


def _is_cut_off(node: Node) -> bool:
    """Items that only say how many fellows they have leave the mark to their list."""
    if node.role in layout.ENTRIES | {"option", "region"} or not node.children:
        return False
    items = (one for one in node.children[:2] if one.role in layout.ENTRIES | {"option"})
    return any("partial" in one.states for one in (node, *items))


def _is_apart(node: Node, others: list[Node], snapshot: Snapshot) -> bool:
    return not any(
        node is other or other in snapshot.ancestors(node) or node in snapshot.ancestors(other)
        for other in others
    )


def _lists(among: Among | None, snapshot: Snapshot) -> list[Node]:
    """Those that are known to hold more come first, and then the longest."""

    def length(node: Node) -> int:
        rows = [one for one in node.children if one.box and one.role != "text" and one.caption]
        heights = [round(row.box.height / 8) for row in rows if row.box]
        is_column = len({round(row.box.y) for row in rows if row.box}) >= _FEWEST_ROWS
        return max(map(heights.count, set(heights))) if is_column else 0

    ranks = {
        node: (not _is_cut_off(node), -length(node))
        for node in snapshot.nodes
        if len(node.children) >= _FEWEST_ROWS or _is_cut_off(node)
        if (node.ref or node is snapshot.root) and (among is None or among(node))
        if among or not layout.is_covered(node, snapshot)
    }
    if snapshot.is_native:  # Its other lists are whole, and a swipe may do more than scroll.
        return [node for node in ranks if _is_cut_off(node) and node.caption]
    lists = [
        node
        for node, (is_whole, rows) in ranks.items()
        if not is_whole or (-rows >= _FEWEST_ROWS and (among or _goes_on(node, snapshot)))
    ]
    if not (lists or among or snapshot.modal) and "offscreen" in snapshot.nodes[-1].states:
        return [snapshot.root]
    return sorted(lists, key=ranks.__getitem__)


def _goes_on(node: Node, snapshot: Snapshot) -> bool:
    """A list whose end is in view has loaded all that it will."""
    parent = snapshot.parent(node)
    overflows = node.box and parent and parent.box and node.box.bottom > parent.box.bottom + 1
    return bool(overflows) or any("offscreen" in row.states for row in node.children[-3:])
