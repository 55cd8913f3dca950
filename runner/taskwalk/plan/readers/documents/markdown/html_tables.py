"""Reads the HTML that Markdown files hold: tables, and lists within cells."""

import re
from collections.abc import Iterator
from typing import Any

import lxml.html
from lxml.etree import LxmlError

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.documents.lines import check_nesting
from taskwalk.plan.readers.documents.markdown.inline import plain_text
from taskwalk.plan.readers.documents.merged_cells import MOST_COLUMNS, Cell, plain_rows
from taskwalk.plan.readers.tables.columns import Row

_BLOCKS = "br|p|div|li|ul|ol|h[1-6]|pre|hr|blockquote|details|summary"
_TAGS = (
    f"{_BLOCKS}|table|thead|tbody|tfoot|tr|td|th|caption|colgroup|col|"
    "a|b|i|u|em|strong|span|font|code|kbd|img|sub|sup|center|small"
)
# `<name>` is a placeholder or a value, which a parser would take for a tag and drop.
_NOT_A_TAG = re.compile(rf"<(?!/?(?:{_TAGS})(?:\s[^<>]*)?/?>)", re.IGNORECASE)


def html_table(source: str, first_line: int) -> list[Row]:
    place = f"line {first_line}"
    root = _parsed(source, place)
    if stray := "".join(
        root.xpath(".//text()[not(ancestor::td|ancestor::th|ancestor::caption)]")
    ).strip():
        raise UnreadableFile(
            f"{place}: this table holds text that is in no cell, from {stray[:1]!r} on. "
            "Put it between <td> and </td>, or on a line below the table."
        )
    return [row for table in root.xpath("./table") for row in _rows(table, first_line - 1, 0)]


def html_text(source: str, place: str) -> str:
    return _text(_parsed(source, place))


def _parsed(source: str, place: str) -> Any:
    parser = lxml.html.HTMLParser()
    try:
        root = lxml.html.fragment_fromstring(
            _NOT_A_TAG.sub("&lt;", source), create_parent="div", parser=parser
        )
    except (LxmlError, ValueError):
        root = None
    if root is None or parser.error_log.filter_from_fatals():
        raise UnreadableFile(f"{place}: this HTML is malformed or nested too deeply. Simplify it.")
    return root


def _rows(table: Any, offset: int, depth: int) -> list[Row]:
    check_nesting(depth, f"line {offset + table.sourceline}")
    rows = [
        ([Cell(0, _text(caption))], f"line {offset + caption.sourceline}")
        for caption in table.findall("caption")
    ]
    reach: dict[int, int] = {}
    for row in table.xpath(".//tr[count(ancestor::table) = $n]", n=depth + 1):
        cells = [Cell(column, None) for column in reach]
        taken, column = set(reach), 0
        reach = {column: left - 1 for column, left in reach.items() if left > 1}
        for cell in row.xpath("./td|./th"):
            while column in taken:
                column += 1
            nested = cell.xpath(".//table[count(ancestor::table) = $n]", n=depth + 1)
            inner = [row for each in nested for row in _rows(each, offset, depth + 1)]
            cells.append(Cell(column, _text(cell), tuple(inner)))
            width, height = _span(cell, "colspan"), _span(cell, "rowspan")
            if height > 1:
                reach |= dict.fromkeys(range(column, column + min(width, MOST_COLUMNS)), height - 1)
            column += width
        rows.append((cells, f"line {offset + row.sourceline}"))
    return plain_rows(rows)


def _span(cell: Any, name: str) -> int:
    digits = re.match(r"[0-9]{1,5}", cell.get(name, ""))
    return max(int(digits[0]), 1) if digits else 1


def _text(element: Any) -> str:
    text = re.sub(r"\0\s*", " ", "".join(_pieces(element)))
    return "\n".join(
        plain_text(" ".join(line.split())) for line in text.split("\n") if line.strip()
    )


def _pieces(element: Any) -> Iterator[str]:
    """A null stands after a list's marker, which keeps it on the line of its item's text."""
    yield _flowed(element.text)
    number = _span(element, "start")
    for child in element:
        if child.tag != "table":
            edge = "\n" if re.fullmatch(_BLOCKS, str(child.tag)) else ""
            yield edge
            if child.tag == "li":
                yield f"{number}.\0" if element.tag == "ol" else "-\0"
                number += 1
            yield from _pieces(child)
            yield edge
        yield _flowed(child.tail)


def _flowed(text: str | None) -> str:
    """A line break is a space, except before the marker of a list typed in Markdown."""
    return re.sub(r"\n(?![ \t]*+(?:\d+[.)]|[-*+])\s)", " ", text or "")
