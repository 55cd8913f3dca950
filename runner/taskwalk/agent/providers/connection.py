"""Makes one call to a model: within its deadline, with backoff, and on the run's account."""

import json
import random
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from taskwalk.agent.providers import Endpoint
from taskwalk.agent.providers.content import Json
from taskwalk.agent.providers.failures import (
    LASTING,
    Failure,
    Kind,
    explain,
    from_body,
    from_exception,
)
from taskwalk.agent.providers.prices import Tokens
from taskwalk.errors import StepError
from taskwalk.settings import Settings

PAUSES = (0.5, 1.0, 2.0, 4.0, 8.0)
"""Seconds before each further try. Only a rate limit is tried more often, until the deadline."""
_IMAGE_TOKENS = 1400

T = TypeVar("T")


class Account(Protocol):
    """What a run keeps about one model, across conversations."""

    def why_not(self) -> str: ...
    def sees_images(self) -> bool: ...
    def takes_no_images(self) -> None: ...
    def stop(self, kind: Kind) -> None: ...
    def spend(self, tokens: Tokens, *, estimated: bool) -> None: ...


@dataclass(frozen=True)
class Attempt:
    """One request, on a thread of its own."""

    timeout: float
    abandoned: threading.Event = field(default_factory=threading.Event)

    def until_abandoned(self, pieces: Iterable[T]) -> Iterator[T]:
        """Lets go of a reply that nobody waits for any more, so that the service stops too."""
        for piece in pieces:
            if self.abandoned.is_set():
                raise Failure("unreachable")
            yield piece

    def read(self, pieces: Iterable[bytes]) -> Json:
        # As plain JSON: the SDKs' types promise a shape that they don't check.
        data = json.loads(b"".join(self.until_abandoned(pieces)))
        if not isinstance(data, dict):
            raise Failure("invalid")
        if data.get("error"):
            raise from_body(data)
        return data


Post = Callable[[Json, Attempt], Json]


@dataclass(frozen=True)
class Connection:
    endpoint: Endpoint
    settings: Settings
    account: Account

    def deadline(self) -> float:
        return time.monotonic() + self.settings.request_timeout

    def call(
        self,
        request: Json,
        post: Post,
        count: Callable[[Json], Tokens],
        *,
        without_images: Json | None = None,
        deadline: float | None = None,
    ) -> Json:
        """`without_images` is the request to fall back on, if the server objects to images."""
        if reason := self.account.why_not():
            raise StepError(f"The model can't be called: {reason}.")
        deadline = deadline or self.deadline()
        tries = 0
        while True:
            try:
                data = self._attempt(request, post, deadline)
                break
            except Failure as failure:
                if without_images and request is not without_images and failure.is_about_images:
                    request = without_images
                    continue
                if failure.kind == "invalid":
                    self.account.spend(Tokens(), estimated=False)
                time.sleep(self._pause(failure, tries, deadline))
                tries += 1
        if request is without_images:
            self.account.takes_no_images()
        if (tokens := count(data)).input:
            self.account.spend(tokens, estimated=False)
        else:
            self.account.spend(Tokens(_estimate(request), _estimate(data)), estimated=True)
        return data

    def error(self, kind: Kind, words: str = "") -> StepError:
        return explain(Failure(kind, words), self.endpoint)

    def _pause(self, failure: Failure, tries: int, deadline: float) -> float:
        """How long to wait before the next try. Raises where there is to be none."""
        more = ""
        if failure.kind in LASTING:
            self.account.stop(failure.kind)
            more = "It is not called again in this run."
        elif failure.may_pass and (failure.kind == "rate" or tries < len(PAUSES)):
            # Uneven, so that runs which were limited together don't come back together.
            pause = PAUSES[min(tries, len(PAUSES) - 1)] * random.uniform(0.75, 1)
            pause = max(pause, failure.retry_after or 0)
            if time.monotonic() + pause < deadline:
                return pause
            if pause == failure.retry_after:
                more = (
                    f"It asks for a wait of {pause:,.0f} seconds, and request_timeout is "
                    f"{self.settings.request_timeout:g}."
                )
        raise explain(failure, self.endpoint, more) from None

    def _attempt(self, request: Json, post: Post, deadline: float) -> Json:
        # An SDK's timeout starts again with every byte, so the clock is watched from outside.
        attempt = Attempt(timeout=max(deadline - time.monotonic(), 0) + 1)
        outcome: Future[Json] = Future()

        def work() -> None:
            try:
                outcome.set_result(post(request, attempt))
            except Exception as error:
                outcome.set_exception(from_exception(error) or error)

        try:
            threading.Thread(target=work, name="model call", daemon=True).start()
            while (left := deadline - time.monotonic()) > 0:
                # In slices, because on Windows a signal does not end a wait.
                if wait([outcome], timeout=min(left, 0.2)).done:
                    return outcome.result()
        finally:
            attempt.abandoned.set()
        raise StepError(
            f"The model {self.endpoint} did not answer within {self.settings.request_timeout:g} "
            "seconds. Try later, or raise request_timeout."
        )


def _estimate(value: object) -> int:
    """Tokens, roughly, so that a budget also binds a server that counts none."""
    if isinstance(value, dict):
        if value.get("type") in ("image", "image_url", "input_image", "computer_screenshot"):
            return _IMAGE_TOKENS
        value = list(value.values())
    return sum(map(_estimate, value)) if isinstance(value, list) else len(str(value)) // 4 + 1
