"""Gives each task its screen: a clean one from what the setups left, or its chain's."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.language import variables
from taskwalk.plan.model import Opening, Task
from taskwalk.running.act import Actor
from taskwalk.running.addresses import rewritten, site_guard
from taskwalk.running.sites import Sites
from taskwalk.running.watch import Clock, Watch
from taskwalk.secrets import Secrets
from taskwalk.settings import Settings
from taskwalk.ui.actions import Open
from taskwalk.ui.screen import Driver, Limits
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, Snapshot


@dataclass(frozen=True)
class Start:
    """What the rules and setups above a task have left for it."""

    opening: Opening | None = None
    address: str = ""
    """Where the setups ended. Empty where `opening` is to be opened instead."""
    kept: object | None = None
    remembered: dict[str, str] = field(default_factory=dict)
    left: Snapshot | None = None

    def entering(self, opening: Opening | None) -> "Start":
        return replace(self, opening=opening, address="", left=None) if opening else self


@dataclass
class Stage:
    """A live screen, with the values that have been remembered on it."""

    watch: Watch
    remembered: dict[str, str]
    opening: Opening | None = None
    is_new: bool = True

    def close(self) -> None:
        self.watch.screen.close()


class Stages:
    def __init__(
        self, new_driver: Callable[[Settings], Driver], project: Path, secrets: Secrets
    ) -> None:
        self._new_driver, self._project, self._secrets = new_driver, project, secrets
        self._drivers: dict[object, Driver] = {}
        self._sites = Sites()

    def clean(self, task: Task, start: Start) -> Stage:
        settings = task.settings
        key = settings.platform, settings.headed, settings.browser_path
        if key not in self._drivers:
            self._drivers[key] = self._new_driver(settings)
        screen = self._drivers[key].open(start.kept, Limits(settings.load_timeout))
        return Stage(Watch(screen, Clock()), dict(start.remembered))

    def actor(self, task: Task, start: Start, stage: Stage) -> Actor:
        settings, base = task.settings, ""
        if start.opening:
            known = variables.merge(settings.vars, task.data, stage.remembered)
            url = variables.expand(start.opening.url, known, self._secrets.get)
            base = self._sites.address(rewritten(url, settings.rewrite_urls), start.opening.base)
        stage.watch.screen.limits = Limits(settings.load_timeout, site_guard(settings.allow, base))
        return Actor(stage.watch, task, base, self._project, self._secrets)

    def close(self, *, at_once: bool) -> None:
        for driver in self._drivers.values():
            if at_once:
                driver.kill()
            driver.close()
        self._sites.close()


def go_to_start(actor: Actor, start: Start, stage: Stage) -> bool:
    """Whether that start lacks something of the screen that the setup left."""
    address = (start.address or actor.base) if stage.is_new else ""
    if not stage.is_new and start.opening is not stage.opening:
        address = actor.base
    was_new, stage.is_new, stage.opening = stage.is_new, False, start.opening
    if not address or address == "about:blank":
        return False
    actor.act(Open(address))
    patience = actor.patience
    loading = replace(patience, timeout=actor.task.settings.load_timeout)
    actor.watch.settle(loading, lambda snapshot: not snapshot.loading)
    snapshot = actor.watch.settle(patience)
    actor.watch.forget()
    return bool(was_new and start.left and _outline(start.left) - _outline(snapshot))


def after_setup(start: Start, stage: Stage) -> Start:
    """Raises `StepError` where the screen has broken."""
    left = stage.watch.look()
    if left.loading:
        raise StepError("The setup's last page never finished loading.")
    return Start(
        start.opening, left.address, stage.watch.screen.keep(), dict(stage.remembered), left
    )


def _outline(snapshot: Snapshot) -> set[tuple[str, str, str | None, bool]]:
    return {
        (node.role, node.name or node.caption, node.value, "checked" in node.states)
        for node in snapshot.nodes
        if node.role in CONTROLS | DIALOGS | {"heading", "listitem", "row"}
    }
