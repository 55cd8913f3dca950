"""Takes frames of a live screen, and keeps those that a person may still be pointing at."""

import io
from itertools import count

from taskwalk.authoring.live import Live
from taskwalk.authoring.recorder.frames import Frame, Stale
from taskwalk.ui.snapshot import Snapshot

_KEPT = 16
_NO_PICTURE = (1280, 800)
_numbers = count(1)
"""Shared, so that a page which has missed a new start never names one of the new frames."""


class Mirror:
    def __init__(self) -> None:
        self._frames: tuple[Frame, ...] = ()

    @property
    def latest(self) -> Frame | None:
        return self._frames[-1] if self._frames else None

    def frame(self, number: int) -> Frame:
        """Any thread may ask."""
        if found := next((one for one in self._frames if one.number == number), None):
            return found
        raise Stale

    def refresh(self, live: Live) -> None:
        last, before = self.latest, live.latest or live.snapshot()
        image = live.picture()
        after = live.snapshot()
        if image:
            file = io.BytesIO()
            image.save(file, "JPEG", quality=85)
            data, size = file.getvalue(), image.size
        else:
            # A dialog of the browser is shown over the page as it was.
            data = last.data if last and after.dialog else b""
            size = last.size if last else _size_of(after)
        if not (last and last.data == data and _is_same(last.before, last.snapshot, before, after)):
            frame = Frame(next(_numbers), data, size, before, after)
            self._frames = (*self._frames[1 - _KEPT :], frame)


def _size_of(snapshot: Snapshot) -> tuple[int, int]:
    boxes = [node.box for node in (snapshot.root, *snapshot.root.children) if node.box]
    if not (boxes and snapshot.is_native):
        return _NO_PICTURE
    return max(1, int(max(b.right for b in boxes))), max(1, int(max(b.bottom for b in boxes)))


def _is_same(first: Snapshot, *others: Snapshot) -> bool:
    return all(
        (one.address, one.tabs) == (first.address, first.tabs)
        and (one.root is first.root or _facts(one) == _facts(first))
        for one in others
    )


def _facts(snapshot: Snapshot) -> list[object]:
    return [(n.ref, n.role, n.name, n.text, n.value, n.states, n.box) for n in snapshot.nodes]
