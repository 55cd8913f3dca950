"""Keeps lessons: what one task worked out for a sentence, for the app's other tasks.

A lesson is one file, named by its sentence and its content. Files are only ever created and
deleted, so workers and shards need no lock, and the folder's listing is the only index.
"""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from taskwalk.errors import StepError
from taskwalk.recordings import store
from taskwalk.recordings.model import Lesson
from taskwalk.recordings.names import SUFFIX, safe

FOLDER = "_experience"

_HEADER = "A lesson for this app's other tasks. Delete the file, and it is forgotten."
_LONGEST_SLUG_BYTES = 60
_LEAST_LIKENESS = 60
_MOST_SIMILAR = 40


@dataclass(frozen=True)
class Shelved:
    path: Path
    lesson: Lesson


@dataclass(frozen=True)
class Shelf:
    """The lessons of a folder of recordings."""

    cache_dir: Path
    warn: Callable[[str], None]
    """A lesson that can't be read is passed over: no task depends on it."""

    def index(self) -> "Index":
        """As the folder is now."""
        files = defaultdict(list)
        for folder, name in self._listed(None):
            files[_slug_in(name)].append(f"{folder.name}/{name}")
        return Index(self, dict(files))

    def like(self, sentence: str, app: str) -> list[tuple[float, Shelved]]:
        """Each with its likeness, from 0 to 100."""
        if not (listed := list(self._listed(app))):
            return []
        from rapidfuzz import fuzz, process

        wanted = _slug(sentence).replace("-", " ")
        words = [_slug_in(name).replace("-", " ") for _, name in listed]
        found = process.extract(
            wanted, words, scorer=fuzz.token_set_ratio, score_cutoff=_LEAST_LIKENESS, limit=None
        )
        # A sentence within a longer one scores in full, and the nearer in length is the better.
        ranked = sorted((-score - fuzz.ratio(wanted, text), place) for text, score, place in found)
        return [
            (-score / 2, one)
            for score, place in ranked[:_MOST_SIMILAR]
            for one in self._read([Path(*listed[place])])
        ]

    def taught_by(self, task: str) -> list[Shelved]:
        mark = f"~{_digest(task)}"
        paths = (folder / name for folder, name in self._listed(None) if mark in name)
        return [one for one in self._read(paths) if one.lesson.task == task]

    def path_for(self, lesson: Lesson) -> Path:
        mark = _digest(lesson.task) + _digest(lesson.model_dump_json(exclude_defaults=True))
        name = f"{_slug(lesson.part.sentence)}~{mark}{SUFFIX}"
        return self.cache_dir / FOLDER / safe(lesson.app) / name

    def add(self, lesson: Lesson) -> None:
        """Raises `StepError` where it can't be written, as `remove` does."""
        store.put(self.path_for(lesson), lesson, _HEADER)

    def remove(self, path: Path) -> None:
        store.remove(path, Lesson)

    def names(self) -> set[str]:
        """Of every lesson, as `app/file`."""
        return {f"{folder.name}/{name}" for folder, name in self._listed(None)}

    def named(self, names: Iterable[str]) -> list[Shelved]:
        return list(self._read(self.cache_dir / FOLDER / name for name in sorted(names)))

    def _listed(self, app: str | None) -> Iterator[tuple[Path, str]]:
        home = self.cache_dir / FOLDER
        for folder in [home / name for name in ([safe(app)] if app else _names_in(home))]:
            yield from ((folder, name) for name in _names_in(folder) if name.endswith(SUFFIX))

    def _read(self, paths: Iterable[Path]) -> Iterator[Shelved]:
        for path in paths:
            try:
                lesson = store.get(path, Lesson)
            except StepError as error:
                self.warn(f"A lesson was passed over: {error}")
                continue
            if lesson:  # Else another worker has just deleted it.
                yield Shelved(path, lesson)


@dataclass(frozen=True)
class Index:
    shelf: Shelf
    files: dict[str, list[str]]
    """Their names, by the words that they start with."""

    def about(self, sentence: str) -> list[Shelved]:
        """The lessons of every app for this very sentence."""
        found, wanted = self.shelf.named(self.files.get(_slug(sentence), ())), one_wording(sentence)
        return [one for one in found if one_wording(one.lesson.part.sentence) == wanted]


def one_wording(sentence: str) -> str:
    """Letter case counts after the first letter, since the sentence may hold a text to type."""
    text = " ".join(sentence.split()).removesuffix(".")
    return text[:1].lower() + text[1:]


def _names_in(folder: Path) -> list[str]:
    with suppress(OSError):
        return sorted(os.listdir(folder))  # noqa: PTH208
    return []


def _slug(sentence: str) -> str:
    words = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", sentence.lower())))
    return words.encode()[:_LONGEST_SLUG_BYTES].decode(errors="ignore").strip("-") or "-"


def _slug_in(name: str) -> str:
    return unicodedata.normalize("NFC", name.partition("~")[0])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:6]
