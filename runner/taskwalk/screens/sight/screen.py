"""A screen that adds what OCR sees to another screen's tree, and clicks it by its place."""

import io
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any

from PIL import Image

from taskwalk.errors import StepError, install_command
from taskwalk.screens.sight.graft import Area, areas, grafted, is_described, overlap
from taskwalk.screens.sight.misread_secrets import add_misread
from taskwalk.secrets import Secrets
from taskwalk.ui import actions as a
from taskwalk.ui.pictured import is_pictured, phrase_node, reading_node, surfaces
from taskwalk.ui.screen import Screen, Unsteady
from taskwalk.ui.snapshot import Box, Node, Snapshot
from taskwalk.ui.text import plain

if TYPE_CHECKING:
    from taskwalk.screens.sight.reader import Reader


class SightScreen:
    """In all else it is the screen that it wraps, whatever that platform offers."""

    def __init__(self, inner: Screen, secrets: Secrets, *, everywhere: bool) -> None:
        self._inner, self._secrets, self._everywhere = inner, secrets, everywhere
        self._phrases: list[Node] = []
        """Those of the last look."""
        self._picture: Image.Image | None = None
        self._numbers = count(1)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def __setattr__(self, name: str, value: object) -> None:
        object.__setattr__(self if name.startswith("_") else self._inner, name, value)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._inner)

    def screenshot_soon(self) -> Future[bytes | None]:
        """One that was taken ahead may be older than the text that was read."""
        taken: Future[bytes | None] = Future()
        taken.set_result(self._inner.screenshot())
        return taken

    def snapshot(self) -> Snapshot:
        snapshot = self._inner.snapshot()
        is_blocked = snapshot.dialog or snapshot.loading or snapshot.address == "about:blank"
        found = surfaces(snapshot)
        if is_blocked or not (found or self._everywhere):
            return snapshot
        # Loading takes a second or two, by which a picture taken before would be old.
        reader = _reader()
        if (picture := self._take_picture()) is None:
            # Unread, it might show a secret, or what should be absent.
            return replace(snapshot, root=Node("document", states=frozenset({"partial"})))
        readings: dict[Node, list[Node]] = {}
        phrases: list[Node] = []
        for area in areas(found, snapshot, picture.size, everywhere=self._everywhere):
            own = self._read(area, picture, reader, snapshot, phrases)
            phrases += own
            reading = reading_node(own, area.box, has_tree=area.has_tree)
            readings.setdefault(area.node, []).append(reading)
        self._phrases, self._picture = phrases, picture
        add_misread("\n".join(one.caption for one in phrases), self._secrets)
        return replace(snapshot, root=grafted(snapshot, readings))

    def _read(
        self,
        area: Area,
        picture: Image.Image,
        reader: "Reader",
        snapshot: Snapshot,
        taken: list[Node],
    ) -> list[Node]:
        """Without what the tree has, or an area that lies over the same place."""
        nodes = []
        for phrase in reader.read(_crop(picture, area.box)) if area.box.area else ():
            box = phrase.box._replace(x=phrase.box.x + area.box.x, y=phrase.box.y + area.box.y)
            if is_described(box, snapshot) or any(overlap(box, one.box) > 0.5 for one in taken):
                continue
            unsure = phrase.text.split() if area.cuts(box) else phrase.unsure
            nodes.append(phrase_node(phrase.text, unsure, box, self._ref(phrase.text, box)))
        return nodes

    def _ref(self, text: str, box: Box) -> str:
        same = (n for n in self._phrases if n.caption == text and overlap(box, n.box) > 0.5)
        return next((node.ref for node in same), "") or f"ocr:{next(self._numbers)}"

    def _take_picture(self) -> Image.Image | None:
        data = self._inner.screenshot()
        return Image.open(io.BytesIO(data)).convert("RGB") if data else None

    def perform(self, action: a.ScreenAction, nodes: Sequence[Node] = ()) -> None:
        if not any(map(is_pictured, nodes)):
            return self._inner.perform(action, nodes)
        if isinstance(action, a.ScrollTo):  # What was seen is in view.
            return None
        self._confirm([node for node in nodes if is_pictured(node)])
        # The nodes after an action's own only show the words by which it was aimed.
        own = nodes[: 2 if isinstance(action, a.Drag) else 1]
        return self._inner.perform(action, [_as_point(n) if is_pictured(n) else n for n in own])

    def _confirm(self, nodes: list[Node]) -> None:
        """Reading takes long enough for something else to have come to the same place."""
        then, now = self._picture, self._take_picture()
        if then is None or now is None or then.size != now.size:
            raise Unsteady("keeps moving or changing")
        known = {node.ref for phrase in self._phrases for node in phrase.walk()}
        for node in nodes:
            assert node.box
            if node.ref in known and _crop(then, node.box) == _crop(now, node.box):
                continue
            if plain(_reader().line(_crop(now, node.box))[0]) != plain(node.caption):
                raise Unsteady("keeps moving or changing")

    def reveal(self, node: Node) -> None:
        if not is_pictured(node):
            self._inner.reveal(node)


def _as_point(node: Node) -> Node:
    assert node.box
    x, y = node.box.x + node.box.width / 2, node.box.y + node.box.height / 2
    return Node("point", box=Box(round(x), round(y), 0, 0))


def _crop(picture: Image.Image, box: Box) -> Image.Image:
    return picture.crop((round(box.x), round(box.y), round(box.right), round(box.bottom)))


def _reader() -> "Reader":
    try:
        from taskwalk.screens.sight.reader import shared_reader

        return shared_reader()
    except ModuleNotFoundError as error:
        raise StepError(
            f'"ocr" is set, and OCR is not installed ({error}). Run: {install_command("ocr")}'
        ) from None
    except ImportError as error:
        raise StepError(
            f"OCR needs a library that this computer lacks ({error}). Install libgl1 and "
            "libglib2.0-0 on Linux, or the Visual C++ Redistributable on Windows."
        ) from None
