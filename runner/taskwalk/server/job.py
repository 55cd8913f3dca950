"""A job's own process: it runs one order as `taskwalk run` would, and tells the server as it goes.

Its input is the place and the order, then a line for each wish to stop. Its output is a line for
each message: the type, a space, and the data as JSON.
"""

import json
import os
import signal
import sys
import threading
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from taskwalk.errors import TaskwalkError
from taskwalk.processes import ProcessTree, take_pipes

if TYPE_CHECKING:
    from taskwalk.results.model import RunResult
    from taskwalk.running.items.equipment import Equipment
    from taskwalk.server.narrating import Send

ENDED = "ended"
_SECONDS_AS_AN_ORPHAN = 30


def main() -> None:
    reading, writing = take_pipes()
    # A server that was started in the background hands down an order to ignore it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    send = partial(_send, writing, threading.Lock())
    with suppress(KeyboardInterrupt):
        place, order = reading.readline(), reading.readline()
        if not order:
            return
        threading.Thread(target=_listen, args=[reading], daemon=True).start()
        try:
            send(ENDED, _summary(_run(place, order, send)))
        except TaskwalkError as error:
            send(ENDED, {"error": str(error)})


def _send(line: IO[bytes], lock: threading.Lock, kind: str, data: Mapping[str, Any]) -> None:
    # With the server gone, the teardowns still run and the reports are still written.
    with lock, suppress(OSError):
        line.write(f"{kind} {json.dumps(data)}\n".encode())
        line.flush()


def _listen(lines: IO[bytes]) -> None:
    is_stopping = False
    for _ in lines:
        is_stopping = True
        _interrupt()
    # The input ends when the server does, however that came about.
    if not is_stopping:
        _interrupt()
    time.sleep(_SECONDS_AS_AN_ORPHAN)
    for member in ProcessTree(os.getpid()).members():
        with suppress(Exception):
            if member.pid != os.getpid():
                member.kill()
    os._exit(1)


def _interrupt() -> None:
    """As Ctrl-C, which Windows can't send to one process from outside."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def _run(placed: bytes, ordered: bytes, send: "Send") -> "RunResult":
    from taskwalk.api import in_projects_language, plan_for, run_request
    from taskwalk.plan.layers import read_environment
    from taskwalk.running.project import Project
    from taskwalk.running.runs.request import Request, RunOptions
    from taskwalk.server.narrating import Narrator, Overheard
    from taskwalk.server.orders import Order, Place, request_of
    from taskwalk.server.posted import plan_posted
    from taskwalk.server.posted_limits import OfferedTools

    place, order = Place.model_validate_json(placed), Order.model_validate_json(ordered)
    os.chdir(place.project)
    environ, is_posted = read_environment(place.project), order.kind != "run"
    narrator = Narrator(send, is_posted=is_posted)
    models = Overheard(environ, narrator.heard)
    if is_posted:
        posted = plan_posted(order, place, environ)
        plan, project = posted.plan, Project(place.project, posted.secrets, models)
        # So that the history takes it neither for a run of all the tasks, nor for another text's.
        name = f"POST /{order.kind} {zlib.crc32(ascii(order.texts).encode()):08x}"
        request = Request([Path()], Path(), posted=name)
    else:
        request = request_of(order, place)
        plan, project = plan_for(request, models=models, may_spend=True)

    def adapt(equipment: "Equipment") -> "Equipment":
        if is_posted:
            names = next(plan.items()).settings.serve_tools
            equipment = replace(equipment, tools=OfferedTools(place.project, names))
        return replace(equipment, stages=replace(equipment.stages, overseer=narrator))

    options = RunOptions(log_level="DEBUG" if order.debug else place.log_level)
    planned = plan, project
    with in_projects_language(place.flags):
        result, _ = run_request(
            request, place.workspace, options, [narrator], planned=planned, adapt=adapt
        )
        return result


def _summary(result: "RunResult") -> dict[str, Any]:
    from taskwalk.results.model import is_known_failure

    verdict = result.verdict and result.verdict.model_dump()
    said = result.verdict.sentence if result.verdict else "Nothing was run."
    wrong = (one for one in result.items if one.outcome in ("failed", "error", "blocked"))
    first = next((one for one in wrong if not is_known_failure(one)), None)
    reason = f"{first.id}: {first.reason}" if first else said
    return {
        "result": {"exit_status": result.exit_status, "counts": result.counts, "verdict": verdict},
        "error": reason if result.exit_status else None,
    }
