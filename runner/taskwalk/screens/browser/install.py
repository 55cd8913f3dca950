"""Gets a browser onto this computer, and proves that it starts."""

import logging
import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack

from playwright.sync_api import BrowserType, Error, sync_playwright

from taskwalk.errors import TaskwalkError
from taskwalk.screens.browser.locate import launch_options
from taskwalk.screens.installing import Say, apt_install, failure
from taskwalk.settings import Settings

DOWNLOAD = (sys.executable, "-m", "playwright", "install")
DOWNLOAD_SECONDS = 300.0

# Without a font, a bare server draws every screenshot's text as empty boxes. Playwright's own
# Node.js needs libatomic, which Chromium doesn't bring.
_PACKAGES = ("chromium", "fonts-liberation", "libatomic1")
_NEEDS_LIBATOMIC = (
    '\nIf libatomic is named as missing, install it, or run "taskwalk doctor --install".'
)
_ADVICE = (
    "Install Chrome, Edge or Chromium {how}. If taskwalk still doesn't find it, "
    "set browser_path in taskwalk.toml to its program."
)
_HOW = {
    "darwin": 'from its website, or with "brew install --cask google-chrome"',
    "win32": 'from its website, or with "winget install Google.Chrome"',
    "linux": 'with the system\'s package manager, such as "dnf install chromium"',
}


def try_browser(settings: Settings) -> str:
    """Starts the browser that a run would use and draws a page. Gives its version and place."""
    with ExitStack() as stack:
        try:
            playwright = stack.enter_context(sync_playwright())
        except Exception as error:  # Where its process dies, Playwright raises a plain one.
            # It also leaves the error in a future, whose traceback asyncio would print at exit.
            logging.getLogger("asyncio").addHandler(logging.NullHandler())
            raise TaskwalkError(
                f"Playwright does not start: {error}\n"
                "A virus scanner or a policy may be blocking the Node.js in Python's playwright "
                "package. Have it allowed, or set PLAYWRIGHT_NODEJS_PATH to one that may run."
                + (_NEEDS_LIBATOMIC if sys.platform == "linux" else "")
            ) from error
        kind: BrowserType = getattr(playwright, settings.browser)
        options = launch_options(settings, kind.executable_path)
        program = options["executable_path"]
        try:
            with kind.launch(**options, timeout=60_000) as browser:
                page = browser.new_page()
                page.set_content("<h1>taskwalk</h1>")
                page.screenshot()
                return f"version {browser.version} at {program}"
        except Error as error:
            fix = (
                "Correct the setting browser_path, or remove it."
                if settings.browser_path
                else 'Run "taskwalk doctor --install", or set browser_path to another browser.'
            )
            raise TaskwalkError(
                f"{program} does not start: {_launch_failure(error.message)}\n{fix}"
            ) from error


def install_browser(kind: str, attempt: Callable[[], str], say: Say) -> str:
    """Tries each source until `attempt` stops raising, and gives what it then returns."""
    try:
        _download(kind, say)
        return attempt()
    except TaskwalkError as error:
        # Playwright drives only its own builds of the others.
        if kind != "chromium":
            raise
        # A download that doesn't start lacks libraries, which the system's package brings too.
        say(f"  {str(error).splitlines()[0]}")
    _install_package(say)
    return attempt()


def _download(kind: str, say: Say) -> None:
    say(f"Downloading Playwright's {kind.capitalize()} ...")
    # Playwright tries five times, so on a network that swallows requests each must be short.
    environment = {"PLAYWRIGHT_DOWNLOAD_CONNECTION_TIMEOUT": "10000"} | dict(os.environ)
    if reason := failure([*DOWNLOAD, kind], environment, DOWNLOAD_SECONDS):
        raise TaskwalkError(f"The download failed: {reason}")


def _install_package(say: Say) -> None:
    if not shutil.which("apt-get"):
        raise TaskwalkError(_ADVICE.format(how=_HOW.get(sys.platform, _HOW["linux"])))
    # The headless shell only makes runs faster, and not every system has it.
    apt_install("Chromium", _PACKAGES, say, extras=["chromium-headless-shell"])


def _launch_failure(message: str) -> str:
    """The browser's own last words, such as a missing library, out of Playwright's long log."""
    said: list[str] = re.findall(r"\[err\] *(.+)", message)
    return said[-1] if said else message.partition("\n")[0].split(": ", 1)[-1]
