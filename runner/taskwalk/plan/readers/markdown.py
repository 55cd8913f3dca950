"""Reads Markdown: lists hold the steps, and headings say what the rest is."""

from taskwalk.plan.declared import Declared
from taskwalk.plan.files import decode
from taskwalk.plan.front_matter import split_front_matter
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.documents.document import document_cases, document_phrases
from taskwalk.plan.readers.documents.lines import (
    Line,
)
from taskwalk.plan.readers.documents.markdown.blocks import markdown_lines, without_struck
from taskwalk.plan.readers.reading import Reading


def read_cases(data: bytes, reading: Reading) -> list[Case]:
    declared, lines, warnings = _lines(data)
    cases = document_cases(declared, lines, reading, step_a_line=False)
    cases[0].warnings += warnings
    return cases


def read_phrases(data: bytes) -> list[Case]:
    declared, lines, _ = _lines(data)
    return document_phrases(declared, lines, step_a_line=False)


def _lines(data: bytes) -> tuple[Declared, list[Line], list[str]]:
    declared, text = split_front_matter(decode(data))
    text, warnings = without_struck(text)
    return declared, markdown_lines(text), warnings
