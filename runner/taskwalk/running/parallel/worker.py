"""A worker's process: it carries out the jobs that come down its input, on screens of its own."""

import logging
import os
import queue
import signal
import threading
import time
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from taskwalk.agent.models import Models
from taskwalk.errors import StepError, TaskwalkError
from taskwalk.plan.layers import read_environment
from taskwalk.processes import take_pipes
from taskwalk.running.items.jobs import Done, Job
from taskwalk.running.masking import presentable
from taskwalk.running.parallel import messages as m
from taskwalk.running.parallel.handover import Handover
from taskwalk.running.parallel.line import Line, Lost, over_pipes
from taskwalk.running.parallel.mirror import Mirror
from taskwalk.running.project import Project
from taskwalk.running.stopping import Aborted, Stop
from taskwalk.screens import Drivers
from taskwalk.secrets import Secrets
from taskwalk.settings import Settings

_SECONDS_AS_AN_ORPHAN = 8


def main() -> None:
    reading, writing = take_pipes()
    line, stop = over_pipes(reading, writing, lambda at_once: None), Stop()
    with closing(line), stop.listening(), suppress(Lost, Aborted):
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        briefing = m.decode(line.receive(None) or b"")
        assert isinstance(briefing, m.Briefing)
        try:
            worker = _Worker(line, stop, briefing)
        except (TaskwalkError, OSError) as error:
            line.send(m.encode(m.Ready(str(error))))
        else:
            with closing(Drivers(worker.environ)) as drivers:
                worker.serve(drivers)


class _Worker:
    def __init__(self, line: Line, stop: Stop, briefing: m.Briefing) -> None:
        self._line, self._stop, self._briefing = line, stop, briefing
        home = Path(briefing.home)
        # On a cluster, the `.env` is the one where the Dask worker was started.
        self.environ = environ = read_environment(Path.cwd() if briefing.parcel else home)
        self._secrets = Secrets(environ)
        self._secrets.add(briefing.masks)
        self._secrets.add_named(briefing.secret_names)
        self._mirror = Mirror(home, briefing.parcel) if briefing.parcel else None
        self._base = self._mirror.base if self._mirror else None
        models = Models(environ, partial(self._ask, "spending"))
        self._project = Project(
            self._mirror.project if self._mirror else home, self._secrets, models
        )
        self._orders: queue.SimpleQueue[Job | m.CloseStage | None] = queue.SimpleQueue()
        self._answers: dict[int, queue.SimpleQueue[m.Answer]] = {}
        self._numbers = count()
        self._signals = 0

    def serve(self, drivers: Drivers) -> None:
        briefing, logger = self._briefing, logging.getLogger("taskwalk")
        logger.addHandler(_Forwarding(self._line, self._secrets))
        logger.setLevel(briefing.log_level)
        logger.propagate = False
        os.chdir(self._project.folder)
        threading.Thread(target=self._listen, daemon=True).start()
        if briefing.warm:
            drivers.warm(briefing.warm)
        # These take a while, as starting a browser does.
        from taskwalk.running.items.equipment import Equipment
        from taskwalk.running.items.local_worker import LocalWorker

        equipment = Equipment.of(
            self._project,
            self._mirror.run_folder if self._mirror else Path(briefing.folder),
            built_in=briefing.built_in,
            drivers=drivers,
            ensure_app=self._ensure_app,
            stop=self._stop,
            emit=self._tell,
        )
        self._handover = Handover(
            self._secrets, briefing.secret_names, equipment.stages.sites, self._project.folder
        )
        self._send(m.Ready())
        with closing(LocalWorker(equipment)) as local:
            while order := self._orders.get():
                if isinstance(order, m.CloseStage):
                    local.close_stage(order.stage)
                    continue
                try:
                    done = local.run(replace(order, start=self._handover.unpacked(order.start)))
                except StepError as error:
                    refused = {"outcome": "error", "reason": str(error)}
                    done = Done(order.planned.model_copy(update=refused), order.start, order.stage)
                # Stopped by somebody other than the runner, it would turn every task down.
                if self._stop.signals > self._signals:
                    return
                equipment.darkroom.wait()
                self._report(order, done)

    def _report(self, job: Job, done: Done) -> None:
        if self._mirror:
            for message in self._mirror.returns(job.task, done.result, self._secrets):
                self._send(message)
        is_setup = job.task.kind == "setup"
        start = self._handover.packed(done.start) if is_setup else job.start
        self._send(Done(presentable(done.result, self._secrets), start, done.stage))

    def _listen(self) -> None:
        try:
            while data := self._line.receive(None):
                match message := m.decode(data, self._base):
                    case m.Signals():
                        self._signal(message.count)
                    case m.Answer():
                        self._answers.pop(message.number).put(message)
                    case Job() | m.CloseStage():
                        self._orders.put(message)
        except Lost:
            pass
        finally:
            self._orders.put(None)
            self._signal(2)
            time.sleep(_SECONDS_AS_AN_ORPHAN)
            os._exit(1)

    def _signal(self, signals: int) -> None:
        self._signals = self._stop.signals = signals
        self._stop.nudge()

    def _ensure_app(self, settings: Settings, url: str) -> str:
        return str(self._ask("app", settings, self._handover.packed(url)))

    def _ask(self, about: Any, *arguments: object) -> Any:
        answers = self._answers[number := next(self._numbers)] = queue.SimpleQueue()
        self._send(m.Question(number, about, arguments))
        while True:
            with suppress(queue.Empty):
                answer = answers.get(timeout=0.2)
                if answer.problem:
                    raise StepError(answer.problem)
                return answer.value

    def _tell(self, event: object) -> None:
        self._send(presentable(event, self._secrets))

    def _send(self, message: object) -> None:
        self._line.send(m.encode(message, self._base))


class _Forwarding(logging.Handler):
    def __init__(self, line: Line, secrets: Secrets) -> None:
        super().__init__()
        self._line, self._secrets = line, secrets

    def emit(self, record: logging.LogRecord) -> None:
        text = presentable(self.format(record), self._secrets)
        self._line.send(m.encode(m.Logged(record.levelno, text)))
