"""Makes a case's steps of its rows, each with its expected results and its data."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from taskwalk.plan.model import Step
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import (
    Item,
    cell_items,
    cell_lines,
    cites_steps,
    is_one_sentence,
    positions,
    step_items,
)
from taskwalk.plan.readers.prose.labelled_cells import sort_cell
from taskwalk.plan.readers.prose.labels import Role
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.columns import Column, Mark, Row
from taskwalk.plan.readers.tables.copies import without_copies
from taskwalk.plan.readers.tables.feeding import feed
from taskwalk.plan.readers.tables.layout import Lane, Layout
from taskwalk.plan.readers.tables.markup import plain_text
from taskwalk.plan.readers.tables.packed import is_packed, unpacked
from taskwalk.plan.readers.tables.scripts import is_script, script_items

_YES = ("yes", "y", "true", "1", "x", "ja", "oui", "sí", "si", "sim", "да", "是")
_QUOTED_ITEM = re.compile(r'^[ \t]*(\d{1,4})[.\d]*[ \t]+"(.*)"[ \t]*$', re.MULTILINE)
_PAIRED = (
    "each numbered result is checked after the step of its number. If they all follow the last "
    "step, list them with dashes."
)
_KEYWORDS = ("given", "when", "then", "and", "but")


@dataclass(frozen=True)
class Habits:
    """What the table as a whole shows about any one row."""

    row_is_step: bool
    """A cell of several lines is then one step, unless it is a numbered list."""
    results_come_first: bool
    """The first row holds what the whole case expects, as where merged cells were saved as CSV."""


class StepMaker:
    def __init__(self, case: Case, layout: Layout, habits: Habits, account: Account) -> None:
        self.case, self.layout, self.habits, self.account = case, layout, habits, account
        self._at_the_end: list[tuple[str, str]] = []

    def add(self, rows: Sequence[Row]) -> None:
        lanes = [without_copies(lane, rows, self.account) for lane in self.layout.lanes]
        for index, row in enumerate(rows):
            before = rows[index - 1] if index else None
            if before and self._repeats(before, row):
                self.account.pass_over("it repeats the step above, number and all", row.place)
                continue
            after = rows[index + 1] if index + 1 < len(rows) else None
            for lane in lanes:
                # Only the row below shows that a cell is the first of several merged ones.
                if (after and after.marks) or not self._add_plain_row(lane, row):
                    self._add_row(lane, row, before, after)
        for text, place in self._at_the_end:
            self._expect(text, place)

    def _repeats(self, before: Row, row: Row) -> bool:
        number = self.layout.number
        text = row.cell(number.index) if number else ""
        if not number or not text or text != before.cell(number.index) or row.mark(number.index):
            return False
        lanes = self.layout.lanes
        columns = (
            number,
            *(c for each in lanes for c in (*each.steps, *each.expected, *each.data)),
        )
        return all(row.cell(column.index) == before.cell(column.index) for column in columns)

    def _add_plain_row(self, lane: Lane, row: Row) -> bool:
        """Most rows of a large suite hold one sentence and one result, and need nothing more."""
        layout = self.layout
        if len(lane.steps) != 1 or len(lane.expected) != 1 or self.habits.results_come_first:
            return False
        if row.marks or layout.optional or layout.step_names:
            return False
        action, expected = row.cell(lane.steps[0].index), row.cell(lane.expected[0].index)
        if not _is_plain(action) or (expected and not _is_plain(expected)):
            return False
        if lane.data and any(row.cell(column.index) for column in lane.data):
            return False
        self.case.add_step(Step(action, expected, row.place_of(lane.steps[0].index)))
        return True

    def _add_row(self, lane: Lane, row: Row, before: Row | None, after: Row | None) -> None:
        case, layout = self.case, self.layout
        # A merged cell's steps come with its first row, and its results after its last.
        own = [c for c in lane.steps if not (before and row.mark(c.index) is Mark.MERGED)]
        due = [c for c in lane.expected if not (after and after.mark(c.index) is Mark.MERGED)]
        actions = [(item, c) for c in own if row.cell(c.index) for item in self._actions(row, c)]
        if lane.steps and not (before and row.marks and len(own) < len(lane.steps)):
            actions = self._with_names(actions, row)
        items = [item for item, _ in actions]
        results: dict[int, list[tuple[str, str]]] = {}
        for column in due:
            if not row.cell(column.index):
                continue
            found, place = self._results(row, column), row.place_of(column.index)
            if after and not before and self._is_the_cases(column, lane, bool(items)):
                self._at_the_end += [(item.text, place) for item in found]
                continue
            where = positions(items, found, cited=cites_steps(row.cell(column.index)))
            if where is None and len(items) > 1 and len(found) > 1:
                remark = (
                    "the results are not numbered as the steps are, so all follow the last step."
                )
                self.account.say(remark, place)
            elif where and len(set(where)) > 1:
                self.account.say(_PAIRED, place)
            for item, index in zip(found, where or [len(items) - 1] * len(found), strict=True):
                results.setdefault(index, []).extend((line, place) for line in item.lines)
        optional = any(row.cell(column.index).lower() in _YES for column in layout.optional)
        data = self._data(lane, row, items, is_first=before is None)
        if not items and any(results.values()):
            numbered = (
                layout.number
                and row.cell(layout.number.index)
                and not row.mark(layout.number.index)
            )
            # Joined to an optional step, a result of its own row could be skipped along with it.
            if numbered or optional or (case.steps and case.steps[-1].optional):
                case.add_step(Step(place=results[-1][0][1], optional=optional))
        for index, (item, column) in enumerate(actions):
            place = row.place_of(column.index)
            expected = [text for text in item.expected if not wording.is_placeholder(text)]
            expected += [
                text
                for text, _ in results.get(index, ())
                if not wording.is_placeholder(text) and text not in item.expected
            ]
            if item.lines or (expected and (item.expected or not case.steps)):
                case.add_step(Step(item.text, "\n".join(expected), place, optional))
            else:
                self._expect("\n".join(expected), place)
            if item.data:
                source = Column(column.index, "Data", Role.DATA)
                feed(case, wording.split_lines(item.data), source, of_step=bool(item.lines))
            for lines, source in data.get(index, ()):
                feed(case, lines, source, of_step=bool(item.lines))
        for text, place in results.get(-1, ()):
            self._expect(text, place)
        for lines, source in data.get(-1, ()):
            feed(case, lines, source, of_step=False)

    def _expect(self, text: str, place: str) -> None:
        steps = self.case.steps
        if text and not (steps and f"\n{text}\n" in f"\n{steps[-1].expected}\n"):
            self.case.expect(text, place)

    def _is_the_cases(self, column: Column, lane: Lane, has_steps: bool) -> bool:
        """Whether a result on a case's first row is meant for its end."""
        if "step" in column.name.lower():
            return False
        beside_own = any("step" in other.name.lower() for other in lane.expected)
        on_title_row = not has_steps and bool(self.layout.id or self.layout.title)
        return beside_own or on_title_row or self.habits.results_come_first

    def _actions(self, row: Row, column: Column) -> list[Item]:
        cell = row.cell(column.index)
        if (quoted := _quoted_items(cell, column)) is not None:
            return quoted
        if is_packed(cell):
            return _unpacked_items(cell, row.place_of(column.index))
        if wording.is_placeholder(cell := plain_text(cell)):
            return []
        if is_script(cell):
            items, examples = script_items(cell)
            self.case.examples += examples
            return items
        if not (cell := self._sorted(cell, row, column)):
            return []
        items = step_items(cell, arrows=not self.habits.row_is_step)
        is_list = not items or items[0].number is not None or any(i.expected for i in items[:-1])
        if self.habits.row_is_step and len(items) > 1 and not is_list:
            return [Item([line for item in items for line in item.lines], None, items[-1].expected)]
        return items

    def _results(self, row: Row, column: Column) -> list[Item]:
        cell = row.cell(column.index)
        quoted = _quoted_items(cell, column)
        return cell_items(self._sorted(plain_text(cell), row, column)) if quoted is None else quoted

    def _sorted(self, cell: str, row: Row, column: Column) -> str:
        parts = sort_cell(cell, of_steps=column.role is not Role.EXPECTED)
        for line in cell_lines("\n".join(parts.preconditions)) if parts.preconditions else ():
            self.case.add(Role.PRECONDITION, line, row.place)
        if parts.has_actual:
            remark = "it also holds an earlier run's result, which is not checked."
            self.account.say(remark, row.place_of(column.index))
        return parts.text

    def _with_names(
        self, actions: list[tuple[Item, Column]], row: Row
    ) -> list[tuple[Item, Column]]:
        """A step's name stands in for a missing description, and may be Gherkin's keyword."""
        for column in self.layout.step_names:
            name = row.cell(column.index)
            if name.lower() in _KEYWORDS and actions:
                before = self.case.steps[-1:]
                goes_on = name.lower() in ("and", "but") and before and not before[0].action
                if name.lower() == "then" or goes_on:
                    return [(Item([], None, item.lines), c) for item, c in actions]
            elif name and not actions:
                return [(Item([name]), column)]
        title = self.layout.title
        if not actions and title and self.layout.calls_shared_steps(row):
            return [(Item([row.cell(title.index)]), title)]
        return actions

    def _data(
        self, lane: Lane, row: Row, steps: Sequence[Item], *, is_first: bool
    ) -> dict[int, list[tuple[list[str], Column]]]:
        """The lines of data by the step that they are for, and at -1 those for the case."""
        data: dict[int, list[tuple[list[str], Column]]] = {}
        for column in lane.data:
            cell = row.cell(column.index)
            merged = row.mark(column.index) is Mark.MERGED
            if not cell or (merged and not is_first):
                continue
            items = _quoted_items(cell, column, is_value=True)
            cell = plain_text(cell, is_value=True)
            items = cell_items(cell) if items is None and len(steps) > 1 else items or []
            if (where := positions(steps, items)) is not None:
                for item, index in zip(items, where, strict=True):
                    data.setdefault(index, []).append((item.lines, column))
            else:
                quoted = _quoted_items(cell, column, is_value=True) is not None
                lines = (
                    [item.text for item in items if item.lines]
                    if quoted
                    else wording.split_lines(cell)
                )
                data.setdefault(0 if len(steps) == 1 else -1, []).append((lines, column))
        return data


def _is_plain(cell: str) -> bool:
    is_short = len(cell) < 1000 and not wording.is_placeholder(cell)
    return is_short and is_one_sentence(cell) and plain_text(cell) == cell


def _unpacked_items(cell: str, place: str) -> list[Item]:
    items = []
    for number, step in enumerate(unpacked(cell, place), 1):
        action, expected = (
            cell_lines(plain_text(step.get(role, ""))) for role in (Role.STEPS, Role.EXPECTED)
        )
        data = plain_text(step.get(Role.DATA, ""), is_value=True)
        items.append(Item(action, number, expected, data=data))
    return items


def _quoted_items(cell: str, column: Column, *, is_value: bool = False) -> list[Item] | None:
    """Qase's lists, whose items are JSON strings: `1. "Click \\"Save\\""`."""
    if not column.name.lower().startswith("steps_"):
        return None
    found = list(_QUOTED_ITEM.finditer(cell))
    if not found or _QUOTED_ITEM.sub("", cell).strip():
        return None
    items: list[Item] = []
    for each in found:
        try:
            text = json.loads(f'"{each[2]}"', strict=False).encode("utf-8", "replace").decode()
        except ValueError:
            text = each[2]
        text = plain_text(text.replace("```", ""), is_value=is_value)
        inner = [] if is_value else cell_items(text) if text else []
        lines = wording.split_lines(text) if is_value else [x for item in inner for x in item.lines]
        items.append(Item(lines, len(items) + 1))
    return items
