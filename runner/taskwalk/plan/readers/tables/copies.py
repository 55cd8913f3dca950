"""Leaves one column of steps, where an export has several that say the same."""

import re
from collections.abc import Sequence

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.prose.cells import (
    step_items,
)
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.columns import Column, Row
from taskwalk.plan.readers.tables.headers import advice
from taskwalk.plan.readers.tables.layout import Lane
from taskwalk.plan.readers.tables.markup import plain_text

_LABEL = re.compile(r"^[\w ]{1,30}:\s*")


def without_copies(lane: Lane, rows: Sequence[Row], account: Account) -> Lane:
    """TestRail gives a case's steps twice: once alone, and once with their results."""
    if len(lane.steps) < 2:
        return lane
    texts = {
        column: "\n".join(plain_text(row.cell(column.index)) for row in rows).strip()
        for column in (*lane.steps, *lane.expected, *lane.data)
    }
    kept = [column for column in lane.steps if texts[column]]
    for column in sorted(kept, key=lambda each: -len(texts[each])):
        if len(kept) < 2:
            break
        rest = (*(each for each in kept if each is not column), *lane.expected, *lane.data)
        others = " ".join("\n".join(texts[each] for each in rest).split())
        items = step_items(texts[column], arrows=False)
        lines = (" ".join(line.split()) for item in items for line in (*item.lines, *item.expected))
        if all(_LABEL.sub("", line) in others for line in lines):
            kept.remove(column)
            remark = f'"{column.name}" repeats what other columns hold, so it is read once.'
            account.say(remark, rows[0].place)
    for row in rows if len(kept) > 1 else ():
        both = [column for column in kept if row.cell(column.index)]
        if len(both) > 1:
            _two_sets_of_steps(both[0], both[1], row, account)
    return Lane(kept or lane.steps, lane.expected, lane.data)


def _two_sets_of_steps(one: Column, other: Column, row: Row, account: Account) -> None:
    message = f'both "{one.name}" and "{other.name}" hold steps'
    hint = advice(other.name, "notes")
    if one.name.partition(" (")[0] != other.name.partition(" (")[0] and not (
        one.is_set and other.is_set
    ):
        raise UnreadableFile(f"{row.place}: {message}. Say which not to run {hint}")
    if not (one.is_set and other.is_set):
        account.warn(f"{message}, and both are run. Say which not to run {hint}", row.place)
