"""Reads an .xls workbook, of Excel 2003 or before."""

import io
from itertools import pairwise
from typing import Any

import xlrd

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import printable
from taskwalk.plan.readers.archive import DAMAGED, LOCKED
from taskwalk.plan.readers.tables.columns import Mark
from taskwalk.plan.readers.workbooks.grid import Budget, Grid, Sheet, shown
from taskwalk.plan.readers.workbooks.numbers import put_number

_FIRST_CUSTOM_FORMAT = 164


def read_xls(data: bytes) -> list[Sheet]:
    # An .xlsx with a password is wrapped in the container of an .xls.
    if "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableFile(LOCKED)
    budget = Budget()
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
        return [_sheet(book, index, budget) for index in range(book.nsheets)]
    except UnreadableFile:
        raise
    except Exception as error:  # xlrd meets damage with whatever error comes first
        raise UnreadableFile(LOCKED if "encrypted" in str(error) else DAMAGED) from None


def _sheet(book: Any, index: int, budget: Budget) -> Sheet:
    sheet = book.sheet_by_index(index)
    grid = Grid(sheet.name, budget, hidden=bool(sheet.visibility))
    grid.hidden_rows = {row for row, info in sheet.rowinfo_map.items() if info.hidden}
    grid.merges = [(top, end - 1, left) for top, end, left, _ in sheet.merged_cells]
    for row in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(row)):
            if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                _put(grid, sheet, row, column)
    book.unload_sheet(index)
    return grid.sheet()


def _put(grid: Grid, sheet: Any, row: int, column: int) -> None:
    book, cell = sheet.book, sheet.cell(row, column)
    style = book.xf_list[cell.xf_index]
    mark = Mark.STRUCK if book.font_list[style.font_index].struck_out else None
    if cell.ctype == xlrd.XL_CELL_TEXT:
        starts = [(0, style.font_index), *sheet.rich_text_runlist_map.get((row, column), ())]
        runs = [
            (printable(cell.value[start:end]), bool(book.font_list[font].struck_out))
            for (start, font), (end, _) in pairwise([*starts, (None, 0)])
        ]
        grid.put(row, column, *shown(runs))
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        grid.put(row, column, "TRUE" if cell.value else "FALSE", mark)
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        grid.put(row, column, xlrd.error_text_from_code[cell.value], mark)
    else:
        code = style.format_key
        # The file spells out its currency formats, in the way of the computer that saved it.
        if code >= _FIRST_CUSTOM_FORMAT or code in (5, 6, 7, 8, 41, 42, 43, 44):
            code = book.format_map[code].format_str or ""
        put_number(grid, row, column, cell.value, code, bool(book.datemode), mark)
