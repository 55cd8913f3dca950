"""Claims that a snapshot makes true or false."""

from dataclasses import dataclass
from typing import Literal

from taskwalk.ui.target import Target

Relation = Literal[
    "contains", "is", "starts with", "ends with", "greater than", "less than", "at least", "at most"
]
StateName = Literal[
    "enabled", "checked", "selected", "empty", "focused", "masked", "expanded", "required",
    "read-only",
]  # fmt: skip


@dataclass(frozen=True)
class Shown:
    text: str
    negated: bool = False


@dataclass(frozen=True)
class Present:
    target: Target
    negated: bool = False


@dataclass(frozen=True)
class Value:
    target: Target
    relation: Relation
    value: str
    negated: bool = False


@dataclass(frozen=True)
class Count:
    """How many items or rows a list or a table has."""

    target: Target
    relation: Relation
    number: str


@dataclass(frozen=True)
class State:
    target: Target
    state: StateName
    negated: bool = False


@dataclass(frozen=True)
class Address:
    relation: Relation
    value: str
    negated: bool = False


@dataclass(frozen=True)
class Title:
    relation: Relation
    value: str
    negated: bool = False


@dataclass(frozen=True)
class OnPage:
    name: str
    negated: bool = False


@dataclass(frozen=True)
class Downloaded:
    name: str
    negated: bool = False


Check = Shown | Present | Value | Count | State | Address | Title | OnPage | Downloaded


def claims_absence(check: Check) -> bool:
    """Whether a screen that has not finished drawing could make the check true by accident."""
    match check:
        case Count(relation=relation):
            return relation not in ("greater than", "at least")
        case State(state=state, negated=negated):
            return state == "empty" and not negated
        case Value(relation="less than" | "at most") | Value(value=""):
            return True
    return check.negated
