"""A recording as YAML that people read in a diff, and back again."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, cast

import yaml
from pydantic import BaseModel, ValidationError

from taskwalk.errors import did_you_mean
from taskwalk.recordings.model import Answer, Entry, Part, Stored

_Place = tuple[str | int, ...]

_DEEPEST = 12
_MERGE_MARKER = re.compile(r"^(?:<{7}|={7}|>{7}|\|{7})(?: |$)", re.MULTILINE)
_FORMAT = re.compile(r"""^["']?format["']? *: *["']?([0-9]{1,9})\b""", re.MULTILINE)
_KEYS = (*Entry.model_fields, *Part.model_fields, *Answer.model_fields)
_MUST_BE = {
    "string_type": "text",
    "tuple_type": "a list",
    "dict_type": "a set of keys and values",
    "model_type": "a set of keys and values",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
}


class Damage(Exception):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Only double quotes keep every line break and control character, and all on one line.
        style = None if data.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def write(stored: Stored, header: str) -> str:
    content = {"format": stored.FORMAT, **stored.model_dump(exclude_defaults=True)}
    text = yaml.dump(
        content, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=sys.maxsize
    )
    return f"# {header}\n{text}"


def format_of(text: str) -> int:
    """The highest that it states, or 0. Every format will have this line."""
    return max(map(int, _FORMAT.findall(text)), default=0)


def read(text: str, kind: type[Stored]) -> Stored:
    return cast("Stored", _read(text, kind))


# A run reads a recording for its plan, for its task, and to see whether it has changed.
@lru_cache(maxsize=1024)
def _read(text: str, kind: type[Stored]) -> Stored:
    if marker := _MERGE_MARKER.search(text):
        raise Damage(_line_at(text, marker.start()), "a merge conflict was left unresolved.")
    lines: dict[_Place, int] = {(): 1}
    content = _parse(text, lines)
    version = content.pop("format", None) if isinstance(content, dict) else None
    try:
        stored = kind.model_validate(content)
    except ValidationError as error:
        model: type[BaseModel] = kind
        keys = ("format", *model.model_fields, *_KEYS)
        raise _explained(error, lines, kind.noun, keys) from None
    if version != str(kind.FORMAT):
        raise Damage(lines.get(("format",), 1), f'"format" must be {kind.FORMAT}.')
    return stored


def _parse(text: str, lines: dict[_Place, int]) -> object:
    """From YAML's events, so that values stay text and no alias is ever expanded."""
    try:
        events: Iterator[Any] = yaml.parse(text, Loader=yaml.BaseLoader)
        next(events)
        if isinstance(next(events), yaml.StreamEndEvent):
            raise Damage(1, "the file is empty.")
        content = _value(next(events), events, (), lines)
        next(events)
        if not isinstance(event := next(events), yaml.StreamEndEvent):
            raise Damage(event.start_mark.line + 1, "a second document starts here.")
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Damage(line, f"this is not valid YAML ({error.problem}).") from None
    except yaml.reader.ReaderError as error:
        raise Damage(_line_at(text, error.position), "it holds a control character.") from None
    except (ValueError, OverflowError):
        raise Damage(max(lines.values()), "an escape here or below is no character.") from None
    return content


def _value(event: Any, events: Iterator[Any], place: _Place, lines: dict[_Place, int]) -> object:
    line = event.start_mark.line + 1
    lines.setdefault(place, line)
    if isinstance(event, yaml.AliasEvent):
        raise Damage(line, "a recording can't use aliases (*name).")
    if isinstance(event, yaml.ScalarEvent):
        return event.value
    if len(place) > _DEEPEST:
        raise Damage(line, "this is nested too deeply.")
    if isinstance(event, yaml.SequenceStartEvent):
        items: list[object] = []
        while not isinstance(item := next(events), yaml.SequenceEndEvent):
            items.append(_value(item, events, (*place, len(items)), lines))
        return items
    pairs: dict[str, object] = {}
    while not isinstance(key := next(events), yaml.MappingEndEvent):
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarEvent):
            raise Damage(line, "a key must be a plain word.")
        if key.value in pairs:
            raise Damage(line, f'"{key.value}" is given twice.')
        lines[*place, key.value] = line
        pairs[key.value] = _value(next(events), events, (*place, key.value), lines)
    return pairs


def _explained(
    error: ValidationError, lines: dict[_Place, int], noun: str, keys: tuple[str, ...]
) -> Damage:
    # A misspelt key is also a missing one, and the misspelling is what to put right.
    first = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
    place = first["loc"]
    line = lines.get(place) or lines.get(place[:-1], 1)
    key = next((part for part in reversed(place) if isinstance(part, str)), "")
    if first["type"] == "extra_forbidden":
        hint = did_you_mean(key, set(keys) - {key})
        return Damage(line, f'"{key}" is not a key that belongs here.{hint}')
    if first["type"] == "missing":
        return Damage(line, f'"{key}" is missing.')
    if not place:
        return Damage(line, f"this is not {noun}.")
    subject = f'"{key}"' if place[-1] == key else f'each item of "{key}"'
    return Damage(line, f"{subject} must be {_MUST_BE.get(first['type'], 'something else')}.")


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
