"""One source's say in the settings: checks its keys and values, and merges it with others."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import ValidationError

from taskwalk.errors import did_you_mean
from taskwalk.plan.declared import BadSetting, Declared, Value, at, setting_key, split_tags
from taskwalk.plan.devices import chosen_device
from taskwalk.settings import GateSettings, Settings

KEYS = (*Settings.model_fields, "cases")
ACCUMULATING = frozenset({"never", "dismiss", "mask", "tags"})
# Test cases often carry these as facts about themselves.
_SYNONYMS = {("platform", "web"): "browser", ("browser", "chrome"): "chromium"}
_UNSET = ("", "~", "null")
_YES = frozenset({"true", "yes", "on", "y", "1"})
_NO = frozenset({"false", "no", "off", "n", "0"})


@dataclass(frozen=True)
class Layer:
    base: Path
    """The folder that a relative `url` starts from."""
    values: Mapping[str, Any] = field(default_factory=dict)
    cases: Mapping[str, "Layer"] = field(default_factory=dict)
    """By the case's id, in lower case."""
    case_ids: tuple[str, ...] = ()
    """The same ids, as they were typed."""


def make_layer(declared: Declared, base: Path, *, of_project: bool = False) -> Layer:
    layer = _layer(declared.values, base, declared, ())
    # Test cases come from other tools and other people, so none of their files runs a command.
    if any("start" in one.values for one in (*layer.cases.values(), *[layer] * (not of_project))):
        message = (
            '"start" runs a command, so it belongs at the top of taskwalk.toml. Move it there.'
        )
        raise BadSetting(at(declared.place("start"), message))
    return layer


def merge(layers: Iterable[Layer]) -> Settings:
    """The settings that these layers give, the lowest first."""
    merged: dict[str, Any] = {}
    devices = []
    for layer in layers:
        for key, value in layer.values.items():
            if key == "device":
                devices.append((value, layer.values.get("platform")))
            elif key == "vars":
                # Names know no letter case: TASKWALK_VAR_CUSTOMER replaces `customer`.
                below = merged.get(key, {})
                spelt = {name.casefold(): name for name in below}
                merged[key] = below | {spelt.get(k.casefold(), k): v for k, v in value.items()}
            elif isinstance(value, dict):
                merged[key] = merged.get(key, {}) | value
            elif key in ACCUMULATING:
                merged[key] = tuple(dict.fromkeys((*merged.get(key, ()), *value)))
            else:
                merged[key] = value
    if devices:
        merged["device"] = chosen_device(devices, merged.get("platform", "browser"))
    return Settings(**merged)


def near_miss(typed: str) -> str | None:
    """The setting that this is most likely a slip for.

    Stricter than a suggestion, since it decides whether a word of the user's own is suspect.
    """
    from rapidfuzz import fuzz
    from rapidfuzz.distance import OSA

    key = setting_key(typed)
    best = max(KEYS, key=lambda known: fuzz.ratio(key, known))
    return best if fuzz.ratio(key, best) >= 80 or OSA.distance(key, best) <= 1 else None


def shape(key: str) -> Literal["list", "map", "scalar"]:
    if key in ("cases", "gate"):
        return "map"
    annotation = Settings.model_fields[key].annotation
    origins = {get_origin(each) for each in (annotation, *get_args(annotation))}
    return "list" if tuple in origins else "map" if dict in origins else "scalar"


def _layer(
    typed_values: Mapping[str, Value], base: Path, declared: Declared, path: tuple[str, ...]
) -> Layer:
    known = tuple(Settings.model_fields) if path else KEYS
    seen: set[str] = set()
    values: dict[str, Any] = {}
    cases: dict[str, Layer] = {}
    for typed, value in typed_values.items():
        key, place = setting_key(typed), declared.place(*path, typed)
        if key not in known:
            hint = did_you_mean(key, known) or f" The settings are {', '.join(sorted(known))}."
            raise BadSetting(at(place, f'there is no setting "{typed}".{hint}'))
        if key in seen:
            raise BadSetting(at(place, f'"{key}" is given twice. Keep one of them.'))
        seen.add(key)
        if value in _UNSET:
            continue
        if key == "cases":
            cases = _cases(value, base, declared, typed)
        elif key == "gate":
            values[key] = _gate(value, place)
        else:
            values[key] = _checked(key, value, place)
    if "tags" in values:
        values["tags"] = tuple(tag for text in values["tags"] for tag in split_tags(text))
    return Layer(base, values, {id.casefold(): each for id, each in cases.items()}, tuple(cases))


def _cases(value: Value, base: Path, declared: Declared, key: str) -> dict[str, Layer]:
    wanted = '"cases" takes settings for each id, such as cases: {TC-18: {skip: Not built yet}}.'
    if not isinstance(value, dict):
        raise BadSetting(at(declared.place(key), wanted))
    layers: dict[str, Layer] = {}
    seen: set[str] = set()
    for case, settings in value.items():
        place = declared.place(key, case)
        if not isinstance(settings, dict):
            raise BadSetting(at(place, wanted))
        if case.casefold() in seen:
            raise BadSetting(at(place, f'the case "{case}" is given twice. Keep one of them.'))
        seen.add(case.casefold())
        layers[case] = _layer(settings, base, declared, (key, case))
    return layers


def _gate(value: Value, place: str) -> dict[str, object]:
    """Only the keys that are given, so that a higher layer leaves the other one alone."""
    wanted = '"gate" takes tags and verified, such as {tags: [smoke], verified: 90}.'
    if not isinstance(value, dict):
        raise BadSetting(at(place, wanted))
    gate: dict[str, object] = {}
    for typed, given in value.items():
        key = setting_key(typed)
        if key not in GateSettings.model_fields:
            hint = did_you_mean(key, tuple(GateSettings.model_fields))
            raise BadSetting(at(place, f'{wanted} It has no "{typed}".{hint}'))
        if given in _UNSET:
            continue
        texts = given if key == "tags" and isinstance(given, list) else [given]
        if not all(isinstance(text, str) for text in texts):
            raise BadSetting(at(place, wanted))
        if key == "tags":
            gate[key] = tuple(tag for text in texts for tag in split_tags(str(text)))
        else:
            gate[key] = _percent(str(given).strip(), place)
    return gate


def _percent(text: str, place: str) -> float:
    number = re.fullmatch(r"(\d+(?:\.\d+)?) *(%?)", text)
    share = float(number[1]) if number else -1
    # Whoever writes 0.9 or 1.0 means 90% or 100%, and would get a gate that lets anything through.
    if not number or share > 100 or (0 < share <= 1 and not number[2]):
        message = f'"verified" of "gate" must be a percentage up to 100, such as 90, not "{text}".'
        raise BadSetting(at(place, message))
    return share


def _checked(key: str, value: Value, place: str) -> object:
    ready: object = value
    if shape(key) == "list":
        ready = [item for item in (value if isinstance(value, list) else [value]) if item != ""]
    elif isinstance(value, str):
        ready = _scalar(key, value.strip())
    try:
        return getattr(Settings.model_validate({key: ready}), key)
    except ValidationError as error:
        raise BadSetting(at(place, _complaint(key, value, error))) from None


def _scalar(key: str, text: str) -> str | None:
    if key == "skip":
        return "Marked skip." if text.lower() in _YES else None if text.lower() in _NO else text
    annotation = Settings.model_fields[key].annotation
    choice = Literal in {get_origin(each) for each in (annotation, *get_args(annotation))}
    return _SYNONYMS.get((key, text.lower()), text.lower()) if choice else text


def _complaint(key: str, value: Value, error: ValidationError) -> str:
    detail = error.errors()[0]
    if shape(key) != "scalar" and detail["type"] == "value_error":
        return f'"{key}" {detail["msg"].removeprefix("Value error, ")}.'
    # Lists and maps are not quoted back: `mask` and `vars` may hold passwords.
    if shape(key) == "list":
        return (
            f'"{key}" takes a list of texts, such as [One, Two]. '
            "Put quotes around one that holds a colon."
        )
    if shape(key) == "map":
        return f'"{key}" takes names with one text each, such as {{name: value}}.'
    if not isinstance(value, str):
        return f'"{key}" takes one value, not a list or a map.'
    wanted = {"bool_parsing": "true or false", "float_parsing": "a number, such as 2.5"}.get(
        detail["type"], re.sub("^(?:Input should be|Value error,) ", "", detail["msg"])
    )
    given = "" if key == "basic_auth" else f', not "{value}"'
    return f'"{key}" must be {wanted}{given}.'
