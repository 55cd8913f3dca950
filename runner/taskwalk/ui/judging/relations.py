"""Compares what the screen shows with what a check expects."""

import operator
from collections.abc import Callable
from decimal import Decimal

from taskwalk.ui import text
from taskwalk.ui.checks import Relation

_TEXTUAL: dict[Relation, tuple[str, Callable[[str, str], bool]]] = {
    "contains": ("show", lambda a, b: text.contains(a, b) or text.writes_amount(a, b)),
    "is": ("be", text.same),
    "starts with": ("start with", text.starts_with),
    "ends with": ("end with", text.ends_with),
    "matches": ("match", text.matches),
}
_NUMERIC: dict[Relation, Callable[[Decimal, Decimal], bool]] = {
    "greater than": operator.gt,
    "less than": operator.lt,
    "at least": operator.ge,
    "at most": operator.le,
}


def relates(shown: str, relation: Relation, expected: str) -> bool | None:
    """None where there is not one clear answer."""
    if relation == "is" and not text.same(shown, expected) and text.nearly_same(shown, expected):
        return None
    if relation in _TEXTUAL:
        return _TEXTUAL[relation][1](shown, expected)
    if text.exceeds(shown, expected):
        return relation in ("greater than", "at least")
    left, right = text.numbers(shown), text.numbers(expected)
    if len(left) != 1 or len(right) != 1 or not text.in_one_unit(shown, expected):
        return None
    answers = {_NUMERIC[relation](one, other) for one in left[0] for other in right[0]}
    return answers.pop() if len(answers) == 1 else None


def compare(shown: Decimal, relation: Relation, expected: Decimal) -> bool:
    return _NUMERIC.get(relation, operator.eq)(shown, expected)


def expectation(relation: Relation, expected: str, negated: bool) -> str:
    """Such as `not to show "Paid"`."""
    verb = _TEXTUAL[relation][0] if relation in _TEXTUAL else f"be {relation}"
    return f'{"not " if negated else ""}to {verb} "{expected}"'
