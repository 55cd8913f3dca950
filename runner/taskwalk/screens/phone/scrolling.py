"""Scrolls and swipes."""

from collections.abc import Sequence

from taskwalk.errors import StepError
from taskwalk.screens.phone.boxes import within
from taskwalk.screens.phone.eyes import Eyes, runs_sideways
from taskwalk.screens.phone.phone import Phone
from taskwalk.ui.finding import layout
from taskwalk.ui.snapshot import Box, Node

_FINGER = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
_AGAINST = {"down": "up", "up": "down", "left": "right", "right": "left"}
_SIDEWAYS = {"down": "right", "up": "left"}
_ENDS = {"top": "up", "bottom": "down"}
_PAGE = 0.55
_CALM = 450
"""In dp or points a second. A faster finger flings a list on, past rows that nobody has seen."""
_FLICK = 0.15
_MOST_FLINGS = 40


def swipe(direction: str, nodes: Sequence[Node], phone: Phone, eyes: Eyes) -> None:
    """A row is swiped across its whole width, whichever of its words was named."""
    if not nodes:
        _stroke(phone, eyes.free_part(_box(eyes.snapshot.modal)), direction, 0.7, 0.25)
        return
    node, screen = nodes[0], eyes.free_part()
    is_named_by_text = node.role in ("text", "generic") and len(node.lines) < 2
    row = layout.entry_around(node, eyes.snapshot) if is_named_by_text else None
    box = eyes.free_part(eyes.box_of(row or node))
    across, down = _FINGER[direction]
    if (box.width / screen.width if across else box.height / screen.height) >= 0.4:
        _stroke(phone, box, direction, 0.7, 0.25)
        return
    start, edge = within(box), within(screen, 0.5 + 0.45 * across, 0.5 + 0.45 * down)
    phone.stroke(start, edge._replace(y=start.y) if across else edge._replace(x=start.x), 0.25)


def scroll(direction: str, nodes: Sequence[Node], phone: Phone, eyes: Eyes) -> None:
    area = nodes[0] if nodes else None
    if eyes.sight.keyboard:
        # A finger that slides over the keys would type a word.
        phone.hide_keyboard()
        now = eyes.look()
        area = now.by_ref(area.ref) if area else None
    # A window is partial only for as long as the keyboard hides some of it.
    if area and area in eyes.snapshot.root.children:
        if "partial" not in area.states:
            return
        if eyes.sight.keyboard:
            raise stuck_keyboard()
    way = _ENDS.get(direction, direction)
    if area is None:
        area = eyes.main_scroller(sideways=way not in _SIDEWAYS)
    elif runs_sideways(area):
        way = _SIDEWAYS.get(way, way)
    if direction not in _ENDS:
        page(way, eyes.free_part(_box(area or eyes.snapshot.modal)), phone, eyes)
    elif area:
        _to_the_end(way, area, phone, eyes)


def stuck_keyboard() -> StepError:
    return StepError(
        "The keyboard hides a part of the screen, and would not close. "
        "Add a step that closes it, such as: Press Enter"
    )


def page(way: str, box: Box, phone: Phone, eyes: Eyes, share: float = _PAGE) -> None:
    length = box.width if _FINGER[way][0] else box.height
    seconds = max(0.5, length * share / eyes.sight.unit / _CALM)
    _stroke(phone, box, _AGAINST[way], share, seconds)


def _to_the_end(way: str, area: Node, phone: Phone, eyes: Eyes) -> None:
    """No phone says where a list stands, so its end is where a fling changes nothing."""
    for _ in range(_MOST_FLINGS):
        _stroke(phone, eyes.free_part(area.box), _AGAINST[way], 0.7, _FLICK)
        now = eyes.look()
        before, same = area, now.by_ref(area.ref) or eyes.main_scroller(sideways=False)
        if same is None or _stands_still(before, same):
            return
        area = same
    raise StepError(f"The list had not ended after {_MOST_FLINGS} swipes.")


def _stands_still(before: Node, now: Node) -> bool:
    """One of its texts may be a clock."""
    old, new = (
        [(n.text or n.name, n.box and n.box[:2]) for n in area.walk() if n.text or n.name]
        for area in (before, now)
    )
    return len(old) == len(new) and len(set(old) - set(new)) <= (len(old) > 3)


def _box(node: Node | None) -> Box | None:
    return node.box if node else None


def _stroke(phone: Phone, box: Box, direction: str, share: float, seconds: float) -> None:
    """Through the middle, and clear of the edges, where the system has gestures of its own."""
    across, down = (step * share / 2 for step in _FINGER[direction])
    start, end = within(box, 0.5 - across, 0.5 - down), within(box, 0.5 + across, 0.5 + down)
    phone.stroke(start, end, seconds)
