"""Runs free-form tasks on sound apps and with a bug planted: from recordings, or with a model."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from free_form.bugs import BUGS
from free_form.serving import SECRETS, fresh_app

from taskwalk.results.model import ItemResult, RunResult, StepResult

PROJECT = Path(__file__).resolve().parent / "free_form"
TASKS = PROJECT / "tasks"
SIDES = ("sound", "bug")


def all_tasks() -> list[str]:
    found = {file.relative_to(TASKS).as_posix() for file in TASKS.glob("*/[0-9]*")}
    if unpaired := found ^ BUGS.keys():
        sys.exit(f"Each task needs one bug, and each bug a task: {', '.join(sorted(unpaired))}")
    return sorted(found)


def results_file(folder: Path, task: str, side: str) -> Path:
    return folder / f"{task.replace('/', '-')}.{side}.json"


def environment(model: str | None, side: str, scratch: Path) -> dict[str, str]:
    ours = {**SECRETS, "TASKWALK_CACHE_DIR": str(PROJECT / "recordings")}
    if model:
        strategy = "record" if side == "sound" else "none"
        return {**os.environ, **ours, "TASKWALK_MODEL": model, "TASKWALK_CACHE_STRATEGY": strategy}
    keyless = {
        name: value
        for name, value in os.environ.items()
        if name == "TASKWALK_BROWSER_PATH"
        or not (name.startswith(("TASKWALK_", "ANTHROPIC_", "OPENAI_")) or "API_KEY" in name)
    }
    # A key may also lie in the user's own configuration.
    return {**keyless, **ours, "XDG_CONFIG_HOME": str(scratch), "APPDATA": str(scratch)}


def run(task: str, side: str, model: str | None, folder: Path, scratch: Path) -> RunResult:
    output = results_file(folder, task, side)
    output.unlink(missing_ok=True)
    with fresh_app(task.split("/")[0], BUGS[task] if side == "bug" else None, scratch) as url:
        done = subprocess.run(
            [
                *(sys.executable, "-m", "taskwalk", "run", TASKS / task),
                *("--root", TASKS, "--url", url),
                *("--workspace", output.with_suffix(""), "--output", output),
            ],
            cwd=PROJECT,
            env=environment(model, side, scratch),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
    if not output.is_file():
        sys.exit(f"taskwalk wrote no results for {task}:\n{done.stdout}{done.stderr}")
    return read(output)


def read(file: Path) -> RunResult:
    return RunResult.model_validate_json(file.read_bytes())


def task_of(result: RunResult) -> ItemResult:
    (task,) = (item for item in result.items if item.kind == "task")
    return task


def describe(side: str, result: RunResult) -> str:
    task = task_of(result)
    steps = " ".join("-" if not reached(step) else step.how for step in task.steps)
    line = f"{task.id:32} {side:5} {task.outcome:7} {steps}"
    return f"{line}\n    {task.reason.splitlines()[0][:160]}" if task.reason else line


def reached(step: StepResult) -> bool:
    return step.outcome not in ("not_run", "blocked", "skipped")


def replayed(step: StepResult) -> bool:
    return step.outcome == "passed" and step.how in ("literal", "replay")


def replayed_whole(task: ItemResult) -> bool:
    steps = [*filter(reached, task.preconditions), *task.steps]
    return task.outcome == "passed" and all(map(replayed, steps))


def share(flags: Sequence[bool]) -> str:
    return f"{sum(flags)} of {len(flags)}" + (f" ({sum(flags) / len(flags):.0%})" if flags else "")


def figures(side: str, results: Sequence[RunResult]) -> dict[str, object]:
    tasks = [task_of(result) for result in results]
    steps = [step for task in tasks for step in task.steps]
    others = Counter(task.outcome for task in tasks if task.outcome != "passed")
    rows: dict[str, object] = {
        "tasks that pass": share([task.outcome == "passed" for task in tasks]),
        "the other tasks": ", ".join(f"{n} {name}" for name, n in others.items()) or "none",
    }
    if side == "sound":
        # A step that was not reached counts against every share: nothing shows that it replays.
        free_form = [step for step in steps if step.how != "literal" or not reached(step)]
        rows |= {
            "whole tasks that replay": share([replayed_whole(task) for task in tasks]),
            "steps that replay": share([replayed(step) for step in steps]),
            "  leaving out literal ones": share([replayed(step) for step in free_form]),
            "steps reached, not replayed": sum(reached(s) and not replayed(s) for s in steps),
            "steps not reached": sum(not reached(step) for step in steps),
        }
    rows["model calls"] = sum(result.usage.model_calls for result in results)
    if paid := [step.usage for step in steps if step.usage.model_calls]:
        rows |= {
            "steps that called a model": len(paid),
            "  median calls": f"{statistics.median(u.model_calls for u in paid):g}",
            "  median input tokens": f"{statistics.median(u.input_tokens for u in paid):,.0f}",
        }
    return rows


def summarise(results: dict[str, list[RunResult]]) -> int:
    """Prints the figures, and gives the exit status."""
    for side, heading in zip(SIDES, ("On the sound app", "With the bug planted"), strict=True):
        if results[side]:
            print(f"\n{heading}")
            for name, value in figures(side, results[side]).items():
                print(f"  {name:30}{value}")
    missed = [task.id for task in map(task_of, results["bug"]) if task.outcome == "passed"]
    for task in missed:
        print(f"PASSED WITH ITS BUG: {task}: {BUGS[task].description}")
    return 1 if missed else 0


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--model", metavar="PROVIDER:NAME", help="run cold, and record on the sound app")
    add("--only", metavar="TEXT", action="append", help="only tasks with this in their path")
    add("--side", choices=(*SIDES, "both"), default="both", help="which app to run them on")
    add("--keep", metavar="DIR", type=Path, help="keep the workspaces and results here")
    add("--summarise", metavar="DIR", type=Path, help="run nothing: report on what --keep kept")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    tasks = [task for task in all_tasks() if any(text in task for text in arguments.only or [""])]
    sides = SIDES if arguments.side == "both" else (arguments.side,)
    wanted = [(task, side) for task in tasks for side in sides]
    if not wanted:
        sys.exit("No task has that in its path.")

    results: dict[str, list[RunResult]] = {side: [] for side in SIDES}
    with tempfile.TemporaryDirectory(prefix="replay-") as scratch:
        folder = Path(arguments.summarise or arguments.keep or scratch).resolve()
        for task, side in wanted:
            if not arguments.summarise:
                folder.mkdir(parents=True, exist_ok=True)
                result = run(task, side, arguments.model, folder, Path(scratch))
            elif (file := results_file(folder, task, side)).is_file():
                result = read(file)
            else:
                print(f"{task:32} {side:5} has no results")
                continue
            results[side].append(result)
            print(describe(side, result), flush=True)
    if not any(results.values()):
        sys.exit(f"{folder} holds no results.")
    return summarise(results)


if __name__ == "__main__":
    sys.exit(main())
