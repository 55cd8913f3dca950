"""Puts variables' values into the slots of a sentence that has already been read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from taskwalk.errors import StepError, did_you_mean

T = TypeVar("T")

_REFERENCE = re.compile(r"\$(\$\{)|\$\{([^{}]*)\}")
_DEEPEST = 16
# The slots that hold the vocabulary's own words.
_FIXED = frozenset(
    {"kind", "relation", "state", "gesture", "way", "direction", "keys", "variable", "message"}
    | {"orientation", "what", "or_key"}
)


def escape(text: str) -> str:
    """Text from a screen, written so that nothing in it is taken for a variable."""
    return text.replace("${", "$${")


def expand(
    text: str, variables: Mapping[str, str], secret: Callable[[str], str], _depth: int = 0
) -> str:
    """A variable's value may use other variables, and secrets."""

    def value(match: re.Match[str]) -> str:
        if match[1]:
            return match[1]
        name = match[2].strip()
        if name.lower().startswith("secret:"):
            return secret(name[len("secret:") :].strip())
        if _depth >= _DEEPEST:
            raise StepError(f"The variable ${{{name}}} is defined in terms of itself.")
        return expand(_look_up(name, variables), variables, secret, _depth + 1)

    return _REFERENCE.sub(value, text)


def _look_up(name: str, variables: Mapping[str, str]) -> str:
    if name in variables:
        return variables[name]
    alike = [value for key, value in variables.items() if key.casefold() == name.casefold()]
    if len(alike) == 1:
        return alike[0]
    raise StepError(
        f"The variable ${{{name}}} is not defined.{did_you_mean(name, variables)} "
        f'Set it under "vars" in a rules file, or with --var {name}=VALUE.'
    )


def merge(*layers: Mapping[str, str]) -> dict[str, str]:
    """Later layers win, whatever the letter case of a name."""
    merged = {name.casefold(): (name, value) for layer in layers for name, value in layer.items()}
    return dict(merged.values())


def fill(item: T, change: Callable[[str], str]) -> T:
    """An action, check or target with every text in it changed."""
    if isinstance(item, str):
        return cast("T", change(item))
    if isinstance(item, tuple):
        return cast("T", tuple(fill(one, change) for one in item))
    if is_dataclass(item) and not isinstance(item, type):
        slots: dict[str, Any] = {
            f.name: fill(getattr(item, f.name), change)
            for f in fields(item)
            if f.name not in _FIXED
        }
        return replace(item, **slots)
    return item
