"""Finds the cases, or the phrases, in the lines of a text, Markdown, Word or PDF document."""

import re
from collections.abc import Sequence

from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import Declared, setting_key
from taskwalk.plan.readers.case import EMPTY, Case, check_case_count
from taskwalk.plan.readers.documents.checklists import with_listed_cases
from taskwalk.plan.readers.documents.chunks import NO_HEADING, chunks_of
from taskwalk.plan.readers.documents.forms import unfolded
from taskwalk.plan.readers.documents.furniture import without_furniture
from taskwalk.plan.readers.documents.lines import Line, label_of, opens_steps
from taskwalk.plan.readers.documents.outline import outline_cases
from taskwalk.plan.readers.documents.scenarios import with_scenarios
from taskwalk.plan.readers.documents.split import Span, Splitter, may_split
from taskwalk.plan.readers.documents.suites import Suites, inherit, suite_name
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.keywords import KEYWORD, in_english
from taskwalk.plan.readers.prose.labels import Role
from taskwalk.plan.readers.prose.literal import is_literal, is_literal_action
from taskwalk.plan.readers.reading import Reading

_NEVER_A_TITLE = (Role.STEPS, Role.MORE_STEPS, Role.PRECONDITION, Role.OBJECTIVE, Role.TITLE)
_NUMBERING = re.compile(r"^\d{1,3}(?:\.\d{1,3})+ (?=[^\W\d])")
_SPLIT_BY = {
    "mark": "case id",
    "id": "ID label",
    "title": "Title label",
    "heading": "heading",
    "loose": "title line",
}


def document_cases(
    declared: Declared, lines: Sequence[Line], reading: Reading, *, step_a_line: bool
) -> list[Case]:
    reading.front_matter = declared
    if not lines and not declared.values:
        raise UnreadableFile(EMPTY)
    lines = with_scenarios(unfolded(without_furniture(lines, reading.account), reading.columns))
    lines = list(with_listed_cases(lines))
    if lines and lines[0].kind == "heading" and _is_title(lines):
        alone = all(line.kind != "heading" or line.depth > lines[0].depth for line in lines[1:])
        lines[0] = lines[0]._replace(is_title=alone)
    chunks = chunks_of(lines, reading.columns, step_a_line=step_a_line)
    splitter = Splitter(lines, chunks) if may_split(chunks) else None
    spans = splitter.spans() if splitter else []
    if splitter and spans and (len(spans) > 1 or _is_framed(spans[0], lines)):
        cases = _several(splitter, spans, reading, step_a_line)
    else:
        cases = _one(lines, reading, step_a_line)
    check_case_count(len(cases))
    if len(cases) > 1:
        # The file's own title and id are no case's.
        own = ("id", "title", "name")
        values = {key: each for key, each in declared.values.items() if setting_key(key) not in own}
        declared = Declared(values, declared.places)
    for case in cases:
        if case.declared.values:
            places = {**declared.places, **case.declared.places}
            case.declared = Declared({**declared.values, **case.declared.values}, places)
        else:
            case.declared = declared
    return cases


def _is_framed(span: Span, lines: Sequence[Line]) -> bool:
    """Whether a lone case, or a lone table of cases, has other chapters around it."""
    chapters = sum(line.kind == "heading" and not label_of(line) for line in lines[: span.start])
    if any(line.kind == "item" and is_literal(line.text) for line in lines[: span.start]):
        return False
    tabled = any(line.rows for line in lines[span.start : span.end])
    return span.last.opener and chapters > 1 and (tabled or span.lead[0].kind == "mark")


def _one(lines: Sequence[Line], reading: Reading, step_a_line: bool) -> list[Case]:
    case = Case()
    if lines and _is_title(lines):
        case.title, lines = lines[0].text, lines[1:]
    tabled = outline_cases(lines, case, reading, step_a_line=step_a_line)
    case.title = "" if tabled and not case.steps else case.title
    return _with_tabled(case, tabled)


def _with_tabled(frame: Case, tabled: list[Case]) -> list[Case]:
    """What stands around a table of cases is their suite, unless it has steps of its own."""
    if not tabled or len(frame.steps) > len(frame.clean_up):
        return [frame, *tabled]
    frame.tags[:0] = filter(None, [suite_name(frame.title)])
    for case in tabled:
        inherit(case, frame)
        for step in frame.steps:
            case.clean_up.add(len(case.steps))
            case.add_step(step)
    tabled[0].warnings += frame.warnings
    return tabled


def _several(
    splitter: Splitter, spans: Sequence[Span], reading: Reading, step_a_line: bool
) -> list[Case]:
    lines, suites = splitter.lines, Suites(reading)
    summary = len(reading.account)
    end = 0
    for span in spans:
        suites.between(lines[end : span.start])
        case, own = _opened(splitter, span)
        tabled = outline_cases(own, case, reading, step_a_line=step_a_line, suite=True)
        first = span.lead[0]
        for each in _with_tabled(case, tabled):
            suites.add(each, first.level if first.kind != "again" else NO_HEADING)
        end = span.end
    suites.between(lines[end:])
    cases = suites.finish()
    ways = dict.fromkeys(_SPLIT_BY.get(span.lead[0].kind, "set of steps") for span in spans)
    count = f"{len(cases):,} cases" if len(cases) > 1 else "1 case"
    reading.account.insert(summary, f"{count}, split at each {' and '.join(ways)}")
    return cases


def _opened(splitter: Splitter, span: Span) -> tuple[Case, list[Line]]:
    """A case with the id and title that open it, and the rest of its lines."""
    lines = list(splitter.lines[span.start : span.end])
    first = span.lead[0]
    case = Case(lines[0].place)
    for chunk in span.lead:
        line = lines[chunk.start - span.start]
        if (chunk.kind == "id" and line.number is not None) or chunk.kind == "title":
            lines[chunk.start - span.start] = line._replace(number=None)
    if first.kind not in ("mark", "heading", "loose"):
        return case, lines
    head = lines.pop(0)
    kinds = {chunk.kind for chunk in span.lead}
    if first.mark:
        labels = (label_of(splitter.lines[each.start]) for each in span.lead if each.kind == "id")
        case.id = next((label.value for label in labels if label), "") or first.mark.id
        case.title = first.mark.title.strip()
    elif not ("title" in kinds and splitter.is_generic(first)):
        case.title = _NUMBERING.sub("", wording.split_marker(head.text)[0]).rstrip(":")
    return case, lines


def document_phrases(declared: Declared, lines: Sequence[Line], *, step_a_line: bool) -> list[Case]:
    sections: list[tuple[Line | None, list[Line]]] = [(None, [])]
    for line in unfolded(lines, {}):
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
            tabled = outline_cases(body, case, Reading(), step_a_line=step_a_line)
            phrases += tabled if tabled and not case.steps else [case, *tabled]
    return phrases


def _wording(line: Line) -> Line | None:
    label = label_of(line)
    if label and label.role is Role.TITLE and label.value and line.kind != "item":
        return line._replace(text=label.value, depth=2)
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
    if (keyword := KEYWORD.match(first.text)) and in_english(keyword[1]) in ("given", "then"):
        return False
    if first.strong and first.kind == "text" and len(lines) > 1 and lines[1].kind != "text":
        return not is_literal(first.text) and not wording.is_command(first.text)
    if first.kind != "text" or wording.is_command(first.text) or first.text.endswith((".", ":")):
        return False
    if is_literal_action(first.text):
        return False
    if any(opens_steps(label_of(line)) for line in lines):
        return label is None
    unlike_a_step = not wording.reads_like_a_step(first.text) and not wording.is_claim(first.text)
    return unlike_a_step and len(lines) > 1 and lines[1].number == 1
