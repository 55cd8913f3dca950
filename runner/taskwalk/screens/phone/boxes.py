"""The little geometry that touches need."""

from taskwalk.screens.phone.phone import Point
from taskwalk.ui.snapshot import Box


def between(left: float, top: float, right: float, bottom: float) -> Box:
    return Box(left, top, max(0, right - left), max(0, bottom - top))


def overlap(one: Box, other: Box) -> Box:
    right, bottom = min(one.right, other.right), min(one.bottom, other.bottom)
    return between(max(one.x, other.x), max(one.y, other.y), right, bottom)


def within(box: Box, across: float = 0.5, down: float = 0.5) -> Point:
    return Point(int(box.x + box.width * across), int(box.y + box.height * down))


def is_in(point: Point, box: Box) -> bool:
    return box.x <= point.x < box.right and box.y <= point.y < box.bottom


def without(box: Box, bar: Box) -> Box:
    """The largest part of a box that a bar leaves free."""
    if not overlap(box, bar).area:
        return box
    parts = (
        between(box.x, box.y, box.right, bar.y),
        between(box.x, bar.bottom, box.right, box.bottom),
        between(box.x, box.y, bar.x, box.bottom),
        between(bar.right, box.y, box.right, box.bottom),
    )
    return max(parts, key=lambda part: part.area)
