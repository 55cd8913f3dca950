"""Cuts a sheet's rows into blocks: a header, the rows above it and the rows below it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role, known_meaning, role_of
from taskwalk.plan.readers.tables.columns import (
    HEADER_WITHIN,
    Row,
    find_checklist,
    find_header,
    is_number,
)
from taskwalk.plan.readers.tables.facts import id_and_title, label_of
from taskwalk.plan.readers.tables.headers import Headers

# Spares nearly every row of steps a closer look.
_MAY_BE_A_HEADER = re.compile(
    "step|action|expect|result|résult|schritt|aktion|ergebnis|tape|paso|passo|шаг|результат|步|预期"
)
_FOOTERS = (Role.MORE_STEPS, Role.EXPECTED, Role.ACTUAL)


@dataclass
class Block:
    above: list[Row]
    header: Row
    body: list[Row]


def split_blocks(rows: Sequence[Row], headers: Headers, *, alone: bool) -> list[Block]:
    """Nothing, if no row is a header."""
    start = find_header(rows, headers.meanings)
    if start is None and alone:
        start = find_checklist(rows)
    if start is None:
        return []
    blocks = [Block(list(rows[:start]), rows[start], [])]
    if blocks[0].above and _is_upper_tier(rows[start - 1], rows[start]):
        blocks[0].header = _joined(blocks[0].above.pop(), rows[start])
    known = {_words(rows[start])}
    for row in rows[start + 1 :]:
        block = blocks[-1]
        words = _words(row)
        if not block.body and words not in known and _is_lower_tier(row):
            block.header = _joined(block.header, row)
        elif words in known or (_MAY_BE_A_HEADER.search(words) and _is_header(row, headers)):
            known.add(words)
            count = len(block.body) - _rows_above(block, blocks[0].above, headers)
            blocks.append(Block(block.body[count:], row, []))
            del block.body[count:]
        else:
            block.body.append(row)
    return blocks


def _words(row: Row) -> str:
    return "\0".join(map(str.strip, row.cells)).lower().rstrip("\0")


def _is_header(row: Row, headers: Headers) -> bool:
    cells = [text for _, text in row.filled()]
    if sum(bool(known_meaning(text)) for text in cells) < 2 or any(map(is_number, cells)):
        return False
    roles = [role for meaning in headers.meanings(row) if (role := role_of(meaning))]
    return Role.STEPS in roles and 3 * len(roles) > 2 * len(cells)


def _is_lower_tier(row: Row) -> bool:
    """As "Action | Expected" below a merged "Steps"."""
    cells = [text for _, text in row.filled()]
    if not all(map(known_meaning, cells)):
        return False
    meanings = list(map(known_meaning, cells))
    plain = {"expected", "expected result", "actual", "actual result"}
    return len(meanings) > 1 and not plain.isdisjoint(meanings)


def _is_upper_tier(row: Row, header: Row) -> bool:
    """Whether it names a column that the header leaves blank, and holds nothing but names."""
    cells = row.filled()
    named = all(known_meaning(text) for _, text in cells)
    return named and len(cells) > 1 and any(not header.cell(index) for index, _ in cells)


def _joined(upper: Row, lower: Row) -> Row:
    width = max(len(upper.cells), len(lower.cells))
    return replace(upper, cells=tuple(lower.cell(i) or upper.cell(i) for i in range(width)))


def _rows_above(block: Block, first: Sequence[Row], headers: Headers) -> int:
    """How many of a block's last rows introduce the next. The first block's are the pattern."""
    roles = [role_of(meaning) for meaning in headers.meanings(block.header)]
    labels = {label_of(row.filled()[0][1]) for row in first} - {""}
    has_lists = any(is_number(row.filled()[0][1]) for row in first)
    numbered = bool(block.body) and is_number(block.body[0].filled()[0][1])
    tail = block.body[-HEADER_WITHIN:][::-1]
    heads = set(map(_words, first))
    count, seen = 0, set[str]()
    for taken, row in enumerate(tail, 1):
        text = row.filled()[0][1]
        label = "" if id_and_title(text)[0] else label_of(text)
        # Below a row of labels such as "ID | Title" stand their values.
        is_headed = taken < len(tail) and _words(tail[taken]) in heads
        in_steps = _holds(row, roles, Role.STEPS) and not is_headed
        if label in seen or role_of(label) in _FOOTERS:
            break
        if label in labels or (label and numbered):
            count = taken
            seen.add(label)
        elif in_steps and not (has_lists and not {Role.ID} & set(map(role_of, seen))):
            break
    if Role.TITLE in roles or (Role.ID in roles and not numbered):
        return count
    named = bool({Role.ID, Role.TITLE} & set(map(role_of, seen)))
    for row in tail[count:]:
        if not _is_title(row, roles, numbered=numbered, wanted=bool(first) and not named):
            break
        count, named = count + 1, True
    return count


def _holds(row: Row, roles: Sequence[Role | None], role: Role) -> bool:
    return any(row.cell(index) for index, each in enumerate(roles) if each is role)


def _is_title(row: Row, roles: Sequence[Role | None], *, numbered: bool, wanted: bool) -> bool:
    cells = [text for _, text in row.filled()]
    if role_of(label_of(cells[0])) in _FOOTERS:
        return False
    if any(id_and_title(text)[0] and not is_number(text) for text in cells[:2]):
        return wanted or len(cells) == 1
    if is_number(cells[0]) or _holds(row, roles, Role.EXPECTED):
        return False
    if numbered and row.cell(0):
        return True
    if not _holds(row, roles, Role.STEPS):
        return wanted and not _holds(row, roles, Role.DATA)
    return wanted and row.after_gap and not wording.is_command(cells[0])
