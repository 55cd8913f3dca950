"""Starts an Android emulator, waits for it to boot, and stops it again."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from taskwalk.errors import StepError, did_you_mean
from taskwalk.processes import APART
from taskwalk.screens.android.adb import Link, Server

_SDK_HOMES = ("Android/Sdk", "Library/Android/sdk", "AppData/Local/Android/Sdk")
_SAVING = 30
"""Seconds that it may take to save its state when it is told to stop."""


def _program(environ: Mapping[str, str]) -> str | None:
    sdks = [environ.get(name) for name in ("ANDROID_HOME", "ANDROID_SDK_ROOT")]
    folders = [str(Path(sdk, "emulator")) for sdk in sdks if sdk] + [os.environ.get("PATH", "")]
    folders += [str(Path.home() / home / "emulator") for home in _SDK_HOMES]
    return shutil.which("emulator", path=os.pathsep.join(folders))


def avds(environ: Mapping[str, str]) -> list[str]:
    """Those that could be started."""
    if not (found := _program(environ)):
        return []
    try:
        done = subprocess.run(
            [found, "-list-avds"],
            env=_its_own(environ),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
        )
    except (OSError, subprocess.SubprocessError):
        return []
    # It mixes lines of its log into the list, and a name has no space.
    lines = map(str.strip, done.stdout.decode("utf-8", "replace").splitlines())
    return [line for line in lines if line and " " not in line]


def _its_own(environ: Mapping[str, str]) -> dict[str, str]:
    """Of `.env`, which holds secrets too, the emulator gets only Android's variables."""
    android = {name: environ[name] for name in environ if name.startswith(("ANDROID_", "ADB_"))}
    return {**os.environ, **android}


def avd_of(link: Link) -> str:
    if not link.serial.startswith("emulator-"):
        return ""
    with suppress(StepError):
        said = link.ask("getprop ro.boot.qemu.avd_name; getprop ro.kernel.qemu.avd_name")
        return next(iter(said.split()), "")
    return ""


class Emulator:
    def __init__(self, name: str, environ: Mapping[str, str]) -> None:
        self._name, self._environ = name, environ
        self._process: subprocess.Popen[bytes] | None = None
        self._output = Path()
        self._serial = ""

    def serial(self, server: Server, timeout: float, *, headed: bool) -> str:
        """Once it has booted. One that was running already is used as it is."""
        deadline = time.monotonic() + timeout
        before = {one.id for one in server.attached()} - {self._serial}
        if not self._find(server, None) and not (self._process and self._process.poll() is None):
            self._start(headed)
        while True:
            if serial := self._find(server, before if self._process else None):
                self._serial = serial
                with suppress(StepError):
                    if Link(server, serial).ask("getprop sys.boot_completed").strip() == "1":
                        return serial
            if self._process and self._process.poll() is not None:
                lines = self._output.read_text("utf-8", "replace").strip().splitlines()
                errors = [line for line in lines if "ERROR" in line or "FATAL" in line]
                self.stop()
                why = " ".join((errors or lines or ["it gave no reason"])[-2:])
                raise StepError(f'The emulator "{self._name}" stopped before it had booted: {why}')
            if time.monotonic() > deadline:
                self.stop(at_once=True)
                raise StepError(
                    f'The emulator "{self._name}" had not booted after {timeout:g} seconds. '
                    'If it is this slow, raise "boot_timeout".'
                )
            time.sleep(0.5)

    def _find(self, server: Server, before: set[str] | None) -> str:
        """An old image doesn't say its name, and is known by being the one that is new."""
        ready = (one.id for one in server.attached() if one.state == "ready")
        names = {one: avd_of(Link(server, one)) for one in ready if one.startswith("emulator-")}
        named = [serial for serial, name in names.items() if name == self._name]
        new = [one for one in names if before is not None and one not in before and not names[one]]
        return next(iter(named or new), "")

    def _start(self, headed: bool) -> None:
        self.stop()
        if not (found := _program(self._environ)):
            raise StepError(
                f'The emulator "{self._name}" can\'t be started, as the program "emulator" was not '
                "found. Install it with Android Studio, and set ANDROID_HOME to the SDK's folder."
            )
        if self._name not in (known := avds(self._environ)):
            raise StepError(
                f'There is no emulator "{self._name}".{did_you_mean(self._name, known)} '
                f"This machine has: {', '.join(known) or 'none'}."
            )
        with tempfile.NamedTemporaryFile(prefix="taskwalk-emulator-", delete=False) as output:
            self._output = Path(output.name)
            # Ctrl-C must not reach it, since the teardowns still need it.
            self._process = subprocess.Popen(
                [found, "-avd", self._name, "-no-boot-anim", *([] if headed else ["-no-window"])],
                env=_its_own(self._environ),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                **APART,
            )

    def stop(self, *, at_once: bool = False) -> None:
        """Only one that was started here."""
        process, self._process = self._process, None
        if process is None:
            return
        family = []
        if process.poll() is None:
            with suppress(psutil.Error):
                family = psutil.Process(process.pid).children(recursive=True)
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(0 if at_once else _SAVING)
            process.kill()
            process.wait()
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        with suppress(OSError):
            self._output.unlink()
