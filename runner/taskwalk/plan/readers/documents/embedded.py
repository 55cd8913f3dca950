"""Reads a table that stands in a document: steps, cases, test data or facts about a case."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.case import Case, check_case_count
from taskwalk.plan.readers.documents.forms import Columns, header_roles
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role, field_role, is_named
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.tables.cases import table_cases
from taskwalk.plan.readers.tables.columns import Row, is_number

_NAMES = ("name", "field", "field name", "parameter", "variable", "key", "item", "attribute")
_LIKE_A_VALUE = re.compile(r".*(?:[@/!$]|\d\d)|[\d\"“]")
_DIGITS = re.compile(r"\d+")
_MUST_BE_READ = (Role.STEPS, Role.MORE_STEPS, Role.EXPECTED, Role.PRECONDITION)


def holds_steps(rows: Sequence[Row], columns: Columns) -> bool:
    """Whether it has steps or expected results, and does not just count them or give verdicts."""
    roles = header_roles(rows[0], columns)
    wanted: tuple[Role, ...] = (Role.STEPS, Role.EXPECTED)
    if Role.STEPS in roles and Role.ID not in roles and Role.TITLE not in roles:
        wanted += (Role.OBJECTIVE,)
    indexes = [index for index, role in enumerate(roles) if role in wanted]
    cells = (row.cell(index) for row in rows[1:] for index in indexes)
    return any(cell and not is_number(cell) and not wording.is_verdict(cell) for cell in cells)


def cases_of_table(rows: Sequence[Row], reading: Reading) -> list[Case]:
    own = replace(reading, account=[])
    cases = table_cases(rows, own)
    if rows[0].place == rows[-1].place:
        return cases  # The header was made of a form's labels.
    # A document may repeat one header for thousands of cases.
    said = set(map(_without_place, reading.account[-50:]))
    reading.account += [line for line in own.account if _without_place(line) not in said]
    return cases


@lru_cache(maxsize=256)
def _without_place(line: str) -> str:
    return _DIGITS.sub("", line)


def absorb(case: Case, other: Case) -> None:
    case.id, case.title = case.id or other.id, case.title or other.title
    case.clean_up |= {len(case.steps) + index for index in other.clean_up}
    for step in other.steps:
        case.add_step(step)
    case.objective += other.objective
    case.preconditions += other.preconditions
    case.deliverables += other.deliverables
    case.tags += other.tags
    case.warnings += other.warnings
    case.examples += other.examples
    case.data |= other.data
    case.metadata |= other.metadata
    if other.declared.values:
        values = {**other.declared.values, **case.declared.values}
        case.declared = replace(case.declared, values=values)


def add_data_table(case: Case, rows: Sequence[Row]) -> None:
    """Names and values down two columns, or names over a row of values for each run."""
    header = rows[0]
    names = [header.cell(index) for index in range(len(header.cells))]
    headed = is_named(header.cell(1), "value", "data", "input") and (
        not any(names[2:]) or is_named(names[0], *_NAMES)
    )
    narrow = not any(cell.strip() for row in rows for cell in row.cells[2:])
    if headed or (narrow and (len(rows) == 1 or _is_pair(header))):
        pairs = rows[1:] if headed else rows
        case.data |= {row.cell(0).rstrip(":"): _value(row.cell(1)) for row in pairs}
        return
    for row in rows[1:]:
        if any(row.cell(i) and not header.cell(i) for i in range(1, len(row.cells))):
            raise UnreadableFile(
                f"{row.place}: this row of test data has a value in a column with no name. "
                "Name every column in the table's first row."
            )
    sets = [{name: _value(row.cell(i)) for i, name in enumerate(names) if name} for row in rows[1:]]
    if len(sets) == 1:
        case.data |= sets[0]
    elif case.examples and set(case.examples[0]) != set(sets[0] if sets else ()):
        raise UnreadableFile(
            f"{header.place}: this is a second table of test data with several rows, and its "
            "columns differ from the first one's. Make one table of them."
        )
    else:
        case.examples += sets
        check_case_count(len(case.examples))


def _is_pair(row: Row) -> bool:
    name, value = row.cell(0), row.cell(1)
    lower = name[:1].isupper() and value[:1].islower()
    return lower or name.endswith(":") or bool(_LIKE_A_VALUE.match(value))


def _value(cell: str) -> str:
    return cell[1:-1] if wording.is_quoted(cell) else cell


def expect_data_columns(case: Case, names: Sequence[str], place: str) -> None:
    """An "Expected result" among the test data is checked, even if no step mentions it."""
    said = " ".join(f"{step.action} {step.expected}" for step in case.steps).casefold()
    for name in names:
        mentioned = any(form.format(name.casefold()) in said for form in ("<{}>", "{{{}}}"))
        if field_role(name) is not Role.EXPECTED or mentioned:
            continue
        values = [each.get(name, "") for each in case.examples or [case.data]]
        if any(value and not wording.is_verdict(value) for value in values):
            case.expect(f"<{name}>" if case.examples else values[0], place, case.last_main_step())


def row_sentences(rows: Sequence[Row]) -> list[tuple[str, str]]:
    """Each row in words, with its place: "Field: Total; Value: 5"."""
    if len(rows) == 1 or (_is_pair(rows[0]) and len(rows[0].cells) == 2):
        return [(": ".join(filter(None, row.cells)), row.place) for row in rows]
    header, sentences = rows[0], []
    left_out = (Role.ACTUAL, Role.NUMBER)
    for row in rows[1:]:
        cells = [
            (header.cell(index), " ".join(cell.split()))
            for index, cell in enumerate(row.cells)
            if cell.strip() and field_role(header.cell(index)) not in left_out
            if not is_named(header.cell(index), "status", "pass fail")
        ]
        bare = len(cells) == 1 or (is_named(header.cell(0), *_NAMES) and len(cells) == 2)
        worded = [cell if bare or not name else f"{name}: {cell}" for name, cell in cells]
        sentences.append(((": " if bare else "; ").join(worded), row.place))
    return sentences


def add_facts(case: Case, rows: Sequence[Row], section: Role | None) -> None:
    """Keeps a table that has no column of steps as notes, unless it may be steps all the same."""
    named = sum(bool(field_role(cell.strip())) for cell in rows[0].cells) > 1
    for row in rows[1:] or rows:
        cells = [cell for cell in row.cells if cell.strip()]
        doubtful = (is_number(cells[0]) and not named) or any(map(wording.reads_like_a_step, cells))
        if section in _MUST_BE_READ or (doubtful and section not in (Role.NOTE, Role.DETAIL)):
            raise UnreadableFile(
                f"{row.place}: this table may hold steps or expected results, but its header does "
                'not say so. Name its columns "Step" and "Expected result", or write it as a list.'
            )
        case.note(cells[0], ", ".join(cells[1:]))
    if len(rows) > 1 and any(map(wording.reads_like_a_step, rows[0].cells)):
        add_facts(case, rows[:1], section)
