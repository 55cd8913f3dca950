"""The recorder's routes. They are only for the person who has started `taskwalk record`."""

import asyncio
import secrets
import time
import uuid
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Request

from taskwalk.authoring.recorder import controls
from taskwalk.authoring.recorder.recorder import Opening, Recorder
from taskwalk.authoring.recorder.strokes import Stroke
from taskwalk.authoring.recorder.take import Take
from taskwalk.authoring.recorder.views import (
    View,
    checks_at,
    preview_at,
    reply_to,
    state_of,
    view_of,
)
from taskwalk.authoring.saving import Exists, url_from
from taskwalk.errors import TaskwalkError
from taskwalk.server import recorder_bodies as bodies
from taskwalk.server.orders import shown
from taskwalk.server.paths import Refused, confined
from taskwalk.server.service import Service, TheService

T = TypeVar("T")

router = APIRouter(prefix="/recorder")

_LONGEST_POLL = 15
_TICK = 0.02


class RecordingService(Service):
    """A service with a recorder. It listens on loopback, and makes up its own token.

    Whoever has that may do all that a task may, so nothing here is held as posted texts are.
    """

    def __init__(self, project: Path, workspace: Path, *, root: Path = Path("tasks")) -> None:
        super().__init__(project, workspace, root=root, token=secrets.token_urlsafe(24))
        self.suggested = {"folder": self.shown(self.root)}
        """What the form that starts a recording is filled with."""
        self.recorder = Recorder(
            self.root, self.workspace, partial(self.queue.hold, holder="the recorder")
        )
        self.on_close(self.recorder.shut)

    def shown(self, path: Path) -> str:
        if path.is_relative_to(self.root):
            return shown(path, self.place)
        return path.name

    def opening(self, form: bodies.Start) -> Opening:
        folder = self._folder(form.folder)
        url = url_from(folder, form.url.strip(), self.project)
        given = {"platform": form.platform, "url": url, "app": form.app.strip()}
        return Opening(folder, {key: one for key, one in given.items() if one}, form.device.strip())

    def _folder(self, text: str) -> Path:
        top, name = self.shown(self.root), text.strip().replace("\\", "/").rstrip("/")
        if name == top:
            return self.root
        folder = confined(self.root, name.removeprefix(f"{top}/"))
        if any(part.startswith(("_", "~$")) for part in folder.relative_to(self.root).parts):
            raise Refused("A run passes over a folder of that name. Choose another.")
        return folder


async def _recording_service(service: TheService) -> RecordingService:
    if not isinstance(service, RecordingService):
        raise HTTPException(404, 'The recorder runs only under "taskwalk record".')
    return service


async def _recorder(service: Annotated[RecordingService, Depends(_recording_service)]) -> Recorder:
    return service.recorder


TheRecordingService = Annotated[RecordingService, Depends(_recording_service)]
TheRecorder = Annotated[Recorder, Depends(_recorder)]


async def _ask(recorder: Recorder, work: Callable[[], T], doing: str = "") -> T:
    # A page that is reloaded drops its request, and the work must not go with it.
    return await asyncio.shield(asyncio.wrap_future(recorder.ask(work, doing)))


async def _on_take(recorder: Recorder, work: Callable[[Take], T], doing: str = "acting") -> T:
    return await _ask(recorder, lambda: work(recorder.recording), doing)


@router.get("")
def about(service: TheService) -> View:
    return {"suggested": service.suggested if isinstance(service, RecordingService) else None}


@router.get("/state")
async def state(service: TheRecordingService, after: int = -1) -> View:
    """Answers once there is something newer than the version `after`."""
    recorder, deadline = service.recorder, time.monotonic() + _LONGEST_POLL
    recorder.watched()
    while recorder.version == after and time.monotonic() < deadline and not recorder.is_shut:
        await asyncio.sleep(_TICK)
    if recorder.is_shut:
        raise HTTPException(503, "The recorder has been stopped.")
    return state_of(recorder, service.shown)


@router.get("/frames/{number}")
def frame(number: int, recorder: TheRecorder) -> View:
    return view_of(recorder.mirror.frame(number), recorder.recording)


@router.post("/preview")
def preview(body: bodies.Pointing, recorder: TheRecorder) -> View:
    return preview_at(body.at, recorder.mirror.frame(body.frame), recorder.recording)


@router.post("/checks")
def checks(body: bodies.Pointing, recorder: TheRecorder) -> View:
    return checks_at(body.at, recorder.mirror.frame(body.frame), recorder.recording)


@router.post("/start")
async def start(body: bodies.Start, service: TheRecordingService) -> None:
    opening = service.opening(body)
    await _ask(service.recorder, lambda: service.recorder.start(opening), "starting")


@router.post("/close")
async def close(recorder: TheRecorder) -> None:
    await _ask(recorder, recorder.close, "closing")


@router.post("/stroke")
async def stroke(body: bodies.Stroke, recorder: TheRecorder) -> View:
    made = Stroke(body.start, body.end, body.mirror, body.seconds, body.clicks, body.is_secondary)

    def work(take: Take) -> View:
        meaning = take.stroke(made, lambda: recorder.mirror.frame(body.frame), hovers=body.hovers)
        return reply_to(meaning, take)

    return await _on_take(recorder, work)


@router.post("/text")
async def text(body: bodies.Text, recorder: TheRecorder) -> None:
    def work(take: Take) -> None:
        take.write(body.text)
        if body.is_whole:
            take.finish_typing()

    await _on_take(recorder, work, "acting" if body.is_whole else "")


@router.post("/key")
async def key(body: bodies.Key, recorder: TheRecorder) -> None:
    doing = "" if body.key == "Backspace" else "acting"
    await _on_take(recorder, lambda take: take.press(body.key), doing)


@router.post("/wheel")
async def wheel(body: bodies.Wheel, recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: controls.scroll(take, body.across, body.down))


@router.post("/button")
async def button(body: bodies.Button, recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: controls.push(take, body.name, recorder.mirror.latest))


@router.post("/open")
async def open_address(body: bodies.Address, recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: controls.open_address(take, body.address))


@router.post("/tab")
async def tab(body: bodies.Tab, recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: controls.switch_tab(take, body.name))


@router.post("/answer")
async def answer(body: bodies.Answer, recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: controls.answer(take, body.accept, body.text))


@router.post("/say")
async def say(body: bodies.Sentence, recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: take.say(body.sentence))


@router.post("/apk")
async def apk(name: str, request: Request, recorder: TheRecorder) -> None:
    """The gate bounds its size."""
    if recorder.recording.live.task.settings.platform != "android" or not recorder.opening:
        raise TaskwalkError("An APK can be installed only while Android is being recorded.")
    folder = recorder.opening.folder
    upload = folder / f".{uuid.uuid4().hex}.tmp"
    try:
        with upload.open("xb") as file:
            async for piece in request.stream():
                await asyncio.to_thread(file.write, piece)
        await _on_take(
            recorder, lambda take: controls.install(take, upload, name, folder), "installing"
        )
    except OSError as error:
        message = "The APK could not be kept: {cause}."
        raise TaskwalkError(message.format(cause=error.strerror)) from None
    finally:
        upload.unlink(missing_ok=True)


@router.post("/pauses")
async def pauses(body: bodies.Pauses, recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: take.keep_pauses(body.keeps), "")


@router.post("/steps/edit")
async def edit(body: bodies.Edit, recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: take.edit(body.id, body.sentence), "")


@router.post("/steps/delete")
async def delete(body: bodies.Step, recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: take.to_edit().delete(body.id), "")


@router.post("/steps/move")
async def move(body: bodies.Move, recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: take.to_edit().move(body.id, body.to), "")


@router.post("/steps/restore")
async def restore(recorder: TheRecorder) -> None:
    await _on_take(recorder, lambda take: take.to_edit().restore(), "")


@router.post("/play")
async def play(recorder: TheRecorder) -> None:
    await _ask(recorder, recorder.play, "playing")


@router.post("/stop")
async def stop(recorder: TheRecorder) -> None:
    recorder.interrupt()


@router.post("/save")
async def save(body: bodies.Save, recorder: TheRecorder) -> None:
    try:
        await _ask(recorder, lambda: recorder.save(**body.model_dump()), "acting")
    except Exists as error:
        raise HTTPException(409, str(error)) from None
