"""Times four workers against one, and a task in a long run against a task in a short one."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

from taskwalk.api import Request, RunOptions, run_request
from taskwalk.results.events import Event, ItemFinished, RunFinished, RunStarted
from taskwalk.running.items.jobs import Done, Job
from taskwalk.running.items.local_worker import LocalWorker
from taskwalk.running.parallel.remote_worker import RemoteWorker

WAITING_TASKS, WAIT_SECONDS, TARGET = 20, 5, 3
SIZES, TASKS_A_FOLDER, ROUNDS = (500, 5000), 50, 3
LONG_RUN = 200
CHECK = '"Ready" is displayed\n'


@contextmanager
def project(files: dict[str, str]) -> Iterator[Path]:
    site = {"site/index.html": "<p>Ready", "taskwalk.toml": "url = 'site'\nparallel = 'each'"}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for name, text in (site | files).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text)
        yield Path(folder)


def speed_up() -> None:
    task, seconds = f"Wait {WAIT_SECONDS} seconds\n{CHECK}", {}
    with project({f"tasks/{number}.txt": task for number in range(WAITING_TASKS)}):
        for workers in (1, 4):
            command = [sys.executable, "-m", "taskwalk", "--workers", str(workers)]
            began = time.perf_counter()
            subprocess.run([*command, "--output", "out.json"], check=True, stdout=subprocess.PIPE)
            seconds[workers] = time.perf_counter() - began
            assert json.loads(Path("out.json").read_bytes())["counts"]["passed"] == WAITING_TASKS
    print(f"{WAITING_TASKS} tasks that each wait {WAIT_SECONDS} s, whole processes")
    print(f"  1 worker {seconds[1]:.1f} s, 4 workers {seconds[4]:.1f} s")
    print(f"  {seconds[1] / seconds[4]:.2f} times as fast (the target is {TARGET})")


def timed(workers: int) -> list[tuple[float, Event]]:
    events: list[tuple[float, Event]] = []
    listeners = [lambda event: events.append((time.perf_counter(), event))]
    with patch("taskwalk.api.publish", lambda result, _: result):
        result = run_request(Request(), Path("runs"), RunOptions(workers), listeners)[0]
    assert result.exit_status == 0
    return events


def pass_at_once(_: object, job: Job) -> Done:
    return Done(job.planned.model_copy(update={"outcome": "passed"}), job.start)


def milliseconds_a_task(size: int, workers: int) -> float:
    folders = [f"tasks/{number}" for number in range(size // TASKS_A_FOLDER)]
    names = ["setup", "teardown", *map(str, range(TASKS_A_FOLDER))]
    rounds = []
    with project({f"{folder}/{name}.txt": CHECK for folder in folders for name in names}):
        for _ in range(ROUNDS):
            ends = [at for at, one in timed(workers) if isinstance(one, RunStarted | RunFinished)]
            rounds.append((ends[1] - ends[0]) / size * 1000)
    return statistics.median(rounds)


def growth() -> None:
    print(f"The runner's own time for a task, with jobs that end at once, median of {ROUNDS}")
    with (
        patch.object(LocalWorker, "run", pass_at_once),
        patch.object(RemoteWorker, "run", pass_at_once),
        patch.object(RemoteWorker, "prepare"),
        patch("taskwalk.screens.Drivers.warm"),
    ):
        for workers in (1, 4):
            small, large = (milliseconds_a_task(size, workers) for size in SIZES)
            print(
                f"  --workers {workers}: {small:.2f} ms among {SIZES[0]}, {large:.2f} ms among "
                f"{SIZES[1]}, ratio {large / small:.2f}"
            )
    with project({f"tasks/{number}.txt": CHECK for number in range(LONG_RUN)}):
        ends = [at for at, event in timed(1) if isinstance(event, ItemFinished)]
    gaps, fifth = [later - at for at, later in pairwise(ends)], LONG_RUN // 5
    first, last = statistics.median(gaps[:fifth]), statistics.median(gaps[-fifth:])
    print(f"{LONG_RUN} tasks in a real browser, median time for one")
    print(f"  first fifth {first:.3f} s, last fifth {last:.3f} s, ratio {last / first:.2f}")


def main() -> None:
    parts = {"speed-up": speed_up, "growth": growth}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for name, part in parts.items():
        if only in (None, name):
            part()


if __name__ == "__main__":
    main()
