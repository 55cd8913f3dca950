"""Writes out a cell that only says "same as above"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.prose.labels import Role
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.columns import Row
from taskwalk.plan.readers.tables.layout import Layout

_DITTO = re.compile(
    r"(?:(?:same )?as above|same as (?:the )?previous|ditto|dito|idem|wie oben|siehe oben|s\. ?o|"
    r"comme ci-dessus|igual que (?:el )?anterior|igual ao anterior|то же(?: самое)?|同上|〃|"
    r'-do-|-"-|-//-)[.。]?',
    re.IGNORECASE,
)
_READ = (Role.STEPS, Role.EXPECTED, Role.PRECONDITION)


def without_dittos(body: Sequence[Row], layout: Layout, account: Account) -> list[Row]:
    rows = list(body)
    for column in (column for column in layout.columns if column.role in _READ):
        above, index = "", column.index
        for position, row in enumerate(rows):
            text = row.cell(index)
            if len(text) > 25 or not (text == '"' or _DITTO.fullmatch(text)):
                above = text or above
                continue
            if not above:
                raise UnreadableFile(
                    f'{row.place_of(index)}: "{text}" has no cell above it to repeat. Write it out.'
                )
            rows[position] = replace(
                row, cells=(*row.cells[:index], above, *row.cells[index + 1 :])
            )
            account.say("it stands for the cell above, and is read as that.", row.place_of(index))
    return rows
