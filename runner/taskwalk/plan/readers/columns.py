"""Finds a table's header, and decides what each column holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers import wording
from taskwalk.plan.readers.labels import Role, field_role, is_named

HEADER_WITHIN = 50
"""Rows. Titles and notes may stand above the header."""
_VAGUE = ("result", "step result", "outcome", "output")
_NUMBER = re.compile(r"(?:step|s|#)?\s*\d+(?:[.,]\d+)*[a-z]?[.):]?", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]
    place: str
    bare: tuple[int, ...] = ()
    """The cells that any comma would have ended, as they have no quotes around them."""

    def cell(self, index: int) -> str:
        return self.cells[index].strip() if index < len(self.cells) else ""


@dataclass(frozen=True)
class Column:
    index: int
    name: str
    role: Role | None


def header_strength(row: Row) -> int:
    """How many cells name a column, if one of them names steps or expected results."""
    roles = [role for cell in row.cells[:200] if (role := field_role(cell.strip()))]
    return len(roles) if Role.STEPS in roles or Role.EXPECTED in roles else 0


def find_header(rows: Sequence[Row]) -> int | None:
    strengths = [header_strength(row) for row in rows[:HEADER_WITHIN]]
    for index, strength in enumerate(strengths):
        if strength > 1:
            return index
    for index, strength in enumerate(strengths):
        if strength and Role.STEPS in (field_role(cell.strip()) for cell in rows[index].cells):
            return index
    return None


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def name_columns(header: Row, body: Sequence[Row]) -> tuple[list[Column], list[str]]:
    """The columns, and warnings about those that are not read."""
    names = {index: name for index in range(len(header.cells)) if (name := header.cell(index))}
    if len(names) > 1000:
        raise UnreadableFile(f"{header.place}: the header is over the limit of 1,000 columns.")
    values: dict[int, list[str]] = {index: [] for index in names}
    for row in body:
        for index, cell in enumerate(row.cells):
            if not (text := cell.strip()):
                continue
            if index in values:
                values[index].append(text)
            elif index > 0 or not is_number(text):  # a first column may number the rows
                raise UnreadableFile(
                    f"{row.place}: the row has more cells than the header: "
                    f'"{wording.excerpt(text)}" is in no column. Put quotes around a cell that '
                    "holds the separator, or give the column a name."
                )
    roles = {index: field_role(name) for index, name in names.items()}
    _settle_by_content(names, roles, values)
    warnings = _unread_results(names, roles, body)
    if Role.STEPS not in roles.values():
        _find_steps(header, names, roles, values)
    _settle_ids(names, roles, values, len(body))
    steps_at = next((index for index, role in roles.items() if role is Role.STEPS), -1)
    for index, role in roles.items():
        # Before the steps a description is the case's; straight after them it may be the step's.
        describes_step = role is Role.OBJECTIVE and index == steps_at + 1
        if describes_step and _mostly_steps(values[index]):
            raise UnreadableFile(
                f'{header.place}: both "{names[steps_at]}" and "{names[index]}" read like steps. '
                'Name the one to run "Step", and the other "Notes".'
            )
        if (
            role is Role.NOTE
            and Role.EXPECTED not in roles.values()
            and _mostly_steps(values[index])
        ):
            warnings.append(f'{header.place}: "{names[index]}" holds notes, which are not checked.')
    warnings += [
        warning
        for index, role in roles.items()
        if role is None and values[index] and not is_named(names[index], "skip")
        if (warning := _unknown(header, names[index], values[index], list(roles.values())))
    ]
    return [Column(index, names[index], role) for index, role in roles.items()], warnings


def _settle_by_content(
    names: dict[int, str], roles: dict[int, Role | None], values: dict[int, list[str]]
) -> None:
    vague = [i for i in names if is_named(names[i], *_VAGUE)]
    has_expected = any(role is Role.EXPECTED and i not in vague for i, role in roles.items())
    for index, role in roles.items():
        cells = values[index]
        if role is Role.STEPS and cells and all(map(is_number, cells)):
            roles[index] = Role.NUMBER
        elif index in vague and (has_expected or all(map(wording.is_verdict, cells))):
            roles[index] = Role.ACTUAL
        elif role is Role.OBJECTIVE and is_named(names[index], "summary"):
            roles[index] = role if Role.TITLE in roles.values() else Role.TITLE


def _unread_results(
    names: dict[int, str], roles: dict[int, Role | None], body: Sequence[Row]
) -> list[str]:
    """Warns where a "Result" that is taken for an earlier run's is all that a row expects."""
    expected = [index for index, role in roles.items() if role is Role.EXPECTED]
    warnings = []
    for index, name in names.items():
        if roles[index] is not Role.ACTUAL or not is_named(name, *_VAGUE):
            continue
        for row in body:
            alone = (text := row.cell(index)) and not any(map(row.cell, expected))
            if alone and not (expected and wording.is_verdict(text)):
                warnings.append(f"{row.place}: {unread_result(name)}")
                break
    return warnings


def unread_result(name: str) -> str:
    return (
        f'"{name}" is taken for how an earlier run went, so it is not checked. Name it '
        '"Expected result" if it should be, and "Actual result" if not.'
    )


def _settle_ids(
    names: dict[int, str], roles: dict[int, Role | None], values: dict[int, list[str]], rows: int
) -> None:
    """A plain "ID" that counts rows of one step each numbers the steps of one case."""
    ids = [index for index, role in roles.items() if role is Role.ID]
    if len(ids) != 1 or names[ids[0]].lower() != "id" or not counts_steps(values[ids[0]]):
        return
    for index, role in roles.items():
        cells = values[index]
        if role is Role.STEPS:
            of_cases = any(len(wording.split_lines(cell)) > 1 for cell in cells)
        elif role in (Role.PRECONDITION, Role.TAGS):
            of_cases = len(set(cells)) > 1
        else:
            of_cases = role in (Role.TITLE, Role.NUMBER) or is_named(names[index], "skip")
        if of_cases and cells:
            return
    if len(values[ids[0]]) == rows:
        roles[ids[0]] = Role.NUMBER


def counts_steps(ids: Sequence[str]) -> bool:
    return 1 < len(ids) <= limits.STEPS and all(id == str(n) for n, id in enumerate(ids, 1))


def _find_steps(
    header: Row, names: dict[int, str], roles: dict[int, Role | None], values: dict[int, list[str]]
) -> None:
    """With no column named for steps, the description holds them."""
    for index, name in names.items():
        if is_named(name, "description", "case description", "step name", "task"):
            roles[index] = Role.STEPS
            return
    for index, role in roles.items():
        if role in (None, Role.TITLE, Role.OBJECTIVE) and values[index]:
            raise UnreadableFile(
                f'{header.place}: no column is named for the steps. If "{names[index]}" holds '
                'them, name it "Step"; otherwise add a column of that name.'
            )


def _mostly_steps(cells: list[str]) -> bool:
    sample = cells[:200]
    return 2 * sum(map(wording.reads_like_a_step, sample)) > len(sample)


def _unknown(header: Row, name: str, cells: list[str], roles: list[Role | None]) -> str:
    """Refuses, or warns of, a column whose name says nothing and whose cells may matter."""
    sample = cells[:200]
    like_steps = any(map(wording.reads_like_a_step, sample))
    only_candidate = Role.EXPECTED not in roles
    sentences = any(len(cell.split()) > 2 for cell in sample)
    if _mostly_steps(cells) or (only_candidate and (like_steps or sentences)):
        raise UnreadableFile(
            f'{header.place}: the column "{name}" may hold steps or expected results. Name it '
            '"Step" or "Expected result" if it does, and "Notes" if it does not.'
        )
    if like_steps or only_candidate:
        return f'{header.place}: the column "{name}" is not known, so it is not run or checked.'
    return ""
