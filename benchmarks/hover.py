"""Times the recorder's page, from a move of the pointer to the drawn outline and properties."""

import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from taskwalk.screens.browser.locate import LAUNCH_ARGS, find_browser

ROWS = 1000
MOVES = 100
LIMIT_MS = 100

# A task that is queued in an animation frame runs once that frame has been painted.
WATCH = """() => {
  const mirror = document.getElementById("mirror");
  const properties = document.getElementById("properties");
  let movedAt;
  mirror.addEventListener("pointermove", (event) => (movedAt = event.timeStamp), true);
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => {
    window.tell([performance.now() - movedAt, properties.textContent]);
  }))).observe(properties, { childList: true });
}"""


def table() -> str:
    """Dense, so that hundreds of controls are in view."""
    rows = (
        f"<tr><td>Invoice {row}" + "".join(f"<td><a href=#>L{row}-{n}</a>" for n in range(12))
        for row in range(ROWS)
    )
    return f"<!doctype html><table style='font-size: 11px; width: 100%'>{''.join(rows)}</table>"


def measure(address: str, token: str) -> None:
    with sync_playwright() as playwright:
        program = find_browser(None, playwright.chromium.executable_path)
        page = playwright.chromium.launch(executable_path=program, args=LAUNCH_ARGS).new_page()
        page.goto(f"{address}#token={token}&/record")
        number = page.locator("#mirror[data-frame]").get_attribute("data-frame", timeout=120_000)
        headers = {"Authorization": f"Bearer {token}"}
        frame = page.request.get(
            f"{address}internal/recorder/frames/{number}", headers=headers
        ).json()
        box, (across, down) = page.locator("#mirror").bounding_box(), frame["size"]
        assert box
        page.evaluate(WATCH)
        links = [p for p in frame["parts"] if p["role"] == "link" and sum(p["box"][1::2]) < down]
        times = []
        for link in random.Random(1).sample(links, MOVES):
            x, y, width, height = link["box"]
            page.evaluate("() => { window.told = new Promise((tell) => (window.tell = tell)) }")
            page.mouse.move(
                box["x"] + (x + width / 2) / across * box["width"],
                box["y"] + (y + height / 2) / down * box["height"],
            )
            took, shown = page.evaluate("() => window.told")
            if f"{link['name']}Box" not in shown:
                raise SystemExit(f"Over {link['name']}, the page showed: {shown}")
            times.append(took)
    print(
        f"{ROWS * 12:,} links, {len(frame['parts']):,} parts in view, {MOVES} moves: "
        f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms "
        f"({max(times) / LIMIT_MS:.2f} of the {LIMIT_MS} ms allowed)"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "table.html").write_text(table(), encoding="utf-8")
        command = [sys.executable, "-m", "taskwalk", "record", "--no-open", "--url", "table.html"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                found = re.search(r"(http://\S+/)#token=([^&]+)", server.stdout.readline())
                assert found
                measure(*found.groups())
            finally:
                server.send_signal(signal.SIGTERM)


if __name__ == "__main__":
    main()
