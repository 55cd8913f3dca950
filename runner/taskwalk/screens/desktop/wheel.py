"""Scrolls with the mouse wheel: by a page, to an end, or until a control is in view."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median_low

from taskwalk.screens.desktop.link import Link
from taskwalk.screens.desktop.nodes import Spot
from taskwalk.screens.desktop.parts import Refused, middle, overlap
from taskwalk.screens.desktop.session import Session
from taskwalk.screens.desktop.tree import Tree
from taskwalk.ui.screen import NotReady
from taskwalk.ui.snapshot import Box, Node

Way = tuple[int, int]

_REDRAW_SECONDS = 0.05
_MOST_TURNS = 60
_MOST_NOTCHES = 200
_USUAL_NOTCH = 100
"""In pixels."""
_TURNED = ("combobox", "slider", "spinbutton", "tablist")
_PAGE = 0.75
_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_WAYS |= {"top": _WAYS["up"], "bottom": _WAYS["down"]}


@dataclass
class Wheel:
    link: Link
    session: Session
    look: Callable[[], Tree]
    """Reads the screen again."""
    latest: Callable[[], Tree]
    _notches: dict[Box, float] = field(default_factory=dict)
    """How far one notch has moved each area. Every toolkit has its own idea."""

    def scroll(self, node: Node | None, direction: str) -> None:
        tree, way = self.latest(), _WAYS[direction]
        usable = [n for n, at in tree.spots.items() if at.scrolls and not at.is_covered]
        node = node or max(usable, key=lambda one: one.box.area if one.box else 0, default=None)
        node = node or next(reversed(tree.root.children), None)
        if node is None or node.box is None:
            raise NotReady("has nothing to scroll")
        self._come_forward(spot := tree.spot(node))
        area = overlap(node.box, spot.view) or node.box
        if direction not in ("top", "bottom"):
            self._page(area, way)
            return
        for turn in range(_MOST_TURNS):
            before = _content(self.latest(), area)
            self._turn(area, way, min(_MOST_NOTCHES, 10 * 3**turn))
            if before == _content(self.look(), area):
                return

    def _page(self, area: Box, way: Way) -> None:
        spent = 0
        if way[1] and area not in self._notches:
            before, spent = dict(_content(self.latest(), area)), 1
            self._turn(area, way, 1)
            after = _content(self.look(), area)
            moves = [abs(box.y - before[text].y) for text, box in after if text in before]
            if moved := [one for one in moves if one]:
                self._notches[area] = median_low(moved)
        notch = self._notches.get(area, _USUAL_NOTCH)
        self._turn(area, way, max(1, int(_PAGE * area.height / notch)) - spent)

    def reveal(self, node: Node) -> Node:
        """The node as it is once it is in view."""
        if "offscreen" not in (node := self.latest().now(node)).states:
            return node
        self._come_forward(spot := self.latest().spot(node))
        with suppress(Refused):
            self.link.desk.act(spot.part.handle, "scroll_into_view")
        seen = None
        for _ in range(_MOST_TURNS):
            tree = self.look()
            if "offscreen" not in (node := tree.now(node)).states:
                return node
            area = tree.spot(node).view
            if seen == (seen := _content(tree, area)):
                break
            self._page(area, _way_to(node, tree))
        raise NotReady("could not be scrolled into view")

    def _turn(self, area: Box, way: Way, notches: int) -> None:
        # Over a dropdown or a slider, the wheel would change its value. The scroll bar is safe,
        # but GTK takes only one notch at a time there.
        centre, margin = middle(area), area._replace(width=4)
        nodes = self.latest().root.walk()
        if not way[1]:
            point = centre.x, area.bottom - 4
        elif any(n.role in _TURNED and n.box and overlap(n.box, margin) for n in nodes):
            point = area.right - 4, centre.y
        else:
            point = area.x + 3, centre.y
        self.link.desk.wheel(point, way[0] * notches, way[1] * notches)
        time.sleep(_REDRAW_SECONDS)

    def _come_forward(self, spot: Spot) -> None:
        if not spot.in_popup:
            self.session.bring_forward(spot.window)


def _way_to(node: Node, tree: Tree) -> Way:
    area = tree.spots[node].view
    if node.box is None:
        nodes = tuple(tree.root.walk())
        later = (tree.spots.get(one) for one in nodes[nodes.index(node) :] if one.box)
        is_above = any(at and at.view == area and at.in_list for at in later)
        return _WAYS["up" if is_above else "down"]
    x, y, *_ = middle(node.box)
    if not area.y <= y <= area.bottom:
        return _WAYS["up" if y < area.y else "down"]
    return _WAYS["left" if x < area.x else "right"]


def _content(tree: Tree, area: Box) -> list[tuple[str, Box]]:
    """The texts that stand only once in an area, so that each can be followed."""
    texts = [(n.text, n.box) for n in tree.root.walk() if n.text and n.box and overlap(n.box, area)]
    words = [text for text, _ in texts]
    return [one for one in texts if words.count(one[0]) == 1] or texts
