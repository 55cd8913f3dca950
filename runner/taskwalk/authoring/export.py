"""Writes tasks, with their recordings, as a pytest file on `taskwalk.Session`."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from taskwalk.agent.models import Models
from taskwalk.authoring.chains import chains_of
from taskwalk.authoring.saving import way_to
from taskwalk.authoring.spelling import Call, spelled_out
from taskwalk.errors import StepError, UnreadableFile, UsageError
from taskwalk.language import variables
from taskwalk.language.understand import checks_something
from taskwalk.plan.layers import read_environment
from taskwalk.plan.model import Task
from taskwalk.plan.unwritten import plan_unwritten
from taskwalk.running.masking import secrets_of
from taskwalk.running.runs.request import Request
from taskwalk.running.runs.scans import Transcriber
from taskwalk.running.sentences import script_of
from taskwalk.running.values import Values
from taskwalk.secrets import MASK, Secrets

_WIDTH = 100
_BODY = " " * 8
# These choose and schedule tasks, and say nothing of how one runs.
_FOR_RUNS = {"skip", "known_issue", "tags", "examples", "columns", "retries", "parallel", "gate"}
_LISTS = {"never", "dismiss", "mask"}
# Any other would hide what a task says of itself, and still applies when the test runs.
_HEEDED = {"TASKWALK_CACHE_DIR", "TASKWALK_PLATFORM"}
_HEAD = '''"""Written by "taskwalk export". Run it with pytest.

The rules, phrases, setups and teardowns of each task's folder are read when the test runs.
"""

from pathlib import Path

import pytest

import taskwalk

PROJECT = {project}


@pytest.fixture(autouse=True)
def in_the_project(monkeypatch):
    monkeypatch.chdir(PROJECT)
'''


@dataclass
class Exported:
    source: str = ""
    tests: int = 0
    warnings: list[str] = field(default_factory=list)


def export(request: Request, target: Path) -> Exported:
    """`target` is where the file will lie. Raises `TaskwalkError`."""
    project = Path.cwd()
    whole = read_environment(project)
    environ = {
        name: value
        for name, value in whole.items()
        if not name.upper().startswith("TASKWALK_") or name.upper() in _HEEDED
    }
    plan = request.plan(project, environ, Transcriber(project, Models(environ), False))
    if problem := next((task.problem for task in plan.items() if task.problem), ""):
        raise UnreadableFile(problem)
    writer = _Writer(project, environ, secrets_of(plan, Secrets(whole)), request.settings)
    tests = ["\n".join(writer.test(chain)) for chain in chains_of(plan)]
    if not tests:
        raise UsageError('There is no task to export. "taskwalk check" shows what is read.')
    source = "\n\n".join([_HEAD.format(project=_way(target, project)), *(f"{t}\n" for t in tests)])
    return Exported(source, len(tests), writer.warnings)


def _way(target: Path, project: Path) -> str:
    if Path(way := way_to(project.resolve(), target.resolve().parent)).is_absolute():
        return f"Path({_literal(way)})"
    return "Path(__file__).resolve().parent" + ("" if way == "." else f" / {_literal(way)}")


@dataclass
class _Writer:
    project: Path
    environ: Mapping[str, str]
    secrets: Secrets
    flags: Mapping[str, object]
    warnings: list[str] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    masked: dict[str, str] = field(default_factory=dict)
    """The secret that stands for each value of a task's own `mask`."""

    def test(self, chain: Sequence[Task]) -> Iterator[str]:
        """Cases that continue one another are one test."""
        tasks, last = [task for task in chain if not task.skip], chain[-1]
        if not tasks:
            tasks = list(chain)
            yield f"@pytest.mark.skip(reason={_literal(self.secrets.mask(last.skip))})"
        elif len(tasks) == 1 and (issue := tasks[0].settings.known_issue):
            reason = _literal(self.secrets.mask(issue))
            yield f"@pytest.mark.xfail(raises=taskwalk.StepFailure, reason={reason})"
        yield f"def {self._name(last.title if len(chain) == 1 else last.file.stem)}():"
        folder = last.file.parent
        where = folder.relative_to(self.project) if folder.is_relative_to(self.project) else folder
        flags = {name: value for name, value in self.flags.items() if value is not None}
        arguments = [_literal(where.as_posix())]
        for name, values in (("settings", flags), ("front_matter", self._front_matter(tasks))):
            arguments += [f"{name}={_literal(values)}"] if values else []
        yield from _call("    with taskwalk.Session", arguments, " as app:")
        body = []
        for before, task in zip([None, *tasks], tasks, strict=False):
            body += [""] * bool(before) + list(self._task(task, before))
        yield from body
        if all(line.strip()[:1] in ("", "#") for line in body):
            yield f"{_BODY}pass"

    def _name(self, title: str) -> str:
        words = re.findall(r"[^\W_]+", self.secrets.mask(title).lower())
        stem = "_".join(["test", *(word for word in words if f"_{word}".isidentifier())])[:70]
        stem = name = "test_task" if stem == "test" else stem
        # Python takes two names for the same where their normal forms are.
        while (key := unicodedata.normalize("NFKC", name)) in self.names:
            name = f"{stem}_{len(self.names) + 1}" if name == stem else f"{name}_"
        self.names.add(key)
        return name

    def _front_matter(self, tasks: Sequence[Task]) -> dict[str, Any]:
        """What the tasks' own settings and test data add to their folder's."""
        folder = plan_unwritten(
            tasks[0].file.parent,
            project=self.project,
            root=tasks[0].root,
            flags=self.flags,
            environ=self.environ,
            front_matter={},
        )
        own = [self._own(task, folder.task.settings.model_dump(mode="json")) for task in tasks]
        for key in ("timeout", "step_turns"):
            if longest := max(one.get(key, 0) for one in own):
                own = [one | {key: longest} for one in own]
        if any({"url": own[0].get("url")} | one != {"url": None} | own[0] for one in own):
            first, last = tasks[0].id, tasks[-1].id
            raise UsageError(
                f"The chain from {first} to {last} can't be one test, because its tasks have "
                "different settings or test data."
            )
        return own[0]

    def _own(self, task: Task, folder: Mapping[str, Any]) -> dict[str, Any]:
        values = task.settings.model_dump(mode="json", exclude=_FOR_RUNS)
        values["vars"] = variables.merge(values["vars"], task.data)
        own: dict[str, Any] = {}
        # The mask comes first, as the other values may spell out what it lists.
        for key, value in {"mask": values["mask"], **values}.items():
            if isinstance(value, dict):
                value = {k: v for k, v in value.items() if folder[key].get(k) != v} or None
            elif key in _LISTS:
                value = [one for one in value if one not in folder[key]] or None
            if value is not None and (value != folder[key] or (key == "url" and task.opens)):
                own[key] = (self._masks if key == "mask" else self._veiled)(value, task)
        return own

    def _masks(self, values: Any, task: Task) -> list[str]:
        for value in (one for one in values if "${" not in one and one not in self.masked):
            variable = f"MASKED_{len(self.masked) + 1}"
            self.masked[value] = f"${{secret:{variable}}}"
            name, place = task.id, values.index(value) + 1
            self.warnings.append(
                f"Value {place} of the mask of {name} is left out. Set {variable} to it."
            )
        return [self.masked.get(one, one) for one in values]

    def _veil(self, text: str, task: Task) -> str:
        text = Values(task, self.secrets, {}, {}).veil(text)
        for number, value in enumerate(task.settings.mask, 1):
            if value in self.masked:
                text = text.replace(f"${{secret:mask.{number}}}", self.masked[value])
        return text

    def _veiled(self, value: Any, task: Task) -> Any:
        if isinstance(value, dict):
            return {key: self._veiled(one, task) for key, one in value.items()}
        if not isinstance(value, str):
            return value
        veiled = self._veil(value, task)
        if veiled.count(MASK) == value.count(MASK):
            return veiled
        if any(secret in value for secret in self.secrets.values):
            name = task.id
            raise UsageError(f"{name} spells a secret out. Write ${{secret:NAME}} in its place.")
        return value

    def _task(self, task: Task, before: Task | None) -> Iterator[str]:
        name, veil = task.id, partial(self._veil, task=task)
        try:
            spelled = spelled_out(task, self.project, self.secrets)
        except StepError as error:
            raise UnreadableFile(f"{name}: {error}") from None
        if spelled.is_outdated:
            self.warnings.append(f"The rules have changed since {name} was recorded.")
        if not any(checks_something(script_of(step, task)) for step in task.steps):
            self.warnings.append(f"{name} checks nothing, nor does its test.")
        yield from _comment(veil(f"{task.title} ({name})\n{task.objective}"))
        if before and task.opens and task.opens is not before.opens:
            yield f'{_BODY}app.do("Open the app")'
        for text, calls in zip(task.preconditions, spelled.preconditions, strict=True):
            yield ""
            yield from _comment(veil(text), "Precondition: ")
            yield from self._calls(calls, task)
            if any(call.is_assumed for call in calls):
                self.warnings.append(f"A precondition of {name} is assumed unless a model is set.")
        for number, (step, calls) in enumerate(zip(task.steps, spelled.steps, strict=True), 1):
            label = f"{number}. "
            yield ""
            yield from _comment(veil(step.action or step.expected), label)
            expected = step.expected if step.action else ""
            yield from _comment(veil(expected), f"{' ' * len(label)}Expected: ")
            yield from self._calls(calls, task)
            if any(call.needs_model for call in calls):
                self.warnings.append(f"Step {number} of {name} needs a model when the test runs.")

    def _calls(self, calls: Sequence[Call], task: Task) -> Iterator[str]:
        if not calls:
            yield f"{_BODY}# Its recording holds nothing to do or to check."
        for call in calls:
            if call.needs_model:
                without = "it is assumed" if call.is_assumed else "this raises StepError"
                yield f"{_BODY}# NEEDS A MODEL: no recording spells it out. With none, {without}."
            arguments = [_literal(self._veiled(one, task)) for one in call.sentences]
            by = [self._veiled(one, task) for one in call.by]
            yield from _call(
                f"{_BODY}app.{call.verb}", arguments + [f"by={_literal(by)}"] * bool(by)
            )


def _literal(value: object) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{_literal(k)}: {_literal(v)}' for k, v in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_literal, value))}]"
    text = repr(value)
    is_plain = isinstance(value, str) and not {'"', "'"} & set(value)
    return f'"{text[1:-1]}"' if is_plain else text


def _call(start: str, arguments: Sequence[str], end: str = "") -> list[str]:
    line, indent = f"{start}({', '.join(arguments)}){end}", " " * (len(start) - len(start.lstrip()))
    if len(line) <= _WIDTH and (end or len(arguments) == 1):
        return [line]
    return [f"{start}(", *(f"{indent}    {one}," for one in arguments), f"{indent}){end}"]


def _comment(text: str, label: str = "") -> Iterator[str]:
    shown = ("".join(c if c.isprintable() else " " for c in line) for line in text.splitlines())
    lines = [part for line in shown for part in textwrap.wrap(line, _WIDTH - 10 - len(label))]
    for place, line in enumerate(lines):
        yield f"{_BODY}# {' ' * len(label) if place else label}{line}"
