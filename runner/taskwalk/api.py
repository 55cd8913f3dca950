"""Wires planning, running and reporting together. Only `run` is public, as `taskwalk.run`."""

import logging
import os
import signal
import time
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext, suppress
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from taskwalk.agent.models import Models
from taskwalk.errors import TaskwalkError, UsageError
from taskwalk.plan.layers import project_settings, read_environment
from taskwalk.plan.model import Plan
from taskwalk.plan.whole_run import runs_to_keep
from taskwalk.results.attempts import without_lost_files
from taskwalk.results.events import Listener, RunFinished
from taskwalk.results.folder import JOURNAL, LOG, RESULTS, find_run, new_run_folder
from taskwalk.results.journal import Journal, read_journal
from taskwalk.results.model import RunResult, RunVerdict, Usage
from taskwalk.results.pruning import prune
from taskwalk.running.masking import secrets_of
from taskwalk.running.project import Project
from taskwalk.running.runs.app_process import App
from taskwalk.running.runs.dispatcher import Dispatcher
from taskwalk.running.runs.event_log import EventLog
from taskwalk.running.runs.logs import logging_to
from taskwalk.running.runs.request import (
    Request,
    RunOptions,
    as_before,
    info_of,
    origin_of,
    portion_of,
)
from taskwalk.running.runs.resuming import fit_to_store, outdated
from taskwalk.running.runs.runner import Adapt, Run, run_here
from taskwalk.running.runs.scans import Transcriber
from taskwalk.running.stopping import Aborted, Stop
from taskwalk.running.values import built_in
from taskwalk.screens import Drivers
from taskwalk.secrets import Secrets
from taskwalk.translation import ENGLISH, speaking

if TYPE_CHECKING:
    from taskwalk.running.parallel.pool import WorkerPool

log = logging.getLogger(__name__)

_MOST_WORKERS = 256


def run(
    *paths: str | os.PathLike[str],
    workspace: str | os.PathLike[str] = "agent_workspace",
    settings: Mapping[str, object] | None = None,
    tags: str | Sequence[str] = (),
    keyword: str | None = None,
    workers: int = 1,
) -> RunResult:
    """Runs tasks as the command does, and prints nothing. The project is the working directory.

    `settings` count as flags do. The run's folder is `workspace / result.run.id`. Wrong paths or
    settings, or no task to run, raise `TaskwalkError`. Ctrl-C or another signal goes on to the
    program's own handler, once the teardowns have run and the reports are written.
    """
    if not isinstance(workers, int) or not 1 <= workers <= _MOST_WORKERS:
        raise UsageError(f"workers is a whole number from 1 to {_MOST_WORKERS}, not {workers!r}.")
    tags, stop = (tags,) if isinstance(tags, str) else tuple(tags), Stop()
    request = Request([Path(path) for path in paths], None, settings or {}, tags, keyword)
    try:
        with in_projects_language(request.settings):
            return run_request(request, Path(workspace), RunOptions(workers), stop=stop)[0]
    finally:
        if stop.received:
            signal.raise_signal(stop.received)


def in_projects_language(flags: Mapping[str, object]) -> AbstractContextManager[None]:
    """For a run that has no command line to choose the language of its reports."""
    name = project_settings(Path.cwd(), flags, read_environment(Path.cwd())).lang
    return speaking(name) if name else nullcontext()


def plan_for(
    request: Request, *, may_spend: bool = False, models: Models | None = None
) -> tuple[Plan, Project]:
    """With `may_spend`, a scanned PDF that has no transcription yet goes to the model."""
    project = Path.cwd()
    environ = read_environment(project)
    models = models or Models(environ)
    transcriber = Transcriber(project, models, may_spend)
    plan = request.plan(project, environ, transcriber)
    # A misspelt provider is wrong usage, and is said before anything runs.
    for settings in {task.settings.model: task.settings for task in plan.items()}.values():
        models.named(settings)
    secrets = secrets_of(plan, Secrets(environ))
    return plan, Project(project, secrets, models, sum(transcriber.spent, Usage()))


def run_request(
    request: Request,
    workspace: Path,
    options: RunOptions,
    listeners: Sequence[Listener] = (),
    *,
    planned: tuple[Plan, Project] | None = None,
    adapt: Adapt | None = None,
    stop: Stop | None = None,
) -> tuple[RunResult, Path]:
    """`planned` is for a caller that has made the plan itself."""
    with ExitStack() as stack:
        folder = journal = earlier = None
        if options.resume:
            folder = find_run(options.resume, workspace).absolute()
            read_journal(folder / JOURNAL)  # Nothing is written into a folder that is no run's.
            journal = stack.enter_context(closing(Journal(folder / JOURNAL)))
            earlier = read_journal(folder / JOURNAL)
            request, options = as_before(earlier.start, request, options)
        plan, project = planned or plan_for(request, may_spend=True)
        if earlier:
            spent = earlier.result().usage
            project.models.spend(spent.input_tokens + spent.output_tokens, spent.cost_usd or 0)
        portion, keep = portion_of(plan, request, options, workspace, earlier), runs_to_keep(plan)
        info = info_of(plan, request, options)
        if pool := _pool(portion.plan, project, options, workspace):
            stack.callback(pool.close)
            info = info.model_copy(update={"warnings": info.warnings + pool.warnings})
        now = datetime.fromisoformat(info.started)
        folder = folder or new_run_folder(workspace, now).absolute()
        journal = journal or stack.enter_context(closing(Journal(folder / JOURNAL)))
        stop = stop or Stop()
        stack.enter_context(stop.listening())
        stack.enter_context(logging_to(folder / LOG, project.secrets, options.log_level))
        drivers = stack.enter_context(closing(Drivers(read_environment(project.folder))))
        if not pool and (first := portion.first_settings):
            drivers.warm(first)
        # This takes a while, as starting a browser does.
        from taskwalk.running.runs.first_event import first_event

        began, info = time.monotonic(), info.model_copy(update={"id": folder.name})
        origin = fit_to_store(origin_of(request, options))
        start = first_event(info, origin, portion, project, earlier)
        if earlier:
            edited = {"outdated": outdated(earlier, portion, project.secrets)}
            start = start.model_copy(update={"run": start.run.model_copy(update=edited)})
        events = EventLog(start, earlier, journal, listeners, project.secrets)
        values, app = built_in(date.today(), start.origin.unique), App(project.folder)
        dispatcher = Dispatcher(
            portion, start.items, events, stop, fail_fast=options.fail_fast, built_in=values
        )
        run = Run(portion, project, folder, values, dispatcher, events, app, stop, start.run.shard)
        try:
            with suppress(Aborted):
                if pool:
                    pool.run(run)
                else:
                    run_here(run, drivers, options.confirm, _prepare_reports, adapt)
        finally:
            app.close(at_once=stop.signals > 1)
        return _conclude(run, time.monotonic() - began, keep, is_resumed=bool(earlier)), folder


def _prepare_reports() -> None:
    from taskwalk.reports.write import warm_up

    warm_up()


def _conclude(run: Run, seconds: float, keep: int | None, *, is_resumed: bool) -> RunResult:
    run.events.emit(RunFinished(seconds=round(seconds, 3), interrupted=run.stop.signals > 0))
    result = run.events.tally.result()
    result = without_lost_files(result, run.folder) if is_resumed else result
    if problem := run.events.problem:
        with suppress(TaskwalkError):
            publish(result, run.folder)
        raise TaskwalkError(
            f"{problem} The run was stopped. Put that right, then run: "
            f'taskwalk run --resume "{run.folder}"'
        )
    result = publish(result, run.folder)
    for problem in prune(run.folder, keep):
        log.warning("%s", problem)
    return result


def _pool(
    plan: Plan, project: Project, options: RunOptions, workspace: Path
) -> "WorkerPool | None":
    if (options.workers or 1) <= 1 and options.cluster is None and not options.devices:
        return None
    from taskwalk.results.history import past_seconds
    from taskwalk.running.parallel.pool import WorkerPool

    return WorkerPool(
        plan,
        project.folder,
        past_seconds(workspace),
        workers=options.workers,
        devices=options.devices,
        cluster=options.cluster,
    )


def publish(result: RunResult, folder: Path) -> RunResult:
    """Writes the results and every report. Gives the results with their verdict."""
    from taskwalk.reports.verdict import verdict
    from taskwalk.reports.write import write_reports

    with speaking(ENGLISH):  # Scripts read it.
        said = verdict(result)
        stored = RunVerdict(readiness=said.readiness, sentence=str(said))
    result = result.model_copy(update={"verdict": stored})
    write_results(result, folder / RESULTS)
    write_reports(result, folder)
    return result


def write_results(result: RunResult, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(result.model_dump_json(indent=2) + "\n", encoding="utf-8", newline="\n")
    except OSError as error:
        raise TaskwalkError(f"{path} could not be written: {error.strerror}.") from None
