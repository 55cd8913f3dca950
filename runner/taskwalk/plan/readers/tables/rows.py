"""What rows hold, given their table's layout: a step, a result, a number or a whole case."""

import re
from collections.abc import Sequence

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import is_one_sentence, step_items
from taskwalk.plan.readers.prose.tagging import is_tag
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.columns import Column, Row, is_number
from taskwalk.plan.readers.tables.guesses import is_procedure
from taskwalk.plan.readers.tables.layout import Layout
from taskwalk.plan.readers.tables.markup import plain_text

_DIGITS = re.compile(r"\D{0,8}(\d{1,9})(?:[.,]0+|\W)?")


def holds_cases(layout: Layout, body: Sequence[Row]) -> bool:
    """Whether most rows hold all of a case's steps."""
    cells = [text for row in body[:200] for c in layout.steps if (text := row.cell(c.index))]
    listed = (c for c in cells if not is_one_sentence(plain_text(c)))
    return 2 * sum(is_procedure(cell) or starts_at_one(cell) for cell in listed) > len(cells)


def stand_alone(body: Sequence[Row], layout: Layout, account: Account) -> bool:
    """Whether each row is a whole case, in a table that has no ids, titles or numbers."""
    if layout.id or layout.title or layout.number or len(body) < 2 or len(layout.steps) != 1:
        return False
    if not all(any_steps([row], layout) and has_result(row, layout) for row in body):
        return False
    own = [c for c in layout.about if len({row.cell(c.index) for row in body}) > 1]
    own = [column for column in own if all(row.cell(column.index) for row in body)]
    opens = all(wording.opens_page(row.cell(layout.steps[0].index)) for row in body)
    if any(c.meaning in ("precondition", "priority") or (opens and is_tag(c.meaning)) for c in own):
        account.say("each row has facts and a result of its own, so is a case.", body[0].place)
        return True
    if opens and len(body) > 2:
        account.warn(
            "each row opens a page and expects something, but the rows run as the steps of one "
            'case. If they are cases, add a column "Title". If not, one that numbers the steps.',
            body[0].place,
        )
    return False


def has_result(row: Row, layout: Layout) -> bool:
    return any(row.cell(column.index) for column in layout.expected)


def starts_at_one(cell: str) -> bool:
    return any(item.number == 1 for item in step_items(plain_text(cell), arrows=False)[:1])


def any_steps(rows: Sequence[Row], layout: Layout) -> bool:
    for row in rows:
        for column in layout.steps:
            if row.cell(column.index):
                return True
    return False


def cell_of(row: Row, column: Column | None) -> str:
    return row.cell(column.index) if column else ""


def step_number(row: Row, layout: Layout) -> int | None:
    if not (text := cell_of(row, layout.number)):
        return None
    if text.isascii() and text.isdigit() and len(text) < 10:
        return int(text)
    if not is_number(text) and wording.reads_like_a_step(text):
        raise UnreadableFile(
            f'{row.place}: "{wording.excerpt(text)}" is in the column of step numbers. '
            "Move it to the column of steps."
        )
    digits = _DIGITS.fullmatch(text)
    return int(digits[1]) if digits else None
