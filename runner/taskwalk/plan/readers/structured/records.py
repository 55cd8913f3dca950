"""Makes a case of one object of a JSON or YAML file."""

from functools import lru_cache

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Value, as_text, at, setting_key
from taskwalk.plan.front_matter import declared_in
from taskwalk.plan.layer import KEYS, near_miss
from taskwalk.plan.readers.case import Case, check_passage
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import cell_lines, paired_results
from taskwalk.plan.readers.prose.labels import Role, field_role, is_named
from taskwalk.plan.readers.structured.record_steps import (
    add_data,
    add_steps,
    expects_once,
    is_verdict,
    lists_objects,
    texts,
    unknown,
)
from taskwalk.plan.readers.tables.columns import unread_result
from taskwalk.plan.tree import as_list, is_on, place_of

_LISTED = (Role.PRECONDITION, Role.DELIVERABLES, Role.TAGS)
_near_miss = lru_cache(maxsize=4096)(near_miss)


@lru_cache(maxsize=4096)
def is_setting(key: str) -> bool:
    return setting_key(key) in KEYS and field_role(key) is not Role.TAGS


def holds_steps(fields: dict[str, Value]) -> bool:
    return any(field_role(key) is Role.STEPS for key in fields)


def record_case(fields: dict[str, Value], place: str = "") -> Case:
    case = Case(place or place_of(fields))
    own: dict[str, Value] = {}
    # The case's expected result belongs to the last step, wherever its key stands.
    for key in sorted(fields, key=_order):
        role, value = field_role(key), fields[key]
        if is_setting(key) and (setting_key(key) == "examples" or not lists_objects(value)):
            own[key] = value
        elif (
            not value
            or role is Role.ACTUAL
            or (
                role is Role.MORE_STEPS
                and isinstance(value, str)
                and value.lower() in ("none", "n/a")
            )
        ):
            continue
        elif role in (Role.STEPS, Role.MORE_STEPS):
            add_steps(case, value, key)
        elif role is Role.DATA:
            add_data(case, value, of_step=False)
        elif role is Role.DELIVERABLES and isinstance(value, dict):
            case.deliverables += _deliverables(value)
        elif role is Role.EXPECTED:
            _add_expected(case, fields, key)
        elif role in _LISTED:
            for text in texts(value, _place(case, key, value), key):
                for line in cell_lines(text):
                    case.add(role, line, case.place)
        elif (not role or _is_nested(value)) and may_hold_steps(value):
            raise UnreadableFile(at(_place(case, key, value), unknown(key)))
        elif not role and _near_miss(key):
            own[key] = value  # so that it is warned of, as in front matter
        else:
            check_passage(as_text(value), case.place)
            case.add(role or Role.DETAIL, as_text(value).strip(), case.place, str(key))
    if case.steps and not any(step.expected for step in case.steps):
        case.warnings += _unknown_claims(case, fields)
    if own:
        case.declared = declared_in(own, case.place)
    return case


def _unknown_claims(case: Case, fields: dict[str, Value]) -> list[str]:
    """In a case that expects nothing, a key of an unknown name may be what it expects."""
    return [
        at(_place(case, key, value), unknown(key))
        for key, value in fields.items()
        if not field_role(key) and not is_setting(key) and wording.is_claim(as_text(value)[:1000])
    ]


def _place(case: Case, key: str, value: Value) -> str:
    return case.place if "case" in case.place else place_of(key, value) or case.place


def _add_expected(case: Case, fields: dict[str, Value], key: str) -> None:
    value = fields[key]
    place = _place(case, key, value)
    if is_verdict(key, value):
        if not any(step.expected for step in case.steps) and expects_once(fields):
            case.warnings.append(at(place, unread_result(key)))
        return
    expected = texts(value, place, key)
    lists = (item for name, item in fields.items() if field_role(name) is Role.STEPS)
    paired = paired_results((as_text(item) for each in lists for item in as_list(each)), expected)
    if paired and len(paired) <= len(case.steps):
        for step, line in enumerate(paired, -len(paired)):
            case.expect(line, place, step)
        return
    for line in (line for text in expected for line in cell_lines(text)):
        case.expect(line, place)


@lru_cache(maxsize=4096)
def _order(key: str) -> int:
    role = field_role(key)
    if role is Role.MORE_STEPS:
        return 2 if is_named(key, "postcondition") or not key.lower().startswith("set") else -1
    return 1 if role is Role.EXPECTED else 0


def _deliverables(fields: dict[str, Value]) -> list[str]:
    wanted = {key: as_text(value) for key, value in fields.items() if is_on(as_text(value))}
    found = ["A summary"] if wanted.pop("summaryRequired", "") else []
    subject = wanted.pop("screenshotSubject", "")
    if wanted.pop("screenshotRequired", ""):
        found.append(f"A screenshot: {subject}" if subject else "A screenshot")
    return found + [f"{key}: {value}" for key, value in wanted.items()]


def _is_nested(value: Value) -> bool:
    return isinstance(value, dict) or lists_objects(value)


def may_hold_steps(value: Value) -> bool:
    if isinstance(value, dict):
        named = any(field_role(key) in (Role.STEPS, Role.EXPECTED) for key in value)
        return named or any(map(may_hold_steps, value.values()))
    if isinstance(value, list):
        return any(map(may_hold_steps, value))
    return " " in value and wording.reads_like_a_step(value)
