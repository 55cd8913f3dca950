"""The display that apps are opened on: the user's own, or a virtual one."""

import os
import re
import secrets
import select
import shutil
import socket
import struct
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.processes import ProcessTree, Watchdog
from taskwalk.providers import KEYS_AND_ADDRESSES
from taskwalk.settings import Settings

PACKAGES = ("xvfb", "dbus", "at-spi2-core", "openbox")
_START_SECONDS = 30
_SIZE = "1280x800"
_LONGEST_FOLDER = 70
_KEYS = "|".join(key for key, _ in KEYS_AND_ADDRESSES)
_WITHHELD = re.compile(rf"(?:ANTHROPIC|OPENAI|AZURE_OPENAI|ARK|TASKWALK)_|{_KEYS}", re.IGNORECASE)
# Whatever would lead an app back to the user's own session.
_OF_THE_SESSION = re.compile(
    r"(?:WAYLAND_|DBUS_|AT_SPI_|XDG_SESSION_|IBUS_|GNOME_|KDE_|XA11Y_).*|.*_IM_MODULE|XMODIFIERS"
    r"|SESSION_MANAGER|DESKTOP_(?:SESSION|STARTUP_ID)|XDG_CURRENT_DESKTOP|GDK_(?:DPI_)?SCALE"
    r"|QT_(?:\w*SCALE_FACTORS?|QPA_PLATFORMTHEME)"
)
_ACCESSIBLE_ON_X11 = {
    "GDK_BACKEND": "x11",
    "GTK_A11Y": "atspi",
    "QT_QPA_PLATFORM": "xcb",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    "ACCESSIBILITY_ENABLED": "1",
    "GNOME_ACCESSIBILITY": "1",
}
# No key or wheel is the window manager's, and a new window always gets the focus.
_OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<desktops><number>1</number></desktops><theme><animateIconify>no</animateIconify></theme>
<keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
<mouse><context name="Client"><mousebind button="Left" action="Press">
<action name="Focus"/><action name="Raise"/></mousebind></context></mouse>
<applications><application class="*"><focus>yes</focus></application></applications>
</openbox_config>"""


def is_virtual(settings: Settings) -> bool:
    if settings.display != "auto":
        return settings.display == "virtual"
    # Wayland tells nobody where its windows are.
    has_x11 = os.environ.get("DISPLAY") and not os.environ.get("WAYLAND_DISPLAY")
    return sys.platform == "linux" and not has_x11


def problem(settings: Settings) -> str:
    """Why the display that the settings ask for can't be had, or nothing."""
    if not is_virtual(settings):
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            return 'There is no X11 display: DISPLAY is not set. Set "display" to auto or virtual.'
        return ""
    if sys.platform != "linux":
        return 'Only Linux has a virtual display. Set "display" to auto or current.'
    missing = [one for one in ("Xvfb", "dbus-daemon", "openbox") if not shutil.which(one)]
    shared = os.environ.get("XDG_DATA_DIRS", "").split(":")
    folders = (Path(one, "dbus-1/services") for one in (*shared, "/usr/local/share", "/usr/share"))
    if not any((folder / "org.a11y.Bus.service").exists() for folder in folders):
        missing.append("at-spi2-core")
    if missing:
        return (
            f"A virtual display needs {' and '.join(missing)}. On Debian or Ubuntu, run "
            f'"taskwalk doctor --install", or: apt-get install {" ".join(PACKAGES)}'
        )
    return ""


class Display:
    """It never changes this process's environment, so nothing else in the run is led to it."""

    def __init__(self, folder: Path, watchdog: Watchdog) -> None:
        self.env = {name: value for name, value in os.environ.items() if not _WITHHELD.match(name)}
        self._folder, self._watchdog = folder, watchdog
        self._servers: list[tuple[subprocess.Popen[bytes], ProcessTree]] = []
        self._held: list[int] = []

    @property
    def is_alive(self) -> bool:
        return all(process.poll() is None for process, _ in self._servers)

    def start(self, settings: Settings) -> None:
        if why := problem(settings):
            raise StepError(why)
        if is_virtual(settings):
            self.env = {k: v for k, v in self.env.items() if not _OF_THE_SESSION.fullmatch(k)}
        if sys.platform == "linux":
            self.env.pop("NO_AT_BRIDGE", None)
            self.env |= _ACCESSIBLE_ON_X11
        if is_virtual(settings):
            self._start_virtual(settings)

    def _start_virtual(self, settings: Settings) -> None:
        own = ("CONFIG_HOME", "DATA_HOME", "STATE_HOME", "CACHE_HOME") * settings.fresh_profile
        for name in ("RUNTIME_DIR", *own):
            (folder := self._folder / name.lower()).mkdir(mode=0o700)
            self.env[f"XDG_{name}"] = str(folder)
        self.env["XDG_RUNTIME_DIR"] = self._fit_for_sockets(self.env["XDG_RUNTIME_DIR"])
        # Without a cookie, every user of the machine could watch the display and type on it.
        cookie = self._folder / "authority"
        fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
        cookie.write_bytes(_authority(0xFFFF, fields))
        screen = ("-screen", "0", f"{settings.viewport or _SIZE}x24", "-dpi", "96")
        private = ("-nolisten", "tcp", "-noreset", "-auth", str(cookie))
        number = self._serve(["Xvfb", "-displayfd", "1", *screen, *private], answers=True)
        host = socket.gethostname().encode()
        cookie.write_bytes(_authority(0x100, (host, number.encode(), *fields[2:])))
        self.env |= {"DISPLAY": f":{number}", "XAUTHORITY": str(cookie)}
        self.env |= {"GTK_USE_PORTAL": "0", "GSK_RENDERER": "cairo"}  # It has no graphics card.
        (rules := self._folder / "openbox.xml").write_text(_OPENBOX)
        self._serve(["openbox", "--sm-disable", "--config-file", str(rules)])
        bus = ["dbus-daemon", "--session", "--nofork", "--print-address"]
        address = f"--address=unix:dir={self.env['XDG_RUNTIME_DIR']}"
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self._serve([*bus, address], answers=True)

    def _fit_for_sockets(self, folder: str) -> str:
        """A socket's path has about 100 bytes. A deep folder gets a short name through /proc."""
        if len(os.fsencode(folder)) <= _LONGEST_FOLDER:
            return folder
        self._held.append(os.open(folder, os.O_RDONLY))
        return f"/proc/{os.getpid()}/fd/{self._held[-1]}"

    def _serve(self, command: Sequence[str], *, answers: bool = False) -> str:
        """The line by which the server says that it is ready."""
        with (said := self._folder / f"{command[0]}.log").open("wb") as errors:
            process = subprocess.Popen(
                command,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE if answers else errors,
                stderr=errors,
                start_new_session=True,
            )
        self._watchdog.watch(process.pid)
        self._servers.append((process, ProcessTree(process.pid)))
        if process.stdout is None:
            return ""
        is_ready = select.select([process.stdout], [], [], _START_SECONDS)[0]
        if line := process.stdout.readline().decode().strip() if is_ready else "":
            return line
        reason = " ".join(said.read_text("utf-8", "replace").split())[-300:] or "it did not answer"
        raise StepError(f"The virtual display could not be started. {command[0]}: {reason}")

    def close(self) -> None:
        while self._servers:
            process, tree = self._servers.pop()
            # Even in a hurry, Xvfb gets the moment that it needs to remove its socket.
            tree.end(1)
            process.wait()
            if process.stdout:
                process.stdout.close()
        while self._held:
            os.close(self._held.pop())


def _authority(family: int, fields: Sequence[bytes]) -> bytes:
    return struct.pack(">H", family) + b"".join(struct.pack(">H", len(one)) + one for one in fields)
