"""Serves the folders that `url` settings name, on loopback, for as long as the run lasts."""

import logging
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from socketserver import TCPServer
from typing import Any, BinaryIO
from urllib.parse import quote, unquote

from taskwalk.errors import StepError
from taskwalk.running.addresses import SCHEME, with_scheme

log = logging.getLogger(__name__)


class _Files(SimpleHTTPRequestHandler):
    # Windows' registry may call scripts plain text, and a browser then refuses them.
    extensions_map = {  # noqa: RUF012
        ".html": "text/html",
        ".js": "text/javascript",
        ".mjs": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg+xml",
    }

    def send_head(self) -> BinaryIO | None:
        if re.search(r"[/\\]\.", unquote(self.path.partition("?")[0])):
            self.send_error(404)
            return None
        return super().send_head()

    def log_message(self, format: str, *args: Any) -> None:
        log.debug(format, *args)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def server_bind(self) -> None:
        """Without looking up its own name, which can take seconds on Windows and macOS."""
        TCPServer.server_bind(self)
        self.server_port = self.server_address[1]

    def handle_error(self, request: object, client_address: object) -> None:
        log.debug("A request to the served folder broke off", exc_info=True)


class Sites:
    def __init__(self) -> None:
        self._servers: dict[Path, _Server] = {}

    def address(self, url: str, base: Path) -> str:
        if SCHEME.match(url):
            return url
        name = re.split(r"[?#]", url)[0]
        path = (base / name).resolve()
        if not path.exists():
            if whole := with_scheme(url):
                return whole
            raise StepError(
                f'The setting url is "{url}", which is neither a web address nor a folder or file '
                f'in "{base.name}".'
            )
        folder, page = (path, "") if path.is_dir() else (path.parent, quote(path.name))
        return f"http://{self.host(folder)}/{page}{url[len(name) :]}"

    def host(self, folder: Path) -> str:
        """With its port. The folder is served from now on."""
        if folder not in self._servers:
            server = _Server(("127.0.0.1", 0), partial(_Files, directory=str(folder)))
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            self._servers[folder] = server
        return f"127.0.0.1:{self._servers[folder].server_port}"

    def hosts(self) -> dict[Path, str]:
        return {folder: self.host(folder) for folder in self._servers}

    def close(self) -> None:
        for server in self._servers.values():
            server.shutdown()
            server.server_close()
