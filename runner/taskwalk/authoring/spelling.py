"""Spells a task out, with its phrases and its recording, as calls on a session."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from taskwalk.errors import StepError
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line, Optional, lines_of, without_optional_mark
from taskwalk.plan.model import Step, Task
from taskwalk.recordings.model import Part
from taskwalk.running.ladder.replaying import instructions
from taskwalk.running.learning.notebook import Notebook, Page
from taskwalk.running.sentences import is_optional, script_of
from taskwalk.running.values import Values
from taskwalk.secrets import Secrets
from taskwalk.ui.actions import AskModel, Ensure, Instruction, Judge
from taskwalk.ui.checks import Check


@dataclass(frozen=True)
class Call:
    verb: Literal["do", "check", "ensure"]
    sentences: tuple[str, ...]
    meaning: tuple[Instruction, ...] = ()
    """Empty where it is not known beforehand what will run."""
    needs_model: bool = False
    is_recorded: bool = False
    by: tuple[str, ...] = ()

    @property
    def is_assumed(self) -> bool:
        """Whether a session with no model passes over it, as a run does."""
        return self.verb == "ensure" and self.needs_model and not self.is_recorded

    @property
    def step(self) -> Step:
        text = "\n".join(self.sentences)
        return Step(expected=text) if self.verb == "check" else Step(text)


@dataclass(frozen=True)
class Spelled:
    preconditions: list[list[Call]]
    steps: list[list[Call]]
    is_outdated: bool
    """The rules have changed since it was recorded."""


def spelled_out(task: Task, project: Path, secrets: Secrets) -> Spelled:
    """Raises `StepError` where a phrase or the recording can't be read."""
    notebook = Notebook(task, project, Values(task, secrets, {}, {}).veil, can_record=False)
    given = [Step(text) for text in task.preconditions]
    pages = [notebook.page(step) for step in (*given, *task.steps)]
    return Spelled(
        [list(_precondition(step, task, page)) for step, page in zip(given, pages, strict=False)],
        [_step(s, task, page) for s, page in zip(task.steps, pages[len(given) :], strict=True)],
        any(page.is_outdated for page in pages),
    )


def _precondition(step: Step, task: Task, page: Page) -> Iterator[Call]:
    lines = list(lines_of(script_of(step, task)))
    parts = [page.take(line) for line in lines]
    if not any(parts):
        needs_model = not all(_is_literal(line.meaning) for line in lines)
        yield Call("ensure", (step.action,), needs_model=needs_model)
        return
    for line, part in zip(lines, parts, strict=True):
        if part is None:
            yield Call("ensure", (line.text,), needs_model=not _is_literal(line.meaning))
        elif not part.assumed and (part.do or part.checks):
            do = _actions_of(part)
            yield Call(
                "ensure",
                part.checks or do,
                needs_model=not _is_literal(instructions(part.do + part.checks)),
                is_recorded=True,
                by=do if part.checks else (),
            )


def _step(step: Step, task: Task, page: Page) -> list[Call]:
    script = script_of(step, task)
    calls, is_exact = list[Call](), True
    for one in (Optional(script),) if is_optional(step) else script:
        if isinstance(one, Optional):
            inner = _merged([c for line in lines_of(one.lines) for c in _line(line, task, page)])
            is_flat = not any(isinstance(line, Optional) for line in one.lines)
            is_exact &= is_flat and all(_reads_back(call, task) and call.meaning for call in inner)
            calls += [_optional(inner)] if inner else []
        else:
            calls += (inner := list(_line(one, task, page)))
            is_exact &= all(_reads_back(call, task) for call in inner)
    return _merged(calls) if is_exact else _as_written(step, calls)


def _line(line: Line, task: Task, page: Page) -> Iterator[Call]:
    verb: Literal["do", "check"] = "check" if line.is_claim else "do"
    if part := page.take(line):
        yield from _recorded(part)
    elif _is_literal(line.meaning) and task.settings.engine != "model":
        pieces = tuple(line.text.split("\n"))
        yield Call(
            verb, pieces if all(map(str.strip, pieces)) else (line.text,), line.meaning or ()
        )
    else:
        yield Call(verb, (line.text,), needs_model=True)


def _recorded(part: Part) -> Iterator[Call]:
    if do := tuple(instructions(part.do)):
        if _is_literal(do):
            yield Call("do", part.do, do, is_recorded=True)
        else:
            yield Call("do", _actions_of(part), needs_model=True)
    # As in a replay, the tester's own values are judged first.
    for text in sorted(part.checks, key=lambda one: one in part.chosen):
        if _is_literal(meaning := tuple(instructions([text]))):
            yield Call("check", (text,), meaning, is_recorded=True)
        else:
            yield Call("check", (text,), needs_model=True)


def _actions_of(part: Part) -> tuple[str, ...]:
    if not part.do or _is_literal(instructions(part.do)):
        return part.do
    # What the model is asked goes on with what it is to remember for later checks.
    return (". ".join(one.rstrip(".") for one in part.do),)


def _is_literal(meaning: Sequence[Instruction] | None) -> bool:
    return bool(meaning) and not any(isinstance(one, AskModel | Judge) for one in meaning or ())


def _reads_back(call: Call, task: Task) -> bool:
    """A recording bypasses phrases, and so does a phrase's own body. A session doesn't."""
    if not call.meaning:
        return True
    try:
        lines = lines_of(script_of(call.step, task))
    except StepError:
        return False
    read = [one for line in lines for one in line.meaning or (None,)]
    return list(map(_bare, read)) == list(map(_bare, call.meaning))


def _bare(instruction: Instruction | None) -> Instruction | None:
    return instruction.check if isinstance(instruction, Ensure) else instruction


def _optional(calls: Sequence[Call]) -> Call:
    first, *rest = (text for call in calls for text in call.sentences)
    return Call(
        "do",
        (f"(optional) {first}", *rest),
        needs_model=any(call.needs_model for call in calls),
        is_recorded=any(call.is_recorded for call in calls),
    )


def _as_written(step: Step, calls: Sequence[Call]) -> list[Call]:
    """Without its recording, which a session doesn't have."""
    needs_model = any(call.needs_model or call.is_recorded for call in calls)
    action, expected = (without_optional_mark(one)[0] for one in (step.action, step.expected))
    if is_optional(step):
        claim = f"Verify that {expected}" if needs_model and expected else expected
        whole = Call("do", tuple(filter(None, (action, claim))), needs_model=needs_model)
        return [_optional([whole])]
    written = [Call("do", (action,)), Call("check", (expected,))]
    return [replace(call, needs_model=needs_model) for call in written if call.sentences[0]]


def _merged(calls: Sequence[Call]) -> list[Call]:
    merged: list[Call] = []
    for call in calls:
        if merged and (last := merged[-1]).meaning and call.meaning and last.verb == call.verb:
            merged[-1] = Call(
                call.verb,
                last.sentences + call.sentences,
                last.meaning + call.meaning,
                is_recorded=last.is_recorded or call.is_recorded,
            )
        else:
            merged.append(call)
    return merged


def rest_of(calls: Sequence[Call], done: Sequence[Instruction]) -> list[Call]:
    """What follows the last action that is known to have been done."""
    rest, actions = list(calls), sum(not isinstance(one, Check | Ensure) for one in done)
    while actions and rest and rest[0].meaning:
        meaning = list(rest.pop(0).meaning)
        while actions and meaning:
            actions -= not isinstance(meaning.pop(0), Check | Ensure)
        if meaning:
            rest.insert(0, Call("do", tuple(map(sentence, meaning)), tuple(meaning)))
    return rest
