"""Moves expected results that are listed below all the steps to the steps that they name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.documents.lines import Line
from taskwalk.plan.readers.prose import wording

_NAMED = re.compile(r"(?:after|at|in|on|for) step (\d{1,5})\s*[:,–—-]\s*", re.IGNORECASE)


def pair_results(case: Case, steps: Sequence[tuple[int, int]], results: Sequence[Line]) -> None:
    """`steps` holds each main step's number in the document, and its index in the case."""
    numbers = [number for number, _ in steps]
    if not results or len(set(numbers)) < max(len(numbers), 2):
        return
    while results and results[0].number is None and not _NAMED.match(results[0].text):
        results = results[1:]
    groups, closing = _groups(results)
    if not groups:
        return
    given = [number for number, _ in groups]
    # "1., 2." below five steps only counts the results. "2., 5." can only name steps.
    named = results[0].cites or _NAMED.match(results[0].text)
    counted = given == list(range(1, len(given) + 1)) and not named
    known = set(given) <= set(numbers) and given == sorted(set(given))
    if not known or (counted and given != numbers):
        return
    last = case.last_main_step()
    listed = "\n".join(line.text for line in results if not wording.is_placeholder(line.text))
    if not case.steps[last].expected.endswith(listed):
        return
    rest = case.steps[last].expected.removesuffix(listed).strip()
    case.steps[last] = replace(case.steps[last], expected=rest)
    # A result follows its step's sub-steps.
    ends = dict(zip(numbers, [*(index - 1 for _, index in steps[1:]), last], strict=True))
    for number, lines in groups:
        for line in lines:
            case.expect(line.text, line.place, ends[number])
    for line in closing:
        case.expect(line.text, line.place, last)


def _groups(results: Sequence[Line]) -> tuple[list[tuple[int, list[Line]]], Sequence[Line]]:
    """Each numbered result, with the lines that hang below it. Then any that are the case's."""
    groups: list[tuple[int, list[Line]]] = []
    last_numbered = max((i for i, line in enumerate(results) if line.number is not None), default=0)
    for index, line in enumerate(results):
        named = _NAMED.match(line.text)
        if groups and line.depth > groups[-1][1][0].depth:
            groups[-1][1].append(line)
        elif named:
            groups.append((int(named[1]), [line._replace(text=line.text[named.end() :])]))
        elif line.number is not None:
            groups.append((line.number, [line]))
        elif index < last_numbered:
            groups[-1][1].append(line)
        else:
            return groups, results[index:]
    return groups, ()
