"""Makes tasks of one file's cases, each with the settings that apply to it."""

import traceback
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal

from taskwalk.errors import UnreadableFile, UsageError
from taskwalk.plan import examples, limits
from taskwalk.plan.case_names import case_names, unmasked
from taskwalk.plan.data_files import Rows, read_data_file
from taskwalk.plan.declared import BadSetting, at, printable
from taskwalk.plan.files import naming, read_bytes
from taskwalk.plan.guards import expanded
from taskwalk.plan.hints import chain_hints
from taskwalk.plan.layer import Layer, merge
from taskwalk.plan.model import Task
from taskwalk.plan.own_layer import own_layer
from taskwalk.plan.readers import reader_for
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose.asides import take_off_asides
from taskwalk.plan.readers.prose.standing import mind_standing
from taskwalk.plan.readers.prose.unrun import unrun_warnings
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.refused import masks_of_refused
from taskwalk.plan.scope import Scope
from taskwalk.plan.tree import MOST_STEPS
from taskwalk.settings import Settings

Kind = Literal["task", "setup", "teardown"]

_NOTHING_TO_DO = "It has neither steps nor an expected result."
_EMPTY_SETUP = "this setup has no steps. Write them, mark it skip, or remove it."
_MOST_TEXT = 5 * limits.FILE_BYTES


@dataclass
class Read:
    """What one file came to."""

    tasks: list[Task] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    account: list[str] = field(default_factory=list)
    data_files: set[Path] = field(default_factory=set)


def read_tasks(file: Path, kind: Kind, scope: Scope) -> Read:
    """A file that can't be read is one task with a problem."""
    settings = scope.settings()
    transcribe = partial(scope.transcribe, settings) if scope.transcribe else None
    reading = Reading(settings.columns, file, scope.root, transcribe)
    try:
        cases = reader_for(file).read_cases(read_bytes(file), reading)
        asides = take_off_asides(cases)
        for case in cases:
            mind_standing(case)
        folder = file.parent
        own = [own_layer(case, folder) for case in cases]
        plain, ids = _plain_task(file, kind, scope), [case.id for case in cases]
        read = _Maker(plain, scope).make(cases, ids, own)
        masks = {mask for task in read.tasks for mask in task.settings.mask}
        if (safe := unmasked(ids, masks)) != ids:
            read = _Maker(plain, scope).make(cases, safe, own)
    except UsageError:
        raise
    except Exception as error:  # even a reader's own fault must not cost the night its other files
        cause = error if isinstance(error, UnreadableFile | BadSetting) else _own_fault(error)
        task = unreadable(file, kind, scope, cause, masks_of_refused(file, reading.front_matter))
        return Read([task], account=reading.account)
    said = [each for case in cases for each in (*case.warnings, *unrun_warnings(case))]
    warnings = [*dict.fromkeys(said), *asides, *read.warnings, *chain_hints(read.tasks)]
    return Read(read.tasks, warnings, [*reading.account, *read.account], read.data_files)


def unreadable(path: Path, kind: Kind, scope: Scope, cause: object, *own: Layer) -> Task:
    task = _plain_task(path, kind, scope)
    settings, _ = expanded(scope.settings(*own), {})
    problem = naming(task.id, cause)
    return replace(task, title=printable(path.name), settings=settings, problem=problem)


def _own_fault(error: Exception) -> str:
    """Without the error's message, which may quote what the file asks to hide."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    return (
        f"taskwalk has a fault in reading this file ({type(error).__name__} in "
        f"{Path(last.filename).name}, line {last.lineno}). Save it in another format, or split it."
    )


def case_ids(task: Task) -> set[str]:
    """What the `cases` setting may call this task, in lower case."""
    whole = task.case.removesuffix(f".{task.row}") if task.row else ""
    return {id.casefold() for id in (task.case, whole, task.metadata.get("id", "")) if id}


def _plain_task(file: Path, kind: Kind, scope: Scope) -> Task:
    return Task(
        id=scope.id_of(file) or printable(file.name),
        kind=kind,
        title=printable(file.stem),
        file=file,
        root=scope.root,
        settings=scope.settings(),
        rules=scope.rules,
        phrases=scope.phrases,
        chain=None if kind == "teardown" else scope.chain,
    )


class _Maker:
    """Makes the tasks of one file."""

    def __init__(self, plain: Task, scope: Scope) -> None:
        self.plain, self.scope, self.read = plain, scope, Read()
        self.data: dict[tuple[str, Path], Rows] = {}
        self.steps = self.text = 0

    def make(self, cases: list[Case], ids: list[str], own: list[Layer]) -> Read:
        names = case_names(ids) if len(cases) > 1 else [""] * len(cases)
        for case, id, name, layer in zip(cases, ids, names, own, strict=True):
            task = self._task(case, name, layer)
            for each in self._for_rows(task, case, name or id, layer) or [task]:
                self._add(each)
        if len(self.read.tasks) > limits.CASES:
            raise _too_many()
        return self.read

    def _add(self, task: Task) -> None:
        last = self.read.tasks[-1] if self.read.tasks else None
        if last and last.opens and task.chain and task.chain == last.chain and not task.opens:
            # With the folder's address in its place, the chain would be sent back there.
            task = replace(task, opens=last.opens)
        self.read.tasks.append(task)

    def _layers(self, own: Layer, *ids: str) -> list[Layer]:
        scope, wanted = self.scope, dict.fromkeys(id.casefold() for id in ids if id)
        sources = (*scope.layers, own, *scope.overrides) if self.plain.kind == "task" else ()
        layers = [source.cases[id] for source in sources for id in wanted if id in source.cases]
        return [*layers, own] if own.values else layers

    def _for_rows(self, task: Task, case: Case, stem: str, own: Layer) -> list[Task]:
        if task.skip or not (case.examples or task.settings.examples):
            return []
        try:
            rows = case.examples or self._data_rows(task, case, own)
            if rows and (misfit := examples.misfit(case, rows)):
                raise UnreadableFile(misfit)
        except UnreadableFile as error:
            return [replace(task, problem=naming(self.plain.id, error))]
        if not rows:
            return []
        self._check_size(case, rows)
        self.read.warnings += examples.unchecked_columns(case, rows)
        is_alone = len(rows) == 1 and not task.case
        variables, tasks = list(task.settings.vars), []
        for row, label in zip(rows, examples.row_names(rows, task.settings.mask), strict=True):
            name = "" if is_alone else f"{stem}.{label}".removeprefix(".")
            filled = examples.with_row(case, row, variables)
            tasks.append(self._task(filled, name, own, task.case, label))
        return list(examples.titled(tasks, task.title, rows))

    def _data_rows(self, task: Task, case: Case, own: Layer) -> Rows:
        scope = self.scope
        # A folder's examples are for its tasks, and not for its setup or teardown.
        layers = (*scope.layers, *self._layers(own, case.id, task.case), *scope.overrides)
        layers = layers if task.kind == "task" else (own,)
        setting = next((each for each in reversed(layers) if "examples" in each.values), None)
        if setting is None:
            return []
        key = name, base = setting.values["examples"], setting.base
        if key not in self.data:
            file, self.data[key] = read_data_file(name, base, (scope.project, scope.root))
            self.read.data_files.update({file} - {task.file})
            columns = ", ".join(self.data[key][0])
            self.read.account.append(f"{name} gives {len(self.data[key]):,} rows of: {columns}.")
        return self.data[key]

    def _check_size(self, case: Case, rows: Rows) -> None:
        """Before the rows are filled in, which multiplies what the file holds."""
        texts = [text for step in case.steps for text in (step.action, step.expected)]
        said = "".join([*texts, *case.preconditions, *case.objective, *case.data.values()])
        slots = said.count("<") + said.count("{")
        longest = sum(max(map(len, row.values()), default=0) for row in rows)
        self.steps += (len(case.steps) + len(case.data) + len(rows[0])) * len(rows)
        self.text += len(said) * len(rows) + slots * longest
        if len(self.read.tasks) + len(rows) > limits.CASES:
            raise _too_many()
        if self.steps > MOST_STEPS or self.text > _MOST_TEXT:
            limit = f"{MOST_STEPS:,} steps and values, or {_MOST_TEXT // limits.MEGABYTE} MB"
            raise UnreadableFile(f"its examples take the file over the limit of {limit}. Split it.")

    def _task(self, case: Case, name: str, own: Layer, whole: str = "", row: str = "") -> Task:
        plain, scope = self.plain, self.scope.implying(case.platform)
        layers = self._layers(own, case.id, whole, name)
        settings = scope.settings(*layers) if layers or case.platform else plain.settings
        if plain.kind != "task":
            settings = settings.model_copy(update={"skip": merge([own]).skip})
        idle = not case.steps and (plain.kind == "task" or not case.preconditions)
        data = scope.overridden(case.data)
        settings, problem = expanded(settings, data)
        problem = case.problem or problem
        if idle and plain.kind == "setup":
            # Skipped, it would let its tasks run without whatever it was meant to prepare.
            idle, problem = False, at(case.place, _EMPTY_SETUP)
        skip = settings.skip or (_NOTHING_TO_DO if idle else "")
        task = Task(
            kind=plain.kind,
            file=plain.file,
            root=plain.root,
            rules=plain.rules,
            phrases=plain.phrases,
            id=f"{plain.id}#{name}" if name else plain.id,
            title=case.title or (f"{plain.title} {name}" if name else plain.title),
            settings=settings,
            case=name,
            row=row,
            steps=tuple(case.steps),
            objective="\n".join(case.objective),
            preconditions=tuple(case.preconditions),
            data=data,
            deliverables=tuple(case.deliverables),
            metadata=case.metadata | ({"id": case.id} if case.id else {}),
            opens=scope.opens(*layers),
            chain=_chain(plain, settings),
            skip=skip,
            problem=naming(plain.id, problem) if problem and not skip else "",
        )
        return scope.procedures.applied(task)


def _too_many() -> UnreadableFile:
    limit = f"the limit of {limits.CASES:,} cases"
    return UnreadableFile(f"with a case for each row, the file is over {limit}. Split it.")


def _chain(plain: Task, settings: Settings) -> str | None:
    return (plain.chain or plain.id) if settings.chain and plain.kind != "teardown" else None
