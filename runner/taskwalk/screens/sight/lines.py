"""Turns the boxes in which OCR found text into one box for each phrase."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from taskwalk.ui.snapshot import Box

Pixels = NDArray[np.uint8]

# In heights of a line's box, which is about one and a third of the letters' size.
_APART = 0.95
_APART_BY_A_BORDER = 0.45
_OVERLOOKED = 1.2
_MARGIN = 0.2
# In levels of 255.
_FAINTEST_BORDER = 10
_FAINTEST_INK = 12


def phrase_boxes(found: Iterable[Box], pixels: Pixels) -> list[Box]:
    """In reading order."""
    rows: list[list[Box]] = []
    boxes = (box for line in _joined(found) for box in _pieces(line, pixels))
    for box in sorted(boxes, key=lambda one: one.y + one.height / 2):
        if rows and rows[-1][0].level_with(box):
            rows[-1].append(box)
        else:
            rows.append([box])
    return [box for row in rows for box in sorted(row)]


def _joined(found: Iterable[Box]) -> list[Box]:
    """The detector may part "Not" from "paid", or a sign from its number."""
    lines: list[Box] = []
    for box in sorted(found):
        for place, line in enumerate(lines):
            low, high = sorted((line.height, box.height))
            if line.level_with(box) and box.x - line.right < 2 * low and high < 1.6 * low:
                top, right = min(line.y, box.y), max(line.right, box.right)
                lines[place] = Box(line.x, top, right - line.x, max(line.bottom, box.bottom) - top)
                break
        else:
            lines.append(box)
    return lines


def _pieces(line: Box, pixels: Pixels) -> Iterator[Box]:
    """Parts a line at wide gaps and at borders, and takes in a sign that lies just outside it."""
    height = line.height
    left = max(round(line.x - _OVERLOOKED * height), 0)
    right = min(round(line.right + _OVERLOOKED * height), pixels.shape[1])
    band = pixels[round(line.y) : round(line.bottom), left:right].astype(np.int16)
    if min(band.shape[:2]) < 4:
        return
    edges = np.zeros(band.shape[:2], np.int16)
    edges[:, 1:-1] = np.abs(band[:, 2:] - band[:, :-2]).max(axis=2)
    # No letter is as tall as the box around it.
    is_border = (edges > _FAINTEST_BORDER).mean(axis=0) > 0.92
    is_border = np.convolve(is_border, np.ones(3), "same") > 0
    strength = edges[len(edges) // 6 : len(edges) - len(edges) // 8].max(axis=0) * ~is_border
    own = strength[round(line.x) - left : round(line.right) - left]
    ink = np.flatnonzero(strength > max(_FAINTEST_INK, 0.3 * own.max(initial=0)))
    if not len(ink):
        yield line
        return
    cuts = [0]
    for place in np.flatnonzero(np.diff(ink) > 2):
        start, end = ink[place], ink[place + 1]
        is_outside = left + start < line.x or left + end > line.right
        apart = _APART_BY_A_BORDER if is_outside else _APART
        if is_border[start:end].any():
            apart = 0 if is_outside else _APART_BY_A_BORDER
        if end - start > apart * height:
            cuts.append(int(place) + 1)
    for first, last in pairwise([*cuts, len(ink)]):
        start, end = left + int(ink[first]), left + int(ink[last - 1]) + 1
        if end > line.x and start < line.right:
            start = max(round(start - _MARGIN * height), 0)
            end = min(round(end + _MARGIN * height), pixels.shape[1])
            yield Box(start, line.y, end - start, height)
