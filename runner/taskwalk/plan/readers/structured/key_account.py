"""Tells, for `check`, which key of a JSON or YAML file became what."""

from collections.abc import Iterable

from taskwalk.plan.declared import Value
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose.labels import Role, field_meaning, field_role
from taskwalk.plan.readers.structured.exports import case_keys, step_keys
from taskwalk.plan.readers.structured.record_steps import is_verdict, is_where
from taskwalk.plan.readers.structured.records import is_setting
from taskwalk.plan.readers.tables.layout import NOT_RUN, job_of, told_jobs
from taskwalk.plan.tree import as_list

_MOST_SHAPES = 200
"""Objects with the same keys are looked at once, and only so many kinds of them."""


class KeyAccount:
    def __init__(self) -> None:
        self._seen: set[tuple[str, ...]] = set()
        self._of_cases: dict[tuple[str, str], None] = {}
        self._of_steps: dict[tuple[str, str], None] = {}
        self._step_lists: dict[tuple[str, ...], list[str]] = {}
        self._unpaired: list[str] = []

    def add_cases(self, items: Iterable[Value]) -> None:
        for item in (item for item in items if isinstance(item, dict)):
            if self._is_new("case", item):
                for typed, key, value in case_keys(item):
                    job = "a setting" if is_setting(key) else _job(key, value)
                    self._of_cases[str(typed), job] = None
                    if field_role(key) in (Role.STEPS, Role.MORE_STEPS):
                        self._step_lists.setdefault(tuple(item), []).append(typed)
                        self.add_steps(as_list(value))
            for key in self._step_lists.get(tuple(item), ()):
                self.add_steps(as_list(item.get(key, "")))

    def add_steps(self, items: Iterable[Value]) -> None:
        for item in items:
            if isinstance(item, dict) and self._is_new("step", item):
                self._add_step(step_keys(item))

    def _add_step(self, keys: list[tuple[str, str, Value]]) -> None:
        roles = {field_role(key) for _, key, value in keys if value}
        acts = next((r for r in (Role.STEPS, Role.OBJECTIVE, Role.TITLE) if r in roles), None)
        for typed, key, value in keys:
            role = field_role(key)
            if role is None and (" " in key or key.isdigit()):
                continue  # the start of a sentence, or a step's number
            if not key:
                job = NOT_RUN
            elif role is Role.STEPS and isinstance(value, str) and value.isdigit():
                job = "step number"
            elif role is None or role is acts or is_where(key):
                job = "action"
            elif role in (Role.ID, Role.TITLE, Role.OBJECTIVE, Role.DETAIL):
                job = NOT_RUN
            else:
                job = _job(key, value)
            self._of_steps[str(typed), job] = None

    def mind_results(self, case: Case) -> None:
        """As many results as steps, and all on the last, may have been meant one for each."""
        count = len(case.steps)
        alike = count > 1 and case.steps[-1].expected.count("\n") + 1 == count
        if alike and not any(step.expected for step in case.steps[:-1]):
            self._unpaired.append(case.place)

    def remarks(self) -> list[str]:
        parts = (("a case", self._of_cases), ("a step", self._of_steps))
        remarks = [
            "\n".join([f"the keys of {of}.", *told_jobs(jobs)]) for of, jobs in parts if jobs
        ]
        if places := self._unpaired:
            more = f" and {len(places) - 1:,} more" if len(places) > 1 else ""
            remarks.append(
                f"{places[0] or 'the case'}{more}: all the results follow the last step. Number "
                "both lists alike to give each step its own."
            )
        return remarks

    def _is_new(self, kind: str, fields: dict[str, Value]) -> bool:
        shape = (kind, *fields)
        if shape in self._seen or len(self._seen) > _MOST_SHAPES:
            return False
        self._seen.add(shape)
        return True


def _job(key: str, value: Value) -> str:
    return job_of("actual result" if is_verdict(key, value) else field_meaning(key))
