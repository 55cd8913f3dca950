"""Chooses the controls that fit a step best, by the filters that the settings name."""

import logging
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
from taskwalk.settings import Settings
from taskwalk.ui import layout
from taskwalk.ui.snapshot import FIELDS, Snapshot

log = logging.getLogger(__name__)

Model = TypeVar("Model", Meaning, Icons)
Scores = Mapping[Control, float]

_KINDS = {"semantic_model": Meaning, "icon_model": Icons}
_MOST_ENCODED = 600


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
        opinions: list[Scores] = [by_words] if "text" in filters else []
        if "semantic" in filters:
            likely = sorted(controls, key=lambda one: -by_words[one])[:_MOST_ENCODED]
            opinions.append(
                self._ask(
                    "semantic",
                    Meaning,
                    lambda model: dict(zip(likely, model.scores(step, likely), strict=True)),
                )
            )
        total = dict.fromkeys(controls, 0.0)
        for scores in opinions:
            highest = max(scores.values(), default=0)
            for one, score in scores.items() if highest > 0 else ():
                total[one] += max(score, 0) / highest
        for one in controls:
            if layout.is_covered(one.node, snapshot):
                total[one] /= 2
        ranked = _ranked(total)[:top]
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


def _ranked(scores: Scores) -> list[Control]:
    return sorted((one for one in scores if scores[one] > 0), key=lambda one: -scores[one])


def _companions(
    chosen: Sequence[Control], controls: Sequence[Control], snapshot: Snapshot
) -> Iterator[Control]:
    """A step that fills a field in seldom names the button that sends it."""
    for one in chosen:
        if one.node.role in FIELDS:
            later = controls[controls.index(one) + 1 :]
            yield from [other for other in later if other.node.role == "button"][:1]
