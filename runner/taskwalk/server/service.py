"""What the routes share: the project, the queue, and who is let in."""

import ipaddress
import os
import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

from fastapi import Depends
from starlette.requests import HTTPConnection

from taskwalk.errors import UsageError
from taskwalk.plan.declared import as_value
from taskwalk.plan.layers import TOKEN, read_environment
from taskwalk.plan.model import Plan
from taskwalk.running.masking import secrets_of
from taskwalk.secrets import Secrets
from taskwalk.server.orders import Order, Place, claims_of, request_of
from taskwalk.server.posted import plan_posted
from taskwalk.server.queue import Queue
from taskwalk.server.sessions import Session

_SHORTEST_TOKEN = 16


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Service:
    def __init__(
        self,
        project: Path,
        workspace: Path,
        *,
        root: Path = Path("tasks"),
        token: str = "",
        host: str = "127.0.0.1",
        names: Sequence[str] = (),
        flags: Mapping[str, object] | None = None,
        log_level: str = "info",
    ) -> None:
        """`names` are further host names by which the server may be called."""
        if not token and not all(map(is_loopback, (host, *names))):
            raise UsageError(
                f"Other machines could reach this server, so it needs a token. Set {TOKEN} in the "
                f"environment or in .env, to something like {secrets.token_urlsafe(24)}"
            )
        is_plain = all("!" <= letter <= "~" for letter in token)
        if token and (len(token) < _SHORTEST_TOKEN or not is_plain):
            raise UsageError(
                f"{TOKEN} needs at least {_SHORTEST_TOKEN} ASCII characters, and no spaces."
            )
        self.project = project.absolute()
        self.workspace, self.root = (
            Path(os.path.normpath(self.project / one)) for one in (workspace, root)
        )
        self.flags = {name: value for name, value in (flags or {}).items() if value is not None}
        self.token, self.host, self.names = token, host, tuple(names)
        self.place = Place.model_validate(
            {
                "project": self.project,
                "workspace": self.workspace,
                "root": self.root,
                "flags": as_value(self.flags),
                "log_level": log_level.upper(),
            }
        )
        self.queue = Queue(self.place)
        self.key = secrets.token_urlsafe(18)
        """Lets a link or a picture, which can't send the token, read the runs' files."""
        self.files = f"/files/{self.key}/"
        self._closing, self._planning = ExitStack(), threading.Lock()

    def environ(self) -> dict[str, str]:
        return read_environment(self.project)

    def plan(self, order: Order) -> Plan:
        # One at a time, so that many large requests don't add up in memory.
        with self._planning:
            return self._plan(order)

    def _plan(self, order: Order) -> Plan:
        if order.kind != "run":
            return plan_posted(order, self.place, self.environ()).plan
        return request_of(order, self.place).plan(self.project, self.environ())

    def secrets_in(self, plan: Plan) -> Secrets:
        found = Secrets(self.environ())
        with suppress(UsageError):  # A run of these tasks will say so.
            secrets_of(plan, found)
        return found

    def start(self, order: Order) -> Session:
        """What is wrong with an order is said now. Its job plans it again when its turn comes."""
        self.queue.refuse_if_full()
        plan = self.plan(order)
        if next(plan.items(), None) is None:
            raise UsageError("There is no task that fits. Correct the paths, tags or keyword.")
        steps = sum(len(task.steps) for task in plan.items() if not task.skip)
        session = Session(order, claims_of(plan), steps, self.files)
        self.queue.add(session)
        return session

    def on_close(self, tidy: Callable[[], object]) -> None:
        self._closing.callback(tidy)

    def close(self, is_impatient: Callable[[], bool] = lambda: False) -> None:
        with self._closing:
            self.queue.close(is_impatient)


async def _service(connection: HTTPConnection) -> Service:
    service: Service = connection.app.state.service
    return service


TheService = Annotated[Service, Depends(_service)]
