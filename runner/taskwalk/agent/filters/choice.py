"""Chooses the controls that fit a step best, by the filters that the settings name."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

from PIL import Image

from taskwalk.agent.filters import words
from taskwalk.agent.filters.controls import Control
from taskwalk.agent.filters.encoders import Source, Unavailable, require_libraries
from taskwalk.agent.filters.icons import Icons
from taskwalk.agent.filters.meaning import Meaning
from taskwalk.agent.view import type_of
from taskwalk.settings import Settings
from taskwalk.ui.finding import layout
from taskwalk.ui.snapshot import FIELDS, Snapshot

log = logging.getLogger(__name__)

Model = TypeVar("Model", Meaning, Icons)
Scores = Mapping[Control, float]

_KINDS = {"semantic_model": Meaning, "icon_model": Icons}
_MOST_ENCODED = 600
_SMALL_FORM = 6
# Chosen on the tuning part of benchmarks/filters.py.
_WORDS_WEIGHT = 0.6
_SCARCITY = 0.4
_REPEATED = 0.8
_ALIKE = 0.8
_OUT_OF_VIEW = 0.85


class Chooser:
    def __init__(self, settings: Settings, project: Path, warn: Callable[[str], None]) -> None:
        self._settings, self._project, self._warn = settings, project, warn

    def best(
        self,
        step: str,
        controls: Sequence[Control],
        snapshot: Snapshot,
        picture: Image.Image | None,
    ) -> list[Control]:
        """The best first. Empty where no filter has anything to go by."""
        filters, top = self._settings.control_filter, self._settings.filter_top
        by_words = dict(zip(controls, words.scores(step, controls), strict=True))
        total = _scaled(by_words, _WORDS_WEIGHT if "text" in filters else 0)
        if "semantic" in filters:
            # Where there are too many to encode, those that share words or are in view go first.
            likely = sorted(controls, key=lambda c: (-by_words[c], "offscreen" in c.node.states))
            del likely[_MOST_ENCODED:]
            by_meaning = self._ask(
                "semantic",
                Meaning,
                lambda m: dict(zip(likely, m.scores(step, likely), strict=True)),
            )
            for one, score in _scaled(by_meaning, 1).items():
                total[one] += score
        ranked = _ranked(_weighed(total, step, snapshot))[:top] if any(total.values()) else []
        if "icon" in filters and picture:
            icons = self._ask("icon", Icons, lambda model: model.scores(step, controls, picture))
            ranked += _ranked(icons)[: max(1, top // 3) if ranked else top]
        return list(dict.fromkeys([*ranked, *_companions(ranked[:3], controls, snapshot)]))

    def _ask(self, name: str, kind: type[Model], question: Callable[[Model], Scores]) -> Scores:
        setting = f"{name}_model"
        model = _loaded(setting, getattr(self._settings, setting), self._project)
        if isinstance(model, kind):
            try:
                return question(model)
            except Exception as error:
                model = _unfit(setting, error)
        self._warn(f"The {name} filter was left out: {model}.")
        return {}


@cache
def _loaded(setting: str, name: str, project: Path) -> object:
    """The model, or why there is none. Neither is tried for twice in a process."""
    try:
        require_libraries()
        return _KINDS[setting](Source(setting, name, project))
    except Unavailable as why:
        return str(why)
    except Exception as error:
        return _unfit(setting, error)


def _unfit(setting: str, error: Exception) -> str:
    # These libraries raise plain exceptions for a damaged file, or a model of another shape.
    log.warning("%s can't be run", setting, exc_info=error)
    return (
        f'what "{setting}" names is damaged, or another kind of model. The details are in run.log'
    )


def _scaled(scores: Scores, best: float) -> dict[Control, float]:
    highest = max(max(scores.values(), default=0), 1e-9)
    return {one: best * max(score, 0) / highest for one, score in scores.items()}


def _weighed(scores: Scores, step: str, snapshot: Snapshot) -> Scores:
    """With what is likely whatever the words."""
    types = {one: type_of(one.node) for one in scores}
    counts = Counter(types.values())
    weighed, seen = {}, Counter[object]()
    for one in sorted(scores, key=lambda one: -scores[one]):
        # The one field among two hundred links is worth its line.
        score = scores[one] + _SCARCITY / math.sqrt(counts[types[one]])
        # Twenty "Edit" links must not crowd out everything else, nor twenty names with "edit".
        shared = words.words_of(one.name) & words.words_of(step)
        score *= min(_REPEATED ** seen[one.name], _ALIKE ** seen[shared] if shared else 1)
        score *= _OUT_OF_VIEW if "offscreen" in one.node.states else 1
        seen.update((one.name, shared))
        weighed[one] = score / 2 if layout.is_covered(one.node, snapshot) else score
    return weighed


def _ranked(scores: Scores) -> list[Control]:
    return sorted((one for one in scores if scores[one] > 0), key=lambda one: -scores[one])


def _companions(
    chosen: Sequence[Control], controls: Sequence[Control], snapshot: Snapshot
) -> Iterator[Control]:
    """A step that fills a field in seldom names the button that sends it, or the other fields."""
    for one in chosen:
        form = next((up for up in snapshot.ancestors(one.node) if up.role == "form"), None)
        inside = set(form.walk()) if form else set()
        fellows = [other for other in controls if other.node in inside]
        yield from fellows if len(fellows) <= _SMALL_FORM else ()
        if one.node.role in FIELDS:
            later = controls[controls.index(one) + 1 :]
            yield from [other for other in later if other.node.role == "button"][:1]
