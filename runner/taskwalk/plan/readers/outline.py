"""Makes one case of a document's lines, by their headings, labels and lists."""

import re
from collections.abc import Sequence
from dataclasses import replace

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers import wording
from taskwalk.plan.readers.case import Case, is_end_state
from taskwalk.plan.readers.columns import header_strength, unread_result
from taskwalk.plan.readers.labels import Role, is_named
from taskwalk.plan.readers.lines import Label, Line, label_of
from taskwalk.plan.readers.literal import is_literal, is_literal_action
from taskwalk.plan.readers.sections import (
    ONE_LINE,
    STEP_ROLES,
    Position,
    Section,
    gives_way,
    is_listed_result,
    label_ends,
)
from taskwalk.plan.readers.table import add_table

_VALUES = (Role.ID, Role.TITLE, Role.TAGS, Role.DATA, Role.ACTUAL)
_INLINE_EXPECTED = re.compile(r"(?:\s[-–—=]>?|[,;→])?\s\(?expected(?: results?)?:", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"(?:please )?(?:do|follow|perform|carry out|run) (?:the following|these|this)"
    r"(?: steps)?(?: in order)?[:.]?",
    re.IGNORECASE,
)
_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")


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
    def __init__(self, lines: Sequence[Line], case: Case, step_a_line: bool) -> None:
        self.lines = lines
        self.case = case
        self.step_a_line = step_a_line
        self.steps_at = next((i for i, line in enumerate(lines) if opens_steps(line)), None)
        self.listed = any(line.kind in ("item", "table") for line in lines)
        self.index = 0
        self.outer: Section | None = None
        """The section of the latest heading."""
        self.inner: Section | None = None
        """The section of the latest label, which may end before the next one."""
        self.step: Line | None = None
        self.promised: list[Line] = []
        """Expected results that stand above the steps, and belong to the last of them."""
        self.prose: list[Line] = []
        """Paragraphs that are an objective if steps follow, and the one step if none do."""
        self.numbered_steps: list[tuple[int, int]] = []
        """Each main step's number in the document, and its index in the case."""
        self.numbered_results: list[Line] = []

    @property
    def before_steps(self) -> bool:
        return self.steps_at is not None and self.index < self.steps_at

    def read(self) -> None:
        for index, line in enumerate(self.lines):
            self.index = index
            if line.kind == "heading":
                self._heading(line)
                continue
            at = Position(self.step, self.steps_at is not None, self.before_steps, self.step_a_line)
            if self.inner and label_ends(self.inner, line, at):
                self.inner = None
            if not self.inner and self.outer and gives_way(self.outer, line, at):
                self.outer = None
            if line.kind == "table":
                self._table(line)
            elif label := self._label(line):
                self._labelled(line, label)
            elif line.text:
                self._content(line)
        self._settle_prose(as_step=bool(self.step) or not self.case.steps)
        for line in self.promised:
            self.case.expect(line.text, line.place, self.case.last_main_step())
        self._pair_results()

    def _pair_results(self) -> None:
        """Gives each step its own result, where two lists are numbered alike."""
        results, steps = self.numbered_results, self.case.steps
        numbers = [number for number, _ in self.numbered_steps]
        if len(results) < 2 or [line.number for line in results] != numbers:
            return
        last = self.case.last_main_step()
        listed = "\n".join(line.text for line in results if not wording.is_placeholder(line.text))
        if not steps[last].expected.endswith(listed):
            return
        rest = steps[last].expected.removesuffix(listed).strip()
        steps[last] = replace(steps[last], expected=rest)
        # A result follows its step's sub-steps.
        ends = [*(index - 1 for _, index in self.numbered_steps[1:]), last]
        for line, index in zip(results, ends, strict=True):
            self.case.expect(line.text, line.place, index)

    def _heading(self, line: Line) -> None:
        self.inner = None
        label = label_of(line)
        after = self.lines[self.index + 1] if self.index + 1 < len(self.lines) else None
        text, _, numbered = wording.split_marker(line.text)
        outer = self.outer
        among_steps = bool(outer and outer.role in STEP_ROLES and line.depth > outer.opener.depth)
        if label and label.role:
            if label.value and label.role is not Role.STEPS:
                self._labelled(line, label)
            elif among_steps:
                self.inner = Section(label.role, label.name, replace(line, depth=0))
            else:
                self.outer = Section(label.role, label.name, line)
                self._file(label.role, replace(line, text=label.value), label.name)
            return
        if not among_steps:
            self.outer = Section(None, line.text, line)
        # A heading over a list, or over deeper headings, only groups them.
        childless = after is None or (after.kind == "heading" and after.depth <= line.depth)
        next_label = label_of(after) if after else None
        answered = bool(next_label and next_label.role is Role.EXPECTED)
        if numbered and (not text or _names_steps(text, after)):
            self.outer = self.outer if among_steps else Section(Role.MORE_STEPS, line.text, line)
        elif text and (numbered or answered or (childless and wording.reads_like_a_step(text))):
            self._add_step(replace(line, text=text, depth=0))
            self.outer = self.outer if among_steps else Section(Role.MORE_STEPS, text, line)
        elif wording.is_command(text):
            self._warn(line, "is a heading")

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
        if section and is_listed_result(section, line, label):
            return None
        if is_named(label.name, "result", "status") and wording.is_verdict(label.value):
            if label.role is Role.EXPECTED and self.step and not self.case.steps[-1].expected:
                self.case.warnings.append(f"{line.place}: {unread_result(label.name)}")
            return replace(label, role=Role.ACTUAL)
        if label.role is None:
            fact = self.before_steps and within is None and not wording.reads_like_a_step(line.text)
            return replace(label, role=Role.DETAIL) if fact and label.value else None
        if label.value and is_named(label.name, "check", "verify", "assert", "then", "when"):
            return None  # the sentence's own verb
        if self.before_steps:
            return label
        if label.role is Role.DATA and is_literal_action(f"{label.name} {label.value}"):
            return None  # as in `Input: "5" into Amount`
        if label.role is Role.NOTE and self.step_a_line and wording.is_quoted(label.value):
            return None  # as in `Comment: "Nice post"`
        nested = self.step is not None and line.depth > self.step.depth
        if label.role in (*ONE_LINE, Role.OBJECTIVE):
            begun = self.step or within in (Role.EXPECTED, *STEP_ROLES) or line.number is not None
            return None if begun or is_named(label.name, "type", "screenshot") else label
        if label.role is Role.NOTE and line.number is not None and not nested:
            return None
        return label

    def _labelled(self, line: Line, label: Label) -> None:
        assert label.role
        if line.kind == "heading":
            line = replace(line, depth=0)
        self.inner = Section(label.role, label.name, line, inline=bool(label.value))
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
        doing = wording.is_action(line.text) or wording.is_check(line.text)
        if section and role:
            self._mind_stray_step(line, role, section.name)
            self._file(role, line, section.name)
        elif self.steps_at is not None:
            self._outside_steps(line, section)
        elif line.kind == "item" or self.step_a_line or (self.step and self.listed):
            self._among_steps(line)
        elif self.listed and (
            wording.is_command(line.text) or is_literal_action(line.text) or (section and doing)
        ):
            self._add_step(line)
        else:
            self.prose.append(line)

    def _mind_stray_step(self, line: Line, role: Role, name: str) -> None:
        if not wording.is_action(line.text) or (
            role is Role.DATA and wording.data_pairs(line.text)
        ):
            return
        if not wording.is_command(line.text) and line.number is None:
            return
        if role in (Role.OBJECTIVE, Role.DELIVERABLES):
            self._warn(line, f'is under "{name}"')
        elif role in _VALUES:
            raise UnreadableFile(
                f'{line.place}: "{wording.excerpt(line.text)}" reads like a step, but is under '
                f'"{name}". Move it under Steps.'
            )

    def _outside_steps(self, line: Line, section: Section | None) -> None:
        orders = wording.is_command(line.text) or is_literal_action(line.text)
        introduces = self.before_steps and line.kind == "text" and not orders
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
        if role is Role.MORE_STEPS and is_end_state(name, line.text):
            if self.step and not self.before_steps:
                self.case.expect(line.text, line.place)
            else:
                self.promised.append(line)
            return
        if role in STEP_ROLES:
            self._among_steps(line)
            return
        if role is Role.EXPECTED:
            self._expect(line)
            return
        a_value = role is Role.NOTE and wording.is_quoted(line.text)
        if a_value or (role in (Role.NOTE, Role.DETAIL) and wording.reads_like_a_step(line.text)):
            self._warn(line, f'is under "{name}"')
        if role is Role.DATA and self.step and line.depth > self.step.depth:
            self.case.add_data(line.text, of_step=True)
        else:
            self.case.add(role, line.text, line.place, name)

    def _expect(self, line: Line) -> None:
        inner, step = self.inner, self.step
        nested = bool(inner and step and inner.opener.depth > step.depth)
        if line.number is not None and not nested:
            self.numbered_results.append(line)
        headed = inner is None and not step and (self.listed or not self.prose)
        if (self.before_steps and not (step and inner)) or headed:
            self.promised.append(line)
            return
        self._settle_prose(as_step=True)
        main = self.case.last_main_step()
        if inner and inner.step is None:
            # After a clean-up step a label is that step's own, unless the case still lacks one.
            answered = main >= 0 and self.case.steps[main].expected
            own = nested or answered or (self.outer and self.outer.cleans_up)
            inner.step = -1 if own else main
        index = inner.step if inner and inner.step is not None else main
        self.case.expect(line.text, line.place, index)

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
        index, section = len(self.case.steps), self.inner or self.outer
        self._add_sentence(line.text, line.place)
        if any(each and each.cleans_up for each in (self.inner, self.outer)):
            self.case.clean_up.add(index)
        elif self.step is line and line.number is not None:
            is_setup = section is not None and section.role is Role.MORE_STEPS
            self.numbered_steps += [] if is_setup else [(line.number, index)]

    def _add_sentence(self, text: str, place: str) -> None:
        cut = _INLINE_EXPECTED.search(wording.outside_quotes(text))
        self.case.add(Role.STEPS, text[: cut.start()].strip() if cut else text, place)
        if cut:
            expected = text[cut.end() :].strip()
            self.case.expect(expected.removesuffix(")") if "(" in cut[0] else expected, place)

    def _table(self, line: Line) -> None:
        section = self.inner or self.outer
        role = section.role if section else None
        if self.prose and header_strength(line.rows[0]):
            self._settle_prose(as_step=False)
        count = len(self.case.steps)
        add_table(self.case, line.rows, role)
        if len(self.case.steps) > count:
            self.step = line

    def _settle_prose(self, *, as_step: bool) -> None:
        prose, self.prose = self.prose, []
        if prose and (as_step or any(wording.is_command(line.text) for line in prose)):
            self.step = prose[0]
            self._add_sentence(" ".join(line.text for line in prose), prose[0].place)
        else:
            self.case.objective += [
                each.text for each in prose if not _LEAD_IN.fullmatch(each.text)
            ]

    def _warn(self, line: Line, why: str) -> None:
        text = wording.excerpt(line.text)
        self.case.warnings.append(f'{line.place}: "{text}" {why}, so it is not run or checked.')
