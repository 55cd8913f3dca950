"""Makes a case of its rows and the facts around them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Declared
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import cell_lines
from taskwalk.plan.readers.prose.labels import Role, known_meaning
from taskwalk.plan.readers.prose.tagging import tags_of
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.columns import Mark, Row
from taskwalk.plan.readers.tables.facts import Fact, id_and_title
from taskwalk.plan.readers.tables.feeding import add_values, empty_blanks, fill_slots, is_mentioned
from taskwalk.plan.readers.tables.grouping import Draft
from taskwalk.plan.readers.tables.layout import Layout
from taskwalk.plan.readers.tables.markup import plain_text
from taskwalk.plan.readers.tables.steps import Habits, StepMaker

_NOTHING = (
    "none", "na", "nil", "no", "keine", "nein", "aucun", "aucune", "non", "ninguna", "nenhuma",
    "não", "нет", "无", "否",
)  # fmt: skip
_SETUPS = ("setup", "setup step", "setup instruction")
_LAST = (Role.STEPS, Role.EXPECTED, Role.MORE_STEPS)
_RUN = (*_LAST, Role.PRECONDITION, Role.DATA)


def fill(draft: Draft, habits: Habits, cited: Mapping[str, str], account: Account) -> Case:
    """`cited` holds the preconditions that a case may name by their id."""
    layout = draft.layout
    case = Case(draft.place, draft.id, draft.title)
    rows = _shown(case, draft.rows, layout, account)
    facts = draft.facts + _facts_in(rows, layout)
    # What tidies up waits for the steps, and so does what only they can show to be data.
    later, around = [], set(draft.facts)
    for fact in facts:
        if not fact.meaning or (fact.role in _LAST and fact.meaning not in _SETUPS):
            later.append(fact)
        else:
            _add_fact(case, fact, cited)
    StepMaker(case, layout, habits, account).add(rows)
    for fact in sorted(later, key=lambda fact: fact.role is Role.MORE_STEPS):
        if not fact.meaning and fact in around and is_mentioned(case, fact.name):
            case.data.setdefault(fact.name, fact.text)
        else:
            _add_fact(case, fact, cited)
    if layout.values:
        add_values(case, rows, layout)
    empty_blanks(case)
    fill_slots(case)
    objective = "\n".join(case.objective)
    if case.id and not layout.title and len(objective) <= 200 and "\n" not in objective:
        case.title = case.title or objective
    case.tags = list(dict.fromkeys([*case.tags, *filter(None, [draft.suite])]))
    return case


def _shown(case: Case, rows: Sequence[Row], layout: Layout, account: Account) -> Sequence[Row]:
    """The rows without what is struck through. A case wholly struck or hidden is skipped."""
    if not any(row.marks or row.hidden for row in rows):
        return rows
    keys = [key for key in (layout.id, layout.title) if key]
    steps = [row.mark(c.index) for row in rows for c in layout.steps if row.cell(c.index)]
    struck = any(rows[0].mark(key.index) is Mark.STRUCK for key in keys) or set(steps) == {
        Mark.STRUCK
    }
    if struck or all(row.hidden for row in rows):
        state = "struck through" if struck else "hidden"
        case.declared = Declared({"skip": f"Its rows are {state}."}, {("skip",): case.place})
        account.say(f"the case is {state}, so it is skipped.", case.place)
        return rows
    shown = []
    for row in rows:
        if row.hidden:
            account.warn("the row is hidden, but its case is not, so it is run.", row.place)
        cells = list(row.cells)
        for column in layout.columns:
            mark, place = row.mark(column.index), row.place_of(column.index)
            if mark is Mark.UNSAVED and (column.role in _RUN or column in layout.values):
                raise UnreadableFile(
                    f"{place}: this formula was saved without its value. Open the file in a "
                    "spreadsheet program, and save it again."
                )
            if mark in (Mark.STRUCK, Mark.PARTLY_STRUCK):
                tell = account.warn if column.role is Role.EXPECTED else account.say
                tell("what is struck through is left out.", place)
            if mark is Mark.STRUCK:
                cells[column.index] = ""
        shown.append(replace(row, cells=tuple(cells)))
    return shown


def _facts_in(rows: Sequence[Row], layout: Layout) -> list[Fact]:
    """Exports repeat these on every row."""
    facts = []
    for column in layout.about:
        texts: dict[str, Row] = {}
        for row in rows:
            texts.setdefault(row.cell(column.index), row)
        facts += [
            Fact(column.name, column.meaning, text, row.place_of(column.index))
            for text, row in texts.items()
            if text
        ]
    return facts


def _add_fact(case: Case, fact: Fact, cited: Mapping[str, str]) -> None:
    role, place = fact.role, fact.place
    text = plain_text(fact.text, is_value=role in (None, Role.DATA, Role.DETAIL, Role.ID))
    if fact.meaning == "skip":
        if not wording.is_placeholder(text) and text.lower() not in _NOTHING:
            case.declared = Declared({"skip": text, **case.declared.values}, {("skip",): place})
    elif role in _RUN and text.lower().rstrip(".") in _NOTHING:
        return
    elif role is Role.TITLE and not case.id:
        case.id, title = id_and_title(text)
        case.title = case.title or title
    elif role is Role.PRECONDITION or fact.meaning in _SETUPS:
        ids = [id.strip() for id in re.split("[;,]", text)]
        lines = [cited[id] for id in ids] if all(id in cited for id in ids) else cell_lines(text)
        for line in lines:
            case.add(Role.PRECONDITION, line, place)
    elif role is Role.MORE_STEPS and known_meaning(text) == fact.meaning == "postcondition":
        case.note(fact.name, text)  # a template's own wording, left in the cell
    elif role is Role.MORE_STEPS:
        for line in cell_lines(text):
            case.add_clean_up(line, place, fact.meaning)
    elif role in (Role.STEPS, Role.EXPECTED, Role.DELIVERABLES):
        for line in cell_lines(text):
            case.add(role, line, place)
    elif role in (Role.TAGS, Role.DATA):
        for line in wording.split_lines(text):
            case.add(role, line, place)
    else:
        case.add(role or Role.DETAIL, text, place, fact.name)
        if known_meaning(fact.name) != fact.meaning:
            case.tags += tags_of(fact.meaning, text)
