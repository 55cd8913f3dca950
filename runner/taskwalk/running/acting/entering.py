"""Puts a value into a field, by the means that its kind needs: keys, parts, arrows, a calendar."""

import re
from dataclasses import replace
from datetime import date

from taskwalk.running.acting.aim import Aim, CannotAim, at, unusable
from taskwalk.running.acting.calendars import pick_date
from taskwalk.running.acting.choosing import choose
from taskwalk.running.acting.moves import Mover
from taskwalk.running.acting.popups import takes_keys
from taskwalk.running.acting.readback import await_state
from taskwalk.running.acting.typed import Typed, number_in
from taskwalk.running.failures import StepFailed
from taskwalk.ui import actions as a
from taskwalk.ui import dates
from taskwalk.ui.finding.find import find
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target

_MOST_ARROWS = 1000
_PART = re.compile(r"\b(year|month|day|hour|minute|second|meridiem|am/pm)s?\b", re.IGNORECASE)


def enter(action: a.Type, target: Target, mover: Mover, typed: Typed) -> Aim:
    aimed = mover.make(lambda now, _: _aim(action, target, now))
    field = aimed.nodes[0]
    if isinstance(aimed.action, a.Type):
        _read_back(aimed.action, field, mover, typed)
        return aimed
    if field.role == "slider":
        _slide(action, field, mover)
    elif parts := _parts(action.text, field):
        _fill_parts(parts, target, mover)
    elif "readonly" in field.states and (when := dates.one_date(action.text)):
        pick_date(when, target, field, mover)
    else:
        return choose(a.Select(action.text, target), mover)
    mover.watch.typed |= {action.text, field.ref}
    return Aim(action, (field,))


def _aim(action: a.Type, target: Target, snapshot: Snapshot) -> Aim:
    """With no action, where keys alone won't do."""
    text = action.text
    if dates.dates_in(dates.split(text)[0]) or dates.time_in(text):
        groups = find(replace(target, kind=""), snapshot, "choose").nodes
        if len(groups) == 1 and _parts(text, groups[0]):
            return Aim(None, groups)
    try:
        aimed = at(action, target, snapshot, "type")
    except CannotAim as problem:
        found = find(target, snapshot, "choose").nodes if problem.sought and text else ()
        if any("native" in node.states for node in found):
            return Aim(None, found)
        raise
    field = aimed.nodes[0]
    if text and field.role == "combobox" and not takes_keys(field):
        return Aim(None, aimed.nodes)
    if "readonly" in field.states and not dates.dates_in(text):
        raise CannotAim(unusable(field, "is read-only", snapshot))
    if "readonly" in field.states or (field.role == "slider" and not field.input_type):
        return replace(aimed, action=None)
    if field.input_type == "range":
        text = f"{number:f}" if (number := number_in(text)) is not None else text
    return replace(aimed, action=a.Type(dates.for_native(text, field.input_type), target))


def _read_back(action: a.Type, field: Node, mover: Mover, typed: Typed) -> None:
    """A mask garbles a date that is not in its own layout, so that is typed again in this one."""
    before, now = mover.snapshot, mover.watch.look()
    same, meant = now.by_ref(field.ref), dates.dates_in(action.text)
    if same and len(meant) == 1 and same.value != action.text:
        hints = f"{same.placeholder} {same.name} {' '.join(same.hints)}"
        again = dates.in_layout(next(iter(meant)), hints)
        if again and not meant & dates.dates_in(same.value or ""):
            action = a.Type(again, action.target)
            mover.make(lambda now, _: _on(action, field, now))
            mover.notes.append(f'The date was typed again as "{again}", which the field asks for.')
            now = mover.watch.look()
    mover.notes += typed.read(action, (field,), before, now)


def _on(action: a.ScreenAction, node: Node, snapshot: Snapshot) -> Aim:
    if same := snapshot.by_ref(node.ref):
        return Aim(action, (same,))
    raise CannotAim(unusable(node, "was replaced by the page", snapshot))


def _parts(text: str, group: Node) -> dict[Node, str]:
    """What to type into each box of a date or a time that has one for each part."""
    boxes = {
        node: found[1].lower()
        for node in group.walk()
        if node is not group and node.role in ("spinbutton", "textbox")
        if (found := _PART.search(node.name or node.placeholder))
    }
    if len(boxes) < 2:
        return {}
    day, clock = dates.split(text)
    when: date | None = dates.one_date(day)
    values = {}
    if when:
        values = {"year": f"{when.year}", "month": f"{when.month:02}", "day": f"{when.day:02}"}
    if hour := dates.time_in(clock):
        halves = {"meridiem", "am/pm"} & set(boxes.values())
        values |= dict.fromkeys(halves, "PM" if hour.hour >= 12 else "AM")
        values["hour"] = f"{(hour.hour % 12 or 12) if halves else hour.hour:02}"
        values |= {"minute": f"{hour.minute:02}", "second": f"{hour.second:02}"}
    return {node: values[part] for node, part in boxes.items() if part in values}


def _fill_parts(parts: dict[Node, str], target: Target, mover: Mover) -> None:
    def fill(box: Node, text: str) -> None:
        # "P" is enough for "PM", and the "M" would land in the next box.
        keys = text[0] if text.isalpha() and not box.input_type else text
        mover.make(lambda now, _: _on(a.Type(keys, target), box, now))

    def check(box: Node, text: str) -> None:
        def is_so(now: Node) -> bool:
            shown = re.findall(r"\w+", f"{now.caption} {now.value or ''}".upper())
            month = dates.month_in(f"{now.value} 2000")
            return text.lstrip("0") in [one.lstrip("0") for one in shown] or (
                month is not None and f"{month.month:02}" == text
            )

        await_state(box, is_so, f'did not take "{text}"', mover.watch, mover.patience)

    for step in (fill, check):
        for box, text in parts.items():
            step(box, text)


def _slide(action: a.Type, slider: Node, mover: Mover) -> None:
    """One press shows how far an arrow key moves it."""
    wanted = number_in(action.text)

    def value() -> Node:
        return mover.watch.settle(mover.patience).by_ref(slider.ref) or slider

    def gap(node: Node) -> float:
        held = number_in(node.value or "")
        return float("inf") if wanted is None or held is None else float(wanted - held)

    if gap(now := slider) not in (0, float("inf")):
        assert action.target
        click = a.Click(action.target)
        mover.make(lambda snapshot, _: _on(click, slider, snapshot))
        now, presses, spent = value(), 1, 0
        while (left := gap(now)) and 0 < presses <= _MOST_ARROWS - spent:
            for _ in range(presses):
                key = a.Press("ArrowRight" if left > 0 else "ArrowLeft")
                mover.deliver(key, (), mover.snapshot)
            now, spent = value(), spent + presses
            step = (left - gap(now)) / presses
            presses = round(gap(now) / step) if step else 0
    if gap(now):
        problem = f'could not be moved to "{action.text}", and stands at "{now.value}"'
        raise StepFailed(unusable(now, problem, mover.snapshot))
