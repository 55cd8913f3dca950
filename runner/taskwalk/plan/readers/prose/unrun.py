"""The last look at a case: warns of each action or check that was filed where nothing runs it."""

import re
from collections.abc import Iterator

from taskwalk.plan.declared import at
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.literal import is_literal, is_literal_check, may_be_literal

_FULL_STOP = re.compile(r"(?<=[.!?]) +")


def unrun_warnings(case: Case) -> list[str]:
    warnings: list[str] = []
    for where, text in _filed(case):
        if not may_be_literal(text):
            continue
        # "Take a screenshot of the bill" is what deliverables are for.
        matters = is_literal_check if where == "the deliverables" else is_literal
        found = next(filter(matters, _sentences(text)), None)
        if found is None or _is_run(case, found) or (where == "the title" and _checks(case)):
            continue
        quoted = f'"{wording.excerpt(found)}"'
        if not any(quoted in warning for warning in case.warnings):
            message = (
                f"{quoted} reads like a step or an expected result, but is in {where}, so it is "
                "not run or checked. Move it among the steps if it should be."
            )
            warnings.append(at(case.place, message))
    return warnings


def _filed(case: Case) -> Iterator[tuple[str, str]]:
    yield "the title", case.title
    yield from (("the objective", text) for text in case.objective)
    yield from (("the deliverables", text) for text in case.deliverables)
    yield "the test data", case.data.get("Test data", "")
    yield from ((f'"{name}"', text) for name, text in case.metadata.items())


def _sentences(text: str) -> Iterator[str]:
    for line in wording.split_lines(text):
        start = 0
        for stop in _FULL_STOP.finditer(wording.outside_quotes(line)):
            yield line[start : stop.start()]
            start = stop.end()
        yield wording.split_marker(line[start:])[0]


def _is_run(case: Case, sentence: str) -> bool:
    words = sentence.rstrip(".").casefold()
    return any(words in f"{step.action}\n{step.expected}".casefold() for step in case.steps)


def _checks(case: Case) -> bool:
    """A title may well sum up what its case checks."""
    return any(
        step.expected or wording.is_check(step.action) or is_literal_check(step.action)
        for step in case.steps
    )
