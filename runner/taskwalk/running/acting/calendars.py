"""Picks a date in the calendar that a read-only field opens."""

import re
from datetime import date

from taskwalk.running.acting.aim import Aim, CannotAim, at, unusable
from taskwalk.running.acting.moves import Mover
from taskwalk.running.acting.readback import await_state
from taskwalk.ui import actions as a
from taskwalk.ui import dates
from taskwalk.ui.finding import layout
from taskwalk.ui.snapshot import PRESSABLE, Node, Snapshot
from taskwalk.ui.target import Target

_MOST_MONTHS = 240
_TURNS = {True: re.compile(r"next|[›»>→]"), False: re.compile(r"prev|[‹«<←]")}
_LEAPS = re.compile("year|decade|super")


def pick_date(when: date, target: Target, field: Node, mover: Mover) -> None:
    def holds(node: Node) -> bool:
        return when in dates.dates_in(dates.split(node.value or "")[0])

    old = {node.ref for node in mover.snapshot.nodes}
    turned: list[date] = []

    def aim(snapshot: Snapshot, _: bool) -> Aim | None:
        new = [node for node in snapshot.nodes if node.ref and node.ref not in old]
        month = _month_shown(new)
        # Until a page has turned, it still shows the month that was left.
        if month is None or month in turned or len(turned) > _MOST_MONTHS:
            problem = f"is read-only, and no calendar led to {when}"
            raise CannotAim(unusable(field, problem, snapshot))
        here = month == when.replace(day=1)
        node = _day(when, new, snapshot) if here else _arrow(when > month, new)
        if node is None or "disabled" in node.states:
            raise CannotAim(unusable(field, f"has a calendar that doesn't offer {when}", snapshot))
        return Aim(a.Click(target), (node,), on_the_way=not here)

    mover.make(lambda now, _: at(a.Click(target), target, now, "type"))
    while mover.make(aim).on_the_way:
        new = [node for node in mover.snapshot.nodes if node.ref not in old]
        turned.append(_month_shown(new) or when)
    await_state(field, holds, f"did not take {when}", mover.watch, mover.patience)


def _dates_of(node: Node) -> set[date]:
    labels = (
        re.sub(r"^(?:choose|select) ", "", one, flags=re.I) for one in (node.name, *node.hints)
    )
    return {one for label in labels for one in dates.dates_in(label)}


def _month_shown(nodes: list[Node]) -> date | None:
    days = [day for node in nodes if len(found := _dates_of(node)) == 1 for day in found]
    if len(days) >= 20:
        return days[14].replace(day=1)
    titles = (dates.month_in(" ".join(node.lines)) for node in nodes if len(node.caption) < 20)
    return next(filter(None, titles), None)


def _day(when: date, nodes: list[Node], snapshot: Snapshot) -> Node | None:
    if named := [node for node in nodes if _dates_of(node) == {when}]:
        return named[0]
    numbered = (node for node in nodes if node.caption == str(when.day) and node.role != "text")
    # The end of the month before comes first, and the start of the next comes last.
    days = layout.innermost(numbered, snapshot)
    return days[0 if when.day < 15 else -1] if days else None


def _arrow(onward: bool, nodes: list[Node]) -> Node | None:
    pressable = (node for node in nodes if node.role in PRESSABLE or "clickable" in node.states)
    words = {node: " ".join((node.name, node.caption, *node.hints)).lower() for node in pressable}
    arrows = [
        node
        for node, said in words.items()
        if _TURNS[onward].search(said) and not _LEAPS.search(said) and not node.caption.isdigit()
    ]
    # Of two arrows on one side, the outer one turns a year.
    return arrows[0 if onward else -1] if arrows else None
