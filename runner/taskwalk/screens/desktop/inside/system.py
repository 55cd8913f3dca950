"""What the helper needs of an operating system, with what xa11y does alike on all of them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import xa11y

from taskwalk.screens.desktop.parts import Part, Window
from taskwalk.ui.snapshot import Box

_FAR_AWAY = 100_000_000
_NAMED_KEYS = {"\n": "Enter", "\t": "Tab"}
# macOS cuts a text off after 20 halves of a character.
_TYPED_AT_ONCE = re.compile("[\n\t]|[^\n\t]{1,10}")

Place = tuple[int, int]
"""A point in xa11y's coordinates."""


class Placement(NamedTuple):
    """How the bounds of a window's elements become the pixels of a screenshot."""

    scale: float
    x: float = 0
    y: float = 0

    def box(self, bounds: xa11y.Rect | None) -> Box | None:
        # GTK puts what it doesn't draw at the smallest 32-bit number.
        if bounds is None or min(bounds.width, bounds.height) <= 0:
            return None
        return self.of(bounds.x, bounds.y, bounds.width, bounds.height)

    def of(self, x: float, y: float, width: float, height: float) -> Box | None:
        if max(abs(x), abs(y)) > _FAR_AWAY:
            return None
        times = self.scale
        return Box(x * times + self.x, y * times + self.y, width * times, height * times)

    def place(self, x: float, y: float) -> Place:
        """Of a screenshot's pixel."""
        return round((x - self.x) / self.scale), round((y - self.y) / self.scale)


Placed = tuple[xa11y.Element, Placement]


class System(ABC):
    WHEEL = (1, 1)
    """The signs with which xa11y scrolls to the right and down. Only X11's are as documented."""

    def __init__(self, sender: xa11y.InputSim, placement: Placement) -> None:
        self._input, self._placement = sender, placement
        self.is_opening = False
        """Whether the last look met a window that was not on the screen yet."""

    @abstractmethod
    def windows(self) -> list[Window]:
        """The one on top comes last."""

    @abstractmethod
    def elements(self, windows: Sequence[Window]) -> tuple[dict[str, Placed], list[Placed]]:
        """Of these windows, and of their apps' popups."""

    @abstractmethod
    def activate(self, window: Window) -> None:
        """It only asks. The caller sees whether the window has come forward."""

    @abstractmethod
    def close(self, window: Window) -> None: ...

    def is_managed(self) -> bool:
        return True

    def unit(self) -> float:
        """A screenshot's pixels to one of a layout's."""
        return self._placement.scale

    def is_window(self, element: xa11y.Element) -> bool:
        """Whether an element inside a window's tree is among `windows` too."""
        return False

    def correct(self, part: Part, element: xa11y.Element) -> None:
        """Mends what xa11y gets wrong on this system, once the part has its children."""
        return

    def popups(self) -> Iterator[Box]:
        """The windows on the screen that no window manager handles, where they are known."""
        return iter(())

    def swallows(self, point: Box) -> bool | None:
        """Whether a click there would only close a popup. None where the system doesn't say."""
        return None

    def grab(self, at: Place) -> None:
        """Presses the left button, where the pointer already is."""
        self._input.mouse_down()

    def carry(self, to: Place) -> None:
        self._input.move_to(to)

    def drop(self, at: Place) -> None:
        self._input.mouse_up()

    def write(self, text: str) -> None:
        for piece in _TYPED_AT_ONCE.findall(text):
            if piece in _NAMED_KEYS:
                self._input.press(_NAMED_KEYS[piece])
            else:
                self._input.type_text(piece)

    def await_delivery(self) -> None:
        """Returns once the app in front has taken the input that was sent, where that shows."""
        return

    def outline(self, box: Box, seconds: float) -> None:
        return


def tops_of(pid: int) -> list[xa11y.Element]:
    try:
        return xa11y.App.by_pid(pid, timeout=0).children()
    except (xa11y.SelectorNotMatchedError, xa11y.TimeoutError, xa11y.PlatformError):
        return []  # It has no accessibility tree, or has just ended.


def sides_of(box: Box, thickness: int = 3) -> list[Box]:
    x, y, width = box.x - thickness, box.y - thickness, box.width + 2 * thickness
    return [
        Box(x, y, width, thickness),
        Box(x, box.bottom, width, thickness),
        Box(x, box.y, thickness, box.height),
        Box(box.right, box.y, thickness, box.height),
    ]
