"""Takes one sheet's rows through the stages: blocks, columns, groups of rows, cases."""

from collections.abc import Sequence
from dataclasses import replace

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role
from taskwalk.plan.readers.prose.literal import is_literal
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.blocks import Block, split_blocks
from taskwalk.plan.readers.tables.columns import Mark, NoCases, Row
from taskwalk.plan.readers.tables.dittos import without_dittos
from taskwalk.plan.readers.tables.facts import Fact, facts_of, id_and_title
from taskwalk.plan.readers.tables.filling import fill
from taskwalk.plan.readers.tables.forms import is_form, turned
from taskwalk.plan.readers.tables.grouping import Draft, Grouping
from taskwalk.plan.readers.tables.headers import Headers, advice
from taskwalk.plan.readers.tables.layout import Layout, layout_of
from taskwalk.plan.readers.tables.roles import name_columns
from taskwalk.plan.readers.tables.rows import holds_cases
from taskwalk.plan.readers.tables.spills import check_spills
from taskwalk.plan.readers.tables.steps import Habits


def sheet_cases(
    all_rows: Sequence[Row], headers: Headers, account: Account, *, alone: bool = True
) -> list[Case]:
    """Unless the sheet is `alone`, a list of titles may be the index of another sheet's cases."""
    rows = [row for row in all_rows if any(map(str.strip, row.cells))]
    if is_form(rows):
        loose, rows = turned(rows)
        _pass_over(facts_of(loose), account)
    blocks = split_blocks(rows, headers, alone=alone)
    if not blocks:
        raise NoCases(
            f"{rows[0].place + ': ' if rows else ''}no header row names a column of steps. Start "
            'the table with a row such as "Step, Expected result", or say which column holds '
            f"them {advice('Its header', 'steps')}"
        )
    layouts = _layouts(blocks, headers, account)
    grouping = Grouping(account)
    shared: list[Fact] = []
    for block in blocks:
        if (found := layouts.get(_key(block))) is None:
            _pass_over(facts_of(block.above), account)
            continue
        layout, of_cases = found
        block.body = without_dittos(block.body, layout, account)
        drafts = grouping.add(block, layout, of_cases=of_cases)
        if block.above or not (layout.id or layout.title):
            shared = _introduce(block, drafts, len(blocks) > 1, account)
        for draft in drafts:
            draft.facts[:0] = shared
    if not grouping.drafts:
        place = blocks[0].header.place
        raise NoCases(f"{place}: the table is empty below its header. Add its steps.")
    habits = _habits(grouping.drafts, account)
    return [fill(d, habits[d.layout], grouping.preconditions, account) for d in grouping.drafts]


def _key(block: Block) -> tuple[tuple[int, str], ...]:
    return tuple([(index, text.casefold()) for index, text in block.header.filled()])


def _layouts(
    blocks: Sequence[Block], headers: Headers, account: Account
) -> dict[object, tuple[Layout, bool]]:
    """For each distinct header, its layout and whether most of its rows hold a whole case."""
    tables: dict[object, tuple[Row, list[Row]]] = {}
    for block in blocks:
        tables.setdefault(_key(block), (block.header, []))[1].extend(block.body)
    layouts = {}
    for key, (header, body) in tables.items():
        if body:
            layout = layout_of(key, name_columns(header, body, headers, account))
            check_spills(layout.columns, body, account)
            account.say(layout.told, header.place)
            layouts[key] = layout, holds_cases(layout, body)
    return layouts


def _introduce(block: Block, drafts: list[Draft], of_many: bool, account: Account) -> list[Fact]:
    """Names a block's case after the rows above it, and gives the facts that its cases share."""
    if not block.above:
        return []
    facts = facts_of(block.above)
    unnamed = drafts[0] if drafts and not (drafts[0].id or drafts[0].title) else None
    loose = [fact for fact in facts if not fact.name and any(map(str.isalnum, fact.text))]
    names = [fact for fact in facts if fact.role in (Role.ID, Role.TITLE)]
    shared = [fact for fact in facts if fact.name and fact not in names]
    if unnamed:
        unnamed.facts[:0] = names
        unnamed.place = block.above[0].place
        with_id = [fact for fact in loose if id_and_title(fact.text)[0]]
        # A title above a sheet's only table may be the sheet's, and not the case's.
        titled = any(fact.role is Role.TITLE for fact in names)
        if title := (with_id or (loose if of_many and not titled else []))[-1:]:
            position = loose.index(title[0])
            unnamed.id, unnamed.title = id_and_title(loose.pop(position).text)
            if not unnamed.title and not titled and position < len(loose):
                unnamed.title = loose.pop(position).text
    else:
        loose += names
    for fact in shared:
        if fact.role is Role.STEPS and fact.text.isdigit():
            continue
        if fact.role is Role.STEPS or (_is_expected(fact) and len(drafts) > 1):
            raise UnreadableFile(_misplaced(fact))
    _pass_over(loose, account)
    for fact in shared:
        account.say("read for the cases below it.", fact.place)
    noted = (Role.STEPS, Role.EXPECTED)
    return [
        replace(f, meaning="note") if f.role in noted and not _is_expected(f) else f for f in shared
    ]


def _is_expected(fact: Fact) -> bool:
    """Above the steps, a bare "Result" is how the last run went."""
    return fact.role is Role.EXPECTED and fact.meaning not in ("result", "outcome")


def _pass_over(facts: Sequence[Fact], account: Account) -> None:
    for fact in facts:
        if wording.is_command(fact.text):
            raise UnreadableFile(_misplaced(fact))
        if is_literal(fact.text):
            account.warn(
                "this reads like a step, but is outside the table, so it is not run.", fact.place
            )
        account.pass_over("it is a title or a remark outside the table", fact.place)


def _misplaced(fact: Fact) -> str:
    return (
        f'{fact.place}: "{wording.excerpt(fact.text)}" stands above the header, where no step or '
        "result is read. Move it into a column below the header."
    )


def _habits(drafts: Sequence[Draft], account: Account) -> dict[Layout, Habits]:
    long: dict[Layout, list[list[Row]]] = {}
    counts: dict[Layout, int] = {}
    for draft in drafts:
        steps = draft.layout.steps
        rows = [row for row in draft.rows if any(row.cell(column.index) for column in steps)]
        counts[draft.layout] = counts.get(draft.layout, 0) + bool(rows)
        long.setdefault(draft.layout, []).extend([rows] if len(rows) > 1 else [])
    habits = {}
    for layout, cases in long.items():
        first = len(cases) > 1 and all(_expects_first(rows, layout) for rows in cases)
        if first:
            account.warn(
                "each case has an expected result on its first row alone, so that is taken for "
                "the whole case's, and is checked after its last step.",
                cases[0][0].place,
            )
        numbered = layout.number is not None and layout.number.meaning.startswith("step")
        habits[layout] = Habits(numbered or 10 * len(cases) > counts[layout], first)
    return habits


def _expects_first(rows: Sequence[Row], layout: Layout) -> bool:
    columns = [column.index for column in layout.expected if "step" not in column.name.lower()]
    filled = [any(row.cell(i) or row.mark(i) is Mark.MERGED for i in columns) for row in rows]
    return len(columns) == len(layout.expected) and filled[0] and not any(filled[1:])
