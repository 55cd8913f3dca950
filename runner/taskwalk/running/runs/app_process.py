"""Starts the app under test by the `start` setting, and ends it with the run."""

import logging
import ssl
import subprocess
import threading
import time
from collections import deque
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import IO
from urllib.parse import urlsplit

from taskwalk.errors import StepError
from taskwalk.processes import APART, ProcessTree, Watchdog
from taskwalk.settings import Settings

log = logging.getLogger(__name__)

_POLL = 0.05
_GRACE = 5
_LAST_LINES = 5


class App:
    def __init__(self, project: Path) -> None:
        self._project = project
        self._process: subprocess.Popen[str] | None = None
        self._listener: threading.Thread | None = None
        self._said: deque[str] = deque(maxlen=_LAST_LINES)
        self._watchdog: Watchdog | None = None
        self._lock = threading.Lock()
        self._is_closing = False
        self._problems: dict[str, str] = {}
        """By site: why it never answered, or nothing where it did."""

    def ensure(self, settings: Settings, url: str) -> str:
        """Waits until the app answers at `url`. Gives what the user should be told, if anything."""
        if not url.startswith("http"):
            raise StepError('The setting start needs "url", the web address that the app serves.')
        with self._lock:
            if self._is_closing:
                raise StepError("The run has ended.")
            return self._ensure(settings, url)

    def _ensure(self, settings: Settings, url: str) -> str:
        site, remark = urlsplit(url).netloc, ""
        if site not in self._problems:
            if self._process is None and _answers(url):
                remark = f'Something already answers at {url}, so "start" was not run for it.'
                self._problems[site] = ""
            else:
                self._process = self._process or self._start(settings.start or "")
                self._problems[site] = self._wait(self._process, url, settings.start_timeout)
        if problem := self._problems[site]:
            raise StepError(problem)
        return remark

    def _start(self, command: str) -> "subprocess.Popen[str]":
        log.info("Starting the app: %s", command)
        self._watchdog = Watchdog()
        # Apart from the terminal, it outlives a Ctrl-C for as long as the teardowns need it.
        process = subprocess.Popen(
            command,
            shell=True,
            cwd=self._project,
            stdin=subprocess.PIPE,  # Some development servers quit when their input ends.
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            **APART,
        )
        self._watchdog.watch(process.pid)
        self._tree = ProcessTree(process.pid)
        self._listener = threading.Thread(target=self._listen, args=[process.stdout], daemon=True)
        self._listener.start()
        return process

    def _listen(self, output: IO[str]) -> None:
        with output:
            for line in filter(None, map(str.strip, output)):
                log.info("The app says: %s", line)
                self._said.append(line)

    def _wait(self, process: "subprocess.Popen[str]", url: str, seconds: float) -> str:
        deadline = time.monotonic() + seconds
        while not _answers(url):
            # One that ends well may have left the app running, as "docker compose up -d" does.
            if status := process.poll():
                assert self._listener
                self._listener.join(1)
                return f'The "start" command ended with status {status}. {self._last_words()}'
            if time.monotonic() > deadline or self._is_closing:
                return (
                    f'Nothing answered at {url} within {seconds:g} seconds of the "start" command. '
                    f'Correct "url", or raise "start_timeout". {self._last_words()}'
                )
            time.sleep(_POLL)
        return ""

    def _last_words(self) -> str:
        lines = list(self._said)
        return f"Its last output: {' / '.join(lines)}" if lines else "It printed nothing."

    def close(self, *, at_once: bool) -> None:
        self._is_closing = True
        if self._process is None or self._watchdog is None:
            return
        self._tree.end(0 if at_once else _GRACE)
        self._watchdog.dismiss()
        assert self._process.stdin
        self._process.stdin.close()
        self._process.wait()


def _answers(url: str) -> bool:
    parts = urlsplit(url)
    host = parts.netloc.rpartition("@")[2]
    # Whether its certificate is good is for the browser to say. Nothing secret is sent here.
    unchecked = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    unchecked.check_hostname, unchecked.verify_mode = False, ssl.CERT_NONE
    try:
        connection = (
            HTTPSConnection(host, timeout=10, context=unchecked)
            if parts.scheme == "https"
            else HTTPConnection(host, timeout=10)
        )
        with closing(connection):
            connection.request("HEAD", "/")
            return connection.getresponse().status not in (502, 503, 504)
    except (OSError, HTTPException, ValueError):
        return False
