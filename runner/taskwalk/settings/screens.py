"""The settings that choose a screen, say how long to wait for it, and tune each platform."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, JsonValue

from taskwalk.platforms import Platform
from taskwalk.settings.topic import Seconds, Topic

IOS_VARIABLES = {
    "UIZ_IOS_APPIUM_SERVER": "appium_server",
    "UIZ_IOS_DEVICE_NAME": "ios_device_name",
    "UIZ_IOS_PLATFORM_VERSION": "ios_version",
    "UIZ_IOS_DEVICE_UDID": "ios_udid",
    "UIZ_IOS_BUNDLE_ID": "ios_bundle_id",
    "UIZ_IOS_AUTOMATION_NAME": "ios_automation",
}
"""UI-Zero's variables, and the setting that each one is."""


def _size(text: str) -> str:
    size = re.fullmatch(r"([1-9]\d{2,3}) *[xX×*,] *([1-9]\d{2,3})", text)
    if not size:
        raise ValueError("a width and a height from 100 to 9999, such as 1280x800")
    return f"{size[1]}x{size[2]}"


def _locale(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}(?:[-_][A-Za-z\d]{2,8})*", text):
        raise ValueError("a language tag, such as de-DE")
    return text.replace("_", "-")


def _credentials(text: str) -> str:
    if ":" not in text:
        raise ValueError("a name and a password, such as ada:${secret:PASSWORD}")
    return text


def _milliseconds(number: float) -> float:
    # Whoever writes 0.5 or 2 means seconds, as elsewhere, and would all but turn the wait off.
    if 0 < number < 10:
        raise ValueError("milliseconds (0, or at least 10), such as 300")
    return number


class ScreenSettings(Topic):
    """The screen"""

    platform: Platform = "browser"
    """The kind of screen."""
    url: str | None = None
    """Opened when the folder or task that declares it starts. A relative path is served."""
    app: str | None = None
    """On a desktop or a phone, the app that each task starts in."""
    device: str | None = None
    """The phone to use. In a browser, one to imitate, such as `Pixel 7`."""
    headed: bool = False
    """Shows the window of the browser or the emulator."""
    viewport: Annotated[str, AfterValidator(_size)] | None = None
    """The size of the page or the virtual display. Unset, `1280x800`."""
    ocr: Literal["off", "auto", "always"] = "off"
    """Reads text from the picture of the screen: where the tree is silent, or everywhere."""


class WaitingSettings(Topic):
    """Waiting"""

    timeout: Seconds = 5
    """Seconds that a step waits for its control or its expected result."""
    settle: Annotated[float, Field(ge=0, allow_inf_nan=False), AfterValidator(_milliseconds)] = 300
    """Milliseconds of quiet through which an absence, or what was already true, must hold."""
    reaction_time: float = Field(default=1.5, ge=0, le=3, allow_inf_nan=False)
    """Seconds after an action for which those must hold on a desktop or a phone."""
    load_timeout: Seconds = 30
    """Seconds that opening an address or a desktop app may take."""
    step_pause: float = Field(default=0, ge=0, allow_inf_nan=False)
    """Seconds between one step and the next."""


class BrowserSettings(Topic):
    """The browser"""

    browser: Literal["chromium", "firefox", "webkit"] = "chromium"
    """The kind of browser. Chrome and Edge are `chromium`."""
    browser_path: str | None = None
    """The browser's program. Unset, it is looked for."""
    locale: Annotated[str, AfterValidator(_locale)] | None = None
    """The page's language, such as `de-DE`. Unset, the system's."""
    timezone: str | None = None
    """Such as `Europe/Berlin`. Unset, the system's."""
    basic_auth: Annotated[str, AfterValidator(_credentials)] | None = None
    """`name:password`, for the site that `url` names."""
    ignore_https_errors: bool = False
    """Accepts a self-signed or expired certificate."""
    storage_state: str | None = None
    """A file with a saved sign-in, as Playwright writes it, from the project."""
    start: str | None = None
    """A shell command that starts the app, where nothing answers at `url`. Not in task folders."""
    start_timeout: Seconds = 60
    """Seconds that the app may take to answer after `start`."""
    trace: Literal["off", "failures", "always"] = "off"
    """Which tasks keep a Playwright trace."""


class DesktopSettings(Topic):
    """The desktop"""

    display: Literal["auto", "virtual", "current"] = "auto"
    """`auto` is a virtual display on Linux without X11, and the user's own elsewhere."""
    apps: dict[str, str] = Field(default_factory=dict)
    """The command or installed app that each name stands for: `{Shop: "build/shop --demo"}`."""
    fresh_profile: bool = True
    """Whether the apps on a virtual display start without the user's preferences."""
    click_by: Literal["pointer", "action"] = "pointer"
    """`action` presses a control through accessibility, and clicks one that refuses."""
    type_by: Literal["keys", "value"] = "keys"
    """`value` sets a field's text at once, and types into one that refuses."""
    enter_after_typing: bool = False
    """Presses Enter after each text."""
    outline_controls: bool = False
    """Frames each control on the screen for a moment before it is used."""


class PhoneSettings(Topic):
    """Phones"""

    boot_timeout: Seconds = 300
    """Seconds that an emulator's boot, an Appium session's start or an installation may take."""
    device_timeout: Seconds = 60
    """Seconds that a phone may take over any other command."""
    avd: str | None = None
    """The Android emulator to use, which is started unless it is running."""
    android_tree: Literal["auto", "dump", "uiautomator2"] = "auto"
    """How Android's screen is read. `auto` is uiautomator2 where it is installed and works."""
    adb_keyboard: Literal["needed", "always"] = "needed"
    """When text is typed through ADBKeyboard. It is needed for what is not ASCII."""
    appium_server: str = "http://127.0.0.1:4723"
    """Appium's address, for iOS."""
    ios_device_name: str | None = None
    """Appium's `deviceName`, unless `device` is a name."""
    ios_udid: str | None = None
    """Appium's `udid`, unless `device` is set."""
    ios_version: str | None = None
    """Appium's `platformVersion`."""
    ios_bundle_id: str | None = None
    """Appium's `bundleId`: an installed app that the session opens."""
    ios_automation: str = "XCUITest"
    """Appium's `automationName`."""
    capabilities: dict[str, JsonValue] = Field(default_factory=dict)
    """Further Appium capabilities, which overrule those that taskwalk sets."""
