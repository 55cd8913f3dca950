"""The one table of platforms. Settings, commands, reports and drivers all go by it."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from taskwalk.translation import marked


class Facts(NamedTuple):
    title: str
    driver: str
    """A `NativeDriver`, for all but the browser. It is imported when it is first used."""
    needs: str = ""
    """A module that the extra of the platform's name installs."""
    is_phone: bool = False


_SCREENS = "taskwalk.screens"
PLATFORMS = {
    "browser": Facts(marked("Browser"), f"{_SCREENS}.browser.driver:BrowserDriver"),
    "desktop": Facts(marked("Desktop"), f"{_SCREENS}.desktop.driver:DesktopDriver", "xa11y"),
    "android": Facts("Android", f"{_SCREENS}.android.driver:AndroidDriver", "adbutils", True),
    "ios": Facts("iOS", f"{_SCREENS}.ios.driver:IosDriver", "appium", True),
}
NATIVE = tuple(name for name in PLATFORMS if name != "browser")
PHONES = tuple(name for name, facts in PLATFORMS.items() if facts.is_phone)

if TYPE_CHECKING:
    Platform = str
else:
    Platform = Literal[tuple(PLATFORMS)]
