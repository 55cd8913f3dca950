"""Runs a real plan through the lifecycle, the journal and the crew, on workers with no screen."""

import threading
from collections import Counter
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import partial
from itertools import count

from taskwalk.plan.build import build_plan
from taskwalk.results.events import Origin, RunFinished
from taskwalk.results.folder import JOURNAL
from taskwalk.results.journal import Journal
from taskwalk.results.model import RunInfo
from taskwalk.running.items.jobs import Done
from taskwalk.running.parallel.crew import run_crew
from taskwalk.running.parallel.units import cut
from taskwalk.running.project import Project
from taskwalk.running.runs.dispatcher import Dispatcher
from taskwalk.running.runs.event_log import EventLog
from taskwalk.running.runs.first_event import first_event
from taskwalk.running.runs.lifecycle import Lifecycle, Scope
from taskwalk.running.runs.portions import Portion
from taskwalk.running.stopping import Stop
from taskwalk.secrets import Secrets


class Play:
    """`script` gives an item's outcomes, one for each time it runs. After those it passes."""

    def __init__(self, project, files, script=None, **flags):
        if not isinstance(files, dict):
            files = dict.fromkeys(files)
        project.write({name: text or "Reload the page" for name, text in files.items()})
        self.folder, self.script, self.flags = project.folder, script or {}, flags
        self.ran = []
        """Each job with its worker's name, and what had run on its screen before."""
        self.open_screens, self.stop = {}, Stop()
        self._times, self._numbers, self._lock = Counter(), count(1), threading.Lock()

    @property
    def plan(self):
        return build_plan([], project=self.folder, flags=self.flags, environ={})

    @property
    def order(self):
        return [job.task.id.removesuffix(".txt") for job, _, _ in self.ran]

    def run(self, portion=None, *, workers=0, into="run", shard="", earlier=None, **more):
        plan = self.plan
        portion, secrets = portion or Portion(plan, plan), Secrets({})
        info = RunInfo(id=into, started="2026-01-01T00:00:00+00:00", shard=shard)
        start = first_event(info, Origin(), portion, Project(self.folder, secrets, None), earlier)
        (folder := self.folder / "runs" / into).mkdir(parents=True, exist_ok=True)
        with closing(Journal(folder / JOURNAL)) as journal:
            events = EventLog(start, earlier, journal, [], secrets)
            fail_fast = more.get("fail_fast", False)
            dispatcher = Dispatcher(
                portion,
                start.items,
                events,
                self.stop,
                fail_fast=fail_fast,
                built_in={"unique": "u1"},
            )
            if workers:
                crew = [partial(nullcontext, _Worker(self, f"w{n}")) for n in range(workers)]
                run_crew(cut(portion.plan, more.get("timings", {})), dispatcher, crew)
            else:
                lifecycle = Lifecycle(dispatcher, _Worker(self, shard))
                for root in portion.plan.roots:
                    lifecycle.run(root, Scope())
            events.emit(RunFinished(seconds=1, interrupted=self.stop.signals > 0))
        self.result = events.tally.result()
        return {item.id.removesuffix(".txt"): item for item in self.result.items}

    def carry_out(self, job, name):
        with self._lock:
            owner, before = self.open_screens.pop(job.stage) if job.stage else (name, ())
            assert owner == name, "a screen can't move to another worker"
            self.ran.append((job, name, before))
            outcomes = self.script.get(job.task.id.removesuffix(".txt"), ())
            time = self._times[job.task.id]
            self._times[job.task.id] += 1
            self.open_screens[stage := next(self._numbers)] = name, (*before, job.task.id)
        if callable(outcomes):
            outcome = outcomes() or "passed"
        else:
            outcome = outcomes[time] if time < len(outcomes) else "passed"
        left = replace(job.start, remembered=job.start.remembered | {job.task.id: name})
        result = job.planned.model_copy(update={"outcome": outcome, "reason": f"try {time + 1}"})
        return Done(result, left if job.task.kind == "setup" else job.start, stage)


class _Worker:
    def __init__(self, play, name):
        self.play, self.name = play, name

    def run(self, job):
        return self.play.carry_out(job, self.name)

    def close_stage(self, stage):
        assert self.play.open_screens.pop(stage)[0] == self.name


def outcomes(items):
    return {name: item.outcome for name, item in items.items()}
