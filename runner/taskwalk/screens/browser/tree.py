"""Reads a page and its frames, of any origin, into one tree of nodes."""

import asyncio
import json
from functools import cache
from importlib import resources
from typing import Any

from playwright.async_api import ElementHandle, Error, Frame

from taskwalk.ui.snapshot import Box, Node

Raw = dict[str, Any]

_PAGE = 'window[Symbol.for("taskwalk")]'
_FRAME_SECONDS = 3
_FACTS = ("name", "text", "value", "placeholder", "looks_like", "test_id", "input_type", "level")


@cache
def script(name: str) -> str:
    return resources.files(__package__).joinpath(f"{name}.js").read_text("utf-8")


def _installer() -> str:
    parts = ", ".join(map(script, ("signs", "describe", "layers", "look")))
    return f"({script('page')})({parts})"


async def arrival(element: ElementHandle) -> None:
    """Waits until what holds an element has stopped sliding or fading in."""
    await element.evaluate(f"(el) => {_PAGE}.arrival(el)")


async def call(frame: Frame, function: str, *arguments: object) -> Any:
    """Calls one of page.js's functions, and puts the scripts into the document first if need be."""
    expression = f"(given) => {_PAGE} ? [{_PAGE}.{function}(...given)] : null"
    answer = await frame.evaluate(expression, list(arguments))
    if answer is None:
        expression = f"(given) => [({_PAGE} || {_installer()}).{function}(...given)]"
        answer = await frame.evaluate(expression, list(arguments))
    return answer[0]


class Documents:
    """Remembers which frame showed which document, so that a node's ref leads back to it."""

    def __init__(self) -> None:
        self._frames: dict[str, Frame] = {}
        self._inner: dict[str, Frame] = {}

    def address_of(self, node: Node) -> tuple[Frame, str, int]:
        token, _, number = node.ref.partition(":")
        return self._frames[token], token, int(number)

    async def element(self, node: Node) -> ElementHandle | None:
        return await self._element(*self.address_of(node))

    async def aimed(self, node: Node) -> ElementHandle | None:
        """The element that the last `aim` at this node chose: itself, or its label."""
        return (await self.address_of(node)[0].evaluate_handle(f"{_PAGE}?.aimed")).as_element()

    async def _element(self, frame: Frame, token: str, number: int) -> ElementHandle | None:
        expression = f"(given) => {_PAGE}?.element(...given)"
        return (await frame.evaluate_handle(expression, [token, number])).as_element()

    async def read(self, frame: Frame, x: float = 0, y: float = 0) -> tuple[Node, Raw]:
        """The frame's tree, and the facts about its document."""
        document: Raw = json.loads(await call(frame, "look"))
        token = document["token"]
        self._frames[token] = frame
        document["root"]["hints"] = [document["address"]]
        holders = list(_frames_in(document["root"])) if frame.child_frames else []
        trees = await asyncio.gather(*(self._inside(frame, token, raw, x, y) for raw in holders))
        for raw, tree in zip(holders, trees, strict=True):
            raw["tree"] = tree
        return _node(document["root"], token, x, y), document

    async def _inside(self, frame: Frame, token: str, raw: Raw, x: float, y: float) -> Node:
        ref = f"{token}:{raw['id']}"
        try:
            async with asyncio.timeout(_FRAME_SECONDS):
                if ref not in self._inner or self._inner[ref].is_detached():
                    element = await self._element(frame, token, raw["id"])
                    inner = await element.content_frame() if element else None
                    if inner is None:
                        raise TimeoutError
                    self._inner[ref] = inner
                left, top = raw["origin"]
                return (await self.read(self._inner[ref], x + left, y + top))[0]
        except (Error, TimeoutError):
            return Node("document", states=frozenset({"partial"}))


def _frames_in(root: Raw) -> list[Raw]:
    found, stack = [], [root]
    while stack:
        raw = stack.pop()
        stack.extend(raw.get("children", ()))
        if "origin" in raw:
            found.append(raw)
    return found


def _node(raw: Raw, token: str, x: float, y: float) -> Node:
    box = raw.get("box")
    children = [_node(child, token, x, y) for child in raw.get("children", ())]
    return Node(
        raw["role"],
        **{fact: raw[fact] for fact in _FACTS if fact in raw},
        hints=tuple(raw.get("hints", ())),
        states=frozenset(raw.get("states", ())),
        box=Box(box[0] + x, box[1] + y, box[2], box[3]) if box else None,
        ref=f"{token}:{raw['id']}" if raw.get("id") else "",
        children=(raw["tree"],) if "tree" in raw else tuple(children),
    )
