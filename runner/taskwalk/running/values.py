"""A task's variables and secrets: put into sentences, and taken out of what a model wrote."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from uuid import uuid4

from taskwalk.language import variables
from taskwalk.plan.model import Task
from taskwalk.secrets import REFERENCE, Secrets

BUILT_IN = ("today", "unique")

_MASKED = "mask."
_SHORTEST_PART = 4
_ANY_VARIABLE = re.compile(r"(\$\{[^{}]*\})")


def built_in(started: str) -> dict[str, str]:
    """The same for every task of a run."""
    return dict(zip(BUILT_IN, (started[:10], f"u{uuid4().hex[:7]}"), strict=True))


def texts_of(task: Task) -> Iterator[str]:
    """All that a tester wrote for a task, apart from its phrases."""
    yield from (task.title, task.objective, *task.preconditions, *task.deliverables)
    yield from (text for step in task.steps for text in (step.action, step.expected))
    yield from (*task.data.values(), *task.settings.vars.values(), *task.rules)


@dataclass
class Values:
    task: Task
    secrets: Secrets
    built_in: Mapping[str, str]
    remembered: dict[str, str]

    @property
    def known(self) -> dict[str, str]:
        task = self.task
        return variables.merge(self.built_in, task.settings.vars, task.data, self.remembered)

    def expand(self, text: str) -> str:
        return variables.expand(text, self.known, self._secret)

    def plain(self, text: str) -> str:
        """As `expand`, for a model's eyes: secrets, and what is undefined, stay as written."""
        known = {name.casefold(): value for name, value in self.known.items()}
        for _ in range(4):
            text = _ANY_VARIABLE.sub(lambda one: known.get(one[0][2:-1].casefold(), one[0]), text)
        return self.veil(text)

    def _secret(self, name: str) -> str:
        """`${secret:mask.2}` is the second value under `mask`, which a model is never shown."""
        masks = {f"{_MASKED}{n}": value for n, value in enumerate(self.task.settings.mask, 1)}
        return masks.get(name) or self.secrets.get(name)

    @cached_property
    def secret_names(self) -> dict[str, str]:
        """The values of the secrets that this task may use, by their names."""
        phrases = (text for one in self.task.phrases for step in one.steps for text in step)
        names = [f"{_MASKED}{n}" for n in range(1, len(self.task.settings.mask) + 1)]
        names += [
            name for text in (*texts_of(self.task), *phrases) for name in REFERENCE.findall(text)
        ]
        return {
            name: self._secret(name)
            for name in names
            if name.startswith(_MASKED) or self.secrets.has(name)
        }

    def veil(self, text: str) -> str:
        named = {
            value: f"${{secret:{name}}}"
            for name, value in self.secret_names.items()
            if value.strip()
        }
        pieces = re.split(r"(\$\{secret:[^{}]*\})", _swap(text, named, whole=False))
        return "".join(
            one if place % 2 else self.secrets.mask(one) for place, one in enumerate(pieces)
        )

    def general(self, text: str) -> str:
        """A value that a model spelled out would be frozen into its recording."""
        written = " ".join(texts_of(self.task)).casefold()
        given = {n: v for n, v in self.known.items() if n not in self.remembered and "${" not in v}
        meant = {
            name: value
            for name, value in given.items()
            if name in self.task.data or f"${{{name.casefold()}}}" in written
        }
        exact = [
            name
            for name, value in given.items()
            if value == text and (name in meant or len(text) >= _SHORTEST_PART)
        ]
        if len(exact) == 1 and text.strip():
            return f"${{{exact[0]}}}"
        parts = {**meant, **self.built_in, **self.remembered}
        names = {
            value: f"${{{name}}}" for name, value in parts.items() if len(value) >= _SHORTEST_PART
        }
        return self.veil(_swap(text, names, whole=True))


def _swap(text: str, replacements: Mapping[str, str], *, whole: bool) -> str:
    """Leaves alone the variables that the text has already."""
    if not replacements:
        return text
    values = "|".join(map(re.escape, sorted(replacements, key=len, reverse=True)))
    edge = (r"(?<![^\W_])", r"(?![^\W_])") if whole else ("", "")
    pattern = rf"\$\{{[^{{}}]*\}}|{edge[0]}(?:{values}){edge[1]}"
    return re.sub(pattern, lambda one: replacements.get(one[0], one[0]), text)
