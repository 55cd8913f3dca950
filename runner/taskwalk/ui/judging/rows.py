"""Judges claims about how many rows there are, about every row, and about sums."""

import re
from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

from taskwalk.ui import checks as c
from taskwalk.ui.arithmetic import OPERATORS, work_out
from taskwalk.ui.checks import state_word
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.columns import body_of, tables_titled, title_of
from taskwalk.ui.finding.contents import Reading, in_force, whole
from taskwalk.ui.finding.describe import describe, list_some
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.finding.labelled import column
from taskwalk.ui.finding.read import read
from taskwalk.ui.judging.agreement import agree
from taskwalk.ui.judging.denials import denies
from taskwalk.ui.judging.ordering import Keys, one_number, orders
from taskwalk.ui.judging.relations import compare, expectation, relates
from taskwalk.ui.judging.states import state_of
from taskwalk.ui.judging.unread import absent
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import matching
from taskwalk.ui.verdict import Unsettled, Verdict, not_there, unclear

_MONEY = re.compile(r"-?[$€£¥₹] ?-?\d[\d.,]*\d?|-?\d[\d.,]* ?(?:[$€£¥₹]|[A-Z]{3}\b)")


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


def judge_count(check: c.Count, snapshot: Snapshot) -> Verdict:
    found = find(check.target, snapshot, "hold")
    if not found.nodes:
        return not_there(found.missing or check.target)

    def count(node: Node) -> Verdict:
        items = layout.items_of(node, snapshot)
        if items is None:
            return Verdict(None, why=f"it is not clear what to count in {check.target}")
        unit = "row" if node.role in layout.TABLES else "item"
        observed = f"{len(items)} {unit}{'' if len(items) == 1 else 's'}"
        holds = relates(str(len(items)), check.relation, check.number)
        enough = holds and not c.claims_absence(check)
        if not enough and (partial := absent(observed, node, snapshot)).holds is None:
            return partial
        bound = "" if check.relation == "is" else f"{check.relation.replace('greater', 'more')} "
        wanted = f"{bound}{check.number} {unit}{'' if check.number == '1' else 's'}"
        why = f"expected {check.target} to have {wanted}, but it has {len(items)}"
        return Verdict(holds, observed, why, (node,))

    return agree(check.target, [count(node) for node in found.nodes], snapshot)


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
        raise unclear(f"the rows of {series} can't be made out")
    if len(fitting) > 1:
        raise unclear(f"several things fit {series}: {list_some(dict(fitting), snapshot)}")
    if (partial := absent("", fitting[0][0], snapshot)).holds is None:
        raise Unsettled(partial)
    return fitting[0][0], list(map(in_force, fitting[0][1]))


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
            raise unclear(f'"{reading.observed}" is not one clear number to compare')
        if holds and not check.negated and denies(reading.node.lines, check.value):
            raise unclear(f'one row shows "{reading.observed}", which may say the opposite')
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
            raise unclear(f"{describe(node, snapshot)} doesn't say whether it is {check.state}")
        if so == check.negated:
            seen = f"{describe(node, snapshot)} is {state_word(check.state, so)}"
            return Verdict(False, f"{seen}.", f"expected each to be {wanted}, but {seen}", (node,))
    verdict = absent(f"All {len(found.nodes)} are {wanted}.", snapshot.root, snapshot)
    return Verdict(verdict.holds, verdict.observed, verdict.why, found.nodes[:12])


def _sorted(check: c.Sorted, snapshot: Snapshot) -> Verdict:
    node, readings = _series(check.series, snapshot)
    texts = [_money(one.value) if check.by_amount else one.value for one in readings]
    breaks = [_first_break(keys, check.descending) for keys in orders(texts, str(check.series))]
    if len({place is None for place in breaks}) > 1:
        raise unclear(f'the order of values such as "{texts[0]}" depends on the country')
    if (place := breaks[0]) is None:
        return Verdict(True, " · ".join(texts), nodes=(node,))
    why = (
        f"expected {check.series} to be in {'descending' if check.descending else 'ascending'} "
        f'order, but "{texts[place]}" comes before "{texts[place + 1]}"'
    )
    return Verdict(False, " · ".join(texts), why, (readings[place + 1].node,))


def _first_break(keys: Keys, descending: bool) -> int | None:
    """The place of the first value that the next should have come before."""
    for (place, one), (_, other) in pairwise(keys.items()):
        if other > one if descending else one > other:
            return place
    return None


def _money(text: str) -> str:
    amounts = _MONEY.findall(text)
    if len(amounts) != 1:
        raise unclear(f'"{text}" doesn\'t hold exactly one amount of money')
    return str(amounts[0]).rstrip(".,")


def quantity(what: c.Quantity, snapshot: Snapshot) -> tuple[Decimal, str, Node]:
    """The number, how the screen shows it, and where. Raises `Unsettled`."""
    if isinstance(what, Target):
        found, readings = read(what, snapshot)
        if not readings:
            raise Unsettled(not_there(found.missing or what))
        if len({one_number(reading.value) for reading in readings}) > 1:
            raise unclear(f"several things fit {what}: {_listed(readings[:4])}")
        return one_number(readings[0].value), readings[0].observed, readings[0].node
    if isinstance(what, c.NumberIn):
        return _number_in(what, snapshot)
    if isinstance(what, c.Size):
        node, readings = _series(c.Series(what.target), snapshot)
        return Decimal(len(readings)), f"{len(readings)} items", node
    node, readings = _series(what.series, snapshot)
    texts = [one.value if what.series.column else _money(one.value) for one in readings]
    return sum(map(one_number, texts), Decimal()), " + ".join(texts) or "No rows.", node


def _number_in(what: c.NumberIn, snapshot: Snapshot) -> tuple[Decimal, str, Node]:
    place = re.findall(r"\{(?:number|date|time|word|text)\}", what.pattern).index("{number}")
    lines = snapshot.root.lines
    found = {parts[place]: line for line in lines for parts in matching(line, what.pattern)}
    if not found:
        raise Unsettled(not_there(Target(what.pattern, "text")))
    if len(found) > 1:
        raise unclear(f"several texts fit {what}: {' · '.join(list(found.values())[:4])}")
    ((number, line),) = found.items()
    node = next(one for one in reversed(snapshot.nodes) if line in one.lines)
    return one_number(number), line, node


def _amount(check: c.Amount, snapshot: Snapshot) -> Verdict:
    shown, observed, node = quantity(check.subject, snapshot)
    nodes, terms = [node], list[Decimal | str]()
    for term in check.terms:
        if isinstance(term, str):
            terms.append(term if term in OPERATORS else one_number(term))
        else:
            value, _, where = quantity(term, snapshot)
            terms.append(value)
            nodes.append(where)
    if check.subject in check.terms:
        raise unclear(f"{check.subject} is compared with itself")
    try:
        expected = work_out(terms)
    except ArithmeticError:
        raise unclear("the arithmetic has no result") from None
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
