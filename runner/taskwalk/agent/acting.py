"""Has a model carry out one sentence, and keeps what it did as literal sentences."""

import json
from dataclasses import dataclass, field

from taskwalk.agent.body import GaveUp, Job, Refused, Wish
from taskwalk.agent.conversation import ACT, Call, Result
from taskwalk.agent.moves import MOVE, is_blind, move_for
from taskwalk.agent.talk import Agent, Schema, Talk, schema
from taskwalk.errors import StepError
from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.language.variables import escape, fill
from taskwalk.secrets import REFERENCE
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.checks import Check

SCHEMAS = {
    ACT: schema(
        ["actions"],
        actions={"type": "array", "items": MOVE, "maxItems": 40},
        completes="boolean",
        by_data="boolean",
        account="string",
    ),
    "done": schema([], account="string"),
    "cannot": schema(
        ["reason"],
        reason="string",
        cause={"type": "string", "enum": ["app_fault", "unclear", "not_on_screen"]},
    ),
}
_ASK = "ask_person"
_ASK_SCHEMA = schema(
    ["question", "name"],
    question={"type": "string", "pattern": r"\S"},
    name="string",
    secret="boolean",
    changes="boolean",
)


def schemas(settings: Settings) -> dict[str, Schema]:
    return {**SCHEMAS, _ASK: _ASK_SCHEMA} if settings.questions else SCHEMAS


@dataclass
class Acted:
    did: list[a.Action | Check] = field(default_factory=list)
    is_decision: bool = False
    """It chose by what the screen happened to hold."""
    is_unrepeatable: bool = False
    """It did something that no recorded sentence can do again."""


def act(agent: Agent, job: Job) -> Acted:
    """Raises `GaveUp`, or `StepError`."""
    own, more = schemas(agent.settings), agent.body.tools.specs()
    talk = agent.talk("acting", own, "done", more, about=job.sentence)
    acted, results = Acted(), list[Result]()
    opening = agent.prompts.message("act", task=agent.body.facts(), job=job)
    while True:
        calls = talk.ask(talk.screen(opening), results)
        opening, results, finished = "", [], False
        for call in calls:
            if any(result.is_error for result in results):
                results.append(Result(call, agent.prompts.message("not_run"), is_error=True))
                continue
            try:
                results.append(_carry_out(call, agent, talk, job, acted))
                finished = (
                    finished or call.name == "done" or call.arguments.get("completes") is True
                )
            except Refused as refusal:
                results.append(Result(call, str(refusal), is_error=True))
                finished = False
        # It has yet to hear the answer.
        if finished and not any(call.name == _ASK for call in calls):
            agent.note(calls[-1].arguments.get("account"))
            return acted


def _carry_out(call: Call, agent: Agent, talk: Talk, job: Job, acted: Acted) -> Result:
    if call.problem:
        raise Refused(call.problem)
    if call.name == "cannot":
        raise GaveUp(call.arguments["reason"], call.arguments.get("cause", "unclear"))
    if call.name == _ASK and agent.settings.questions:
        return _ask(call, agent, acted)
    if call.name not in SCHEMAS:
        return _use_tool(call, agent, acted)
    start = len(acted.did)
    acted.is_decision |= call.arguments.get("by_data") is True
    for number, asked in enumerate(call.arguments["actions"] if call.name == ACT else (), 1):
        try:
            move = move_for(asked, talk, agent.body)
            action = fill(move.action, agent.body.general)
            if sentence(action) in job.unrepeatable:
                raise Refused("That has already run, and must not be repeated.")
            agent.body.do(action, move.ref)
        except Refused as refusal:
            done = f"The first {number - 1} ran. " if number > 1 else ""
            raise Refused(f"{done}Action {number} was not done: {refusal}") from None
        acted.did.append(action)
        # Only what the grammar reads back unchanged can be replayed.
        acted.is_unrepeatable |= parse(sentence(action)) != (action,) or is_blind(action)
    return Result(call, "; ".join(map(sentence, acted.did[start:])) or "Nothing was done.")


def _ask(call: Call, agent: Agent, acted: Acted) -> Result:
    given = call.arguments
    is_secret, changes = given.get("secret", False), given.get("changes", False)
    answer = agent.body.ask(Wish(given["question"], given["name"], is_secret, changes))
    acted.is_unrepeatable |= changes
    return Result(call, agent.prompts.message("answered", answer=answer))


def _use_tool(call: Call, agent: Agent, acted: Acted) -> Result:
    tools, body = agent.body.tools, agent.body
    given = {
        name: body.plain(one) if isinstance(one, str) else one
        for name, one in call.arguments.items()
    }
    try:
        output = tools.call(call.name, given)
    except StepError as error:
        raise Refused(str(error)) from None
    texts = (
        (name, body.general(one) if isinstance(one, str) else escape(json.dumps(one)))
        for name, one in call.arguments.items()
    )
    action = a.UseTool(call.name, tuple(texts))
    acted.did.append(action)
    # The tool got a secret's name. A replay would give it the value, past the guard on secrets.
    names_secret = bool(REFERENCE.search(sentence(action)))
    is_same_again = parse(sentence(action)) == (action,) and not names_secret
    acted.is_unrepeatable |= not (tools.is_cacheable(call.name) and is_same_again)
    return Result(call, output.text or "Done.", images=output.images)
