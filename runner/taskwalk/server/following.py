"""Sends a session's messages down a WebSocket."""

import asyncio
import json
from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from taskwalk.server.feed import EVENT, message
from taskwalk.server.service import Service, TheService
from taskwalk.server.sessions import UNKNOWN, Session

router = APIRouter()

SILENCE = 30.0
"""Seconds after which a client is sent a ping."""


@router.websocket("/ws/{session_id}")
async def for_clients(socket: WebSocket, session_id: str, service: TheService) -> None:
    await _follow(socket, session_id, service, with_events=False)


@router.websocket("/internal/ws/{session_id}")
async def for_the_page(socket: WebSocket, session_id: str, service: TheService) -> None:
    await _follow(socket, session_id, service, with_events=True)


async def _follow(
    socket: WebSocket, session_id: str, service: Service, *, with_events: bool
) -> None:
    await socket.accept()
    if (found := service.queue.get(session_id)) is None:
        await socket.close(4404, UNKNOWN)
        return
    with suppress(WebSocketDisconnect):
        await socket.send_text(message("connected", found.id))
        both = _tell(socket, found, with_events), _answer(socket, found)
        tasks = list(map(asyncio.create_task, both))
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _tell(socket: WebSocket, session: Session, with_events: bool) -> None:
    """Each client has only its place in the feed, so a slow one holds nothing up."""
    news, loop, number = asyncio.Event(), asyncio.get_running_loop(), 0
    with session.feed.waking(lambda: loop.call_soon_threadsafe(news.set)):
        while True:
            news.clear()
            if (kept := session.feed.after(number)) is None:
                try:
                    await asyncio.wait_for(news.wait(), SILENCE)
                except TimeoutError:
                    await socket.send_text(message("ping", session.id))
                continue
            if kept.number > number + 1:
                await socket.send_text(message("dropped", session.id))
            if with_events or kept.kind != EVENT:
                await socket.send_text(kept.text)
            number = kept.number
            if kept is session.feed.last:
                await socket.close()
                return


async def _answer(socket: WebSocket, session: Session) -> None:
    while (heard := await socket.receive())["type"] == "websocket.receive":
        with suppress(ValueError, AttributeError, RecursionError):
            if json.loads(heard.get("text") or heard.get("bytes") or "").get("type") == "ping":
                await socket.send_text(message("pong", session.id))
