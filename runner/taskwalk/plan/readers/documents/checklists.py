"""Gives each item a heading of its own, in a list whose items are whole cases."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from taskwalk.plan.readers.documents.lines import Line, label_of
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.inline_results import action_and_result

_OF_CASES = re.compile(r"\b(?:test ?cases|scenarios)\W*$", re.IGNORECASE)
_NAMED = re.compile(r"([^:\"“`]{1,80}?)(?::| [-–—]) (.+)", re.DOTALL)
_BELOW_ALL_HEADINGS = 20


def with_listed_cases(lines: Sequence[Line]) -> Sequence[Line]:
    """Only for a document that is nothing but such lists and what heads them."""
    if not all(map(_is_plain, lines)):
        return lines
    result: list[Line] = []
    for is_list, group in groupby(lines, lambda line: line.kind == "item"):
        run = list(group)
        if not is_list:
            if any(line.kind == "text" and _may_be_a_step(line.text) for line in run):
                return lines
            result += run
        elif heads := _heads(run, result[-1].text if result else ""):
            result += _as_cases(run, heads)
        else:
            return lines
    return result


def _is_plain(line: Line) -> bool:
    if line.kind in ("table", "field") or (line.kind == "item" and line.depth):
        return False
    label = label_of(line)
    return not (label and label.role) or bool(_OF_CASES.search(line.text))


def _may_be_a_step(text: str) -> bool:
    return not _OF_CASES.search(text) and (
        wording.reads_like_a_step(text) or wording.is_claim(text)
    )


def _heads(items: Sequence[Line], above: str) -> list[tuple[str, str]]:
    """Each case's heading and its step, or nothing if the items may be the steps of one case."""
    if len(items) < 2:
        return []
    marks = [mark for item in items if (mark := case_mark(item.text)) and mark.sure]
    # TC-1.1 and TC-1.2 number the steps of one case.
    if len({mark.id.partition(".")[0] for mark in marks}) == len(items):
        named = [(mark.id, *_name_and_step(mark.title)) for mark in marks]
        heads = [(f"{id}: {name}", step) for id, name, step in named]
        return heads if all(wording.reads_like_a_step(step) for _, step in heads) else []
    if _OF_CASES.search(above) and all(wording.is_check(item.text) for item in items):
        return [(item.text.rstrip("."), item.text) for item in items]
    heads = [_name_and_step(item.text) for item in items]
    whole = (name and wording.opens_page(s) and action_and_result(s)[1] for name, s in heads)
    return heads if all(whole) else []


def _name_and_step(text: str) -> tuple[str, str]:
    found = _NAMED.fullmatch(text)
    is_named = found and _acts(found[2]) and not wording.is_command(found[1])
    return (found[1], found[2]) if found and is_named else ("", text)


def _acts(step: str) -> bool:
    return wording.is_doing(action_and_result(step)[0])


def _as_cases(items: Sequence[Line], heads: Sequence[tuple[str, str]]) -> Iterator[Line]:
    for item, (heading, step) in zip(items, heads, strict=True):
        yield Line(heading, item.place, "heading", _BELOW_ALL_HEADINGS, gap=True)
        yield Line("Steps:", item.place)
        yield Line(step, item.place, "item", number=1)
