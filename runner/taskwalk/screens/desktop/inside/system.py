"""Windows and keys by xa11y alone, as on Windows and macOS."""

import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import xa11y

from taskwalk.screens.desktop.parts import Window
from taskwalk.ui.snapshot import Box

_FAR_AWAY = 100_000_000
_NAMED_KEYS = {"\n": "Enter", "\t": "Tab"}
_WINDOWS_DIALOG = "#32770"
_WINDOWS_POPUP = re.compile(r"#32768|ComboLBox|tooltips_class32|.*Popup.*")
_OUTLINE_BGR = 0x0C59E8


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


Placed = tuple[xa11y.Element, Placement]


class System:
    def __init__(self, keyboard: xa11y.InputSim, scale: float) -> None:
        self._keyboard, self._scale = keyboard, scale
        self.is_opening = False
        """Whether the last look met a window that was not on the screen yet."""
        self._listed: dict[str, xa11y.Element] = {}

    def is_managed(self) -> bool:
        return True

    def windows(self) -> list[Window]:
        windows, self._listed = [], {}
        for app in xa11y.App.list():
            with suppress(xa11y.PlatformError, xa11y.SelectorNotMatchedError):  # It has just ended.
                # Each app lists its front window first.
                own: list[xa11y.Element] = app.windows()
                for place, element in enumerate(reversed(own)):
                    if not _is_popup(element):
                        windows.append(self._window(app.pid or 0, place, element))
        return sorted(windows, key=lambda window: window.is_active)

    def _window(self, pid: int, place: int, element: xa11y.Element) -> Window:
        ref = f"{pid}/{element.stable_id or element.name}"
        ref += f"/{place}" * (ref in self._listed)
        self._listed[ref] = element
        return Window(
            ref,
            element.name or "",
            pid,
            Placement(self._scale).box(element.bounds) or Box(0, 0, 0, 0),
            is_active=element.active,
            is_dialog=element.role == "dialog" or element.raw.get("class_name") == _WINDOWS_DIALOG,
            is_modal=element.modal,
            is_minimised=bool(element.minimized),
        )

    def elements(self, windows: Sequence[Window]) -> tuple[dict[str, Placed], list[Placed]]:
        """Of these windows, and of their apps' popups. On macOS the menu bar is one."""
        placement = Placement(self._scale)
        fronts = {w.ref: (self._listed[w.ref], placement) for w in windows if w.ref in self._listed}
        tops = (top for pid in {w.pid for w in windows} for top in tops_of(pid))
        return fronts, [(top, placement) for top in tops if _is_popup(top)]

    def popups(self) -> Iterator[Box]:
        """The windows on the screen that no window manager handles, where they are known."""
        return iter(())

    def swallows(self, point: Box) -> bool | None:
        """Whether a click there would only close a popup. None where the system doesn't say."""
        return None

    def activate(self, window: Window) -> None:
        if element := self._listed.get(window.ref):
            element.activate()

    def close(self, window: Window) -> None:
        if element := self._listed.get(window.ref):
            element.close()

    def write(self, text: str) -> None:
        for piece in filter(None, re.split("([\n\t])", text)):
            if piece in _NAMED_KEYS:
                self._keyboard.press(_NAMED_KEYS[piece])
            else:
                self._keyboard.type_text(piece)

    def await_delivery(self) -> None:
        """Returns once the app in front has taken the input that was sent, where that shows."""
        return

    def outline(self, box: Box, seconds: float) -> None:
        if sys.platform == "win32":
            import ctypes
            from ctypes import wintypes

            user, gdi = ctypes.windll.user32, ctypes.windll.gdi32
            user.GetDC.restype = gdi.CreateSolidBrush.restype = wintypes.HANDLE
            screen = wintypes.HANDLE(user.GetDC(None))
            brush = wintypes.HANDLE(gdi.CreateSolidBrush(_OUTLINE_BGR))
            for side in sides_of(box):
                edges = wintypes.RECT(*map(int, (side.x, side.y, side.right, side.bottom)))
                user.FillRect(screen, ctypes.byref(edges), brush)
            time.sleep(seconds)
            gdi.DeleteObject(brush)
            user.ReleaseDC(None, screen)
            user.InvalidateRect(None, None, True)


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


def _is_popup(element: xa11y.Element) -> bool:
    if element.role in ("menu", "menu_bar", "tooltip", "list"):
        return True
    return bool(_WINDOWS_POPUP.fullmatch(str(element.raw.get("class_name", ""))))
