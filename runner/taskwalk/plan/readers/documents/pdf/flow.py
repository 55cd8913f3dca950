"""Puts the lines of print together again as headings, items and paragraphs."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Declared
from taskwalk.plan.front_matter import split_front_matter
from taskwalk.plan.readers.case import check_passage
from taskwalk.plan.readers.documents.lines import (
    Indents,
    Line,
    is_rule,
    label_of,
    name_role,
    plain_line,
    wraps,
)
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.documents.pdf.drawing import Page
from taskwalk.plan.readers.documents.pdf.grid import Table
from taskwalk.plan.readers.documents.pdf.tables import blocks_of
from taskwalk.plan.readers.documents.pdf.text import Strip, rejoined
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role

_BARE_NUMBER = re.compile(r"(\d{1,4})(?:\s+(?=[A-Z\"“])|$)")
_RUN_TOGETHER = re.compile(
    r"(?:[\w#.]++ ){0,6}(?:steps?|actions?|description) (?:(?:test )?data )?"
    r"expected(?: results?)?(?: (?:actual|status|pass).*)?",
    re.IGNORECASE,
)
_NARROWEST_COLUMN = 20
"""In multiples of the type's size. Shorter lines were not wrapped, even if none is longer."""


class _Placed(NamedTuple):
    block: Table | Strip
    place: str
    page: int


def typed_text(strips: Sequence[Strip]) -> str:
    """As plain text, indented as YAML needs."""
    left = min((strip.left for strip in strips), default=0)
    indents = (min(round((strip.left - left) / (0.3 * strip.size)), 80) for strip in strips)
    return "\n".join(" " * n + strip.text for n, strip in zip(indents, strips, strict=True))


def flowed_lines(
    pages: Sequence[Page], transcribed: Mapping[int, list[Line]]
) -> tuple[Declared, list[Line]]:
    """`transcribed` has the lines of the other pages, by the page that they start on."""
    placed: list[_Placed] = []
    for page in pages:
        follows = placed and not any(placed[-1].page < each < page.number for each in transcribed)
        last = placed[-1].block if follows else None
        count = 0
        for block in blocks_of(page, last if isinstance(last, Table) else None):
            count += isinstance(block, Strip)
            line = f", line {count}" if isinstance(block, Strip) else ""
            placed.append(_Placed(block, f"page {page.number}{line}", page.number))
    strips = [each.block for each in placed if isinstance(each.block, Strip)]
    declared, rest = split_front_matter(typed_text(strips))
    taken = strips[: len(rest) - len(rest.lstrip("\n"))] if declared.values else []
    waiting = sorted(transcribed)
    lines: list[Line] = []
    if placed:
        flow = _Flow(pages, strips)
        for each in placed[len(taken) :]:
            while waiting and waiting[0] < each.page:
                flow.lines += transcribed[waiting.pop(0)]
            flow.add(each)
        lines = flow.lines
    lines += [line for page in waiting for line in transcribed[page]]
    if not lines:
        raise UnreadableFile("the PDF is blank. Write its steps, or remove it.")
    return Declared(declared.values), lines


def is_title(line: Line) -> bool:
    label = label_of(line)
    plain = line.kind == "text" and not (label and label.role) and not case_mark(line.text)
    return plain and not wording.is_command(line.text)


class _Flow:
    """Takes lines of print, and tells by their type and their place what each is."""

    def __init__(self, pages: Sequence[Page], strips: Sequence[Strip]) -> None:
        words = [word for page in pages for word in page.words]
        listed = [s for s in strips if wording.split_marker(s.text)[2] and not s.bold]
        plain = [strip for strip in listed or strips if not strip.bold]
        sizes = Counter(round(word.size) for strip in plain for word in strip.words)
        self.body = max(
            max(sizes, key=sizes.__getitem__, default=0),
            Counter(round(word.size) for word in words).most_common(1)[0][0],
        )
        larger = {round(strip.size) for strip in strips if round(strip.size) > 1.1 * self.body}
        self.levels = {size: n for n, size in enumerate(sorted(larger, reverse=True), 1)}
        left = min(word.left for word in words)
        self.margin = max(left + _NARROWEST_COLUMN * self.body, *(word.right for word in words))
        pitches = (b.top - a.top for a, b in pairwise(strips))
        self.leading = min((each for each in pitches if each > self.body), default=self.body)
        self.indents = Indents(least=0.8 * self.body)
        self.lines: list[Line] = []
        self.above: _Placed | None = None
        self.number = 0

    def add(self, placed: _Placed) -> None:
        block, place = placed.block, placed.place
        if isinstance(block, Table):
            self.lines.append(Line("", place, "table", gap=True, rows=block.rows()))
        elif is_rule(block.text):
            self.above = None
            return
        elif _RUN_TOGETHER.fullmatch(block.text):
            raise UnreadableFile(
                f"{place}: the steps are in a table whose columns can't be told apart. Give it "
                "borders, or use the file that the PDF was made from."
            )
        else:
            self._add_text(block, placed)
        self.above = placed

    def _add_text(self, strip: Strip, placed: _Placed) -> None:
        above = self.above.block if self.above and isinstance(self.above.block, Strip) else None
        turned = self.above is not None and self.above.page != placed.page
        pitch = strip.top - above.top if above and not turned else 0
        gap = not above or pitch > 1.15 * self.leading * max(strip.size / self.body, 1)
        full = above is not None and not gap and above.leaves_no_room(strip, self.margin)
        level = self.levels.get(round(strip.size), 0)
        last = self.lines[-1] if self.lines else Line("", "", "table")
        line = plain_line(_labelled(strip), placed.place, gap=gap)._replace(strong=strip.bold)
        if level and line.kind != "heading" and not _is_labelled_step(line):
            alike = above and last.kind == "heading" and last.depth == level and not turned
            if alike and pitch < 1.6 * strip.size and not case_mark(strip.text) and full:
                self._join(strip.text)
            else:
                self.indents.items.clear()
                self.lines.append(Line(strip.text, placed.place, "heading", level, gap=True))
            return
        if line.kind == "text" and not (full and wording.continues(last.text, "")):
            line = self._numbered(line)
        self.number = line.number or self.number
        # A wrapped line may start with a figure or a dash, but not further out than its item.
        hangs = bool(self.indents.items) and strip.left > self.indents.items[-1] + self.body / 2
        mistaken = line.kind == "item" and full and hangs and wording.continues(last.text, "")
        capital = line.text[:1].isupper() and last.kind == "item" and not line.strong
        rest = full and hangs and capital and not label_of(line) and last.text[-1:] not in ".!?:"
        # Where space parts the items, a line without it is more of the same item.
        rest = rest or (full and last.gap and last.kind == "item" and not label_of(line))
        apart = gap or (turned and (line.strong or (not full and not hangs)))
        unfinished = last.kind != "heading" and wording.continues(last.text, line.text)
        joins = wraps(last, line, full=full) and (unfinished or not apart)
        if mistaken or (line.kind == "text" and rest) or joins:
            self._join(strip.text)
            return
        if line.kind != "heading":
            depth = self.indents.depth(strip.left, placed.place, item=line.kind == "item")
            line = line._replace(depth=depth, gap=apart)
        self.lines.append(line)

    def _join(self, rest: str) -> None:
        last = self.lines[-1]
        check_passage(last.text, last.place)
        self.lines[-1] = last._replace(text=rejoined(last.text, rest).strip())

    def _numbered(self, line: Line) -> Line:
        """Some writers number a list with no stop after the figure."""
        found = _BARE_NUMBER.match(line.text)
        if found and int(found[1]) in (1, self.number + 1):
            return line._replace(text=line.text[found.end() :], kind="item", number=int(found[1]))
        return line


def _is_labelled_step(line: Line) -> bool:
    label = label_of(line)
    return bool(label and label.value and label.role is Role.EXPECTED)


def _labelled(strip: Strip) -> str:
    """A form with no rules has its labels in one column and their values in the next."""
    name, *rest = (piece.text for piece in strip.pieces)
    if (
        rest
        and not name.endswith(":")
        and rest[0][0] != ":"
        and not name.islower()
        and name_role(name)
    ):
        return f"{name}: {' '.join(rest)}"
    return strip.text
