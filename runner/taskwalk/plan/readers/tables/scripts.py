"""Reads a cell that holds Given, When and Then lines."""

import re

from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import Item
from taskwalk.plan.readers.prose.keywords import KEYWORD, in_english, spelt

_KEYWORD = re.compile(r"(given|when|then|and|but)\s+", re.IGNORECASE)
_HEADING = re.compile(r"(?:feature|scenario(?: outline)?|background):|[@#]", re.IGNORECASE)
_LINE = r"^(?:\d{1,3}\. )?[ \t]*"
_START = re.compile(rf"{_LINE}(?:{spelt('given', 'when')}|given|when) ", re.MULTILINE)
_THEN = re.compile(rf"{_LINE}(?:{spelt('then')}|(?i:then|and)) ", re.MULTILINE)


def is_script(cell: str) -> bool:
    starts = _START.match(cell) or (_HEADING.match(cell) and _START.search(cell))
    return bool(starts and _THEN.search(cell))


def script_items(cell: str) -> tuple[list[Item], list[dict[str, str]]]:
    """The steps, of which a "Then" only expects, and the rows of its examples."""
    items: list[Item] = []
    table: list[list[str]] | None = None
    checking = False
    for raw in wording.split_lines(cell):
        line, number, _ = wording.split_marker(raw)
        if found := _KEYWORD.match(line) or KEYWORD.match(line):
            keyword, text = in_english(found[1]), line[found.end() :]
            checking = keyword == "then" or (checking and keyword in ("and", "but"))
            claims = checking and not wording.is_action(text)
            items.append(Item([], number, [text]) if claims else Item([text], number))
        elif line.lower() == "examples:" and table is None:
            table = []
        elif table is not None and line.startswith("|"):
            table.append([value.strip() for value in line.strip("|").split("|")])
        elif not _HEADING.match(line):
            if not items:
                items.append(Item([]))
            (items[-1].expected or items[-1].lines).append(line)
    return items, [dict(zip(table[0], row, strict=False)) for row in table[1:]] if table else []
