"""What the buttons around the mirror do."""

from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit, urlunsplit

from taskwalk.authoring.recorder.apks import keep_apk
from taskwalk.authoring.recorder.frames import Frame
from taskwalk.authoring.recorder.strokes import direction_of
from taskwalk.authoring.recorder.take import Take
from taskwalk.language.variables import escape
from taskwalk.ui import actions as a

ButtonName = Literal["back", "reload", "home", "menu", "rotate", "backspace", "wait"]

_ACTIONS: dict[ButtonName, a.Action] = {
    "back": a.Navigate("back"),
    "reload": a.Navigate("reload"),
    "home": a.Press("Home"),
    "menu": a.Press("Menu"),
}


def push(take: Take, name: ButtonName, frame: Frame | None) -> None:
    if name == "wait":
        take.wait()
    elif name == "backspace":
        take.press("Backspace")
    elif name == "rotate":
        is_wide = frame is not None and frame.size[0] > frame.size[1]
        take.do(a.Rotate("portrait" if is_wide else "landscape"))
    elif name == "back" and take.live.task.settings.platform == "android":
        take.do(a.Press("Back"))  # As on the phone itself, it closes the keyboard first.
    else:
        take.do(_ACTIONS[name])


def scroll(take: Take, across: float, down: float) -> None:
    take.do(a.Scroll(direction_of(across, down)))


def open_address(take: Take, address: str) -> None:
    """The app's own pages are named by their paths, so that the task runs on any copy of it."""
    address, base = address.strip(), take.live.stepper.performer.actor.base
    if base and address.startswith(origin := urlunsplit((*urlsplit(base)[:2], "", "", ""))):
        rest = address.removeprefix(origin)
        is_path = rest[:1] in ("", "/", "?", "#") and not rest.startswith("//")
        address = f"/{rest.removeprefix('/')}" if is_path else address
    take.do(a.Open(address))


def switch_tab(take: Take, name: str) -> None:
    take.do(a.SwitchTab(escape(name)))


def answer(take: Take, accept: bool, text: str | None) -> None:
    if text:
        take.do(a.Type(escape(text)))
    take.do(a.Answer(accept))


def install(take: Take, upload: Path, name: str, folder: Path) -> None:
    for action in keep_apk(upload, name, folder):
        take.do(action)
