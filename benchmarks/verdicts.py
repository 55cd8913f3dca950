"""Scores taskwalk's verdicts on real apps: each task on the sound app, and with a bug planted."""

import argparse
import io
import os
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from real_apps.catalog import App
from real_apps.install import AppError, stop
from real_apps.scoring import Verdict
from real_apps.trial import Runner

from real_apps import catalog, scoring

CHECKOUT = Path(__file__).resolve().parents[1]
SIDES = ("sound", "bugs")
# A spinner ends by itself if the benchmark is killed outright.
SPINNER = "import os, sys\nwhile os.getppid() == int(sys.argv[1]): sum(range(100_000))"


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="The exit status is 1 after a false pass, over 2% false alarms, or unequal rounds.",
    )
    add, apps = parser.add_argument, catalog.names()
    add("--app", action="append", choices=apps, help="only this app; may be repeated")
    add("-k", default="", metavar="TEXT", help="only tasks with this in their file's name")
    add("--side", choices=SIDES, help="only the sound apps, or only those with bugs")
    add("--rounds", type=positive, default=1, metavar="N", help="repeat, and compare the verdicts")
    add("--jobs", type=positive, default=1, metavar="N", help="taskwalk processes at once")
    add("--busy", action="store_true", help="keep every core busy meanwhile")
    add("--timeout", type=float, metavar="S", help="a step's wait, instead of taskwalk's default")
    add("--keep", type=Path, metavar="DIR", help="keep the projects and their reports here")
    add("--commit", metavar="REV", help="score taskwalk as it was then, and hold it to no target")
    add("--serve", choices=apps, help="only serve this app, and print each task's address")
    return parser.parse_args()


@contextmanager
def busy_cores() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(os.cpu_count() or 1):
            spinner = subprocess.Popen([sys.executable, "-c", SPINNER, str(os.getpid())])
            stack.callback(stop, spinner)
        yield


def serve(app: App, options: argparse.Namespace) -> None:
    buggy = options.side == "bugs"
    with app.serve(buggy) as address:
        for task in app.tasks(options.k):
            print(f"{task}  {address(task)}  {app.bugs[task].description if buggy else ''}")
        for name, value in app.secrets.items():
            print(f"{name}={value}")
        print("Press Ctrl+C to stop.", flush=True)
        signal.pause()


@contextmanager
def source(commit: str | None) -> Iterator[Path]:
    """The folder that holds the `taskwalk` package to score."""
    if commit is None:
        yield CHECKOUT / "runner"
        return
    command = ["git", "archive", "--format=zip", commit]
    made = subprocess.run(command, cwd=CHECKOUT, capture_output=True, check=False)
    if made.returncode:
        raise AppError(f"No commit {commit} is here. In a shallow clone: git fetch --unshallow")
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(io.BytesIO(made.stdout)).extractall(folder)
        yield Path(folder, "runner")


def one_round(
    apps: Sequence[App], package: Path, options: argparse.Namespace, folder: Path
) -> list[Verdict]:
    runner = Runner(package, options.timeout)
    pool = ThreadPoolExecutor(options.jobs)
    try:
        trials = [
            pool.submit(
                runner.trial, app, app.tasks(options.k), side == "bugs", folder / app.name / side
            )
            for app in apps
            for side in ([options.side] if options.side else SIDES)
        ]
        return [verdict for trial in trials for verdict in trial.result()]
    finally:
        runner.cancelled.set()
        pool.shutdown(cancel_futures=True)


def score(options: argparse.Namespace) -> bool:
    apps = [catalog.load(name) for name in dict.fromkeys(options.app or catalog.names())]
    apps = [app for app in apps if app.tasks(options.k)]
    if not apps:
        raise AppError(f'No task has "{options.k}" in its name.')
    rounds: list[list[Verdict]] = []
    with ExitStack() as stack:
        folder = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        package = stack.enter_context(source(options.commit))
        if options.busy:
            stack.enter_context(busy_cores())
        for number in range(1, options.rounds + 1):
            start = time.monotonic()
            rounds.append(one_round(apps, package, options, folder.resolve() / f"round-{number}"))
            print(f"Verdicts, round {number} of {options.rounds}, {time.monotonic() - start:.0f} s")
            missed = scoring.misses(rounds[-1], pictures=bool(options.keep))
            print(*scoring.table(rounds[-1]), *missed, "", sep="\n", flush=True)
    same = scoring.agreeing(rounds)
    if options.rounds > 1:
        print(f"Every verdict was the same in {same} of {options.rounds} rounds.")
    is_met = same == options.rounds and all(map(scoring.meets_target, rounds))
    return is_met or options.commit is not None


def main() -> None:
    options = arguments()
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, signal.default_int_handler)
    try:
        if options.serve:
            serve(catalog.load(options.serve), options)
        elif not score(options):
            sys.exit(1)
    except AppError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
