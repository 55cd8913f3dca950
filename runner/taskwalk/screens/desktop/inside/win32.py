"""Windows and elements on Windows, where xa11y speaks UI Automation."""

import ctypes
import re
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from ctypes import wintypes
from dataclasses import replace

import xa11y

from taskwalk.screens.desktop.inside.listing import Listed, ListingSystem, unread
from taskwalk.screens.desktop.inside.system import sides_of
from taskwalk.screens.desktop.parts import ROWS, Part, Window
from taskwalk.ui.snapshot import Box

_DOCUMENT = 50030
_OUTLINE_BGR = 0x0C59E8
_SECRET = re.compile(r"pass(?:word|code|phrase)|\bpin\b", re.IGNORECASE)
# By class name.
_DIALOG = "#32770"
_POPUP = re.compile(r"#32768|ComboLBox|tooltips_class32|.*Popup.*")
_ELECTRON = "Chrome_WidgetWin_1"
_EDITOR = re.compile(r"edit|textbox|scintilla", re.IGNORECASE)
_WITH_ALL_ROWS = re.compile(r"^Sys(?:List|Tree)View32|^ComboLBox|^WindowsForms")


class Win32(ListingSystem):
    WHEEL = (1, -1)

    def unit(self) -> float:
        """xa11y gives the screen's own pixels here, at any scaling."""
        return _dots_per_inch() / 96

    def _windows_of(self, app: xa11y.App, before: Sequence[Window]) -> list[Listed]:
        tops: list[xa11y.Element] = app.windows()
        # Older Electron calls its window a pane.
        tops = tops or list(filter(_is_electrons, app.children()))
        tops = [one for one in reversed(tops) if not _is_popup(one)]
        refs = {one.stable_id for one in tops}
        listed: list[Listed] = []
        for top in tops:
            parent = top.parent() if len(tops) > 1 else None
            owner = parent.stable_id if parent and parent.stable_id in refs else None
            window = self._described(top.stable_id or f"{app.pid}/{top.name}", app.pid or 0, top)
            is_dialog = window.is_dialog or bool(owner) or _class(top) == _DIALOG
            listed.append((replace(window, is_dialog=is_dialog, owner=owner or ""), top))
        # Windows hides a window that hangs, and shows a picture of it instead.
        return listed + [unread(one) for one in before if one.ref not in refs and _hangs(one.ref)]

    def _popups_of(self, pid: int) -> Iterable[xa11y.Element]:
        return filter(_is_popup, self._apps[pid].children())

    def is_window(self, element: xa11y.Element) -> bool:
        """A dialog is a child of the window that owns it."""
        return element.stable_id in self._listed

    def activate(self, window: Window) -> None:
        if (element := self._element(window)) is None:
            return
        with suppress(xa11y.XA11yError):
            element.activate()
            return
        # Windows lets a program in the background do this only if it has sent the last input.
        self._input.move_to(self._placement.place(window.box.x + 20, window.box.y + 20))
        for ask in (element.activate, element.focus):
            with suppress(xa11y.XA11yError):
                ask()
                return

    def correct(self, part: Part, element: xa11y.Element) -> None:
        raw = element.raw
        kind = str(raw.get("class_name", ""))
        # A web page is a document too, with its address for a value.
        if raw.get("control_type_id") == _DOCUMENT and _EDITOR.search(kind):
            part.role = "text_area"
            part.flags |= {"editable"} if "set_value" in element.actions else set()
        elif part.role == "text_field" and not part.value:
            # Windows withholds a password, and xa11y doesn't say that it is one.
            is_secret = _SECRET.search(f"{part.name} {part.test_id} {kind}")
            part.role = "password" if is_secret else part.role
        elif part.role == "table_cell" and part.value:
            part.name = ""  # A grid calls its cells "Price Row 3".
        elif _hides_some(part, has_all_rows=bool(_WITH_ALL_ROWS.search(kind))):
            part.flags.add("partial")

    def outline(self, box: Box, seconds: float) -> None:
        if sys.platform == "win32":
            user, gdi = ctypes.windll.user32, ctypes.windll.gdi32
            user.GetDC.restype = gdi.CreateSolidBrush.restype = wintypes.HANDLE
            screen = wintypes.HANDLE(user.GetDC(None))
            brush = wintypes.HANDLE(gdi.CreateSolidBrush(_OUTLINE_BGR))
            place = self._placement.place
            for side in sides_of(box):
                edges = wintypes.RECT(*place(side.x, side.y), *place(side.right, side.bottom))
                user.FillRect(screen, ctypes.byref(edges), brush)
            time.sleep(seconds)
            gdi.DeleteObject(brush)
            user.ReleaseDC(None, screen)
            user.InvalidateRect(None, None, True)


def _hides_some(area: Part, *, has_all_rows: bool) -> bool:
    """A list makes only the rows near its view, and what is scrolled away may have no place."""
    if area.role in ("list", "table", "tree"):
        # It may keep its rows and its scroll bar in a pane.
        panes = (one for one in area.children if one.role not in ROWS)
        return not has_all_rows and any(map(_has_scroll_bar, (area, *panes)))
    if area.role not in ("group", "web_area") or not _has_scroll_bar(area):
        return False
    inside = (one for child in area.children if child.role != "scroll_bar" for one in child.walk())
    return any(one.name and not one.box and one.role not in ROWS for one in inside)


def _has_scroll_bar(area: Part) -> bool:
    bars = (one for one in area.children if one.role == "scroll_bar")
    return any(b.box and b.box.height > b.box.width and "disabled" not in b.flags for b in bars)


def _class(element: xa11y.Element) -> str:
    return str(element.raw.get("class_name", ""))


def _is_electrons(element: xa11y.Element) -> bool:
    return _class(element) == _ELECTRON


def _is_popup(element: xa11y.Element) -> bool:
    return element.role in ("menu", "tooltip", "list") or bool(_POPUP.fullmatch(_class(element)))


def _hangs(ref: str) -> bool:
    handle = re.fullmatch(r"hwnd:0x([0-9a-f]+)", ref)
    return bool(handle and _ask_user32("IsHungAppWindow", wintypes.HWND(int(handle[1], 16))))


def _dots_per_inch() -> int:
    return _ask_user32("GetDpiForSystem") or 96


def _ask_user32(function: str, *arguments: object) -> int:
    answer = 0
    if sys.platform == "win32":
        answer = int(getattr(ctypes.windll.user32, function)(*arguments))
    return answer
