"""Reads what a model has drafted, and refuses what could not run without it or proves nothing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from taskwalk.agent.body import Refused
from taskwalk.agent.prompts import Prompts
from taskwalk.errors import StepError
from taskwalk.language.phrasebook import spell_out
from taskwalk.language.printer import sentence
from taskwalk.language.understand import Line, lines_of, without_optional_mark
from taskwalk.language.variables import fill
from taskwalk.plan.model import Step, Task
from taskwalk.running.items.step import Stepper
from taskwalk.running.sentences import script_of
from taskwalk.secrets import MASK, REFERENCE
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check, Shown
from taskwalk.ui.text import fixed_part


@dataclass(frozen=True)
class Draft:
    title: str
    steps: tuple[Step, ...]
    account: str = ""


class _Fault(Exception):
    """Its text is a name that agent/messages/redraft.md explains."""


def read_draft(given: Mapping[str, Any], stepper: Stepper, prompts: Prompts) -> Draft:
    """Raises `Refused`, with all that the model has to put right."""
    faults: list[tuple[str, str]] = []

    def read(texts: Sequence[str], *, is_claim: bool) -> str:
        written = []
        for text in filter(None, (" ".join(one.splitlines()).strip() for one in texts)):
            try:
                written += _sentences(text, stepper, is_claim=is_claim)
            except (_Fault, StepError) as fault:
                faults.append((text, str(fault)))
        return "\n".join(written)

    steps: list[Step] = []
    for one in given["steps"]:
        *first, last = read([one.get("action", "")], is_claim=False).split("\n")
        expected = read(one.get("expected", ()), is_claim=True)
        steps += [*map(Step, first), *[Step(last, expected)] * bool(last or expected)]
    task = stepper.performer.actor.task
    is_checked = bool(steps) and list(lines_of(script_of(steps[-1], task)))[-1].checks
    if faults or not is_checked:
        raise Refused(prompts.message("redraft", faults=faults, is_checked=is_checked))
    title, account = (stepper.body.veil(given.get(key, "")) for key in ("title", "account"))
    return Draft(" ".join(title.split()), tuple(steps), account)


def _sentences(text: str, stepper: Stepper, *, is_claim: bool) -> list[str]:
    """A phrase stays as it is. Anything else is printed afresh, so that it means one thing."""
    body, task = stepper.body, stepper.performer.actor.task
    if without_optional_mark(text)[1]:
        raise _Fault("optional")
    if MASK in text:
        raise _Fault("secret")
    lines = list(lines_of(script_of(Step(expected=text) if is_claim else Step(text), task)))
    is_phrase = spell_out(text, task.phrases) is not None
    for line in lines:
        _vet(line, stepper, is_phrase=is_phrase)
    if is_phrase:
        return [body.veil(text)]
    return [sentence(fill(one, body.general)) for line in lines for one in line.meaning or ()]


def _vet(line: Line, stepper: Stepper, *, is_phrase: bool) -> None:
    if not line.meaning or any(isinstance(one, a.AskModel | a.Judge) for one in line.meaning):
        raise _Fault("unread")
    for one in line.meaning:
        names = set(REFERENCE.findall(stepper.body.plain(sentence(one))))
        if names - stepper.performer.values.secret_names.keys():
            raise _Fault("secret")
        if names and isinstance(one, a.Open):
            raise _Fault("address")
        if isinstance(one, a.UseTool) and not is_phrase:
            raise _Fault("tool")
        if isinstance(one, Shown) and one.is_pattern and not fixed_part(one.text).strip():
            raise _Fault("pattern")


def checks_of(steps: Sequence[Step], task: Task) -> tuple[bool, list[Check]]:
    """Whether the steps act on the screen, and what they check."""
    lines = (line for step in steps for line in lines_of(script_of(step, task)))
    whole = [one for line in lines for one in line.meaning or ()]
    bare = (one.check if isinstance(one, a.Ensure | a.WaitUntil) else one for one in whole)
    acts = any(isinstance(one, a.ScreenAction) and not isinstance(one, a.Scroll) for one in whole)
    return acts, [one for one in bare if isinstance(one, Check)]
