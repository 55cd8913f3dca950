"""Finds the cases, phrases or rules in what a JSON or YAML file holds."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Value, as_text, at, setting_key
from taskwalk.plan.front_matter import declared_in
from taskwalk.plan.layer import KEYS
from taskwalk.plan.readers.case import EMPTY, Case, Rules, check_case_count
from taskwalk.plan.readers.prose.labels import Role, field_role, is_named
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.structured import ufo
from taskwalk.plan.readers.structured.exports import plain_case
from taskwalk.plan.readers.structured.flows import is_script, script_cases
from taskwalk.plan.readers.structured.key_account import KeyAccount
from taskwalk.plan.readers.structured.record_steps import SHAPE, texts
from taskwalk.plan.readers.structured.records import holds_steps, is_setting, record_case
from taskwalk.plan.readers.structured.suites import Suite, find_records
from taskwalk.plan.readers.tables.cases import table_cases
from taskwalk.plan.readers.tables.columns import Row, counts_steps
from taskwalk.plan.tree import as_list, check_total, line_of, place_of

_MOST_COLUMNS = 200
_OF_A_CASE = (None, Role.TITLE, Role.PRECONDITION, Role.TAGS, Role.MORE_STEPS, Role.DELIVERABLES)


def tree_cases(tree: Value, reading: Reading) -> list[Case]:
    if not tree:
        raise UnreadableFile(EMPTY)
    if isinstance(tree, str):
        raise UnreadableFile(f"the file holds one value, not a case. {SHAPE}")
    if isinstance(tree, dict) and is_script(tree):
        return script_cases(tree, reading)
    if isinstance(tree, dict) and ufo.is_plan(tree):
        return [ufo.plan_case(tree, reading)]
    cases: list[Case] = []
    size = 0
    keys = KeyAccount()
    for suite, items in find_records(tree, reading):
        for case in _listed_cases(items, suite, reading, keys, len(cases)):
            cases.append(suite.applied(case))
            size += len(case.steps) + len(case.tags) + len(case.preconditions) + len(case.data)
            check_case_count(len(cases))
            check_total(size)
    if not any(case.steps or case.id for case in cases) and not _names_steps(tree):
        raise UnreadableFile(
            f'the file has no "steps". {SHAPE} If it is data, move it under _data/.'
        )
    if not cases:
        raise UnreadableFile("its list of cases is empty. Add some, or remove the file.")
    reading.account += keys.remarks()
    return cases


def tree_phrases(tree: Value) -> list[Case]:
    if isinstance(tree, dict) and len(tree) == 1 and is_named(next(iter(tree)), "phrases"):
        (tree,) = tree.values()
    if isinstance(tree, dict) and not holds_steps(tree):
        return [
            record_case({"name": name, **_as_steps(steps)}, place_of(name, steps))
            for name, steps in tree.items()
        ]
    return tree_cases(tree, Reading()) if tree else []


def tree_rules(tree: Value) -> Rules:
    values: dict[str, Value] = {}
    prose: list[str] = []
    for part in as_list(tree):
        if not isinstance(part, dict) or (len(part) == 1 and _is_sentence(*part)):
            prose += texts(part, place_of(part), "rules")
            continue
        task: dict[str, Value] = {}
        for key, item in part.items():
            role = None if setting_key(key) in KEYS else field_role(key)
            if is_named(key, "rules"):
                prose += texts(item, place_of(key, item), key)
            elif role in (Role.TITLE, Role.OBJECTIVE, Role.ID) or (role and holds_steps(part)):
                task[key] = item
            elif key in values:
                raise UnreadableFile(at(place_of(key, item), f'"{key}" is given twice. Keep one.'))
            else:
                values[key] = item
        prose += record_case(task).sentences() if task else []
    return Rules(declared_in(values), "\n".join(prose))


def _is_sentence(key: str) -> bool:
    return len(key.split()) > 3


def _as_steps(value: Value) -> dict[str, Value]:
    return value if isinstance(value, dict) and holds_steps(value) else {"steps": value}


def _names_steps(tree: Value) -> bool:
    if isinstance(tree, dict):
        return holds_steps(plain_case(tree)) or any(map(_names_steps, tree.values()))
    return isinstance(tree, list) and any(map(_names_steps, tree))


def _listed_cases(
    items: list[Value], suite: Suite, reading: Reading, keys: KeyAccount, before: int
) -> Iterator[Case]:
    may_be_steps = not suite.are_cases and not (reading.columns and _are_flat(items))
    if may_be_steps and (all(map(_is_step, items)) or _are_numbered_steps(items)):
        yield replace(record_case({"steps": items}), title=suite.title)
        keys.add_steps(items)
        return
    for item in items:
        if not isinstance(item, dict):
            raise UnreadableFile(at(place_of(item), f"the list mixes cases with steps. {SHAPE}"))
    records = [plain_case(item) for item in items if isinstance(item, dict)]
    lines = list(map(line_of, items))
    are_apart = len(set(lines)) == len(lines) and not (before and lines[0] == 1)
    places = [
        f"line {line}" if are_apart else f"line {line}, case {number}"
        for number, line in enumerate(lines, before + 1)
    ]
    if not suite.are_cases and len(records) > 1 and _are_flat(records):
        rows = _rows(records, places)
        if reading.columns or holds_steps(dict.fromkeys(rows[0].cells, "")):
            yield from table_cases(rows, reading)
            return
    check_case_count(before + len(records))
    for record, place in zip(records, places, strict=True):
        yield (case := record_case(record, place))
        keys.mind_results(case)
    keys.add_cases(items)


def _are_flat(items: Sequence[Value]) -> bool:
    """Whether they are a table's rows. Settings are a case's own, which no table has."""
    records = [item for item in items if isinstance(item, dict)]
    keys = {key for record in records for key in record}
    return (
        len(records) == len(items)
        and len(keys) <= _MOST_COLUMNS
        and not any(is_setting(key) and key.lower() != "skip" for key in keys)
        and all(isinstance(value, str) for record in records for value in record.values())
    )


def _rows(records: list[dict[str, Value]], places: list[str]) -> list[Row]:
    keys = tuple(dict.fromkeys(str(key) for record in records for key in record))
    rows = (
        Row(tuple(str(as_text(record.get(key, ""))) for key in keys), place.replace("case", "row"))
        for record, place in zip(records, places, strict=True)
    )
    return [Row(keys, places[0].partition(",")[0]), *rows]


def _are_numbered_steps(items: list[Value]) -> bool:
    """Whether the ids only count the steps of one case."""
    objects = [item for item in items if isinstance(item, dict)]
    if not counts_steps([as_text(item.get("id", item.get("ID", ""))) for item in objects]):
        return False
    return len(objects) == len(items) and all(
        _is_step({key: value for key, value in item.items() if key.lower() != "id"})
        and not any(value and field_role(key) in _OF_A_CASE for key, value in item.items())
        for item in objects
    )


def _is_step(value: Value) -> bool:
    """Whether an item of a list is one step, and not a whole case."""
    if not isinstance(value, dict):
        return True
    fields = plain_case(value)
    roles = {key: field_role(key) for key in fields}
    plural = any(
        roles[key] is Role.STEPS and (key.lower().endswith("s") or not isinstance(item, str))
        for key, item in fields.items()
    )
    return not plural and not {*roles.values()} & {Role.TITLE, Role.ID}
