"""Gives each task its screen: a clean one from what the setups left, or its chain's."""

import zlib
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from taskwalk.errors import StepError
from taskwalk.plan.model import Task
from taskwalk.results.events import Listener, Said
from taskwalk.running.acting.act import Actor
from taskwalk.running.acting.overseer import Overseer
from taskwalk.running.addresses import rewritten, site_guard
from taskwalk.running.items.foreground import open_app
from taskwalk.running.items.jobs import Start
from taskwalk.running.items.sites import Sites
from taskwalk.running.values import Values
from taskwalk.running.watching.native_watch import NativeWatch
from taskwalk.running.watching.watch import Clock, Watch
from taskwalk.screens import Drivers
from taskwalk.screens.native.screen import NativeScreen
from taskwalk.screens.sight import with_sight
from taskwalk.secrets import Secrets
from taskwalk.settings import Settings
from taskwalk.ui.actions import Open
from taskwalk.ui.screen import Limits
from taskwalk.ui.snapshot import CONTROLS, DIALOGS, Snapshot


class ItemOverseer(Overseer, Protocol):
    def begin(self, actor: Actor, stage: "Stage") -> None:
        """An item is about to be taken to its start."""


@dataclass
class Stage:
    """A live screen, with the values that have been remembered on it."""

    watch: Watch
    remembered: dict[str, str]
    declaration: int = 0
    is_new: bool = True

    def close(self) -> None:
        self.watch.screen.close()


@dataclass(frozen=True)
class Stages:
    drivers: Drivers
    sites: Sites
    project: Path
    secrets: Secrets
    built_in: Mapping[str, str]
    ensure_app: Callable[[Settings, str], str]
    """As `App.ensure`. The app belongs to the run, and not to a worker."""
    clock: Clock
    emit: Listener
    overseer: ItemOverseer | None = None

    def clean(self, task: Task, start: Start, is_followed: bool) -> Stage:
        settings, values = task.settings, self._values(task, start.remembered)
        if settings.platform != "browser":
            return Stage(self._shared(settings, values), dict(start.remembered))
        filled = {"url": self._base(start, values)}
        if settings.basic_auth:
            filled["basic_auth"] = values.expand(settings.basic_auth)
        if settings.storage_state:
            filled["storage_state"] = str(self.project / values.expand(settings.storage_state))
        screen = self.drivers.of(settings).open(
            settings.model_copy(update=filled), start.kept, more=is_followed
        )
        screen = with_sight(screen, settings, self.secrets)
        return Stage(Watch(screen, self.clock), dict(start.remembered))

    def _shared(self, settings: Settings, values: Values) -> NativeWatch:
        """A desktop or a phone has no clean start."""
        app = settings.app and values.expand(settings.app)
        device = settings.device and values.expand(settings.device)
        settings = settings.model_copy(update={"app": app, "device": device})
        screen = self.drivers.of(settings).open(settings, None, more=False)
        screen = with_sight(screen, settings, self.secrets)
        assert isinstance(screen, NativeScreen)
        return NativeWatch(screen, self.clock)

    def fits(self, task: Task, stage: Stage) -> bool:
        """A chain may lead from one platform to another."""
        watch = stage.watch
        was = watch.screen.settings.platform if isinstance(watch, NativeWatch) else "browser"
        return task.settings.platform == was

    def actor(self, task: Task, start: Start, stage: Stage) -> Actor:
        settings, values = task.settings, self._values(task, stage.remembered)
        is_native = isinstance(stage.watch, NativeWatch)
        # There, the `url` of a folder above serves only to start the app's server.
        base = self._base(start, values) if settings.start or not is_native else ""
        if settings.start and (remark := self.ensure_app(settings, base)):
            self.emit(Said(id=task.id, text=remark))
        stage.watch.screen.limits = Limits(settings.load_timeout, site_guard(settings.allow, base))
        app = values.expand(settings.app or "") if is_native else ""
        actor = Actor(stage.watch, task, base, self.project, self.secrets, app)
        if overseer := self.overseer:
            actor.overseer = overseer
            overseer.begin(actor, stage)
        return actor

    def _values(self, task: Task, remembered: dict[str, str]) -> Values:
        return Values(task, self.secrets, self.built_in, remembered)

    def _base(self, start: Start, values: Values) -> str:
        if not start.opening:
            return ""
        url = rewritten(values.expand(start.opening.url), values.task.settings.rewrite_urls)
        return self.sites.address(url, start.opening.base)

    def close(self, *, at_once: bool) -> None:
        with closing(self.sites):
            self.drivers.close(at_once=at_once)


def go_to_start(actor: Actor, start: Start, stage: Stage) -> bool:
    """Whether that start lacks something of the screen that the setup left."""
    if isinstance(stage.watch, NativeWatch):
        goes_on, stage.is_new = not stage.is_new, False
        open_app(actor, start, stage.watch, goes_on=goes_on)
        return False
    address = (start.address or actor.base) if stage.is_new else ""
    if not stage.is_new and start.declaration != stage.declaration:
        address = actor.base
    was_new, stage.is_new, stage.declaration = stage.is_new, False, start.declaration
    if not address or address == "about:blank":
        return False
    actor.act(Open(address))
    patience = actor.patience
    loading = replace(patience, timeout=actor.task.settings.load_timeout)
    actor.watch.settle(loading, lambda snapshot: not snapshot.loading)
    snapshot = actor.watch.settle(patience)
    actor.watch.forget()
    return bool(was_new and start.outline and start.outline - _outline(snapshot))


def after_setup(task: Task, start: Start, stage: Stage) -> Start:
    """Raises `StepError` where the screen has broken."""
    if isinstance(watch := stage.watch, NativeWatch):
        opened = watch.screen.last_opened
        app = (opened, task.settings.platform, task.settings.app) if opened else None
        return replace(start, remembered=dict(stage.remembered), app=app)
    left = stage.watch.look()
    if left.loading:
        raise StepError("The setup's last page never finished loading.")
    return replace(
        start,
        address=left.address,
        kept=stage.watch.screen.keep(),
        remembered=dict(stage.remembered),
        outline=_outline(left),
    )


def _outline(snapshot: Snapshot) -> frozenset[int]:
    """Checksums, since it travels between workers and a field may hold a secret."""
    facts = (
        (node.role, node.name or node.caption, node.value, "checked" in node.states)
        for node in snapshot.nodes
        if node.role in CONTROLS | DIALOGS | {"heading", "listitem", "row"}
    )
    return frozenset(zlib.crc32(ascii(one).encode()) for one in facts)
