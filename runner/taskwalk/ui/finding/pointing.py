"""Turns a node or a point into the most stable target that finds it, and nothing else."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from taskwalk.ui.finding import layout
from taskwalk.ui.finding.candidates import Purpose
from taskwalk.ui.finding.describe import kind_of
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.finding.names import PASSWORD, name_of
from taskwalk.ui.finding.paths import path_to
from taskwalk.ui.finding.read import read
from taskwalk.ui.pictured import is_pictured, phrases_in, unsure_words
from taskwalk.ui.snapshot import CONTROLS, FIELDS, Node, Snapshot
from taskwalk.ui.surroundings import surroundings_of
from taskwalk.ui.target import CONTAINER_KINDS, ROW_KINDS, Target

if TYPE_CHECKING:
    from PIL.Image import Image

_LONGEST_NAME = 80
_LARGEST_ICON = 64
# Frameworks number their ids afresh on every load.
_MADE_UP = re.compile(r"\d|^[:«_]")

IsKnown = Callable[[str], bool]
"""Whether the task itself has these words. They name a row better than its other words do."""


def target_at(
    point: tuple[int, int],
    snapshot: Snapshot,
    picture: "Image | None" = None,
    purpose: Purpose = "press",
    is_known: IsKnown = lambda words: False,
) -> Target:
    """The control there, else the text, else the point, guarded by its look in the picture.

    Secrets must have been painted over in the picture. Words are given as they are on the screen.
    """
    node = smallest_at(*point, snapshot)
    is_whole = node and not _is_off_centre(point, node)
    if node and is_whole and (target := target_for(node, snapshot, purpose, is_known)):
        return target
    return Target(point=point, surroundings=surroundings_of(point, picture) if picture else None)


def _is_off_centre(point: tuple[int, int], node: Node) -> bool:
    """Drawn text is clicked in its middle, and the end of "Yes / No" is another thing."""
    if not (is_pictured(node) and node.box and " " in node.caption):
        return False
    return abs(point[0] - node.box.x - node.box.width / 2) > node.box.width / 5


def smallest_at(x: float, y: float, snapshot: Snapshot) -> Node | None:
    """The smallest control that holds a point, else the text there."""
    here = [
        node
        for node in snapshot.nodes
        if node.box and node.box.x <= x <= node.box.right and node.box.y <= y <= node.box.bottom
        if "offscreen" not in node.states and not layout.is_covered(node, snapshot)
    ]
    controls = [node for node in here if node.role in CONTROLS or "clickable" in node.states]
    # On a canvas or a slider, it is the point that matters.
    controls = [node for node in controls if not is_surface(node)]
    if canvas := next((node for node in here if node.looks_like == "canvas"), None):
        holders = snapshot.around(canvas)
        controls = [node for node in controls if node.role in CONTROLS or node not in holders]
    fitting = controls or [node for node in here if node.role == "text"]
    return min(fitting, key=lambda n: n.box.width * n.box.height if n.box else 0, default=None)


def is_surface(node: Node) -> bool:
    is_large = node.box is not None and min(node.box.width, node.box.height) > _LARGEST_ICON
    return node.role == "slider" or (node.role not in CONTROLS and not node.caption and is_large)


def target_for(
    node: Node, snapshot: Snapshot, purpose: Purpose, is_known: IsKnown = lambda words: False
) -> Target | None:
    """By name, then by container, then by test id; by position, and by path, last."""
    if is_pictured(node):
        return _pictured(node, snapshot, purpose)

    def found_by(target: Target) -> tuple[Node, ...]:
        is_value = purpose == "see" and not target.kind and node.role not in CONTROLS | {"text"}
        found = read(target, snapshot)[0] if is_value else find(target, snapshot, purpose)
        return found.nodes if found.fit < Fit.PARTIAL else ()

    named = list(_named(node, snapshot, is_known))
    kind = _kind(node, snapshot).kind
    nameless = [Target(kind=kind)] if kind and kind != "text" else []
    places = list(_places(node, snapshot, is_known))
    placed = [replace(one, within=place) for place in places for one in named + nameless]
    by_id = [Target(test_id=node.test_id)] if node.test_id else []
    by_id += [Target(hint, kind) for hint in node.hints if not _MADE_UP.search(hint)]
    # A list's id says more than "the list in the page" does.
    order = by_id + placed if kind in CONTAINER_KINDS else placed + by_id
    # The only "Delete" in view tonight is still the one in the row that the task names.
    in_row = [
        one
        for one in placed
        if one.within and one.within.kind in ROW_KINDS and is_known(one.within.words)
    ]
    for target in (
        *(in_row if node.role == "button" else ()),
        *named,
        *order,
        *nameless,
    ):
        if found_by(target) == (node,):
            return target
    # The rows of a phone's list share their ids.
    ids = by_id[:1] if node.test_id else []
    for target in (replace(one, within=place) for place in places for one in ids):
        if found_by(target) == (node,):
            return target
    for target in (*placed, *named, *ids, *nameless):
        if node in (nodes := found_by(target)):
            numbered = replace(target, ordinal=nodes.index(node) + 1)
            if found_by(numbered) == (node,):
                return numbered
    is_wordless = node.role != "text" and not node.caption and not is_surface(node)
    paths = _paths(node, snapshot) if is_wordless else ()
    return next((target for target in paths if found_by(target) == (node,)), None)


def _paths(node: Node, snapshot: Snapshot) -> Iterator[Target]:
    """The shorter the way, the less there is to change on it."""
    for outer in snapshot.ancestors(node):
        if outer.test_id or outer is snapshot.root:
            within = Target(test_id=outer.test_id) if outer.test_id else None
            yield Target(path=path_to(node, outer, snapshot), within=within)


def _pictured(node: Node, snapshot: Snapshot, purpose: Purpose) -> Target | None:
    """Never by position, since OCR may miss one of several, nor by words that it is unsure of."""
    if any(map(unsure_words, phrases_in(node, snapshot))) or len(node.caption) > _LONGEST_NAME:
        return None
    target = Target(node.caption)
    found = find(target, snapshot, purpose)
    return target if found.nodes == (node,) and found.fit < Fit.PARTIAL else None


def _kind(node: Node, snapshot: Snapshot) -> Target:
    if node.input_type == "file":
        return Target(kind="field")
    kind = "" if node.role == "text" else kind_of(node)
    is_card = not kind and node.role != "text" and layout.is_entry(node, snapshot)
    return Target(kind="card" if is_card else kind)


def _named(node: Node, snapshot: Snapshot, is_known: IsKnown) -> Iterator[Target]:
    kind = _kind(node, snapshot).kind
    if kind in ROW_KINDS:
        texts = [one.caption for one in layout.cells(node)] + list(node.lines)
        # Ids, dates and amounts change from run to run, and a task has small numbers by chance.
        names = sorted(
            texts,
            key=lambda t: (
                not is_known(t) or bool(re.fullmatch(r"\d{1,2}", t)),
                bool(re.search(r"\d", t)),
                -len(t) // 12,
            ),
        )
    elif kind in CONTAINER_KINDS:
        names = [node.name, *_headings_of(node, snapshot)]
    elif node.role in FIELDS:
        names = [name_of(node, snapshot), node.placeholder]
        # By its position, a password would one day be typed into a field that shows it.
        names += [PASSWORD] * ("masked" in node.states)
    elif node.role in CONTROLS or node.role == "text" or "clickable" in node.states:
        names = [node.name, node.caption, *node.lines[:3]]
    else:
        names = [node.name, *([node.caption] if kind == "heading" else [])]
    # "Cart (2)" is "Cart" on any night.
    uncounted = (one for name in names for one in (re.sub(r"\s*\(\d+\)$", "", name), name))
    for name in list(dict.fromkeys(uncounted))[:12]:
        if name.strip() and len(name) <= _LONGEST_NAME:
            yield Target(name, kind)


def _headings_of(node: Node, snapshot: Snapshot) -> Iterator[str]:
    inside = (one for one in node.walk() if one.role == "heading")
    before = reversed(snapshot.nodes[: snapshot.order.get(node, 0)])
    for heading in (next(inside, None), next((n for n in before if n.role == "heading"), None)):
        if heading:
            yield heading.caption


def _places(node: Node, snapshot: Snapshot, is_known: IsKnown) -> Iterator[Target]:
    parent = snapshot.parent(node)
    entry = layout.entry_around(parent, snapshot) if parent else None
    if entry:
        yield from list(_named(entry, snapshot, is_known))[:4]
    for outer in snapshot.ancestors(node):
        if (kind := kind_of(outer)) in CONTAINER_KINDS and outer is not entry:
            if kind in ("dialog", "header", "footer", "sidebar", "navigation"):
                yield Target(kind=kind)
            elif kind not in ("row", "item"):
                yield from list(_named(outer, snapshot, is_known))[:2]
    yield from (Target(one, "section") for one in list(_headings_of(node, snapshot))[-1:] if one)
