"""Makes one case of a document's lines, by their headings, labels and lists."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers import wording
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.labels import Role, is_named
from taskwalk.plan.readers.lines import Label, Line, label_of
from taskwalk.plan.readers.table import add_table

_STEP_ROLES = (Role.STEPS, Role.MORE_STEPS)
_ABOUT_THE_CASE = (Role.ID, Role.TITLE, Role.OBJECTIVE, Role.TAGS, Role.DETAIL)
_INLINE_EXPECTED = re.compile(r"(?:\s[-–—=]>?|[,;→])?\s\(?expected(?: results?)?:", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:please )?(?:do|follow|perform|carry out|run) (?:the following|these|this)"
    r"(?: steps)?(?: in order)?[:.]?",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")


@dataclass
class _Section:
    role: Role | None
    """None under a heading that names no role."""
    name: str
    opener: Line
    inline: bool = False
    """Whether its label had a value on the same line."""
    last: Line | None = None


def outline_case(lines: Sequence[Line], case: Case, *, step_a_line: bool) -> Case:
    """Fills `case` in. With `step_a_line` every plain line is a step; otherwise lists hold them."""
    _Outline(lines, case, step_a_line).read()
    return case


def opens_steps(line: Line) -> bool:
    """Whether this is a Steps heading or label, and not one step's `Action:`."""
    label = label_of(line)
    if not label or label.role is not Role.STEPS:
        return False
    return not (is_named(label.name, "step", "action", "when") and label.name[-1] not in "sS")


class _Outline:
    def __init__(self, lines: Sequence[Line], case: Case, step_a_line: bool) -> None:
        self.lines = lines
        self.case = case
        self.step_a_line = step_a_line
        self.steps_at = next((i for i, line in enumerate(lines) if opens_steps(line)), None)
        self.listed = any(line.kind in ("item", "table") for line in lines)
        self.index = 0
        self.outer: _Section | None = None
        """The section of the latest heading."""
        self.inner: _Section | None = None
        """The section of the latest label, which may end before the next one."""
        self.step: Line | None = None
        self.prose: list[Line] = []
        """Paragraphs that are an objective if steps follow, and the one step if none do."""

    @property
    def before_steps(self) -> bool:
        return self.steps_at is not None and self.index < self.steps_at

    def read(self) -> None:
        for index, line in enumerate(self.lines):
            self.index = index
            if line.kind == "heading":
                self._heading(line)
                continue
            if self.inner and self._ends(self.inner, line):
                self.inner = None
            if not self.inner and self.outer and self._gives_way(self.outer, line):
                self.outer = None
            if line.kind == "table":
                self._table(line)
            elif label := self._label(line):
                self._labelled(line, label)
            elif line.text:
                self._content(line)
        self._settle_prose(as_step=not self.case.steps)

    def _heading(self, line: Line) -> None:
        self.inner = None
        label = label_of(line)
        after = self.lines[self.index + 1] if self.index + 1 < len(self.lines) else None
        text, _, numbered = wording.split_marker(line.text)
        outer = self.outer
        among_steps = bool(outer and outer.role in _STEP_ROLES and line.depth > outer.opener.depth)
        if label and label.role:
            if label.value and label.role is not Role.STEPS:
                self._labelled(line, label)
            elif among_steps:
                self.inner = _Section(label.role, label.name, replace(line, depth=0))
            else:
                self.outer = _Section(label.role, label.name, line)
                self._file(label.role, replace(line, text=label.value), label.name)
            return
        if not among_steps:
            self.outer = _Section(None, line.text, line)
        # A heading over a list, or over deeper headings, only groups them.
        childless = after is None or (after.kind == "heading" and after.depth <= line.depth)
        next_label = label_of(after) if after else None
        answered = bool(next_label and next_label.role is Role.EXPECTED)
        if text and (numbered or answered or (childless and wording.reads_like_a_step(text))):
            self._add_step(replace(line, text=text, depth=0))
            self.outer = self.outer if among_steps else _Section(Role.MORE_STEPS, text, line)
        elif wording.is_command(text):
            self._warn(line, "is a heading")

    def _ends(self, section: _Section, line: Line) -> bool:
        """Whether a label's section is over. Nothing but the layout tells."""
        last = section.last
        if section.role in _STEP_ROLES:
            return False
        if line.depth > section.opener.depth and line.kind != "table":
            return False
        if self.before_steps:
            return section.inline and section.role in (Role.ID, Role.TITLE, Role.TAGS, Role.DETAIL)
        if section.inline or line.depth < section.opener.depth or section.opener.kind == "item":
            return True
        if section.role is Role.EXPECTED and wording.is_action(line.text):
            return True
        if line.number is not None and self.step and line.number - 1 == self.step.number:
            return last is None or last.number != self.step.number
        if last is None:
            return self._gives_way(section, line)
        restarts = line.number is not None and line.number <= (last.number or line.number)
        changes = line.kind != last.kind or (line.gap and line.kind == "text")
        return restarts or changes or self._gives_way(section, line)

    def _gives_way(self, section: _Section, line: Line) -> bool:
        """Whether this line starts the steps, in a file that has no Steps heading."""
        if self.steps_at is not None or section.role in (None, Role.EXPECTED, *_STEP_ROLES):
            return False
        last = section.last
        if last and line.number is not None and line.number <= (last.number or line.number):
            return True
        doing = wording.is_action(line.text) or wording.is_check(line.text)
        if section.role is Role.OBJECTIVE:
            return line.kind == "item" or (self.step_a_line and doing and last is not None)
        if section.role is Role.DATA:
            return doing and not wording.data_pairs(line.text)
        aside = section.role not in (Role.PRECONDITION, Role.DELIVERABLES)
        return aside and doing and (line.kind == "item" or self.step_a_line)

    def _label(self, line: Line) -> Label | None:
        """The line's label, unless it is a step or a value that only looks like one."""
        label = label_of(line)
        if not label or label.role in (Role.NUMBER, Role.OPTIONAL):
            return None
        section = self.inner or self.outer
        within = section.role if section else None
        if within is Role.DATA and label.value and label.role not in (Role.EXPECTED, Role.STEPS):
            fresh = line.gap and line.kind == "text" and section and section.last
            return label if label.role and (fresh or label.role is Role.PRECONDITION) else None
        if is_named(label.name, "result", "status") and wording.is_verdict(label.value):
            return replace(label, role=Role.ACTUAL)
        if label.role is None:
            fact = self.before_steps and within is None and not wording.reads_like_a_step(line.text)
            return replace(label, role=Role.DETAIL) if fact and label.value else None
        if label.value and is_named(label.name, "check", "verify", "assert", "then", "when"):
            return None  # the sentence's own verb
        if self.before_steps:
            return label
        nested = self.step is not None and line.depth > self.step.depth
        if label.role in _ABOUT_THE_CASE:
            begun = self.step or within in (Role.EXPECTED, *_STEP_ROLES) or line.number is not None
            return None if begun or is_named(label.name, "type", "screenshot") else label
        if label.role is Role.NOTE and line.number is not None and not nested:
            return None
        return label

    def _labelled(self, line: Line, label: Label) -> None:
        assert label.role
        if line.kind == "heading":
            line = replace(line, depth=0)
        self.inner = _Section(label.role, label.name, line, inline=bool(label.value))
        self._file(label.role, replace(line, text=label.value), label.name)
        if opens_steps(line) and line.kind != "item":
            # It outlasts the `Expected:` labels within it, as a heading does.
            self.outer, self.inner = replace(self.inner, opener=replace(line, depth=0)), None

    def _content(self, line: Line) -> None:
        section = self.inner or self.outer
        role = section.role if section else None
        if section:
            section.last = line
        if role is not Role.EXPECTED and _PICTURE.fullmatch(line.text):
            return
        if section and role:
            self._file(role, line, section.name)
        elif self.steps_at is not None:
            self._outside_steps(line, section)
        elif line.kind == "item" or self.step_a_line or (self.step and self.listed):
            self._among_steps(line)
        elif self.listed and wording.is_command(line.text):
            self._add_step(line)
        else:
            self.prose.append(line)

    def _outside_steps(self, line: Line, section: _Section | None) -> None:
        introduces = self.before_steps and line.kind == "text" and not wording.is_command(line.text)
        if not introduces and (line.number is not None or wording.reads_like_a_step(line.text)):
            raise UnreadableFile(
                f'{line.place}: "{wording.excerpt(line.text)}" reads like a step or an expected '
                "result, but is outside the Steps section. Move it under Steps, Expected result "
                "or Preconditions, or under Notes if it is not to be run."
            )
        if self.before_steps:
            self.case.objective.append(line.text)
        else:
            self.case.note(section.name if section else "Notes", line.text)
            self._warn(line, "is outside the Steps section")

    def _file(self, role: Role, line: Line, name: str) -> None:
        if not line.text:
            return
        if role in _STEP_ROLES:
            self._among_steps(line)
            return
        if role is Role.EXPECTED:
            self._settle_prose(as_step=bool(self.step) or not self.listed or not self.before_steps)
        elif role in (Role.NOTE, Role.DETAIL) and wording.reads_like_a_step(line.text):
            self._warn(line, f'is under "{name}"')
        if role is Role.DATA and self.step and line.depth > self.step.depth:
            self.case.add_data(line.text, of_step=True)
        else:
            self.case.add(role, line.text, line.place, name)

    def _among_steps(self, line: Line) -> None:
        if line.kind == "text" and _LEAD_IN.fullmatch(line.text):
            return
        step, text = self.step, line.text
        nested = step is not None and line.depth > step.depth
        bullet = line.kind == "item" and line.number is None
        remark = line.kind == "text" and step is not None and step.kind != "text"
        if step is None or wording.is_action(text) or wording.is_check(text):
            self._add_step(line)
        elif nested and step.text.endswith(":"):
            first = self.case.steps[-1].action.endswith(":")
            self.case.extend_action(text if first else f"and {text}")
        elif nested and line.kind == "text" and wording.continues(step.text, text):
            self._wrapped(text)
        elif (nested and bullet) or (remark and wording.is_claim(text)):
            self.case.expect(text, line.place)
        else:
            self._add_step(line)

    def _wrapped(self, text: str) -> None:
        last = self.case.steps[-1]
        if last.expected:
            self.case.steps[-1] = replace(last, expected=f"{last.expected} {text}")
        else:
            self.case.extend_action(text)

    def _add_step(self, line: Line) -> None:
        self._settle_prose(as_step=bool(self.step))
        # A sub-step leaves its parent as the step that later lines are measured against.
        if not (self.step and self.step.kind == "item" and line.depth > self.step.depth):
            self.step = line
        self._add_sentence(line.text, line.place)

    def _add_sentence(self, text: str, place: str) -> None:
        cut = _INLINE_EXPECTED.search(wording.outside_quotes(text))
        self.case.add(Role.STEPS, text[: cut.start()].strip() if cut else text, place)
        if cut:
            expected = text[cut.end() :].strip()
            self.case.expect(expected.removesuffix(")") if "(" in cut[0] else expected, place)

    def _table(self, line: Line) -> None:
        section = self.inner or self.outer
        role = section.role if section else None
        count = len(self.case.steps)
        add_table(self.case, line.rows, role)
        if len(self.case.steps) > count:
            self._settle_prose(as_step=False)
            self.step = line

    def _settle_prose(self, *, as_step: bool) -> None:
        prose, self.prose = self.prose, []
        if prose and as_step:
            self.step = prose[0]
            self._add_sentence(" ".join(line.text for line in prose), prose[0].place)
        else:
            self.case.objective += [
                each.text for each in prose if not _LEAD_IN.fullmatch(each.text)
            ]

    def _warn(self, line: Line, why: str) -> None:
        text = wording.excerpt(line.text)
        self.case.warnings.append(f'{line.place}: "{text}" {why}, so it is not run or checked.')
