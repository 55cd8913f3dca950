"""Judges claims over every row, and arithmetic on what the screen shows."""

import re
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise
from typing import Any

from taskwalk.ui import checks as c
from taskwalk.ui.arithmetic import OPERATORS, work_out
from taskwalk.ui.checks import state_word
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.columns import body_of, tables_titled, title_of
from taskwalk.ui.finding.describe import describe, list_some
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.finding.read import Reading, column, read, whole
from taskwalk.ui.judging.relations import compare, expectation, relates
from taskwalk.ui.judging.states import state_of
from taskwalk.ui.judging.unread import absent
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import denies, matching, numbers, plain
from taskwalk.ui.verdict import Unsettled, Verdict, not_there

_MONEY = re.compile(r"-?[$€£¥₹] ?-?\d[\d.,]*\d?|-?\d[\d.,]* ?(?:[$€£¥₹]|[A-Z]{3}\b)")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def judge_rows(check: c.Every | c.EveryState | c.Sorted | c.Amount, snapshot: Snapshot) -> Verdict:
    try:
        match check:
            case c.Every():
                return _every(check, snapshot)
            case c.EveryState():
                return _every_state(check, snapshot)
            case c.Sorted():
                return _sorted(check, snapshot)
            case c.Amount():
                return _amount(check, snapshot)
    except Unsettled as unsettled:
        return unsettled.verdict


def _unclear(why: str) -> Unsettled:
    return Unsettled(Verdict(None, why=why))


def _series(series: c.Series, snapshot: Snapshot) -> tuple[Node, list[Reading]]:
    """The list or table, and a reading for each of its rows."""
    target = series.target or Target(kind="table")
    found = find(target, snapshot, "hold")
    tables = _with_column(series, found.nodes, snapshot) if series.column else []
    if not (found.nodes or tables):
        raise Unsettled(not_there(found.missing or target))
    if series.column:
        columns = ((table, column(series.column, table, snapshot)) for table in tables)
    else:
        lists = ((node, layout.items_of(node, snapshot)) for node in found.nodes)
        columns = ((n, i if i is None else [whole(one, snapshot) for one in i]) for n, i in lists)
    fitting = [(node, readings) for node, readings in columns if readings is not None]
    if not fitting:
        raise _unclear(f"the rows of {series} can't be made out")
    if len(fitting) > 1:
        raise _unclear(f"several things fit {series}: {list_some(dict(fitting), snapshot)}")
    if (partial := absent("", fitting[0][0], snapshot)).holds is None:
        raise Unsettled(partial)
    return fitting[0]


def _with_column(series: c.Series, scopes: tuple[Node, ...], snapshot: Snapshot) -> list[Node]:
    texts = layout.texts_that_fit(series.column, snapshot.root, snapshot)
    titled = {
        table: title
        for _, text in texts
        for table, title in tables_titled(text, snapshot)
        if fit(series.column, [title_of(title)]) < Fit.HINTED
    }
    inside = {node for scope in scopes for node in scope.walk()} if series.target else None
    tables = [one for one in titled if inside is None or one in inside or titled[one] in inside]
    # A header that is a table of its own has no rows, and is not a second table.
    filled = {titled[table] for table in tables if body_of(table, snapshot)}
    return [table for table in tables if titled[table] not in filled or body_of(table, snapshot)]


def _listed(readings: list[Reading]) -> str:
    return " · ".join(reading.observed for reading in readings) or "No rows."


def _every(check: c.Every, snapshot: Snapshot) -> Verdict:
    node, readings = _series(check.series, snapshot)
    wanted = expectation(check.relation, check.value, False)
    each = f"expected {'no' if check.negated else 'every'} row of {check.series} {wanted}"
    # Whatever is said of every row of an empty list is true, and proves nothing.
    if not readings and not check.negated:
        return Verdict(False, _listed(readings), f"{each}, but there are no rows", (node,))
    for reading in readings:
        holds = relates(reading.value, check.relation, check.value)
        if holds is None:
            raise _unclear(f'"{reading.observed}" is not one clear number to compare')
        if holds and not check.negated and denies(reading.node.lines, check.value):
            raise _unclear(f'one row shows "{reading.observed}", which may say the opposite')
        if holds == check.negated:
            why = f'{each}, but one shows "{reading.observed}"'
            return Verdict(False, _listed(readings), why, (reading.node,))
    return Verdict(True, _listed(readings), nodes=(node,))


def _every_state(check: c.EveryState, snapshot: Snapshot) -> Verdict:
    found = find(check.target, snapshot, "state")
    if not found.nodes:
        return not_there(found.missing or check.target)
    wanted = state_word(check.state, not check.negated)
    for node in found.nodes:
        so = state_of(node, check.state, snapshot)
        if so is None:
            raise _unclear(f"{describe(node, snapshot)} doesn't say whether it is {check.state}")
        if so == check.negated:
            seen = f"{describe(node, snapshot)} is {state_word(check.state, so)}"
            return Verdict(False, f"{seen}.", f"expected each to be {wanted}, but {seen}", (node,))
    verdict = absent(f"All {len(found.nodes)} are {wanted}.", snapshot.root, snapshot)
    return Verdict(verdict.holds, verdict.observed, verdict.why, found.nodes[:12])


def _sorted(check: c.Sorted, snapshot: Snapshot) -> Verdict:
    node, readings = _series(check.series, snapshot)
    texts = [_money(one.value) if check.by_amount else one.value for one in readings]
    if len(set(map(plain, texts))) < 2:
        raise _unclear(f"{check.series} has too few different values to show an order")
    way = "descending" if check.descending else "ascending"
    keys = _keys(texts)
    for place, (one, other) in enumerate(pairwise(keys)):
        if other > one if check.descending else one > other:
            why = (
                f"expected {check.series} to be in {way} order, but "
                f'"{texts[place]}" comes before "{texts[place + 1]}"'
            )
            return Verdict(False, " · ".join(texts), why, (readings[place + 1].node,))
    return Verdict(True, " · ".join(texts), nodes=(node,))


def _keys(texts: list[str]) -> list[tuple[Any, ...]]:
    if all(
        re.fullmatch(r"\D{0,4}[\d.,' ]+\D{0,6}", text) and len(numbers(text)) == 1 for text in texts
    ):
        return [(_number(text),) for text in texts]
    # Whether 01/02 comes before 02/01 depends on the country.
    if any(re.search(r"\d[./]\d\d?[./]\d", text) and not _ISO_DATE.search(text) for text in texts):
        raise _unclear(f'the order of dates such as "{texts[0]}" is not certain')
    split = (re.split(r"(\d+)", plain(text)) for text in texts)
    return [tuple(int(p) if n % 2 else p for n, p in enumerate(parts)) for parts in split]


def _money(text: str) -> str:
    amounts = _MONEY.findall(text)
    if len(amounts) != 1:
        raise _unclear(f'"{text}" doesn\'t hold exactly one amount of money')
    return str(amounts[0]).rstrip(".,")


def _number(text: str) -> Decimal:
    found = numbers(text)
    # Beside a dollar or a pound, a comma groups thousands.
    if len(found) == 1 and len(found[0]) > 1 and re.search("[$£]", text):
        found = numbers(text.replace(",", "")) if "," in text else found
    if len(found) != 1 or len(found[0]) != 1:
        raise _unclear(f'"{text}" is not one clear number')
    return next(iter(found[0]))


def quantity(what: c.Quantity, snapshot: Snapshot) -> tuple[Decimal, str, Node]:
    """The number, how the screen shows it, and where. Raises `Unsettled`."""
    if isinstance(what, Target):
        found, readings = read(what, snapshot)
        if not readings:
            raise Unsettled(not_there(found.missing or what))
        if len({_number(reading.value) for reading in readings}) > 1:
            raise _unclear(f"several things fit {what}: {_listed(readings[:4])}")
        return _number(readings[0].value), readings[0].observed, readings[0].node
    if isinstance(what, c.NumberIn):
        return _number_in(what, snapshot)
    if isinstance(what, c.Size):
        node, readings = _series(c.Series(what.target), snapshot)
        return Decimal(len(readings)), f"{len(readings)} items", node
    node, readings = _series(what.series, snapshot)
    texts = [one.value if what.series.column else _money(one.value) for one in readings]
    return sum(map(_number, texts), Decimal()), " + ".join(texts) or "No rows.", node


def _number_in(what: c.NumberIn, snapshot: Snapshot) -> tuple[Decimal, str, Node]:
    place = re.findall(r"\{(?:number|date|time|word|text)\}", what.pattern).index("{number}")
    lines = snapshot.root.lines
    found = {parts[place]: line for line in lines for parts in matching(line, what.pattern)}
    if not found:
        raise Unsettled(not_there(Target(what.pattern, "text")))
    if len(found) > 1:
        raise _unclear(f"several texts fit {what}: {' · '.join(list(found.values())[:4])}")
    ((number, line),) = found.items()
    node = next(one for one in reversed(snapshot.nodes) if line in one.lines)
    return _number(number), line, node


def _amount(check: c.Amount, snapshot: Snapshot) -> Verdict:
    shown, observed, node = quantity(check.subject, snapshot)
    nodes, terms = [node], list[Decimal | str]()
    for term in check.terms:
        if isinstance(term, str):
            terms.append(term if term in OPERATORS else _number(term))
        else:
            value, _, where = quantity(term, snapshot)
            terms.append(value)
            nodes.append(where)
    if check.subject in check.terms:
        raise _unclear(f"{check.subject} is compared with itself")
    try:
        expected = work_out(terms)
    except ArithmeticError:
        raise _unclear("the arithmetic has no result") from None
    # A share of a price is shown rounded, as far as the screen shows it.
    if {"*", "/"} & set(check.terms) and shown.as_tuple().exponent != 0:
        expected = expected.quantize(shown, ROUND_HALF_UP)
    sums = " ".join(map(str, terms))
    worked = f"{expected:f}" if len(terms) == 1 else f"{expected:f} ({sums})"
    why = f"expected {check.subject} to be {'' if check.relation == 'is' else check.relation + ' '}"
    holds = compare(shown, check.relation, expected)
    return Verdict(
        holds, f"{observed}, against {worked}", f"{why}{worked}, but it is {shown:f}", tuple(nodes)
    )
