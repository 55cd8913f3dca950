"""Signs that some lines are a whole case, where no id, title label or Steps label says so."""

from collections.abc import Sequence
from itertools import pairwise

from taskwalk.plan.readers.documents.lines import Label, Line
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role


def does_and_expects(paragraph: str) -> bool:
    first, *rest = paragraph.split(". ")
    return wording.is_action(first) and any(map(wording.is_claim, rest[-1:]))


def title_items(lines: Sequence[Line], labels: Sequence[Label | None]) -> set[int]:
    """The items of a numbered list, if every one is the title of the case that is nested in it."""
    starts = [i for i, line in enumerate(lines) if line.number is not None and not line.depth]
    for start, end in pairwise([*starts, len(lines)]):
        line, after = lines[start], lines[min(start + 1, len(lines) - 1)]
        if (
            after.kind != "item"
            or not after.depth
            or labels[start]
            or wording.is_command(line.text)
        ):
            return set()
        expects = any(label and label.role is Role.EXPECTED for label in labels[start:end])
        if not (
            wording.opens_page(after.text)
            or (line.strong and expects and wording.is_action(after.text))
        ):
            return set()
    return set(starts) if len(starts) > 1 else set()
