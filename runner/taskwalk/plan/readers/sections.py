"""Decides where a document's section ends, when no heading or label says so."""

from dataclasses import dataclass

from taskwalk.plan.readers import wording
from taskwalk.plan.readers.labels import Role, is_named
from taskwalk.plan.readers.lines import Label, Line

STEP_ROLES = (Role.STEPS, Role.MORE_STEPS)
ONE_LINE = (Role.ID, Role.TITLE, Role.TAGS, Role.DETAIL)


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


@dataclass(frozen=True)
class Position:
    """How far the reading of a document has come."""

    step: Line | None
    """The latest step."""
    has_steps_heading: bool
    before_steps: bool
    step_a_line: bool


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
    aside = section.role in (Role.EXPECTED, Role.NOTE, Role.ACTUAL)
    if aside and wording.is_command(line.text) and wording.is_action(line.text):
        return True
    if line.depth > section.opener.depth and line.kind != "table":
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
    last = section.last
    if last and line.number is not None and line.number <= (last.number or line.number):
        return True
    doing = wording.is_action(line.text) or wording.is_check(line.text)
    if section.role is Role.OBJECTIVE:
        return line.kind == "item" or (at.step_a_line and doing and last is not None)
    if section.role is Role.DATA:
        return doing and not wording.data_pairs(line.text)
    aside = section.role not in (Role.PRECONDITION, Role.DELIVERABLES)
    listed = line.kind == "item" and (line.number is not None and not at.step)
    return aside and (listed or (doing and (line.kind == "item" or at.step_a_line)))
