"""Which steps experience may spare a model, as far as that is known without a screen."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from taskwalk.language.understand import Line
from taskwalk.plan.model import Task
from taskwalk.recordings.experience import Index, Shelf
from taskwalk.running.forecast.needs import Key, Needs
from taskwalk.running.learning.memory import is_for, reuses
from taskwalk.running.learning.situation import circumstances
from taskwalk.running.values import Values
from taskwalk.secrets import Secrets


def foresee(tasks: Sequence[Task], needs: Needs, project: Path, secrets: Secrets) -> set[Key]:
    """The steps for each of whose sentences there is a lesson, under the same data and rules."""

    @cache
    def index_of(cache_dir: str) -> Index:
        return Shelf(project / cache_dir, lambda problem: None).index()

    def has_lesson(index: Index, task: Task, line: Line) -> bool:
        veil = Values(task, secrets, {}, {}).veil
        ensure = task.kind != "task" and line.ensures
        return any(
            is_for(one.lesson, line, ensure, task)
            and not one.lesson.only_an_example
            and (one.lesson.data, one.lesson.rules) == circumstances(task, veil)
            for one in index.about(veil(line.text))
        )

    known = set()
    for task in tasks:
        if reuses(task.settings) and (index := index_of(task.settings.cache_dir)).files:
            for key in ((task.id, number) for number in range(1, len(task.steps) + 1)):
                lines = () if key in needs.always else needs.for_model.get(key, ())
                if lines and all(has_lesson(index, task, line) for line in lines):
                    known.add(key)
    return known
