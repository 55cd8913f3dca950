"""Makes one case of a document's lines, by their headings, labels and lists."""

import re
from collections.abc import Sequence

from taskwalk.plan.readers.case import Case, is_end_state
from taskwalk.plan.readers.documents import embedded, strays
from taskwalk.plan.readers.documents.forms import header_roles
from taskwalk.plan.readers.documents.lines import Label, Line, label_of, opens_steps, plain_line
from taskwalk.plan.readers.documents.sections import (
    STEP_ROLES,
    Position,
    Section,
    gives_way,
    label_ends,
    own_label,
)
from taskwalk.plan.readers.documents.sequence import Sequencer
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.cells import cell_items, cell_lines
from taskwalk.plan.readers.prose.labels import Role, is_named
from taskwalk.plan.readers.prose.literal import is_literal, is_literal_action
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.tables.columns import is_number, unread_result

_CLOSING = (Role.ACTUAL, Role.DETAIL, Role.TAGS)
_MAY_BE_VERDICTS = (Role.EXPECTED, Role.DETAIL)
_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")


def outline_cases(
    lines: Sequence[Line], case: Case, reading: Reading, *, step_a_line: bool, suite: bool = False
) -> list[Case]:
    """Fills `case` in, and gives the further cases that its tables hold.

    With `step_a_line` every plain line is a step; otherwise lists hold them. With `suite` the
    lines may only head a table of cases, even if it holds just one.
    """
    outline = _Outline(lines, case, reading, step_a_line, suite)
    outline.read()
    return outline.tabled


def _names_steps(heading: str, after: Line | None) -> bool:
    """Whether a numbered heading only sums up the steps below it, and is not one itself."""
    if after is None or after.kind == "heading":
        return False
    if wording.is_command(heading) or wording.is_check(heading) or is_literal(heading):
        return False
    if label := label_of(after):
        return label.role is Role.STEPS
    return wording.is_action(after.text) or is_literal_action(after.text)


class _Outline:
    def __init__(
        self, lines: Sequence[Line], case: Case, reading: Reading, step_a_line: bool, suite: bool
    ) -> None:
        self.lines = lines
        self.labels = list(map(label_of, lines))
        self.case = case
        self.reading = reading
        self.step_a_line = step_a_line
        tables = [
            index
            for index, line in enumerate(lines)
            if line.rows and embedded.holds_steps(line.rows, reading.columns)
        ]
        self.suite = suite or len(tables) > 1
        self.steps_at = next((i for i, each in enumerate(self.labels) if opens_steps(each)), None)
        if tables and self.steps_at is not None:
            self.steps_at = min(self.steps_at, tables[0])
        self.table_at = tables[0] if tables else -1
        self.listed = any(line.kind in ("item", "table") for line in lines)
        self.steps = Sequencer(case)
        self.tabled: list[Case] = []
        self.index = 0
        self.outer: Section | None = None
        """The section of the latest heading."""
        self.inner: Section | None = None
        """The section of the latest label, which may end before the next one."""
        self.closed = False
        self.data_tables: list[Line] = []

    @property
    def before_steps(self) -> bool:
        return self.steps_at is not None and self.index < self.steps_at

    def read(self) -> None:
        for index, line in enumerate(self.lines):
            self.index = index
            label = self._as_verdict(line, self.labels[index])
            if line.kind == "heading":
                self._heading(line, label)
                continue
            if line.kind == "field" and label:
                self._field(line, label)
                continue
            step, headed = self.steps.latest, self.steps_at is not None
            at = Position(step, headed, self.before_steps, self.step_a_line, self.closed)
            if self.inner and label_ends(self.inner, line, at):
                self.inner = None
            if not self.inner and self.outer and gives_way(self.outer, line, at):
                self.outer = None
            if line.kind == "table":
                self._table(line)
            elif label and (own := own_label(line, label, self.inner or self.outer, at)):
                self._labelled(line, own)
            elif line.text:
                self._content(line)
        self.steps.finish()
        strays.mind_cases_as_steps(self.case)
        for table in self.data_tables:
            embedded.expect_data_columns(self.case, table.rows[0].cells, table.place)

    def _as_verdict(self, line: Line, label: Label | None) -> Label | None:
        """A "Result" is an earlier run's if it says Pass, or follows the expected result."""
        if not label or label.role not in _MAY_BE_VERDICTS:
            return label
        if not is_named(label.name, "result", "status"):
            return label
        section = self.inner or self.outer
        listed = section and section.role is Role.EXPECTED and line.depth > section.opener.depth
        answered = bool(self.case.steps and self.case.steps[-1].expected)
        after = self.lines[self.index + 1 : self.index + 2]
        value = label.value or "".join(each.text for each in after)
        second = label.role is Role.EXPECTED and answered and not listed
        if not second and not wording.is_verdict(value):
            return label
        unsure = is_literal(value) if answered else bool(self.steps.latest)
        if label.role is Role.EXPECTED and unsure:
            self.case.warnings.append(f"{line.place}: {unread_result(label.name)}")
        return label._replace(role=Role.ACTUAL)

    def _heading(self, line: Line, label: Label | None) -> None:
        self.inner, self.closed = None, False
        outer = self.outer
        among_steps = bool(outer and outer.role in STEP_ROLES and line.depth > outer.opener.depth)
        among_steps = among_steps and bool(outer and outer.opener.kind == "heading")
        if label and label.role:
            if label.value and label.role is not Role.STEPS:
                self._labelled(line, label)
            elif among_steps:
                self.inner = Section(label.role, label.name, line._replace(depth=0))
            else:
                self.outer = Section(label.role, label.name, line)
                self._file(label.role, line._replace(text=label.value), label.name)
            return
        text, _, numbered = wording.split_marker(line.text)
        below = outer and outer.opener.kind == "heading" and line.depth > outer.opener.depth
        if outer and outer.role in (Role.EXPECTED, Role.ACTUAL) and below and not numbered:
            if wording.is_claim(text):
                self._file(outer.role, line, outer.name)
            return
        if not among_steps:
            self.outer = Section(None, line.text, line)
        after = self.lines[self.index + 1] if self.index + 1 < len(self.lines) else None
        # A heading over a list, or over deeper headings, only groups them.
        childless = after is None or (after.kind == "heading" and after.depth <= line.depth)
        next_label = label_of(after) if after else None
        answered = bool(next_label and next_label.role is Role.EXPECTED)
        numbered = numbered and not self.before_steps
        if numbered and (not text or _names_steps(text, after)):
            self.outer = self.outer if among_steps else Section(Role.MORE_STEPS, line.text, line)
        elif text and (numbered or answered or (childless and wording.reads_like_a_step(text))):
            self.steps.add(line._replace(text=text, depth=0), self.inner, self.outer)
            self.outer = self.outer if among_steps else Section(Role.MORE_STEPS, text, line)
        elif wording.is_command(text):
            strays.warn(self.case, line, "is a heading")

    def _field(self, line: Line, label: Label) -> None:
        role = label.role or Role.DETAIL
        if role in (Role.NUMBER, Role.OPTIONAL):
            role = Role.DETAIL
        self.inner = None
        # Left empty, a field may head the table that follows it.
        self.outer = Section(role, label.name, line) if not label.value else None
        whole = role in (Role.ID, Role.TITLE)
        if role in (*STEP_ROLES, Role.PRECONDITION):
            parts = [Line(text, line.place) for text in cell_lines(label.value)]
        else:
            raws = [" ".join(label.value.split())] if whole else wording.split_lines(label.value)
            parts = [
                Line(raw, line.place) if whole else plain_line(raw, line.place) for raw in raws
            ]
        if not label.role:
            strays.mind_unknown_field(line, self.lines, self.reading.columns)
        self.inner = Section(role, label.name, line, inline=True)
        for part in parts:
            if role is Role.EXPECTED and self.index < self.table_at:
                self.steps.promise(part)
            else:
                self._file(role, part, label.name)
        self.inner = None

    def _labelled(self, line: Line, label: Label) -> None:
        assert label.role
        if line.kind == "heading":
            line = line._replace(depth=0)
        self.closed = bool(self.steps.latest) and (
            label.role in _CLOSING or (self.closed and label.role is Role.NOTE)
        )
        self.inner = Section(label.role, label.name, line, inline=bool(label.value))
        opens = opens_steps(label)
        text, number, _ = wording.split_marker(label.value)
        if opens and len(listed := cell_lines(label.value)) > 1:
            for count, text in enumerate(listed, 1):
                self._file(label.role, Line(text, line.place, "item", line.depth, count), "")
        elif number == 1 and label.role is Role.EXPECTED and cell_items(label.value)[1:]:
            for item in cell_items(label.value):
                self._file(
                    label.role,
                    Line(item.text, line.place, "item", line.depth, item.number),
                    label.name,
                )
        elif number == 1 and label.role in (Role.STEPS, Role.EXPECTED, Role.PRECONDITION):
            # The list starts beside its label, and is as deep as its second item.
            depth = self.lines[min(self.index + 1, len(self.lines) - 1)].depth
            self.inner.inline, self.inner.last = False, Line(text, line.place, "item", depth, 1)
            self._file(label.role, self.inner.last, label.name)
        elif label.value:
            self._file(label.role, line.saying(label.value), label.name)
        if opens:
            # It outlasts the `Expected:` labels within it, as a heading does.
            self.outer = Section(label.role, label.name, line._replace(depth=0))
            self.inner = None

    def _content(self, line: Line) -> None:
        section = self.inner or self.outer
        role = section.role if section else None
        if section:
            section.last = line
        if role is not Role.EXPECTED and _PICTURE.fullmatch(line.text):
            return
        if section and role:
            strays.mind_step_under(section, line, self.case, begun=bool(self.steps.latest))
            self._file(role, line, section.name)
        elif self.steps_at is not None:
            strays.file_outside_steps(
                line, section, self.case, above=self.before_steps, suite=self.suite
            )
        elif line.kind == "item" or self.step_a_line or (self.steps.latest and self.listed):
            self._file(Role.STEPS, line, "")
        elif self.listed and (
            wording.is_command(line.text)
            or is_literal_action(line.text)
            or (section and (wording.is_doing(line.text)))
        ):
            self.steps.add(line, self.inner, self.outer)
        else:
            self.steps.prose.append(line)

    def _file(self, role: Role, line: Line, name: str) -> None:
        steps = self.steps
        if not line.text:
            return
        if role is Role.MORE_STEPS and is_end_state(name, line.text):
            if steps.latest and not self.before_steps:
                self.case.expect(line.text, line.place)
            else:
                steps.promised.append(line)
        elif role in STEP_ROLES:
            self.closed = False
            if role is Role.STEPS or line.text.lower().rstrip(".") not in ("none", "n/a", "-"):
                steps.place(line, self.inner, self.outer)
        elif role is Role.EXPECTED:
            headed = self.inner is None and not steps.latest and (self.listed or not steps.prose)
            if headed or (self.before_steps and not (steps.latest and self.inner)):
                steps.promise(line)
            else:
                steps.expect(line, self.inner, self.outer)
        elif role is Role.DATA and line.text.lower().rstrip(".") == "none":
            return
        elif (
            role is Role.DATA
            and steps.latest
            and (line.depth > steps.latest.depth or self._in_step())
        ):
            self.case.add_data(line.text, of_step=True)
        else:
            a_value = role is Role.NOTE and wording.is_quoted(line.text)
            aside = role in (Role.NOTE, Role.DETAIL)
            if a_value or (aside and wording.reads_like_a_step(line.text)):
                strays.warn(self.case, line, f'is under "{name}"')
            self.case.add(role, line.text, line.place, name)

    def _in_step(self) -> bool:
        """Whether this line stands between one step's `Action:` and its `Expected:`."""
        above = self.labels[self.index - 1]
        return bool(above and above.role is Role.STEPS and not opens_steps(above))

    def _table(self, line: Line) -> None:
        section = self.inner or self.outer
        role = section.role if section else None
        roles = header_roles(line.rows[0], self.reading.columns)
        worded = embedded.holds_steps(line.rows, self.reading.columns)
        awaited = bool(self.case.steps) and self.case.steps[-1].action.endswith(":")
        above = self.lines[self.index - 1]
        awaited |= above is self.steps.latest and above.kind == "item" and line.depth > above.depth
        if worded and (Role.STEPS in roles or role not in (Role.DATA, Role.EXPECTED, Role.ACTUAL)):
            self._table_of_steps(line, role, Role.STEPS in roles)
        elif role is Role.DATA:
            embedded.add_data_table(self.case, line.rows)
            self.data_tables.append(line)
        elif section and role in (Role.EXPECTED, Role.PRECONDITION):
            for text, place in embedded.row_sentences(line.rows):
                self._file(role, Line(text, place), section.name)
        elif awaited and role in (None, *STEP_ROLES):
            values = (text for text, _ in embedded.row_sentences(line.rows))
            if not self.case.steps[-1].action.endswith(":"):
                self.case.extend_action("with")
            self.case.extend_action(" and ".join(values))
        elif role is not Role.ACTUAL and not roles:
            embedded.add_facts(self.case, line.rows, role)
        elif role is not Role.ACTUAL:
            self.reading.account.append(f"{line.place}: passed over a table that holds no steps")

    def _table_of_steps(self, line: Line, role: Role | None, has_steps: bool) -> None:
        if role in (Role.NOTE, Role.ACTUAL) and self.case.steps and not self.tabled:
            self.case.warnings.append(f"{line.place}: this table is under a note, so is not run.")
            return
        if not has_steps and self.case.steps:
            for text, place in embedded.row_sentences(line.rows):
                self.case.expect(text, place)
            return
        self.steps.settle_prose(as_step=False)
        found = embedded.cases_of_table(line.rows, self.reading)
        named = [each for each in found if each.title or (each.id and not is_number(each.id))]
        of_steps = bool(self.case.id) and (role is Role.STEPS or not named)
        alone = len(found) == 1 and not (self.suite and named and not self.case.id)
        if alone or of_steps:
            for each in found:
                embedded.absorb(self.case, each)
            self.steps.latest = line
        else:
            self.tabled += found
        self.inner = None
        if role not in STEP_ROLES:
            self.outer = None
