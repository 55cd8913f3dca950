"""What a node is called."""

import re
from bisect import bisect
from functools import lru_cache

from taskwalk.ui.finding.columns import title_over
from taskwalk.ui.finding.fit import Fit, fit, title_fit
from taskwalk.ui.finding.icons import depicts
from taskwalk.ui.finding.labels import (
    NEIGHBOURS,
    label_beside,
    label_over_unit,
    label_past_prompt,
    titles_of_editor,
    titles_of_upload,
)
from taskwalk.ui.finding.layout import mentioning
from taskwalk.ui.snapshot import FIELDS, PRESSABLE, TOGGLES, Node, Snapshot
from taskwalk.ui.text import (
    UNIT,
    ends_phrase,
    plain,
    sides,
    undecorated,
)

PASSWORD = "Password"
"""What a masked field is called, where nothing names it."""

_OTHER_FIELD = re.compile(
    r"\b(?:confirm(?:ation)?|repeat|re-?(?:enter|type)|verify|again|old|previous)\b"
)
_REVERSES = re.compile(
    r"^(?:disable|hide|mute|block|stop|exclude|unsubscribe|(?:turn|switch) off|opt out)\b"
    r"|\bnot\b|n't\b"
)


def _may_shorten(name: str, words: str, node: Node) -> bool:
    """Whether some words of a longer name still mean the same control."""
    if node.role in ("heading", "img"):
        return True
    if title_fit(words, name) is Fit.NONE:
        return False
    if node.role in TOGGLES:
        is_reversed = all(_REVERSES.search(before) for before, _ in sides(name, words))
        return ends_phrase(name, words) and not is_reversed
    rest = plain(name).replace(plain(words), " ")
    return node.role not in FIELDS or not _OTHER_FIELD.search(rest)


def hinted(words: str, node: Node, kind: str = "") -> bool:
    """Whether an id or a key spells the words: `todo-list` for the todo list."""
    if not (node.hints or node.test_id):
        return False
    spellings = {undecorated(words), undecorated(words + kind)} - {""}
    return any(undecorated(hint) in spellings for hint in (*node.hints, node.test_id))


def count_on(node: Node) -> Node | None:
    """The figure that a control wears as a badge, apart from any words of its own."""
    if not node.caption[-1:].isdigit() or not (
        node.role in PRESSABLE or "clickable" in node.states
    ):
        return None
    last = next((child for child in reversed(node.children) if child.caption), None)
    return last if last and last.role != "text" and last.caption.isdigit() else None


def control_fit(words: str, node: Node, snapshot: Snapshot, kind: str = "") -> Fit:
    weak: list[str] = []
    if node.role in FIELDS:
        names = [node.name, node.placeholder, node.caption if node.role in TOGGLES else ""]
        names += node.labels
        if not node.name:
            labels, weak = _borrowed_names(words, node, snapshot)
            names += labels
        weak += titles_of_editor(node, snapshot)
        if "masked" in node.states and not name_of(node, snapshot):
            weak.append(PASSWORD)
    else:
        names = [node.name, node.caption, *node.labels]
        if node.input_type == "file":
            weak += titles_of_upload(node, snapshot)
    best = fit(words, names)
    if best is Fit.PARTIAL and not any(_may_shorten(name, words, node) for name in names):
        best = Fit.NONE
    # "Add to cart", written out, is not the cart icon.
    if best is Fit.PARTIAL and kind == "icon" and len(undecorated(node.caption)) > 3:
        best = Fit.NONE
    if best < Fit.HINTED:
        return best
    if kind in ("icon", "link", "button") and count_on(node) and depicts(words, node):
        return Fit.HINTED
    # A card that is one link is called by any one of its lines.
    if node.role not in FIELDS and len(node.lines) > 1 and fit(words, node.lines) < Fit.HINTED:
        return Fit.DECORATED
    if weak and fit(words, weak) < Fit.HINTED:
        return Fit.HINTED
    # An id never overrules a name: a button that says "Delete" is not "Save", whatever its id.
    own = (node.name,) if node.role in FIELDS else (node.name, node.caption)
    if all(undecorated(name) in ("", "x") for name in own):
        if hinted(words, node, kind) or (node.role not in FIELDS and depicts(words, node)):
            return Fit.HINTED
    elif node.role not in FIELDS and not node.letters:
        # What is drawn on it may be called otherwise than what a screen reader hears.
        return best if not depicts(words, node) or kind != "icon" else Fit.HINTED
    return best


def _borrowed_names(words: str, field: Node, snapshot: Snapshot) -> tuple[list[str], list[str]]:
    """A field's labels, and what may stand for one. None are looked for far from the words."""
    places, titles = _mentions(words, snapshot)
    place = snapshot.order.get(field, 0)
    weak = [title_over(field, snapshot)] if titles else []
    is_near = bisect(places, place - NEIGHBOURS) < bisect(places, place + NEIGHBOURS)
    # Rows of checkboxes are what there may be thousands of.
    if not is_near and field.role in TOGGLES:
        return [], weak
    label = label_beside(field, snapshot)
    if not label.is_sure:
        return [], [*weak, label.text]
    over = [label_over_unit(field, snapshot)] if UNIT.fullmatch(label.text) else []
    return [label.text, *over], [*weak, label_past_prompt(field, snapshot)]


@lru_cache(maxsize=4)
def _mentions(words: str, snapshot: Snapshot) -> tuple[list[int], bool]:
    """The places of the nodes that may show the words, and whether one titles a column."""
    nodes = list(mentioning(words, snapshot.root))
    holders = {snapshot.parent(node) for node in nodes}
    smallest = (snapshot.around(node)[:3] for node in nodes if node not in holders)
    places = [snapshot.order[one[0]] for one in smallest if all(n.role != "button" for n in one)]
    return places, any(node.role == "columnheader" for node in nodes)


def _borrowed_name(field: Node, snapshot: Snapshot) -> str:
    title = "" if field.role in TOGGLES else title_over(field, snapshot)
    return (
        title or label_beside(field, snapshot).text or next(titles_of_editor(field, snapshot), "")
    )


def name_of(node: Node, snapshot: Snapshot) -> str:
    """The one name to call a node by in a message."""
    if node.role in FIELDS:
        return node.name or node.placeholder or _borrowed_name(node, snapshot)
    return node.name or next(iter(node.lines), "")
