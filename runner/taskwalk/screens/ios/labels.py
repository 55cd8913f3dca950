"""Tells whether a label is drawn. iOS gives an icon's description just as it gives a caption."""

import io
from collections.abc import Callable, Sequence

from PIL import Image, ImageChops

from taskwalk.screens.phone.phone import View

_FAINTEST = 12
"""In levels of 255, from one pixel to the next."""
_BORDER = 4
"""In points."""
_ENOUGH = 10
"""Strokes that no icon has side by side. A longer label may be wrapped or cut short."""


class Labels:
    def __init__(self, picture: Callable[[], bytes | None]) -> None:
        self._picture = picture
        self._drawn: set[object] = set()
        """Those of the last look that had writing, so that a screen costs one picture."""

    def confirm(self, views: Sequence[View], scale: float) -> None:
        """Takes the text from each view that has no writing on it. It keeps its name."""
        keys = {view: (view.text, view.box.width, view.box.height) for view in views if view.text}
        new = [view for view, key in keys.items() if key not in self._drawn]
        picture = _grey(self._picture()) if new else None
        for view in new:
            if not (picture and _has_writing(picture, view, round(_BORDER * scale))):
                view.text = ""
        self._drawn = {key for view, key in keys.items() if view.text}


def _grey(data: bytes | None) -> Image.Image | None:
    try:
        return Image.open(io.BytesIO(data or b"")).convert("L")
    except OSError:
        return None


def _has_writing(picture: Image.Image, view: View, border: int) -> bool:
    """A line through writing crosses a stroke or more for each letter."""
    left, top, right, bottom = map(round, (*view.box[:2], view.box.right, view.box.bottom))
    left, right = left + border, right - border
    if right - left < 2 or bottom <= top:
        return False
    rise = ImageChops.subtract(
        picture.crop((left + 1, top, right, bottom)), picture.crop((left, top, right - 1, bottom))
    )
    edges = rise.point(lambda level: level > _FAINTEST).tobytes()
    rows = (edges[start : start + rise.width] for start in range(0, len(edges), rise.width))
    letters = sum(map(str.isalnum, view.text))
    return max(row.count(b"\0\1") for row in rows) >= min(max(letters, 1), _ENOUGH)
