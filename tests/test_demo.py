import json
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.browser

CHECKOUT = Path(__file__).parents[1]


def run_demo(tmp_path, *flags):
    workspace, output = tmp_path / "runs", tmp_path / "results.json"
    command = [sys.executable, "main.py", "run", "tasks/demo", *flags]
    done = subprocess.run(
        [*command, "--workspace", workspace, "--output", output],
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert output.is_file(), done.stdout + done.stderr
    return done, json.loads(output.read_text(encoding="utf-8"))


def not_passed(results):
    return {item["id"]: item["reason"] for item in results["items"] if item["outcome"] != "passed"}


def test_the_demo_passes_in_all_five_formats_with_every_task_verified(tmp_path):
    done, results = run_demo(tmp_path)

    tasks = [item for item in results["items"] if item["kind"] == "task"]
    formats = {Path(task["id"].partition("#")[0]).suffix for task in tasks}
    assert not_passed(results) == {}
    assert done.returncode == 0
    assert len(tasks) == 13
    assert formats == {".txt", ".md", ".csv", ".json", ".pdf"}
    assert [task["id"] for task in tasks if not task["verified"]] == []
    assert {step["how"] for task in tasks for step in task["steps"]} == {"literal", "replay"}
    assert results["usage"]["model_calls"] == 0

    (report,) = (tmp_path / "runs").glob("*/index.html")
    assert str(report) in done.stdout
    for path in report.parent.rglob("*.*"):
        assert b"maple-window-42" not in path.read_bytes(), f"{path.name} shows the password"


def test_the_planted_bug_fails_a_literal_and_a_replayed_task_and_says_what_was_seen(tmp_path):
    done, results = run_demo(tmp_path, "--var", "bug=on")

    reasons = not_passed(results)
    assert list(reasons) == ["demo/shop/cart_total.md", "demo/words/two_of_a_kind.txt"]
    assert "$44.50" in reasons["demo/shop/cart_total.md"]
    assert "$28.50" in reasons["demo/shop/cart_total.md"]
    assert results["counts"]["failed"] == 2
    assert done.returncode == 1
