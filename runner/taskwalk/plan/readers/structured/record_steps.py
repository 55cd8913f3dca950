"""Reads the steps and the test data of a case that JSON or YAML holds."""

import re
from functools import lru_cache

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Value, as_text, at
from taskwalk.plan.model import Step
from taskwalk.plan.readers.case import Case, check_passage, is_end_state
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import cell_lines, paired_results
from taskwalk.plan.readers.prose.inline_results import action_and_result
from taskwalk.plan.readers.prose.labels import Role, field_role, is_named
from taskwalk.plan.readers.prose.literal import is_literal
from taskwalk.plan.readers.structured.commands import TARGETS, command_step
from taskwalk.plan.readers.structured.exports import has_markup, plain_step
from taskwalk.plan.readers.structured.flow_items import Item, is_verb
from taskwalk.plan.readers.tables.columns import unread_result
from taskwalk.plan.tree import as_list, is_on, line_of
from taskwalk.ui.target import quote

SHAPE = 'Write {"name": "…", "steps": [{"action": "…", "expectedResult": "…"}]}.'

_ABOUT_A_STEP = (Role.ID, Role.NUMBER, Role.TITLE, Role.OBJECTIVE, Role.NOTE, Role.DETAIL)
_WHERE = (*TARGETS, "page", "screen", "text", "css", "testid", "elementid")
_COUNTER = re.compile(r"(?:step[ _-]?)?([0-9]{1,4})\.?", re.IGNORECASE)
_RUN = (Role.STEPS, Role.EXPECTED, Role.OPTIONAL)
_SAYING_NOTHING = frozenset({Role.NUMBER, Role.ID, Role.STEPS, Role.OPTIONAL})


def add_steps(case: Case, value: Value, key: str) -> None:
    items = _counted(value) if isinstance(value, dict) else as_list(value)
    lines = list(map(line_of, items))
    # In a file that is all one line, only counting tells the steps apart.
    are_apart = len(set(lines)) == len(lines) and "case" not in case.place
    within = case.place.partition(", ")[2]
    for number, (item, line) in enumerate(zip(items, lines, strict=True), 1):
        parts = (f"line {line}" if line else "", *(() if are_apart else (within, f"step {number}")))
        place = ", ".join(filter(None, parts))
        if isinstance(item, list):
            raise UnreadableFile(at(place, f"a step is a text or an object, not a list. {SHAPE}"))
        if isinstance(item, str):
            _add_text(case, item, place, key)
        elif step := _usual_step(item, place):
            case.add_step(step)
        else:
            _add_object(case, plain_step(item, place), place)


def _counted(fields: dict[str, Value]) -> list[Value]:
    """`{"1": …, "2": …}` and `{"step1": …, "step2": …}` are lists. Any other map is one step."""
    found = [_COUNTER.fullmatch(key) for key in fields]
    numbers = [int(each[1]) for each in found if each]
    if len(set(numbers)) < len(fields):
        return [fields]
    return [step for _, step in sorted(zip(numbers, fields.values(), strict=True))]


def _usual_step(fields: dict[str, Value], place: str) -> Step | None:
    """An action and its result, on a line each. Most of a large file is these, so it is quick."""
    keys = _usual_keys(tuple(fields))
    if keys is None or not all(isinstance(value, str) for value in fields.values()):
        return None
    action, expected, number = (str(fields.get(key, "")) for key in keys)
    if (number and not number.isdigit()) or action.isdigit() or has_markup(action + expected):
        return None
    actions, results = cell_lines(action), cell_lines(expected)
    if len(actions) != 1 or len(results) > 1 or any(map(wording.is_placeholder, results)):
        return None
    return Step(actions[0], "".join(results), place)


@lru_cache(maxsize=256)
def _usual_keys(keys: tuple[str, ...]) -> tuple[str, ...] | None:
    by_role = {field_role(key): key for key in keys if not is_named(key, "result", "outcome")}
    usual = tuple(by_role.get(role, "") for role in (Role.STEPS, Role.EXPECTED, Role.NUMBER))
    return usual if sum(map(bool, usual)) == len(keys) else None


def _add_text(case: Case, text: str, place: str, key: str) -> None:
    for line in cell_lines(text):
        name, colon, rest = line.partition(":")
        if colon and is_named(name, "expected", "expected result"):
            case.expect(rest.strip(), place)
        elif colon and is_named(name, "actual", "actual result"):
            case.note(name, rest.strip())
        elif is_end_state(key, line):
            case.expect(line, place)
        else:
            case.add_step(Step(*action_and_result(line), place))


def _add_object(case: Case, fields: dict[str, Value], place: str) -> None:
    name, value = next(iter(fields.items()), ("", ""))
    if len(fields) == 1 and isinstance(value, str) and field_role(name) is None:
        if name.lower() in ("and", "but"):
            follows_a_claim = case.steps and case.steps[-1].expected
            fields = {"expected" if follows_a_claim else "action": value}
        elif " " in name:
            # YAML made a key of what stands before the colon of "Enter the name: Ada".
            _add_text(case, f"{name}: {value}".strip(), place, "")
            return
        elif is_verb(name) and name.lower() != "wait":
            case.add_step(Item(fields, place).step())
            return
    if step := command_step(fields, place):
        check_passage(step.action + step.expected, place)
        case.add_step(step)
        for key, item in fields.items():
            if field_role(key) is Role.EXPECTED:
                _add_step(case, {key: item}, place, joins=True)
            elif not step.expected and key != name and wording.is_check(text := as_text(item)):
                _warn_of_notes(case, {Role.NOTE: [text]}, [], place, expects=False)
        return
    if len(fields) == 1 and is_named(name, "given"):
        fields = {"action": value}
    elif len(fields) == 1 and name.lower() == "wait" and not as_text(value).isdigit():
        fields = {"action": f"Wait {as_text(value)}"}
    nested = [key for key, item in fields.items() if _lists_steps(key, item)]
    below = {key: fields[key] for key in nested}
    # A step that groups others is their heading, unless it says what to do itself.
    own = {key: item for key, item in fields.items() if key not in below}
    if not below or any(item and field_role(key) is Role.STEPS for key, item in own.items()):
        _add_step(case, own, place)
        own = {}
    for key, items in below.items():
        add_steps(case, items, key)
    if rest := {key: item for key, item in own.items() if field_role(key) not in _ABOUT_A_STEP}:
        _add_step(case, rest, place, joins=True)


def _lists_steps(key: str, value: Value) -> bool:
    is_list = isinstance(value, list) and any(isinstance(item, dict) for item in value)
    return is_list and field_role(key) is Role.STEPS


def _add_step(case: Case, fields: dict[str, Value], place: str, *, joins: bool = False) -> None:
    """Where it `joins`, a result with no action is that of the step before."""
    found: dict[Role, list[str]] = {}
    data: list[Value] = []
    where: list[str] = []
    for key, value in fields.items():
        role = field_role(key)
        if role is Role.ACTUAL or not value:
            continue
        if is_verdict(key, value):
            case.warnings += [at(place, unread_result(key))] if expects_once(fields) else []
        elif role is Role.DATA:
            data.append(value)
        elif is_where(key) and isinstance(value, str):
            where.append(f"{key}: {quote(value)}")
        elif key.lower() == "timeout":
            message = (
                'a step has no "timeout" of its own, so it has no effect. Give it to the case.'
            )
            case.warnings.append(at(place, message))
        elif role is Role.STEPS and isinstance(value, str) and value.isdigit():
            continue
        elif role in _RUN or (role in _ABOUT_A_STEP and not lists_objects(value)):
            found.setdefault(role, []).extend(texts(value, place, key))
        elif role not in _ABOUT_A_STEP:
            raise UnreadableFile(at(place, unknown(key)))
    actions = found.get(Role.STEPS) or found.get(Role.OBJECTIVE) or found.get(Role.TITLE) or []
    expected = [line for text in found.get(Role.EXPECTED, []) for line in cell_lines(text)]
    expected = [line for line in expected if not wording.is_placeholder(line)]
    optional = any(map(is_on, found.get(Role.OPTIONAL, [])))
    lines = [line for action in actions for line in cell_lines(action)]
    if not lines and not expected and (data or where or found.keys() - _SAYING_NOTHING):
        raise UnreadableFile(at(place, f'the step has no "action". {SHAPE}'))
    _warn_of_notes(case, found, [*actions, *expected], place, expects=bool(expected))
    if where:
        # They say what the words are about, which only a model can put together.
        said = lines or expected
        said[-1] += f" ({'; '.join(where)})"
    for line in lines or ([""] if expected and (optional or not joins) else []):
        case.add_step(Step(line, place=place, optional=optional))
    paired = paired_results(actions, found.get(Role.EXPECTED, [])) if len(lines) > 1 else []
    paired = paired if len(paired) == len(lines) else []
    for step, line in enumerate(paired, -len(paired)):
        case.expect(line, place, step)
    for line in [] if paired else expected:
        case.expect(line, place)
    for value in data:
        add_data(case, value, of_step=True)


def _warn_of_notes(
    case: Case, found: dict[Role, list[str]], run: list[str], place: str, *, expects: bool
) -> None:
    for role, notes in found.items():
        for text in (text for text in notes if role in _ABOUT_A_STEP and text not in run):
            a_remark = role in (Role.OBJECTIVE, Role.NOTE) and not expects
            if wording.reads_like_a_step(text) if a_remark else is_literal(text):
                message = f'"{wording.excerpt(text)}" is a note, so it is not run.'
                case.warnings.append(at(place, message))


def add_data(case: Case, value: Value, *, of_step: bool) -> None:
    if isinstance(value, dict):
        for name, item in value.items():
            text = str(as_text(item))
            check_passage(text, case.place)
            if case.data.setdefault(str(name), text) != text:
                case.add_data(f"{name}: {text}", of_step=of_step)
        return
    for item in as_list(value):
        check_passage(as_text(item), case.place)
        for line in wording.split_lines(as_text(item)):
            if not wording.is_placeholder(line):
                case.add_data(line, of_step=of_step)


def texts(value: Value, place: str, key: str) -> list[str]:
    if isinstance(value, dict) and field_role(key) is Role.EXPECTED:
        wanted = [item for name, item in value.items() if field_role(name) is Role.EXPECTED]
        if len(wanted) == 1 and {*map(field_role, value)} == {Role.EXPECTED, Role.ACTUAL}:
            value = wanted[0]
    # YAML makes a map of `- The error reads: Too short`, and a model can read any other.
    items = [
        as_text(item) if isinstance(item, dict) and _is_flat(item) else item
        for item in as_list(value)
    ]
    found = [item.strip() for item in items if isinstance(item, str)]
    if len(found) < len(items):
        raise UnreadableFile(at(place, f'"{key}" takes a text or a list of texts. Rewrite it so.'))
    return [text for text in found if text]


def _is_flat(fields: dict[str, Value]) -> bool:
    return all(isinstance(item, str) for item in fields.values())


def expects_once(fields: dict[str, Value]) -> bool:
    return sum(field_role(key) is Role.EXPECTED for key in fields) == 1


def is_where(key: str) -> bool:
    return key.lower() in _WHERE


def is_verdict(key: str, value: Value) -> bool:
    return is_named(key, "result", "outcome") and wording.is_verdict(as_text(value))


def lists_objects(value: Value) -> bool:
    return isinstance(value, list) and any(isinstance(item, dict) for item in value)


def unknown(key: str) -> str:
    return (
        f'the key "{key}" is not known, and may hold steps or expected results. Name it "steps", '
        '"action" or "expectedResult" if it does, and "notes" if it does not.'
    )
