"""Gives the rows of a file of test data, as the person saw them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from taskwalk.plan.files import decode_unfenced, read_bytes
from taskwalk.plan.readers import FORMATS
from taskwalk.plan.readers.tables.columns import Row
from taskwalk.plan.readers.tables.delimited import split_rows
from taskwalk.plan.readers.workbooks.grid import check_plain
from taskwalk.plan.readers.workbooks.opening import open_sheets


def plain_rows(file: Path) -> list[Row]:
    """The filled rows of a CSV or TSV file, or of a workbook's first filled sheet.

    Raises `UnreadableFile`.
    """
    data = read_bytes(file)
    sheets = open_sheets(data) if FORMATS.get(file.suffix.lower()) == "workbook" else None
    if sheets is None:
        return split_rows(decode_unfenced(data), _evenness)[0]
    rows = next((sheet.rows for sheet in sheets if not sheet.hidden), [])
    check_plain(rows)
    width = len(rows[0].cells) if rows else 0
    return [replace(row, cells=row.cells + ("",) * (width - len(row.cells))) for row in rows]


def _evenness(rows: Sequence[Row]) -> int:
    """The right separator cuts the header, and cuts the other rows into as many cells."""
    width = len(rows[0].cells) if rows else 0
    return sum(len(row.cells) == width for row in rows) * 1000 + width if width > 1 else 0
