"""Serves the app on a port until Ctrl-C, and leaves no job behind."""

import asyncio
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from taskwalk.errors import UsageError
from taskwalk.server.app import create_app
from taskwalk.server.gate import MEGABYTE
from taskwalk.server.service import Service

_SECONDS_FOR_CLIENTS = 3


class Server(uvicorn.Server):
    def __init__(self, service: Service, port: int) -> None:
        """Takes the port at once. With 0, that is any free one."""
        self._service = service
        config = uvicorn.Config(
            create_app(service),
            # Addresses may hold the token or the key, so no request is logged.
            log_level="warning",
            access_log=False,
            use_colors=False,
            server_header=False,
            ws_max_size=MEGABYTE,
            timeout_graceful_shutdown=_SECONDS_FOR_CLIENTS,
        )
        super().__init__(config)
        self.socket = _bound(service.host, port)
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(service.host, service.host)
        host = f"[{host}]" if ":" in host else host
        self.address = f"http://{host}:{self.socket.getsockname()[1]}/"

    def run(self, sockets: list[socket.socket] | None = None) -> None:
        # Windows's default loop closes the listening socket where a client leaves while it is
        # being accepted, and prints a traceback for each connection that a browser resets.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self.serve(sockets))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # While clients are still connected, so that they get their final messages.
        await asyncio.to_thread(self._service.close, lambda: self.force_exit)
        await asyncio.sleep(0.1)
        await super().shutdown(sockets)


def _bound(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=256)
    except (OSError, UnicodeError) as error:
        raise UsageError(
            f"The server can't listen on {host}, port {port}: {error}. Choose another --port."
        ) from None


def listen(service: Service, port: int, ready: Callable[[str], object]) -> None:
    """`ready` is given the server's address."""
    server = Server(service, port)
    # uvicorn sends itself the signal again once it has shut down, which is not to end the process.
    for name in ("SIGTERM", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.default_int_handler)
    # It doesn't know of a terminal that is closed. Under nohup, the server is meant to stay.
    if (hang_up := getattr(signal, "SIGHUP", 0)) and signal.getsignal(hang_up) == signal.SIG_DFL:
        signal.signal(hang_up, lambda *_: setattr(server, "should_exit", True))
    with server.socket, suppress(KeyboardInterrupt):
        ready(server.address)
        server.run([server.socket])
