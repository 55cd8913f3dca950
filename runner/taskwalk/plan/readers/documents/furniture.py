"""Takes a document's table of contents and its revision history out of its lines."""

import re
from collections.abc import Sequence

from taskwalk.plan.readers.documents.lines import Line, label_of
from taskwalk.plan.readers.documents.marks import case_mark
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role
from taskwalk.plan.readers.prose.literal import is_literal

_TITLES = re.compile(
    r"\W*(?:[\d.]+ )?(?:(?P<contents>(?:table of )?contents|toc|inhalt(?:sverzeichnis)?|sommaire|"
    r"table des matières|índice|sumário|содержание|оглавление|目录)|"
    r"(?:revision|version|document|change) ?(?:history|log|control)|revisions|approvals?|"
    r"sign[ -]?off|änderungshistorie|история изменений|修订记录)\W*",
    re.IGNORECASE,
)
_LEADER = re.compile(r"(?:\. ?){5}\s*\d{1,4}$")
_REVISION = re.compile(r"version|rev(?:ision|\.)?", re.IGNORECASE)
_RUN = (Role.STEPS, Role.EXPECTED)
_OF_A_CASE = re.compile(r"step|expect", re.IGNORECASE)


def without_furniture(lines: Sequence[Line], account: list[str]) -> list[Line]:
    kept: list[Line] = []
    end = 0
    for index, line in enumerate(lines):
        if index < end:
            continue
        apart = line.kind == "heading" or (line.kind == "text" and (line.gap or line.strong))
        title = _TITLES.fullmatch(line.text) if apart and len(line.text) < 40 else None
        if title and (end := _end(lines, index, contents=bool(title["contents"]))) > index + 1:
            account.append(f'{line.place}: passed over "{line.text}"')
        elif line.rows and _lists_revisions(line):
            account.append(f"{line.place}: passed over a table of revisions")
        elif line.text[-1:].isdigit() and _LEADER.search(line.text[-30:]):
            if not (index and _LEADER.search(lines[index - 1].text[-30:])):
                account.append(f"{line.place}: passed over a list of contents")
        else:
            kept.append(line)
    return kept


def _lists_revisions(table: Line) -> bool:
    names = [cell.strip() for cell in table.rows[0].cells]
    dated = any("date" in name.casefold() for name in names)
    return dated and bool(_REVISION.fullmatch(names[0])) and not any(map(_OF_A_CASE.search, names))


def _end(lines: Sequence[Line], start: int, *, contents: bool) -> int:
    """Where the section ends; at once, if it may be a case about approvals or contents."""
    seen = set()
    for index in range(start + 1, len(lines)):
        line = lines[index]
        label = label_of(line)
        if line.rows:
            steps = any(_OF_A_CASE.search(cell) for row in line.rows[:9] for cell in row.cells[:9])
            return index if steps or index > start + 1 else index + 1
        changes = index > start + 1 and line.gap and line.kind == "text" and not line.depth
        mark = case_mark(line.text)
        again = (mark.id if mark else line.text) in seen
        if line.kind == "heading" or changes or again:
            return index
        if (label and label.role and (line.kind != "item" or label.role in _RUN)) or not contents:
            return start
        if wording.is_command(line.text) or is_literal(line.text):
            return start
        seen.add(mark.id if mark else line.text)
    return start
