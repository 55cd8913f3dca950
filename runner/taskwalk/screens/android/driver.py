"""Chooses an Android device, and keeps it for the run."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec

from taskwalk.errors import StepError
from taskwalk.screens.android.adb import Link, Server
from taskwalk.screens.android.emulator import Emulator, avd_of, avds
from taskwalk.screens.android.keys import has_adb_keyboard
from taskwalk.screens.android.phone import AndroidPhone
from taskwalk.screens.native.driver import Device, NativeDriver
from taskwalk.screens.phone.screen import PhoneScreen
from taskwalk.settings import Settings


class AndroidDriver(NativeDriver):
    APART = ("device", "avd")

    def __init__(self, settings: Settings, environ: Mapping[str, str]) -> None:
        super().__init__(settings, environ)
        self._emulator = Emulator(settings.avd, environ) if settings.avd else None
        self._serial = ""
        self._opened: tuple[AndroidPhone, PhoneScreen] | None = None

    def devices(self) -> list[Device]:
        server, found, running = Server(self.settings.device_timeout, self.environ), [], set()
        for device in server.attached():
            if device.state == "ready":
                link = Link(server, device.id)
                running.add(avd := avd_of(link))
                with suppress(StepError):
                    said = link.ask("getprop ro.product.model; getprop ro.build.version.release")
                    model, _, version = said.strip().partition("\n")
                    parts = avd or model, version and f"Android {version}"
                    device = replace(device, name=", ".join(filter(None, parts)))
            found.append(device)
        stopped = (name for name in avds(self.environ) if name not in running)
        return found + [
            Device(n, "emulator", "stopped", f"Start it with --avd {n}.") for n in stopped
        ]

    def diagnose(self, install: Callable[[str], None] | None = None) -> str:
        settings = self.settings
        if settings.avd and settings.avd in avds(self.environ):
            return f'The emulator "{settings.avd}" will be started if need be.'
        server = Server(settings.device_timeout, self.environ)
        link = Link(server, _choose(server, self._wanted(settings)))
        remarks = [f"{link.serial} is ready."]
        if not has_adb_keyboard(link):
            remarks.append("It needs ADBKeyboard to type anything but ASCII.")
        if find_spec("uiautomator2") is None:
            remarks.append("For faster steps, run: pip install uiautomator2")
        return " ".join(remarks)

    def open(self, settings: Settings, kept: object | None, *, more: bool) -> PhoneScreen:
        server = Server(settings.device_timeout, self.environ)
        if self._emulator and not settings.device:
            serial = self._emulator.serial(server, settings.boot_timeout, headed=settings.headed)
        else:
            # The tasks of a run build on one another, so they never move to another phone.
            serial = _choose(server, self._serial or self._wanted(settings))
        if self._opened is None or serial != self._serial:
            phone = AndroidPhone(Link(server, serial), settings)
            self._serial, self._opened = serial, (phone, PhoneScreen(settings, phone))
        self._opened[1].begin(settings)
        return self._opened[1]

    def _wanted(self, settings: Settings) -> str:
        return settings.device or self.environ.get("ANDROID_SERIAL", "")

    def close(self) -> None:
        opened, self._opened = self._opened, None
        try:
            if opened:
                opened[0].close()
        finally:
            if self._emulator:
                self._emulator.stop()

    def kill(self) -> None:
        if self._emulator:
            self._emulator.stop(at_once=True)


def _choose(server: Server, wanted: str) -> str:
    attached = server.attached()
    listed = ", ".join(f"{one.id} ({one.state})" for one in attached)
    fitting = [one for one in attached if wanted in ("", one.id)]
    if not attached and not wanted:
        raise StepError(
            "No Android device is connected. Plug one in and turn on USB debugging, "
            "or start an emulator with --avd NAME."
        )
    if not fitting:
        raise StepError(
            f'The Android device "{wanted}" is not connected. Check its cable, or choose another '
            f"with --device. Connected: {listed or 'none'}."
        )
    if len(fitting) > 1:
        raise StepError(
            f"Several Android devices are connected: {listed}. Choose one with --device, or"
            ' with "device" in a rules file.'
        )
    if (device := fitting[0]).state != "ready":
        raise StepError(f"The Android device {device.id} is {device.state}. {device.advice}")
    return device.id
