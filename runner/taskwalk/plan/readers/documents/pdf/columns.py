"""Puts text that is set in columns into the order in which it is read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from taskwalk.plan.readers.documents.lines import Line, label_of
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.documents.pdf.grid import Table
from taskwalk.plan.readers.documents.pdf.text import Strip
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role

Block = Table | Strip

_NARROWEST = 12
"""A column's width, in multiples of the type's size."""
_MOST_TRIED = 4
_PADDING = 10


def in_columns(blocks: Sequence[Block]) -> list[Block] | None:
    """Each column below the one before, and moved as far left. None where there is only one."""
    strips = [block for block in blocks if isinstance(block, Strip)]
    if not strips:
        return None
    margin = min(strip.left for strip in strips)
    starts = Counter(
        round(piece.left)
        for strip in strips
        for piece in strip.pieces
        if piece.left > margin + _NARROWEST * piece.size
    )
    best: list[Block] | None = None
    most = 0
    for edge in sorted(edge for edge, _ in starts.most_common(_MOST_TRIED)):
        ordered, count = _parted(blocks, edge - 1, edge - margin)
        if count > most:
            best, most = ordered, count
    return best


def _parted(blocks: Sequence[Block], edge: float, shift: float) -> tuple[list[Block], int]:
    """Also how many of the blocks stand in columns. A title may span them."""
    ordered: list[Block] = []
    count = 0
    for spans, group in groupby(blocks, lambda block: _spans(block, edge)):
        run = list(group)
        left, right = ([], []) if spans else _sides(run, edge, shift)
        # Beside steps there may be their results, and beside labels their values.
        if _holds_steps(left) and _holds_steps(right):
            ordered += [*left, *(in_columns(right) or right)]
            count += len(run)
        else:
            ordered += run
    return ordered, count


def _spans(block: Block, edge: float) -> bool:
    if isinstance(block, Table):
        return block.lefts[0] < edge - _PADDING < block.lefts[-1]
    return any(piece.left < edge < piece.right for piece in block.pieces)


def _sides(blocks: Sequence[Block], edge: float, shift: float) -> tuple[list[Block], list[Block]]:
    left: list[Block] = []
    right: list[Block] = []
    for block in blocks:
        if isinstance(block, Table):
            if block.lefts[0] < edge - _PADDING:
                left.append(block)
            else:
                right.append(replace(block, lefts=[each - shift for each in block.lefts]))
            continue
        if words := tuple(word for word in block.words if word.left < edge):
            left.append(Strip(words))
        if rest := block.words[len(words) :]:
            moved = (
                word._replace(left=word.left - shift, right=word.right - shift) for word in rest
            )
            right.append(Strip(tuple(moved)))
    return left, right


def _holds_steps(blocks: Sequence[Block]) -> bool:
    """Whether there is a list with something that names it, or several actions."""
    if any(isinstance(block, Table) for block in blocks):
        return True
    texts = [block.text for block in blocks if isinstance(block, Strip)]
    items = list(map(wording.split_marker, texts))
    if sum(wording.is_action(text) and " " in text for text, _, _ in items) > 1:
        return True
    return any(text and marked for text, _, marked in items) and any(map(_names_steps, texts))


def _names_steps(text: str) -> bool:
    label, mark = label_of(Line(text, "")), case_mark(text)
    return bool(label and label.role in (Role.STEPS, Role.EXPECTED)) or bool(mark and mark.sure)
