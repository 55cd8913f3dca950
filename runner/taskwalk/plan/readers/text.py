"""Reads plain text: a step a line."""

from taskwalk.plan.declared import Declared
from taskwalk.plan.files import decode
from taskwalk.plan.front_matter import split_front_matter
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.documents.document import document_cases, document_phrases
from taskwalk.plan.readers.documents.lines import (
    Line,
    check_length,
    check_stretch,
    is_rule,
    joined,
    label_of,
    plain_line,
    with_plain_spaces,
)
from taskwalk.plan.readers.documents.typed_tables import aligned_at, tabbed_at, table_at
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.reading import Reading

_WRAPPED_AT = 60


def read_cases(data: bytes, reading: Reading) -> list[Case]:
    return document_cases(*_lines(data), reading, step_a_line=True)


def read_phrases(data: bytes) -> list[Case]:
    return document_phrases(*_lines(data), step_a_line=True)


def _lines(data: bytes) -> tuple[Declared, list[Line]]:
    declared, text = split_front_matter(decode(data))
    check_length(text.count("\n"))
    source = with_plain_spaces(text).split("\n")
    lines: list[Line] = []
    gap, end = False, 0
    for index, raw in enumerate(source):
        if index < end:
            continue
        place = f"line {index + 1}"
        if not raw.strip() or is_rule(raw):
            if raw.strip() and lines and not gap:
                lines[-1] = _underlined(lines[-1], raw.strip(), first=len(lines) == 1)
            gap = True
            continue
        if (
            table := table_at(source, index)
            or tabbed_at(source, index)
            or aligned_at(source, index)
        ):
            rows, end = table
            indent = len(raw) - len(raw.lstrip())
            lines.append(Line("", place, "table", indent, gap=True, rows=tuple(rows)))
        else:
            line = plain_line(raw, place, gap=gap)
            if lines and not gap and _wraps(lines[-1], line, source[index - 1]):
                lines[-1] = joined(lines[-1], line)
            else:
                lines.append(line)
                check_stretch(lines)
        gap = False
    return declared, lines


def _underlined(line: Line, rule: str, *, first: bool) -> Line:
    if first and line.kind == "text" and rule.startswith("="):
        return Line(line.text, line.place, "heading", 1)
    return line._replace(strong=line.gap and line.kind == "text")


def _wraps(before: Line, line: Line, raw_before: str) -> bool:
    """Each line is a step, so it takes both the layout and the words to join two."""
    if line.kind != "text" or before.kind not in ("item", "text"):
        return False
    earlier, own = label_of(before), label_of(line)
    if (own and own.role) or (earlier and not earlier.value):
        return False
    hangs = line.depth > before.depth and bool(earlier and earlier.role)
    marked = before.kind == "item" or bool(earlier and earlier.role)
    at_margin = marked and len(raw_before) >= _WRAPPED_AT
    broken_off = marked and line.text[:1].islower() and wording.continues(before.text, "")
    return (hangs or at_margin or broken_off) and wording.continues(before.text, line.text)
