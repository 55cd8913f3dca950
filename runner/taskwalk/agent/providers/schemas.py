"""Gives a tool's schema a form that the services take. One that they don't fails every call.

Only the model's copy is loosened: the runner checks each call against the whole schema.
"""

from collections.abc import Collection, Mapping
from typing import Any

from taskwalk.agent.providers.content import Json

NOT_IN_A_GRAMMAR = ("pattern", "minItems", "maxItems", "minLength", "maxLength")
"""llama.cpp and Ollama compile schemas, and refuse unanchored patterns and large bounds."""

_NOT_AT_THE_TOP = ("oneOf", "anyOf", "allOf", "enum", "const", "not")
_BY_NAME = ("properties", "patternProperties", "$defs", "definitions")
_NESTED = ("items", "prefixItems", "additionalProperties", "oneOf", "anyOf", "allOf")


def portable(schema: Mapping[str, Any], without: Collection[str] = ()) -> Json:
    top = {key: value for key, value in schema.items() if key not in _NOT_AT_THE_TOP}
    whole: Json = _loosened({"properties": {}} | top, without)
    return whole


def _loosened(schema: Any, without: Collection[str]) -> Any:
    if isinstance(schema, list):
        return [_loosened(one, without) for one in schema]
    if not isinstance(schema, Mapping):
        return schema
    kept = {key: value for key, value in schema.items() if key not in without}
    for key in kept.keys() & _BY_NAME:
        kept[key] = {name: _loosened(one, without) for name, one in kept[key].items()}
    for key in kept.keys() & _NESTED:
        kept[key] = _loosened(kept[key], without)
    if "array" in kept.get("type", ()):
        kept.setdefault("items", {})  # OpenAI insists on it.
    return kept
