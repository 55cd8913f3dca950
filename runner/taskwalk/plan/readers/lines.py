"""The lines of a document, as text, Markdown and PDF all give them."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers.case import check_passage
from taskwalk.plan.readers.columns import Row
from taskwalk.plan.readers.labels import Role, label_role
from taskwalk.plan.readers.wording import continues, is_action, is_check, is_claim, split_marker

_HEADING = re.compile(r"(#{1,6})\s+(.*)")
_LABEL = re.compile(r"([^\W\d][\w ()/#-]{0,40}?)\s*(?:[:：](?!//)\s*(.*))?", re.DOTALL)
_DASHED = re.compile(r"(expected(?: results?)?)\s+[-–—=]>?\s+(.*)", re.IGNORECASE | re.DOTALL)
_RULE = re.compile(r"(?:[-=_*–—~]\s*+){3,}")


@dataclass(frozen=True)
class Line:
    text: str
    place: str
    kind: Literal["heading", "item", "text", "table"] = "text"
    depth: int = 0
    """A heading's level; for other lines, any measure of how far they are indented."""
    number: int | None = None
    gap: bool = False
    """Whether a blank line comes before it."""
    rows: tuple[Row, ...] = ()


@dataclass(frozen=True)
class Label:
    name: str
    role: Role | None
    value: str


def plain_line(raw: str, place: str, *, gap: bool = False) -> Line:
    text = raw.strip()
    check_passage(text, place)
    if heading := _HEADING.fullmatch(text):
        return Line(heading[2].rstrip("# "), place, "heading", len(heading[1]), gap=gap)
    expanded = raw.expandtabs(4)
    indent = len(expanded) - len(expanded.lstrip())
    text, number, marked = split_marker(text)
    return Line(text, place, "item" if marked else "text", indent, number, gap)


def is_rule(raw: str) -> bool:
    return bool(_RULE.fullmatch(raw.strip()))


def label_of(line: Line) -> Label | None:
    """`Name: value`, `Name:`, or a well-known name alone on its line."""
    found = _DASHED.fullmatch(line.text) or _LABEL.fullmatch(line.text)
    if not found:
        return None
    role = label_role(found[1])
    if found[2] is None and line.kind != "heading":
        # Without a colon, "Cleanup" or "Verify" may be a step, or a team's phrase.
        sections = (Role.STEPS, Role.PRECONDITION, Role.OBJECTIVE, Role.DELIVERABLES)
        well_known = role in sections or found[1].lower().startswith(("expected", "test data"))
        if line.kind == "item" or not well_known:
            return None
    if found[2] is None and role is None:
        return None
    return Label(found[1], role, (found[2] or "").strip())


def wraps(before: Line, line: Line, *, full: bool) -> bool:
    """Whether `line` is the rest of `before`. `full` says that `before` reached the margin."""
    if line.kind != "text" or before.kind not in ("item", "text"):
        return False
    own, earlier = label_of(line), label_of(before)
    if earlier and earlier.role and not earlier.value:
        return False
    if own and own.role:
        # Wrapping can put any word first, but `Expected:` always starts something new.
        return own.role is not Role.EXPECTED and line.text[:1].islower() and full
    if not before.text or continues(before.text, line.text):
        return True
    if own or is_action(line.text) or is_check(line.text):
        return full and line.text[:1].islower()
    if full and not before.text.endswith((".", "!", "?")):
        return True
    return before.kind == "item" and not is_claim(line.text)


def joined(before: Line, line: Line) -> Line:
    check_passage(before.text, before.place)
    return replace(before, text=f"{before.text} {line.text}".strip())


def check_length(text: str) -> None:
    if text.count("\n") > limits.DOCUMENT_LINES:
        raise UnreadableFile(
            f"the file is over the limits of {limits.STEPS:,} steps a case and "
            f"{limits.DOCUMENT_LINES:,} lines a document. Split it."
        )
