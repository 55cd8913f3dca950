"""What a run is asked to do, and what it notes of that for its report and for resuming."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from importlib import metadata
from pathlib import Path

from taskwalk.errors import UsageError
from taskwalk.plan.build import build_plan
from taskwalk.plan.declared import as_value
from taskwalk.plan.model import Plan
from taskwalk.plan.readers.reading import Transcribe
from taskwalk.plan.whole_run import gate_of, narrowing_paths
from taskwalk.results.events import Origin, RunStarted
from taskwalk.results.model import RunInfo, Selection
from taskwalk.results.tally import Tally
from taskwalk.running.learning.model_guards import Confirm
from taskwalk.running.runs import portions, resuming
from taskwalk.running.values import new_unique


@dataclass(frozen=True)
class Request:
    """Which tasks, and with which settings on top of the project's own."""

    paths: Sequence[Path] = ()
    root: Path | None = None
    settings: Mapping[str, object] = field(default_factory=dict)
    tags: Sequence[str] = ()
    keyword: str | None = None
    posted: str = ""

    def plan(
        self, project: Path, environ: Mapping[str, str], transcribe: Transcribe | None = None
    ) -> Plan:
        return build_plan(
            self.paths,
            project=project,
            root=self.root,
            flags=self.settings,
            environ=environ,
            tags=self.tags,
            keyword=self.keyword,
            transcribe=transcribe,
        )


@dataclass(frozen=True)
class RunOptions:
    """How a run is carried out, and which part of it."""

    workers: int | None = None
    devices: Sequence[str] = ()
    """Where there are several: one for each worker."""
    cluster: str | None = None
    shard: tuple[int, int] | None = None
    last_failed: bool = False
    resume: Path | None = None
    fail_fast: bool = False
    log_level: str = "INFO"
    confirm: Confirm | None = None
    """Without it, and with several workers, the run is unattended."""


def as_before(
    start: RunStarted, request: Request, options: RunOptions
) -> tuple[Request, RunOptions]:
    origin, selection = start.origin, start.run.selection
    if selection.posted:
        raise UsageError("That run's steps were posted to the server. Post them again.")
    if options.last_failed:
        raise UsageError("--resume runs what is left, and --last-failed what failed. Choose one.")
    if options.shard and "{}/{}".format(*options.shard) != start.run.shard:
        raise UsageError("That run was not this shard. Leave --shard out when you resume.")
    request = Request(
        request.paths or [Path(path) for path in origin.paths],
        request.root or (Path(origin.root) if origin.root else None),
        resuming.flags_of(origin, request.settings),
        request.tags or selection.tags,
        request.keyword or selection.keyword,
    )
    return request, replace(options, devices=options.devices or origin.devices)


def portion_of(
    plan: Plan, request: Request, options: RunOptions, workspace: Path, earlier: Tally | None
) -> portions.Portion:
    if next(plan.items(), None) is None:
        where = ", ".join(map(str, request.paths)) or "tasks"
        fits = " that fits --tag and -k" if request.tags or request.keyword else ""
        raise UsageError(f'There is no task in {where}{fits}. "taskwalk check" shows what is read.')
    if earlier:
        return resuming.left_of(earlier, plan)
    if options.shard and options.last_failed:
        raise UsageError(
            "--last-failed can't be split with --shard: each machine has a history of its own."
        )
    if options.shard:
        return portions.shard(plan, *options.shard)
    if options.last_failed:
        return portions.last_failed(plan, workspace)
    return portions.Portion(plan, plan)


def info_of(plan: Plan, request: Request, options: RunOptions) -> RunInfo:
    return RunInfo(
        id="",
        started=datetime.now().astimezone().isoformat(timespec="seconds"),
        taskwalk_version=metadata.version("taskwalk"),
        warnings=tuple(f"{one.file}: {one.message}" for one in (*plan.warnings, *plan.passed_over)),
        gate=gate_of(plan),
        selection=Selection(
            paths=narrowing_paths(request.paths, Path.cwd(), request.root),
            tags=tuple(request.tags),
            keyword=request.keyword or "",
            last_failed=options.last_failed,
            posted=request.posted,
        ),
        shard="{}/{}".format(*options.shard) if options.shard else "",
    )


def origin_of(request: Request, options: RunOptions) -> Origin:
    flags = {name: value for name, value in request.settings.items() if value is not None}
    return Origin.model_validate(
        {
            "paths": [path.as_posix() for path in request.paths],
            "root": request.root and request.root.as_posix(),
            "flags": as_value(flags),
            "devices": options.devices,
            "unique": new_unique(),
        }
    )
