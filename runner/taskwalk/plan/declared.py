"""Keys and values as a person typed them, from front matter, JSON or TOML."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from taskwalk.errors import TaskwalkError
from taskwalk.plan import limits

Value: TypeAlias = "str | list[Value] | dict[str, Value]"
"""Scalars stay text, so that `007`, `1.50` and `no` reach the screen as they were typed."""


class BadSetting(TaskwalkError):
    """Wrong keys or values. It stops the run, unless they are one task's own."""


@dataclass(frozen=True)
class Declared:
    values: Mapping[str, Value] = field(default_factory=dict)
    places: Mapping[tuple[str, ...], str] = field(default_factory=dict)
    """Where each key stands, by the keys that lead to it."""

    def place(self, *keys: str) -> str:
        while keys and keys not in self.places:
            keys = keys[:-1]
        return self.places.get(keys, "")


def at(place: str, message: str) -> str:
    return f"{place}: {message}" if place else message


def setting_key(typed: str) -> str:
    return re.sub(r"[-\s]+", "_", typed.strip()).lower()


def split_tags(text: str) -> list[str]:
    """The names in `smoke, login` or `@smoke @login`."""
    return [tag for part in re.split(r"[,;]|\s(?=@)", text) if (tag := part.strip().lstrip("@"))]


def as_value(typed: object, depth: int = 0) -> Value:
    """What TOML, JSON or a flag holds, with every scalar as text."""
    if depth > limits.NESTING:
        raise BadSetting(f"values are nested past the limit of {limits.NESTING}. Flatten them.")
    if isinstance(typed, Mapping):
        return {printable(str(key)): as_value(item, depth + 1) for key, item in typed.items()}
    if isinstance(typed, list | tuple):
        return [as_value(item, depth + 1) for item in typed]
    if isinstance(typed, bool):
        return str(typed).lower()
    return "" if typed is None else printable(str(typed))


def as_text(value: Value) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {as_text(item)}" for key, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(as_text, value))
    return value


def printable(text: str) -> str:
    """Without the lone surrogates of escapes and file names, which no report could store."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
