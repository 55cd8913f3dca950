"""Lets a program that has started a run follow each action, and refuse it."""

from typing import TYPE_CHECKING, Protocol

from taskwalk.ui.actions import ScreenAction
from taskwalk.ui.checks import Running
from taskwalk.ui.snapshot import Node

if TYPE_CHECKING:
    from taskwalk.running.act import Actor
    from taskwalk.running.stages import Stage


class Overseer(Protocol):
    def begin(self, actor: "Actor", stage: "Stage") -> None:
        """An item is about to be taken to its start."""

    def permit(self, action: ScreenAction | Running) -> None:
        """Raises `StepError` to refuse. It is asked as written, and again as completed."""

    def before(self, action: ScreenAction, nodes: tuple[Node, ...]) -> None: ...

    def after(self) -> None:
        """The action that `before` was last told of has been done."""
