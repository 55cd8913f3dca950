"""Sorts a cell that has labels of its own: "Precondition:", "Steps:", "Actual result:"."""

import re
from typing import NamedTuple

from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import cell_items
from taskwalk.plan.readers.prose.inline_results import ACTUAL, cut
from taskwalk.plan.readers.prose.labels import Role, known_meaning, role_of

_LABEL = re.compile(r"【?([^\W\d][\w -]{0,30}?)(?: ?[:：】]\s*(.*))?", re.DOTALL)
_EXPECTED = ("expected", "expected result")


class Sorted(NamedTuple):
    text: str
    """Without the parts below, and without a label that only repeats the column's name."""
    preconditions: list[str]
    has_actual: bool


def sort_cell(cell: str, *, of_steps: bool) -> Sorted:
    if ":" not in cell and "\n" not in cell and "：" not in cell:
        return Sorted(cell, [], False)
    lines = wording.split_lines(cell)
    labels = list(map(_label, lines))
    meanings = [meaning for meaning, _ in labels]
    # With no "Expected:" beside it, "Actual: 5" or "Last result: 5" may be on the screen.
    contrasted = any(meaning in _EXPECTED for meaning in meanings)
    steps_at = meanings.index("step") if of_steps and "step" in meanings else None
    kept: list[str] = []
    preconditions: list[str] = []
    actual: list[str] = []
    into, number = kept, 0
    for index, (line, (meaning, rest)) in enumerate(zip(lines, labels, strict=True)):
        role, own = role_of(meaning), _number(line)
        if role is Role.ACTUAL and (contrasted or (kept and _surely_actual(line))):
            into = actual
        elif role is Role.PRECONDITION and of_steps and not kept and index + 1 < len(lines):
            into, line = preconditions, rest
        elif index == steps_at and not kept:
            into, line = kept, rest
        elif meaning in _EXPECTED:
            into, line = kept, f"Expected: {rest}" if of_steps else rest
        elif into is preconditions and steps_at is None:
            into = kept if preconditions and (own == 1 or wording.is_action(line)) else into
        elif into is actual and (own == number + 1 > 1 or wording.is_doing(line)):
            into = kept
        if into is kept:
            number = own or number
            before, seen = cut(ACTUAL, line)
            if seen and (contrasted or _surely_actual(line)):
                line = before
                actual.append(seen)
        if line:
            into.append(line)
    if kept == lines or not (kept or actual):
        return Sorted(cell, [], False)
    return Sorted("\n".join(kept), preconditions, bool(actual))


def _label(line: str) -> tuple[str, str]:
    found = _LABEL.fullmatch(line)
    meaning = known_meaning(found[1]) if found else ""
    if not found or not meaning:
        return "", line
    # A word alone may be a step, or a value to look for.
    if found[2] is None and " " not in line and line.casefold() not in ("steps", "preconditions"):
        return "", line
    return meaning, found[2] or ""


def _surely_actual(line: str) -> bool:
    return bool(ACTUAL.search(f" {line}")) and "actual:" not in line.casefold()


def _number(line: str) -> int:
    items = cell_items(line[:200])
    return (items[0].number or 0) if items else 0
