"""What a platform's driver provides. It holds no matching and no waiting."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Literal, Protocol

from taskwalk.settings import Settings
from taskwalk.ui.actions import ScreenAction
from taskwalk.ui.snapshot import Node, Snapshot


class NotReady(Exception):
    """The action was not delivered, so it is safe to look again and retry.

    The text finishes a sentence about the control: "is covered by …".
    """


class Unsteady(NotReady):
    """The control is moving, disabled or being drawn anew. Nothing else is in its way."""


@dataclass(frozen=True)
class Limits:
    """What the running task's settings ask of a screen."""

    load_timeout: float
    allows: Callable[[str], bool] | None = None
    """Whether an address may be opened, where not all may."""


def not_allowed(address: str) -> str:
    return f'{address} is not among the allowed sites. Add it to "allow" if it may be opened.'


@dataclass(frozen=True)
class Trouble:
    """Something that went wrong out of sight. It explains a verdict, and decides none alone."""

    kind: Literal["console", "request"]
    text: str


class Exchange(IntEnum):
    """What the app's own code has asked its server since the last action."""

    NOTHING = 0
    SOMETHING = 1
    SAVING = 2
    """A request that changes data is still unanswered."""


class Screen(Protocol):
    """Raises `StepError` where it broke, or where an action's delivery is unknown."""

    limits: Limits

    def snapshot(self) -> Snapshot: ...

    def screenshot(self) -> bytes | None:
        """An image of what is in view, or None while a dialog prevents one."""

    def perform(self, action: ScreenAction, nodes: Sequence[Node] = ()) -> None:
        """Does the action once, on the nodes that its targets were found to be."""

    def reveal(self, node: Node) -> None:
        """Scrolls a node into view for a picture. It does not count as an action."""

    def troubles(self) -> list[Trouble]:
        """Those since it was last asked."""

    def log(self) -> str:
        """What the device or the app has logged since this screen was opened."""

    def exchange(self) -> Exchange: ...

    def await_work(self, seconds: float) -> None:
        """Returns as soon as the last snapshot's pending work has ended, or after that long."""

    def still_for(self) -> float:
        """Seconds since the last action's short timers and streams ended; 0 while any lasts."""

    def start_trace(self) -> None: ...

    def stop_trace(self, path: Path | None) -> None:
        """Without a path, the trace is thrown away."""

    def keep(self) -> object:
        """What `Driver.open` needs for a clean screen with this one's cookies and storage."""

    def close(self) -> None: ...


class Driver(Protocol):
    def warm(self) -> None:
        """Begins what `open` would otherwise have to wait for. `open` reports any problem."""

    def open(self, settings: Settings, kept: object | None, *, more: bool) -> Screen:
        """`more` says that another screen like this will probably be asked for next."""

    def close(self) -> None: ...

    def kill(self) -> None:
        """Ends at once all that the driver started."""
