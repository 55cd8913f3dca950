"""Puts a finger on a control, once it is within reach."""

from taskwalk.screens.phone.boxes import within
from taskwalk.screens.phone.eyes import Eyes
from taskwalk.screens.phone.phone import Phone, Point
from taskwalk.screens.phone.scrolling import page, stuck_keyboard
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.screen import NotReady, Unsteady
from taskwalk.ui.snapshot import CONTROLS, TOGGLES, Node
from taskwalk.ui.target import Target

_NUDGE = 0.3


def reach(node: Node, phone: Phone, eyes: Eyes) -> Point:
    """Where to touch. What has to be moved first is moved, and then the caller looks again."""
    if node.role != "point" and eyes.is_under_keyboard(node):
        phone.hide_keyboard()
        area = eyes.scroller(eyes.look().by_ref(node.ref) or node)
        if eyes.sight.keyboard and (area is None or area in eyes.snapshot.root.children):
            raise stuck_keyboard()
        if eyes.sight.keyboard and area:
            page("down", eyes.free_part(area.box), phone, eyes, _NUDGE)
        raise Unsteady("is still moving")
    spot = None if "covered" in node.states else eyes.spot(node)
    if spot:
        return spot
    if (area := eyes.scroller(node)) and "covered" not in area.states:
        free = eyes.free_part(area.box)
        is_low = within(eyes.box_of(node)).y > within(free).y
        page("down" if is_low else "up", free, phone, eyes, _NUDGE)
    raise NotReady("is covered by another control")


def meant_by(target: Target, node: Node, eyes: Eyes) -> Node:
    """A tap by a title is for that title: the switch in its row may do something else."""
    row = node
    if node.role in TOGGLES and not (target.kind or node.caption):
        rows = (one for one in eyes.snapshot.ancestors(node) if "clickable" in one.states)
        row = next(rows, node)
    if row.role in CONTROLS or not target.words:
        return node
    titles = (one for one in row.walk() if one.text and fit(target.words, [one.text]) < Fit.HINTED)
    return next((one for one in titles if _is_on(one, row, eyes) and eyes.spot(one)), node)


def _is_on(text: Node, row: Node, eyes: Eyes) -> bool:
    holders = eyes.snapshot.ancestors(text)
    return next((n for n in holders if n.role in CONTROLS or "clickable" in n.states), row) is row
