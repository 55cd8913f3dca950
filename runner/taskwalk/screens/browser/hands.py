"""Delivers pointer and keyboard actions to the nodes of a page, each at most once."""

import asyncio
import base64
import mimetypes
import re
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.async_api import ElementHandle, Error, Frame, Page

from taskwalk.errors import StepError
from taskwalk.screens.browser.sequel import Sequel
from taskwalk.screens.browser.tree import Documents, call
from taskwalk.ui import actions as a
from taskwalk.ui.screen import NotReady, Unsteady
from taskwalk.ui.snapshot import TYPABLE, WHOLE_VALUES, Node

_ATTEMPT_MS = 5000
_LONG_PRESS_MS = 800
_CHOOSER_MS = 2000
_MOST_KEYS = 24
_MOST_RUNS = 8
_REPLACED = "was replaced by the page"
_SWIPES = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Hands:
    def __init__(self, page: Page, documents: Documents) -> None:
        self._page, self._documents = page, documents

    async def perform(self, action: a.ScreenAction, nodes: Sequence[Node]) -> None:
        match action:
            case a.Click(gesture=gesture):
                await self._point_at(nodes, gesture)
            case a.Select() if nodes[0].input_type == "option":
                with Sequel(self._page) as sequel:
                    await self._ask("choose", nodes, changes=True)
                    await sequel.follow(call(self._frame(nodes), "outcome"))
            case a.Select() | a.Toggle():
                await self._point_at(nodes, "click")
            case a.Type(text=text, target=None):
                with suppress(NotReady):
                    await self._ask("ready", nodes, True)
                is_field = bool(nodes) and nodes[0].role in TYPABLE
                await self._keys(text, each=not is_field)
            case a.Type(text=text):
                await self._type(text, nodes)
            case a.Press(keys=keys):
                await self._press(keys, nodes)
            case a.Upload(path=path):
                await self._upload(Path(path), nodes)
            case a.Drag():
                await self._drag(*nodes)
            case a.ScrollTo():
                await self.reveal(nodes[0])
            case a.Scroll(direction=direction):
                await self._ask("scroll", nodes, direction)
            case a.Swipe(direction=direction):
                await self._swipe(direction)
            case _:
                raise StepError('A browser can\'t do this. See the setting "platform".')

    async def reveal(self, node: Node) -> None:
        frame, token, number = self._documents.address_of(node)
        with suppress(Error):
            if await call(frame, "reveal", token, number):
                return
        raise Unsteady(_REPLACED)

    def _frame(self, nodes: Sequence[Node]) -> Frame:
        return self._documents.address_of(nodes[0])[0] if nodes else self._page.main_frame

    def _mark(self, nodes: Sequence[Node]) -> dict[str, Any]:
        """The first node as it was seen. The others show the words by which it was picked."""
        node = nodes[0]
        frame, token, number = self._documents.address_of(node)
        runs = [
            [self._documents.address_of(one)[2] for one in (run, holder)] + [run.text]
            for shower in (*nodes[1:], node)
            for holder in shower.walk()
            for run in holder.children or (holder,)
            if run.text.strip() and run.ref.startswith(f"{token}:") and holder.ref
        ]
        box = list(node.box) if node.box and frame is self._page.main_frame else None
        unique = list({run[0]: run for run in reversed(runs)}.values())[-_MOST_RUNS:]
        return {"token": token, "id": number, "name": node.name, "box": box, "runs": unique}

    async def _ask(
        self, function: str, nodes: Sequence[Node], *arguments: object, changes: bool = False
    ) -> dict[str, Any]:
        """Calls hands.js about a node. A call that `changes` the page is not made again."""
        try:
            mark = self._mark(nodes) if nodes else None
            answer: dict[str, Any] = await call(self._frame(nodes), function, mark, *arguments)
        except Error as error:
            if changes and re.search("context|navigat|closed", error.message):
                return {}
            raise Unsteady(_REPLACED) from error
        if "problem" in answer:
            raise (Unsteady if "unsteady" in answer else NotReady)(answer["problem"])
        return answer

    async def _element(self, node: Node, *, aimed: bool = False) -> ElementHandle:
        with suppress(Error):
            if element := await (self._documents.aimed if aimed else self._documents.element)(node):
                return element
        raise Unsteady(_REPLACED)

    async def _point_at(self, nodes: Sequence[Node], gesture: a.Gesture) -> None:
        node, mouse, hovers = nodes[0], self._page.mouse, gesture == "hover"
        held = _LONG_PRESS_MS if gesture == "long-press" else 0
        how: dict[str, Any] = {
            "button": "right" if gesture == "right-click" else "left",
            "click_count": 2 if gesture == "double-click" else 1,
            "delay": held,
        }
        if node.role == "point" and node.box:
            nodes, point = (), await self._ask("ready", ()) | {"x": node.box.x, "y": node.box.y}
        else:
            point = await self._ask("point", nodes, "" if hovers else gesture)
        frame = self._frame(nodes)
        with Sequel(self._page) as sequel:
            if frame is not self._page.main_frame:
                # Playwright knows where the frame lies, and what covers it.
                element = await self._element(node, aimed=True)
                at: Any = point["inside"]
                await _once(
                    element.hover(position=at, timeout=_ATTEMPT_MS)
                    if hovers
                    else element.click(position=at, timeout=_ATTEMPT_MS + held, **how)
                )
            elif hovers:
                await mouse.move(point["x"], point["y"])
            else:
                await _unless_closed(mouse.click(point["x"], point["y"], **how))
            if not hovers and (await sequel.follow(call(frame, "outcome"))).get("stopped"):
                raise Unsteady("keeps moving or changing")

    async def _type(self, text: str, nodes: Sequence[Node]) -> None:
        if nodes[0].input_type in WHOLE_VALUES:
            if (await self._ask("fill", nodes, text, changes=True)).get("malformed"):
                raise StepError(f'This {nodes[0].input_type} field doesn\'t take "{text}".')
            return
        field = await self._ask("focus", nodes)
        if field["holds"]:
            await self._page.keyboard.press("ControlOrMeta+a")
            if not text:
                await self._page.keyboard.press("Delete")
        await self._keys(text, whole=field["rich"])

    async def _keys(self, text: str, *, whole: bool = False, each: bool = False) -> None:
        """Masks and filters work on short values, key by key. An editor takes its text `whole`,
        or it would close brackets and indent lines. A canvas hears only keys, so it gets `each`."""
        keyboard = self._page.keyboard
        # As keys, a line break would submit the form and a tab would leave the field.
        if whole or (len(text) > 10 * _MOST_KEYS and not each) or re.search(r"[\n\r\t]", text):
            pieces = re.split(r"([A-Za-z0-9])\Z", text)
        elif len(text) > _MOST_KEYS and not each:
            # A comma may end a tag, and many apps act when the last key comes up.
            pieces = re.split(r"(\A.|[,;] ?|\d[\d /:.-]*|.\Z)", text)
        else:
            pieces = ["", text]
        for place, piece in enumerate(pieces):
            if piece:
                await _unless_closed((keyboard.type if place % 2 else keyboard.insert_text)(piece))

    async def _press(self, keys: str, focus: Sequence[Node]) -> None:
        *held, key = keys.replace("Ctrl", "Control").split("+")
        if len(key) == 1 and "Shift" not in held:
            key = key.lower()
        await self._ask("ready", focus, False)
        with Sequel(self._page) as sequel:
            await _unless_closed(self._page.keyboard.press("+".join([*held, key])))
            await sequel.follow(call(self._frame(focus), "outcome"))

    async def _upload(self, file: Path, nodes: Sequence[Node]) -> None:
        if nodes[0].input_type == "file":
            await (await self._element(nodes[0])).set_input_files(file)
            return
        chooser = asyncio.ensure_future(self._page.wait_for_event("filechooser", timeout=0))
        try:
            await asyncio.sleep(0)
            await self._point_at(nodes, "click")
            if (await asyncio.wait([chooser], timeout=_CHOOSER_MS / 1000))[0]:
                await chooser.result().set_files(file)
                return
        finally:
            chooser.cancel()
        kind, data = mimetypes.guess_type(file)[0] or "", base64.b64encode(file.read_bytes())
        with suppress(NotReady):
            if (await self._ask("drop", nodes, file.name, kind, data.decode())).get("taken"):
                return
        raise StepError("The control was clicked, but it neither asked for a file nor took one.")

    async def _drag(self, node: Node, onto: Node) -> None:
        if onto.role != "point":
            await self._ask("point", (onto,), "")
        await self._point_at((node,), "hover")
        mouse, (x, y) = self._page.mouse, await self._middle(node)
        await mouse.down()
        try:
            # Pages take a press for a drag only once it has moved, and follow it by frames.
            await mouse.move(x + 8, y + 8, steps=3)
            await call(self._page.main_frame, "frame")
            x, y = await self._middle(onto)
            await mouse.move(x, y, steps=8)
            for nudge in (1, 0):
                await call(self._page.main_frame, "frame")
                await mouse.move(x + nudge, y)
        finally:
            await mouse.up()

    async def _middle(self, node: Node) -> tuple[float, float]:
        if node.role == "point" and node.box:
            return node.box.x, node.box.y
        element = await self._documents.element(node)
        if element:
            await element.evaluate(
                "(el) => el.scrollIntoView({block: 'nearest', behavior: 'instant'})"
            )
        if not (element and (box := await element.bounding_box())):
            raise StepError("What was being dragged, or the place to drop it, went away.")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    async def _swipe(self, direction: a.Direction) -> None:
        across, down = _SWIPES[direction]
        width, height = await self._page.evaluate("[innerWidth, innerHeight]")
        mouse = self._page.mouse
        await mouse.move(width * (0.5 - across * 0.15), height * (0.5 - down * 0.15))
        await mouse.down()
        await mouse.move(width * (0.5 + across * 0.3), height * (0.5 + down * 0.3), steps=10)
        await mouse.up()
        # A finger would also have scrolled the page, the other way.
        opposite = next(way for way, step in _SWIPES.items() if step == (-across, -down))
        await self._ask("scroll", (), opposite)


async def _unless_closed(gesture: Awaitable[None]) -> None:
    """A button that closes its own window leaves nobody to answer."""
    try:
        await gesture
    except Error as error:
        if "has been closed" not in error.message:
            raise


async def _once(gesture: Awaitable[None]) -> None:
    """Playwright's log of a failed gesture tells whether it got as far as the page."""
    try:
        await gesture
    except Error as error:
        last_try = re.split(r"retrying \w+ action", error.message)[-1]
        intercepted = "intercepts pointer events" in last_try
        if "action done" in last_try and not intercepted:
            return
        if "performing" in last_try and not intercepted:
            if "has been closed" in error.message:
                return
            raise StepError(
                "The page stopped answering during the click, so it is not known whether the click "
                "arrived. It was not repeated."
            ) from error
        if "intercepts pointer events" in error.message:
            raise NotReady("is covered by something else") from error
        raise Unsteady("keeps moving or changing") from error
