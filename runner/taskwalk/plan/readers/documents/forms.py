"""Takes a form apart: a table of labels and values, perhaps with a table of steps in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import zip_longest

from taskwalk.plan.readers.documents.lines import Line, label_of, name_role, plain_line
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role, field_role, is_named
from taskwalk.plan.readers.tables.columns import Row, is_number

Columns = Mapping[str, str]
"""The `columns` setting."""

_BARE_HEADER = re.compile(
    r"(?:field|item|attribute|property|key|element|section)s?(?: name)?", re.I
)
_OWN_TABLES = (Role.DATA, Role.EXPECTED, Role.ACTUAL, Role.NOTE, Role.PRECONDITION)
_PROOF = (Role.STEPS, Role.EXPECTED, Role.PRECONDITION)
_VALUE = re.compile(r"[\d\"“\n]|(?:\S+ ){3}")


def header_roles(row: Row, columns: Columns | None = None) -> list[Role | None]:
    """Each cell's role, if this is the header of a table of steps or of expected results."""
    return list(_header_roles(tuple(row.cells[:200]), tuple((columns or {}).items())))


@lru_cache(maxsize=256)
def _header_roles(names: Sequence[str], columns: Sequence[tuple[str, str]]) -> list[Role | None]:
    cells = [" ".join(cell.split()) for cell in names]
    told = {name.casefold(): meaning for name, meaning in columns}
    roles = [_role(told.get(cell.casefold(), cell)) for cell in cells]
    if Role.STEPS not in roles and Role.EXPECTED not in roles:
        return []
    filled = [(cell, role) for cell, role in zip(cells, roles, strict=True) if cell]
    named = [cell for cell, role in filled if role and not wording.is_verdict(cell)]
    in_pairs = all(not role and _VALUE.search(cell) for cell, role in filled[1::2])
    return roles if len(named) > 1 and 3 * len(named) >= len(filled) and not in_pairs else []


def unfolded(lines: Sequence[Line], columns: Columns) -> list[Line]:
    """The lines, with each form's rows as fields."""
    result: list[Line] = []
    for line in lines:
        if line.kind != "table":
            result.append(line)
        elif rows := [row for row in line.rows if any(map(str.strip, row.cells))]:
            above = result[-1] if result else line
            of_step = above.kind == "item" and (
                line.depth > above.depth or above.text.endswith(":")
            )
            of_step = of_step and wording.is_action(above.text)
            if _is_form(rows, Role.DATA if of_step else _introduced_as(result), columns):
                for form in _each_column(rows):
                    result += _with_steps_as_tables(_Form(form, columns).read())
            else:
                result.append(line._replace(rows=tuple(rows)))
    return result


@lru_cache(maxsize=4096)
def _role(cell: str) -> Role | None:
    name = cell.strip().rstrip(":： ")
    if not name or len(name) > 60 or name[0].isdigit() or (name.endswith(".") and " " in name):
        return None
    return name_role(name) or (None if wording.is_command(name) else field_role(name))


def _filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row.cells if cell.strip()]


def _introduced_as(before: Sequence[Line]) -> Role | None:
    for line in reversed(before[-3:]):
        label = label_of(line)
        if label and label.role:
            return None if label.value else label.role
        if line.kind in ("heading", "table"):
            break
    return None


def _leading_role(row: Row) -> Role | None:
    first = _filled(row)[0]
    label = label_of(Line(first, row.place)) if ":" in first or "：" in first else None
    return label.role if label and label.role else _role(first)


def _names_only(row: Row) -> bool:
    cells = _filled(row)
    named = [cell for cell in cells if _role(cell) and not wording.is_verdict(cell)]
    return len(cells) > 1 and len(named) > len(cells) / 2 and len(named) > (len(cells) + 1) // 2


def _is_form(rows: Sequence[Row], section: Role | None, columns: Columns) -> bool:
    end = next((i for i, row in enumerate(rows[:50]) if header_roles(row, columns)), None)
    above = rows[:end]
    if not above:
        return False
    roles = [role for row in above if (role := _leading_role(row))]
    if section in _OWN_TABLES and end is None and sum(role in _PROOF for role in roles) < 2:
        return False
    if _names_only(rows[0]) and len(roles) < 2 and end is None:
        return len(rows) == 2
    titled = bool(case_mark(_filled(rows[0])[0])) and (end is not None or bool(roles))
    return titled or 3 * len(roles) >= len(above) or any(role in _PROOF for role in roles)


def _each_column(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    """The form, or a form for each column where cases stand side by side."""
    width = max(len(row.cells) for row in rows)
    steps = next((row for row in rows if _role(row.cell(0)) is Role.STEPS), None)
    named = next((row for row in rows if _role(row.cell(0)) in (Role.ID, Role.TITLE)), None)
    values = [*_filled(steps)[1:], *_filled(named)[1:]] if steps and named else []
    if width < 3 or len(values) < 2 * (width - 1) or any(map(_role, values)):
        yield rows
        return
    for index in range(1, width):
        pairs = [Row((row.cell(0), row.cell(index)), row.place) for row in rows]
        yield [pair for pair in pairs if _filled(pair)]


class _Form:
    def __init__(self, rows: Sequence[Row], columns: Columns) -> None:
        self.rows = rows
        self.columns = columns
        self.lines: list[Line] = []

    def read(self) -> list[Line]:
        index = 0
        while index < len(self.rows):
            index = self._part(index)
        return self.lines

    def _part(self, index: int) -> int:
        """Reads what starts at this row, and gives the index of the next."""
        row = self.rows[index]
        roles = header_roles(row, self.columns)
        if not roles and not _names_only(row):
            if index or not _BARE_HEADER.fullmatch(row.cell(0)) or case_mark(row.cell(1)):
                self._row(row)
            return index + 1
        end = index + 1
        while end < len(self.rows) and not self._ends_grid(self.rows[end]):
            end += 1
        if Role.STEPS not in roles and end == index + 2:
            for name, value in zip_longest(row.cells, self.rows[end - 1].cells, fillvalue=""):
                self._field(name, value, self.rows[end - 1].place)
        elif end > index + 1:
            grid = _aligned(self.rows[index:end])
            self.lines.append(Line("", row.place, "table", gap=True, rows=grid))
        elif not roles:
            self._row(row)
        return end

    def _ends_grid(self, row: Row) -> bool:
        cells = _filled(row)
        if len(cells) == 1 and (mark := case_mark(cells[0])):
            return mark.sure
        role = _leading_role(row) if row.cell(0) else None
        if role is Role.STEPS and wording.split_marker(cells[0])[2]:
            return False
        return bool(role) or bool(header_roles(row, self.columns))

    def _row(self, row: Row) -> None:
        cells = _filled(row)
        last = self.lines[-1] if self.lines else None
        label = label_of(last) if last and last.kind == "field" else None
        role = _leading_role(row)
        listing = label is not None and label.role in _PROOF
        if is_number(cells[0]) and len(cells) == 2:
            step = f"{re.findall(r'[0-9]+|$', cells[0])[0] or 1}. {cells[1]}"
            if listing and not (cells[0][0].isalpha() and label and label.role is not Role.STEPS):
                self._extend(step)
            else:
                self._field("Steps", step, row.place)
        elif label and not row.cell(0) and (not role or len(cells) == 1) and len(cells) < 3:
            self._extend(": ".join(cells))
        elif label and not role and len(cells) == 1 and listing and not case_mark(cells[0]):
            self._extend(cells[0])
        elif not role and len(cells) > 2 and (is_number(cells[0]) or not row.cell(0)):
            self.lines.append(Line("", row.place, "table", gap=True, rows=(row,)))
        elif not role and case_mark(cells[0]):
            self._text(" ".join(cells), row.place)
        else:
            self._pairs(cells, row.place)

    def _pairs(self, cells: list[str], place: str) -> None:
        while cells:
            name, *cells = cells
            own = label_of(Line(name, place))
            if (own and own.value and (own.role or not cells)) or not (cells or _role(name)):
                self._text(name, place)
                continue
            # A value runs up to the next label, and may itself look like one.
            end = next((i for i, cell in enumerate(cells) if _is_label(cell, i)), len(cells))
            numbered = end == 2 and cells[0].rstrip(".").isdigit()
            value = f"{cells[0].rstrip('.')}. {cells[1]}" if numbered else "\n".join(cells[:end])
            self._field(name, value, place)
            cells = cells[end:]

    def _text(self, cell: str, place: str) -> None:
        """A cell that holds a title, or labels together with their values."""
        opened = False
        for raw in wording.split_lines(cell):
            line = plain_line(raw, place, gap=True)
            label = label_of(line) if line.kind == "text" else None
            if label and (label.role or not opened):
                self._field(label.name, label.value, place)
                opened = True
            elif opened:
                self._extend(raw)
            else:
                self.lines.append(line._replace(strong="\n" not in cell))

    def _field(self, name: str, value: str, place: str) -> None:
        name, value = " ".join(name.split()).rstrip(":： "), value.strip()
        mark = case_mark(value)
        if mark and not mark.title and is_named(name, "case", "test", "tc"):
            name = "Case ID"
        if name or value:
            self.lines.append(Line(name or "Notes", place, "field", gap=True, value=value))

    def _extend(self, text: str) -> None:
        last = self.lines[-1]
        self.lines[-1] = last._replace(value=f"{last.value}\n{text}".strip())


def _is_label(cell: str, values_before: int) -> bool:
    role = _role(cell)
    if values_before:
        return bool(role) or cell.endswith(":")
    return role is Role.ACTUAL or (bool(role) and cell.endswith(":"))


def _aligned(rows: Sequence[Row]) -> tuple[Row, ...]:
    """A form's merged cells leave spare columns, and need not start where their headers do."""
    header = rows[0]
    starts = [index for index in range(len(header.cells)) if header.cell(index)]
    aligned = [Row(tuple(_filled(header)), header.place)]
    for row in rows[1:]:
        cells = _filled(row)
        if len(cells) != len(starts):
            edges = zip([0, *starts[1:]], [*starts[1:], len(row.cells)], strict=True)
            spans = [_filled(Row(row.cells[a:b], row.place)) for a, b in edges]
            if any(len(span) > 1 for span in spans):
                return tuple(rows)
            cells = ["".join(span) for span in spans]
        aligned.append(Row(tuple(cells), row.place))
    return tuple(aligned)


def _with_steps_as_tables(lines: Sequence[Line]) -> list[Line]:
    """A Steps field and the Expected field after it are one row of a table, like any other."""
    result: list[Line] = []
    waiting: int | None = None
    for line in lines:
        label = label_of(line) if line.kind == "field" else None
        role = label.role if label else None
        if role is Role.STEPS and line.value:
            waiting = len(result)
            rows = (Row(("Steps", "Expected result"), line.place), Row((line.value,), line.place))
            result.append(Line("", line.place, "table", gap=True, rows=rows))
        elif role is Role.EXPECTED and waiting is not None and not wording.is_verdict(line.value):
            header, row = result[waiting].rows
            row = Row((row.cells[0], line.value), row.place)
            result[waiting] = result[waiting]._replace(rows=(header, row))
            waiting = None
        else:
            waiting = None if role in (Role.ID, Role.TITLE) or not label else waiting
            result.append(line)
    return result
