"""The drivers: one for each platform, imported when it is first used."""

from pkgutil import resolve_name

from taskwalk.errors import StepError
from taskwalk.settings import Settings
from taskwalk.ui.screen import Driver

_DRIVERS = {"browser": "taskwalk.screens.browser.driver:BrowserDriver"}


def new_driver(settings: Settings) -> Driver:
    if settings.platform not in _DRIVERS:
        raise StepError(
            f'This version of taskwalk has no driver for the platform "{settings.platform}". '
            f"It has: {', '.join(_DRIVERS)}."
        )
    driver: Driver = resolve_name(_DRIVERS[settings.platform])(settings)
    return driver
