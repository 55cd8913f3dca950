"""What a desktop's or a phone's driver offers to the runner, `devices` and `doctor`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar

from taskwalk.screens.native.screen import NativeScreen
from taskwalk.settings import Settings


@dataclass(frozen=True)
class Device:
    id: str
    """What `--device` takes."""
    name: str = ""
    state: str = "ready"
    """Or a word for why it can't be used as it is: `unauthorised`, `offline`, `stopped`…"""
    advice: str = ""
    """What to do about that state."""


class NativeDriver(ABC):
    APART: ClassVar[tuple[str, ...]] = ("device",)
    """The settings that say which screen is meant. Tasks that agree in them share a driver."""

    def __init__(self, settings: Settings, environ: Mapping[str, str]) -> None:
        """It starts nothing. `environ` has the variables of the `.env` files too."""
        self.settings, self.environ = settings, environ

    @abstractmethod
    def devices(self) -> list[Device]:
        """It starts nothing. Raises `TaskwalkError` where the list can't be had."""

    @abstractmethod
    def diagnose(self, install: Callable[[str], None] | None = None) -> str:
        """Says what works, or raises `TaskwalkError` with the fix.

        With `install`, it may get what is missing, and tells that function what it does.
        """

    @classmethod
    def is_private(cls, settings: Settings) -> bool:
        """Whether each worker's driver makes a screen of its own, such as a virtual display."""
        return False

    def warm(self) -> None:
        return

    @abstractmethod
    def open(self, settings: Settings, kept: object | None, *, more: bool) -> NativeScreen:
        """The device as the last task left it. One that was lost is looked for again."""

    @abstractmethod
    def close(self) -> None:
        """Ends what the driver started, and puts back what it changed."""

    def kill(self) -> None:
        return
