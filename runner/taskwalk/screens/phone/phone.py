"""The primitives that Android and iOS each provide. Places are in a screenshot's pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from taskwalk.errors import StepError
from taskwalk.settings import Settings
from taskwalk.ui.snapshot import Box, Node, NodeState

MAY_HAVE_ARRIVED = " It is not known whether the action arrived, so it was not repeated."


class Point(NamedTuple):
    x: int
    y: int


@dataclass(eq=False)
class View:
    """An element as a platform describes it, in the words of `Node`."""

    role: str
    box: Box
    text: str = ""
    """What is drawn on it."""
    name: str = ""
    """What a screen reader hears."""
    value: str | None = None
    placeholder: str = ""
    test_id: str = ""
    looks_like: str = ""
    input_type: str = ""
    level: int = 0
    layer: int = 0
    """Among its siblings, higher is in front. Where they are equal, later is."""
    states: set[NodeState] = field(default_factory=set)
    children: list["View"] = field(default_factory=list)

    def walk(self) -> list["View"]:
        return [self, *(inner for child in self.children for inner in child.walk())]


@dataclass(frozen=True)
class Sight:
    windows: Sequence[View]
    """The one in front is the last."""
    screen: Box
    unit: float = 1
    """Pixels to a dp or a point."""
    keyboard: Box | None = None
    bars: tuple[Box, ...] = ()
    """What lies over the app's content, and takes the touches that are meant for it."""
    address: str = ""
    crash: str = ""
    astray: str = ""


class Apps(Protocol):
    """An empty name means the app that was last opened or installed."""

    def close(self, app: str) -> None: ...

    def install(self, path: str, timeout: float) -> object: ...

    def uninstall(self, app: str) -> None: ...

    def clear(self, app: str) -> None: ...

    def open_address(self, address: str) -> None: ...

    def is_running(self, app: str) -> bool | None: ...

    def running(self) -> Sequence[str]: ...


class Phone(Protocol):
    """Each call is made once, and raises `StepError` unless it is known to have arrived."""

    @property
    def apps(self) -> Apps: ...

    def begin(self, settings: Settings) -> None: ...

    def look(self) -> Sight: ...

    def picture(self) -> bytes | None: ...

    def log(self) -> str: ...

    def tap(self, at: Point, *, twice: bool = False) -> None: ...

    def stroke(self, start: Point, end: Point, seconds: float) -> None:
        """From a point to itself, it is a long press."""

    def drag(self, start: Point, end: Point) -> None:
        """Holds first, to pick the thing up."""

    def press(self, keys: str) -> None: ...

    def hide_keyboard(self) -> None: ...

    def check_text(self, text: str) -> None:
        """Raises where the text can't be typed, before any field has been touched."""

    def erase(self, field: Node) -> None:
        """Empties the field, which has the focus."""

    def write(self, text: str) -> bool:
        """Whether there is reason to think that something took it."""

    def turn_wheel(self, wheel: Box, text: str) -> None:
        """For a node whose input type is `wheel`."""

    def typing_advice(self) -> str:
        """What to do about characters that get lost."""

    def rotate(self, orientation: str) -> None: ...

    def open_app(self, app: str) -> None: ...


def no_app(example: str) -> StepError:
    return StepError(
        f'No app is named. Set "app" in a rules file to {example}, or name one in the step.'
    )
