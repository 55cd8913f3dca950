"""What a phone last showed, and where on it a finger may go."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from taskwalk.screens.phone.boxes import is_in, overlap, within, without
from taskwalk.screens.phone.phone import Point, Sight
from taskwalk.ui.snapshot import CONTROLS, Box, Node, Snapshot

_SHARES = (0.5, 0.3, 0.7, 0.12, 0.88)
_NEAREST_FIRST = sorted(
    ((across, down) for across in _SHARES for down in _SHARES),
    key=lambda spot: abs(spot[0] - 0.5) + 2 * abs(spot[1] - 0.5),
)


@dataclass
class Eyes:
    sight: Sight
    snapshot: Snapshot
    look: Callable[[], Snapshot]
    """Reads the phone again, and so renews the other two."""

    def free_part(self, box: Box | None = None) -> Box:
        """Of a box or the screen, without the keyboard and the bars."""
        free = overlap(box or self.sight.screen, self.sight.screen)
        for bar in (*self.sight.bars, self.sight.keyboard):
            free = without(free, bar) if bar else free
        return free

    def is_under_keyboard(self, node: Node) -> bool:
        keys = self.sight.keyboard
        return bool(keys and node.box and is_in(within(node.box), keys))

    def spot(self, node: Node) -> Point | None:
        """Where a touch reaches this node and no other control, as near its middle as can be."""
        box = self.box_of(node)
        if node.role == "point":
            return within(box)
        area = self.scroller(node)
        # A bar is no obstacle to its own buttons.
        bars = [bar for bar in self.sight.bars if area or not bar.holds(box)]
        obstacles = [*self._rivals(node, box, area), *bars, *filter(None, [self.sight.keyboard])]
        spots = (within(overlap(box, self.sight.screen), *shares) for shares in _NEAREST_FIRST)
        return next((one for one in spots if not any(is_in(one, b) for b in obstacles)), None)

    def _rivals(self, node: Node, box: Box, area: Node | None) -> Iterator[Box]:
        """No tree says what is in front. A smaller control is, and so is one that floats."""
        around, scrolled = set(self.snapshot.around(node)), set(area.walk()) if area else set()
        most = self.box_of(area).area / 4 if area else 0
        for other in self.snapshot.nodes:
            reacts = other.role in CONTROLS or "clickable" in other.states
            if not (reacts and other.box) or other in around or "covered" in other.states:
                continue
            is_beneath = (
                node not in self.snapshot.around(other) and self.scroller(other) is not area
            )
            is_smaller = other.box.area < box.area and not (is_beneath and area is None)
            if is_smaller or (other not in scrolled and other.box.area < most):
                yield other.box

    def box_of(self, node: Node) -> Box:
        return next((one.box for one in self.snapshot.around(node) if one.box), self.sight.screen)

    def scroller(self, node: Node) -> Node | None:
        return next(filter(_scrolls, self.snapshot.ancestors(node)), None)

    def main_scroller(self, *, sideways: bool) -> Node | None:
        """The largest in front that scrolls that way."""
        scope = self.snapshot.modal or self.snapshot.root
        fitting = (one for one in _scrollers(scope) if runs_sideways(one) == sideways)
        return max(fitting, key=lambda one: self.box_of(one).area, default=None)


def _scrolls(node: Node) -> bool:
    return "partial" in node.states and bool(node.children)


def _scrollers(scope: Node) -> Iterator[Node]:
    return (one for one in scope.walk() if _scrolls(one) and "covered" not in one.states)


def runs_sideways(area: Node) -> bool:
    """Whether all that it holds stands on one line."""
    while len(area.children) == 1:
        area = area.children[0]
    boxes = [child.box for child in area.children if child.box]
    return len(boxes) > 1 and all(box.level_with(boxes[0]) for box in boxes)
