"""Reads the file of test data that an `examples` setting names."""

import os
from collections.abc import Sequence
from pathlib import Path

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import BadSetting, Value, as_text, at
from taskwalk.plan.files import naming, read_bytes
from taskwalk.plan.listing import as_listed
from taskwalk.plan.readers import has_known_format, reader_for
from taskwalk.plan.readers.case import check_case_count
from taskwalk.plan.readers.tables.columns import Row
from taskwalk.plan.tree import place_of

Rows = list[dict[str, str]]

_TITLE_ROWS = 4
_NO_ROW = ("", "```", "```csv")


def read_data_file(name: str, base: Path, within: Sequence[Path]) -> tuple[Path, Rows]:
    """Raises `UnreadableFile`, naming the data file."""
    file = Path(os.path.normpath(base / name.replace("\\", "/").replace("\0", "")))
    # Typed on Windows, its letters may differ from those under which the walk meets it.
    if top := next((folder for folder in within if file.is_relative_to(folder)), None):
        file = top.joinpath(*as_listed(top, file.relative_to(top).parts))
    try:
        real = Path(os.path.realpath(file))
        if not any(real.is_relative_to(os.path.realpath(folder)) for folder in within):
            raise UnreadableFile("it is outside the project. Keep it under _data/.")
        if not os.path.lexists(file):
            raise UnreadableFile("there is no such file. Its path starts at the file that sets it.")
        reader = reader_for(file) if has_known_format(file) else None
        if reader and reader.read_rows:
            rows = _table_rows(reader.read_rows(read_bytes(file)))
        elif reader and reader.read_tree:
            rows = tree_rows(reader.read_tree(read_bytes(file)))
        else:
            raise UnreadableFile("test data is a CSV file, a workbook, JSON or YAML. Save it so.")
        if not rows:
            raise UnreadableFile("it has no rows below its names. Add some, or mark the task skip.")
        return file, rows
    except (UnreadableFile, BadSetting) as error:
        raise UnreadableFile(f'"examples" names {naming(name, error)}') from None


def tree_rows(value: Value) -> Rows:
    """A list of maps, alone or under one key."""
    while isinstance(value, dict) and len(value) == 1:
        (value,) = value.values()
    if not isinstance(value, list) or not all(isinstance(row, dict) for row in value):
        message = 'examples are a list of rows, such as [{"user": "ada"}]. Write them so.'
        raise UnreadableFile(at(place_of(value), message))
    check_case_count(len(value))
    rows = [row for row in value if isinstance(row, dict)]
    for row in rows:
        if row.keys() != rows[0].keys():
            odd = min(row.keys() ^ rows[0].keys())
            message = f'only some rows have "{odd}". Give it in each, if need be as "".'
            raise UnreadableFile(at(place_of(row), message))
    check_names(list(rows[0]) if rows else [], place_of(value))
    return [{str(name): str(as_text(item)) for name, item in row.items()} for row in rows]


def check_names(names: Sequence[str], place: str) -> None:
    seen: set[str] = set()
    for name in names:
        if name.strip().casefold() in seen:
            raise UnreadableFile(at(place, f'two columns are named "{name}". Rename one.'))
        seen.add(name.strip().casefold())


def _table_rows(table: Sequence[Row]) -> Rows:
    rows = [row for row in table if "".join(row.cells).strip() not in _NO_ROW]
    widths = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
    if not rows:
        return []
    # A title above the names fills one cell. So do the rows of a table with one column.
    start = next((index for index, width in enumerate(widths[:_TITLE_ROWS]) if width > 1), 0)
    if widths[start + 1 : start + 2] in ([], [1]):
        start = 0
    header, body = rows[start], rows[start + 1 :]
    check_case_count(len(body))
    names = {index: name for index in range(len(header.cells)) if (name := header.cell(index))}
    check_names(list(names.values()), header.place)
    for row in body:
        if any(cell.strip() and index not in names for index, cell in enumerate(row.cells)):
            raise UnreadableFile(
                f"{row.place}: a value stands in a column that has no name. Name the column, or "
                "put quotes around a value that holds the separator."
            )
    return [{name: row.cell(index) for index, name in names.items()} for row in body]
