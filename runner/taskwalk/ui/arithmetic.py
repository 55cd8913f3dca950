"""Works out sums that the grammar has read: + - * / and brackets, on exact decimals."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

OPERATORS = ("+", "-", "*", "/", "(", ")")


def work_out(terms: Sequence[Decimal | str]) -> Decimal:
    """Raises `ArithmeticError` for a division by zero, or terms that are no sum."""
    rest = _Terms(terms)
    value = _sum(rest)
    if rest.next != "":
        raise ArithmeticError
    return value


class _Terms:
    def __init__(self, terms: Sequence[Decimal | str]) -> None:
        self._rest: Iterator[Decimal | str] = iter(terms)
        self.next: Decimal | str = next(self._rest, "")

    def take(self) -> Decimal | str:
        taken, self.next = self.next, next(self._rest, "")
        return taken


def _sum(terms: _Terms) -> Decimal:
    value = _product(terms)
    while terms.next in ("+", "-"):
        value = value + _product(terms) if terms.take() == "+" else value - _product(terms)
    return value


def _product(terms: _Terms) -> Decimal:
    value = _factor(terms)
    while terms.next in ("*", "/"):
        value = value * _factor(terms) if terms.take() == "*" else value / _factor(terms)
    return value


def _factor(terms: _Terms) -> Decimal:
    term = terms.take()
    if isinstance(term, Decimal):
        return term
    if term != "(":
        raise ArithmeticError
    value = _sum(terms)
    if terms.take() != ")":
        raise ArithmeticError
    return value
