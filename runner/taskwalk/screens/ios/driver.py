"""Keeps one Appium session for the run, and starts another if that one is lost."""

import json
import shutil
import subprocess
from collections.abc import Callable, Mapping

from taskwalk.screens.ios.phone import IosPhone
from taskwalk.screens.ios.server import Session, capabilities, status
from taskwalk.screens.native.driver import Device, NativeDriver
from taskwalk.screens.phone.screen import PhoneScreen
from taskwalk.settings import Settings


class IosDriver(NativeDriver):
    APART = ("device", "appium_server", "ios_udid", "ios_device_name", "ios_version")

    def __init__(self, settings: Settings, environ: Mapping[str, str]) -> None:
        super().__init__(settings, environ)
        self._opened: tuple[Session, IosPhone, PhoneScreen] | None = None
        self._capabilities: object = None

    def devices(self) -> list[Device]:
        """Appium lists none, so these are this Mac's simulators and the one that is set."""
        status(settings := self.settings)
        found = _simulators()
        named = settings.device or settings.ios_udid or settings.ios_device_name
        if named and all(named != one.id for one in found):
            found.append(Device(named, "from the settings", "unknown", "Appium looks for it."))
        return found

    def diagnose(self, install: Callable[[str], None] | None = None) -> str:
        return status(self.settings)

    def open(self, settings: Settings, kept: object | None, *, more: bool) -> PhoneScreen:
        wanted = capabilities(settings)
        if self._opened and (self._opened[0].is_lost or wanted != self._capabilities):
            self.close()
        if self._opened is None:
            session = Session(settings)
            phone = IosPhone(session, settings)
            self._opened, self._capabilities = (
                (session, phone, PhoneScreen(settings, phone)),
                wanted,
            )
        self._opened[2].begin(settings)
        return self._opened[2]

    def close(self) -> None:
        opened, self._opened = self._opened, None
        if opened:
            opened[1].close()


def _simulators() -> list[Device]:
    if not (xcrun := shutil.which("xcrun")):
        return []
    command = [xcrun, "simctl", "list", "devices", "available", "--json"]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
        return [
            Device(
                one["udid"], f"{one['name']}, iOS {runtime.partition('.iOS-')[2].replace('-', '.')}"
            )
            for runtime, simulators in json.loads(done.stdout)["devices"].items()
            if ".iOS-" in runtime
            for one in simulators
        ]
    except (OSError, ValueError, LookupError, subprocess.SubprocessError):
        return []
