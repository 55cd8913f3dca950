"""Which steps of a plan need a model, and what can be known to be wrong with it before it runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.language.stand_ins import to_keep, with_stand_ins
from taskwalk.language.understand import Line, lines_of
from taskwalk.plan.model import Remark, Step, Task
from taskwalk.results.model import How
from taskwalk.running.ladder.replaying import instructions
from taskwalk.running.learning.notebook import Notebook, Page
from taskwalk.running.sentences import script_of
from taskwalk.running.values import Values
from taskwalk.secrets import Secrets
from taskwalk.ui.actions import AskModel, Judge

Key = tuple[str, int]
"""An item's id, and a step's number."""


@dataclass
class Needs:
    problems: list[Remark] = field(default_factory=list)
    for_model: dict[Key, list[Line]] = field(default_factory=dict)
    """The sentences that are neither literal nor recorded."""
    always: set[Key] = field(default_factory=set)
    """The steps that hold a judgement or a decision, which no recording can stand for."""
    recorded: set[Key] = field(default_factory=set)

    def how(self, key: Key) -> How:
        return "model" if key in self.for_model else "replay" if key in self.recorded else "literal"


def needs_of(tasks: Sequence[Task], project: Path, secrets: Secrets) -> Needs:
    needs = Needs([Remark(file_of(task), task.problem) for task in tasks if task.problem])
    has_recordings = cache(lambda cache_dir: (project / cache_dir).exists())
    readers: dict[object, _Reader] = {}
    for task in tasks:
        notebook = None
        if has_recordings(task.settings.cache_dir):
            notebook = _notebook(task, project, secrets, needs)
        alike = id(task.phrases), *task.settings.vars, *task.data
        reader = readers.get(alike) or readers.setdefault(alike, _Reader(task))
        is_exact = notebook is not None or task.settings.engine == "model"
        for number, step in enumerate(task.steps, 1):
            page = notebook.page(step) if notebook else None
            try:
                lines = None if is_exact else reader.unread(step)
                if lines is None:
                    _add(step, task, page, (task.id, number), needs)
                elif lines:
                    needs.for_model[task.id, number] = lines
            except StepError as error:
                place = step.place or f"step {number}"
                needs.problems.append(Remark(file_of(task), f"{task.id}, {place}: {error}"))
    return needs


def file_of(task: Task) -> str:
    return task.id.removesuffix(f"#{task.case}") if task.case else task.id


def _notebook(task: Task, project: Path, secrets: Secrets, needs: Needs) -> Notebook | None:
    """Only for a task that has a recording."""
    try:
        notebook = Notebook(task, project, Values(task, secrets, {}, {}).veil, can_record=False)
    except StepError as error:
        message = str(error).replace(f"{project}/", "").replace(f"{project}\\", "")
        needs.problems.append(Remark(file_of(task), message))
        return None
    if not notebook.path.exists():
        return None
    for text in task.preconditions:
        notebook.page(Step(text))
    return notebook


def _add(step: Step, task: Task, page: Page | None, key: Key, needs: Needs) -> None:
    for line in lines_of(script_of(step, task)):
        part = page.take(line) if page else None
        meaning = instructions(part.do + part.checks) if part else line.meaning
        if is_asked := _asks(meaning or ()):
            needs.always.add(key)
        if is_asked or meaning is None or task.settings.engine == "model":
            needs.for_model.setdefault(key, []).append(line)
        if part:
            needs.recorded.add(key)


def _asks(meaning: Sequence[object]) -> bool:
    return any(isinstance(one, AskModel | Judge) for one in meaning)


class _Reader:
    """Reads each wording once, for the tasks that have the same phrases and names of data."""

    def __init__(self, task: Task) -> None:
        wordings = (phrase.wording for phrase in task.phrases)
        self._task, self._kept = task, to_keep((*wordings, *task.settings.vars, *task.data))
        self._known: dict[tuple[str, bool], tuple[bool, ...] | None] = {}

    def unread(self, step: Step) -> list[Line] | None:
        """The step's sentences that are not literal, or None where it takes a closer look."""
        lines = []
        for text, is_expected in ((step.action, False), (step.expected, True)):
            if text:
                key = with_stand_ins(text, self._kept), is_expected
                if key not in self._known:
                    self._known[key] = self._read(*key)
                if (claims := self._known[key]) is None:
                    return None
                if claims:
                    lines.append(Line(text, claims[0]))
        return lines

    def _read(self, text: str, is_expected: bool) -> tuple[bool, ...] | None:
        """Nothing for a literal text. For one sentence that is not, whether it is a claim."""
        try:
            lines = list(
                lines_of(script_of(Step("", text) if is_expected else Step(text), self._task))
            )
        except StepError:
            return None
        if all(line.meaning and not _asks(line.meaning) for line in lines):
            return ()
        is_whole = len(lines) == 1 and lines[0].meaning is None and lines[0].text == text
        return (lines[0].is_claim,) if is_whole else None
