"""Reads what stands between a document's cases: suites, what they share, and what is left out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.case import Case, is_end_state
from taskwalk.plan.readers.documents.chunks import NO_HEADING, SUITE_LABELS
from taskwalk.plan.readers.documents.embedded import add_data_table, holds_steps, row_sentences
from taskwalk.plan.readers.documents.lines import Label, Line, label_of
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.documents.sections import Section
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.keywords import KEYWORD
from taskwalk.plan.readers.prose.labels import Role, is_named
from taskwalk.plan.readers.prose.literal import is_literal, is_literal_check
from taskwalk.plan.readers.reading import Reading

_SHARED = (Role.PRECONDITION, Role.MORE_STEPS, Role.DATA, Role.TAGS)
_NEVER_A_VALUE = (Role.PRECONDITION, Role.STEPS, Role.EXPECTED)
_BACKGROUND = re.compile(r"background|before (?:each|every|all)\b.*|preparation", re.IGNORECASE)
_NUMBERING = re.compile(
    rf"[^\w\"“]*(?:(?:test )?(?:{'|'.join(SUITE_LABELS)})(?: \d+)?\s*[:.–—-]\s*|\d[\d.]*[.)]?\s+)?",
    re.IGNORECASE,
)
_NO_SUITE = re.compile(r"(?:detailed |manual )?(?:test )?(?:cases|scenarios|tests|scripts)", re.I)


@dataclass
class _Suite:
    level: int
    name: str = ""
    shared: Case = field(default_factory=Case)
    closing: list[tuple[str, str, str]] = field(default_factory=list)
    cases: list[Case] = field(default_factory=list)


def suite_name(heading: str) -> str:
    name = _NUMBERING.sub("", heading, count=1).rstrip(":： ")
    return "" if _NO_SUITE.fullmatch(name) else name


class Suites:
    """Takes a document in order: the lines outside its cases, and the cases."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.open = [_Suite(0)]
        self.cases: list[Case] = []
        self.warnings: list[str] = []
        self.unclaimed: list[Line] = []
        """What is to be done before the cases below it, until there is one."""
        self.titles: list[_Suite] = []
        """Headings at the very top. One that covers every case is the document's title."""

    def between(self, lines: Sequence[Line]) -> None:
        section: Section | None = None
        left_out: list[Line] = []
        for index, line in enumerate(lines):
            label = self._label(line, section)
            if section and not label and _ends(section, line):
                section = None
            if label and label.role in _SHARED:
                if line.kind == "heading":
                    self.close(line.depth)
                section = Section(label.role, label.name, line, inline=bool(label.value))
                for text in wording.split_lines(label.value):
                    self._share(section, Line(wording.split_marker(text)[0], line.place))
            elif line.kind == "heading" or (not section and _heads(lines, index)):
                section = None
                self._open(line)
            elif section and not label:
                section.last = line
                self._share(section, line)
            else:
                section = None
                left_out.append(line)
        self._pass_over(left_out)

    def add(self, case: Case, level: int) -> None:
        self.close(level if level < NO_HEADING else NO_HEADING + 1)
        while len(self.open) > 1 and not self.open[-1].name and not self.open[-1].cases:
            if self.open[-1].level < NO_HEADING:
                break
            self.close(self.open[-1].level)
        for suite in reversed(self.open):
            inherit(case, suite.shared)
            suite.cases.append(case)
        self.cases.append(case)
        self._pass_over([each for each in self.unclaimed if each.text not in case.preconditions])
        self.unclaimed.clear()

    def finish(self) -> list[Case]:
        self.close(0)
        self._pass_over(self.unclaimed)
        for title in self.titles:
            if title.name and len(title.cases) == len(self.cases):
                for case in title.cases:
                    case.tags.remove(title.name)
        self.cases[0].warnings += self.warnings
        return self.cases

    def close(self, level: int) -> None:
        while self.open and self.open[-1].level >= level:
            suite = self.open.pop()
            for case in suite.cases:
                case.tags[:0] = [suite.name] if suite.name else []
                for text, place, name in suite.closing:
                    case.add_clean_up(text, place, name)
            if not suite.cases and self.open:
                # It was a section such as "Environment", and what it shares is the next cases'.
                inherit(self.open[-1].shared, suite.shared)
                self.open[-1].closing += suite.closing

    def _open(self, line: Line) -> None:
        level = line.depth if line.kind == "heading" else NO_HEADING
        self.close(level)
        suite = _Suite(level, suite_name(line.text))
        if len(self.open) == 1 and not self.cases:
            self.titles.append(suite)
        self.open.append(suite)

    def _label(self, line: Line, section: Section | None) -> Label | None:
        if _BACKGROUND.fullmatch(line.text.rstrip(":")):
            return Label("Background", Role.PRECONDITION, "")
        label = label_of(line)
        in_list = section and not section.inline and line.kind == "item"
        in_data = section and section.role is Role.DATA and line.kind == "text" and not line.gap
        if label and label.value and (in_list or in_data) and label.role not in _NEVER_A_VALUE:
            return None
        return label if label and label.role else None

    def _share(self, section: Section, line: Line) -> None:
        suite = self.open[-1]
        if line.rows and section.role is Role.DATA:
            table = Case()
            add_data_table(table, line.rows)
            inherit(suite.shared, table)
            suite.shared.examples = table.examples or suite.shared.examples
            return
        if section.name == "Background" and (keyword := KEYWORD.match(line.text)):
            line = line._replace(text=line.text[keyword.end() :])
        elif section.name == "Background" and line.kind == "text" and not is_literal(line.text):
            self._pass_over([line])  # It tells how the document came about.
            return
        for text, place in row_sentences(line.rows) if line.rows else [(line.text, line.place)]:
            if section.cleans_up or is_end_state(section.name, text):
                suite.closing.append((text, place, section.name))
            else:
                role = Role.PRECONDITION if section.role is Role.MORE_STEPS else section.role
                suite.shared.add(role or Role.NOTE, text, place, section.name)
                if role is Role.PRECONDITION and text in suite.shared.preconditions[-1:]:
                    self.unclaimed.append(Line(text, place, "item"))
        if not section.step:
            section.step = 1
            whose = f'under "{wording.excerpt(suite.name)}"' if suite.cases else "of its section"
            self.reading.account.append(f'{line.place}: "{section.name}" is for each case {whose}')

    def _pass_over(self, lines: Sequence[Line]) -> None:
        if not lines:
            return
        span = lines[0].place + (f" to {lines[-1].place}" if len(lines) > 1 else "")
        self.reading.account.append(f"{span}: passed over, as it is in no case")
        unchecked = bool(self.cases) and not any(step.expected for step in self.cases[-1].steps)
        found = next(filter(self._matters, lines), None)
        if not found:
            return
        what = "this table" if found.rows else f'"{wording.excerpt(found.text)}"'
        message = (
            f"{found.place}: {what} reads like a step or an expected result, but is in no case"
        )
        if unchecked and is_literal_check(found.text):
            raise UnreadableFile(f"{message}. Move it into one, or put it under Notes within one.")
        self.warnings.append(f"{message}, so it is not run or checked.")

    def _matters(self, line: Line) -> bool:
        if line.rows:
            cells = (cell for row in line.rows for cell in row.cells)
            return holds_steps(line.rows, self.reading.columns) or any(map(is_literal, cells))
        label = label_of(line)
        if label and label.role in (Role.STEPS, Role.EXPECTED):
            return True
        if line.kind == "item" and not case_mark(line.text):
            return wording.reads_like_a_step(line.text)
        return wording.is_command(line.text) or is_literal(line.text)


def inherit(case: Case, shared: Case) -> None:
    case.preconditions[:0] = [
        each for each in shared.preconditions if each not in case.preconditions
    ]
    case.tags += shared.tags
    case.data = shared.data | case.data
    if shared.examples and not case.examples:
        # A table above all cases may only list accounts, so it repeats those that name a column.
        said = " ".join(f"{step.action} {step.expected}" for step in case.steps).casefold()
        names = [name.casefold() for name in shared.examples[0]]
        if not case.steps or any(f"<{name}>" in said or f"{{{name}}}" in said for name in names):
            case.examples = shared.examples


def _ends(section: Section, line: Line) -> bool:
    if line.kind == "heading" or section.opener.kind == "field":
        return True
    if section.opener.kind == "heading" and not section.inline:
        return line.strong and line.kind == "text"
    return line.gap and line.kind == "text" and bool(section.inline or section.last)


def _heads(lines: Sequence[Line], index: int) -> bool:
    """Whether a line that is no heading names the cases that follow it."""
    line = lines[index]
    label = label_of(line)
    if label and label.role:
        return bool(label.value) and line.kind == "text" and is_named(label.name, *SUITE_LABELS)
    after = label_of(lines[index + 1]) if index + 1 < len(lines) else None
    last = index + 1 == len(lines) or bool(after and after.role is Role.PRECONDITION)
    stands_out = line.strong or line.text.isupper() or line.text.endswith(":")
    return last and line.kind == "text" and stands_out and not wording.is_claim(line.text)
