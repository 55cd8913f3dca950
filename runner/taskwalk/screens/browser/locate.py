"""Finds a browser that is already on this computer, and says how to start it."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from taskwalk.errors import StepError
from taskwalk.settings import Settings

# Chromium loads its address bar's popups for every window, which is a fifth of what a clean screen
# costs. It heeds only the last --disable-features, so Playwright's own list has to be repeated.
_FEATURES_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "SuppressFullscreenFromUnfocusedView,TcpPortRandomizationWin,ThirdPartyStoragePartitioning,"
    "msEdgeUpdateLaunchServicesPreferredVersion,msForceBrowserSignIn"
)
LAUNCH_ARGS = (
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    f"--disable-features={_FEATURES_OFF}",
)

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


def launch_options(settings: Settings, own: str) -> dict[str, Any]:
    """For Playwright's `launch`. `own` is where Playwright would keep this kind of browser."""
    options: dict[str, Any] = {"headless": not settings.headed}
    if settings.browser == "chromium":
        program = find_browser(settings.browser_path, own, headed=settings.headed)
        return options | {"executable_path": program, "args": LAUNCH_ARGS}
    if settings.browser_path:
        return options | {"executable_path": find_browser(settings.browser_path, own)}
    if not shutil.which(own):
        raise StepError(
            f"The setting browser is {settings.browser}, and Playwright's build of it is not "
            'installed. Run "taskwalk doctor --install" with that setting.'
        )
    return options | {"executable_path": own}


def find_browser(setting: str | None, own: str, *, headed: bool = False) -> str:
    """The program that `browser_path` names, else Playwright's `own`, else the system's.

    A build without windows comes first where none is wanted: it opens pages much faster.
    """
    if setting:
        if found := shutil.which(str(Path(setting).expanduser())):
            return found
        raise StepError(
            f'The setting browser_path names "{setting}", which is not a program. '
            "Correct it, or remove it to let taskwalk look for a browser."
        )
    own_shell, shell = ((), ()) if headed else (_shells_beside(own), ("chromium-headless-shell",))
    for place in (*own_shell, own, *shell, *_PROGRAMS, *_usual_places()):
        if found := shutil.which(place):
            return found
    raise StepError('No browser was found. Run "taskwalk doctor --install" to get one.')


def _shells_beside(own: str) -> list[str]:
    """Playwright keeps it in chromium_headless_shell-N, beside chromium-N, and doesn't say so."""
    return [
        str(program)
        for folder in Path(own).parents
        if (revision := re.fullmatch(r"chromium-(\d+)", folder.name))
        for program in folder.with_name(f"chromium_headless_shell-{revision[1]}").glob("*/*shell*")
    ]


def _usual_places() -> Iterator[str]:
    for program in _WINDOWS:
        for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
            if folder := os.environ.get(variable):
                yield str(Path(folder, program))
    for name in _MAC:
        yield f"/Applications/{name}.app/Contents/MacOS/{name}"
