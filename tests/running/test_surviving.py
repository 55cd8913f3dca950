"""Time limits, retries, a full disk and kills, with a real browser."""

import signal
import sys
from pathlib import Path

import pytest

from projects import rules
from running.test_stopping import descendants, is_gone, wait_until

sys.path.append(str(Path(__file__).parents[2] / "benchmarks"))
from faults import VICTIMS, Round

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(sys.platform != "linux", reason="sends signals, and limits a file's size"),
]

TOOLS = """
import pathlib, threading

def hang() -> None:
    "Never returns."
    threading.Event().wait()

def stumble() -> None:
    "Fails the first time."
    if not pathlib.Path("stumbled").exists():
        pathlib.Path("stumbled").touch()
        raise RuntimeError("not yet")

def get_agent_tools():
    return [hang, stumble]
"""


def test_a_task_that_hangs_is_an_error_and_a_retry_keeps_the_first_pictures(project, app):
    files = {
        "/helpers/get_tools.py": TOOLS,
        "rules.md": rules(url=app.url),
        "1.txt": rules(retries=1) + 'Use the stumble tool\n"Fine" is displayed',
        "2.txt": rules(task_timeout=3) + "Use the hang tool\nGo to /mark/never",
        "3.txt": '"Fine" is displayed',
    }

    run = project.write(files).run()

    assert (list(run.outcomes.values()), app.marks) == (["passed", "error", "passed"], [])
    assert "limit of 3 seconds (task_timeout)" in run["2.txt"]["reason"]
    second, (first,) = run["1.txt"], run["1.txt"]["other_attempts"]
    pictures = [one["steps"][0]["screenshot"] for one in (first, second)]
    assert (second["flaky"], pictures) == (True, ["1/step-1.jpg", "1/attempt-2/step-1.jpg"])
    assert all((run.folder / picture).is_file() for picture in pictures)
    assert "flaky" in run.output.lower()


def test_a_full_disk_stops_the_run_and_it_is_resumed_with_its_own_flags(project, app):
    resource = pytest.importorskip("resource", reason="only Unix caps a file in this way")

    files = {f"{name}.txt": f"Go to /mark/{name}-${{who}}-${{unique}}" for name in "abc"}
    files["b.txt"] += "?ms=1500"
    project.write({**files, "teardown.txt": "Go to /mark/teardown"})
    process = project.start("--url", app.url, "--var", "who=Ada")
    wait_until(lambda: len(app.marks) == 2)
    (journal,) = project.folder.glob("agent_workspace/*/journal.jsonl")
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (journal.stat().st_size + 20,) * 2)

    full = project.finish(process)
    run = project.run("--resume", full.folder.name)

    assert (full.status, "--resume" in full.output) == (3, True), full.output
    assert (run.folder, run.status) == (full.folder, 0), run.output
    a, b, c = (f"{name}{app.marks[0][1:]}" for name in "abc")
    assert (a[:5], app.marks) == ("a-Ada", [a, b, "teardown", b, c, "teardown"])
    assert [one["outcome"] for one in run["b.txt"]["other_attempts"]] == ["not_run"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_ctrl_c_reaches_workers_that_have_a_device_each(project, app):
    app.pages["/"] = "<script>fetch(`/mark/${/iPhone|Pixel/.exec(navigator.userAgent)}`)</script>"
    files = dict.fromkeys(["a.txt", "b.txt", "c.txt"], "Wait 600 seconds")
    files |= {"rules.md": rules(url=app.url, parallel="once"), "teardown.txt": "Go to /mark/end"}
    process = project.write(files).start("--device", "Pixel 7", "--device", "iPhone 13")
    wait_until(lambda: set(app.marks) == {"Pixel", "iPhone"})
    family = descendants(process)

    process.send_signal(signal.SIGINT)
    run = project.finish(process)

    assert (run.status, app.marks.count("end")) == (130, 1)
    assert list(run.outcomes.values()) == ["not_run"] * 3 + ["passed"]
    workers = {run[name]["worker"] for name in ("a.txt", "b.txt")}
    assert workers == {"worker 1 (Pixel 7)", "worker 2 (iPhone 13)"}
    wait_until(lambda: all(map(is_gone, family)))


@pytest.mark.parametrize(("seed", "victim"), list(enumerate(VICTIMS)))
def test_a_kill_loses_nothing_hides_no_rerun_and_leaves_no_process(tmp_path, seed, victim):
    assert Round(tmp_path, victim, seed).play()[1] == []
