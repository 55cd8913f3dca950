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
from taskwalk.running.runs.course import Course
from taskwalk.running.runs.lifecycle import Lifecycle, Scope
from taskwalk.running.runs.minutes import Minutes
from taskwalk.running.runs.portions import Portion
from taskwalk.running.stopping import Stop
from taskwalk.screens import Drivers

if TYPE_CHECKING:
    from taskwalk.running.items.means import Means

Fit = Callable[["Means"], "Means"]
"""Changes what the items of a run in this process are run with."""


@dataclass(frozen=True)
class Run:
    portion: Portion
    project: Project
    folder: Path
    built_in: Mapping[str, str]
    course: Course
    minutes: Minutes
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
    fit: "Fit | None" = None,
) -> None:
    """`meanwhile` is done while the screens close."""
    # These take a while, as starting a browser does.
    from taskwalk.running.items.bench import Bench
    from taskwalk.running.items.means import Means

    means = Means.of(
        run.project,
        run.folder,
        built_in=run.built_in,
        drivers=drivers,
        ensure_app=run.app.ensure,
        stop=run.stop,
        emit=run.minutes.emit,
        confirm=confirm,
    )
    with closing(Bench(fit(means) if fit else means, run.name)) as bench:
        lifecycle = Lifecycle(run.course, bench)
        for root in run.portion.plan.roots:
            lifecycle.run(root, Scope())
        Thread(target=meanwhile, name="reports").start()
