"""A table's columns by their job, and how `check` tells of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from taskwalk.plan.readers.prose.labels import Role, role_of
from taskwalk.plan.readers.prose.tagging import TAGGING
from taskwalk.plan.readers.tables.columns import Column, Row

NAMED_VALUE = "value of its name"
"""The meaning of a column such as "Username", which the steps mention."""
Named = tuple[int, str, str, bool]
"""A column's index, name and meaning, and whether the setting gives that."""
_OF_A_STEP = (Role.STEPS, Role.EXPECTED, Role.DATA, Role.NUMBER, Role.OPTIONAL)
_TOLD = {
    Role.ID: "id",
    Role.TITLE: "title",
    Role.OBJECTIVE: "objective",
    Role.PRECONDITION: "precondition",
    Role.NUMBER: "step number",
    Role.STEPS: "steps",
    Role.EXPECTED: "expected result",
    Role.DATA: "test data",
    Role.OPTIONAL: "optional",
    Role.DELIVERABLES: "deliverables",
    Role.TAGS: "tags",
    Role.ACTUAL: "an earlier run's result, not checked",
}
NOT_RUN = "notes, not run"
_UNUSED = (_TOLD[Role.ACTUAL], NOT_RUN, "ignored")
_NAMES_TOLD = 8


@dataclass(frozen=True)
class Lane:
    """Columns that give steps together. "Step 1, Expected 1, Step 2, Expected 2" are two lanes."""

    steps: list[Column]
    expected: list[Column]
    data: list[Column]


@dataclass(frozen=True, eq=False)
class Layout:
    columns: Sequence[Column]

    def of(self, role: Role) -> list[Column]:
        return [column for column in self.columns if column.role is role]

    def meaning(self, meaning: str) -> list[Column]:
        return [column for column in self.columns if column.meaning == meaning]

    @cached_property
    def id(self) -> Column | None:
        return next(iter(self.of(Role.ID)), None)

    @cached_property
    def title(self) -> Column | None:
        return next(iter(self.of(Role.TITLE)), None)

    @cached_property
    def number(self) -> Column | None:
        return next(iter(self.of(Role.NUMBER)), None)

    @cached_property
    def kind(self) -> Column | None:
        return next(iter(self.meaning("issue type")), None)

    @cached_property
    def steps(self) -> list[Column]:
        return self.of(Role.STEPS)

    @cached_property
    def expected(self) -> list[Column]:
        return self.of(Role.EXPECTED)

    @cached_property
    def step_names(self) -> list[Column]:
        return self.meaning("step name")

    @cached_property
    def optional(self) -> list[Column]:
        return self.of(Role.OPTIONAL)

    @cached_property
    def values(self) -> list[Column]:
        return self.meaning(NAMED_VALUE)

    @cached_property
    def about(self) -> list[Column]:
        """The columns that speak of the case as a whole, besides its id and title."""
        apart = (*_OF_A_STEP, Role.ID, Role.TITLE, Role.ACTUAL)
        unread = ("ignore", NAMED_VALUE)
        return [c for c in self.columns if c.role not in apart and c.meaning not in unread]

    @cached_property
    def lanes(self) -> list[Lane]:
        steps, expected, data = self.steps, self.expected, self.of(Role.DATA)
        stems = {column.name.rstrip("0123456789()#_ ").casefold() for column in steps}
        numbered = len(steps) > 1 and steps[0].name[-1].isdigit()
        ends = [*(column.index for column in steps[1:]), self.columns[-1].index + 1]
        spans = [range(column.index, end) for column, end in zip(steps, ends, strict=False)]
        taking_turns = all(any(column.index in span for column in expected) for span in spans)
        if len(steps) < 2 or len(stems) > 1 or not (numbered or taking_turns):
            return [Lane(steps, expected, data)]
        # What stands before the first step is the whole case's.
        early = range(steps[0].index)
        lanes = [
            Lane([column], _within(expected, span), _within(data, span))
            for column, span in zip(steps, spans, strict=True)
        ]
        return [Lane([], [], _within(data, early)), *lanes, Lane([], _within(expected, early), [])]

    def calls_shared_steps(self, row: Row) -> bool:
        """Azure DevOps gives such a step the id and the title of what it calls."""
        if not self.kind or not self.number or not row.cell(self.number.index):
            return False
        return row.cell(self.kind.index).lower() == "shared steps"

    @cached_property
    def told(self) -> str:
        jobs = ((" ".join(column.name.split()), job_of(column.meaning)) for column in self.columns)
        return "\n".join(["the header.", *told_jobs(jobs)])


@lru_cache(maxsize=32)
def layout_of(header: object, columns: tuple[Named, ...]) -> Layout:
    """Tables with the same header and columns share one, with all that it has worked out."""
    return Layout([Column(i, name, role_of(job), job, is_set) for i, name, job, is_set in columns])


def told_jobs(jobs: Iterable[tuple[str, str]]) -> Iterator[str]:
    """A line for each job, with the names that have it."""
    by_job: dict[str, list[str]] = {}
    for name, job in jobs:
        by_job.setdefault(job, []).append(f'"{name}"')
    for job, names in sorted(by_job.items(), key=lambda pair: pair[0] in _UNUSED):
        more = f" and {len(names) - _NAMES_TOLD} more" if len(names) > _NAMES_TOLD else ""
        yield f"{', '.join(names[:_NAMES_TOLD])}{more} → {job}"


def _within(columns: Sequence[Column], span: range) -> list[Column]:
    return [column for column in columns if column.index in span]


def job_of(meaning: str) -> str:
    role = role_of(meaning)
    if role is Role.MORE_STEPS or meaning in ("skip", "step name"):
        return meaning
    others = {NAMED_VALUE: "test data", "ignore": "ignored"} | dict.fromkeys(TAGGING, "tags")
    return (role and _TOLD.get(role)) or others.get(meaning, NOT_RUN)
