"""Times taskwalk's reading of a page, and a whole step, against Playwright's snapshot of it."""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from taskwalk.screens.browser.driver import BrowserDriver
from taskwalk.screens.browser.locate import LAUNCH_ARGS, find_browser
from taskwalk.settings import Settings
from taskwalk.ui.actions import Click, Open
from taskwalk.ui.checks import Value
from taskwalk.ui.finding.find import find
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.screen import Screen
from taskwalk.ui.target import Target

ROUNDS = 15


def table(rows: int) -> str:
    row = "<tr><td>Invoice {0}<td>Open<td>${0}.00<td><a href=#>Edit</a> <button>Pay</button>"
    script = "onclick = (event) => event.target.closest('tr').cells[1].textContent = 'Paid'"
    return f"<!doctype html><script>{script}</script><table>" + "".join(
        row.format(number) for number in range(rows)
    )


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def pay(screen: Screen, row: Target) -> None:
    """Changes the page, so that the next look can't be spared."""
    button = Target("Pay", within=row)
    screen.perform(Click(button), find(button, screen.snapshot(), "press").nodes)


def step(screen: Screen, row: Target) -> None:
    """Looks, finds, acts, looks and judges."""
    pay(screen, row)
    if not judge(Value(row, "contains", "Paid"), screen.snapshot()).holds:
        raise SystemExit(f"The click in {row} had no effect.")


def main() -> None:
    driver = BrowserDriver(Settings())
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        screen = driver.open(Settings(), None, more=False)
        program = find_browser(None, playwright.chromium.executable_path)
        page = playwright.chromium.launch(executable_path=program, args=LAUNCH_ARGS).new_page()
        for rows in (30, 1000):
            file = Path(folder, f"{rows}.html")
            file.write_text(table(rows), encoding="utf-8")
            screen.perform(Open(file.as_uri()))
            page.goto(file.as_uri())
            ours, steps, theirs = [], [], []
            for number in range(ROUNDS):
                pay(screen, Target(f"Invoice {number}", "row"))
                ours.append(seconds(screen.snapshot))
                last = Target(f"Invoice {rows - 1 - number}", "row")
                steps.append(seconds(partial(step, screen, last)))
                theirs.append(seconds(partial(page.aria_snapshot_json, mode="ai", boxes=True)))
            look, whole, base = map(statistics.median, (ours, steps, theirs))
            print(
                f"{rows} rows: Playwright's snapshot {base * 1000:.0f} ms, "
                f"a look {look * 1000:.0f} ms ({look / base:.2f} times), "
                f"a step {whole * 1000:.0f} ms ({whole / base:.2f} times)"
            )
        driver.close()


if __name__ == "__main__":
    main()
