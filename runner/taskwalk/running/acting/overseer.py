"""Lets a program that has started a run follow each action, and refuse it."""

from typing import Protocol

from taskwalk.ui.actions import ScreenAction
from taskwalk.ui.checks import Running
from taskwalk.ui.snapshot import Node


class Overseer(Protocol):
    def permit(self, action: ScreenAction | Running) -> None:
        """Raises `StepError` to refuse. It is asked as written, and again as completed."""

    def before(self, action: ScreenAction, nodes: tuple[Node, ...]) -> None: ...

    def after(self) -> None:
        """The action that `before` was last told of has been done."""
