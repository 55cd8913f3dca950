"""What a heading, a label, a column or a key stands for. All formats share these names."""

import re
from enum import Enum, auto
from functools import lru_cache


class Role(Enum):
    ID = auto()
    TITLE = auto()
    OBJECTIVE = auto()
    PRECONDITION = auto()
    DATA = auto()
    NUMBER = auto()
    STEPS = auto()
    MORE_STEPS = auto()
    """Steps around the main ones, such as a clean-up."""
    EXPECTED = auto()
    OPTIONAL = auto()
    DELIVERABLES = auto()
    TAGS = auto()
    NOTE = auto()
    """Remarks, which may stand anywhere."""
    DETAIL = auto()
    """Facts about the case, such as its author."""
    ACTUAL = auto()
    """What an earlier run saw. Never an expectation."""


_NAMES = {
    Role.ID: "id, key, case id, tc, tc id, case no, case number, tc no, issue id, issue key",
    Role.TITLE: "title, name, case, case name, case title, scenario, scenario name, test, phrase, "
    "wording, task, task name",
    Role.OBJECTIVE: "objective, description, case description, goal, purpose, summary, overview",
    Role.PRECONDITION: "precondition, prerequisite, prereq, given",
    Role.DATA: "data, input, input data, step data, value",
    Role.NUMBER: "number, no, nr, num, step number, step no, step nr, step num, step id, "
    "step position, s no, sr no, sl no, order, index",
    Role.STEPS: "step, action, step description, step action, step detail, instruction, procedure, "
    "steps to reproduce, steps to execute, steps to perform, execution step, case step, when",
    Role.MORE_STEPS: "setup, setup step, setup instruction, teardown, teardown step, "
    "teardown instruction, cleanup, cleanup step, postcondition",
    Role.EXPECTED: "expected, expected result, expect, expectation, result, step result, outcome, "
    "output, verification, verification step, validation, assertion, check, verify, assert, "
    "acceptance criteria, pass criteria, success criteria, exp result, then",
    Role.OPTIONAL: "optional",
    Role.DELIVERABLES: "deliverable",
    Role.TAGS: "tag, label",
    Role.NOTE: "note, comment, remark, reference, see also, out of scope, known issue, attachment",
    Role.DETAIL: "priority, severity, author, owner, tester, assignee, created, created by, "
    "created on, updated, date, version, module, component, feature, suite, section, folder, "
    "category, type, environment, browser, requirement, ticket, link, status, pass fail, verdict, "
    "execution status, executed by, estimate, duration, screenshot, step name, defect, bug id",
    Role.ACTUAL: "actual, actual result, observed, observed result, last result",
}
_NOT_A_RESULT = re.compile("duration|time|effort|date|fail")


@lru_cache(maxsize=4096)
def _squeezed(name: str) -> str:
    """Without case, spacing, punctuation, a leading "test" and a plural's s."""
    letters = re.sub(r"[\W_]+", "", name.casefold().replace("#", "no"))
    return (letters.removeprefix("test") or letters).removesuffix("s")


_ROLES = {_squeezed(name): role for role, names in _NAMES.items() for name in names.split(", ")}
_EXPECTED = re.compile(
    r"(?:steps?)?expected(?:(?:final|test)?(?:result|outcome|output|behaviou?r|state|response))s?\d*"
)


@lru_cache(maxsize=4096)
def label_role(name: str) -> Role | None:
    """The role of a heading or a label. Strict, since a sentence may begin with the same words."""
    key = _squeezed(name)
    return Role.EXPECTED if _EXPECTED.fullmatch(key) else _ROLES.get(key)


@lru_cache(maxsize=4096)
def field_role(name: str) -> Role | None:
    """The role of a column or a key, which is a name however it is spelt."""
    from rapidfuzz import fuzz

    if len(name) > 60 or len(name.split()) > 5 or '"' in name:
        return None
    if role := label_role(name) or label_role(re.sub(r"\(.*\)", "", name)):
        return role
    key = _squeezed(name)
    if key.startswith("actual"):
        return Role.ACTUAL
    if "expect" in key.replace("unexpect", "") or fuzz.ratio(key, "expectedresult") >= 85:
        return Role.DETAIL if _NOT_A_RESULT.search(key) else Role.EXPECTED
    return None


def is_named(name: str, *names: str) -> bool:
    return _squeezed(name) in map(_squeezed, names)
