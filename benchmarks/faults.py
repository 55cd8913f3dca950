"""Kills the browser, a worker or the runner at seeded moments, and checks what became of the run.

The app is started by the `start` setting, and notes each task that reaches it. So what really ran
is known apart from what taskwalk says.
"""

import argparse
import json
import os
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

VICTIMS = ("browser", "worker", "runner")
SECONDS_TO_END = 30
APP = """
import http.server, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/ran/"):
            with open("ran.log", "a") as log:
                print(self.path[5:], file=log)
            self.send_response(302)
            self.send_header("Location", "/")
        else:
            self.send_response(200)
        self.end_headers()
        self.wfile.write(b"Fine")
http.server.ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""
ITEMS = ("setup", "a", "b", "wrong", "chain/1", "chain/2", "teardown")
EXPECTED = {f"{name}.txt": "failed" if name == "wrong" else "passed" for name in ITEMS}


def write_project(folder: Path) -> None:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    start = json.dumps(f'"{sys.executable}" app.py {port}')
    files = {
        "app.py": APP,
        "ran.log": "",
        "taskwalk.toml": f"url = 'http://127.0.0.1:{port}/'\nstart = {start}\nparallel = 'each'",
        "tasks/chain/rules.md": "---\nchain: true\n---\n",
    }
    for name, outcome in EXPECTED.items():
        check = f'"{"Fine" if outcome == "passed" else "Not there"}" is displayed'
        patience = "" if outcome == "passed" else "---\ntimeout: 1\n---\n"
        files[f"tasks/{name}"] = f"{patience}Go to /ran/{name}\nWait 200 ms\n{check}\n"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


class Round:
    def __init__(self, folder: Path, victim: str, seed: int) -> None:
        self.folder, self.victim, self.random = folder, victim, random.Random(seed)
        self.flags = ["--workers", "2"] if victim == "worker" or self.random.random() < 0.5 else []
        self.seen: set[psutil.Process] = set()
        self.output = folder / "output.txt"

    def play(self) -> tuple[bool, list[str]]:
        """Whether the victim was there to be killed, and what went wrong."""
        write_project(self.folder)
        runner = self.start("run", *self.flags)
        # The moment is counted from the app's side, so that it is alike on slow and fast machines.
        reached, delay = self.random.randrange(len(ITEMS)), self.random.uniform(0, 0.5)
        while runner.poll() is None and not (len(self.ran()) >= reached and self.targets(runner)):
            self.look(runner)
        time.sleep(delay)
        finished, targets = self.finished(), self.targets(runner)
        self.look(runner)
        with suppress(IndexError, psutil.NoSuchProcess):
            self.random.choice(targets).kill()
        problems = self.wait(runner)
        if self.victim == "runner":
            (run,) = (self.folder / "agent_workspace").iterdir()
            problems += self.wait(self.start("report", run.name))
            problems += self.lost(finished)
            problems += self.wait(self.start("run", "--resume", run.name, *self.flags))
        return bool(targets), problems + self.lost(finished) + self.judge()

    def start(self, *arguments: str) -> psutil.Popen:
        with self.output.open("a") as output:
            return psutil.Popen(
                [sys.executable, "-m", "taskwalk", *arguments],
                cwd=self.folder,
                env={**os.environ, "FAULT_ROUND": str(self.folder)},
                stdout=output,
                stderr=subprocess.STDOUT,
            )

    def look(self, runner: psutil.Popen) -> None:
        with suppress(psutil.Error):
            self.seen.update(runner.children(recursive=True))
        time.sleep(0.05)

    def targets(self, runner: psutil.Popen) -> list[psutil.Process]:
        found = []
        with suppress(psutil.Error):
            if self.victim == "runner":
                return [runner] if self.journal() and runner.poll() is None else []
            for process in runner.children(recursive=True):
                words = " ".join(process.cmdline())
                is_browser = "--remote-debugging-pipe" in words and "--type=" not in words
                if is_browser if self.victim == "browser" else "parallel.worker" in words:
                    found.append(process)
        return found

    def wait(self, runner: psutil.Popen) -> list[str]:
        deadline = time.monotonic() + 600
        while runner.poll() is None and time.monotonic() < deadline:
            self.look(runner)
        if runner.poll() is None:
            runner.kill()
            return ["the run never ended"]
        deadline = time.monotonic() + SECONDS_TO_END
        while (left := self.alive()) and time.monotonic() < deadline:
            time.sleep(0.1)
        problems = [f"{process.name()} was left running" for process in left]
        for process in left:
            process.kill()
        return problems

    def alive(self) -> list[psutil.Process]:
        """Those that were seen, and any that began too late for that."""
        left = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process in self.seen or process.environ().get("FAULT_ROUND") == str(
                    self.folder
                )
                left += [process] if ours and process.status() != psutil.STATUS_ZOMBIE else []
        return left

    def ran(self) -> list[str]:
        return (self.folder / "ran.log").read_text().split()

    def journal(self) -> list[str]:
        files = (self.folder / "agent_workspace").glob("*/journal.jsonl")
        return [line for file in files for line in file.read_text("utf-8").split("\n")[:-1]]

    def finished(self) -> list[dict]:
        events = map(json.loads, self.journal())
        return [event["item"] for event in events if event["event"] == "item_finished"]

    def results(self) -> dict[str, dict]:
        (file,) = (self.folder / "agent_workspace").glob("*/results.json")
        return {item["id"]: item for item in json.loads(file.read_bytes())["items"]}

    def lost(self, finished: list[dict]) -> list[str]:
        def facts(run: dict) -> tuple[object, ...]:
            return run["id"], run["attempt"], run["outcome"], run["steps"]

        kept = [
            facts(run)
            for item in self.results().values()
            for run in (item, *item["other_attempts"])
        ]
        return [f"the result of {one['id']} was lost" for one in finished if facts(one) not in kept]

    def judge(self) -> list[str]:
        results, ran = self.results(), Counter(self.ran())
        problems = ["a traceback was printed"] * ("Traceback" in self.output.read_text("utf-8"))
        errors = 0
        for name, item in results.items():
            runs = [run for run in (item, *item["other_attempts"]) if run["attempt"]]
            errors += sum(run["outcome"] == "error" for run in runs)
            if ran[name] > len(runs):
                problems.append(f"{name} ran {ran[name]} times, and {len(runs)} are reported")
            if item["outcome"] == "passed" and not ran[name]:
                problems.append(f"{name} passed without having run")
            if item["outcome"] not in (EXPECTED[name], "error", "blocked"):
                problems.append(f"{name} is {item['outcome']}: {item['reason']}")
        # Until its turn, the chain holds the setup's screen, which dies with the browser.
        head = results["chain/1.txt"]
        lost_its_screen = self.victim == "browser" and "closed or crashed" in head["reason"]
        if errors > (self.victim != "runner") + (lost_its_screen and not ran["chain/1.txt"]):
            problems.append(f"it cost {errors} errors")
        heads = (results[name]["outcome"] for name in ("setup.txt", "chain/1.txt"))
        if "error" not in heads and any(one["outcome"] == "blocked" for one in results.values()):
            problems.append("a task was blocked by nothing")
        if not results["teardown.txt"]["attempt"]:
            problems.append("the teardown never started")
        return problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0, help="of the first round")
    arguments = parser.parse_args()
    kills, faulty, seed = Counter[str](), 0, arguments.seed
    while kills.total() < arguments.kills:
        victim = VICTIMS[seed % len(VICTIMS)]
        with tempfile.TemporaryDirectory() as folder:
            played = Round(Path(folder), victim, seed)
            was_killed, problems = played.play()
            outcomes = Counter(item["outcome"] for item in played.results().values())
            verdict = "; ".join(problems) or ("fine" if was_killed else "it had ended already")
            mode = "2 workers" if played.flags else "serial"
            print(f"seed {seed:3}  {victim:8} {mode:10} {dict(outcomes)}  {verdict}", flush=True)
            if problems:
                print(played.output.read_text("utf-8"), flush=True)
        kills[victim] += was_killed
        faulty += bool(problems)
        seed += 1
    print(f"{kills.total()} kills {dict(kills)}, {faulty} rounds with a problem")
    sys.exit(bool(faulty))


if __name__ == "__main__":
    main()
