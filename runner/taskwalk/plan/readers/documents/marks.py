"""Knows a case's id where it stands in a heading: "TC-7: Pay", "Test case 2", "Pay (CART-12)"."""

import re
from typing import NamedTuple

_WORDS = (
    r"test[ _-]?(?:case|scenario|script)|test|case|scenario|script|testfall|szenario|cas de test|"
    r"scénario|caso(?: de (?:prueba|teste))?|escenario|cenário|тест[ -]?кейс|тест|сценарий|"
    r"(?:测试)?用例"
)
_NUMBER = r"\d{1,9}(?:[._-]\d{1,9}){0,5}[a-z]?"
_CODE = rf"(?-i:[A-Z][A-Z0-9]{{0,15}}(?:[-_][A-Za-z0-9]{{1,20}}){{0,5}}?[-_]?[A-Z]?){_NUMBER}"
_END = r"(?![^\W\u4e00-\u9fff]|-\w)[\])]?[\s.:：|)–—-]*"
_LEAD = r"[^\w\"'“`]{0,4}(?:\d{1,4}(?:\.\d{1,4}){0,4}[.)]?\s+)?"
_WORDED = re.compile(
    rf"{_LEAD}(?P<word>(?:{_WORDS})(?: id| no\.?)?[\s_#№:-]{{0,4}})"
    rf"(?:(?P<code>{_CODE})|(?P<number>{_NUMBER})){_END}",
    re.IGNORECASE,
)
_CODED = re.compile(rf"{_LEAD}(?P<code>t[cs][ #_-]{{0,3}}{_NUMBER}|{_CODE}){_END}", re.IGNORECASE)
_TRAILING = re.compile(rf"\s[(\[](?P<code>{_CODE})[)\]]$")
_DIGIT = re.compile(r"\d")


class Mark(NamedTuple):
    id: str
    title: str
    sure: bool
    """Whether it says that it is a test. "INV-7" may as well be an invoice."""


def case_mark(text: str) -> Mark | None:
    if len(text) > 300 or not _DIGIT.search(text):
        return None
    if found := _WORDED.match(text):
        joined = found["word"].isalpha() or found["word"][-1] in "_-"
        number = f"{found['word'] if joined else ''}{found['number']}"
        return Mark(found["code"] or number, text[found.end() :], True)
    if found := _CODED.match(text):
        title = text[found.end() :]
    elif text[-1] in ")]" and (found := _TRAILING.search(text)):
        title = text[: found.start()]
    else:
        return None
    code = found["code"]
    return Mark(code, title, bool(re.match(r"(?:\w*[-_])?tc(?![a-z])", code, re.IGNORECASE)))


def family(id: str) -> str:
    """What the ids of one document's cases have in common."""
    return re.split(r"[\W\d_]", id.casefold(), maxsplit=1)[0]


def same_id(id: str) -> str:
    """An id without the ways in which two mentions of it may differ."""
    return re.sub(r"[\s_#-]", "", id.casefold()).rstrip(".")
