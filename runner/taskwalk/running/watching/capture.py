"""Takes pictures of a screen. No image gets past here with a secret on it."""

import io
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from PIL import Image, ImageDraw

from taskwalk.running.watching.watch import Watch
from taskwalk.secrets import Secrets
from taskwalk.ui.snapshot import Box, Node, Snapshot

_OUTLINE = "#e8590c"
_PAINT = "#22262b"
_ATTEMPTS = 3
_LONGEST_WAIT = 6


@runtime_checkable
class _QuickScreen(Protocol):
    def screenshot_soon(self) -> Future[bytes | None] | None:
        """As last read. The screen holds the next action back until it has been taken."""


@dataclass(frozen=True)
class Shot:
    """A picture that has yet to be painted over, so that a step need not wait for that."""

    _data: bytes | Future[bytes | None]
    _hidden: Collection[Box]
    _outlined: Collection[Box]

    def image(self) -> Image.Image:
        data = self._data if isinstance(self._data, bytes) else _arrived(self._data)
        if data is None:
            return _apology()
        image: Image.Image = Image.open(io.BytesIO(data))
        image.load()  # Else drawing would first copy it.
        image = image if image.mode == "RGB" else image.convert("RGB")
        draw = ImageDraw.Draw(image)
        for box in self._hidden:
            draw.rectangle(_grown(box, 2), fill=_PAINT)
        for box in self._outlined:
            draw.rounded_rectangle(_grown(box, 6), 8, outline="white", width=5)
            draw.rounded_rectangle(_grown(box, 5), 7, outline=_OUTLINE, width=3)
        return image


def _arrived(picture: Future[bytes | None]) -> bytes | None:
    with suppress(Exception):  # The screen broke or was killed, which its steps have said.
        return picture.result(_LONGEST_WAIT)
    return None


def _apology() -> Image.Image:
    image = Image.new("RGB", (640, 400), "#eee")
    words = "The screen changed before its picture could be taken."
    ImageDraw.Draw(image).text((320, 200), words, _PAINT, anchor="mm", font_size=20)
    return image


def capture(watch: Watch, secrets: Secrets) -> Image.Image | None:
    shot = shoot(watch, secrets)
    return shot.image() if shot else None


def shoot(
    watch: Watch, secrets: Secrets, outline: Sequence[Node] = (), *, soon: bool = False
) -> Shot | None:
    """None where there is no picture to be had, or none that is certain to hide the secrets.

    `soon` is for a picture that only illustrates: the steps go on while it is taken.
    """
    snapshot = watch.latest
    nodes = [now for node in outline if snapshot and (now := snapshot.by_ref(node.ref))]
    if snapshot is None or secrets or any("offscreen" in node.states for node in nodes[:1]):
        if nodes and "offscreen" in nodes[0].states:
            watch.screen.reveal(nodes[0])
        snapshot = watch.look()
    if soon and not secrets and isinstance(watch.screen, _QuickScreen):
        promised = watch.screen.screenshot_soon()
        return Shot(promised, (), _boxes_now(outline, snapshot)) if promised else None
    for _ in range(_ATTEMPTS):
        data = watch.screen.screenshot()
        if data is None:
            return None
        hidden = set(_secret_boxes(snapshot, secrets, watch.secret_fields))
        if secrets:
            # The screen may change between reading it and picturing it.
            earlier, snapshot = snapshot, watch.look()
            if earlier.loading or snapshot.loading or snapshot.dialog:
                continue
            if hidden != set(_secret_boxes(snapshot, secrets, watch.secret_fields)):
                continue
        return Shot(data, hidden, _boxes_now(outline, snapshot))
    return None


def _boxes_now(nodes: Sequence[Node], snapshot: Snapshot) -> list[Box]:
    return [box for node in nodes if (box := _box_now(node, snapshot))]


def _box_now(node: Node, snapshot: Snapshot) -> Box | None:
    now = snapshot.by_ref(node.ref)
    if now and not now.box:
        now = snapshot.parent(now)  # An option of a closed dropdown.
    return now.box if now else None


def _grown(box: Box, margin: int) -> tuple[float, float, float, float]:
    return box.x - margin, box.y - margin, box.right + margin, box.bottom + margin


def _secret_boxes(snapshot: Snapshot, secrets: Secrets, fields: set[str]) -> Iterator[Box]:
    if not secrets:
        return
    for node in snapshot.nodes:
        value = "" if "masked" in node.states else node.value or ""
        holds = (value and node.ref in fields) or secrets.shows(f"{value}\n{node.placeholder}")
        if holds or _is_smallest_to_show(node, secrets):
            boxes = (one.box for one in (node, *snapshot.ancestors(node)) if one.box)
            yield next(boxes, Box(0, 0, 100_000, 100_000))
            # Text may overflow the element that holds it.
            yield from (inner.box for inner in node.walk() if inner.box)


def _is_smallest_to_show(node: Node, secrets: Secrets) -> bool:
    """Whether a secret is in this node's text, and not all within one of its children."""
    if not secrets.shows(node.flow):
        return False
    rest = node.text + "".join(secrets.mask(child.flow) for child in node.children)
    return "".join(rest.split()) != "".join(secrets.mask(node.flow).split())
