"""Notices a sentence that a bare comma has cut, so that its end stands in a spare column."""

import re
from collections.abc import Sequence
from itertools import pairwise

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role
from taskwalk.plan.readers.prose.literal import is_literal_check
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.columns import Column, Row

_SENTENCES = (Role.STEPS, Role.EXPECTED)
_NOT_SPARE = (*_SENTENCES, Role.MORE_STEPS, Role.PRECONDITION, Role.ID, Role.TITLE)
_REST_OF_A_NUMBER = re.compile(r"\d{3}(?!\d)|\d\d ?[€$£%]")


def check_spills(columns: Sequence[Column], body: Sequence[Row], account: Account) -> None:
    """Refuses a row whose sentence was cut, and warns where one may have been."""
    for own, spare in pairwise(columns):
        if own.role not in _SENTENCES or spare.role in _NOT_SPARE or spare.index > own.index + 1:
            continue
        for row in body:
            start, rest = row.cell(own.index), row.cell(spare.index)
            if own.index not in row.bare or not start or not rest or wording.is_verdict(rest):
                continue
            spaced = row.cells[spare.index][0] == " " and row.cells[own.index][0] != " "
            cut = _continues_a_number(start, rest, own, spare) or _is_a_check(rest, spare, spaced)
            if cut or spaced:
                message = (
                    f'a comma may have cut "{own.name}" short, since what follows it '
                    f'is in the column "{spare.name}", which is not run or checked. Put quotes '
                    f'around the whole of "{own.name}", and write a quote within it twice ("").'
                )
                if cut:
                    raise UnreadableFile(f"{row.place}: {message}")
                account.warn(message, row.place)


def _continues_a_number(start: str, rest: str, own: Column, spare: Column) -> bool:
    its_data = own.role is Role.STEPS and spare.role is Role.DATA
    return start[-1].isdigit() and bool(_REST_OF_A_NUMBER.match(rest)) and not its_data


def _is_a_check(rest: str, spare: Column, spaced: bool) -> bool:
    if spaced:
        return wording.reads_like_a_step(rest)
    # What an earlier run saw is worded like a check.
    return spare.role is not Role.ACTUAL and is_literal_check(rest)
