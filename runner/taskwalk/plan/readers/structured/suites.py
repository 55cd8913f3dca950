"""Goes down through the suites and envelopes of a JSON or YAML file, to its lists of cases."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Declared, Value, at, setting_key
from taskwalk.plan.layer import ACCUMULATING
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose.labels import Role, field_role, is_named
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.structured.exports import plain_case
from taskwalk.plan.readers.structured.records import holds_steps, record_case
from taskwalk.plan.tree import as_list, place_of

_LISTS = ("cases", "tests", "scenarios", "suites", "sections", "folders", "children", "tasks")
_OF_THE_SUITE = (Role.MORE_STEPS, Role.PRECONDITION)


@dataclass(frozen=True)
class Suite:
    """What the objects around a list say of each case in it."""

    around: tuple[tuple[Case, Case], ...] = ()
    """From the innermost out: all that goes before a case's own steps, and all that goes after."""
    are_cases: bool = False
    """The items stood alone, or under their names, so are neither steps nor rows."""

    @property
    def title(self) -> str:
        return self.around[0][0].title if self.around else ""

    def applied(self, case: Case) -> Case:
        for before, after in self.around:
            if case.steps:
                # Adding the last one alone applies the limit on steps.
                *case.steps, last = *before.steps, *case.steps, *after.steps
                case.add_step(last)
            case.preconditions[:0] = before.preconditions
            named = [before.title] if before.title not in ("", case.title) else []
            case.tags += [*named, *before.tags]
            case.data = before.data | case.data
            case.warnings += [*before.warnings, *after.warnings]
            if before.declared.values:
                case.declared = _over(before.declared, case.declared)
        return case


def _over(outer: Declared, own: Declared) -> Declared:
    """Lists and maps add up, so that a case's own `never` does not lift its suite's."""
    values = {setting_key(key): value for key, value in outer.values.items()}
    for key, value in own.values.items():
        below = values.pop(setting_key(key), "")
        if isinstance(below, dict) and isinstance(value, dict):
            value = below | value
        elif below and setting_key(key) in ACCUMULATING:
            value = [*as_list(below), *as_list(value)]
        values[key] = value
    return Declared(values, {**outer.places, **own.places})


def find_records(
    tree: Value,
    reading: Reading,
    suite: Suite = Suite(),
    name: str = "",
) -> Iterator[tuple[Suite, list[Value]]]:
    if isinstance(tree, list):
        if not any(isinstance(item, list) or _lists_below(item) for item in tree):
            yield from [(suite, tree)] if tree else []
            return
        for item in tree:
            if isinstance(item, str):
                message = "the list mixes suites with steps. Put each step in a case."
                raise UnreadableFile(at(place_of(item), message))
            yield from find_records(item, reading, suite)
    elif isinstance(tree, dict):
        has_id = any(field_role(key) is Role.ID for key in tree)
        if below := _lists_below(tree):
            inner = _entered(suite, {k: v for k, v in tree.items() if k not in below}, name)
            for key in below:
                if is_named(key, "shared steps"):
                    reading.account.append(f'"{key}" is passed over: it holds no cases.')
                else:
                    is_a_name = not is_named(key, *_LISTS, "data", "result", "suite", "case")
                    yield from find_records(tree[key], reading, inner, key if is_a_name else "")
        else:
            named: dict[str, Value] = {"id": name} if name and not has_id else {}
            yield replace(suite, are_cases=True), [{**tree, **named}]


def _entered(suite: Suite, fields: dict[str, Value], name: str) -> Suite:
    fields = plain_case(fields)
    for key, value in fields.items():
        if value and field_role(key) is Role.EXPECTED and " " in str(value):
            message = f'"{key}" stands beside the cases, and belongs to none. Move it into one.'
            raise UnreadableFile(at(place_of(key, value), message))
    closing = {
        key: value
        for key, value in fields.items()
        if field_role(key) is Role.MORE_STEPS and not key.lower().startswith("set")
    }
    opening = {
        key: value
        for key, value in fields.items()
        if key not in closing and field_role(key) is not Role.EXPECTED
    }
    before = record_case(opening)
    suite_name = next((v for k, v in fields.items() if is_named(k, "suite", "suite name")), "")
    before.title = before.title or (suite_name if isinstance(suite_name, str) else "") or name
    return Suite(((before, record_case(closing)), *suite.around))


def _lists_below(value: Value) -> list[str]:
    """The keys under which it holds cases. None, if it is a case itself."""
    if not isinstance(value, dict) or holds_steps(value):
        return []
    fields = plain_case(value)
    if holds_steps(fields):
        return []
    return [
        key
        for key, item in value.items()
        if not isinstance(item, str)
        and key in fields
        and field_role(key) not in _OF_THE_SUITE
        and setting_key(key) != "examples"
        and (_has_steps(item) or (is_named(key, *_LISTS) and isinstance(item, list)))
    ]


def _has_steps(value: Value) -> bool:
    if isinstance(value, dict):
        return holds_steps(plain_case(value)) or any(map(_has_steps, value.values()))
    return isinstance(value, list) and any(map(_has_steps, value))
