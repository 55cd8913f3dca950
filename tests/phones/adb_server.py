"""An ADB server on loopback, for stand-in phones. A real `sh` reads each shell command.

A phone's programs are shell functions that pass their arguments back to this process, so quoting
is tested for real and no command waits for Python to start.
"""

import json
import os
import shutil
import socket
import socketserver
import struct
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from phones.android import Unplugged

_CALL = """
_call() {
  printf '%s\\000' "$#" "$@" >"$ASK"; read -r _status <"$TOLD"; . "$OUTPUT"; return $_status
}
"""


class AdbServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64

    def __init__(self, *phones):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.phones = list(phones)
        self.folder = Path(tempfile.mkdtemp(prefix="adb-"))
        # Text that escaped its quotes would find nothing else to run.
        for name in ("grep", "sleep"):
            (self.folder / name).symlink_to(shutil.which(name))

    @property
    def env(self):
        """Points a run at this server, and keeps it from starting a real one or an emulator."""
        return {
            "ANDROID_ADB_SERVER_HOST": "127.0.0.1",
            "ANDROID_ADB_SERVER_PORT": str(self.server_address[1]),
            "ADBUTILS_ADB_PATH": shutil.which("false"),
            **dict.fromkeys(("ADB_SERVER_SOCKET", "ANDROID_SERIAL"), ""),
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *problem):
        self.shutdown()
        self.server_close()
        shutil.rmtree(self.folder, ignore_errors=True)


class _Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(OSError, Unplugged):
            request = self._request()
            phones = {one.serial: one for one in self.server.phones if one.state}
            if request == "host:version":
                self._reply("0029")
            elif request == "host:devices":
                self._reply("".join(f"{one.serial}\t{one.state}\n" for one in phones.values()))
            elif request.startswith("host:tport:serial:"):
                serial = request.removeprefix("host:tport:serial:")
                if (phone := phones.get(serial)) and phone.state == "device":
                    self.wfile.write(b"OKAY" + struct.pack("<Q", 1))
                    self._serve(phone, self._request())
                else:
                    why = f"device {phone.state}" if phone else f"device '{serial}' not found"
                    self._reply(why, b"FAIL")
            else:
                self._reply("unknown host service", b"FAIL")

    def _request(self):
        return self.rfile.read(int(self.rfile.read(4) or b"0", 16)).decode()

    def _reply(self, text, word=b"OKAY"):
        self.wfile.write(word + b"%04x" % len(text.encode()) + text.encode())

    def _serve(self, phone, request):
        service, _, rest = request.partition(":")
        is_known = service in ("shell", "sync") or (service == "tcp" and phone.is_serving)
        if not is_known or len(request) > (1024 if phone.sdk < 24 else 65535):
            self._reply("closed", b"FAIL")
            return
        self.wfile.write(b"OKAY")
        {"shell": self._shell, "sync": self._sync, "tcp": self._http}[service](phone, rest)

    def _shell(self, phone, command):
        functions = "".join(f'{name}() {{ _call {name} "$@"; }}\n' for name in phone.programs)
        (asked, ask), (told, tell) = os.pipe(), os.pipe()
        with (
            tempfile.NamedTemporaryFile(dir=self.server.folder) as output,
            tempfile.TemporaryFile(dir=self.server.folder) as said,
            os.fdopen(asked, "rb") as calls,
            os.fdopen(tell, "wb", buffering=0) as statuses,
        ):
            places = {"ASK": f"/dev/fd/{ask}", "TOLD": f"/dev/fd/{told}", "OUTPUT": output.name}
            shell = subprocess.Popen(
                ["/bin/sh", "-c", _CALL + functions + command],
                env={"PATH": str(self.server.folder), **places},
                cwd=self.server.folder,
                stdin=subprocess.DEVNULL,
                stdout=said,
                stderr=said,
                pass_fds=(ask, told),
            )
            os.close(ask)
            os.close(told)
            try:
                while count := _word(calls):
                    words = [_word(calls) for _ in range(int(count))]
                    data, status = self._run(phone, words)
                    Path(output.name).write_bytes(_printing(data))
                    statuses.write(b"%d\n" % status)
            finally:
                shell.kill()
                shell.wait()
            said.seek(0)
            # Before Android 7, the shell is a terminal.
            self.wfile.write(said.read().replace(b"\n", b"\r\n" if phone.sdk < 24 else b"\n"))

    def _run(self, phone, words):
        result = phone.run(*words)
        is_service = words[0] == "app_process"
        if is_service or (phone.hang_at and words[: len(phone.hang_at)] == phone.hang_at):
            self.connection.recv(1, socket.MSG_PEEK)  # Until the client hangs up.
            phone.is_serving &= not is_service
            raise Unplugged
        return result

    def _sync(self, phone, _):
        verb, path = self._packet()
        path = path.decode()
        if verb == b"STAT":
            data = phone.files.get(path)
            facts = (0, 0, 0) if data is None else (0o100644, len(data), 1_700_000_000)
            self.wfile.write(b"STAT" + struct.pack("<III", *facts))
        elif verb == b"SEND":
            chunks = []
            while (packet := self._packet())[0] == b"DATA":
                chunks.append(packet[1])
            phone.files[path.rpartition(",")[0]] = b"".join(chunks)
            self.wfile.write(b"OKAY\0\0\0\0")
        else:
            self.wfile.write(b"FAIL\0\0\0\0")

    def _packet(self):
        verb, size = struct.unpack("<4sI", self.rfile.read(8))
        return verb, b"" if verb == b"DONE" else self.rfile.read(size)

    def _http(self, phone, _):
        """uiautomator2's service."""
        size, body = 0, b"pong"
        while line := self.rfile.readline().strip().lower():
            size = int(line.partition(b":")[2]) if line.startswith(b"content-length") else size
        if size:
            result = phone.answer(json.loads(self.rfile.read(size))["method"])
            body = json.dumps({"jsonrpc": "2.0", "id": 1, "result": result}).encode()
        self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))


def _printing(data):
    """Shell commands that print it, since starting a program for that would take longer."""
    quoted = (part.replace(b"'", b"'\\''") for part in data.split(b"\0"))
    return b"printf %s '" + b"'\nprintf '\\000%s' '".join(quoted) + b"'\n"


def _word(stream):
    word = bytearray()
    while (byte := stream.read(1)) not in (b"", b"\0"):
        word += byte
    return word.decode()
