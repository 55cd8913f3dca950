"""What a run under way consists of, and the way to carry it out in this process."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from taskwalk.running.learning.model_guards import Confirm
from taskwalk.running.project import Project
from taskwalk.running.runs.app_process import App
from taskwalk.running.runs.dispatcher import Dispatcher
from taskwalk.running.runs.event_log import EventLog
from taskwalk.running.runs.lifecycle import Lifecycle, Scope
from taskwalk.running.runs.portions import Portion
from taskwalk.running.stopping import Stop
from taskwalk.screens import Drivers

if TYPE_CHECKING:
    from taskwalk.running.items.equipment import Equipment

Adapt = Callable[["Equipment"], "Equipment"]
"""Changes what the items of a run in this process are run with."""


@dataclass(frozen=True)
class Run:
    portion: Portion
    project: Project
    folder: Path
    built_in: Mapping[str, str]
    dispatcher: Dispatcher
    events: EventLog
    app: App
    stop: Stop
    shard: str

    @property
    def name(self) -> str:
        return f"shard {self.shard}" if self.shard else ""


def run_here(
    run: Run,
    drivers: Drivers,
    confirm: Confirm | None,
    meanwhile: Callable[[], None],
    adapt: Adapt | None = None,
) -> None:
    """`meanwhile` is done while the screens close."""
    # These take a while, as starting a browser does.
    from taskwalk.running.items.equipment import Equipment
    from taskwalk.running.items.local_worker import LocalWorker

    equipment = Equipment.of(
        run.project,
        run.folder,
        built_in=run.built_in,
        drivers=drivers,
        ensure_app=run.app.ensure,
        stop=run.stop,
        emit=run.events.emit,
        confirm=confirm,
    )
    with closing(LocalWorker(adapt(equipment) if adapt else equipment, run.name)) as local:
        lifecycle = Lifecycle(run.dispatcher, local)
        for root in run.portion.plan.roots:
            lifecycle.run(root, Scope())
        Thread(target=meanwhile, name="reports").start()
