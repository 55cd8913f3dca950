"""Decides which labels open a section of a case, and where it ends when nothing says so."""

from dataclasses import dataclass
from typing import NamedTuple

from taskwalk.plan.readers.documents.lines import Label, Line
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role, is_named
from taskwalk.plan.readers.prose.literal import is_literal_action

STEP_ROLES = (Role.STEPS, Role.MORE_STEPS)
ONE_LINE = (Role.ID, Role.TITLE, Role.TAGS, Role.DETAIL)
_ALWAYS = (*STEP_ROLES, Role.EXPECTED, Role.ACTUAL, Role.PRECONDITION)
_VERBS = ("check", "verify", "assert", "then", "when")
"""Labels that are the sentence's own first word."""
_NEVER_ON_SCREEN = (
    *("priority", "severity", "tag", "tester", "executed by", "execution status", "pass fail"),
    *("requirement", "environment", "browser", "module", "suite", "defect", "bug id", "estimate"),
    *("screenshot", "author", "created by", "verdict", "tested by", "reviewed by", "approved by"),
)


@dataclass
class Section:
    role: Role | None
    """None under a heading that names no role."""
    name: str
    opener: Line
    inline: bool = False
    """Whether its label had a value on the same line."""
    last: Line | None = None
    step: int | None = None
    """The index of the step that its expected results belong to, once the first has been read."""

    @property
    def cleans_up(self) -> bool:
        names = ("cleanup", "cleanup step", "teardown", "teardown step", "teardown instruction")
        return self.role is Role.MORE_STEPS and is_named(self.name, *names, "postcondition")


class Position(NamedTuple):
    """How far the reading of a document has come."""

    step: Line | None
    """The latest step."""
    has_steps_heading: bool
    before_steps: bool
    step_a_line: bool
    closed: bool
    """Whether the latest label was one that follows the steps and their results."""


def label_ends(section: Section, line: Line, at: Position) -> bool:
    """Whether a label's section is over. Nothing but the layout tells."""
    last = section.last
    if section.role in STEP_ROLES:
        return False
    if section.role in ONE_LINE and (section.inline or last):
        return True
    if at.before_steps:
        return False
    if line.number is not None and line.number - 1 == (at.step.number if at.step else 0):
        # The steps' numbering goes on, unless the section has a list that counts alike.
        own_list = last.number == line.number - 1 if last else not (at.step or section.inline)
        if not own_list:
            return True
    if section.role is Role.ACTUAL:
        # What an earlier run saw is worded like an expected result, and may take paragraphs.
        goes_on = at.step and at.step.kind == line.kind and at.step.number is None
        return (line.kind == "table" and bool(last or section.inline)) or (
            bool(goes_on) and (wording.is_doing(line.text))
        )
    aside = section.role in (Role.EXPECTED, Role.NOTE)
    if aside and wording.is_command(line.text) and wording.is_action(line.text):
        return True
    if line.depth > section.opener.depth and line.kind != "table":
        return False
    # Below numbered steps, a line without a number is more of what the label holds.
    numbered = at.has_steps_heading and at.step and at.step.number
    if aside and numbered and line.number is None and not line.gap:
        return False
    if section.inline or line.depth < section.opener.depth or section.opener.kind == "item":
        return True
    if aside and wording.is_action(line.text):
        return True
    if last is None:
        return gives_way(section, line, at)
    restarts = line.number is not None and line.number <= (last.number or line.number)
    changes = line.kind != last.kind or (line.gap and line.kind == "text")
    return restarts or changes or gives_way(section, line, at)


def is_listed_result(section: Section, line: Line, label: Label) -> bool:
    """Whether this only looks like a label, as `- Value: 5` does under `Expected:`."""
    parts = (Role.EXPECTED, Role.ACTUAL, Role.PRECONDITION, *STEP_ROLES)
    if section.role is not Role.EXPECTED or not label.value or label.role in parts:
        return False
    opener = section.opener
    deeper = opener.kind != "heading" and line.depth > opener.depth
    if section.inline or opener.kind == "item":
        return deeper and (line.kind == "item" or not section.inline)
    return deeper or line.kind == "item" or not (section.last or wording.is_verdict(label.value))


def gives_way(section: Section, line: Line, at: Position) -> bool:
    """Whether this line starts the steps, in a file that has no Steps heading."""
    if section.role in (Role.ID, Role.TITLE) and section.last:
        return True
    if at.has_steps_heading or section.role in (None, Role.EXPECTED, *STEP_ROLES):
        return False
    if section.role is Role.ACTUAL and at.step:
        return False
    last = section.last
    if last and line.number is not None and line.number <= (last.number or line.number):
        return True
    doing = wording.is_doing(line.text)
    if section.role is Role.OBJECTIVE:
        return line.kind == "item" or (at.step_a_line and doing and last is not None)
    if section.role is Role.DATA:
        return doing and not wording.data_pairs(line.text)
    aside = section.role not in (Role.PRECONDITION, Role.DELIVERABLES)
    listed = line.kind == "item" and (line.number is not None and not at.step)
    return aside and (listed or (doing and (line.kind == "item" or at.step_a_line)))


def own_label(line: Line, label: Label, section: Section | None, at: Position) -> Label | None:
    """The line's label, unless it is a step or a value that only looks like one."""
    if label.role in (Role.NUMBER, Role.OPTIONAL):
        return None
    within = section.role if section else None
    if within is Role.DATA and label.value and label.role not in (Role.EXPECTED, Role.STEPS):
        fresh = line.gap and line.kind == "text" and section and (section.last or section.inline)
        known = label.role in (Role.PRECONDITION, Role.ACTUAL, Role.MORE_STEPS)
        return label if label.role and (fresh or known) else None
    if section and is_listed_result(section, line, label):
        return None
    if label.role is None:
        closing = at.closed and line.number is None and not wording.is_quoted(label.value)
        fact = (at.before_steps and within is None) or (closing and at.has_steps_heading)
        plain = fact and label.value and not wording.reads_like_a_step(line.text)
        return label._replace(role=Role.DETAIL) if plain else None
    if label.value and label.name.lower() in _VERBS:
        return None
    if at.before_steps or label.role in _ALWAYS:
        return label
    if label.role is Role.DATA and is_literal_action(f"{label.name} {label.value}"):
        return None  # as in `Input: "5" into Amount`
    if label.role is Role.NOTE and at.step_a_line and wording.is_quoted(label.value):
        return None  # as in `Comment: "Nice post"`
    if label.role in (*ONE_LINE, Role.OBJECTIVE):
        if _follows_numbered_steps(line, label, at):
            return label
        begun = at.step or within in (Role.EXPECTED, *STEP_ROLES) or line.number is not None
        return None if begun or is_named(label.name, "type", "screenshot") else label
    nested = at.step is not None and line.depth > at.step.depth
    return None if label.role is Role.NOTE and line.number is not None and not nested else label


def _follows_numbered_steps(line: Line, label: Label, at: Position) -> bool:
    """Whether this is `Priority: High` at the end of a case, and not `Status: Paid` to check."""
    if at.closed and at.has_steps_heading and line.number is None:
        return True
    if not at.step or (at.step.number is None and at.step.kind != "table"):
        return False
    if line.number is not None or line.depth > at.step.depth or wording.is_quoted(label.value):
        return False
    return not label.value or is_named(label.name, *_NEVER_ON_SCREEN)
