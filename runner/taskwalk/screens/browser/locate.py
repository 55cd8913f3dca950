"""Finds a browser that is already on this computer."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from taskwalk.errors import StepError

LAUNCH_ARGS = ("--disable-quic", "--disable-background-networking", "--disable-component-update")

_PROGRAMS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "microsoft-edge",
    "msedge",
)
# Windows and macOS keep their browsers off PATH.
_WINDOWS = ("Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe")
_MAC = ("Chromium", "Google Chrome", "Microsoft Edge")


def find_browser(setting: str | None, own: str) -> str:
    """The program that `browser_path` names, else Playwright's `own`, else the system's."""
    if setting:
        if found := shutil.which(Path(setting).expanduser()):
            return found
        raise StepError(
            f'The setting browser_path names "{setting}", which is not a program. '
            "Correct it, or remove it to let taskwalk look for a browser."
        )
    for place in (own, *_PROGRAMS, *_usual_places()):
        if found := shutil.which(place):
            return found
    raise StepError('No browser was found. Run "taskwalk doctor --install" to get one.')


def _usual_places() -> Iterator[str]:
    for program in _WINDOWS:
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            if folder := os.environ.get(variable):
                yield str(Path(folder, program))
    for name in _MAC:
        yield f"/Applications/{name}.app/Contents/MacOS/{name}"
