"""Sorts a case's front matter into settings, and facts about the case."""

from dataclasses import replace
from pathlib import Path

from taskwalk.plan.data_files import tree_rows
from taskwalk.plan.declared import BadSetting, Declared, Value, as_text, at, setting_key
from taskwalk.plan.layer import KEYS, Layer, make_layer, near_miss
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose.labels import Role, field_role


def own_layer(case: Case, base: Path) -> Layer:
    """The settings in a case's front matter. Its other keys go into the case."""
    declared = case.declared
    if not declared.values:
        return Layer(base, {"tags": tuple(case.tags)} if case.tags else {})
    settings: dict[str, Value] = {}
    for key, value in declared.values.items():
        if setting_key(key) == "examples" and not isinstance(value, str):
            case.examples = tree_rows(value)
        elif setting_key(key) in KEYS:
            settings[key] = value
        elif value:
            _describe(case, key, value, declared.place(key))
    layer = make_layer(Declared(settings, declared.places), base)
    if not case.tags:
        return layer
    return replace(
        layer, values={**layer.values, "tags": (*layer.values.get("tags", ()), *case.tags)}
    )


def _describe(case: Case, key: str, value: Value, place: str) -> None:
    role, text = field_role(key), as_text(value)
    if role in (Role.STEPS, Role.MORE_STEPS, Role.EXPECTED):
        raise BadSetting(
            at(place, f'"{key}" in front matter is not run. Move it below the closing ---.')
        )
    if setting_key(key) in ("title", "name"):
        case.title = text
    elif setting_key(key) == "id":
        case.id = text
    elif role is Role.DATA and isinstance(value, dict):
        case.data |= {name: as_text(item) for name, item in value.items()}
    elif role in (Role.PRECONDITION, Role.OBJECTIVE):
        for item in value if isinstance(value, list) else [value]:
            case.add(role, as_text(item), place)
    else:
        case.metadata[key] = text
        if meant := near_miss(key):
            message = f'"{key}" is not a setting, so it has no effect. Did you mean "{meant}"?'
            case.warnings.append(at(place, message))
