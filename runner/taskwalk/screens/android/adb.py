"""The way to the ADB server and to one device. Each call has a time limit, and is made once."""

import re
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from shlex import quote

import adbutils

from taskwalk.errors import StepError
from taskwalk.processes import APART
from taskwalk.screens.native.driver import Device
from taskwalk.screens.phone.phone import MAY_HAVE_ARRIVED

_DONE = b"taskwalk-status="
_LOCAL = ("127.0.0.1", "localhost", "::1", "[::1]")
_ADVICE = {
    "unauthorised": 'Unlock it, and accept "Allow USB debugging?" on its screen.',
    "offline": 'Plug it in again, or run "adb reconnect offline".',
    "no permissions": "Add a udev rule for it, or join the group plugdev.",
}
_STATES = {"device": "ready", "unauthorized": "unauthorised", "no": "no permissions"}
_NO_PROGRAM = re.compile(r"^\S*sh: (?:.*: )?(\w+): (?:inaccessible or |command )?not found\n", re.M)
_BROKEN = (adbutils.AdbError, OSError, EOFError, ValueError)


class _Connection(adbutils.AdbConnection):  # type: ignore[misc]
    def _safe_connect(self) -> socket.socket:
        """adbutils would start a server here, even in place of one on another machine."""
        connection: socket.socket = self._create_socket()
        return connection

    def close(self) -> None:
        """adbutils would sleep for 10 ms, though each answer has been read by now."""
        if not self.closed:
            with suppress(OSError):
                self.conn.shutdown(socket.SHUT_WR)
            self.conn.close()
            super().close()  # It finds the socket closed, and so skips its sleep.


class Server(adbutils.AdbClient):  # type: ignore[misc]
    def __init__(self, timeout: float, environ: Mapping[str, str]) -> None:
        super().__init__(*_address(environ))
        self.timeout = timeout
        self._version = 0

    def server_version(self) -> int:
        """adbutils asks before each command."""
        self._version = self._version or super().server_version()
        return self._version

    def make_connection(self, timeout: float | None = None) -> adbutils.AdbConnection:
        connection = _Connection(self.host, self.port)
        connection.conn.settimeout(min(timeout or self.timeout, self.timeout))
        return connection

    def attached(self) -> list[Device]:
        try:
            try:
                listed = self.list()
            except (adbutils.errors.AdbConnectionError, adbutils.AdbTimeout):
                self._start()
                listed = self.list()
        except _BROKEN as error:
            raise StepError(
                f"No ADB server answers at {self.host}:{self.port}. Install Android's platform "
                'tools and run "adb start-server", or correct ANDROID_ADB_SERVER_PORT.'
            ) from error
        states = ((one, _STATES.get(one.state, one.state)) for one in listed)
        return [Device(one.serial, "", state, _advice(state)) for one, state in states]

    def _start(self) -> None:
        """As any adb command does. The server is everybody's, so it is left running."""
        if self.host in _LOCAL:
            with suppress(subprocess.SubprocessError):
                subprocess.run(
                    [adbutils.adb_path(), "-P", str(self.port), "start-server"],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    timeout=20,
                    **APART,
                )


def _advice(state: str) -> str:
    return "" if state == "ready" else _ADVICE.get(state, "Wait until Android has started on it.")


def _address(environ: Mapping[str, str]) -> tuple[str, int]:
    get = environ.get
    host = get("ANDROID_ADB_SERVER_HOST") or get("ANDROID_ADB_SERVER_ADDRESS") or "127.0.0.1"
    name, port = "ANDROID_ADB_SERVER_PORT", get("ANDROID_ADB_SERVER_PORT") or "5037"
    if given := re.fullmatch(r"tcp:(?:(.+):)?(.*)", get("ADB_SERVER_SOCKET", "")):
        name, host, port = "ADB_SERVER_SOCKET", given[1] or "127.0.0.1", given[2]
    if not (port.isdecimal() and 0 < int(port) < 65536):
        raise StepError(f'The variable {name} should give a port, but gives "{port}".')
    # adbutils connects over IPv4 alone.
    return "127.0.0.1" if host in _LOCAL else host, int(port)


class Link:
    def __init__(self, server: Server, serial: str) -> None:
        self.server, self.serial = server, serial
        self.device = adbutils.AdbDevice(server, serial=serial)
        self.lacks: set[str] = set()
        """The programs that the phone has been found not to have."""

    def ask(self, command: str) -> str:
        """For a command that changes nothing. A program that is missing says nothing."""
        said = _text(self.ask_bytes(command))
        self.lacks.update(_NO_PROGRAM.findall(said))
        return _NO_PROGRAM.sub("", said)

    def ask_lines(self, command: str, pattern: str) -> str:
        """The lines that match, picked on the phone where it can: the whole may be a megabyte."""
        if "grep" not in self.lacks:
            said = self.ask(f"{command} | grep -E {quote(pattern)}")
            if "grep" not in self.lacks:
                return said
        return "\n".join(filter(re.compile(pattern).search, self.ask(command).splitlines()))

    def ask_bytes(self, command: str) -> bytes:
        with self._explained(""):
            return self._shell(command, None)[0]

    def do(self, command: str, timeout: float | None = None) -> tuple[str, bool]:
        """Its output, and whether it succeeded. No error repeats it, as it may hold a secret."""
        with self._explained(MAY_HAVE_ARRIVED, "boot_timeout" if timeout else "device_timeout"):
            output, status = self._shell(command, timeout)
        return _text(output), status == 0

    def push(self, file: Path, path: str) -> None:
        with self._explained(""):
            self.device.sync.push(file, path, mode=0o644)

    def pull(self, path: str) -> str:
        try:
            return _text(self.device.sync.read_bytes(path))
        except _BROKEN:
            return ""

    def _shell(self, command: str, timeout: float | None) -> tuple[bytes, int]:
        """A cable that is pulled looks like the end of the output, unless the end is marked."""
        deadline = time.monotonic() + (timeout or self.server.timeout)
        chunks: list[bytes] = []
        with self.device.open_transport() as connection:
            connection.send_command(f"shell:{command}; echo {_DONE.decode()}$?")
            connection.check_okay()
            while not chunks or chunks[-1]:
                connection.conn.settimeout(max(0.001, deadline - time.monotonic()))
                chunks.append(connection.recv(1 << 16))
        output, mark, status = b"".join(chunks).rpartition(_DONE)
        if not mark:
            raise EOFError
        return output, int(status)

    @contextmanager
    def _explained(self, consequence: str, limit: str = "device_timeout") -> Iterator[None]:
        try:
            yield
        except (adbutils.AdbTimeout, TimeoutError):
            raise StepError(
                f"The Android device {self.serial} did not answer in time.{consequence} "
                f'If it is this slow, raise "{limit}".'
            ) from None
        except _BROKEN:
            advice = "Check its cable, and that it is still running."
            state = "was disconnected"
            with suppress(*_BROKEN):
                now = next(
                    (one.state for one in self.server.list() if one.serial == self.serial), ""
                )
                if (now := _STATES.get(now, now)) not in ("", "ready"):
                    state, advice = f"is now {now}", _advice(now)
            raise StepError(
                f"The Android device {self.serial} {state}.{consequence} {advice}"
            ) from None


def _text(output: bytes) -> str:
    # Before Android 7 the shell is a terminal, which ends its lines so.
    return output.decode("utf-8", "replace").replace("\r\n", "\n")


def complaint(output: str) -> str:
    """The line of a command's output that says what went wrong."""
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    telling = (one for one in lines if re.search(r"Failure|Error:|ERROR|Exception:|No ", one))
    return next(telling, lines[0] if lines else "it gave no reason")[:300].rstrip(".")
