"""Lets a program that has started a run follow each action, and refuse it."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, Protocol

from taskwalk.plan.model import Task
from taskwalk.running.act import Actor, BeforeDelivery
from taskwalk.running.aim import Aim
from taskwalk.running.jobs import Start
from taskwalk.running.means import Means
from taskwalk.running.stages import Stage, Stages
from taskwalk.ui.actions import ScreenAction
from taskwalk.ui.checks import Running
from taskwalk.ui.snapshot import Node, Snapshot


class Overseer(Protocol):
    def begin(self, actor: Actor, stage: Stage) -> None:
        """An item is about to be taken to its start."""

    def permit(self, action: ScreenAction | Running) -> None:
        """Raises `StepError` to refuse. It is asked as written, and again as completed."""

    def before(self, action: ScreenAction, nodes: tuple[Node, ...]) -> None: ...

    def after(self) -> None:
        """The action that `before` was last told of has been done."""


def overseen(means: Means, overseer: Overseer) -> Means:
    return replace(means, stages=_Stages(**_parts(means.stages), overseer=overseer))


def _parts(whole: Actor | Stages) -> dict[str, Any]:
    return {one.name: getattr(whole, one.name) for one in fields(whole) if one.init}


@dataclass(frozen=True)
class _Stages(Stages):
    overseer: Overseer = field(kw_only=True)

    def actor(self, task: Task, start: Start, stage: Stage) -> Actor:
        actor = _Actor(**_parts(super().actor(task, start, stage)), overseer=self.overseer)
        self.overseer.begin(actor, stage)
        return actor


@dataclass
class _Actor(Actor):
    overseer: Overseer = field(kw_only=True)
    _is_told: bool = False

    def act(self, action: ScreenAction, aimed_at: BeforeDelivery | None = None) -> tuple[Node, ...]:
        self._is_told = False
        nodes = super().act(action, aimed_at)
        if self._is_told:
            self._is_told = False
            self.overseer.after()
        return nodes

    def ask_about(self, check: Running) -> None:
        self.overseer.permit(check)
        super().ask_about(check)

    def _completed(self, action: ScreenAction) -> ScreenAction:
        self.overseer.permit(action)
        action = super()._completed(action)
        self.overseer.permit(action)
        return action

    def _announce(
        self,
        action: ScreenAction,
        aimed_at: BeforeDelivery | None,
        aimed: Aim,
        snapshot: Snapshot,
        is_first: bool,
    ) -> None:
        super()._announce(action, aimed_at, aimed, snapshot, is_first)
        if aimed.action and not self._is_told:
            self._is_told = True
            self.overseer.before(action, aimed.nodes)
