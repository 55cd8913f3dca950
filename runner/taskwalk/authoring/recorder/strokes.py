"""Tells a click from a long press, a swipe and a drag, by distance and duration."""

from dataclasses import dataclass
from math import hypot
from typing import Literal

from taskwalk.ui.actions import Direction, Gesture

SLOP = 8
"""How far a hand may stray during a click, in the mirror's own CSS pixels."""
LONG = 0.5
"""Seconds from which a press is long."""

Place = tuple[float, float]
"""Shares of the mirror's width and height, so neither its scale nor its density matters."""
Point = tuple[int, int]


@dataclass(frozen=True)
class Stroke:
    """From where a pointer went down to where it came up."""

    start: Place
    end: Place
    mirror: tuple[float, float]
    """The size at which the screen was shown."""
    seconds: float = 0
    clicks: int = 1
    is_secondary: bool = False

    @property
    def _travel(self) -> tuple[float, float]:
        (x, y), (to_x, to_y), (width, height) = self.start, self.end, self.mirror
        return (to_x - x) * width, (to_y - y) * height

    @property
    def kind(self) -> Gesture | Literal["swipe", "drag"]:
        if hypot(*self._travel) > SLOP:
            return "drag" if self.seconds >= LONG else "swipe"
        if self.is_secondary:
            return "right-click"
        if self.clicks > 1:
            return "double-click"
        return "long-press" if self.seconds >= LONG else "click"

    @property
    def direction(self) -> Direction:
        return direction_of(*self._travel)


def direction_of(across: float, down: float) -> Direction:
    if abs(across) > abs(down):
        return "right" if across > 0 else "left"
    return "down" if down > 0 else "up"


def point_on(place: Place, size: tuple[int, int]) -> Point:
    """In the pixels of a picture, which is as wide and as high as the screen is turned."""
    x, y = (
        min(max(int(share * side), 0), side - 1) for share, side in zip(place, size, strict=True)
    )
    return x, y
