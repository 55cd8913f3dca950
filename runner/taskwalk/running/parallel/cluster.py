"""Opens lines to workers on the machines of a Dask cluster.

Nothing is submitted as a Dask task, because Dask would silently run it again after losing a worker.
`Client.run` goes to one worker, a single time, and fails if that worker does.
"""

import logging
import re
import ssl
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from importlib import metadata
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from taskwalk.errors import TaskwalkError, UsageError, install_command
from taskwalk.running.parallel import relay
from taskwalk.running.parallel.line import Line, Lost

log = logging.getLogger(__name__)

_ADDRESS = re.compile(r"(?:(?:tcp|tls|wss?)://)?(?:[\w.-]+|\[[\da-fA-F:]+\]):(?P<port>\d{1,5})")
_CONNECT_SECONDS = 10
_SECONDS_FOR_A_WORKER = 20
_CALL_SECONDS = 60
_CLOSE_SECONDS = 15


class Cluster:
    def __init__(self, address: str) -> None:
        found = _ADDRESS.fullmatch(address)
        if not found or not 0 < int(found["port"]) < 65536:
            raise UsageError(
                f'--cluster takes an address such as tcp://HOST:8786, not "{address}".'
            )
        try:
            from distributed import Client
        except ImportError:
            raise UsageError(
                f"--cluster needs Dask. Install it with: {install_command('cluster')}"
            ) from None
        # What goes wrong there is told in the results, without Dask's tracebacks.
        logging.getLogger("distributed").setLevel(logging.CRITICAL + 1)
        self._address = address
        try:
            # A client that never connected would wait in `__del__`, and then print a traceback.
            connect = type("Client", (Client,), {"__del__": lambda self: None})
            self._client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (TypeError, ValueError, ssl.SSLError) as error:
            raise UsageError(f"Dask's configuration doesn't fit {address}: {error}") from None
        except ImportError as error:  # The scheduler has turned this client's versions down.
            raise UsageError(f"The Dask at {address} doesn't fit this one: {error}") from None
        except (OSError, RuntimeError):
            raise TaskwalkError(
                f'No Dask scheduler answers at {address}. Start one with "dask scheduler".'
            ) from None
        self._lines: Counter[str] = Counter()
        self._failed: set[str] = set()
        """Dask goes on listing a machine for five minutes after it has dropped off the network."""
        self._lock = threading.Lock()
        try:
            self.size = self._check()
        except BaseException:
            self.close()
            raise

    def _check(self) -> int:
        if not (workers := self._workers()):
            raise TaskwalkError(
                f'The cluster has no worker. Start one with "dask worker {self._address}".'
            )
        if misfit := self._misfit(workers):
            raise UsageError(misfit)
        return len(workers)

    def _misfit(self, workers: list[str]) -> str:
        """Says which has another taskwalk. Messages are pickled, so the versions must be equal."""
        own = metadata.version("taskwalk")
        ask = partial(self._client.run, metadata.version, workers=workers, on_error="return")
        for worker, version in _patiently(partial(ask, "taskwalk")).items():
            if isinstance(version, OSError):
                self._failed.add(worker)
            elif version != own:
                has = f"taskwalk {version}" if isinstance(version, str) else "no taskwalk"
                return f"The Dask worker at {worker} has {has}. Install taskwalk {own} there."
        return ""

    def _workers(self) -> list[str]:
        deadline = time.monotonic() + _SECONDS_FOR_A_WORKER
        while not (workers := _patiently(self._client.nthreads)) and time.monotonic() < deadline:
            time.sleep(0.2)
        return sorted(workers)

    def open(self) -> tuple[Line, str, str]:
        """On the least busy Dask worker. Also gives an empty folder there, and its host."""
        key = uuid4().hex
        if not (workers := self._workers()):
            raise Lost("has no machine left to run on")
        with self._lock:
            worker = min(workers, key=lambda one: (one in self._failed, self._lines[one]))
            self._lines[worker] += 1

        def call(
            function: Callable[..., Any], *more: object, seconds: float = _CALL_SECONDS
        ) -> Any:
            def run() -> Any:
                return self._client.run(function, key, *more, workers=[worker])[worker]

            try:
                return _patiently(run, seconds)
            except Lost:
                self._failed.add(worker)
                raise

        def incoming() -> Iterator[bytes]:
            messages = relay.Joiner()
            while (piece := call(relay.receive)) is not None:
                yield from messages.add(piece)

        def send(data: bytes) -> None:
            for piece in relay.pieces([data]):
                call(relay.send, piece)

        def hang_up(at_once: bool) -> None:
            with self._lock:
                self._lines[worker] -= 1
            with suppress(Lost):
                call(relay.close, at_once, seconds=3 if at_once else _CLOSE_SECONDS)

        try:
            # It may have joined since the run began.
            if misfit := self._misfit([worker]):
                raise Lost(f"could not start: {misfit.rstrip('.')}")
            home = call(relay.start)
        except Lost:
            with self._lock:
                self._lines[worker] -= 1
                self._failed.add(worker)
            raise
        return Line(incoming(), send, hang_up), home, urlsplit(worker).hostname or worker

    def close(self) -> None:
        with suppress(Lost):
            _patiently(self._client.close, 5)


def _patiently(call: Callable[[], Any], seconds: float = _CALL_SECONDS) -> Any:
    """A machine that has dropped off the network neither answers nor refuses."""
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    if wait([outcome], seconds).done and not outcome.exception():
        return outcome.result()
    log.info("The cluster did not answer: %r", outcome.done() and outcome.exception())
    raise Lost("could not be reached through the cluster")
