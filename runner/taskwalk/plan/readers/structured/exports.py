"""Puts the JSON of test-management tools into the plain shape of a case and of a step."""

import re
from functools import lru_cache

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Value, as_text, at
from taskwalk.plan.readers.case import check_passage
from taskwalk.plan.readers.prose.labels import Role, field_role
from taskwalk.plan.readers.tables.markup import plain_text
from taskwalk.plan.readers.tables.packed import UNFOLD, is_packed, unpacked
from taskwalk.plan.tree import as_list, line_of, place_of, text_at

# Jira, Xray and Azure DevOps keep a case's own keys under these, and Zephyr a step's.
_WRAPPERS = ("fields", "jira", "inline", "testScript", "xray")
_PREFIX = re.compile(r"custom_|System\.|Microsoft\.VSTS\.\w+\.")
_OF_A_CASE = {
    "preconds": "precondition",
    "steps_separated": "test steps",
    "goals": "objective",
    "mission": "purpose",
    "flow": "steps",
    "background": "setup",
    "before": "setup",
    "beforeEach": "setup",
    "after": "teardown",
    "afterEach": "teardown",
    "gherkin_def": "gherkin",
    "testdata": "data",
}
_OF_A_STEP = {"content": "action", "additional_info": "notes", "position": "number"}
_BOOKKEEPING = re.compile(
    r"hash|uuid|refs|self|active|_id|custom_?fields?(?:values?)?|execution_?type|reflectRef|"
    r"(?:test_?)?(?:case|project|suite|section|version|tc)_?id|(?:created|updated)_?at",
    re.IGNORECASE,
)
_POSITIONS = ("index", "position", "order")
_SHARED = re.compile(r"shared(?:_?step(?:_?(?:id|key|hash))?)?|testCase(?:Key)?|callTest.*", re.I)
_TAG = re.compile(r"</?(?:p|div|br|li|ul|ol|span|b|i|u|em|strong|font|a)(?:\s[^<>]*+)?/?>", re.I)


def plain_case(fields: dict[str, Value]) -> dict[str, Value]:
    plain: dict[str, Value] = {}
    for typed, value in _unwrapped(fields).items():
        key = _case_key(typed)
        role = field_role(key)
        if role is Role.STEPS and isinstance(value, str) and is_packed(value):
            value = _unpacked_steps(value)
        elif role is Role.STEPS and isinstance(value, list):
            value = _in_order(value)
        elif role is Role.DATA and isinstance(value, list):
            value = _named_values(value)
        elif role in (Role.TAGS, Role.DETAIL, Role.PRECONDITION) and not isinstance(value, str):
            value = [_named(item, role) for item in as_list(value)]
        if value or key not in plain:
            plain[typed if plain.get(key) else key] = _without_html(value, role)
    if "summary" in plain and not any(field_role(key) is Role.TITLE for key in plain):
        plain["title"] = plain.pop("summary")
    if plain.get("key") and plain.get("id"):
        plain["internal number"] = plain.pop("id")
    return plain


def plain_step(fields: dict[str, Value], place: str) -> dict[str, Value]:
    plain: dict[str, Value] = {}
    calls = ""
    for typed, value in _unwrapped(fields).items():
        key, is_call, is_bookkeeping = _step_key(typed)
        calls = typed if is_call and value else calls
        if isinstance(value, dict) and "raw" in value:
            value = value["raw"]
        if not is_call and not is_bookkeeping:
            plain[typed if key in fields else key] = _without_html(value, field_role(key))
    if calls and not any(item and field_role(key) is Role.STEPS for key, item in plain.items()):
        raise UnreadableFile(at(place, f'"{calls}" {UNFOLD}'))
    return plain


def case_keys(fields: dict[str, Value]) -> list[tuple[str, str, Value]]:
    """Each key as it was typed and as it is read, with its value."""
    inner = _unwrapped(fields)
    read_as = {"id": "internal number"} if inner.get("key") else {}
    if not any(field_role(_case_key(key)) is Role.TITLE for key in inner):
        read_as["summary"] = "title"
    return [(key, read_as.get(key, _case_key(key)), value) for key, value in inner.items()]


def step_keys(fields: dict[str, Value]) -> list[tuple[str, str, Value]]:
    """As `case_keys`. A tool's bookkeeping is read as nothing."""
    return [
        (key, "" if any(_step_key(key)[1:]) else _step_key(key)[0], value)
        for key, value in _unwrapped(fields).items()
    ]


@lru_cache(maxsize=4096)
def _bare(key: str) -> str:
    bare = key[prefix.end() :] if (prefix := _PREFIX.match(key)) else key
    return _OF_A_CASE.get(bare, bare)


def _case_key(typed: str) -> str:
    """The key itself where it stays as it is, since it may know its line."""
    return typed if (key := _bare(str(typed))) == typed else key


@lru_cache(maxsize=4096)
def _step_key(key: str) -> tuple[str, bool, bool]:
    is_bookkeeping = _BOOKKEEPING.fullmatch(key) and field_role(key) is not Role.EXPECTED
    return _OF_A_STEP.get(key, str(key)), bool(_SHARED.fullmatch(key)), bool(is_bookkeeping)


def _unwrapped(fields: dict[str, Value]) -> dict[str, Value]:
    for name in _WRAPPERS:
        if isinstance(inner := fields.get(name), dict):
            if name == "testScript" and "text" in inner:
                inner = {"steps": inner["text"]}
            elif name == "testScript" and inner.keys() == {"self"}:
                raise UnreadableFile(
                    at(place_of(inner), "the export only links to its steps. Export them too.")
                )
            outer = {key: value for key, value in fields.items() if key != name}
            # Where both have a key, neither is lost.
            fields = outer | {f"{key} " if key in outer else key: v for key, v in inner.items()}
    return fields


def _named(value: Value, role: Role | None) -> Value:
    """Tools give a label, a priority or a precondition as an object with its name."""
    if not isinstance(value, dict):
        return value
    keys = ("definition", "description") if role is Role.PRECONDITION else ()
    named = (value[key] for key in (*keys, "name", "title", "value") if value.get(key))
    return next(named, value if role is Role.PRECONDITION else as_text(value))


def _in_order(steps: list[Value]) -> list[Value]:
    """Zephyr lists steps as its database has them, each with its index."""
    first = steps[0] if steps and isinstance(steps[0], dict) else {}
    key = next((key for key in _POSITIONS if key in first), None)
    if key is None:
        return steps
    places = [as_text(step.get(key, "")) if isinstance(step, dict) else "" for step in steps]
    if len(set(places)) < len(places) or not all(re.fullmatch("[0-9]{1,9}", one) for one in places):
        return steps
    return [step for _, step in sorted(zip(map(int, places), steps, strict=True))]


def _named_values(items: list[Value]) -> Value:
    """`[{"field": "User", "value": "ada"}]` is `{"User": "ada"}`."""
    named: dict[str, Value] = {}
    for item in items:
        if not isinstance(item, dict) or len(item) != 2 or "value" not in item:
            return items
        named[next(as_text(name) for key, name in item.items() if key != "value")] = item["value"]
    return named if len(named) == len(items) else items


def _unpacked_steps(text: str) -> Value:
    names = {Role.STEPS: "action", Role.EXPECTED: "expected", Role.DATA: "data"}
    return [
        {names[role]: text_at(part, line_of(text)) for role, part in step.items()}
        for step in unpacked(text, place_of(text))
    ]


def has_markup(text: str) -> bool:
    return bool(_TAG.search(text))


def _without_html(value: Value, role: Role | None) -> Value:
    if not isinstance(value, str) or role in (None, Role.ID) or not has_markup(value):
        return value
    check_passage(value, place_of(value))
    return text_at(plain_text(value, is_value=role is Role.DATA), line_of(value))
