"""Tells from successive trees whether an app is still at work, since its requests are unseen."""

import math
import re
from collections.abc import Sequence

from taskwalk.ui.snapshot import Box, Node, Snapshot

_CLOCK = re.compile(r"\d{1,2}(?::\d\d){1,2}")
_TRANSITION = 0.5
"""Seconds after an action in which a control may be sliding into its place."""


class Stillness:
    def __init__(self) -> None:
        self._acted_at = self._changed_at = self._read_at = -math.inf
        self._content: int | None = None
        self._boxes: dict[str, Box | None] = {}
        self._earlier_boxes: dict[str, Box | None] = {}

    def acted(self, now: float) -> None:
        self._acted_at = now

    def saw(self, snapshot: Snapshot, began: float, ended: float) -> None:
        content = hash(tuple(map(_facts, snapshot.nodes)))
        # It may have changed at the very end of a slow reading.
        if content != self._content:
            self._content, self._changed_at = content, ended
        self._earlier_boxes, self._boxes = self._boxes, {n.ref: n.box for n in snapshot.nodes}
        self._read_at = began

    def still_for(self, now: float, reaction: float) -> float:
        """An app has `reaction` seconds after an action, and a third of that after a change."""
        return max(0, now - max(self._acted_at + reaction, self._changed_at + reaction / 3))

    def is_moving(self, nodes: Sequence[Node]) -> bool:
        """Whether a tap on the boxes that were last read might miss."""
        if not self._acted_at <= self._read_at < self._acted_at + _TRANSITION:
            return False
        boxes = ((one.ref, one.box) for one in nodes if one.ref in self._boxes and one.box)
        return any(self._earlier_boxes.get(ref) != box for ref, box in boxes)


def _facts(node: Node) -> tuple[object, ...]:
    words = _CLOCK.sub("", f"{node.name}\n{node.text}")
    return node.role, words, node.value, node.states, None if node.role == "text" else node.box
