"""What a heading, a label, a column or a key stands for. All formats share these names."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache

from taskwalk.plan.readers.prose.translations import TRANSLATIONS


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

    __hash__ = object.__hash__  # Enum's own is written in Python, and roles are in many sets.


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
    "execution status, executed by, tested by, reviewed by, approved by, "
    "estimate, duration, screenshot, step name, defect, bug id, "
    "project",
    Role.ACTUAL: "actual, actual result, observed, observed result, last result, "
    "observed behavior, observed behaviour, observed outcome, current behavior, current behaviour, "
    "obtained result, result obtained",
}
# Names of columns and keys, by the label that they stand for. In prose they would be too loose.
_FIELDS = {
    "id": "v2 id, work item id, identifier, external id, unique id, ref no, case key, case code",
    "case id": "tc number, tc name id, case ref, script id, script no",
    "title": "tc name, tc title, case summary, scenario title, script name, headline, "
    "business process, use case, user journey",
    "description": "desc, scenario description, tc description, case details, case objective",
    "precondition": "precond, initial condition, initial state, entry criteria, assumption",
    "data": "parameter, param, steps data, input value, steps additional info, sample data",
    "number": "sn, serial no, serial number, seq, sequence, row",
    "step": "steps actions, steps step, steps separated, script, repro steps, how to test, "
    "gherkin, gherkin definition, script plain text, script bdd, unstructured definition, "
    "design step, description design steps, user action, manual test steps, what to do, do",
    "expected result": "steps result, er, exp, desired result, desired outcome, "
    "anticipated result, system response, checkpoint, what should happen, what to expect, "
    "what you should see, should see, see",
    "actual result": "ar, run result, execution result, what happened, "
    "what actually happened, current result, received result",
    "tag": "keyword",
    "note": "ref, steps references, evidence, observation",
    "suite": "suite name, set, plan",
    "section": "section hierarchy, area, area path, repository path, repository folder, subject",
    "module": "module name, sub module",
    "priority": "prio, importance",
    "status": "state, pass, passed, fail, failed, p f, pass or fail, steps status",
    "issue type": "work item type",
    "requirement": "scenario id, ts id, req id, requirement id, user story, story id, coverage",
    "project": "project name, project key, application, product, release, sprint, build, "
    "template, milestone, section description, section depth, suite id, steps shared step id",
}
_FIELD_ROLES = {"issue type": Role.DETAIL}
# A name that is in no list may still show its meaning in a word. The first that fits counts.
_CLUES = {
    "actual result": "^actual|actual(?:result|outcome|output|behavio|$)|tatsachlich|obtenu|"
    "obtenid|obtid|фактическ|实际|實際",
    "estimate": "expect.*(?:duration|time|effort|(?<!up)date|fail|failure)$",
    "verdict": "asexpect|^(?:me+t|match)e?s?(?:the)?expect|expect.*met$",
    "expected result": "(?<!un)expect|erwartet|attendu|esperad|ожидаем|预期|期望|預期",
    "status": "statu$|passfail|passedfailed",
    "type": "type$",
    "author": "(?:ed|run)(?:by|on|at|date)$|^dateof",
    "precondition": "precondition|prerequisite",
    "postcondition": "postcondition",
    "step": "^(?:detailed|manual|reproduction|scenario|action|procedure)step$|^stepsto|^actionsto",
}
_PARTS = re.compile(r"[/|\n()（）&]|\s[-–]\s|\sand\s")
_UNSPOKEN = re.compile(r"[\W_]+")
_NO_NAME = re.compile(r'["\t;]|,\S')
_JIRA_FIELD = re.compile(r"Custom field \((.+)\)", re.IGNORECASE)
_LONGEST = 80
_MIXED = "expected or actual"


@lru_cache(maxsize=4096)
def _squeezed(name: str) -> str:
    """Without case, accents, spacing, punctuation, a leading "test" and a plural's s."""
    name = name.replace("#", "no").replace("°", "o")
    letters = _UNSPOKEN.sub("", unicodedata.normalize("NFKD", name).casefold())
    is_whole = letters in ("test", "tester", "testers", "tested", "testing")
    return (letters if is_whole else letters.removeprefix("test")).removesuffix("s")


def _by_key(table: dict[str, str]) -> dict[str, str]:
    return {_squeezed(each): name for name, names in table.items() for each in names.split(", ")}


_ROLES = {name: role for role, names in _NAMES.items() for name in names.split(", ")}
_LABELS = _by_key(TRANSLATIONS) | {_squeezed(name): name for name in _ROLES}
_KNOWN = _by_key(_FIELDS) | {_squeezed(name): name for name in _FIELD_ROLES} | _LABELS
_ROLES |= _FIELD_ROLES
_EXPECTED = re.compile(
    r"(?:steps?)?expected(?:(?:final|test)?(?:result|outcome|output|behaviou?r|state|response))s?\d*"
)


@lru_cache(maxsize=4096)
def label_role(name: str) -> Role | None:
    """The role of a heading or a label. Strict, since a sentence may begin with the same words."""
    key = _squeezed(name)
    return Role.EXPECTED if _EXPECTED.fullmatch(key) else _ROLES.get(_LABELS.get(key, ""))


def misspelt_role(name: str) -> Role | None:
    """For the long labels, such as "Excepted result", which no sentence starts with by chance."""
    key = _squeezed(name)
    near = _misspelt(key) if 10 < len(key) < 20 and key[0] in "aep" else ""
    return _ROLES[near] if near in ("expected result", "actual result", "precondition") else None


def field_role(name: str) -> Role | None:
    """The role of a column or a key, which is a name however it is spelt."""
    return _ROLES.get(field_meaning(name))


def role_of(meaning: str) -> Role | None:
    return _ROLES.get(meaning)


@lru_cache(maxsize=4096)
def known_meaning(name: str) -> str:
    """As `field_meaning`, for names that are listed and rightly spelt. It is quick."""
    return _KNOWN.get(_squeezed(name), "") if len(name) <= _LONGEST else ""


@lru_cache(maxsize=4096)
def field_meaning(name: str) -> str:
    """The English label that a column or a key stands for, or nothing."""
    if len(name) > _LONGEST or _NO_NAME.search(name):
        return ""
    if custom := _JIRA_FIELD.fullmatch(name):
        return field_meaning(custom[1])
    if meaning := known_meaning(name) or _of_parts(name):
        return "" if meaning == _MIXED else meaning
    if len(name.split()) > 5:
        return ""
    key = _squeezed(name)
    clues = (meaning for meaning, clue in _CLUES.items() if re.search(clue, key))
    return _misspelt(key) or next(clues, "")


def _of_parts(name: str) -> str:
    """For "Steps (Expected Result)", "Scenario / Title" and names in two languages."""
    parts = [part.strip() for part in _PARTS.split(name) if part.strip()]
    if len(parts) < 2:
        return ""
    meanings = list(map(field_meaning, parts))
    if " - " in name and meanings[0] == "step":
        return meanings[-1]
    if not meanings[0] and ("(" in name or " - " in name or " and " in name):
        return ""
    found = [meaning for meaning in meanings if meaning]
    # Unlike a bare "Result", these say whether it is the expected or the actual one.
    results = {_ROLES[each]: each for each in found if each != "result"}
    if Role.EXPECTED in results and Role.ACTUAL in results:
        return _MIXED
    if plain := results.get(Role.ACTUAL) or results.get(Role.EXPECTED):
        return plain
    if found[:1] == ["result"] and "status" in found:
        return "status"
    if "(" not in name and Role.STEPS in results:
        return results[Role.STEPS]
    return found[0] if found else ""


def _misspelt(key: str) -> str:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    if len(key) < 4 or key[-1].isdigit() or key.startswith("unexpect"):
        return ""
    slips = 1 if len(key) < 10 else 2
    for near, _, _ in process.extract(key, list(_KNOWN), scorer=OSA.distance, score_cutoff=slips):
        # Among short words, another letter makes another word: "Stop" is no "Step".
        if near[0] == key[0] and (min(len(near), len(key)) > 5 or set(near) | {"s"} == {*key, "s"}):
            return _KNOWN[near]
    return ""


@lru_cache(maxsize=4096)
def is_named(name: str, *names: str) -> bool:
    """Whether it is one of these English names, in any of the languages."""
    key = _squeezed(name)
    return _LABELS.get(key) in names or key in map(_squeezed, names)
