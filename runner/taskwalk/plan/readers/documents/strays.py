"""Speaks up about a line that reads like a step or a result, but stands where nothing runs it."""

from collections.abc import Sequence

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.documents.forms import Columns, header_roles
from taskwalk.plan.readers.documents.lines import Line, label_of
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.documents.sections import STEP_ROLES, Section
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role, is_named
from taskwalk.plan.readers.prose.literal import is_literal_action

_VALUES = (Role.ID, Role.TITLE, Role.TAGS, Role.DATA, Role.ACTUAL)


def warn(case: Case, line: Line, why: str) -> None:
    text = wording.excerpt(line.text)
    case.warnings.append(f'{line.place}: "{text}" {why}, so it is not run or checked.')


def mind_step_under(section: Section, line: Line, case: Case, *, begun: bool) -> None:
    """`begun` says that the case has a step already."""
    role, name = section.role, section.name
    if role in STEP_ROLES or (role is Role.DATA and wording.data_pairs(line.text)):
        return
    if not wording.is_action(line.text):
        verdict = role is Role.ACTUAL and section.inline and is_named(name, "result", "status")
        if (verdict or role is Role.DATA) and wording.reads_like_a_step(line.text):
            warn(case, line, f'is under "{name}"')
    elif wording.is_command(line.text) or line.number is not None:
        if role in (Role.OBJECTIVE, Role.DELIVERABLES) or (role is Role.ACTUAL and begun):
            warn(case, line, f'is under "{name}"')
        elif role in _VALUES:
            raise UnreadableFile(
                f'{line.place}: "{wording.excerpt(line.text)}" reads like a step, but is under '
                f'"{name}". Move it under Steps.'
            )


def file_outside_steps(
    line: Line, section: Section | None, case: Case, *, above: bool, suite: bool
) -> None:
    """A line under no label is the objective if it is `above` the steps, and otherwise a note."""
    orders = wording.is_command(line.text) or is_literal_action(line.text)
    then = line.text.startswith(("Then ", "THEN "))
    introduces = above and not orders and not then
    introduces = introduces and (line.kind == "text" or (suite and line.number is None))
    if not introduces and (then or line.number is not None or wording.reads_like_a_step(line.text)):
        raise UnreadableFile(
            f'{line.place}: "{wording.excerpt(line.text)}" reads like a step or an expected '
            "result, but is outside the Steps section. Move it under Steps, Expected result "
            "or Preconditions, or under Notes if it is not to be run."
        )
    if above:
        case.objective.append(line.text)
    else:
        case.note(section.name if section else "Notes", line.text)
        warn(case, line, "is outside the Steps section")


def mind_cases_as_steps(case: Case) -> None:
    """A list may hold a whole case in each item: "TC-1 Pay: Click Pay. Expected: …"."""
    if len(case.steps) < 2 or not case_mark(case.steps[-1].action):
        return
    marks = ((case_mark(step.action), step) for step in case.steps)
    # TC-1.1 and TC-1.2 number the steps of one case.
    named = {mark.id.partition(".")[0]: step for mark, step in marks if mark and mark.sure}
    if len(named) > 1:
        case.warnings.append(
            f"{next(iter(named.values())).place}: {len(named):,} items are named like test cases, "
            "but are run as the steps of one case. If they are cases, give each a heading with "
            "its steps below it."
        )


def mind_unknown_field(field: Line, lines: Sequence[Line], columns: Columns) -> None:
    """In a case with no expected result, a form's row of an unknown name may be the missing one."""
    if wording.reads_like_a_step(field.value) and not any(_expects(x, columns) for x in lines):
        raise UnreadableFile(
            f'{field.place}: "{field.text}" may hold steps or expected results. Name it '
            '"Steps" or "Expected result" if it does, and "Notes" if it does not.'
        )


def _expects(line: Line, columns: Columns) -> bool:
    if not line.rows:
        label = label_of(line)
        return label is not None and label.role is Role.EXPECTED
    roles = header_roles(line.rows[0], columns)
    indexes = [index for index, role in enumerate(roles) if role is Role.EXPECTED]
    return any(row.cell(index) for row in line.rows[1:] for index in indexes)
