"""Times taskwalk's reading of a page against Playwright's accessibility snapshot of it."""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import sync_playwright

from taskwalk.screens import new_driver
from taskwalk.screens.browser.locate import LAUNCH_ARGS, find_browser
from taskwalk.settings import Settings
from taskwalk.ui.actions import Open
from taskwalk.ui.screen import Limits

ROUNDS = 15


def table(rows: int) -> str:
    row = "<tr><td>Invoice {0}<td>Open<td>${0}.00<td><a href=#>Edit</a> <button>Pay</button>"
    return "<!doctype html><table>" + "".join(row.format(number) for number in range(rows))


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def main() -> None:
    driver = new_driver(Settings())
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        screen = driver.open(None, Limits(60))
        program = find_browser(None, playwright.chromium.executable_path)
        page = playwright.chromium.launch(executable_path=program, args=LAUNCH_ARGS).new_page()
        for rows in (20, 1000):
            file = Path(folder, f"{rows}.html")
            file.write_text(table(rows), encoding="utf-8")
            screen.perform(Open(file.as_uri()))
            page.goto(file.as_uri())
            pairs = [
                (
                    seconds(screen.snapshot),
                    seconds(lambda: page.aria_snapshot_json(mode="ai", boxes=True)),
                )
                for _ in range(ROUNDS)
            ]
            ours, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
            print(
                f"Reading {rows} rows: {ours * 1000:.0f} ms, against Playwright's "
                f"{theirs * 1000:.0f} ms ({ours / theirs:.2f} times)"
            )
        driver.close()


if __name__ == "__main__":
    main()
