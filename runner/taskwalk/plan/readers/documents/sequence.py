"""Builds a case's steps from lines, and gives each expected result to the step it belongs to."""

import re
from dataclasses import replace

from taskwalk.plan.model import Step
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.documents.lines import Line
from taskwalk.plan.readers.documents.pairing import pair_results
from taskwalk.plan.readers.documents.sections import Section
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.inline_results import ACTUAL, action_and_result, cut
from taskwalk.plan.readers.prose.labels import Role

_LEAD_IN = re.compile(
    r"(?:please )?(?:do|follow|perform|carry out|run) (?:the following|these|this)"
    r"(?: steps)?(?: in order)?[:.]?",
    re.IGNORECASE,
)


class Sequencer:
    def __init__(self, case: Case) -> None:
        self.case = case
        self.latest: Line | None = None
        """The latest step that is no sub-step."""
        self.promised: list[Line] = []
        """Expected results that stand above the steps, and belong to the last of them."""
        self.prose: list[Line] = []
        """Paragraphs that are an objective if steps follow, and the one step if none do."""
        self.numbered: list[tuple[int, int]] = []
        """Each main step's number in the document, and its index in the case."""
        self.results: list[Line] = []
        """The expected results since the latest step, which may name earlier steps."""

    def finish(self) -> None:
        self.settle_prose(as_step=bool(self.latest) or not self.case.steps)
        for line in self.promised:
            self.case.expect(line.text, line.place, self.case.last_main_step())
        pair_results(self.case, self.numbered, self.promised or self.results)

    def promise(self, line: Line) -> None:
        self.promised.append(line._replace(text=cut(ACTUAL, line.text)[0]))

    def expect(self, line: Line, inner: Section | None, outer: Section | None) -> None:
        if ":" in line.text or "：" in line.text:
            line = line.saying(cut(ACTUAL, line.text)[0])
        nested = bool(inner and self.latest and inner.opener.depth > self.latest.depth)
        self.settle_prose(as_step=True)
        main = self.case.last_main_step()
        if inner and inner.step is None:
            # After a clean-up step a label is that step's own, unless the case still lacks one.
            answered = main >= 0 and self.case.steps[main].expected
            inner.step = -1 if nested or answered or (outer and outer.cleans_up) else main
        if not nested:
            self.results.append(line)
        index = inner.step if inner and inner.step is not None else main
        self.case.expect(line.text, line.place, index)

    def place(self, line: Line, inner: Section | None, outer: Section | None) -> None:
        """A line among the steps is a step, the rest of one, or what one should lead to."""
        if line.kind == "text" and _LEAD_IN.fullmatch(line.text):
            return
        step, text = self.latest, line.text
        nested = step is not None and line.depth > step.depth
        remark = line.kind == "text" and step is not None and step.kind != "text"
        if (
            step is None
            or not (nested or remark)
            or wording.is_action(text)
            or wording.is_check(text)
        ):
            self.add(line, inner, outer)
        elif nested and step.text.endswith(":"):
            first = self.case.steps[-1].action.endswith(":")
            self.case.extend_action(text if first else f"and {text}")
        elif nested and line.kind == "text" and wording.continues(step.text, text):
            self._wrapped(text)
        elif (nested and line.kind == "item" and line.number is None) or (
            remark and wording.is_claim(text)
        ):
            self.case.expect(text, line.place)
        else:
            self.add(line, inner, outer)

    def _wrapped(self, text: str) -> None:
        last = self.case.steps[-1]
        if last.expected:
            self.case.steps[-1] = replace(last, expected=f"{last.expected} {text}")
        else:
            self.case.extend_action(text)

    def add(self, line: Line, inner: Section | None, outer: Section | None) -> None:
        self.settle_prose(as_step=bool(self.latest))
        # A sub-step leaves its parent as the step that later lines are measured against.
        if not (self.latest and self.latest.kind == "item" and line.depth > self.latest.depth):
            self.latest = line
        index, section = len(self.case.steps), inner or outer
        self._add_sentence(line.text, line.place)
        if (inner and inner.cleans_up) or (outer and outer.cleans_up):
            self.case.clean_up.add(index)
            return
        self.results.clear()
        is_setup = section is not None and section.role is Role.MORE_STEPS
        if self.latest is line and line.number is not None and not is_setup:
            self.numbered.append((line.number, index))

    def _add_sentence(self, text: str, place: str) -> None:
        action, expected = action_and_result(text)
        if action:
            self.case.add_step(Step(action, "", place))
        if expected:
            self.case.expect(expected, place)

    def settle_prose(self, *, as_step: bool) -> None:
        if not self.prose:
            return
        prose, self.prose = self.prose, []
        if len(prose) == 1 and not self.case.steps and wording.is_unwritten(prose[0].text):
            self.case.note("Notes", prose[0].text)
        elif as_step or any(wording.is_command(line.text) for line in prose):
            self.latest = prose[0]
            self._add_sentence(" ".join(line.text for line in prose), prose[0].place)
        else:
            self.case.objective += [
                each.text for each in prose if not _LEAD_IN.fullmatch(each.text)
            ]
