"""Turns a form, whose labels run down its first column, into a table with a header."""

from collections.abc import Sequence
from functools import partial

from taskwalk.plan.readers.prose.labels import Role, field_meaning, known_meaning, role_of
from taskwalk.plan.readers.tables.columns import HEADER_WITHIN, Row, is_number

_Field = list[tuple[str, str]]
"""A label's values, one for each case that stands side by side, with their places."""
_Form = dict[str, _Field]


def is_form(rows: Sequence[Row]) -> bool:
    meanings = set()
    for row in rows[:HEADER_WITHIN]:
        cells = row.filled()
        known = [role_of(field_meaning(text)) for _, text in cells[:200]]
        if Role.STEPS in known and sum(map(bool, known)) > 1:
            return False
        if len(cells) > 1 and known[0] and not is_number(cells[1][1]):
            meanings.add(field_meaning(cells[0][1]))
    roles = set(map(role_of, meanings))
    sure = len(roles) > 2 or not meanings.isdisjoint(("expected", "expected result"))
    return Role.STEPS in roles and sure


def turned(rows: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """The rows that belong to no label, and the table."""
    left = min(row.filled()[0][0] for row in rows if len(row.filled()) > 1)
    forms: list[_Form] = [{}]
    loose: list[Row] = []
    field: _Field | None = None
    for row in rows:
        cells = row.filled()
        label = "" if row.mark(left) or is_number(row.cell(left)) else row.cell(left).rstrip(":： ")
        values = [(index, text) for index, text in cells if index > left]
        if label and (values or field_meaning(label)):
            # A label that comes again starts the next case.
            if label in forms[-1]:
                forms.append({})
            field = forms[-1][label] = []
            while len(values) > 1 and known_meaning(values[-2][1]) and len(values) % 2:
                (_, name), (index, text) = values[-2:]
                forms[-1].setdefault(name, []).append((text, row.place_of(index)))
                del values[-2:]
        elif field is None or not values:
            loose.append(row)
            continue
        _extend(field, row, values, left)
    names = list(dict.fromkeys(name for form in forms for name in form))
    table = [Row(tuple(names), rows[0].place)]
    return loose, table + [row for form in forms for row in _rows(form, names)]


def _extend(field: _Field, row: Row, values: list[tuple[int, str]], left: int) -> None:
    for index, text in values:
        field += [("", "")] * (index - left - len(field))
        before, place = field[index - left - 1]
        field[index - left - 1] = f"{before}\n{text}".strip(), place or row.place_of(index)


def _rows(form: _Form, names: Sequence[str]) -> list[Row]:
    steps = [field for name, field in form.items() if role_of(field_meaning(name)) is Role.STEPS]
    columns = [index for field in steps for index, (text, _) in enumerate(field) if text]
    keys = [f for name, f in form.items() if role_of(field_meaning(name)) in (Role.ID, Role.TITLE)]
    side_by_side = len(columns) > 1 and any(sum(bool(t) for t, _ in key) > 1 for key in keys)
    width = max(map(len, form.values()), default=0)
    rows = []
    for part in [slice(i, i + 1) for i in range(width)] if side_by_side else [slice(None)]:
        fields = [[each for each in form.get(name, [])[part] if each[0]] for name in names]
        places = [field[0][1] if field else "" for field in fields]
        if any(places):
            cells = tuple("\n".join(text for text, _ in field) for field in fields)
            place = next(filter(None, places))
            rows.append(Row(cells, place, cite=partial(_cited, places), after_gap=True))
    return rows


def _cited(places: Sequence[str], row: Row, index: int) -> str:
    return places[index] or row.place
