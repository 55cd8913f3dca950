"""Cuts separated text into rows, as spreadsheets write it and as people type it.

The standard library's reader turns the typed cell `"Saved" is displayed` into `Saved is displayed`,
and lets one unclosed quote swallow the rows after it.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers.tables.columns import (
    HEADER_WITHIN,
    Row,
    check_cell_count,
    column_letters,
)

_PADDED_CELLS = 100_000
_WIDEST = 16_384
"""Excel may pad a row with empty cells up to here."""
_SEPARATORS = ",;\t|"
_ANY_QUOTE = re.compile(r"[\"“`]| '")
_DECLARED = re.compile(r'\s*+"?sep=([^\w\n"])"?[,;\t ]*(?=\n)', re.IGNORECASE)


def split_rows(text: str, fit: Callable[[Sequence[Row]], int]) -> tuple[list[Row], str]:
    """The rows that hold anything, and the separator under which the first of them `fit` best."""
    if text.count("\n") > limits.TABLE_ROWS:
        raise UnreadableFile(
            f"the file is over the limits of {limits.CASES:,} cases and {limits.TABLE_ROWS:,} "
            "lines. Split it."
        )
    if declared := _DECLARED.match(text):
        separator, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda each: fit(_first_rows(text[:200_000], each)))
    rows = list(islice(_rows(text, separator), limits.SHEET_ROWS + 1))
    if len(rows) > limits.SHEET_ROWS:
        raise UnreadableFile(
            f"the file is over the limits of {limits.CASES:,} cases and {limits.SHEET_ROWS:,} "
            "filled rows. Split it."
        )
    return rows, separator


def _first_rows(text: str, separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(UnreadableFile):
        for row in islice(_rows(text, separator), HEADER_WITHIN):
            rows.append(row)
    return rows


def _rows(text: str, separator: str) -> Iterator[Row]:
    cell = _cell_pattern(re.escape(separator))
    # Most lines with quotes are as a spreadsheet wrote them, and are cut in one go.
    regular = rf"""(?:"(?:[^"\n]++|"")*+"|[^{re.escape(separator)}\n"“`']*+)"""
    is_regular = re.compile(rf"{regular}(?:{re.escape(separator)}{regular}){{0,999}}+").fullmatch
    regular_cells = re.compile(f"({regular}){re.escape(separator)}").findall
    position, line, count, filled_count, after_gap = 0, 1, 0, 0, False
    while position < len(text):
        end = text.find("\n", position)
        end = len(text) if end < 0 else end
        if not _ANY_QUOTE.search(text, position, end):
            cells = text[position:end].split(separator, _WIDEST)
            bare: Sequence[int] = range(len(cells))
        elif is_regular(text, position, end):
            cells = regular_cells(text[position:end] + separator)
            bare = tuple([index for index, one in enumerate(cells) if one[:1] != '"'])
            cells = [c[1:-1].replace('""', '"') if c[:1] == '"' else c.rstrip() for c in cells]
        else:
            cells, unquoted, end = [], [], position - 1
            while (end < position or text[end : end + 1] == separator) and len(cells) <= _WIDEST:
                found = cell.match(text, end + 1)
                assert found  # every part of the pattern is optional
                if found["quoted"] is None or found["rest"].strip():
                    unquoted.append(len(cells))
                cells.append(_cell(found, line))
                end = found.end()
            bare = tuple(unquoted)
        if len(cells) > _WIDEST:
            raise UnreadableFile(
                f"line {line}: the row is over the limit of {limits.TABLE_COLUMNS:,} columns. "
                "Look for missing line ends."
            )
        if filled := any(map(str.strip, cells)):
            # Far below the header, the padding of a wide sheet tells nothing.
            while count > _PADDED_CELLS and not cells[-1]:
                cells.pop()
            filled_count += len(cells) - cells.count("")
            check_cell_count(count := count + len(cells), filled_count)
            yield Row(
                tuple(cells), f"line {line}", bare if separator == "," else (), _cite, after_gap
            )
        after_gap = not filled
        line += text.count("\n", position, end) + 1
        position = end + 1


def _cite(row: Row, index: int) -> str:
    return f"{row.place}, column {column_letters(index)}"


def _cell_pattern(separator: str) -> re.Pattern[str]:
    # Within a cell, only quotes that open and close at the edges of words hold a separator. So an
    # inch mark, or a quote that is never closed, can't swallow the next cell.
    quotation = (
        rf"(?<![^\s(=:{separator}])"
        r"""(?:"[^"]{0,2000}+"|“[^“”\n]*+”|`[^`\n]*+`|(?<= )'[^'\n]*+')"""
        rf"(?![^\s.,;:!?){separator}])"
    )
    return re.compile(
        rf'[ ]*+(?P<whole>(?:"(?P<quoted>(?:[^"]++|"")*+)")?'
        rf"""(?P<rest>(?:[^{separator}\n"“`']++|{quotation}|["“`'])*+))"""
    )


def _cell(found: re.Match[str], line: int) -> str:
    whole, quoted, rest = found["whole"].rstrip(), found["quoted"], found["rest"].rstrip()
    if quoted is not None and not rest:
        return quoted.replace('""', '"')
    if whole.startswith('"') and (quoted is None or "\n" in quoted):
        raise UnreadableFile(
            f"line {line}: a cell opens with a quote that is not closed. Close it, and write a "
            'quote within a quoted cell twice ("").'
        )
    # In `"Click "Save" now"` the outer quotes wrap the cell, and the inner ones were not doubled.
    wrapped = quoted is not None and quoted.endswith(" ") and rest[0] != " " and rest.endswith('"')
    return whole[1:-1] if wrapped else found[0].rstrip()
