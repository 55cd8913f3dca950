"""Makes a task for each row of a task's test data."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from taskwalk.plan.data_files import Rows
from taskwalk.plan.declared import at
from taskwalk.plan.model import Task
from taskwalk.plan.placeholders import as_typed, fill, fill_plainly, unfilled
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose.labels import Role, field_role

_PRIVATE = re.compile(r"pass(?:w|$)|pwd|secret|token|\bpin\b|card|cvv|key$", re.IGNORECASE)
_AN_ID = re.compile(r"[\w-]{1,30}")
_MOST_SHOWN = 3
_LONGEST_SHOWN = 40


def with_row(case: Case, row: Mapping[str, str], variables: Sequence[str]) -> Case:
    known = {name.casefold() for name in variables}
    data = {name.strip(): as_typed(value, known) for name, value in row.items()}
    values = {name.casefold(): value for name, value in data.items()}
    own = {
        name: fill_plainly(value, values.get)
        for name, value in case.data.items()
        if name.casefold() not in values
    }
    return replace(
        case,
        steps=[
            replace(step, action=fill(step.action, values), expected=fill(step.expected, values))
            for step in case.steps
        ],
        preconditions=[fill(text, values) for text in case.preconditions],
        objective=[fill_plainly(text, values.get) for text in case.objective],
        data=own | data,
    )


def misfit(case: Case, rows: Rows) -> str:
    """Why these rows can't fill this case."""
    names = {name.strip().casefold() for name in rows[0]}
    texts = [(text, step.place) for step in case.steps for text in (step.action, step.expected)]
    for text, place in (*texts, *((text, case.place) for text in case.preconditions)):
        if slot := unfilled(text, names):
            columns = ", ".join(rows[0])
            return at(place, f"{slot} is not among the examples' columns: {columns}. Rename one.")
    return ""


def unchecked_columns(case: Case, rows: Rows) -> list[str]:
    said = " ".join(f"{step.action} {step.expected}" for step in case.steps).casefold()
    return [
        at(case.place, f'no step uses the column "{name}", so it is not checked. Write <{name}>.')
        for name in rows[0]
        if field_role(name) is Role.EXPECTED and name.strip().casefold() not in said
    ]


def row_names(rows: Rows, masks: Sequence[str]) -> list[str]:
    """A column of ids keeps each row's name when others are added. Else its number."""
    for name in (name for name in rows[0] if field_role(name) is Role.ID):
        ids = [row.get(name, "") for row in rows]
        fit = all(_AN_ID.fullmatch(id) and not _is_hidden(name, id, masks) for id in ids)
        if fit and len({id.casefold() for id in ids}) == len(ids):
            return ids
    return [str(number) for number in range(1, len(rows) + 1)]


def titled(tasks: Sequence[Task], title: str, rows: Rows) -> Iterator[Task]:
    """Recordings are filed by title, so no two rows may share one."""
    varying = [name for name in rows[0] if any(row.get(name) != rows[0][name] for row in rows)]
    pairs = zip(tasks, rows, strict=True)
    titles = [_title(title, row, varying, task.settings.mask) for task, row in pairs]
    counts = Counter(titles)
    for number, (task, text) in enumerate(zip(tasks, titles, strict=True), 1):
        yield replace(task, title=text if counts[text] == 1 else f"{text}, row {number}")


def _title(title: str, row: Mapping[str, str], varying: Sequence[str], masks: Sequence[str]) -> str:
    shown = {
        name.strip().casefold(): "…" if _is_hidden(name, value, masks) else " ".join(value.split())
        for name, value in row.items()
    }
    filled = fill_plainly(re.sub(r"\$(?=\{)", "", title), shown.get)
    if filled != re.sub(r"\$(?=\{)", "", title):
        return filled
    values = [shown.get(name.strip().casefold(), "") or "empty" for name in varying]
    values = [value for value in values if value != "…" and len(value) <= _LONGEST_SHOWN]
    return f"{title} ({', '.join(values[:_MOST_SHOWN])})" if values else title


def _is_hidden(name: str, value: str, masks: Sequence[str]) -> bool:
    spaced = " ".join(value.casefold().split())
    is_masked = any(" ".join(mask.casefold().split()) in spaced for mask in masks if mask.strip())
    return is_masked or "${" in value or bool(_PRIVATE.search(name))
