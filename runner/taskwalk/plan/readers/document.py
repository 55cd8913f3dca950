"""Finds the case, or the phrases, in the lines of a text, Markdown or PDF document."""

import re
from collections.abc import Sequence
from dataclasses import replace

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Declared
from taskwalk.plan.readers import wording
from taskwalk.plan.readers.case import EMPTY, Case
from taskwalk.plan.readers.labels import Role
from taskwalk.plan.readers.lines import Line, label_of
from taskwalk.plan.readers.literal import is_literal_action
from taskwalk.plan.readers.outline import opens_steps, outline_case

_CASE_MARK = re.compile(r"(?:tc|test[ -]?case|test|scenario)[ _#-]*\d", re.IGNORECASE)
_NEVER_A_TITLE = (Role.STEPS, Role.MORE_STEPS, Role.PRECONDITION, Role.OBJECTIVE, Role.TITLE)


def document_case(declared: Declared, lines: Sequence[Line], *, step_a_line: bool) -> Case:
    if not lines and not declared.values:
        raise UnreadableFile(EMPTY)
    _refuse_several(lines)
    case = Case(declared=declared)
    if lines and _is_title(lines):
        case.title, lines = lines[0].text, lines[1:]
    return outline_case(lines, case, step_a_line=step_a_line)


def document_phrases(declared: Declared, lines: Sequence[Line], *, step_a_line: bool) -> list[Case]:
    sections: list[tuple[Line | None, list[Line]]] = [(None, [])]
    for line in lines:
        if head := _wording(line):
            sections.append((head, []))
        else:
            sections[-1][1].append(line)
    deepest = max((head.depth for head, _ in sections if head), default=0)
    phrases = []
    for index, (head, body) in enumerate(sections):
        after = sections[index + 1][0] if index + 1 < len(sections) else None
        listed = [line for line in body if line.kind != "text" or wording.is_command(line.text)]
        if head is None:
            if stray := listed or (body if after is None else []):
                raise UnreadableFile(
                    f"{stray[0].place}: this belongs to no phrase. Put a line such as "
                    '"## Log in as {user}" above the steps of each phrase.'
                )
            continue
        introduces = head.depth == 1 and not listed and (deepest > 1 or not body)
        groups = not body and after is not None and after.depth > head.depth
        if not introduces and not groups:
            case = Case(head.place, title=head.text, declared=declared)
            phrases.append(outline_case(body, case, step_a_line=step_a_line))
    return phrases


def _wording(line: Line) -> Line | None:
    label = label_of(line)
    if label and label.role is Role.TITLE and label.value and line.kind != "item":
        return replace(line, text=label.value, depth=2)
    names_a_part = label is not None and label.role in (Role.STEPS, Role.EXPECTED)
    return line if line.kind == "heading" and not names_a_part else None


def _is_title(lines: Sequence[Line]) -> bool:
    first, label = lines[0], label_of(lines[0])
    if label and label.role and (label.value or first.kind != "heading"):
        return False
    if first.kind == "heading":
        if label and label.role:
            # "# Notes" may well head a test of notes.
            return label.role not in _NEVER_A_TITLE and not label.name.lower().startswith(
                ("expected", "test data")
            )
        return not first.text.lower().startswith("step 1")
    if first.kind != "text" or wording.is_command(first.text) or first.text.endswith((".", ":")):
        return False
    if is_literal_action(first.text):
        return False
    if any(opens_steps(line) for line in lines):
        return label is None
    unlike_a_step = not wording.reads_like_a_step(first.text) and not wording.is_claim(first.text)
    return unlike_a_step and len(lines) > 1 and lines[1].number == 1


def _refuse_several(lines: Sequence[Line]) -> None:
    """Run as one task, a later case would start on the screen that the one before it left."""
    outer = [line for line in lines if line.kind in ("heading", "text")]
    titles = [
        line
        for line in outer
        if (line.kind == "heading" or line.depth == 0)
        and (label := label_of(line))
        and label.role is Role.TITLE
        and label.value
        and label.name.lower() != "name"
        and (line.gap or line is lines[0])
    ]
    marks = [line for line in outer if _CASE_MARK.match(line.text)]
    for starts in ([line for line in lines if opens_steps(line)], titles, marks):
        if len(starts) > 1:
            raise UnreadableFile(
                f"{starts[1].place}: a second case seems to start here, and a document holds one. "
                "Give each case a file of its own, or keep them in a CSV or JSON file."
            )
