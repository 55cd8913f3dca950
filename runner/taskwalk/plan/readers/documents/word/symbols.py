"""Turns what Word shows as characters, but doesn't store as text, into ordinary text."""

import re
import sys
from typing import Any

from lxml.etree import SubElement

from taskwalk.plan.readers.documents.word.styles import TEXT, W

UNKNOWN = "\ufffd"
"""Stands for what has no plain form, so that no check passes on the words around it."""

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_EMOJI = "{http://schemas.microsoft.com/office/word/2015/wordml/symex}"
# These fonts draw pictures in the places of letters. AutoCorrect makes Wingdings' arrows of "-->".
_FONTS = {
    "wingdings": {
        0xE0: "→",
        0xE8: "➔",
        0xF0: "⇒",
        0xDF: "←",
        0xE7: "←",
        0xF3: "⇔",
        0xFC: "✓",
        0xFB: "✗",
        0xFE: "☑",
        0xFD: "☒",
        0xA8: "☐",
        0x6F: "☐",
        0x4A: "☺",
        0x4C: "☹",
        0x6C: "•",
        0x9F: "•",
        0xA7: "•",
    },
    "symbol": {
        0xAE: "→",
        0xDE: "⇒",
        0xAC: "←",
        0xB7: "•",
        0xB0: "°",
        0x20: " ",
        0x2D: "-",
        0xB3: "≥",
        0xA3: "≤",
        0xB9: "≠",
        0xB1: "±",
        0xB4: "×",
        0xB8: "÷",
    },
}
_PRIVATE = 0xF000


def spell_out(body: Any) -> None:
    for each in list(body.iter(f"{W}sym", f"{_EMOJI}symEx")):
        each.text = _symbol(each) if each.tag == f"{W}sym" else _emoji(each)
        each.tag = TEXT
    for equation in list(body.iter(f"{MATH}oMath")):
        text = _equation(equation)
        equation.clear()
        equation.tag = f"{W}r"
        SubElement(equation, TEXT).text = text


def _code(digits: str) -> int:
    return int(digits, 16) if re.fullmatch("[0-9A-Fa-f]{1,8}", digits) else 0


def _symbol(symbol: Any) -> str:
    font, code = symbol.get(f"{W}font", "").lower(), _code(symbol.get(f"{W}char", ""))
    return _FONTS.get(font, {}).get(code & ~_PRIVATE, UNKNOWN)


def _emoji(emoji: Any) -> str:
    code = _code(emoji.get(f"{_EMOJI}char", ""))
    # One that is newer than this Python's Unicode doesn't count as printable.
    is_text = 0xFFFF < code <= sys.maxunicode or (code < 0xFFFF and chr(code).isprintable())
    return chr(code) if is_text else UNKNOWN


def _equation(equation: Any) -> str:
    """Only one that is a plain row of characters. Run together, a half would be "12"."""
    if any(each.tag != f"{MATH}r" and len(each) for each in equation):
        return UNKNOWN
    return "".join(each.text or "" for each in equation.iter(f"{MATH}t", TEXT))
