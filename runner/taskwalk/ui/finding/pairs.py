"""Which of its neighbours is a label's value, where that may not be the next one."""

import re
from collections.abc import Sequence

from taskwalk.ui.snapshot import CONTROLS, Node
from taskwalk.ui.text import sides

AMOUNT = re.compile(r"[^\w\s]{0,2} ?\d[\d.,]* ?(?:[^\w\s]|[A-Z]{3})?")
_FIGURE = re.compile(r"[^\w\s#]{0,2}\d(?:[\d.,]*\d)?(?:[kKM%+]| ?[€£])?")


def figure_in_line(line: str, words: str) -> str:
    """The 12 of "12 Followers 99 Following", but not the 3 of "Items 3 Total 12"."""
    for before, after in sides(line, words):
        *earlier, last = before.split() or [""]
        if _FIGURE.fullmatch(last) and not after[:1].isalpha():
            ends_in_label = re.search(r"\d [^\W\d]{4,}$", after)
            if _FIGURE.fullmatch([*earlier, last][0]) or ends_in_label:
                return last
    return ""


def figure_before(label: Node, siblings: Sequence[Node]) -> Node | None:
    """The figure just before a label, unless labels and figures pair off the other way."""
    place = siblings.index(label)
    if not place or not _is_figure(siblings[place - 1]) or label.caption.endswith(":"):
        return None
    before, after = siblings[place - 1], siblings[place + 1 : place + 2]
    if after and _is_level(label, after[0]) and not _is_level(label, before):
        return None

    def ends_in_label(run: Sequence[Node]) -> bool:
        """Of a run that goes figure, label, figure, label."""
        length = 0
        for node in run:
            if not (_is_like(node, label) if length % 2 else _is_figure(node)):
                break
            length += 1
        return length > 0 and length % 2 == 0

    taken = ends_in_label(siblings[place - 1 :: -1]) and not ends_in_label(siblings[place + 1 :])
    return None if taken else before


def next_value(label: Node, siblings: Sequence[Node]) -> Node | None:
    """What follows a label, or in a grid with labels side by side, what is in its column."""
    later = siblings[siblings.index(label) + 1 :]
    if not later:
        return None
    after = later[0]
    if not (label.box and after.box) or label.caption.endswith(":"):
        return after
    if not _is_level(label, after):
        return _in_column(label, later) if after.box.right <= label.box.x else after
    if _is_like(after, label):
        for others in (later, siblings[: siblings.index(label)][::-1]):
            own, other = _in_column(label, others), _in_column(after, others)
            if own and other and _is_figure(own) and _is_figure(other):
                return own
    return after


def _in_column(label: Node, others: Sequence[Node]) -> Node | None:
    for node in others:
        if not (node.box and label.box) or _is_level(label, node):
            continue
        if node.box.x < label.box.right - 1 and label.box.x < node.box.right - 1:
            return node
    return None


def _is_level(one: Node, other: Node) -> bool:
    return bool(one.box and other.box and one.box.level_with(other.box))


def _is_figure(node: Node) -> bool:
    return bool(_FIGURE.fullmatch(node.caption)) and node.role not in CONTROLS


def _is_like(node: Node, label: Node) -> bool:
    return node.role == label.role and len(node.lines) == 1 and not _is_figure(node)
