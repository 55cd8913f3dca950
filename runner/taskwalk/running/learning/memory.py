"""One task's dealings with experience: the lessons that it may use, and those that it teaches."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from types import UnionType

from taskwalk.agent.body import Example
from taskwalk.errors import StepError
from taskwalk.language.grammar import parse
from taskwalk.language.understand import Line
from taskwalk.plan.model import Step, Task
from taskwalk.recordings.experience import Shelf, Shelved
from taskwalk.recordings.model import Lesson
from taskwalk.results.model import Reuse
from taskwalk.running.acting.script import Literal
from taskwalk.running.learning.body import GuardedBody
from taskwalk.running.learning.leaning import IN_WORDS
from taskwalk.running.learning.lesson_drafts import Draft, demonstrated, lesson_from
from taskwalk.running.learning.notebook import Page, writes
from taskwalk.running.learning.questions import PREFIX
from taskwalk.running.learning.scenery import Scenery
from taskwalk.running.learning.screen_kinds import app_of
from taskwalk.running.learning.situation import Here, Situation
from taskwalk.secrets import REFERENCE
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check

_LONGEST_EXAMPLE = 30


def has_experience(settings: Settings) -> bool:
    return settings.experience and settings.cache_strategy != "none" and settings.engine != "model"


def reuses(settings: Settings) -> bool:
    return has_experience(settings) and settings.cache_strategy != "record"


@dataclass
class Memory:
    body: GuardedBody
    shelf: Shelf
    _learned: list[Lesson] = field(default_factory=list)
    _used: list[Path] = field(default_factory=list)
    _stale: list[Path] = field(default_factory=list)
    _has_healed: bool = False
    _shown: tuple[Lesson, int] | None = None
    """Of a demonstration: where its first step began, and that step's place among the steps."""

    def __post_init__(self) -> None:
        self._values = self.body.performer.values
        self._task, self._settings = self._values.task, self._values.task.settings
        self._situation = Situation(self.body)
        self._teaches = (
            has_experience(self._settings)
            and writes(self._settings)
            and self._settings.save_experience != "never"
        )

    def begin(self, step: Step, *, is_precondition: bool) -> None:
        self._situation.begin(step)
        if self._settings.demonstration and self._teaches and not (is_precondition or self._shown):
            with suppress(StepError):  # A screen that has broken says so through the step.
                here = self._situation.here(Line(self._task.title), False)
                self._shown = here.lesson, len(self._situation.past)

    def end(self, page: Page, drafts: dict[int, Draft], *, passed: bool) -> None:
        self._has_healed |= bool(page.healed)
        kept = ((drafts[n], part) for n, part in enumerate(page.kept) if passed and n in drafts)
        self._learned += filter(None, (lesson_from(draft, part) for draft, part in kept))
        if has_experience(self._settings):
            self._situation.end()

    def recall(self, line: Line, ensure: bool) -> tuple[Shelved | None, str]:
        """The lesson that fits here, or else why one for the same sentence doesn't."""
        if not reuses(self._settings):
            return None, ""
        found = self.shelf.index().about(self._values.veil(line.text))
        found = [one for one in found if is_for(one.lesson, line, ensure, self._task)]
        if not found:
            return None, ""
        here, why = self._situation.here(line, ensure), ""
        found.sort(key=lambda one: (not one.lesson.demonstration, not one.lesson.part.checks))
        for one in (one for one in found if one.lesson.app == here.lesson.app):
            if not (misfit := self._misfit(one.lesson, here)):
                return one, ""
            why = why or f"What {one.lesson.task} did for “{line.text}” was not reused: {misfit}."
        return None, why

    def _misfit(self, lesson: Lesson, where: Here) -> str:
        here, scenery, digests = where.lesson, where.scenery, where.digests(lesson.part)
        sentences = " ".join((*lesson.part.do, *lesson.part.checks))
        secrets = {name for name in REFERENCE.findall(sentences) if not name.startswith(PREFIX)}
        secrets -= {*self._values.secret_names, *self._lent_by(lesson)}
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
                f"it depends on its {IN_WORDS.get(name, name)}": True
                for name, value in lesson.needs_same.items()
                if digests.get(name) != value
            },
            **dict.fromkeys(_other_data(lesson.on_screen, scenery), True),
            "it uses a secret that this task doesn't": secrets,
            "it uses a value that this task has not remembered": uses - known - sets,
            "it would overwrite a variable": sets & known,
        }
        return next((why for why, is_so in misfits.items() if is_so), "")

    def misfit_on_the_way(self, lesson: Lesson, done: int) -> str:
        """Why the screen that `done` of its actions have brought up is not the teacher's."""
        if not (seen := lesson.on_the_way.get(done)):
            return ""
        return next(_other_data(seen, Scenery.of(self.body.look(), self._values.veil)), "")

    def _lent_by(self, lesson: Lesson) -> list[str]:
        """A person wrote a demonstration, so its secrets come with it, as a phrase's do."""
        names = REFERENCE.findall(" ".join((*lesson.part.do, *lesson.part.checks)))
        return [name for name in names if lesson.demonstration and self._values.secrets.has(name)]

    def _adopt(self, lesson: Lesson) -> None:
        for name in self._lent_by(lesson):
            self._values.adopt(name)

    def use(self, found: Shelved) -> Reuse:
        self._adopt(found.lesson)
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
        by_actions: dict[tuple[str, ...], Lesson] = {}
        for _, one in similar:
            lesson, do = one.lesson, one.lesson.part.do
            # Whoever records afresh doesn't want the model's old answer back.
            is_wanted = lesson.demonstration or (
                reuses(self._settings) and lesson.task != self._task.id
            )
            is_usable = lesson.platform == self._settings.platform and one.path not in self._stale
            if is_wanted and is_usable and 0 < len(do) <= _LONGEST_EXAMPLE:
                by_actions.setdefault(do, lesson)
        best = list(by_actions.values())[:most]
        for lesson in best:
            self._adopt(lesson)
        return [Example(o.part.sentence, o.part.do, o.screen, o.demonstration) for o in best]

    def draft(self, line: Line, ensure: bool) -> Draft | None:
        """Before the sentence is worked out. None where it could teach nothing."""
        if not self._teaches:
            return None
        here, self.body.way = self._situation.here(line, ensure), []
        return Draft(line, here, self._situation.sources(line, here.scenery), self.body.way)

    def teach(self, confirm: Callable[[str], bool] | None, *, is_literal: bool) -> None:
        """Only for a task that passed. Raises `StepError` where a file can't be written."""
        # Until a person has accepted a healed step, nothing that follows it is known to be right.
        if not self._teaches or self._has_healed:
            return
        lessons, outdated = list(self._learned), list(self._stale)
        if self._shown:
            done = [one for _, done in self._situation.past[self._shown[1] :] for one in done]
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
        new = [lesson for path, lesson in paths.items() if not os.path.lexists(path)]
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
    is_own = lesson.task == task.id
    if is_own or lesson.platform != task.settings.platform or lesson.ensure != ensure:
        return False
    has_enough = part.checks if line.checks or ensure else part.do or part.checks
    is_whole = _are(part.do, Literal) and _are(part.checks, Check | a.Judge) and not part.assumed
    return part.claim == line.is_claim and bool(has_enough) and is_whole


def _other_data(seen: Mapping[str, str], scenery: Scenery) -> Iterator[str]:
    for words, around in seen.items():
        if scenery.around(words) != around:
            yield f"“{words}” may come from data that differs here"


def _are(sentences: Sequence[str], kind: UnionType) -> bool:
    """A person may have edited them."""
    meanings = map(parse, sentences)
    return all(meaning and all(isinstance(one, kind) for one in meaning) for meaning in meanings)


def _replaces(new: Lesson, old: Lesson) -> bool:
    """A task that is recorded again replaces its own lessons too, whatever has changed."""
    kinds = {(one.platform, one.app, one.part.claim) for one in (new, old)}
    if old.demonstration or len(kinds) > 1:
        return False
    keys = ("layout", "data", "rules", "ensure", "needs_same", "on_screen")
    is_alike = all(getattr(new, key) == getattr(old, key) for key in keys)
    return is_alike or new.task == old.task
