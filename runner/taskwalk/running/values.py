"""A task's variables and secrets: put into sentences, and taken out of what a model wrote."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from uuid import uuid4

from taskwalk.language import variables
from taskwalk.plan.model import Task
from taskwalk.secrets import REFERENCE, Secrets
from taskwalk.ui.text import contains

BUILT_IN = ("today", "unique")

_MASKED = "mask."
_SHORTEST_PART = 4
_ANY_VARIABLE = re.compile(r"(\$\{[^{}]*\})")


def new_unique() -> str:
    return f"u{uuid4().hex[:7]}"


def built_in(today: date, unique: str) -> dict[str, str]:
    """The same for every task of a run, on every worker."""
    return dict(zip(BUILT_IN, (today.isoformat(), unique), strict=True))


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

    def adopt(self, name: str) -> None:
        """Lets the task use a secret that none of its texts names."""
        self.secret_names[name] = self.secrets.get(name)

    def veil(self, text: str) -> str:
        named = {
            value: f"${{secret:{name}}}"
            for name, value in self.secret_names.items()
            if value.strip()
        }
        pieces = re.split(r"(\$\{secret:[^{}]*\})", _swap(text, named, as_words=False))
        return "".join(
            one if place % 2 else self.secrets.mask(one) for place, one in enumerate(pieces)
        )

    def general(self, text: str) -> str:
        """A value that a model spelled out would be frozen into its recording."""
        steps = " ".join(f"{step.action} {step.expected}" for step in self.task.steps)
        written = " ".join([steps, *self.task.preconditions]).casefold()
        # What the tester wrote out stays so, though a variable happens to equal it tonight.
        literally = _ANY_VARIABLE.sub(" ", written)
        free = {
            name: value
            for name, value in self.known.items()
            if value.strip() and "${" not in value and not contains(literally, value)
        }
        meant = [n for n in free if n in self.task.data or f"${{{n.casefold()}}}" in written]
        equal = [n for n in free if n not in self.remembered and free[n].lower() == text.lower()]
        equal = [n for n in equal if n in meant] or (equal if len(text) >= _SHORTEST_PART else [])
        if len(equal) == 1:
            return f"${{{equal[0]}}}"
        names = {
            free[name]: f"${{{name}}}"
            for name in (*meant, *self.built_in, *self.remembered)
            if len(free.get(name, "")) >= _SHORTEST_PART
        }
        return self.veil(_swap(text, names, as_words=True))


def _swap(text: str, replacements: Mapping[str, str], *, as_words: bool) -> str:
    """Leaves alone the variables that the text has already."""
    if not replacements:
        return text
    values = "|".join(map(re.escape, sorted(replacements, key=len, reverse=True)))
    pattern = rf"(?<![^\W_])(?i:{values})(?![^\W_])" if as_words else values
    names = {value.lower(): name for value, name in replacements.items()} | dict(replacements)
    return re.sub(
        rf"\$\{{[^{{}}]*\}}|{pattern}",
        lambda one: names.get(one[0]) or names.get(one[0].lower(), one[0]),
        text,
    )
