"""Decides which rows belong to which case."""

import re
from dataclasses import dataclass, field

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.case import check_case_count
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role, role_of
from taskwalk.plan.readers.prose.tagging import is_tag
from taskwalk.plan.readers.tables.account import Account
from taskwalk.plan.readers.tables.blocks import Block
from taskwalk.plan.readers.tables.columns import Mark, Row, is_number
from taskwalk.plan.readers.tables.facts import Fact, facts_of, id_and_title, label_of
from taskwalk.plan.readers.tables.guesses import is_procedure
from taskwalk.plan.readers.tables.layout import Layout
from taskwalk.plan.readers.tables.markup import plain_text
from taskwalk.plan.readers.tables.rows import (
    any_steps,
    cell_of,
    has_result,
    stand_alone,
    starts_at_one,
    step_number,
)

_CODE_LIKE = re.compile(r"[^\s:：]*\d[^\s:：]*")
_MOST_SHUFFLED = 100
_DIGIT = re.compile(r"\d")
_TOTAL = re.compile(r"(?:grand )?totals?\b.{0,20}|summe|gesamt|итого|всего|合计|总计", re.I)
_CLOSING = re.compile(
    r"\W*end(?: of (?:the )?(?:test|case|script|suite|document)[\w ]{0,20})?\W*"
    r"|(?:signed|signature|sign[ -]?off|approved by|overall (?:result|status)) ?:",
    re.IGNORECASE,
)
_NO_CASES = re.compile(
    r"pre-?condition|test ?(?:set|plan|suite|execution)|(?:user )?story|epic|bug|task|requirement",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Draft:
    """One case's rows."""

    layout: Layout
    place: str
    id: str = ""
    title: str = ""
    rows: list[Row] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    suite: str = ""
    number: int | None = None
    """Of its latest step."""


@dataclass
class Grouping:
    account: Account
    drafts: list[Draft] = field(default_factory=list)
    preconditions: dict[str, str] = field(default_factory=dict)
    """Those that have a row of their own, by the id that cases cite."""
    _current: Draft | None = None
    _by_id: dict[str, Draft] = field(default_factory=dict)
    _suite: str = ""

    def add(self, block: Block, layout: Layout, *, of_cases: bool) -> list[Draft]:
        """The cases that start in this block. `of_cases` says that most rows hold a whole case."""
        count = len(self.drafts)
        if self._current and (self._current.layout is not layout or block.above):
            self._current = None
        elif self._current and not (layout.id or layout.title) and block.body:
            self._cross_header(block, layout, of_cases)
        each_alone = stand_alone(block.body, layout, self.account)
        for row, following in zip(block.body, [*block.body[1:], None], strict=False):
            if each_alone:
                self._start(layout, row, "", "").rows.append(row)
            elif not self._is_apart(row, following, layout):
                self._add_row(row, layout, of_cases)
        for draft in self.drafts[count:] if layout.number else ():
            self._put_in_order(draft)
        return self.drafts[count:]

    def _put_in_order(self, draft: Draft) -> None:
        """Sorting a sheet, or a tool's query, may leave a case's rows as 2, 1, 3."""
        numbers = [step_number(row, draft.layout) or 0 for row in draft.rows]
        ordered = list(range(1, len(numbers) + 1))
        if numbers != ordered and sorted(numbers) == ordered:
            by_number = dict(zip(numbers, draft.rows, strict=True))
            draft.rows = [by_number[number] for number in ordered]
            warning = "the case's rows are out of order, and run in the order of their numbers."
            self.account.warn(warning, draft.place)

    def _cross_header(self, block: Block, layout: Layout, of_cases: bool) -> None:
        """With nothing to name a case, a header that comes again starts one, or tops a page."""
        if step_number(block.body[0], layout) is not None or of_cases:
            return
        if not block.header.after_gap:
            raise UnreadableFile(
                f"{block.header.place}: the header comes again here, as if for another case. If "
                "so, put the case's title or an empty row above it. If not, remove it."
            )
        self._current = None

    def _start(self, layout: Layout, row: Row, id: str, title: str) -> Draft:
        self._current = Draft(layout, row.place, id, title, suite=self._suite)
        self.drafts.append(self._current)
        check_case_count(len(self.drafts))
        if id:
            self._by_id[id] = self._current
        return self._current

    def _add_row(self, row: Row, layout: Layout, of_cases: bool) -> None:
        id, title = cell_of(row, layout.id), cell_of(row, layout.title)
        title = title and " ".join(plain_text(title).split())
        number = step_number(row, layout)
        if layout.calls_shared_steps(row) and self._current:
            id = title = ""
        draft = self._by_id.get(id) if id else self._current
        if (
            draft
            and draft.layout is layout
            and self._goes_on(draft, row, id, title, number, of_cases)
        ):
            self._current, draft.title = draft, draft.title or title
        else:
            if id and (not title or draft):
                self._mind_parted(draft, row, id, title)
            draft = self._start(layout, row, id, title)
        draft.number = draft.number if number is None else number
        draft.rows.append(row)

    def _mind_parted(self, namesake: Draft | None, row: Row, id: str, title: str) -> None:
        """For a row that starts a case, though its id may tie it to an earlier one."""
        above = self._current
        if namesake and namesake is not above and title in ("", namesake.title):
            self.account.warn(
                "an earlier case has this id, but other cases stand between, so this is a case of "
                "its own. Move it below that one if it goes on from it, or give it another id.",
                row.place,
            )
        elif above and above.title and not title and _is_next_part(above.id, id):
            self.account.warn(
                "this row has an id of its own, so it is a case of its own. If it is a step of "
                "the case above, give it that case's id or none.",
                row.place,
            )

    def _goes_on(
        self, draft: Draft, row: Row, id: str, title: str, number: int | None, of_cases: bool
    ) -> bool:
        layout = draft.layout
        counts_on = number is not None and draft.number is not None and number > draft.number
        if (
            id
            and title in ("", draft.title)
            and number
            and not counts_on
            and _is_shuffled(draft, number)
        ):
            return True
        if id and (counts_on or draft is not self._current):
            return counts_on
        # Where cases have ids and the steps count on, a name beside a step is the step's.
        is_first = number == 1 and not any_steps(draft.rows[:2], layout)
        if not id and draft.id and (counts_on or is_first):
            return True
        # A long title may run on into the row below.
        if (
            not id
            and draft.id
            and title[:1].islower()
            and draft.title[:1].isupper()
            and not of_cases
        ):
            draft.title += f" {title}"
            return True
        keys = [key for key in (layout.id, layout.title) if key]
        # Without columns for them, nothing but the steps shows where a case starts.
        may_start = not keys or any(row.cell(k.index) and not row.mark(k.index) for k in keys)
        if may_start and number == 1 and (draft.number or 0) > 1:
            return False
        if may_start and of_cases and (not counts_on or not keys) and _restarts(draft, row):
            return False
        if not keys and draft.number is None and _counts_anew(draft, row):
            return False
        return not title or title == draft.title or bool(id and not draft.title)

    def _is_apart(self, row: Row, following: Row | None, layout: Layout) -> bool:
        """Deals with a row that is no step: a title, a fact, a suite or a total."""
        has_steps = any_steps([row], layout)
        if layout.kind and not has_steps and _NO_CASES.fullmatch(kind := cell_of(row, layout.kind)):
            if kind.lower().startswith("pre"):
                self.preconditions[cell_of(row, layout.id)] = cell_of(row, layout.title)
            self.account.pass_over(f'its "{layout.kind.name}" is not a test', row.place)
            return True
        named = layout.id or layout.title
        margin = layout.number or layout.id
        odd = cell_of(row, margin)
        if margin and odd and not is_number(odd) and self._is_fact(row, odd, layout):
            return True
        if has_steps:
            return not named and self._is_title(row, layout)
        if any(row.cell(column.index) for column in (*layout.expected, *layout.step_names)):
            return not named and self._is_title(row, layout)
        cells = row.filled()
        if _TOTAL.fullmatch(cells[0][1].strip(":： ")):
            self.account.pass_over("it is a total", row.place)
            return True
        if _CLOSING.fullmatch(cells[0][1]) and not any(map(wording.reads_like_a_step, row.cells)):
            self.account.pass_over("it closes the table", row.place)
            return True
        if not named:
            return self._is_title(row, layout) or self._is_stray(row, layout)
        starts_next = following is None or bool(cell_of(following, named))
        if starts_next and self._is_suite(row, following, layout):
            return True
        return self._is_stray(row, layout)

    def _is_fact(self, row: Row, text: str, layout: Layout) -> bool:
        """As "Postcondition | …" below the steps, or the next case's "Test case ID | …"."""
        if _CODE_LIKE.fullmatch(text) or not label_of(text) or id_and_title(text)[0]:
            return False
        facts = facts_of([row])
        if not facts or (layout.id and len(facts) > 2):
            return False
        draft = self._current
        names = {role_of(label_of(text))} & {Role.ID, Role.TITLE}
        if draft is None or (names and draft.rows):
            draft = self._start(layout, row, "", "")
        draft.facts += facts
        return True

    def _is_title(self, row: Row, layout: Layout) -> bool:
        """A case's title on a row of its own, in a table that has no column for it."""
        number = cell_of(row, layout.number)
        if is_number(number):
            return False
        cells = row.filled()
        id, title = id_and_title(cells[0][1])
        in_steps = any(column.index == cells[0][0] for column in layout.steps)
        if id and (len(cells) == 1 or not in_steps) and not is_number(cells[0][1]):
            if layout.number and number == id and has_result(row, layout):
                return False  # a step's own id
            title = title or (cells[1][1] if len(cells) > 1 else "")
            if len(cells) > 2 or (layout.number and number == id and wording.is_command(title)):
                return False
        elif not (number and len(cells) == 1) or _is_misplaced_step(number):
            return False
        self._start(layout, row, id, title)
        return True

    def _is_suite(self, row: Row, following: Row | None, layout: Layout) -> bool:
        cells = row.filled()
        by_index = {column.index: column for column in layout.columns}
        columns = [by_index[index] for index, _ in cells if index in by_index]
        if len(cells) > 1 or not columns:
            suite = any(is_tag(column.meaning) for column in columns) and not self._current
            if suite := suite and all(c.role in (Role.DETAIL, None) for c in columns):
                self.account.pass_over("it names a suite", row.place)
            return suite
        column, text = columns[0], cells[0][1]
        if column is layout.id:
            theirs = cell_of(following, column) if following else ""
            shapes = [(bool(_DIGIT.search(each)), " " in each) for each in (text, theirs)]
            suite = bool(theirs) and shapes[0] != shapes[1] and not id_and_title(text)[0]
        else:
            margin = column.index == layout.columns[0].index and not is_number(text)
            suite = is_tag(column.meaning) or (
                margin and column.role in (None, Role.NUMBER, Role.DETAIL, Role.NOTE)
            )
            suite = suite or (column is layout.title and layout.id is not None and bool(following))
        if suite:
            self._suite, self._current = " ".join(text.split()), None
            self.account.say("a suite, which tags the cases below it.", row.place)
        return suite

    def _is_stray(self, row: Row, layout: Layout) -> bool:
        """A row that starts no case and adds nothing to one."""
        read = (Role.ID, Role.TITLE, Role.PRECONDITION, Role.DATA, Role.MORE_STEPS)
        if self._current or any(row.cell(c.index) for c in layout.columns if c.role in read):
            return False
        step_number(row, layout)
        self.account.pass_over("it has no id, title, step or expected result", row.place)
        return True


def _is_next_part(before: str, id: str) -> bool:
    """As 3.2 after 3.1."""
    return before.endswith(".1") and id == f"{before[:-1]}2"


def _is_shuffled(draft: Draft, number: int) -> bool:
    """Whether this step is missing from a case whose rows did not start at 1."""
    if (
        not 0 < len(draft.rows) < _MOST_SHUFFLED
        or (step_number(draft.rows[0], draft.layout) or 0) < 2
    ):
        return False
    return all(step_number(row, draft.layout) != number for row in draft.rows)


def _restarts(draft: Draft, row: Row) -> bool:
    steps = draft.layout.steps
    cells = [
        row.cell(column.index) for column in steps if row.mark(column.index) is not Mark.MERGED
    ]
    restarts = any(is_procedure(cell) or starts_at_one(cell) for cell in cells if cell)
    return restarts and any_steps(draft.rows[:2], draft.layout)


def _counts_anew(draft: Draft, row: Row) -> bool:
    """For steps that carry their own numbers, one a row."""
    steps = draft.layout.steps[:1]
    starts = [each.cell(c.index)[:2] for each in (*draft.rows[:2], row) for c in steps]
    return starts in (["1.", "2.", "1."], ["1)", "2)", "1)"])


def _is_misplaced_step(text: str) -> bool:
    """Many a title starts with "Verify"."""
    return wording.is_command(text) or (
        wording.reads_like_a_step(text) and not wording.is_check(text)
    )
