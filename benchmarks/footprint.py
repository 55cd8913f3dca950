"""Measures memory over 500 tasks, the disk that 200 steps take, and a step on 1,000 rows."""

import json
import statistics
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from free_form.serving import fresh_app
from scripted.flows import ROUNDUP, Step
from scripted.tasks import write_task

TASKS, STEPS, ROWS = 500, 200, 1000
MB = 1024 * 1024


def start(project: Path, url: str) -> "subprocess.Popen[str]":
    command = [sys.executable, "-m", "taskwalk", "--url", url, "--output", "results.json"]
    return subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, text=True)


def items_of(process: "subprocess.Popen[str]", project: Path) -> list[dict[str, Any]]:
    output = process.communicate()[0]
    if process.returncode:
        sys.exit(f"The tasks did not pass:\n{output}")
    items: list[dict[str, Any]] = json.loads((project / "results.json").read_bytes())["items"]
    return items


def table(project: Path, rows: int) -> str:
    """A page whose Pay buttons each change their own row."""
    pay = "<button onclick=\"this.closest('tr').cells[3].textContent = 'Paid'\">Pay</button>"
    lines = (
        f"<tr><td><a href=#{n}>Invoice {n}</a><td>Customer {n % 37}<td>{n * 3}.50<td>Open<td>{pay}"
        for n in range(1, rows + 1)
    )
    head = "<tr><th>Invoice<th>Customer<th>Amount<th>Status<th>Action"
    (project / "tasks").mkdir(parents=True)
    (project / "page.html").write_text(f"<!doctype html><table>{head}{''.join(lines)}</table>")
    return "page.html"


def pay(row: int) -> str:
    place = f'the "Invoice {row}" row'
    return f'Click "Pay" in {place}\nExpected: {place} contains "Paid"\n'


def memory(project: Path) -> None:
    url = table(project, 20)
    for number in range(TASKS):
        (project / "tasks" / f"{number}.txt").write_text(pay(number % 20 + 1))
    process = start(project, url)
    runner, samples = psutil.Process(process.pid), []
    assert process.stdout
    # The console has a line for each task that ends.
    for _ in zip(range(TASKS - 1), process.stdout, strict=False):
        others = 0
        for child in runner.children(recursive=True):
            with suppress(psutil.Error):
                others += child.memory_full_info().uss
        samples.append((runner.memory_full_info().uss / MB, others / MB))
    items_of(process, project)
    print(f"Memory over {TASKS} tasks: the median of each hundred, and the last over the second")
    for name, sizes in zip(("runner", "browser"), zip(*samples, strict=True), strict=True):
        medians = [statistics.median(sizes[at : at + 100]) for at in range(0, TASKS, 100)]
        cells = (f"{size:4.0f}" for size in medians)
        print(f"  {name:8}", *cells, f"MB  ({medians[-1] / medians[1]:.2f})")


def disk(project: Path) -> None:
    flow: list[Step] = ROUNDUP.flows["create"]
    write_task(project, "setup.txt", ROUNDUP.setup, replayed=False)
    for number in range(STEPS // len(flow)):
        write_task(project, f"{number}.txt", flow, replayed=False)
    with fresh_app("roundup", None, project) as url:
        items = items_of(start(project, url), project)
    size = sum(path.stat().st_size for path in (project / "agent_workspace").rglob("*.*"))
    steps = sum(len(item["steps"]) for item in items)
    print(f"Disk for {steps} steps on Roundup, in {len(items)} items: {size / MB:.1f} MB")


def long_table(folder: Path) -> None:
    seconds = {}
    for rows in (20, ROWS):
        project = folder / str(rows)
        url = table(project, rows)
        (project / "tasks/pay.txt").write_text("".join(map(pay, range(rows, 0, -rows // 20))))
        (item,) = items_of(start(project, url), project)
        seconds[rows] = [step["seconds"] for step in item["steps"]]
    few, many = map(statistics.median, seconds.values())
    print("A step that clicks in one row, checks that row and takes a picture: median of 20")
    print(f"  20 rows {few:.2f} s, {ROWS:,} rows {many:.2f} s ({many / few:.1f})", end="")
    print(f", the slowest {max(seconds[ROWS]):.2f} s")


def main() -> None:
    for measure in (long_table, disk, memory):
        if not sys.argv[1:] or measure.__name__ in sys.argv:
            with tempfile.TemporaryDirectory() as folder:
                measure(Path(folder))


if __name__ == "__main__":
    main()
