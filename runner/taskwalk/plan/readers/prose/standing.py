"""Tells from what a case says of itself that it is not to run, or can't."""

import re
from dataclasses import replace

from taskwalk.plan.declared import at
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import field_meaning, is_named

_RUN_FLAGS = ("execute", "execute flag", "execution flag", "run flag", "run mode", "to be executed")
_RETIRED = ("obsolete", "deprecated", "retired")
_SHEET_ERROR = re.compile(r"#(?:NAME\?|(?:REF|VALUE|DIV/0|NULL|NUM|SPILL|ERROR)!|N/A)")
_BORROWS = re.compile(
    r"(?:repeat|follow|perform|execute|same as) (?:\w+ ){0,2}steps?\b.{0,20}? "
    r"(?:of|from|in) (?:test(?: case)? |case )?[A-Za-z]{0,10}[_ #-]?\d",
    re.IGNORECASE,
)


def mind_standing(case: Case) -> None:
    if reason := next(filter(None, map(_reason_to_skip, case.metadata.items())), ""):
        case.declared = replace(case.declared, values={"skip": reason, **case.declared.values})
    if case.steps and all(wording.is_unwritten(step.action) for step in case.steps):
        case.steps = []
    for step in case.steps:
        if step.action[:1] == "#" or step.expected[:1] == "#":
            _refuse_errors(case, [step.action, step.expected], step.place)
        if _BORROWS.match(step.action):
            message = (
                f'"{wording.excerpt(step.action)}" names another case\'s steps, which a model is '
                "not shown. Write them out, or make them a phrase."
            )
            case.warnings.append(at(step.place, message))
    if case.data:
        _refuse_errors(case, list(case.data.values()), case.place)


def _reason_to_skip(fact: tuple[str, str]) -> str:
    name, text = fact
    if text.lower() in _RETIRED and field_meaning(name) == "status":
        return f'Its "{name}" is {text}.'
    if text.lower() in ("n", "no", "false") and is_named(name.partition("(")[0], *_RUN_FLAGS):
        return f'Its "{name}" is {text}.'
    return ""


def _refuse_errors(case: Case, texts: list[str], place: str) -> None:
    """Excel takes a cell that starts with "-", "+" or "=" for a formula, and saves its error."""
    if not case.problem and (error := next(filter(_SHEET_ERROR.fullmatch, texts), None)):
        message = (
            f"{error} is a spreadsheet's error, in place of the text. Type the text again, with "
            "a ' before a leading - or =."
        )
        case.problem = at(place, message)
