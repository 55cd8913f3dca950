"""One task's recording: what may be replayed in this run, and what this run adds to it."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from taskwalk.language.understand import Line
from taskwalk.plan.model import Step, Task
from taskwalk.recordings import store
from taskwalk.recordings.model import Entry, Key, Part, Recording
from taskwalk.settings import Settings


@dataclass
class Page:
    """One step's entry."""

    entry: Entry
    recorded: list[Part]
    is_outdated: bool = False
    """It was recorded under other rules."""
    kept: list[Part] = field(default_factory=list)
    healed: dict[int, Part | None] = field(default_factory=dict)
    """By place in `kept`: the part that a healed one would replace."""
    veil: Callable[[str], str] = str
    has_borrowed: bool = False
    """One of `kept` came from another task."""

    def find(self, line: Line) -> Part | None:
        wanted = self.veil(line.text), line.is_claim
        return next((one for one in self.recorded if (one.sentence, one.claim) == wanted), None)

    def take(self, line: Line) -> Part | None:
        if part := self.find(line):
            self.recorded.remove(part)
        # A claim whose checks were edited away would pass on nothing.
        if not part or not line.checks or part.checks or part.assumed:
            return part
        # A literal sentence that was healed has its checks among its actions.
        return part if line.meaning and part.do else None

    def blank(self, line: Line) -> Part:
        return Part(sentence=self.veil(line.text), claim=line.is_claim)

    def keep(self, part: Part) -> int:
        self.kept.append(part)
        return len(self.kept) - 1

    def keep_healed(self, part: Part, old: Part | None) -> int:
        self.healed[len(self.kept)] = old
        return self.keep(part)


class Notebook:
    def __init__(
        self, task: Task, project: Path, veil: Callable[[str], str], *, can_record: bool
    ) -> None:
        """Raises `StepError` where the recording can't be read."""
        settings = task.settings
        self._task, self._veil, self._can_record = task, veil, can_record
        home = next(
            (one for one in (project / "tasks", project) if task.file.is_relative_to(one)),
            task.root.parent,
        )
        case = (task.metadata.get("id") or task.title) if task.case else ""
        # Two cases may share an id, and the plan has told them apart.
        case = task.case if task.case.startswith(case) else case
        self.path = store.path_for(
            project / settings.cache_dir, task.file.relative_to(home).as_posix(), veil(case)
        )
        self._is_used = settings.cache_strategy != "none" and settings.engine != "model"
        recording = store.load(self.path) if self._is_used else None
        self._old = {entry.key: entry for entry in (recording.steps if recording else ())}
        self._seen: Counter[tuple[str, str]] = Counter()
        self._pages: list[Page] = []
        self._data, self._rules = digests_of(task, veil)

    def page(self, step: Step) -> Page:
        texts = self._veil(step.action), self._veil(step.expected)
        self._seen[texts] += 1
        entry = Entry(
            platform=self._task.settings.platform,
            action=texts[0],
            expected=texts[1],
            occurrence=self._seen[texts],
            data=self._data,
            rules=self._rules,
            parts=(),
        )
        old = self._old.get(entry.key)
        is_outdated = old is not None and old.rules != self._rules
        again = self._task.settings.cache_strategy == "record" or (is_outdated and self._can_record)
        page = Page(
            entry,
            [] if again or not old else list(old.parts),
            is_outdated and not again,
            veil=self._veil,
        )
        self._pages.append(page)
        return page

    def save(self) -> None:
        """Only for a task that passed."""
        if not writes(self._task.settings):
            return
        if not self._can_record:
            self._save_borrowed()
            return
        platform = self._task.settings.platform
        entries: dict[Key, Entry] = {k: e for k, e in self._old.items() if e.platform != platform}
        healed = []
        for page in self._pages:
            standing = (page.healed.get(place, part) for place, part in enumerate(page.kept))
            if parts := self._veiled(filter(None, standing)):
                entries[page.entry.key] = page.entry.model_copy(update={"parts": parts})
            if page.healed:
                healed.append(page.entry.model_copy(update={"parts": self._veiled(page.kept)}))
        store.save(self.path, Recording(task=self._task.id, steps=tuple(entries.values())))
        store.propose(self.path, healed, self._task.id)

    def _save_borrowed(self) -> None:
        """A run with no model has nothing else to add, and leaves the rest as it is."""
        entries = dict(self._old)
        for page in (page for page in self._pages if page.has_borrowed):
            entry = self._old[page.entry.key] if page.is_outdated else page.entry
            entries[entry.key] = entry.model_copy(update={"parts": self._veiled(page.kept)})
        if entries != self._old:
            store.save(self.path, Recording(task=self._task.id, steps=tuple(entries.values())))

    def _veiled(self, parts: Iterable[Part]) -> tuple[Part, ...]:
        return tuple(veiled(part, self._veil) for part in parts)


def writes(settings: Settings) -> bool:
    return settings.cache_strategy in ("auto", "record") and settings.engine == "auto"


def veiled(part: Part, veil: Callable[[str], str]) -> Part:
    lists = {name: getattr(part, name) for name in ("do", "checks", "chosen")}
    return part.model_copy(update={k: tuple(map(veil, v)) for k, v in lists.items()})


def digests_of(task: Task, veil: Callable[[str], str]) -> tuple[str, str]:
    """Of its test data, and of its rules' prose."""
    data = {name: veil(value) for name, value in sorted(task.data.items())}
    return digest(data), digest([" ".join(veil(text).split()) for text in task.rules])


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:12] if value else ""
