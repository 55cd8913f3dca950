"""The drivers: one for each platform, imported when it is first used."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from taskwalk.errors import StepError, install_command
from taskwalk.platforms import NATIVE, PLATFORMS

if TYPE_CHECKING:
    from taskwalk.screens.native.driver import NativeDriver
    from taskwalk.settings import Settings
    from taskwalk.ui.screen import Driver


class Drivers:
    """Those that a run has started: one for each browser, desktop and phone."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ
        self._started: dict[object, Driver] = {}

    def of(self, settings: Settings) -> Driver:
        native = native_driver(settings.platform) if settings.platform in NATIVE else None
        apart = native.APART if native else ("browser", "headed", "browser_path")
        key = settings.platform, *(repr(getattr(settings, name)) for name in apart)
        if key not in self._started:
            given = (settings, self._environ) if native else (settings,)
            self._started[key] = resolve_name(PLATFORMS[settings.platform].driver)(*given)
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


def native_driver(platform: str) -> type[NativeDriver]:
    facts = PLATFORMS[platform]
    if facts.needs and find_spec(facts.needs) is None:
        raise StepError(
            f'The platform "{platform}" needs a part of taskwalk that is not installed. '
            f"Run: {install_command(platform)}"
        )
    kind: type[NativeDriver] = resolve_name(facts.driver)
    return kind
