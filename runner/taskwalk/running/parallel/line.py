"""A line between the runner and a worker. Neither end ever blocks on the other."""

import logging
import queue
import subprocess
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from taskwalk.processes import ProcessTree, start_python

log = logging.getLogger(__name__)

HEADER = 8
_SECONDS_TO_LEAVE = 10


class Lost(Exception):
    """The other end is gone. The text finishes "The worker …"."""


class Line:
    def __init__(
        self,
        incoming: Iterable[bytes],
        write: Callable[[bytes], None],
        hang_up: Callable[[bool], None],
    ) -> None:
        self._hang_up = hang_up
        self._inbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._outbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=[incoming], daemon=True).start()
        self._writer = threading.Thread(target=self._write, args=[write], daemon=True)
        self._writer.start()

    def send(self, data: bytes) -> None:
        self._outbox.put(data)

    def receive(self, seconds: float | None) -> bytes | None:
        """None where nothing came in time. Raises `Lost` once all that did come has been read."""
        try:
            data = self._inbox.get(timeout=seconds)
        except queue.Empty:
            return None
        if data is None:
            self._inbox.put(None)
            raise Lost("ended unexpectedly")
        return data

    def close(self, *, at_once: bool = False) -> None:
        self._outbox.put(None)
        self._writer.join(0 if at_once else 1)
        self._hang_up(at_once or self._writer.is_alive())

    def _read(self, incoming: Iterable[bytes]) -> None:
        try:
            for data in incoming:
                self._inbox.put(data)
        except Exception as error:
            log.info("A worker's line broke: %r", error)
        finally:
            self._inbox.put(None)

    def _write(self, write: Callable[[bytes], None]) -> None:
        try:
            while (data := self._outbox.get()) is not None:
                write(data)
        except OSError:
            pass  # The reader has yet to hand on the other end's last words.
        except Exception as error:
            log.info("A worker's line broke: %r", error)
            self._inbox.put(None)


def framed(data: bytes) -> bytes:
    return len(data).to_bytes(HEADER) + data


def over_pipes(reading: IO[bytes], writing: IO[bytes], hang_up: Callable[[bool], None]) -> Line:
    def write(data: bytes) -> None:
        writing.write(framed(data))
        writing.flush()

    return Line(_frames(reading), write, hang_up)


def _frames(stream: IO[bytes]) -> Iterator[bytes]:
    with stream:
        while len(header := stream.read(HEADER)) == HEADER:
            if len(data := stream.read(size := int.from_bytes(header))) < size:
                return
            yield data


def to_new_worker() -> Line:
    """A process on this machine. It ends when its input does, so also when this one is killed."""
    process = start_python("taskwalk.running.parallel.worker:main")
    assert process.stdout and process.stdin
    return over_pipes(
        process.stdout, process.stdin, partial(_end, process, ProcessTree(process.pid))
    )


def _end(process: "subprocess.Popen[bytes]", tree: ProcessTree, at_once: bool) -> None:
    assert process.stdin
    if not at_once:
        with suppress(OSError, subprocess.TimeoutExpired):
            process.stdin.close()
            process.wait(_SECONDS_TO_LEAVE)
    tree.end(0)
    with suppress(OSError):
        process.stdin.close()
    process.wait()
