"""Delivers clicks and keys to the app under test, and to no other window."""

import math
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from taskwalk.errors import StepError
from taskwalk.screens.desktop.link import Link
from taskwalk.screens.desktop.parts import Refused, overlap
from taskwalk.screens.desktop.session import Session
from taskwalk.screens.desktop.tree import Tree
from taskwalk.screens.desktop.wheel import Wheel
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.screen import NotReady, Unsteady
from taskwalk.ui.snapshot import Box, Node

Point = tuple[float, float]

_DOUBLE_CLICK_SECONDS = 0.55
_BUTTON_SECONDS = 0.2
_LONG_PRESS_SECONDS = 1.0
_OUTLINE_SECONDS = 0.4
_SELECT_ALL = "Meta+A" if sys.platform == "darwin" else "Ctrl+A"
_PRESSED_BY_ACTION = ("button", "link", "checkbox", "radio", "switch")


@dataclass
class Hands:
    link: Link
    session: Session
    settings: Settings
    wheel: Wheel
    latest: Callable[[], Tree]
    _last_click: tuple[Point, float] = field(default=((math.inf, math.inf), 0), init=False)

    def click(self, node: Node, gesture: a.Gesture) -> None:
        desk = self.link.desk
        by_action = self.settings.click_by == "action" and gesture == "click"
        if by_action and node.role in _PRESSED_BY_ACTION and not self.latest().menus:
            self._outline(node)
            with suppress(Refused):
                desk.act(self.latest().spot(node).part.handle, "press")
                return
        point = self._aim(node)
        if gesture == "hover":
            desk.move(point)
            return
        # The system would take two clicks for a double click.
        if math.dist(point, self._last_click[0]) < 8:
            time.sleep(max(0, self._last_click[1] + _DOUBLE_CLICK_SECONDS - time.monotonic()))
        if gesture == "long-press":
            desk.hold(point, _LONG_PRESS_SECONDS)
        else:
            button: Literal["left", "right"] = "right" if gesture == "right-click" else "left"
            desk.click(point, button, 2 if gesture == "double-click" else 1)
        self._last_click = point, time.monotonic()

    def drag(self, node: Node, onto: Node) -> None:
        start = self._aim(node)
        if onto.role != "point" and "offscreen" in self.latest().now(onto).states:
            raise StepError("Both ends of a drag must be in view at once.")
        self.link.desk.drag(start, self._aim(onto))

    def press(self, keys: str) -> None:
        self._take_keys()
        self.link.desk.press(keys)

    def write(self, text: str) -> None:
        self._take_keys()
        # Long text goes in pieces, so that none of them runs into the time limit.
        text = text.replace("\r\n", "\n")
        for start in range(0, len(text), 200):
            self.link.desk.write(text[start : start + 200])

    def strike(self, text: str) -> None:
        """For keys that press an app's buttons, each of which is deaf while it is drawn down."""
        run = ""
        for key in text.replace("\r\n", "\n"):
            if key in run:
                self.write(run)
                time.sleep(_BUTTON_SECONDS)
                run = ""
            run += key
        self.write(run)
        time.sleep(_BUTTON_SECONDS)

    def fill(self, node: Node, text: str) -> None:
        if self.settings.type_by == "value" and node.role != "point":
            self._outline(node)
            with suppress(Refused):
                self.link.desk.act(self.latest().spot(node).part.handle, "set_value", text)
                self._focus(node)
                return
        self._focus(node)
        self.link.desk.press(_SELECT_ALL)
        if text:
            self.write(text)
        else:
            self.link.desk.press("Backspace")

    def _focus(self, node: Node) -> None:
        if (
            node.role != "point"
            and "focused" in self.latest().now(node).states
            and not self.latest().menus
        ):
            self._outline(node)
            self._take_keys()
        else:
            self.click(node, "click")

    def _aim(self, node: Node) -> Point:
        if node.role == "point":
            assert node.box
            return self._own_point((node.box.x, node.box.y))
        spot = self.latest().spot(node := self.wheel.reveal(node))
        if not spot.in_popup:
            self.session.bring_forward(spot.window)
        box = node.box and overlap(node.box, spot.view)
        windows = self.session.windows()
        place = next((n for n, one in enumerate(windows) if one.ref == spot.window.ref), None)
        if place is None or windows[place].box != spot.window.box:
            raise Unsteady("is still moving")
        # Only X11 says which window lies over which.
        above = windows[place + 1 :] if sys.platform == "linux" and not spot.in_popup else []
        covers = [one for one in above if not one.is_minimised]
        for point in _points(_handle_of(node, box)) if box else ():
            if not any(one.box.holds(Box(*point, 0, 0)) for one in covers):
                self._close_popup(node, point)
                self._outline(node)
                return point
        raise NotReady(
            f'is covered by the window "{covers[-1].title}"' if covers else "is out of view"
        )

    def _close_popup(self, node: Node, point: Point) -> None:
        """A click beside an open menu or a list of suggestions would only close that."""
        tree = self.latest()
        if tree.spots[node].in_popup or node.role == "menuitem" or "expanded" in node.states:
            return
        is_in_the_way = self.link.desk.swallows(point)
        if is_in_the_way or (is_in_the_way is None and tree.menus):
            self.link.desk.press("Escape")
            raise NotReady("is covered by an open menu")

    def _own_point(self, point: Point) -> Point:
        self._take_keys()
        at, tree = Box(*point, 0, 0), self.latest()
        if not any(node.box and node.box.holds(at) for node in tree.root.children):
            raise StepError(f"The point {point[0]:g}, {point[1]:g} is outside the app's window.")
        return point

    def _take_keys(self) -> None:
        """Keys go to whichever window is active."""
        windows = self.session.in_view(self.session.windows())
        if not windows:
            raise StepError('No window is open. Open an app first, or set "app" in a rules file.')
        if not any(window.is_active for window in windows):
            self.session.bring_forward(windows[-1])

    def _outline(self, node: Node) -> None:
        if self.settings.outline_controls and node.box:
            self.link.desk.outline(node.box, _OUTLINE_SECONDS)


def _handle_of(node: Node, box: Box) -> Box:
    """A checkbox may be stretched far past its label, where a click does nothing."""
    if node.role in ("checkbox", "radio") and box.width > 3 * box.height:
        return box._replace(width=box.height)
    # A spin button has its arrows at its end.
    return box._replace(width=box.width / 3) if node.role == "spinbutton" else box


def _points(box: Box) -> Iterator[Point]:
    for across, down in ((0.5, 0.5), (0.1, 0.5), (0.9, 0.5), (0.5, 0.1), (0.5, 0.9)):
        yield box.x + across * box.width, box.y + down * box.height
