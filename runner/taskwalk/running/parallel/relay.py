"""Runs inside a Dask worker: starts taskwalk's worker process, and passes its messages on."""

import asyncio
import shutil
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from taskwalk.running.parallel.line import HEADER, Lost, framed, to_new_worker

_LONG_POLL = 2
_LEASE = 20
_PIECE_BYTES = 2_000_000
"""A call has a time limit, so a parcel or a video must not travel in one."""


def pieces(messages: Iterable[bytes]) -> Iterator[bytes]:
    stream = b"".join(map(framed, messages))
    return (stream[at : at + _PIECE_BYTES] for at in range(0, len(stream), _PIECE_BYTES))


class Joiner:
    """Makes messages of `pieces` again."""

    def __init__(self) -> None:
        self._stream = bytearray()

    def add(self, piece: bytes) -> list[bytes]:
        stream, whole = self._stream, []
        stream += piece
        while len(stream) >= (end := HEADER + int.from_bytes(stream[:HEADER])):
            whole.append(bytes(stream[HEADER:end]))
            del stream[:end]
        return whole


class _Relay:
    def __init__(self, within: str) -> None:
        self.home = tempfile.mkdtemp(prefix="taskwalk-", dir=within)
        self.line, self.heard = to_new_worker(), time.monotonic()
        self.poller = ThreadPoolExecutor(1, "taskwalk")
        self.arriving = Joiner()
        self._leaving: Iterator[bytes] = iter(())

    def next_piece(self) -> bytes | None:
        """Empty where the worker has said nothing for a while."""
        self.heard = time.monotonic()
        if piece := next(self._leaving, b""):
            return piece
        found: list[bytes] = []
        try:
            while sum(map(len, found)) < _PIECE_BYTES and (
                data := self.line.receive(0 if found else _LONG_POLL)
            ):
                found.append(data)
        except Lost:
            if not found:
                return None
        self._leaving = pieces(found)
        return next(self._leaving, b"")


_relays: dict[str, _Relay] = {}


def start(key: str, dask_worker: Any) -> str:
    """Gives an empty folder on this machine."""
    relay = _relays[key] = _Relay(dask_worker.local_directory)
    threading.Thread(target=_outlast, args=[key, relay], daemon=True).start()
    return relay.home


def _outlast(key: str, relay: _Relay) -> None:
    """A runner that was killed says no goodbye. It only stops asking."""
    while key in _relays and time.monotonic() < relay.heard + _LEASE:
        time.sleep(0.5)
    _close(key, at_once=False)


def send(key: str, piece: bytes) -> None:
    if relay := _relays.get(key):
        relay.heard = time.monotonic()
        for message in relay.arriving.add(piece):
            relay.line.send(message)


async def receive(key: str) -> bytes | None:
    """None once the worker's process has ended."""
    relay = _relays.get(key)
    return await asyncio.wrap_future(relay.poller.submit(relay.next_piece)) if relay else None


async def close(key: str, at_once: bool) -> None:
    await asyncio.to_thread(_close, key, at_once=at_once)


def _close(key: str, *, at_once: bool) -> None:
    with suppress(KeyError):
        relay = _relays.pop(key)
        relay.line.close(at_once=at_once)
        relay.poller.shutdown(wait=False)
        shutil.rmtree(relay.home, ignore_errors=True)
