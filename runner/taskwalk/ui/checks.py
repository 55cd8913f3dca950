"""Claims that a snapshot makes true or false."""

from dataclasses import dataclass, field
from typing import Literal

from taskwalk.ui.target import Target, quote

Relation = Literal[
    "contains", "is", "starts with", "ends with", "matches",
    "greater than", "less than", "at least", "at most",
]  # fmt: skip
StateName = Literal[
    "enabled", "checked", "selected", "empty", "focused", "masked", "expanded", "required",
    "read-only",
]  # fmt: skip
_OPPOSITES = {"enabled": "disabled", "checked": "unchecked", "expanded": "collapsed"}


def state_word(state: StateName, so: bool) -> str:
    return state if so else _OPPOSITES.get(state, f"not {state}")


@dataclass(frozen=True)
class Shown:
    text: str
    negated: bool = False
    is_pattern: bool = False
    message: Literal["", "is", "contains"] = ""
    """Where the text must be a message, or a part of one, rather than anywhere."""
    in_view: bool = field(default=False, compare=False)
    """The runner scrolls through the lists itself, so only what is in view is asked about."""


@dataclass(frozen=True)
class Present:
    target: Target
    negated: bool = False
    in_view: bool = field(default=False, compare=False)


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
    of_page: bool = False
    """Whether the tester said whose. Otherwise it may be a field or a label called Title."""


@dataclass(frozen=True)
class OnPage:
    name: str
    negated: bool = False


@dataclass(frozen=True)
class NewTab:
    """The last action opened a tab of the browser."""

    negated: bool = False


@dataclass(frozen=True)
class Downloaded:
    name: str
    negated: bool = False


@dataclass(frozen=True)
class Running:
    name: str = ""
    """Empty for the app under test."""
    negated: bool = False


@dataclass(frozen=True)
class WindowOpen:
    name: str
    negated: bool = False


@dataclass(frozen=True)
class Reported:
    """The task has put this finding, or a "screenshot", into its report."""

    name: str
    negated: bool = False


@dataclass(frozen=True)
class Series:
    """A value for each row: a table's column, or the items of a list."""

    target: Target | None = None
    column: str = ""

    def __str__(self) -> str:
        if not self.column:
            return str(self.target)
        return f"the {quote(self.column)} column" + (f" of {self.target}" if self.target else "")


@dataclass(frozen=True)
class Every:
    """Negated, it says that no row does."""

    series: Series
    relation: Relation
    value: str
    negated: bool = False


@dataclass(frozen=True)
class EveryState:
    target: Target
    state: StateName
    negated: bool = False


@dataclass(frozen=True)
class Sorted:
    series: Series
    descending: bool = False
    by_amount: bool = False
    """By the amount of money in each item, rather than by its text."""


@dataclass(frozen=True)
class Before:
    """One text comes before another, in reading order."""

    text: str
    other: str


@dataclass(frozen=True)
class Size:
    """The number of items in a list or a table."""

    target: Target

    def __str__(self) -> str:
        return f"the number of items in {self.target}"


@dataclass(frozen=True)
class Sum:
    series: Series

    def __str__(self) -> str:
        return f"the sum of {self.series}"


@dataclass(frozen=True)
class NumberIn:
    """The number that stands for the one `{number}` of a pattern, such as `out of {number}`."""

    pattern: str

    def __str__(self) -> str:
        return f"the number in {quote(self.pattern)}"


Quantity = Target | Size | Sum | NumberIn


@dataclass(frozen=True)
class Amount:
    subject: Quantity
    relation: Relation
    terms: tuple[Quantity | str, ...]
    """Arithmetic: a text is a number, a variable, an operator or a bracket."""


Check = (
    Shown | Present | Value | Count | State | Address | Title | OnPage | Downloaded | Reported
    | Every | EveryState | Sorted | Before | Amount | Running | WindowOpen | NewTab
)  # fmt: skip
OverRows = Count | Every | EveryState | Sorted | Before | Amount


def claims_absence(check: Check) -> bool:
    """Whether a screen that has not finished drawing could make the check true by accident."""
    match check:
        case Count(relation=relation):
            return relation not in ("greater than", "at least")
        case Every() | EveryState() | Sorted() | Before() | Amount():
            return True
        case State(state=state, negated=negated):
            return state == "empty" and not negated
        case Value(relation="less than" | "at most") | Value(value=""):
            return True
    return check.negated
