"""Finds a table that is typed as text: with bars, `+---+` borders, tabs or spaces."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import zip_longest

from taskwalk.plan.readers.case import check_passage
from taskwalk.plan.readers.documents.forms import header_roles
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.tables.columns import Row

_DIVIDER = re.compile(r"[|+]?(?:\s*+:?[-=]++:?\s*+[|+]?)++")
_SPACED = re.compile(r"\S++(?: \S++)*+")
_BAR = re.compile(r"(?<!\\)\|")
_BROKEN_OVER = 50
"""Lines. People press Enter within a cell, though no renderer allows it."""


def table_at(source: Sequence[str], start: int) -> tuple[list[Row], int] | None:
    """The rows of the table that starts at this line, and the index of the line after it."""
    first, second = _at(source, start), _at(source, start + 1)
    if first.startswith("+") and _is_divider(first) and second.startswith("|"):
        return _bordered(source, start)
    if "|" not in first or _is_divider(first):
        return None
    fenced = first[0] == "|" == first[-1] and second.startswith("|")
    named = not fenced and "|" in second and bool(header_roles(_row(first, start)))
    return _barred(source, start) if fenced or named or _is_divider(second) else None


def tabbed_at(source: Sequence[str], start: int) -> tuple[list[Row], int] | None:
    """Cells pasted from a spreadsheet."""
    rows: list[Row] = []
    for index in range(start, len(source)):
        if "\t" not in source[index]:
            break
        rows.append(Row(tuple(source[index].split("\t")), f"line {index + 1}"))
        if len(rows) == 1 and (":" in source[index] or not header_roles(rows[0])):
            return None
    return (rows, start + len(rows)) if len(rows) > 1 else None


def aligned_at(source: Sequence[str], start: int) -> tuple[list[Row], int] | None:
    """Columns that are lined up with spaces."""
    header = source[start]
    if "  " not in header.strip() or ":" in header:
        return None
    names = list(_SPACED.finditer(header))
    rows = [Row(tuple(name[0] for name in names), f"line {start + 1}")]
    if not header_roles(rows[0]):
        return None
    lefts = [name.start() for name in names]
    end = start + 1
    for index in range(end, len(source)):
        raw = source[index]
        if not raw.strip(" -="):
            continue
        cells = _cut_at(raw, lefts)
        if not cells or header_roles(Row(cells, "")):
            break
        end, above = index + 1, rows[-1].cells
        pairs = list(zip(above, cells, strict=True))
        wraps = any(old and new and wording.continues(old, new) for old, new in pairs)
        if wraps and len(rows) > 1 and (not cells[0] or cells[0][0].islower()):
            check_passage(max(above, key=len), rows[-1].place)
            rows[-1] = Row(tuple(" ".join(filter(None, pair)) for pair in pairs), rows[-1].place)
        else:
            rows.append(Row(cells, f"line {index + 1}"))
    return (rows, end) if len(rows) > 1 else None


def _cut_at(raw: str, lefts: Sequence[int]) -> tuple[str, ...]:
    """A line's cells, or none if it does not keep to the columns."""
    pieces = list(_SPACED.finditer(raw))
    if len(pieces) == len(lefts):
        return tuple(piece[0] for piece in pieces)
    cells = [""] * len(lefts)
    for piece in pieces:
        column = max(bisect_right(lefts, piece.start() + 1) - 1, 0)
        alone = len(pieces) == 1 and not column
        if alone and (":" in piece[0] or (len(lefts) > 1 and piece.end() > lefts[1])):
            return ()
        cells[column] = f"{cells[column]} {piece[0]}".strip()
    return tuple(cells)


def _at(source: Sequence[str], index: int) -> str:
    return source[index].lstrip("> \t").rstrip() if index < len(source) else ""


def _is_divider(text: str) -> bool:
    return ("|" in text or "+" in text) and bool(_DIVIDER.fullmatch(text))


def _row(text: str, index: int) -> Row:
    text = text.removeprefix("|")
    if "\\" in text:
        cells = [cell.replace("\\|", "|") for cell in _BAR.split(text)]
    else:
        cells = text.split("|")
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return Row(tuple(map(str.strip, cells)), f"line {index + 1}")


def _barred(source: Sequence[str], start: int) -> tuple[list[Row], int]:
    rows: list[Row] = []
    closed = _at(source, start).endswith("|")
    index = start
    while index < len(source):
        text = _at(source, index)
        if not text and _goes_on(source, index + 1, len(rows[0].cells)):
            index += 1
            continue
        if "|" not in text or (closed and text[0] == "#" and index > start):
            break
        end = _row_end(source, index) if closed and not text.endswith("|") else index
        if not (_is_divider(text) and (index == start + 1 or "--" in text)):
            if end > index:
                text = "\n".join(_at(source, i) for i in range(index, end + 1))
            rows.append(_row(text, index))
        index = end + 1
    return rows, index


def _goes_on(source: Sequence[str], index: int, width: int) -> bool:
    """Whether this line, below a blank one, is one more row and not another table's first."""
    text = _at(source, index)
    if not text.startswith("|") or _is_divider(_at(source, index + 1)):
        return False
    return len(_row(text, index).cells) == width


def _row_end(source: Sequence[str], start: int) -> int:
    for index in range(start + 1, start + _BROKEN_OVER):
        text = _at(source, index)
        if text.startswith(("|", "#")):
            break
        if text.endswith("|"):
            return index
    return start


def _bordered(source: Sequence[str], start: int) -> tuple[list[Row], int]:
    bands: list[list[Row]] = []
    index = start
    while (text := _at(source, index)).startswith(("+", "|")):
        if _is_divider(text):
            bands.append([])
        else:
            bands[-1].append(_row(text, index))
        index += 1
    bands = [band for band in bands if band]
    # A border below the header alone means a row a line, unless the first cell is left empty.
    if len(bands) <= 2 and all(row.cell(0) for band in bands[-1:] for row in band):
        return [row for band in bands for row in band], index
    return [_stacked(band) for band in bands], index


def _stacked(band: Sequence[Row]) -> Row:
    columns = zip_longest(*(row.cells for row in band), fillvalue="")
    return Row(tuple("\n".join(filter(None, column)) for column in columns), band[0].place)
