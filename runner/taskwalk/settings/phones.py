"""The settings of Android and iOS."""

from typing import Literal

from pydantic import BaseModel, Field, JsonValue

IOS_VARIABLES = {
    "UIZ_IOS_APPIUM_SERVER": "appium_server",
    "UIZ_IOS_DEVICE_NAME": "ios_device_name",
    "UIZ_IOS_PLATFORM_VERSION": "ios_version",
    "UIZ_IOS_DEVICE_UDID": "ios_udid",
    "UIZ_IOS_BUNDLE_ID": "ios_bundle_id",
    "UIZ_IOS_AUTOMATION_NAME": "ios_automation",
}
"""UI-Zero's variables, and the setting that each one is."""


class PhoneSettings(BaseModel):
    avd: str | None = None
    """The Android emulator to use, which is started unless it is running."""
    boot_timeout: float = Field(default=300, gt=0, allow_inf_nan=False)
    """Seconds that an emulator's boot, an Appium session's start or an installation may take."""
    device_timeout: float = Field(default=60, gt=0, allow_inf_nan=False)
    """Seconds that a phone may take over any other command."""
    android_tree: Literal["auto", "dump", "uiautomator2"] = "auto"
    adb_keyboard: Literal["needed", "always"] = "needed"
    appium_server: str = "http://127.0.0.1:4723"
    ios_device_name: str | None = None
    ios_version: str | None = None
    ios_udid: str | None = None
    ios_bundle_id: str | None = None
    ios_automation: str = "XCUITest"
    capabilities: dict[str, JsonValue] = {}
    """Further Appium capabilities, which overrule those that taskwalk sets."""
