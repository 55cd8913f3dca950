"""Gives a table's test data to the steps that need it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from taskwalk.language.grammar import parse
from taskwalk.plan.model import Step
from taskwalk.plan.placeholders import fill
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role, field_role
from taskwalk.plan.readers.tables.columns import Column, Row
from taskwalk.plan.readers.tables.layout import Layout
from taskwalk.plan.readers.tables.rows import any_steps

_ASKS = re.compile(
    r"(?:enter|type|input|fill in|fill|provide|insert) (?:(?:the|an?|your) )?"
    r"(?P<name>[^\W\d][\w -]{0,40}?)(?: field)?(?: (?:in|into|on) [^\n]{1,80})?\.?",
    re.IGNORECASE,
)
_SLOT = re.compile(r"(?<!\$)(?:\{\{|<<|\[~|[{<])\s?([^\W\d][\w -]{0,40}?)\s?(?:\}\}|>>|[\]}>])")
_NOTHING = ("na", "none", "nil", "no data", "no")
_DASHED = re.compile(r"([^\W\d][\w ]{0,30}?) [-–] (.+)")
_BLANK = re.compile(r"[(\[<](?:leave |left )?(?:blank|empty)[)\]>]", re.IGNORECASE)


def is_mentioned(case: Case, name: str) -> bool:
    said = (f"{step.action}\n{step.expected}".casefold() for step in case.steps)
    return any(wording.mentions(text, name) for text in said)


def feed(case: Case, lines: Sequence[str], column: Column, *, of_step: bool) -> None:
    """Files the lines of a cell of data. `of_step` says that they are the latest step's alone."""
    lines = [line for line in lines if not wording.is_placeholder(line)]
    lines = [_with_colon(case, line) for line in lines]
    name = _asked_for(case.steps[-1].action) if of_step and len(lines) == 1 else ""
    if name and not _names_it(lines[0]):
        _give(case, name, lines[0][1:-1] if wording.is_quoted(lines[0]) else lines[0])
        return
    bare = [wording.split_marker(line)[0] for line in lines]
    lines = [b if wording.data_pairs(b) else line for b, line in zip(bare, lines, strict=True)]
    names = [name for line in lines for name, _ in wording.data_pairs(line)]
    if len(set(names)) < len(names):
        # Alternatives for one name: which to type is not ours to guess.
        lines = [f"{column.name} ({'; '.join(lines)})"]
    for line in lines:
        if len(lines) == 1 and not names and field_role(column.name) is not Role.DATA:
            line = f"{column.name}: {line}"
        if line.lower() not in _NOTHING:
            case.add_data(line, of_step=of_step)


def add_values(case: Case, rows: Sequence[Row], layout: Layout) -> None:
    """Columns such as "Username". More rows of them than of steps make a run for each."""
    filled = [row for row in rows if any(row.cell(column.index) for column in layout.values)]
    if len(filled) > 1 and sum(any_steps([row], layout) for row in rows) == 1:
        case.examples += [{c.name: row.cell(c.index) for c in layout.values} for row in filled]
        return
    for row, column in product(filled, layout.values):
        name, value = column.name, row.cell(column.index)
        if not value or case.data.setdefault(name, value) == value:
            continue
        # The name has an earlier row's value, so this one goes into its own steps.
        places = [row.place_of(each.index) for each in layout.steps]
        own = [index for index, step in enumerate(case.steps) if step.place in places]
        for index in own:
            case.steps[index] = _with_value(case.steps[index], name, value)
        if not own:
            case.warnings.append(
                f'{row.place}: this "{name}" is beside no step, so it is not used. To run the '
                'case for each row, set "examples".'
            )


def _with_value(step: Step, name: str, value: str) -> Step:
    key = name.casefold()

    def filled(text: str) -> str:
        text = re.sub(rf"(?i)\$(?=\{{{re.escape(name)}\}})", "", text)
        text = _SLOT.sub(lambda s: f"{{{s[1]}}}" if s[1].casefold() == key else s[0], text)
        return fill(text, {key: value})

    action, expected = filled(step.action), filled(step.expected)
    if wording.mentions(wording.outside_quotes(f"{action}\n{expected}").casefold(), name):
        action += f" (test data: {name}: {value})" if action == step.action else ""
    return replace(step, action=action, expected=expected)


def empty_blanks(case: Case) -> None:
    """Typed as it stands, "(blank)" would test a wrong value in place of a missing one."""
    for values in (case.data, *case.examples):
        values |= {name: "" for name, value in values.items() if _BLANK.fullmatch(value)}


def fill_slots(case: Case) -> None:
    """Writes `<name>` and `{name}` as variables, where the case has data of that name."""
    names = {name.casefold(): name for values in (case.data, *case.examples[:1]) for name in values}

    def variable(found: re.Match[str]) -> str:
        name = names.get(found[1].casefold())
        return f"${{{name}}}" if name else found[0]

    for index, step in enumerate(case.steps if names else ()):
        action, expected = _SLOT.sub(variable, step.action), _SLOT.sub(variable, step.expected)
        if (action, expected) != (step.action, step.expected):
            case.steps[index] = replace(step, action=action, expected=expected)


def _with_colon(case: Case, line: str) -> str:
    """ "Username - ada" names a value only where a step asks for the username."""
    found = _DASHED.fullmatch(line)
    return f"{found[1]}: {found[2]}" if found and is_mentioned(case, found[1]) else line


def _names_it(line: str) -> bool:
    """ "Password: x" does, but "a:b" and "x=1" may be the password."""
    return bool(wording.data_pairs(line)) and bool(re.match(r"[^:=]*(?::\s|\s=|=\s)", line))


def _give(case: Case, name: str, value: str) -> None:
    key = next((key for key in case.data if key.casefold() == name.casefold()), name)
    if case.data.setdefault(key, value) == value:
        return
    # The name has an earlier step's value, so this one goes into the sentence.
    step = case.steps[-1]
    action = f'{step.action.rstrip(".")} "{value}"'
    if '"' not in value and parse(action):
        case.steps[-1] = replace(step, action=action)
    else:
        case.extend_action(f"(test data: {value})")


def _asked_for(action: str) -> str:
    """The name under which "Enter the username" would look for its value."""
    found = _ASKS.fullmatch(action)
    return found["name"] if found and _takes(re.sub(r"\d+", "1", action)) else ""


@lru_cache(maxsize=4096)
def _takes(action: str) -> bool:
    found = _ASKS.fullmatch(action)
    return found is not None and parse(action, (found["name"],)) not in (None, parse(action))
