"""Checks a tool's arguments against its schema, and reads them from a literal step's text."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from taskwalk.agent.tools import Tool
from taskwalk.errors import StepError, did_you_mean

_DEEPEST = 8


def schema_problem(schema: Mapping[str, Any]) -> str:
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(dict(schema))
    except SchemaError as error:
        return f"at {error.json_path}, {error.message}"
    return "" if schema.get("type") == "object" else 'its type must be "object"'


def validate(tool: Tool, arguments: Mapping[str, object]) -> None:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    # With a registry of its own it fetches nothing that a `$ref` names.
    validator = Draft202012Validator(tool.input_schema, registry=Registry())
    instance: Any = dict(arguments)
    try:
        error = best_match(validator.iter_errors(instance))
    except Unresolvable as unknown:
        raise StepError(
            f'The input_schema of the tool "{tool.name}" refers to {unknown.ref}, '
            "which is not part of it."
        ) from None
    if error:
        place = ".".join(map(str, error.absolute_path))
        raise StepError(f"{_takes(tool)}. {f'In {place}: ' if place else ''}{error.message}.")


def from_text(tool: Tool, given: Sequence[tuple[str, str]]) -> dict[str, object]:
    """Each pair is a name and a text. One with no name goes by its place."""
    known: Mapping[str, Any] = tool.input_schema.get("properties", {})
    takes = _takes(tool)
    arguments: dict[str, object] = {}
    for place, (name, text) in enumerate(given):
        name = name or next(iter(list(known)[place:]), "")
        if name not in known:
            raise StepError(f'{takes}, not "{name or text}".{did_you_mean(name, known)}')
        if name in arguments:
            raise StepError(f"{takes}. Its {name} is given twice.")
        types = _types(known[name], tool.input_schema)
        try:
            arguments[name] = text if not types or "string" in types else json.loads(text)
        except (ValueError, RecursionError):
            kind = " or ".join(sorted(types - {"null"} or types))
            raise StepError(
                f'{takes}. Its {name} must be of the type {kind}, not "{text}".'
            ) from None
    if missing := [name for name in tool.input_schema.get("required", ()) if name not in arguments]:
        raise StepError(f'{takes}. Add: with {missing[0]} "…"')
    return arguments


def _takes(tool: Tool) -> str:
    names = ", ".join(tool.input_schema.get("properties", {}))
    return f'The tool "{tool.name}" takes {names or "nothing"}'


def _types(schema: object, root: Mapping[str, Any], depth: int = 0) -> set[str]:
    """The JSON types that a property declares, also through a union or a definition."""
    if not isinstance(schema, Mapping) or depth > _DEEPEST:
        return set()
    if declared := schema.get("type"):
        return {declared} if isinstance(declared, str) else set(declared)
    if "enum" in schema:
        return {"string" if isinstance(one, str) else "number" for one in schema["enum"]}
    others = [one for key in ("anyOf", "oneOf", "allOf") for one in schema.get(key, ())]
    if "$ref" in schema:
        definitions = {**root.get("definitions", {}), **root.get("$defs", {})}
        others.append(definitions.get(schema["$ref"].rpartition("/")[2]))
    return {kind for other in others for kind in _types(other, root, depth + 1)}
