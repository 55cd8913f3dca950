"""A fingerprint of what lies around a point, by which a later run knows the place again."""

from __future__ import annotations

import re
import string
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.Image import Image

_DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_STEP = 256 // len(_DIGITS)
# Cells along each side, for brightness and the two axes of colour. The smallest cell is 8 pixels
# wide, which is too coarse to hold any writing.
_GRIDS = (8, 3, 3)
_CELLS = sum(side * side for side in _GRIDS)
_NEAREST = 32
_WRITTEN = re.compile(rf"(\d{{1,5}})x(\d{{1,5}}) ([1-9]\d{{1,4}}) ([A-Za-z0-9+/]{{{_CELLS}}})")
# In levels of 255.
_FEATURE = 16
_TOLERANCE = 6

Point = tuple[int, int]


@dataclass(frozen=True)
class Surroundings:
    screen: tuple[int, int]
    reach: int
    """Pixels from the point to each side of the square that was looked at."""
    cells: bytes

    def __str__(self) -> str:
        cells = "".join(_DIGITS[cell] for cell in self.cells)
        return f"{self.screen[0]}x{self.screen[1]} {self.reach} {cells}"


def parse_surroundings(text: str) -> Surroundings | None:
    if not (found := _WRITTEN.fullmatch(text)):
        return None
    cells = bytes(map(_DIGITS.index, found[4]))
    return Surroundings((int(found[1]), int(found[2])), int(found[3]), cells)


def surroundings_of(point: Point, picture: Image) -> Surroundings | None:
    """A plain patch is like any other, so the square grows until it holds something."""
    if not _is_inside(point, picture):
        return None
    reach = _NEAREST
    while _relief(cells := _cells(point, reach, picture)) < _FEATURE and reach < max(picture.size):
        reach *= 2
    return Surroundings(picture.size, reach, bytes(cell // _STEP for cell in cells))


def difference(recorded: Surroundings, point: Point, picture: Image) -> str:
    """What has changed, or nothing where the place looks the same."""
    if picture.size != recorded.screen:
        now, then = ("{}x{}".format(*size) for size in (picture.size, recorded.screen))
        return f"the screen is {now}, and was {then}"
    if not _is_inside(point, picture):
        return "it lies outside the screen"
    # In a wide square's coarse cells, something small on the point itself would be lost.
    inner = (recorded.reach >> halvings for halvings in range(1, 12))
    reliefs = (_relief(_cells(point, one, picture)) for one in inner if one >= _NEAREST)
    if max(reliefs, default=0) > _FEATURE + _TOLERANCE:
        return "there is something where there was nothing"
    levels = [cell * _STEP + (_STEP - 1) / 2 for cell in recorded.cells]
    for across, down in product((0, -0.5, 0.5, -1, 1), repeat=2):
        cells = _cells((point[0] + across, point[1] + down), recorded.reach, picture)
        if all(abs(one - other) <= _TOLERANCE for one, other in zip(cells, levels, strict=True)):
            return ""
    return "what was there has moved, changed or been covered"


def _is_inside(point: Point, picture: Image) -> bool:
    return 0 <= point[0] < picture.width and 0 <= point[1] < picture.height


def _cells(point: tuple[float, float], reach: int, picture: Image) -> bytes:
    from PIL.Image import Resampling

    (x, y), (width, height) = point, picture.size
    square = max(x - reach, 0), max(y - reach, 0), min(x + reach, width), min(y + reach, height)
    # Smoothly weighted, so that no cell jumps when an edge moves by part of a pixel.
    small = picture.resize((24, 24), Resampling.BILINEAR, square).convert("YCbCr")
    planes = zip(small.split(), _GRIDS, strict=True)
    return b"".join(plane.resize((side, side), Resampling.BOX).tobytes() for plane, side in planes)


def _relief(cells: bytes) -> int:
    """How much they vary both across and down. A straight edge alone fixes no place."""
    across = down = start = 0
    for side in _GRIDS:
        plane, start = cells[start : start + side * side], start + side * side
        for place in range(side):
            row, column = plane[place * side : (place + 1) * side], plane[place::side]
            across, down = max(across, max(row) - min(row)), max(down, max(column) - min(column))
    return min(across, down)
