"""Finds a table that has no upright rules, by its header and the alignment of its columns."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from taskwalk.plan.readers.documents.forms import header_roles
from taskwalk.plan.readers.documents.lines import Line, label_of
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.documents.pdf.drawing import Page, Word
from taskwalk.plan.readers.documents.pdf.grid import NEAR, Band, Table
from taskwalk.plan.readers.documents.pdf.text import Strip
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role
from taskwalk.plan.readers.tables.columns import Row, is_number


def with_unruled(
    blocks: Sequence[Table | Strip], page: Page, before: Table | None
) -> list[Table | Strip]:
    result: list[Table | Strip] = []
    index = 0
    while index < len(blocks):
        block = blocks[index]
        spans: list[tuple[float, float]] = []
        headed = isinstance(block, Strip) and _is_header(block)
        if isinstance(block, Strip) and headed:
            spans = [(piece.left, piece.right) for piece in block.cells]
        elif before and index == 0:
            spans = list(before.spans)
        strips = _extent(blocks, index, spans) if spans else []
        if any(len(strip.cells) > 1 for strip in strips) or (
            strips and strips[0].left > spans[0][1]
        ):
            lefts = [left for left, _ in spans] if headed or not before else before.lefts
            result.append(Table(block.top, lefts, _bands(strips, spans, page, headed), spans))
            index += len(strips)
        else:
            result.append(block)
            index += 1
    return result


def _is_header(strip: Strip) -> bool:
    row = Row(tuple(piece.text for piece in strip.cells), "")
    return len(row.cells) > 1 and ":" not in strip.text and bool(header_roles(row))


def _extent(
    blocks: Sequence[Table | Strip], start: int, spans: list[tuple[float, float]]
) -> list[Strip]:
    """The lines that keep to the columns. Each widens them to what it covers."""
    strips: list[Strip] = []
    for strip in blocks[start:]:
        if not isinstance(strip, Strip) or _leaves_table(strip, strips, spans):
            break
        for piece in _by_column(strip, spans):
            column = _column(piece, spans)
            spans[column] = (min(spans[column][0], piece.left), max(spans[column][1], piece.right))
        strips.append(strip)
    return strips


def _leaves_table(strip: Strip, above: Sequence[Strip], spans: list[tuple[float, float]]) -> bool:
    if above and (strip.size > 1.15 * above[0].size or _is_header(strip)):
        return True
    pieces = _by_column(strip, spans)
    for piece in pieces:
        if sum(piece.left < right and piece.right > left for left, right in spans) > 1:
            return True
    if len(pieces) > 1 or _column(strip, spans):
        return False
    label = label_of(Line(strip.text, ""))
    apart = bool(above) and strip.top - above[-1].top > 2.2 * strip.size
    outdented = strip.left < spans[0][0] - NEAR and not is_number(strip.text)
    return bool(label and label.role) or outdented or (apart and strip.bold)


def _by_column(strip: Strip, spans: Sequence[tuple[float, float]]) -> list[Strip]:
    """A full cell may leave little more than a space before the next."""
    groups: list[list[Word]] = []
    for piece in strip.pieces:
        groups.append([piece.words[0]])
        for before, word in pairwise(piece.words):
            wide = word.left - before.right > 0.4 * word.size
            if wide and any(abs(word.left - left) < 0.5 for left, _ in spans):
                groups.append([])
            groups[-1].append(word)
    return [Strip(tuple(group)) for group in groups]


def _column(piece: Strip, spans: Sequence[tuple[float, float]]) -> int:
    """The column that it overlaps most, or else is nearest to."""
    overlaps = [min(piece.right, right) - max(piece.left, left) for left, right in spans]
    return overlaps.index(max(overlaps))


def _bands(
    strips: Sequence[Strip], spans: Sequence[tuple[float, float]], page: Page, headed: bool
) -> list[Band]:
    """Rows part at a rule, at more space than a cell's lines have, or at the next step's number."""
    width = spans[-1][0] - spans[0][0]
    rules = sorted(rule.top for rule in page.rules if rule.right - rule.left > width / 20)
    lines: list[dict[int, Strip]] = []
    for strip in strips:
        columns: dict[int, tuple[Word, ...]] = {}
        for piece in _by_column(strip, spans):
            column = _column(piece, spans)
            columns[column] = (*columns.get(column, ()), *piece.words)
        lines.append({column: Strip(words) for column, words in columns.items()})
    pitches = [
        below.top - above.top
        for column in range(len(spans))
        for above, below in pairwise(line[column] for line in lines if column in line)
    ]
    size = strips[0].size
    leading = min([*pitches, 1.65 * size])
    margins = {column: right + 0.1 for column, (_, right) in enumerate(spans)}
    bands = [Band(page.number, {}, dict(margins))]
    between = [bisect_right(rules, strip.top + size / 2) for strip in strips]
    whole = _whole_rows(strips, lines, between)
    for index, line in enumerate(lines):
        above, strip = strips[max(index - 1, 0)], strips[index]
        spaced = strip.top - above.top > leading + 0.15 * size
        below_header = headed and len(bands) == 1
        starts = between[index] not in whole and (
            spaced or _starts_row(line, bands[-1], below_header)
        )
        if index and (between[index] != between[index - 1] or starts):
            bands.append(Band(page.number, {}, dict(margins)))
        for column, piece in line.items():
            bands[-1].cells[column] = [*(bands[-1].cells.get(column) or []), piece]
    return bands


def _whole_rows(
    strips: Sequence[Strip], lines: Sequence[dict[int, Strip]], between: Sequence[int]
) -> set[int]:
    """Which spaces between rules hold one row, however its cells are aligned."""
    # One rule may only underline the header.
    if len(set(between)) > 2:
        return set(between)
    whole = set()
    for space in set(between):
        own = [index for index, each in enumerate(between) if each == space]
        numbers = [strips[i] for i in own if 0 in lines[i] and is_number(lines[i][0].text)]
        middle = (strips[own[0]].top + strips[own[-1]].top) / 2
        is_rest = strips[own[0]].text[0].islower()
        if len(numbers) == 1 and not is_rest and abs(numbers[0].top - middle) < numbers[0].size / 4:
            whole.add(space)
    return whole


def _starts_row(line: dict[int, Strip], band: Band, below_header: bool) -> bool:
    if below_header:
        # "Expected" may wrap to "result".
        both = Band(0, {c: [*(band.cells.get(c) or []), s] for c, s in line.items()}, band.margins)
        roles = header_roles(band.row())
        wrapped = Row(
            tuple((both.row().cell(i) or band.row().cell(i)) for i in range(len(roles))), ""
        )
        short = all(
            len(strip.words) < 3 and strip.text.replace(" ", "").isalpha()
            for strip in line.values()
        )
        return not (short and header_roles(wrapped) == roles and Role.STEPS in roles)
    for column in sorted(line)[:2]:
        earlier = band.cells.get(column)
        counts = is_number(line[column].text) or bool(case_mark(line[column].text))
        if earlier and counts and (is_number(earlier[0].text) or case_mark(earlier[0].text)):
            return True
    first = band.cells.get(0)
    if not first and 0 in line and is_number(line[0].text):
        # The band is the rest of a row from the page before, or this number is centred in it.
        return any(wording.is_doing(s.text) for s in line.values()) and not _goes_on(line, band)
    if 0 not in line or not first or len(line) < 2 or is_number(first[0].text):
        return False
    listing = wording.split_marker(line[0].text)[1] not in (None, 1) and len(line) < len(band.cells)
    return not listing and not case_mark(first[0].text) and not _goes_on(line, band)


def _goes_on(line: dict[int, Strip], band: Band) -> bool:
    above = ((band.cells.get(column), strip) for column, strip in line.items())
    return any(cell and wording.continues(cell[-1].text, strip.text) for cell, strip in above)
