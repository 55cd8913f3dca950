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
_SEED = 'Symbol.for("taskwalk.seed")'
_FRAME_SECONDS = 3
_USES = {"describe": "widgets", "look": "order"}
"""A script that serves one other is handed to it, after the page."""
_MANY = ("hints", "labels")
_VALUES = 10
"""How many of them look.js gives for each node."""


@cache
def script(name: str) -> str:
    source = resources.files(__package__).joinpath(f"{name}.js").read_text("utf-8")
    used = _USES.get(name)
    return f"(page) => ({source})(page, ({script(used)})(page))" if used else source


@cache
def _installer() -> str:
    parts = ", ".join(map(script, ("aim", "hands", "signs", "describe", "layers", "look")))
    return f"({script('page')})({parts})"


def planted() -> str:
    """For each new document, which is then spared being sent the scripts with its first look."""
    return f"Object.defineProperty(window, {_SEED}, {{ value: () => {_installer()} }});"


async def call(frame: Frame, function: str, *arguments: object) -> Any:
    """Calls one of page.js's functions, and puts the scripts into the document first if need be."""
    page = f"({_PAGE} || window[{_SEED}]?.())"
    expression = f"async (given) => {page} ? [await {_PAGE}.{function}(...given)] : null"
    answer = await frame.evaluate(expression, list(arguments))
    if answer is None:
        expression = f"async (given) => [await ({_PAGE} || {_installer()}).{function}(...given)]"
        answer = await frame.evaluate(expression, list(arguments))
    return answer[0]


class Documents:
    """Remembers which frame showed which document, so that a node's ref leads back to it."""

    def __init__(self) -> None:
        self._frames: dict[str, Frame] = {}
        self._inner: dict[str, Frame] = {}
        self._last: tuple[str, Node, Raw] | None = None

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
        """The frame's tree, and the facts about its document. Unchanged, it is the same tree."""
        text, is_alone = await call(frame, "look"), not (frame.child_frames or frame.parent_frame)
        if is_alone and self._last and self._last[0] == text:
            return self._last[1:]
        document: Raw = json.loads(text)
        token = document["token"]
        self._frames[token] = frame
        holders = document["frames"] if frame.child_frames else []
        inner = {
            number: self._inside(frame, token, number, x + left, y + top)
            for number, left, top in holders
        }
        trees = dict(zip(inner, await asyncio.gather(*inner.values()), strict=True))
        root = _tree(document.pop("nodes"), token, x, y, trees)
        self._last = (text, root, document) if is_alone else None
        return root, document

    async def _inside(self, frame: Frame, token: str, number: int, x: float, y: float) -> Node:
        ref = f"{token}:{number}"
        try:
            async with asyncio.timeout(_FRAME_SECONDS):
                if ref not in self._inner or self._inner[ref].is_detached():
                    element = await self._element(frame, token, number)
                    inner = await element.content_frame() if element else None
                    if inner is None:
                        raise TimeoutError
                    self._inner[ref] = inner
                return (await self.read(self._inner[ref], x, y))[0]
        except (Error, TimeoutError):
            return Node("document", states=frozenset({"partial"}))


@cache
def _states(words: str) -> frozenset[str]:
    return frozenset(words.split())


def _tree(flat: list[Any], token: str, x: float, y: float, frames: dict[int, Node]) -> Node:
    """Children come before their parent, so they are the last nodes to have been made."""
    made: list[Node] = []
    values = zip(*[iter(flat)] * _VALUES, strict=True)
    for role, words, held, number, states, more, left, top, width, height in values:
        facts = {"role": role, "text" if role == "text" else "name": words}
        if states:
            facts["states"] = _states(states)
        if width >= 0:
            facts["box"] = tuple.__new__(Box, (left + x, top + y, width, height))
        if number:
            facts["ref"] = f"{token}:{number}"
        if more:
            facts.update(more, **{many: tuple(more[many]) for many in _MANY if many in more})
        if held:
            facts["children"] = tuple(made[-held:])
            del made[-held:]
        if number in frames:
            facts["children"] = (frames[number],)
        made.append(Node.of(facts))
    return made[0]
