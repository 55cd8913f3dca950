"""Builds a project in a folder, runs the real command in it, and reads what it left."""

import json
import os
import subprocess
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Run:
    status: int
    output: str
    folder: Path | None

    @property
    def results(self):
        assert self.folder, self.output
        return json.loads((self.folder / "results.json").read_text("utf-8"))

    @property
    def outcomes(self):
        return {item["id"]: item["outcome"] for item in self.results["items"]}

    def __getitem__(self, name):
        return next(item for item in self.results["items"] if item["id"] == name)


class Project:
    def __init__(self, folder):
        self.folder = folder

    def write(self, files):
        """Paths start at `tasks/`, or at the project where they start with a slash."""
        for name, content in files.items():
            path = self.folder / (name[1:] if name.startswith("/") else f"tasks/{name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            text = content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n")
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def start(self, *arguments, env=None, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "taskwalk", *arguments],
            cwd=self.folder,
            env={**os.environ, **(env or {})},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **options,
        )

    def finish(self, process):
        try:
            output = process.communicate(timeout=900)[0]
        finally:
            process.kill()
        assert "Traceback" not in output, output
        runs = sorted((self.folder / "agent_workspace").glob("*"))
        return Run(process.returncode, output, runs[-1] if runs else None)

    def run(self, *arguments, env=None):
        return self.finish(self.start(*arguments, env=env))


def rules(**settings):
    return f"---\n{json.dumps(settings)}\n---\n"
