"""Cuts a document wherever a case might start, and notes what each piece holds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from taskwalk.plan.readers.case import check_case_count
from taskwalk.plan.readers.documents.embedded import holds_steps
from taskwalk.plan.readers.documents.forms import Columns, header_roles
from taskwalk.plan.readers.documents.lines import Label, Line, label_of, opens_steps
from taskwalk.plan.readers.documents.marks import Mark, case_mark, family, same_id
from taskwalk.plan.readers.documents.wholes import does_and_expects, title_items
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role, is_named

Kind = Literal["top", "mark", "id", "title", "heading", "loose", "again"]
"""What opens a chunk: the top of the file, a case's id in a heading or a line, an ID or Title
label, any other heading, a line that stands as a title would, or labels that come round again."""

NO_HEADING = 99
SUITE_LABELS = ("suite", "module", "section", "feature")
_MOST_A_CASE = 6
"""Chunks, on average: a suite, a heading, an id, a title and so on."""
_LEADING = (Role.ID, Role.TITLE, Role.OBJECTIVE, Role.PRECONDITION)
_CONTENT = (Role.STEPS, Role.MORE_STEPS, Role.EXPECTED, Role.DATA, Role.PRECONDITION)
_OF_A_TEST = re.compile(r"case|test|tc|scenario|fall|cas|тест|用例", re.IGNORECASE)
_SUITE = re.compile(r"\b(?:suite|module|section|feature|test (?:cases|set)|tests)\b", re.I)


@dataclass(slots=True, eq=False)
class Chunk:
    kind: Kind
    start: int
    level: int = NO_HEADING
    mark: Mark | None = None
    roles: set[Role] = field(default_factory=set)
    """Of the labels above its steps."""
    opener: bool = False
    """Whether a Steps label or a table says that it has steps."""
    listed: bool = False
    prose: bool = False
    labels_result: bool = False
    opens_page: bool = False
    """Whether its first step goes to an address, as that of a case which stands alone does."""
    last_listed: str = ""
    first_number: int | None = None
    last_number: int | None = None
    end: int = 0
    """The index of its last line of steps or expected results."""
    parent: "Chunk | None" = None
    """The heading that it stands under."""
    bodies: int = 0
    """How many sets of steps start in it, or below it."""


def chunks_of(lines: Sequence[Line], columns: Columns, *, step_a_line: bool) -> list[Chunk]:
    return _Cutter(lines, columns, step_a_line).cut()


def _leads(label: Label | None) -> bool:
    return label is not None and (label.role in _LEADING or opens_steps(label))


class _Cutter:
    def __init__(self, lines: Sequence[Line], columns: Columns, step_a_line: bool) -> None:
        self.lines = [*lines, Line("", ""), Line("", "")]
        self.labels = list(map(label_of, self.lines))
        self.marks = [case_mark(line.text) if line.kind != "field" else None for line in self.lines]
        self.families = Counter(family(mark.id) for mark in self.marks if mark)
        self.columns = columns
        self.step_a_line = step_a_line
        self.chunks = [Chunk("top", 0)]
        self.within: Role | None = None
        self.within_level = NO_HEADING
        """The level of the Steps or Expected heading whose deeper headings are its own."""
        self.ids: set[str] | None = None
        self.only_prose = not step_a_line and all(
            each.kind in ("text", "heading") for each in lines
        )
        self.title_items = title_items(lines, self.labels)

    def cut(self) -> list[Chunk]:
        for index, line in enumerate(self.lines[:-2]):
            label = self.labels[index]
            if kind := self._kind(index, line, label):
                level = line.depth if line.kind == "heading" else NO_HEADING
                mark = self.marks[index] if kind == "mark" else None
                self.chunks.append(Chunk(kind, index, level, mark))
                check_case_count(len(self.chunks) // _MOST_A_CASE)
                self.within, self.within_level = None, NO_HEADING
                if kind in ("id", "title") and label and not label.value:
                    self.within = label.role
                continue
            if self.chunks[-1].opener and (opens_steps(label) or line.rows):
                self._cut_again(index)
            self._note(index, line, label)
        return self.chunks

    def _kind(self, index: int, line: Line, label: Label | None) -> Kind | None:
        role = label.role if label else None
        if label and role in (Role.ID, Role.TITLE):
            if not label.value and line.kind != "field" and label.name.endswith(("s", "S")):
                return "heading" if line.kind == "heading" else None
            if not self._starts_case(index, line, label):
                return None
            return "id" if role is Role.ID else "title"
        mark = self.marks[index]
        if line.kind == "heading":
            return self._heading_kind(index, line, role)
        if line.rows or line.kind == "field" or self._is_value(index):
            return None
        if mark and not role and self._is_marked(index, line, mark):
            return "mark"
        return "loose" if self._is_loose(index, line, label) else None

    def _is_value(self, index: int) -> bool:
        """Whether the line above is a label that still waits for what it holds."""
        above = self.labels[index - 1]
        if not above or above.value or self.lines[index - 1].kind == "field":
            return False
        mark = self.marks[index]
        awaited = above.role in (Role.ID, Role.TITLE) and not above.name.endswith(("s", "S"))
        return awaited or (
            above.role in (*_CONTENT, Role.OBJECTIVE)
            and not (mark and mark.sure and self.lines[index].gap and self.chunks[-1].opener)
        )

    def _starts_case(self, index: int, line: Line, label: Label) -> bool:
        if line.kind in ("heading", "field") or self.within not in _CONTENT:
            return True
        if _OF_A_TEST.search(label.name):
            return True
        # "Name: Ada" may be test data, and "Title: Cart" a check.
        if self._is_value(index) or (self.within is Role.DATA and not self.chunks[-1].opener):
            return False
        after = self.labels[index + 1]
        fresh = line.gap and label.name.lower() != "name" and line.depth == 0
        leads = _leads(after) or bool(line.gap and after and after.role is Role.DETAIL)
        return fresh or (leads and self.within is not Role.PRECONDITION)

    def _heading_kind(self, index: int, line: Line, role: Role | None) -> Kind | None:
        after, mark = self.lines[index + 1], self.marks[index]
        if mark and not role and (mark.sure or self.families[family(mark.id)] > 1):
            return "mark"
        if role:
            # A suite may well be called "Validation" or "Comments".
            deeper = after.kind == "heading" and after.depth > line.depth
            over_case = self.marks[index + 1] or _leads(self.labels[index + 2])
            suite = deeper and over_case and not self.labels[index + 1]
            return "heading" if suite or self._names_suite(index) else None
        text, number, marked = wording.split_marker(line.text)
        if marked and (not text or (number and not line.text[0].isdigit())):
            return None  # "Step 2"
        own = line.depth > self.within_level and not _leads(self.labels[index + 1])
        return None if own else "heading"

    def _names_suite(self, index: int) -> bool:
        label, after = self.labels[index], self.lines[index + 1]
        if not label or not label.value or not is_named(label.name, *SUITE_LABELS):
            return False
        heads = after.kind == "heading" and after.depth > self.lines[index].depth
        line = self.lines[index]
        stands_apart = line.kind == "heading" or (line.gap and (after.gap or after.strong))
        return stands_apart and (heads or self._starts_here(index + 1))

    def _starts_here(self, index: int) -> bool:
        label, mark = self.labels[index], self.marks[index]
        return bool(mark and mark.sure) or bool(label and label.role in (Role.ID, Role.TITLE))

    def _is_marked(self, index: int, line: Line, mark: Mark) -> bool:
        after, label = self.lines[index + 1], self.labels[index + 1]
        if line.kind == "item" and not line.strong:
            return after.depth > line.depth or (line.gap and _leads(label))
        if line.strong and (mark.sure or self.families[family(mark.id)] > 1):
            return True
        opens = _leads(label) or after.number == 1 or bool(after.rows)
        if mark.sure:
            return (
                line.gap or opens or self.within not in _CONTENT or not wording.is_claim(line.text)
            )
        opens = opens or bool(label and label.role is Role.DETAIL)
        apart = line.gap or index == 0
        return apart and opens and self.families[family(mark.id)] > 1

    def _is_loose(self, index: int, line: Line, label: Label | None) -> bool:
        """Whether a line stands as a title does, above a case's first label or above a case."""
        if index in self.title_items and not self.chunks[-1].opener:
            return True
        if index and not line.gap and not line.strong:
            return False
        if label and label.role:
            return self._names_suite(index)
        if len(line.text) > 200 or not line.text or wording.is_command(line.text):
            return False
        after, next_label = self.lines[index + 1], self.labels[index + 1]
        if self._starts_here(index + 1) or (
            line.strong and after.strong and not next_label and _leads(self.labels[index + 2])
        ):
            stands_out = line.strong or line.text.isupper() or line.text.endswith(":")
            named = bool(_SUITE.search(line.text))
            plain = line.kind == "text" and not wording.is_claim(line.text)
            return plain and (stands_out or named or index == 0)
        again = opens_steps(next_label) and not after.gap and self.chunks[-1].end > 0
        sentence = line.text.endswith(".") and line.kind == "text" and index and not again
        if (label and label.value) or sentence:
            return False
        if _leads(next_label):
            return line.kind == "text" or line.number is not None
        lists = after.number == 1 or bool(after.rows)
        detailed = line.strong and bool(next_label and next_label.role is Role.DETAIL)
        plain = line.kind == "text" and not line.text.endswith(":") and not line.depth
        return (lists or detailed) and (line.strong or (plain and not wording.is_claim(line.text)))

    def _cut_again(self, index: int) -> None:
        """A second Steps starts a case, at the first label that the case before also began with."""
        chunk = self.chunks[-1]
        if not chunk.end:
            return
        start = index
        for above in range(chunk.end + 1, index):
            label, line = self.labels[above], self.lines[above]
            level = line.kind == "heading" and line.depth == chunk.level
            if (label and label.role in chunk.roles) or (level and not chunk.roles):
                start = above
                break
        if start < index or not self.lines[index].rows:
            roles = {label.role for label in self.labels[start:index] if label and label.role}
            self.chunks.append(Chunk("again", start, roles=roles))

    def _note(self, index: int, line: Line, label: Label | None) -> None:
        chunk = self.chunks[-1]
        if line.rows:
            if self._has_steps(line):
                chunk.opener = chunk.listed = chunk.labels_result = True
                chunk.end, self.within = index, Role.STEPS
            return
        if label and label.role:
            self._note_label(index, line, label)
            return
        if self.within in (Role.ID, Role.TITLE):
            self.within = None
        elif self.within is Role.EXPECTED:
            chunk.end = index
        elif self.within not in (None, Role.STEPS) and (
            chunk.listed or line.number != 1 or self._is_value(index)
        ):
            return
        elif self.only_prose and not self.within and does_and_expects(line.text):
            chunk.prose = chunk.labels_result = True
        elif line.kind == "item" or self.within or self._is_step(line):
            chunk.opens_page |= not chunk.listed and wording.opens_page(line.text)
            chunk.listed, chunk.end, chunk.last_listed = True, index, line.text
            self.within = Role.STEPS
            if line.number is not None:
                chunk.first_number = chunk.first_number or line.number
                chunk.last_number = line.number
        else:
            chunk.prose = True

    def _is_step(self, line: Line) -> bool:
        if line.kind == "heading":
            return True
        return wording.is_action(line.text) if self.step_a_line else wording.is_command(line.text)

    def _note_label(self, index: int, line: Line, label: Label) -> None:
        chunk, role = self.chunks[-1], label.role
        assert role
        if line.kind == "heading":
            self.within_level = line.depth if role in _CONTENT else NO_HEADING
        if role is Role.STEPS:
            chunk.opener |= opens_steps(label)
            if label.value:
                chunk.listed, chunk.end = True, index
        elif role is Role.EXPECTED and not wording.is_verdict(label.value):
            chunk.labels_result = True
            chunk.end = index if chunk.listed or not chunk.opener else 0
        elif not chunk.listed:
            chunk.roles.add(role)
        if not label.value or role in (Role.STEPS, Role.EXPECTED):
            self.within = role
        elif not chunk.listed:
            self.within = None

    def _has_steps(self, line: Line) -> bool:
        """Whether it holds steps, and does not just list cases that are written out elsewhere."""
        if not holds_steps(line.rows, self.columns):
            return False
        if Role.STEPS in header_roles(line.rows[0], self.columns):
            return True
        if self.within in (Role.DATA, Role.EXPECTED, Role.ACTUAL):
            return False
        if self.ids is None:
            values = (each.value for each in self.labels if each and each.role is Role.ID)
            self.ids = set(map(same_id, (*values, *(mark.id for mark in self.marks if mark))))
        first = line.rows[1].cells[:2]
        return not any(same_id(cell) in self.ids and not cell.isdigit() for cell in first if cell)
