"""Reads UFO's plans: a task, the file or program that it is done in, and perhaps its steps."""

import re
from dataclasses import replace

from taskwalk.language.printer import sentence
from taskwalk.plan.declared import Value
from taskwalk.plan.model import Step
from taskwalk.plan.readers.case import Case
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.structured.records import record_case
from taskwalk.plan.tree import is_on, place_of
from taskwalk.ui.actions import CloseApp
from taskwalk.ui.target import quote

_OWN = ("task", "object", "close")
_PROGRAM = re.compile(r"[\w+-]+(?:\.(?:exe|app))?", re.IGNORECASE)


def is_plan(tree: Value) -> bool:
    return isinstance(tree, dict) and all(isinstance(tree.get(key), str) for key in _OWN[:2])


def plan_case(tree: dict[str, Value], reading: Reading) -> Case:
    reading.account.append("Read as a UFO plan.")
    fields = {key: value for key, value in tree.items() if key not in _OWN}
    case = record_case(
        fields | {"name": tree["task"], "steps": tree.get("steps") or [tree["task"]]}
    )
    case.platform = "desktop"
    name = str(tree["object"]).strip()
    if _PROGRAM.fullmatch(name):
        values = {"app": name, **case.declared.values}
        case.declared = replace(case.declared, values=values)
    elif name:
        case.preconditions.insert(0, f"Whichever program {quote(name)} needs has it open, in front")
    if is_on(tree.get("close", "")):
        case.add_step(Step(sentence(CloseApp()), place=place_of(tree["close"])))
    return case
