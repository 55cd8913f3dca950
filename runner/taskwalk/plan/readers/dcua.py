"""Reads droid-cua's scripts: an instruction a line."""

import re

from taskwalk.errors import UnreadableFile
from taskwalk.language.printer import sentence
from taskwalk.plan.files import decode
from taskwalk.plan.front_matter import split_front_matter
from taskwalk.plan.model import Step
from taskwalk.plan.readers.case import EMPTY, Case, check_passage
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.text import read_phrases
from taskwalk.ui.actions import Open

__all__ = ["read_cases", "read_phrases"]

_LINE = re.compile(r"\S[^\n]*")
_ASSERT = re.compile(r"assert(?:\s*:|\s|$)\s*(.*)", re.IGNORECASE)
_NAVIGATE = re.compile(r"navigate\s*:\s*(\S+)", re.IGNORECASE)


def read_cases(data: bytes, reading: Reading) -> list[Case]:
    declared, text = split_front_matter(decode(data))
    if not text.strip():
        raise UnreadableFile(EMPTY)
    reading.account.append("Read as a droid-cua script.")
    case = Case(platform="android", declared=declared)
    number, offset, exit = 1, 0, ""
    for found in _LINE.finditer(text):
        number, offset = number + text.count("\n", offset, found.start()), found.start()
        line, place = found[0].strip(), f"line {number}"
        check_passage(line, place)
        if line.startswith("//"):
            continue
        if exit:
            case.warnings.append(f'{place}: nothing runs after the "exit" on {exit}. Remove one.')
            break
        if line.lower() == "exit":
            exit = place
        else:
            case.add_step(_step(line, place))
    return [case]


def _step(line: str, place: str) -> Step:
    if claim := _ASSERT.fullmatch(line):
        if not claim[1]:
            raise UnreadableFile(f"{place}: the assertion is empty. Say what should be seen.")
        return Step(expected=claim[1], place=place)
    address = _NAVIGATE.fullmatch(line)
    return Step(sentence(Open(address[1].strip("\"'"))) if address else line, place=place)
