"""Decides how many workers a run gets and where they stand, and sets them to work."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from taskwalk.errors import TaskwalkError, UsageError
from taskwalk.plan.model import Plan
from taskwalk.running.masking import secrets_of
from taskwalk.running.parallel import units
from taskwalk.running.parallel.cluster import Cluster
from taskwalk.running.parallel.crew import run_crew
from taskwalk.running.parallel.line import Line, Lost, to_new_worker
from taskwalk.running.parallel.messages import Briefing, Parcel, encode
from taskwalk.running.parallel.parcel import pack
from taskwalk.running.parallel.remote_worker import Post, RemoteWorker
from taskwalk.running.parallel.seats import Seats
from taskwalk.running.runs.resuming import without_password
from taskwalk.running.runs.runner import Run
from taskwalk.secrets import REFERENCE, Secrets

log = logging.getLogger(__name__)


class WorkerPool:
    """Made before the run starts, so that a cluster which is not there is said at once."""

    def __init__(
        self,
        plan: Plan,
        project: Path,
        timings: Mapping[str, float],
        *,
        workers: int | None,
        devices: Sequence[str],
        cluster: str | None,
    ) -> None:
        self._seats = seats = Seats(plan, devices)
        if workers and workers < seats.wanted:
            raise UsageError(
                f"Each --device needs a worker of its own, and --workers is {workers}. "
                f"Leave --workers out, or make it at least {seats.wanted}."
            )
        self._top = units.cut(plan, timings, seats)
        self._parcel: Parcel | None = None
        self._base: Path | None = None
        if cluster is not None:
            _refuse_plain_passwords(plan, cluster)
            self._parcel, self._base = pack(plan, project)
        try:
            self._cluster = Cluster(cluster) if cluster is not None else None
        except Lost:
            raise TaskwalkError(f"The Dask scheduler at {cluster} stopped answering.") from None
        wanted = workers or max(seats.wanted, self._cluster.size if self._cluster else 1)
        limits = [unit.limit or wanted for unit in self._top.all_units()]
        self._count = min(wanted, len(limits), max(limits, default=0))
        self.warnings = (*units.hints(self._top), *seats.hints(plan, wanted))

    def run(self, run: Run) -> None:
        wishes, first = _Wishes(), run.portion.first_settings
        secrets_of(run.portion.whole, wishes)
        briefing = Briefing(
            home=str(run.project.folder),
            folder=str(run.folder),
            built_in=run.built_in,
            secret_names=frozenset(wishes.names),
            masks=frozenset(wishes.masks),
            # A phone's driver, warmed by every worker, would start its emulator several times.
            warm=first if first and first.platform == "browser" else None,
            log_level=log.getEffectiveLevel(),
            parcel=self._parcel,
        )
        posts = (self._post(number, run.name, briefing) for number in range(self._count))
        run_crew(self._top, run.dispatcher, [partial(_hired, post, run) for post in posts])

    def _post(self, number: int, within: str, briefing: Briefing) -> Post:
        devices = self._seats.devices_of(number)
        name = ", ".join(filter(None, (within, f"worker {number + 1}")))
        name += f" ({', '.join(dict.fromkeys(devices.values()))})" if devices else ""

        def connect() -> Line:
            if self._cluster:
                line, home, host = self._cluster.open()
                log.info("%s is on %s", name, host)
            else:
                line, home = to_new_worker(), briefing.home
            line.send(encode(replace(briefing, home=home)))
            return line

        return Post(name, devices, connect, self._base)

    def close(self) -> None:
        if self._cluster:
            self._cluster.close()


def _refuse_plain_passwords(plan: Plan, address: str) -> None:
    """Settings travel, and so do the rules files that hold them."""
    if address.startswith(("tls://", "wss://")):
        return
    for task in plan.items():
        settings, url = task.settings, task.settings.url or ""
        held = {
            "url": without_password(url) != url,
            "basic_auth": _is_spelled_out((settings.basic_auth or "").partition(":")[2]),
            "mask": any(map(_is_spelled_out, settings.mask)),
        }
        if name := next((name for name, is_held in held.items() if is_held), None):
            raise UsageError(
                f'The setting "{name}" of {task.id} holds a secret as plain text, which would '
                "reach the cluster unencrypted. Write ${secret:NAME} in its place and set NAME "
                "on each worker, or use a tls:// address."
            )


def _is_spelled_out(value: str) -> bool:
    return bool(REFERENCE.sub("", value).strip())


@contextmanager
def _hired(post: Post, run: Run) -> Iterator[RemoteWorker]:
    with closing(RemoteWorker(post, run)) as remote:
        remote.prepare()
        yield remote


class _Wishes(Secrets):
    """Notes what a plan asks to have masked, and reads no environment."""

    def __init__(self) -> None:
        super().__init__({})
        self.names: set[str] = set()
        self.masks: set[str] = set()

    def add_named(self, names: Iterable[str]) -> None:
        self.names.update(names)

    def add(self, values: Iterable[str]) -> None:
        self.masks.update(values)
