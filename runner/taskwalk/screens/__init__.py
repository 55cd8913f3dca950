"""The drivers: one for each platform, imported when it is first used."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from taskwalk.errors import StepError

if TYPE_CHECKING:
    from taskwalk.screens.native.driver import NativeDriver
    from taskwalk.settings import Settings
    from taskwalk.ui.screen import Driver

_BROWSER = "taskwalk.screens.browser.driver:BrowserDriver"
# Each platform's driver, and the module that its extra installs.
NATIVE = {
    "desktop": ("taskwalk.screens.desktop.driver:DesktopDriver", "xa11y"),
    "android": ("taskwalk.screens.android.driver:AndroidDriver", "adbutils"),
    "ios": ("taskwalk.screens.ios.driver:IosDriver", "appium"),
}


class Drivers:
    """Those that a run has started: one for each browser, desktop and phone."""

    def __init__(self) -> None:
        self._started: dict[object, Driver] = {}

    def of(self, settings: Settings) -> Driver:
        if settings.platform in NATIVE:
            kind = native_driver(settings.platform)
            apart = kind.APART
        else:
            kind, apart = resolve_name(_BROWSER), ("browser", "headed", "browser_path")
        key = settings.platform, *(repr(getattr(settings, name)) for name in apart)
        if key not in self._started:
            self._started[key] = kind(settings)
        return self._started[key]

    def warm(self, settings: Settings) -> None:
        with suppress(StepError):  # The first task that needs the driver says so.
            self.of(settings).warm()

    def close(self, *, at_once: bool = False) -> None:
        # One driver that breaks must not leave another's programs running.
        with ExitStack() as stack:
            for driver in self._started.values():
                stack.callback(driver.close)
                if at_once:
                    stack.callback(driver.kill)
            self._started.clear()


def is_installed(platform: str) -> bool:
    return find_spec(NATIVE[platform][1]) is not None


def native_driver(platform: str) -> type[NativeDriver]:
    if not is_installed(platform):
        raise StepError(
            f'The platform "{platform}" needs a part of taskwalk that is not installed. '
            f'Run: pip install "taskwalk[{platform}]"'
        )
    kind: type[NativeDriver] = resolve_name(NATIVE[platform][0])
    return kind
