"""Windows and keys on X11, where accessibility knows neither the stacking nor every character."""

import select
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import xa11y
from Xlib import XK, X, display, error
from Xlib.ext import xtest
from Xlib.protocol import event

from taskwalk.errors import StepError
from taskwalk.screens.desktop.inside.atspi import Atspi, address_of
from taskwalk.screens.desktop.inside.system import Placed, Placement, System, sides_of, tops_of
from taskwalk.screens.desktop.parts import Window, around, middle
from taskwalk.ui.snapshot import Box

_DELIVERY_SECONDS = 3
_UNPINGED_SECONDS = 0.03
_WIDEST_SHADOW = 30
_FROM_A_PAGER = 2
_OUTLINE_RGB = 0xE8590C
_UNICODE_KEYSYMS = 0x01000000
_NAMED_KEYSYMS = {"\n": XK.XK_Return, "\t": XK.XK_Tab}
_MANAGED = ("frame", "dialog", "file chooser", "alert")
_FURNITURE = ("DESKTOP", "DOCK", "SPLASH", "NOTIFICATION")


class X11(System):
    def __init__(self, sender: xa11y.InputSim, placement: Placement, bus: Atspi) -> None:
        super().__init__(sender, placement)
        self._bus = bus
        self._x = display.Display()
        self._x.set_error_handler(lambda *_: None)  # A window may go at any moment.
        self._root = self._x.screen().root
        self._pings = count(1)

    def is_managed(self) -> bool:
        return bool(self._numbers(self._root, "_NET_SUPPORTING_WM_CHECK"))

    def windows(self) -> list[Window]:
        active = self._numbers(self._root, "_NET_ACTIVE_WINDOW")
        windows: list[Window] = []
        for number in self._numbers(self._root, "_NET_CLIENT_LIST_STACKING"):
            with suppress(error.XError):
                windows += self._described(number, is_active=number in active)
        return windows

    def _described(self, number: int, *, is_active: bool) -> Iterator[Window]:
        window, atom = self._handle(number), self._x.get_atom
        kinds = self._numbers(window, "_NET_WM_WINDOW_TYPE")
        if any(atom(f"_NET_WM_WINDOW_TYPE_{kind}") in kinds for kind in _FURNITURE):
            return
        states, owner = self._numbers(window, "_NET_WM_STATE"), window.get_wm_transient_for()
        size, corner = window.get_geometry(), self._root.translate_coords(window, 0, 0)
        # A window that draws its own frame draws its shadow too.
        left, right, top, bottom = self._numbers(window, "_GTK_FRAME_EXTENTS") or (0, 0, 0, 0)
        title = window.get_full_property(atom("_NET_WM_NAME"), X.AnyPropertyType)
        yield Window(
            str(number),
            title.value.decode("utf-8", "replace") if title else str(window.get_wm_name() or ""),
            self._pid(window),
            Box(
                corner.x + left,
                corner.y + top,
                size.width - left - right,
                size.height - top - bottom,
            ),
            is_active=is_active,
            is_dialog=bool(owner) or atom("_NET_WM_WINDOW_TYPE_DIALOG") in kinds,
            is_modal=atom("_NET_WM_STATE_MODAL") in states,
            is_minimised=atom("_NET_WM_STATE_HIDDEN") in states,
            owner=str(owner.id) if owner else "",
        )

    def _pid(self, window: Any) -> int:
        """The server knows it also for an old toolkit that doesn't say, and for a sandboxed app."""
        if self._x.has_extension("X-Resource"):
            for found in self._x.res_query_client_ids([{"client": window.id, "mask": 2}]).ids:
                if found.value:
                    return int(found.value[0])
        return next(iter(self._numbers(window, "_NET_WM_PID")), 0)

    def elements(self, windows: Sequence[Window]) -> tuple[dict[str, Placed], list[Placed]]:
        fronts: dict[str, Placed] = {}
        popups: list[Placed] = []
        self.is_opening = False
        everything, wanted = self.windows(), {window.ref for window in windows}
        for pid in {window.pid for window in windows}:
            tops = [top for top in tops_of(pid) if top.visible and top.bounds]
            own = [window for window in everything if window.pid == pid]
            pairs = sorted(
                ((window, top) for window in own for top in tops if self._may_be(window, top)),
                key=lambda pair: self._distance(*pair),
            )
            paired: dict[str, Placed] = {}
            for window, top in pairs:
                if window.ref not in paired and any(top is one for one in tops):
                    paired[window.ref] = top, self._by_content(window, top)
                    tops = [one for one in tops if one is not top]
            self.is_opening |= any(top.raw.get("atspi_role") in _MANAGED for top in tops)
            fronts |= {ref: placed for ref, placed in paired.items() if ref in wanted}
            scale = next((place.scale for _, place in paired.values()), self._placement.scale)
            loose = (top for top in tops if top.raw.get("atspi_role") not in _MANAGED)
            # GTK's popup window may claim the place of the window that it hangs from.
            inner = (one for top in loose for one in _contents(top))
            popups += [(one, Placement(scale)) for one in inner if self._is_up(one, scale)]
        return fronts, popups

    def _may_be(self, window: Window, top: xa11y.Element) -> bool:
        """A menu that is open is not a window of the app's that has no tree yet."""
        if top.role in ("menu", "tooltip"):
            return False
        return bool(top.name) or top.raw.get("atspi_role") != "window"

    def _distance(self, window: Window, top: xa11y.Element) -> tuple[bool, float, bool]:
        box = self._by_frame(window, top).box(top.bounds) or Box(0, 0, 0, 0)
        apart = sum(abs(one - other) for one, other in zip(box, window.box, strict=True))
        return (top.name or "") != window.title, apart // 100, top.active != window.is_active

    def _by_frame(self, window: Window, top: xa11y.Element) -> Placement:
        """A toolkit may count in its own scaled pixels, and GTK 4 counts from the window."""
        bounds = top.bounds
        assert bounds
        scale = max(1, round(window.box.width / max(bounds.width, 1) * 2) / 2)
        across = (window.box.width - bounds.width * scale) / 2
        down = (window.box.height - bounds.height * scale) / 2
        if self._bus.is_gtk_4(address_of(top)):
            return Placement(scale, window.box.x + across, window.box.y + down)
        return Placement(scale)

    def _by_content(self, window: Window, top: xa11y.Element) -> Placement:
        """GTK 3 measures a window in the screen's pixels, and what is in it in scaled ones."""
        placement = self._by_frame(window, top)
        if self._bus.is_gtk_4(address_of(top)):
            return placement
        boxes = [box for one in _contents(top) if (box := Placement(1).box(one.bounds))]
        content = around(boxes) if boxes else window.box
        scale = round(window.box.width / content.width)
        scaled = Box(*(scale * one for one in content))
        apart = max(abs(one - other) for one, other in zip(scaled, window.box, strict=True))
        return Placement(scale) if scale > 1 and apart <= _WIDEST_SHADOW * scale else placement

    def _is_up(self, top: xa11y.Element, scale: float) -> bool:
        box = Placement(scale).box(top.bounds)
        return box is not None and any(one.holds(middle(box)) for one in self.popups())

    def popups(self) -> Iterator[Box]:
        for window in self._root.query_tree().children:
            with suppress(error.XError):
                facts = window.get_attributes()
                if facts.override_redirect and facts.map_state == X.IsViewable:
                    size = window.get_geometry()
                    yield Box(size.x, size.y, size.width, size.height)

    def swallows(self, point: Box) -> bool:
        popups = [one for one in self.popups() if min(one.x, one.y) >= -_WIDEST_SHADOW]
        if not popups or any(one.holds(point) for one in popups):
            return False
        # Unlike a tooltip, such a popup holds the pointer.
        modes = (X.GrabModeAsync, X.GrabModeAsync, X.NONE, X.NONE, X.CurrentTime)
        status = self._root.grab_pointer(False, 0, *modes)
        self._x.ungrab_pointer(X.CurrentTime)
        self._x.sync()
        return bool(status == X.AlreadyGrabbed)

    def activate(self, window: Window) -> None:
        self._ask_manager(window, "_NET_ACTIVE_WINDOW", [_FROM_A_PAGER, X.CurrentTime])

    def close(self, window: Window) -> None:
        self._ask_manager(window, "_NET_CLOSE_WINDOW", [X.CurrentTime, _FROM_A_PAGER])

    def _ask_manager(self, window: Window, request: str, numbers: list[int]) -> None:
        message = self._message(self._handle(int(window.ref)), request, numbers)
        self._root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self._x.sync()

    def write(self, text: str) -> None:
        """A character that the keyboard lacks is lent a key that has no other use."""
        first, last = self._x.display.info.min_keycode, self._x.display.info.max_keycode
        keymap = dict(enumerate(self._x.get_keyboard_mapping(first, last - first + 1), first))
        keys = {
            symbols[level]: (code, level)
            for level in (1, 0)
            for code, symbols in reversed(keymap.items())
        }
        spare = [code for code, symbols in keymap.items() if not any(symbols)]
        symbols = [_keysym(character) for character in text]
        if not spare and not all(symbol in keys for symbol in symbols):
            raise StepError("The keyboard has no free key for the characters that it lacks.")
        shift = keys[XK.XK_Shift_L][0]
        while symbols:
            lacking = list(dict.fromkeys(one for one in symbols if one not in keys))
            lent = dict(zip(lacking, spare, strict=False))
            end = symbols.index(lacking[len(lent)]) if lacking[len(lent) :] else len(symbols)
            try:
                self._remap({code: symbol for symbol, code in lent.items()})
                for symbol in symbols[:end]:
                    code, level = keys.get(symbol) or (lent[symbol], 0)
                    self._strike([shift, code] if level else [code])
                self.await_delivery()
            finally:
                self._remap(dict.fromkeys(lent.values(), X.NoSymbol))
            del symbols[:end]

    def _remap(self, symbols: dict[int, int]) -> None:
        for code, symbol in symbols.items():
            self._x.change_keyboard_mapping(code, [(symbol, symbol)])
        if symbols:
            self.await_delivery()

    def _strike(self, codes: list[int]) -> None:
        for code in codes:
            xtest.fake_input(self._x, X.KeyPress, code)
        for code in reversed(codes):
            xtest.fake_input(self._x, X.KeyRelease, code)
        self._x.sync()

    def await_delivery(self) -> None:
        """An app answers a ping on reading the input before it, and a second after acting."""
        began = time.monotonic()
        self._ping()
        if time.monotonic() - began < _DELIVERY_SECONDS:
            self._ping()

    def _ping(self) -> None:
        self._x.sync()
        ping, stamp = self._x.get_atom("_NET_WM_PING"), next(self._pings)
        with suppress(error.XError):
            number = next(iter(self._numbers(self._root, "_NET_ACTIVE_WINDOW")), 0)
            window = self._handle(number)
            if not number or ping not in self._numbers(window, "WM_PROTOCOLS"):
                time.sleep(_UNPINGED_SECONDS)
                return
            # GTK sends its answer with the one mask, and Qt with the other.
            self._root.change_attributes(
                event_mask=X.SubstructureNotifyMask | X.StructureNotifyMask
            )
            try:
                window.send_event(self._message(window, "WM_PROTOCOLS", [ping, stamp, number]))
                self._await_pong(window, [ping, stamp])
            finally:
                self._root.change_attributes(event_mask=0)

    def _await_pong(self, window: Any, numbers: list[int]) -> None:
        deadline = time.monotonic() + _DELIVERY_SECONDS
        while time.monotonic() < deadline:
            if window.get_attributes().map_state != X.IsViewable:
                return
            while self._x.pending_events():
                heard = self._x.next_event()
                if heard.type == X.ClientMessage and list(heard.data[1][:2]) == numbers:
                    return
            select.select([self._x], [], [], 0.05)

    def outline(self, box: Box, seconds: float) -> None:
        bars = [
            self._root.create_window(
                *(max(1, round(one)) for one in side),
                0,
                X.CopyFromParent,
                background_pixel=_OUTLINE_RGB,
                override_redirect=True,
            )
            for side in sides_of(box)
        ]
        for bar in bars:
            bar.map()
        self._x.sync()
        time.sleep(seconds)
        for bar in bars:
            bar.destroy()
        self._x.sync()

    def _message(self, window: Any, kind: str, numbers: list[int]) -> Any:
        data = 32, [*numbers, 0, 0, 0][:5]
        return event.ClientMessage(window=window, client_type=self._x.get_atom(kind), data=data)

    def _handle(self, number: int) -> Any:
        return self._x.create_resource_object("window", number)

    def _numbers(self, window: Any, name: str) -> list[int]:
        found = window.get_full_property(self._x.get_atom(name), X.AnyPropertyType)
        return list(found.value) if found else []


def _contents(top: xa11y.Element) -> list[xa11y.Element]:
    with suppress(xa11y.XA11yError):
        return top.children() if top.role in ("window", "dialog", "alert") else [top]
    return []


def _keysym(character: str) -> int:
    number = ord(character)
    is_latin = 0x20 <= number <= 0x7E or 0xA0 <= number <= 0xFF
    return int(_NAMED_KEYSYMS.get(character) or (number if is_latin else _UNICODE_KEYSYMS | number))
