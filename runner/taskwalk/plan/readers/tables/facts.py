"""Reads the rows around a table: a case's title, and facts such as `Precondition | A cart`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from taskwalk.plan.readers.prose.labels import Role, field_meaning, known_meaning, role_of
from taskwalk.plan.readers.tables.columns import Row, is_number

_COLON = re.compile(r"([^:：\n]{1,60})[:：](?![/:])\s*(.*)", re.DOTALL)
_CASE = (
    r"test ?case|scenario|test|case|testfall|cas de test|caso de (?:prueba|teste)|тест-кейс|"
    r"(?:测试)?用例"
)
_NAMED = re.compile(
    rf"(?:(?i:{_CASE})[ #№]*(?:(?i:id|no|nr)\.?:? *)?(?P<number>\d[\d.]*(?<!\.))(?![\w-])"
    rf"|(?:(?i:{_CASE}):? *)?\[?(?P<id>(?:(?i:tc|ts|ct|cp|tf)|[A-ZА-Я]{{2,10}}[_-])"
    r"(?:[_-]?[A-Za-z]+[_-]){0,4}"
    r"[ _#-]?[A-Z]?\d+(?:[._-][A-Za-z\d]+)*)\]?(?!\w))[\s:：.|–—-]*(?P<title>.*)",
    re.DOTALL,
)
_LISTS = (Role.PRECONDITION, Role.DATA)


@dataclass(frozen=True)
class Fact:
    name: str
    """Empty for a text with no label."""
    meaning: str
    text: str
    place: str

    @property
    def role(self) -> Role | None:
        return role_of(self.meaning)


def id_and_title(text: str) -> tuple[str, str]:
    """The parts of "TC-1: Log in" or "Test case 1 - Log in". The id may be empty."""
    found = _NAMED.fullmatch(text)
    id, title = (found["id"] or found["number"], found["title"]) if found else ("", text)
    return id, " ".join(title.split())


def label_of(text: str) -> str:
    """The meaning of a cell that is a label, or starts with one and a colon."""
    found = _COLON.match(text)
    return field_meaning(found[1].strip() if found else text)


def facts_of(rows: Sequence[Row]) -> list[Fact]:
    """A label's value follows its colon, or stands to its right, or is listed below it."""
    facts: list[Fact] = []
    above: dict[int, str] = {}
    for row in rows:
        cells = row.filled()
        # "ID | Title | Priority" heads the next row, and "Status | Pass" is a pair.
        heads = len(cells) > 2 and all(known_meaning(text) for _, text in cells)
        if heads or (row.after_gap and not is_number(cells[0][1])):
            above = {}
        while cells:
            (index, text), after = cells[0], cells[1][1] if len(cells) > 1 else ""
            name, value = found.groups() if (found := _COLON.fullmatch(text)) else (text, "")
            name = " ".join(name.split())
            meaning, used = field_meaning(name), 1
            numbers = role_of(meaning) is Role.NUMBER
            lone = len(cells) == len(row.filled()) == 1
            if index in above and not (meaning and (value or after) and len(above) == 1):
                name, value = above[index], text
                meaning = field_meaning(name)
            elif (heads and meaning) or (role_of(meaning) in _LISTS and not value and not after):
                above |= {} if numbers else {index: name}
                value = ""
            elif not value and after and (meaning or found or _is_a_name(text, row)):
                if len(cells) % 2 == 0 or not known_meaning(after):
                    value, used = after, 2
                above.pop(index, None)
            elif (lone and not value) or not (meaning or (found and _is_a_name(name, row))):
                name, meaning, value = "", "", "" if above and is_number(text) else text
            if value:
                facts.append(Fact(name, meaning, value, row.place_of(cells[used - 1][0])))
            cells = cells[used:]
    return facts


def _is_a_name(text: str, row: Row) -> bool:
    worded = bool(re.fullmatch(r"[^\W\d]+(?:[ -][^\W\d]+){0,2}", text))
    return worded and len(row.filled()) <= 2
