"""Windows, elements and the pointer on macOS."""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

import xa11y

from taskwalk.screens.desktop.inside.listing import UNANSWERED, Listed, ListingSystem
from taskwalk.screens.desktop.inside.system import Place
from taskwalk.screens.desktop.parts import Part, Window

_QUARTZ = "/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices"
_DOWN, _UP, _DRAGGED = 1, 2, 6
_ALIKE: tuple[Callable[[Window], object], ...] = (
    lambda window: (window.title, window.box),
    lambda window: window.title,
    lambda window: window.box,
)
_numbers = count(1)


class MacOS(ListingSystem):
    WHEEL = (-1, -1)

    def _windows_of(self, app: xa11y.App, before: Sequence[Window]) -> list[Listed]:
        # `windows` would take the windows of two documents for one, as they share an identifier.
        tops: list[xa11y.Element] = app.children()
        tops = [one for one in reversed(tops) if one.role != "group"]  # Not Finder's desktop.
        windows = [self._described("", app.pid or 0, top) for top in tops]
        # While a sheet has the focus, no window has.
        if windows and app.pid == self._front and not any(one.is_active for one in windows):
            windows[-1] = replace(windows[-1], is_active=not windows[-1].is_minimised)
        return list(zip(_with_refs(windows, before), tops, strict=True))

    def _popups_of(self, pid: int) -> Iterable[xa11y.Element]:
        """xa11y takes the menu bar out of its app's tree."""
        own = (one for one in xa11y.ShellSurface.list() if one.pid == pid)
        return [one.as_element() for one in own if one.kind in ("menu_bar", "flyout")]

    def activate(self, window: Window) -> None:
        if element := self._element(window):
            with suppress(xa11y.ActionNotSupportedError, *UNANSWERED):
                element.activate()

    def correct(self, part: Part, element: xa11y.Element) -> None:
        if element.raw.get("ax_role") == "AXSheet":
            part.flags.add("modal")
        elif part.role in ("switch", "tab"):
            # xa11y reads the state of neither.
            state = "checked" if part.role == "switch" else "selected"
            part.flags |= {state} if part.value == "1" else set()
            part.value = None

    # xa11y would press and release the button in the screen's corner, on the Apple menu.

    def grab(self, at: Place) -> None:
        _post(_DOWN, at)

    def carry(self, to: Place) -> None:
        _post(_DRAGGED, to)

    def drop(self, at: Place) -> None:
        _post(_UP, at)


def _with_refs(windows: Sequence[Window], before: Sequence[Window]) -> list[Window]:
    """Nothing identifies a window here. It is the one that had its title, or else its place."""
    refs: dict[int, str] = {}
    for facts in _ALIKE:
        for number, window in enumerate(windows):
            free = (one for one in before if one.ref not in refs.values())
            same = next((one for one in free if facts(one) == facts(window)), None)
            if same and number not in refs:
                refs[number] = same.ref
    return [replace(w, ref=refs.get(n) or str(next(_numbers))) for n, w in enumerate(windows)]


class _Point(ctypes.Structure):
    _fields_ = (("x", ctypes.c_double), ("y", ctypes.c_double))


def _post(kind: int, at: Place) -> None:
    quartz, pointer, number = ctypes.CDLL(_QUARTZ), ctypes.c_void_p, ctypes.c_uint32
    make = quartz.CGEventCreateMouseEvent
    make.argtypes, make.restype = (pointer, number, _Point, number), pointer
    event = pointer(make(None, kind, _Point(*at), 0))
    quartz.CGEventPost(0, event)
    quartz.CFRelease(event)
