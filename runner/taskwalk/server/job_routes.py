"""The routes that start, follow and cancel jobs. Most of them are UI-Zero's."""

import asyncio
import json
from contextlib import suppress

from fastapi import APIRouter, HTTPException, WebSocket, WebSocketDisconnect

from taskwalk.agent.models import Models
from taskwalk.errors import TaskwalkError
from taskwalk.plan.layers import project_settings
from taskwalk.screens import native_driver
from taskwalk.server import bodies
from taskwalk.server.feed import message, now
from taskwalk.server.office import Office, TheOffice
from taskwalk.server.orders import Order
from taskwalk.server.sessions import Session, State

router = APIRouter()

SILENCE = 30.0
"""Seconds after which a client is sent a ping."""
_LONGEST_LISTING = 10
_STARTING = bodies.problems(403, 413, 422, 429)
_UNKNOWN = "There is no such session."


@router.get("/health")
def health(office: TheOffice) -> bodies.Health:
    """`warning` where no model is set up. Literal steps run all the same."""
    has_model = False
    with suppress(TaskwalkError):
        environ = office.environ()
        has_model = not Models(environ).why_not(
            project_settings(office.project, office.flags, environ)
        )
    return bodies.Health(
        status="healthy" if has_model else "warning",
        environment_configured=has_model,
        active_sessions=len(office.queue),
        timestamp=now(),
    )


@router.get("/devices", responses=bodies.problems(422))
def devices(office: TheOffice) -> list[bodies.Device]:
    """The phones that are ready."""
    found, environ = [], office.environ()
    usual = project_settings(office.project, office.flags, environ).platform
    for platform in ("android", "ios"):
        settings = project_settings(office.project, office.flags | {"platform": platform}, environ)
        patience = min(settings.device_timeout, _LONGEST_LISTING)
        settings = settings.model_copy(update={"device_timeout": patience})
        prefix = "" if platform == ("ios" if usual == "ios" else "android") else f"{platform}:"
        with suppress(TaskwalkError):
            found += [
                bodies.Device(
                    device_id=prefix + one.id,
                    model=one.name.partition(",")[0],
                    market_name=one.name,
                    platform=platform,
                )
                for one in native_driver(platform).devices(settings)
                if one.state == "ready"
            ]
    return found


def _start(office: Office, order: Order) -> bodies.Started:
    session = office.start(order)
    said = "It waits for its device." if session.state.waiting else "It has started."
    return bodies.Started(session_id=session.id, message=said)


@router.post("/command", responses=_STARTING)
def command(body: bodies.Command, office: TheOffice) -> bodies.Started:
    """Run one sentence. On a phone, it goes on from the screen as it is."""
    seconds = body.timeout / 1000 if body.timeout else None
    order = Order(kind="command", texts=(body.command,), device=body.device_id, seconds=seconds)
    return _start(office, order)


@router.post("/testcase", responses=_STARTING)
def testcase(body: bodies.Testcase, office: TheOffice) -> bodies.Started:
    """Run sentences in order, up to the first that doesn't pass."""
    order = Order(
        kind="testcase",
        texts=tuple(body.test_cases),
        device=body.device_id,
        has_history=body.include_history,
        debug=body.debug,
    )
    return _start(office, order)


@router.post("/yaml_testcase", responses=_STARTING)
def yaml_testcase(body: bodies.YamlTestcase, office: TheOffice) -> bodies.Started:
    """Run a UI-Zero or Midscene script."""
    order = Order(
        kind="yaml_testcase",
        texts=(body.yaml_config,),
        device=body.device_id,
        has_history=body.include_history,
        debug=body.debug,
    )
    return _start(office, order)


@router.post("/run", responses=_STARTING)
def run(body: bodies.Run, office: TheOffice) -> bodies.Started:
    """Run folders or files of the project's tasks, as `taskwalk run` does."""
    order = Order(
        kind="run",
        texts=tuple(body.paths),
        device=body.device_id,
        tags=tuple(body.tags),
        keyword=body.keyword,
    )
    return _start(office, order)


@router.get("/sessions")
def sessions(office: TheOffice) -> list[State]:
    """The newest first."""
    return [one.state for one in office.queue.sessions()]


def _find(office: Office, id: str) -> Session:
    if (found := office.queue.get(id)) is None:
        raise HTTPException(404, _UNKNOWN)
    return found


@router.get("/session/{session_id}", responses=bodies.problems(404))
def session(session_id: str, office: TheOffice) -> State:
    """`completed` means that `taskwalk run` would have exited with 0."""
    return _find(office, session_id).state


@router.post("/session/{session_id}/cancel", responses=bodies.problems(404))
def cancel(session_id: str, office: TheOffice) -> State:
    """Teardowns run and reports are written. Asked again, it stops at once."""
    found = _find(office, session_id)
    office.queue.cancel(found)
    return found.state


@router.websocket("/ws/{session_id}")
async def follow(socket: WebSocket, session_id: str, office: TheOffice) -> None:
    await socket.accept()
    if (found := office.queue.get(session_id)) is None:
        await socket.close(4404, _UNKNOWN)
        return
    with suppress(WebSocketDisconnect):
        await socket.send_text(message("connected", found.id))
        tasks = [asyncio.create_task(one(socket, found)) for one in (_tell, _answer)]
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def _tell(socket: WebSocket, session: Session) -> None:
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
            if missed := kept.number - number - 1:
                await socket.send_text(message("dropped", session.id, f'{{"count": {missed}}}'))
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
