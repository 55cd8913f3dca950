"""One task's dealings with experience: the lessons that it may use, and those that it teaches."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from taskwalk.agent.body import Example
from taskwalk.errors import StepError
from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line
from taskwalk.plan.model import Step, Task
from taskwalk.recordings.experience import Shelf, Shelved, one_wording
from taskwalk.recordings.model import Lesson, Part
from taskwalk.results.model import Reuse
from taskwalk.running import leaning
from taskwalk.running.body import GuardedBody, step_text
from taskwalk.running.drafts import Draft, demonstrated, lesson_from
from taskwalk.running.notebook import Page, digest, digests_of, writes
from taskwalk.running.questions import PREFIX
from taskwalk.running.screen_kinds import app_of, contents_of, kind_of
from taskwalk.running.script import Literal
from taskwalk.secrets import REFERENCE
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.snapshot import Snapshot

_LONGEST_EXAMPLE = 30


def has_experience(settings: Settings) -> bool:
    return settings.experience and settings.cache_strategy != "none" and settings.engine != "model"


def reuses(settings: Settings) -> bool:
    return has_experience(settings) and settings.cache_strategy != "record"


def circumstances(task: Task, veil: Callable[[str], str]) -> tuple[str, str]:
    """Digests of its data and of its rules. Unlike a recording, a lesson minds variables too."""
    data, rules = digests_of(task, veil)
    variables = {name: veil(value) for name, value in sorted(task.settings.vars.items())}
    return digest([data, variables]) if variables else data, rules


@dataclass
class Memory:
    body: GuardedBody
    shelf: Shelf
    _step: Step = field(default_factory=Step)
    _opening: Snapshot | None = None
    _past: list[tuple[Step, list[Literal]]] = field(default_factory=list)
    _learned: list[Lesson] = field(default_factory=list)
    _used: list[Path] = field(default_factory=list)
    _stale: list[Path] = field(default_factory=list)
    _has_healed: bool = False
    _shown: tuple[Lesson, int] | None = None
    """Of a demonstration: where its first step began, and that step's place in `_past`."""

    def __post_init__(self) -> None:
        self._values = self.body.performer.values
        self._task, self._settings = self._values.task, self._values.task.settings
        self._teaches = (
            has_experience(self._settings)
            and writes(self._settings)
            and self._settings.save_experience != "never"
        )

    def begin(self, step: Step, *, is_precondition: bool) -> None:
        self._step = step
        if not self._past:
            self._opening = self.body.start
        if self._settings.demonstration and self._teaches and not (is_precondition or self._shown):
            with suppress(StepError):  # A screen that has broken says so through the step.
                self._shown = self._here(Line(self._task.title), False), len(self._past)

    def end(self, page: Page, drafts: dict[int, Draft], *, passed: bool) -> None:
        self._has_healed |= bool(page.healed)
        kept = ((drafts[n], part) for n, part in enumerate(page.kept) if passed and n in drafts)
        self._learned += filter(None, (lesson_from(draft, part) for draft, part in kept))
        self._past.append((self._step, list(self.body.performer.trace.done)))

    def recall(self, line: Line, ensure: bool) -> tuple[Shelved | None, str]:
        """The lesson that fits here, or else why one for the same sentence doesn't."""
        if not reuses(self._settings):
            return None, ""
        found = self.shelf.index().about(self._values.veil(line.text))
        found = [one for one in found if is_for(one.lesson, line, ensure, self._task)]
        if not found:
            return None, ""
        here, why = self._here(line, ensure), ""
        found.sort(key=lambda one: (not one.lesson.demonstration, not one.lesson.part.checks))
        for one in (one for one in found if one.lesson.app == here.app):
            if not (misfit := self._misfit(one.lesson, here)):
                return one, ""
            why = why or f"What {one.lesson.task} did for “{line.text}” was not reused: {misfit}."
        return None, why

    def _misfit(self, lesson: Lesson, here: Lesson) -> str:
        sentences = " ".join((*lesson.part.do, *lesson.part.checks))
        secrets = {name for name in REFERENCE.findall(sentences) if not name.startswith(PREFIX)}
        sets = {
            one.variable.casefold()
            for text in lesson.part.do
            for one in parse(text) or ()
            if isinstance(one, a.Remember)
        }
        known = {name.casefold() for name in self._values.known}
        uses = {name.casefold() for name in re.findall(r"(?<!\$)\$\{([^{}:]*)\}", sentences)}
        misfits = {
            "it may mean something else in another task": lesson.only_an_example,
            "the rules differ": lesson.rules != here.rules,
            "the data differs": lesson.data != here.data,
            "that was on a different screen": not here.layout or lesson.layout != here.layout,
            **{
                f"it depends on its {name}": here.needs_same.get(name) != value
                for name, value in lesson.needs_same.items()
            },
            "it uses a secret that this task doesn't": secrets - self._values.secret_names.keys(),
            "it uses a value that this task has not remembered": uses - known - sets,
            "it would overwrite a variable": sets & known,
        }
        return next((why for why, is_so in misfits.items() if is_so), "")

    def use(self, found: Shelved) -> Reuse:
        self._used.append(found.path)
        file = Path(self._settings.cache_dir, found.path.relative_to(self.shelf.cache_dir))
        lesson = found.lesson
        return Reuse(task=lesson.task, demonstration=lesson.demonstration, file=file.as_posix())

    def doubt(self, found: Shelved) -> None:
        """It goes only if the task passes without it. Otherwise the app may be what is wrong."""
        self._stale.append(found.path)

    def examples(self, line: Line) -> list[Example]:
        most = self._settings.experience_examples
        if not (most and has_experience(self._settings)):
            return []
        veil, latest = self._values.veil, self.body.performer.actor.watch.latest
        similar = self.shelf.like(veil(line.sentence), veil(app_of(self._settings, latest)))
        similar.sort(key=lambda pair: -pair[0] - 10 * pair[1].lesson.demonstration)
        examples: dict[tuple[str, ...], Example] = {}
        for _, one in similar:
            lesson, do = one.lesson, one.lesson.part.do
            # Whoever records afresh doesn't want the model's old answer back.
            is_wanted = lesson.demonstration or (
                reuses(self._settings) and lesson.task != self._task.id
            )
            is_usable = lesson.platform == self._settings.platform and one.path not in self._stale
            if is_wanted and is_usable and 0 < len(do) <= _LONGEST_EXAMPLE:
                example = Example(lesson.part.sentence, do, lesson.screen, lesson.demonstration)
                examples.setdefault(do, example)
        return list(examples.values())[:most]

    def draft(self, line: Line, ensure: bool) -> Draft | None:
        """Before the sentence is worked out. None where it could teach nothing."""
        if not self._teaches:
            return None
        task, values = self._task, self._values
        last = self._last_action()

        def text(*parts: str) -> str:
            return values.plain("\n".join(parts))

        given = (*task.settings.vars.values(), *task.data.values(), *values.built_in.values())
        secrets = (f"${{secret:{name}}}" for name in values.secret_names if name.startswith(PREFIX))
        sources = leaning.Sources(
            sentence=text(line.text),
            step=text(*last) if line.is_claim else "",
            shared=text(*task.rules, *given, *secrets),
            earlier=text(*self._lead_up()),
            heading=text(task.title, task.objective, *task.deliverables),
            later=text(*(step.action for step in self.body.later)),
            remembered=frozenset(f"${{{name.lower()}}}" for name in values.remembered),
            plain=values.plain,
        )
        return Draft(line, self._here(line, ensure), sources, values.veil)

    def _here(self, line: Line, ensure: bool) -> Lesson:
        """A lesson that says only where it is, with all that it could lean on."""
        veil, task = self._values.veil, self._task
        kind = kind_of(self.body.look(), self._settings, veil)
        # A device is shared, so what it showed at first matters even where nobody looked.
        is_unknown = self._opening is None and self._settings.platform != "browser"
        opening = task.id if is_unknown else contents_of(self._opening, veil)
        leans = {
            leaning.PRECONDITIONS: [*task.preconditions, *_setups(task)],
            leaning.LAST_ACTION: self._last_action(),
            leaning.EARLIER_STEPS: [opening, *self._lead_up()],
        }
        data, rules = circumstances(task, veil)
        return Lesson(
            task=task.id,
            platform=self._settings.platform,
            app=kind.app,
            screen=kind.name,
            layout=kind.layout,
            data=data,
            rules=rules,
            ensure=ensure,
            needs_same={name: digest([name, *map(veil, texts)]) for name, texts in leans.items()},
            part=Part(sentence=veil(line.text), claim=line.is_claim),
        )

    def _lead_up(self) -> list[str]:
        past = [text for step, done in self._past for text in (step_text(step), *_actions(done))]
        return [*past, *_actions(self.body.performer.trace.done)]

    def _last_action(self) -> list[str]:
        steps = reversed([*self._past, (self._step, self.body.performer.trace.done)])
        acted = ([one_wording(step.action), *_actions(done)] for step, done in steps)
        return next((texts for texts in acted if texts[1:]), [])

    def teach(self, confirm: Callable[[str], bool] | None, *, is_literal: bool) -> None:
        """Only for a task that passed. Raises `StepError` where a file can't be written."""
        # Until a person has accepted a healed step, nothing that follows it is known to be right.
        if not self._teaches or self._has_healed:
            return
        lessons, outdated = list(self._learned), list(self._stale)
        if self._shown:
            done = [one for _, done in self._past[self._shown[1] :] for one in done]
            if is_literal and done:
                lessons.append(demonstrated(self._shown[0], done, self._values.veil))
            else:
                self.shelf.warn("It was not kept as a demonstration: every step must be literal.")
        if not (lessons or outdated):
            return
        own, index = self.shelf.taught_by(self._task.id), self.shelf.index()
        outdated += [one.path for one in own if one.lesson.demonstration]
        for lesson in lessons:
            alike = index.about(lesson.part.sentence)
            outdated += [one.path for one in alike if _replaces(lesson, one.lesson)]
        paths = {self.shelf.path_for(lesson): lesson for lesson in lessons}
        new = [lesson for path, lesson in paths.items() if not path.exists()]
        if new and self._settings.save_experience == "ask":
            listed = ", ".join(f"“{one.part.sentence}”" for one in new)
            if not (confirm and confirm(f"{self._task.id}: keep {listed} for other tasks?")):
                return
        for lesson in new:
            self.shelf.add(lesson)
        for path in set(outdated) - paths.keys():
            self.shelf.remove(path)

    def unteach(self) -> None:
        """After the evaluator's veto: what this task has used, and what it taught before."""
        if has_experience(self._settings) and writes(self._settings):
            taught = (one.path for one in self.shelf.taught_by(self._task.id))
            for path in (*self._used, *taught):
                self.shelf.remove(path)


def is_for(lesson: Lesson, line: Line, ensure: bool, task: Task) -> bool:
    """Whether it is a lesson for this kind of sentence, and one that could pass on something."""
    part = lesson.part
    # Whoever deletes a task's recording wants it worked out again.
    if lesson.task == task.id or (lesson.platform, lesson.ensure) != (
        task.settings.platform,
        ensure,
    ):
        return False
    has_enough = part.checks if line.checks or ensure else part.do or part.checks
    meanings = [parse(text) for text in (*part.do, *part.checks)]
    is_literal = all(one and not isinstance(one[0], a.AskModel) for one in meanings)
    return part.claim == line.is_claim and bool(has_enough) and is_literal


def _replaces(new: Lesson, old: Lesson) -> bool:
    """A task that is recorded again replaces its own lessons too, whatever has changed."""
    kinds = {(one.platform, one.app, one.part.claim) for one in (new, old)}
    if old.demonstration or len(kinds) > 1:
        return False
    keys = ("layout", "data", "rules", "ensure", "needs_same")
    is_alike = all(getattr(new, key) == getattr(old, key) for key in keys)
    return is_alike or new.task == old.task


def _setups(task: Task) -> list[str]:
    folders = (one for one in task.file.parents if one.is_relative_to(task.root))
    files = (file for folder in folders for file in sorted(folder.glob("[Ss][Ee][Tt][Uu][Pp].*")))
    return [file.relative_to(task.root).as_posix() for file in files if file != task.file]


def _actions(done: Sequence[Literal]) -> list[str]:
    return [sentence(one) for one in done if isinstance(one, a.ScreenAction | a.UseTool)]
