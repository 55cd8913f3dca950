"""What a stroke on a frame means, as an action or as a choice of actions."""

from dataclasses import dataclass

from taskwalk.authoring.recorder.frames import Frame, Stale
from taskwalk.authoring.recorder.parts import part_at, parts_of, target_of
from taskwalk.authoring.recorder.strokes import Point, Stroke, point_on
from taskwalk.language.variables import escape, fill
from taskwalk.running.acting.popups import takes_keys
from taskwalk.ui import actions as a
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.candidates import Purpose
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.pointing import is_surface, target_at
from taskwalk.ui.judging.states import is_on
from taskwalk.ui.pictured import is_pictured
from taskwalk.ui.snapshot import DIALOGS, FIELDS, Node, Snapshot
from taskwalk.ui.surroundings import surroundings_of
from taskwalk.ui.target import Target

# The browser draws their pickers outside the page, where no picture shows them.
_PICKED = {
    "date": "2026-01-31",
    "time": "09:30",
    "datetime-local": "2026-01-31T09:30",
    "month": "2026-01",
    "week": "2026-W05",
    "color": "#336699",
}


@dataclass(frozen=True)
class Meaning:
    action: a.ScreenAction | None = None
    node: Node | None = None
    choices: tuple[tuple[str, a.ScreenAction], ...] = ()
    """For the person to pick from, each with its label."""
    outline: a.ScreenAction | None = None
    """For the person to fill in."""


def meaning_of(stroke: Stroke, frame: Frame, now: Snapshot, *, hovers: bool = False) -> Meaning:
    """Raises `Stale` where the screen, as it is `now`, no longer has what the frame showed."""
    start, end = point_on(stroke.start, frame.size), point_on(stroke.end, frame.size)
    kind = "hover" if hovers else stroke.kind
    if kind == "drag":
        one, other = (_named(point, frame, now, "see")[0] for point in (start, end))
        # Within one control, such as a slider or a map, it is the points that matter.
        if one == other:
            one, other = _point(start, frame), _point(end, frame)
        return Meaning(a.Drag(one, other))
    if kind == "swipe":
        is_on_row = stroke.direction in ("left", "right") and _is_in_a_row(start, frame)
        row = _named(start, frame, now, "see")[0] if is_on_row else None
        return Meaning(a.Swipe(stroke.direction, row if row and not row.point else None))
    node = _control_at(start, frame)
    if kind == "click" and node and (special := _by_its_kind(node, frame, now)):
        return special
    target, node = _named(start, frame, now, "press")
    return Meaning(a.Click(target, kind), node)


def takes_typing(node: Node) -> bool:
    return takes_keys(node) and node.input_type not in _PICKED and node.input_type != "file"


def _control_at(point: Point, frame: Frame) -> Node | None:
    """A label stands for its field."""
    node = frame.node_at(point)
    if node and node.role in ("text", "generic") and node.caption and not is_pictured(node):
        named = find(Target(node.caption), frame.snapshot, "press").nodes
        fields = [n for n in named if n.role in FIELDS and node.caption in (n.name, *n.labels)]
        beside = {inner for one in frame.snapshot.around(node)[:4] for inner in one.children}
        fields = [one for one in fields if beside & set(frame.snapshot.around(one)[:2])]
        if len(fields) == 1 and not _is_title(node, frame.snapshot):
            return fields[0]
    return node


def _is_title(node: Node, snapshot: Snapshot) -> bool:
    return any(one.role == "heading" for one in snapshot.around(node))


def _by_its_kind(node: Node, frame: Frame, now: Snapshot) -> Meaning | None:
    if "disabled" in node.states:
        return None
    if "native" in node.states and (target := _sure(node, frame, now, "choose")):
        options = (one for one in node.walk() if one.role == "option")
        names = (one.name or one.caption for one in options if "disabled" not in one.states)
        return Meaning(choices=tuple((n, a.Select(escape(n), target)) for n in names if n))
    if node.input_type == "file" and (target := _sure(node, frame, now, "upload")):
        return Meaning(outline=a.Upload("_data/file.png", target))
    if node.input_type in _PICKED and (target := _sure(node, frame, now, "type")):
        return Meaning(outline=a.Type(node.value or _PICKED[node.input_type], target))
    if (on := is_on(node)) is not None and (target := _sure(node, frame, now, "toggle")):
        return Meaning(a.Toggle(target, not on or node.role == "radio"), node)
    return None


def _sure(node: Node, frame: Frame, now: Snapshot, purpose: Purpose) -> Target | None:
    if target := target_of(node, frame.snapshot, purpose):
        frame.confirm(node, target, purpose, now)
    return fill(target, escape)


def _named(
    point: Point, frame: Frame, now: Snapshot, purpose: Purpose
) -> tuple[Target, Node | None]:
    node = _control_at(point, frame) if purpose == "press" else frame.node_at(point)
    if node and is_pictured(node):
        target = target_at(point, frame.snapshot, frame.picture(), purpose)
        return fill(target, escape), None
    if node and _is_one_thing(node) and (named := _sure(node, frame, now, purpose)):
        return named, node
    # The look of the place is compared when the sentence runs.
    there, was = part_at(point, parts_of(now, frame.size)), part_at(point, frame.parts)
    if (there and (there.role, there.caption)) != (was and (was.role, was.caption)):
        raise Stale
    return _point(point, frame), None


def _is_one_thing(node: Node) -> bool:
    """On a canvas, a slider or a dialog's own ground, it is the point that matters."""
    is_ground = node.role in DIALOGS or node.looks_like == "canvas"
    return not is_ground and (node.role == "img" or not is_surface(node))


def _point(point: Point, frame: Frame) -> Target:
    picture = frame.picture()
    return Target(point=point, surroundings=surroundings_of(point, picture) if picture else None)


def _is_in_a_row(point: Point, frame: Frame) -> bool:
    node = frame.node_at(point)
    return bool(node and layout.entry_around(node, frame.snapshot))
