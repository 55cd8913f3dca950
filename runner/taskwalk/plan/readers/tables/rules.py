"""Reads a table as rules: a row for each setting, and prose in the others."""

import re
from collections.abc import Sequence

from taskwalk.plan.declared import BadSetting, Declared, Value, setting_key
from taskwalk.plan.front_matter import load_inline
from taskwalk.plan.layer import KEYS, near_miss, shape
from taskwalk.plan.readers.case import Rules
from taskwalk.plan.readers.prose.labels import is_named
from taskwalk.plan.readers.tables.cases import table_cases
from taskwalk.plan.readers.tables.columns import HEADER_WITHIN, Row, find_header

_PROSE_KEYS = ("rule", "note", "text", "description", "comment")
_LAYOUT = 'Give each setting a row, with its name first, as in "never,Delete account".'


def rules_in(rows: list[Row], separator: str) -> Rules:
    values: dict[str, Value] = {}
    places: dict[tuple[str, ...], str] = {}
    others: list[Row] = []
    rows, keyed = _below_header(rows)
    for index, row in enumerate(rows):
        cells = _filled(row)
        if _is_setting(cells, keyed):
            after = _filled(rows[index + 1]) if index + 1 < len(rows) else []
            if all(map(_is_key, cells)) and len(after) > 1 and not _is_key(after[0]):
                raise BadSetting(f"{row.place}: these settings stand in columns. {_LAYOUT}")
            _set(values, places, cells, row.place)
        elif len(cells) > 1 and any(is_named(cell, "never", "allow", "mask") for cell in cells):
            raise BadSetting(f"{row.place}: a setting is named in a later column. {_LAYOUT}")
        else:
            others.append(row)
    return Rules(Declared(values, places), "\n".join(_prose(others, separator)))


def _below_header(rows: list[Row]) -> tuple[list[Row], bool]:
    """Under a header such as `key,value,note`: the rows, key first, without the other columns."""
    for start, header in enumerate(rows[:HEADER_WITHIN]):
        named = {i: cell for i, cell in enumerate(header.cells) if cell.strip()}
        key = [i for i, cell in named.items() if is_named(cell, "key", "setting", "name", "option")]
        value = [i for i, cell in named.items() if is_named(cell, "value")]
        if key and value:
            ordered = rows[:start]
            for row in rows[start + 1 :]:
                unnamed = [cell for i, cell in enumerate(row.cells) if i not in named]
                ordered.append(
                    Row(
                        (row.cell(key[0]), *row.cells[value[0] : value[0] + 1], *unnamed), row.place
                    )
                )
            return [row for row in ordered if _filled(row)], True
    return rows, False


def fits_rules(rows: Sequence[Row]) -> int:
    rows, keyed = _below_header(list(rows))
    return keyed + sum(_is_setting(_filled(row), keyed=False) for row in rows)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell.strip()]


def _is_key(cell: str) -> bool:
    return setting_key(cell.rstrip(": ").partition(".")[0]) in KEYS


def _is_setting(cells: list[str], keyed: bool) -> bool:
    if len(cells) == 1:
        return _is_key(cells[0]) and "." not in cells[0]
    word = bool(re.fullmatch(r"[^\W\d][\w-]*", cells[0].strip()))
    if is_named(cells[0], *_PROSE_KEYS):
        return False
    return _is_key(cells[0]) or (word and (keyed or near_miss(cells[0]) is not None))


def _set(
    values: dict[str, Value], places: dict[tuple[str, ...], str], cells: list[str], place: str
) -> None:
    """Reads `never,A,B`, `vars,customer,Ada`, `vars.customer,Ada` or `vars,{customer: Ada}`."""
    first, *rest = map(str.strip, cells)
    name, _, inner = first.rstrip(": ").partition(".")
    key = setting_key(name)
    rest = [inner, *rest] if inner else rest
    places.setdefault((key,), place)
    kind = shape(key) if key in KEYS else "scalar"
    if not rest:
        raise BadSetting(f'{place}: "{key}" has no value. {_LAYOUT}')
    try:
        value = rest[-1] if kind == "scalar" or len(rest) > 1 else load_inline(rest[0])
    except BadSetting as error:
        raise BadSetting(f"{place}: {str(error).partition(': ')[2]}") from None
    if kind == "list":
        listed = values.setdefault(key, [])
        assert isinstance(listed, list)
        listed += value if isinstance(value, list) else list[Value](rest)
        return
    if kind == "scalar" and len(rest) > 1:
        raise BadSetting(f'{place}: "{key}" takes one value. Put quotes around the cell.')
    if kind == "map" and len(rest) == 1 and isinstance(value, str) and "=" in value:
        rest = [part.strip() for part in value.split("=", 1)]
        value = rest[-1]
    for part in reversed(rest[:-1]):
        value = {part: value}
    _merge(values, {key: value}, place)


def _merge(into: dict[str, Value], new: dict[str, Value], place: str) -> None:
    for key, value in new.items():
        if key not in into:
            into[key] = value
        elif isinstance(before := into[key], dict) and isinstance(value, dict):
            _merge(before, value, place)
        else:
            raise BadSetting(f'{place}: "{key}" is given twice. Keep one of them.')


def _prose(rows: list[Row], separator: str) -> list[str]:
    start = find_header(rows)
    if start is not None and start < len(rows) - 1:
        return [sentence for case in table_cases(rows) for sentence in case.sentences()]
    lines = []
    for row in rows:
        cells = _filled(row)
        if is_named(cells[0], *_PROSE_KEYS):
            cells = cells[1:]
        # A sentence with a comma, typed without quotes, is put together again.
        lines.append(separator.join(cells).strip())
    return [line for line in lines if line]
