"""Delivers pointer and keyboard actions to the nodes of a page, each at most once."""

import asyncio
import re
from collections.abc import Awaitable, Sequence
from contextlib import suppress
from typing import Any

from playwright.async_api import ElementHandle, Error, Page, Position

from taskwalk.errors import StepError
from taskwalk.screens.browser.tree import Documents, arrival, call
from taskwalk.ui import actions as a
from taskwalk.ui.screen import NotReady
from taskwalk.ui.snapshot import Node

_ATTEMPT_MS = 1500
_LONG_PRESS_MS = 800
_LONGEST_TYPED = 300
# These take a whole value, such as 2026-01-31, where keys would depend on the browser's language.
_FILLED = frozenset({"date", "time", "datetime-local", "month", "week", "color", "range"})
_SWIPES = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Hands:
    def __init__(self, page: Page, documents: Documents) -> None:
        self._page, self._documents = page, documents

    async def perform(self, action: a.ScreenAction, nodes: Sequence[Node]) -> None:
        match action:
            case a.Click(gesture=gesture):
                await self._point_at(nodes[0], gesture)
            case a.Select() if nodes[0].input_type == "option":
                await self._select(nodes[0])
            case a.Select() | a.Toggle():
                await self._point_at(nodes[0], "click")
            case a.Type(text=text, target=target):
                await self._await_arrival(nodes)
                await self._type(text, nodes[0] if target else None)
            case a.Press(keys=keys):
                await self._press(keys, nodes)
            case a.Upload(path=path):
                await self._upload(path, nodes[0])
            case a.Drag():
                await self._drag(*nodes)
            case a.ScrollTo():
                await self.reveal(nodes[0])
            case a.Scroll(direction=direction):
                await call(self._page.main_frame, "scroll", direction)
            case a.Swipe(direction=direction):
                await self._swipe(direction)
            case _:
                raise StepError("A browser can't do this.")

    async def reveal(self, node: Node) -> None:
        frame, token, number = self._documents.address_of(node)
        with suppress(Error):
            if await call(frame, "reveal", token, number):
                return
        raise NotReady("was replaced by the page")

    async def _aim(self, node: Node) -> tuple[ElementHandle, Position]:
        frame, token, number = self._documents.address_of(node)
        with suppress(Error):
            aim = await call(frame, "aim", token, number)
            if "problem" in aim:
                raise NotReady(aim["problem"])
            if element := await self._documents.aimed(node):
                return element, Position(x=aim["x"], y=aim["y"])
        raise NotReady("was replaced by the page")

    async def _element(self, node: Node) -> ElementHandle:
        with suppress(Error):
            if element := await self._documents.element(node):
                return element
        raise NotReady("was replaced by the page")

    async def _point_at(self, node: Node, gesture: a.Gesture) -> None:
        held = _LONG_PRESS_MS if gesture == "long-press" else 0
        how: dict[str, Any] = {
            "button": "right" if gesture == "right-click" else "left",
            "click_count": 2 if gesture == "double-click" else 1,
            "delay": held,
        }
        if node.role == "point" and node.box:
            mouse, x, y = self._page.mouse, node.box.x, node.box.y
            await (mouse.move(x, y) if gesture == "hover" else mouse.click(x, y, **how))
            return
        element, point = await self._aim(node)
        if gesture == "hover":
            await _once(element.hover(position=point, timeout=_ATTEMPT_MS))
        else:
            await _once(element.click(position=point, timeout=_ATTEMPT_MS + held, **how))

    async def _select(self, option: Node) -> None:
        await self._aim(option)
        element = await self._element(option)
        select = (await element.evaluate_handle("(o) => o.closest('select')")).as_element()
        assert select
        kept = (
            await select.query_selector_all("option:checked")
            if await select.get_attribute("multiple") is not None
            else []
        )
        await select.select_option(element=[*kept, element], timeout=_ATTEMPT_MS, force=True)

    async def _await_arrival(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            with suppress(Error, NotReady):
                await arrival(await self._element(node))

    async def _type(self, text: str, field: Node | None) -> None:
        keyboard = self._page.keyboard
        if field:
            await self._aim(field)
            element = await self._element(field)
            if field.input_type in _FILLED:
                await _fill(element, text)
                return
            await element.focus()
            focused = "(el) => el.contains(el.getRootNode().activeElement)"
            if not await element.evaluate(focused):
                raise NotReady("doesn't take the keyboard's focus")
            await keyboard.press("ControlOrMeta+a")
            if field.value and not text:
                await keyboard.press("Delete")
        # As keys, a line break would submit the form and a tab would leave the field.
        if len(text) > _LONGEST_TYPED or re.search(r"[\n\r\t]", text):
            await keyboard.insert_text(text)
        elif text:
            await keyboard.type(text)

    async def _press(self, keys: str, focus: Sequence[Node]) -> None:
        *held, key = keys.replace("Ctrl", "Control").split("+")
        if len(key) == 1 and "Shift" not in held:
            key = key.lower()
        chord = "+".join([*held, key])
        if not focus:
            await self._page.keyboard.press(chord)
            return
        # Unlike the keyboard, an element waits for a navigation that the key starts.
        element = await self._element(focus[0])
        try:
            await element.press(chord, timeout=_ATTEMPT_MS)
        except Error as error:
            if "not attached" in error.message:
                raise NotReady("was replaced by the page") from error
            # The key was sent, and then the page was slow to load, or closed itself.
            if not re.search("Timeout|has been closed", error.message):
                raise

    async def _upload(self, path: str, node: Node) -> None:
        if node.input_type == "file":
            await (await self._element(node)).set_input_files(path)
            return
        chooser = asyncio.ensure_future(self._page.wait_for_event("filechooser", timeout=3000))
        try:
            await asyncio.sleep(0)
            await self._point_at(node, "click")
            await (await chooser).set_files(path)
        except Error as error:
            raise StepError("The control was clicked, but it asked for no file.") from error
        finally:
            chooser.cancel()

    async def _drag(self, node: Node, onto: Node) -> None:
        if onto.role != "point":
            await self._aim(onto)
        await self._point_at(node, "hover")
        mouse, (x, y) = self._page.mouse, await self._middle(node)
        await mouse.down()
        try:
            # Pages take a press for a drag only once it has moved a little.
            await mouse.move(x + 8, y + 8, steps=3)
            await mouse.move(*await self._middle(onto), steps=8)
        finally:
            await mouse.up()

    async def _middle(self, node: Node) -> tuple[float, float]:
        if node.role == "point" and node.box:
            return node.box.x, node.box.y
        element = await self._documents.element(node)
        if element:
            await element.scroll_into_view_if_needed(timeout=_ATTEMPT_MS)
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
        await call(self._page.main_frame, "scroll", opposite)


async def _fill(element: ElementHandle, text: str) -> None:
    try:
        await element.fill(text, timeout=_ATTEMPT_MS)
    except Error as error:
        if "Malformed value" not in error.message:
            raise
        raise StepError(
            f'This field doesn\'t take "{text}". Write a date as 2026-01-31 and a time as 13:45.'
        ) from error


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
            # A button that closes its own window leaves nobody to answer.
            if "has been closed" in error.message:
                return
            raise StepError(
                "The page stopped answering during the click, so it is not known whether the click "
                "arrived. It was not repeated."
            ) from error
        if "intercepts pointer events" in error.message:
            raise NotReady("is covered by something else") from error
        raise NotReady("keeps moving or changing") from error
