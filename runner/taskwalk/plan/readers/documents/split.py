"""Decides which of a document's lines make up each case."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from taskwalk.plan.readers.case import check_case_count
from taskwalk.plan.readers.documents.chunks import NO_HEADING, Chunk
from taskwalk.plan.readers.documents.lines import Line, label_of, opens_steps
from taskwalk.plan.readers.documents.marks import family, same_id
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role

_NAMED = ("mark", "id", "title")
_PART = re.compile(
    r"\W*(?:[\d.]+ )?(?:(?:part|phase|stage|teil|partie|parte|часть) \w+\b.*|arrange|act|"
    r"prepar\w+|background|before(?: each| all)?|after(?:wards| each| all)?|finally)",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Span:
    """One case, as the chunks that name it and the one where its steps end."""

    lead: list[Chunk]
    last: Chunk
    expects: bool = False
    end: int = 0

    @property
    def start(self) -> int:
        return self.lead[0].start

    @property
    def named(self) -> bool:
        return any(chunk.kind in _NAMED for chunk in self.lead)


def may_split(chunks: Sequence[Chunk]) -> bool:
    """A file for each case mostly has a title and a list, and is spared the search for more."""
    return chunks[-1].start > 0 or chunks[-1].opener


class Splitter:
    def __init__(self, lines: Sequence[Line], chunks: list[Chunk]) -> None:
        self.lines = lines
        self.chunks = chunks
        self.headings = Counter(line.text.casefold() for line in lines if line.kind == "heading")
        self._count_bodies()
        self.suite_levels = {
            chunk.parent.level
            for chunk in self.chunks
            if chunk.kind in _NAMED and chunk.parent and chunk.parent.bodies > 1
        }
        sure = [chunk for chunk in self.chunks if _is_sure(chunk)]
        self.sure = len(sure)
        self.sure_levels = {chunk.level for chunk in sure}
        self.unnamed_levels = Counter(
            chunk.level
            for chunk in self.chunks
            if chunk.kind in ("heading", "loose") and (chunk.opener or _is_likely(chunk))
        )
        self.opening_levels = Counter(chunk.level for chunk in self.chunks if _stands_alone(chunk))

    def spans(self) -> list[Span]:
        spans: list[Span] = []
        waiting: list[Chunk] = []
        idle: list[Chunk] = []
        for chunk in self.chunks:
            if not self._is_body(chunk):
                waiting.append(chunk)
                continue
            lead = self._lead(waiting, chunk)
            if spans and self._goes_on(spans[-1], lead):
                spans[-1].last = chunk
                spans[-1].expects |= chunk.labels_result
            else:
                idle += [each for each in waiting if each.start < lead[0].start]
                spans.append(Span(lead, chunk, chunk.labels_result))
                check_case_count(len(spans))
            waiting = []
        spans += self._stepless([*idle, *waiting], spans)
        check_case_count(len(spans))
        spans.sort(key=lambda span: span.start)
        ends = [*(span.start for span in spans[1:]), len(self.lines)]
        loose = {chunk.start for chunk in idle if chunk.kind == "loose"}
        for span, end in zip(spans, ends, strict=False):
            span.end = self._end(span, end, loose)
        return spans

    def is_generic(self, chunk: Chunk) -> bool:
        """Whether it is a heading such as "Details", which every case may have."""
        return chunk.kind == "heading" and self.headings[self._text(chunk).casefold()] > 1

    def _text(self, chunk: Chunk) -> str:
        return self.lines[chunk.start].text

    def _count_bodies(self) -> None:
        above: list[Chunk] = []
        for chunk in self.chunks:
            while above and above[-1].level >= chunk.level:
                above.pop()
            chunk.parent = above[-1] if above else None
            if chunk.level != NO_HEADING:
                above.append(chunk)
            if not chunk.listed or (chunk.first_number or 1) > 1:
                continue
            hinted = chunk.kind in ("loose", "again") and chunk.parent and chunk.parent.mark
            weak = hinted or (not _is_sure(chunk) and not _is_likely(chunk))
            if not weak and not _PART.fullmatch(self._text(chunk)):
                for each in above:
                    each.bodies += 1

    def _is_body(self, chunk: Chunk) -> bool:
        if _is_sure(chunk):
            return True
        if chunk.kind in _NAMED or (chunk.parent and chunk.parent.mark and not chunk.parent.bodies):
            return chunk.labels_result
        if self.sure < 2 and _is_likely(chunk):
            return chunk.listed or not self.sure
        if chunk.bodies > _is_likely(chunk) or _PART.fullmatch(self._text(chunk)):
            return False
        if not self.sure and _stands_alone(chunk) and self.opening_levels[chunk.level] > 1:
            return True
        alike = self.unnamed_levels[chunk.level] > 1 and chunk.kind == "heading"
        among = chunk.level in self.sure_levels and chunk.kind != "top"
        if chunk.labels_result:
            return (chunk.listed or chunk.prose) and (alike or (among and chunk.listed))
        return alike and chunk.first_number == 1 and wording.reads_like_a_step(chunk.last_listed)

    def _lead(self, waiting: Sequence[Chunk], body: Chunk) -> list[Chunk]:
        """The chunks that open the case whose steps are in `body`, and `body` itself."""
        lead = [body]
        for before in reversed(waiting):
            if not self._introduces(before, lead):
                break
            lead.insert(0, before)
        first = lead[0]
        owner = first.parent
        titled = any(chunk.kind == "title" for chunk in lead)
        while owner and not first.mark and owner.bodies <= 1 and waiting:
            if owner.start < waiting[0].start:
                break
            if owner.mark or (first is lead[0] and self.is_generic(first) and not titled):
                return [*(each for each in waiting if each.start >= owner.start), body]
            first, owner = owner, owner.parent
        return lead

    def _introduces(self, before: Chunk, lead: Sequence[Chunk]) -> bool:
        kinds = {chunk.kind for chunk in lead}
        if before.kind == "top" or before.bodies > 1 or "mark" in kinds:
            return False
        headed = any(chunk.kind == "heading" and not self.is_generic(chunk) for chunk in lead)
        if before.kind in _NAMED:
            deeper = lead[0].level > before.level or not headed
            return before.kind not in kinds and deeper and not before.listed
        if kinds & {"heading", "loose"}:
            # A sentence below a heading describes the case, and is not its title.
            return kinds == {"loose"} and before.kind == "heading"
        if before.kind == "loose":
            return "title" not in kinds and not self._text(before).endswith(":")
        suite = "title" in kinds and before.level in self.suite_levels and before.bodies
        return before.kind == "heading" and not suite

    def _goes_on(self, span: Span, lead: Sequence[Chunk]) -> bool:
        """Whether these steps are more of the case before."""
        first, body = lead[0], lead[-1]
        if any(chunk.kind in _NAMED for chunk in lead):
            return False
        counts_on = body.first_number and body.first_number - 1 == span.last.last_number
        if counts_on or _PART.fullmatch(self._text(first)):
            return True
        if not body.listed:
            return not (body.prose and span.expects)
        if body.roles & {Role.OBJECTIVE, Role.PRECONDITION}:
            return False
        if first.kind == "heading" and self._text(first)[:1].isdigit() and not body.opener:
            return body.first_number is None and not span.named and not _stands_alone(body)
        if first.level == NO_HEADING:
            return span.named or (span.lead[0].kind == "heading" and span.lead[0].bodies < 2)
        return span.named and first.level > span.lead[0].level

    def _stepless(self, idle: Sequence[Chunk], spans: Sequence[Span]) -> Iterator[Span]:
        """Cases that have an id like the others', and no steps. A list of contents has too."""
        if all(chunk.kind == "top" for chunk in idle):
            return
        ids = [id for span in spans for chunk in span.lead if (id := self._id(chunk))]
        written, families = set(map(same_id, ids)), set(map(family, ids))
        titled = any(span.lead[0].kind == "title" for span in spans)
        above = dict(zip(self.chunks[1:], self.chunks, strict=False))
        span: Span | None = None
        for chunk in idle:
            id = self._id(chunk)
            kinds = [each.kind for each in span.lead] if span else []
            follows = span is not None and above.get(chunk) is span.lead[-1]
            if span and follows and chunk.kind in ("id", "title") and chunk.kind not in kinds:
                span.lead.append(chunk)
                continue
            span = None
            alike = family(id) in families or bool(chunk.mark and chunk.mark.sure and not ids)
            if (id and alike and same_id(id) not in written and not chunk.bodies) or (
                chunk.kind == "title" and chunk.roles and titled and chunk.start > spans[0].start
            ):
                yield (span := Span([chunk], chunk))

    def _id(self, chunk: Chunk) -> str:
        if chunk.kind == "id" and (label := label_of(self.lines[chunk.start])):
            return label.value
        return chunk.mark.id if chunk.mark else ""

    def _end(self, span: Span, limit: int, loose: set[int]) -> int:
        """Where something starts that is no part of the case, such as a suite or an appendix."""
        level = span.lead[0].level
        lines = self.lines
        flat = 0
        for index in range(span.start + 1, limit):
            line = lines[index]
            if index in loose and index > span.last.start and index > span.last.end:
                return index
            if line.kind != "heading" or line.depth > level:
                continue
            label = label_of(line)
            role = label.role if label else None
            if opens_steps(label):
                flat = line.depth
            if index <= span.last.start or (flat and line.depth >= flat and role):
                continue
            if role in (Role.EXPECTED, Role.STEPS) and (line.depth == level or not span.expects):
                continue
            alone = self.headings[line.text.casefold()] == 1
            after_steps = index > span.last.end or line.depth < level < NO_HEADING
            if not role and (alone or line.depth < level < NO_HEADING):
                return index
            if role and after_steps and role is not Role.ACTUAL and (alone or index + 1 == limit):
                return index
            if role is Role.PRECONDITION and after_steps and line.depth < level < NO_HEADING:
                return index
        return limit


def _is_sure(chunk: Chunk) -> bool:
    return chunk.listed and (chunk.opener or chunk.kind in _NAMED)


def _stands_alone(chunk: Chunk) -> bool:
    several = chunk.end > chunk.start + 1
    return chunk.opens_page and several and chunk.kind in ("heading", "loose")


def _is_likely(chunk: Chunk) -> bool:
    """Whether it does something and then expects something, as a whole case does."""
    if chunk.labels_result:
        return chunk.listed or chunk.prose
    last = chunk.last_listed
    return chunk.first_number == 1 and (wording.is_check(last) or wording.is_claim(last))
