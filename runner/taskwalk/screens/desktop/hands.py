"""Delivers clicks, keys and scrolling to the app under test, and to no other window."""

import math
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from taskwalk.errors import StepError
from taskwalk.screens.desktop.link import Link
from taskwalk.screens.desktop.parts import Refused, overlap
from taskwalk.screens.desktop.session import Session
from taskwalk.screens.desktop.tree import Spot, Tree
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.screen import NotReady
from taskwalk.ui.snapshot import Box, Node

Point = tuple[float, float]

_DOUBLE_CLICK_SECONDS = 0.55
_LONG_PRESS_SECONDS = 1.0
_OUTLINE_SECONDS = 0.4
_SCROLL_SECONDS = 0.05
_MOST_TURNS = 60
_NOTCHES = 3
_NOTCHES_TO_THE_END = 40
_SELECT_ALL = "Meta+A" if sys.platform == "darwin" else "Ctrl+A"
_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_WAYS |= {"top": _WAYS["up"], "bottom": _WAYS["down"]}
_PRESSED_BY_ACTION = ("button", "link", "checkbox", "radio", "switch")


@dataclass
class Hands:
    link: Link
    session: Session
    settings: Settings
    look: Callable[[], Tree]
    """Reads the screen again."""
    latest: Callable[[], Tree]
    _last_click: tuple[Point, float] = field(default=((math.inf, math.inf), 0), init=False)

    def click(self, node: Node, gesture: a.Gesture) -> None:
        desk = self.link.desk
        by_action = self.settings.click_by == "action" and gesture == "click"
        if by_action and node.role in _PRESSED_BY_ACTION and not self.latest().menus:
            self._outline(node)
            with suppress(Refused):
                desk.act(self._spot(node).part.handle, "press")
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
        if onto.role != "point" and "offscreen" in self._now(onto).states:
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

    def fill(self, node: Node, text: str) -> None:
        if self.settings.type_by == "value" and node.role != "point":
            self._outline(node)
            with suppress(Refused):
                self.link.desk.act(self._spot(node).part.handle, "set_value", text)
                self._focus(node)
                return
        self._focus(node)
        self.link.desk.press(_SELECT_ALL)
        if text:
            self.write(text)
        else:
            self.link.desk.press("Backspace")

    def _focus(self, node: Node) -> None:
        if node.role != "point" and "focused" in self._now(node).states and not self.latest().menus:
            self._outline(node)
            self._take_keys()
        else:
            self.click(node, "click")

    def scroll(self, area: Node | None, direction: str) -> None:
        tree = self.latest()
        usable = [n for n, at in tree.spots.items() if at.scrolls and n.box and not at.is_covered]
        area = area or max(usable, key=lambda node: node.box.area if node.box else 0, default=None)
        area = area or next(reversed(tree.root.children), None)
        if area is None or area.box is None:
            raise NotReady("has no window to scroll")
        spot = self._spot(area)
        point = _rim(overlap(area.box, spot.view) or area.box, sideways=_WAYS[direction][1] == 0)
        self._come_forward(spot)
        is_far, seen = direction in ("top", "bottom"), _content(tree)
        notches = _NOTCHES_TO_THE_END if is_far else max(1, min(5, int(area.box.height / 110)))
        for _ in range(_MOST_TURNS if is_far else 1):
            self.link.desk.wheel(point, *(way * notches for way in _WAYS[direction]))
            time.sleep(_SCROLL_SECONDS)
            if not is_far or seen == (seen := _content(self.look())):
                return

    def reveal(self, node: Node) -> Node:
        """The node as it is once it has been scrolled into view."""
        if "offscreen" not in (node := self._now(node)).states:
            return node
        self._come_forward(self._spot(node))
        with suppress(Refused):
            self.link.desk.act(self._spot(node).part.handle, "scroll_into_view")
        seen, notches, last_way = None, _NOTCHES, (0, 0)
        for _ in range(_MOST_TURNS):
            time.sleep(_SCROLL_SECONDS)
            tree = self.look()
            if "offscreen" not in (node := self._now(node)).states:
                return node
            if seen == (seen := _content(tree)):
                break
            way, area = _way_to(node, tree)
            # It speeds up until it has gone too far.
            notches = 1 if way != last_way else min(2 * notches, 16)
            last_way = way
            point = _rim(area, sideways=way[1] == 0)
            self.link.desk.wheel(point, way[0] * notches, way[1] * notches)
        raise NotReady("could not be scrolled into view")

    def _now(self, node: Node) -> Node:
        tree = self.latest()
        same = (one for one in tree.root.walk() if one is node or (one.ref == node.ref != ""))
        if (found := next(same, None)) is None:
            raise NotReady("has been replaced")
        return found

    def _spot(self, node: Node) -> Spot:
        return self.latest().spot_of(self._now(node))

    def _aim(self, node: Node) -> Point:
        if node.role == "point":
            assert node.box
            return self._own_point((node.box.x, node.box.y))
        spot = self._spot(node := self.reveal(node))
        is_title = node.role == "menuitem"
        if self.latest().menus and not (spot.in_popup or is_title or "expanded" in node.states):
            # A click beside an open menu would only close that.
            self.link.desk.press("Escape")
            raise NotReady("is covered by an open menu")
        self._come_forward(spot)
        box = node.box and overlap(node.box, spot.view)
        windows = self.session.windows()
        place = next((n for n, one in enumerate(windows) if one.ref == spot.window.ref), None)
        if place is None or windows[place].box != spot.window.box:
            raise NotReady("is still moving")
        # Only X11 says which window lies over which.
        above = windows[place + 1 :] if sys.platform == "linux" and not spot.in_popup else []
        covers = [one for one in above if not one.is_minimised]
        for point in _points(_handle_of(node, box)) if box else ():
            if not any(one.box.holds(Box(*point, 0, 0)) for one in covers):
                self._outline(node)
                return point
        raise NotReady(
            f'is covered by the window "{covers[-1].title}"' if covers else "is out of view"
        )

    def _own_point(self, point: Point) -> Point:
        self._take_keys()
        at, tree = Box(*point, 0, 0), self.latest()
        if not any(node.box and node.box.holds(at) for node in tree.root.children):
            raise StepError(f"The point {point[0]:g}, {point[1]:g} is outside the app's window.")
        return point

    def _come_forward(self, spot: Spot) -> None:
        if not spot.in_popup:
            self.session.bring_forward(spot.window)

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


def _rim(area: Box, *, sideways: bool) -> Point:
    """Over the scroll bar: over a dropdown or a slider, the wheel would change its value."""
    if sideways:
        return area.x + area.width / 2, area.bottom - 4
    return area.right - 4, area.y + area.height / 2


def _way_to(node: Node, tree: Tree) -> tuple[tuple[int, int], Box]:
    """And the area that has to be scrolled."""
    area = tree.spot_of(node).view
    if node.box is None:
        nodes: Sequence[Node] = tuple(tree.root.walk())
        later = (one for one in nodes[nodes.index(node) :] if one in tree.spots and one.box)
        is_above = any(tree.spots[one].view == area and tree.spots[one].in_list for one in later)
        return _WAYS["up" if is_above else "down"], area
    x, y = next(_points(node.box))
    if not area.y <= y <= area.bottom:
        return _WAYS["up" if y < area.y else "down"], area
    return _WAYS["left" if x < area.x else "right"], area


def _content(tree: Tree) -> list[object]:
    return [(node.text, node.box) for node in tree.root.walk()]
