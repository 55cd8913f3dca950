"""All that the helper process does: it looks, points, types and acts on elements."""

import io
import sys
import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

import xa11y
from PIL import Image

from taskwalk.screens.desktop.inside.macos import MacOS
from taskwalk.screens.desktop.inside.reading import Reader
from taskwalk.screens.desktop.inside.system import Placement, System
from taskwalk.screens.desktop.inside.win32 import Win32
from taskwalk.screens.desktop.parts import Refused, View, Window
from taskwalk.ui.snapshot import Box

if TYPE_CHECKING:
    from taskwalk.screens.desktop.inside.atspi import Atspi

Point = tuple[float, float]

_DRAG_SECONDS = 0.6
_DRAG_WAY = (0, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 1, 1)
_AIM_SECONDS = 0.03
_NOTCH_SECONDS = 0.004
"""GTK counts as one the notches that come in the same millisecond."""


class Desk:
    def __init__(self) -> None:
        shot = xa11y.screenshot()
        self._placement, self._input = _placement_of(shot), xa11y.input_sim()
        self._screen = Box(0, 0, shot.width, shot.height)
        self._system, self._bus = _system(self._input, self._placement)
        self._elements: list[xa11y.Element] = []

    def screen(self) -> Box:
        return self._screen

    def unit(self) -> float:
        return self._system.unit()

    def is_managed(self) -> bool:
        return self._system.is_managed()

    def windows(self) -> list[Window]:
        """The one on top comes last."""
        return self._system.windows()

    def look(self, windows: Sequence[Window]) -> View:
        reader = Reader(self._system, self._bus)
        self._elements = reader.elements
        fronts, popups = self._system.elements(windows)
        trees = {ref: reader.read(*found) for ref, found in fronts.items()}
        return View(trees, [reader.read(*found) for found in popups], self._system.is_opening)

    def picture(self) -> bytes:
        shot, data = xa11y.screenshot(), io.BytesIO()
        image = Image.frombytes("RGBA", (shot.width, shot.height), shot.pixels)
        image.convert("RGB").save(data, "JPEG", quality=90, subsampling=0)
        return data.getvalue()

    def swallows(self, point: Point) -> bool | None:
        return self._system.swallows(Box(*point, 0, 0))

    def activate(self, window: Window) -> None:
        self._system.activate(window)

    def close(self, window: Window) -> None:
        self._system.close(window)

    def outline(self, box: Box, seconds: float) -> None:
        self._system.outline(box, seconds)

    def move(self, point: Point) -> None:
        self._input.move_to(self._placement.place(*point))

    def click(self, point: Point, button: Literal["left", "right"], count: int) -> None:
        self._arrive(point)
        self._input.click(self._placement.place(*point), button=button, count=count)
        self._system.await_delivery()

    def hold(self, point: Point, seconds: float) -> None:
        self._arrive(point)
        self._system.grab(at := self._placement.place(*point))
        time.sleep(seconds)
        self._system.drop(at)
        self._system.await_delivery()

    def drag(self, start: Point, end: Point) -> None:
        """A drop counts only once the app has begun the drag, and its target has agreed to it."""
        (x, y), (far_x, far_y) = start, end
        self._arrive(start)
        self._system.grab(at := self._placement.place(*start))
        try:
            for share in _DRAG_WAY:
                at = self._placement.place(x + (far_x - x) * share, y + (far_y - y) * share)
                self._system.carry(at)
                self._system.await_delivery()
                time.sleep(_DRAG_SECONDS / len(_DRAG_WAY))
        finally:
            self._system.drop(at)
        self._system.await_delivery()

    def wheel(self, point: Point, across: int, down: int) -> None:
        self._arrive(point)
        right, below = self._system.WHEEL
        step = right * ((across > 0) - (across < 0)), below * ((down > 0) - (down < 0))
        for _ in range(max(abs(across), abs(down))):
            self._input.scroll(self._placement.place(*point), *step)
            time.sleep(_NOTCH_SECONDS)
        self._system.await_delivery()

    def press(self, keys: str) -> None:
        *held, key = keys.split("+")
        self._input.chord(key.lower() if len(key) == 1 else key, held)
        self._system.await_delivery()

    def write(self, text: str) -> None:
        self._system.write(text)
        self._system.await_delivery()

    def act(self, handle: int, verb: str, *arguments: str) -> None:
        """Raises `Refused` where nothing was done."""
        if not 0 <= handle < len(self._elements):
            raise Refused(verb)
        try:
            getattr(self._elements[handle], verb)(*arguments)
        except (xa11y.ActionNotSupportedError, xa11y.InvalidActionDataError) as error:
            raise Refused(str(error)) from error
        except xa11y.XA11yError as error:
            # These may be tried again in another way, whatever has come of them.
            if verb in ("focus", "scroll_into_view", "set_value"):
                raise Refused(str(error)) from error
            raise
        self._system.await_delivery()

    def _arrive(self, point: Point) -> None:
        """A menu ignores a click on an item that the pointer has not been over."""
        x, y = self._placement.place(*point)
        self._input.move_to((x - 1, y))
        self._input.move_to((x, y))
        time.sleep(_AIM_SECONDS)


def _placement_of(shot: xa11y.Screenshot) -> Placement:
    """On Windows a picture has all monitors, and its corner need not be the main one's."""
    try:
        return Placement(shot.scale, *shot.desktop_to_image(0, 0))
    except xa11y.XA11yError:  # On macOS it has one, which need not be the main one.
        x, y = shot.image_to_desktop(0, 0)
        return Placement(shot.scale, -x * shot.scale, -y * shot.scale)


def _system(sender: xa11y.InputSim, placement: Placement) -> "tuple[System, Atspi | None]":
    if sys.platform == "win32":
        return Win32(sender, placement), None
    if sys.platform == "darwin":
        return MacOS(sender, placement), None
    # Their libraries are installed only on Linux.
    from taskwalk.screens.desktop.inside import atspi, x11

    return x11.X11(sender, placement, bus := atspi.Atspi()), bus
