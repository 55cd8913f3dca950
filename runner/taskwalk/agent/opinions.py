"""The short questions that are each put to a model afresh, without any other call's reasoning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from PIL import Image

from taskwalk.agent import view
from taskwalk.agent.body import GaveUp, Job
from taskwalk.agent.conversation import Result, View
from taskwalk.agent.talk import Agent, Schema, Talk, schema
from taskwalk.errors import StepError
from taskwalk.results.model import StepResult
from taskwalk.ui.snapshot import Node, Snapshot

_QUESTIONS = ("proves", "faithful", "same_actions", "same_checks")
_OF_REUSE = ("portable_actions", "portable_checks")
REVIEW = schema(_QUESTIONS, reason="string", **dict.fromkeys(_QUESTIONS + _OF_REUSE, "boolean"))
_PICTURE = schema(["holds"], reason="string", holds="boolean")
_EQUIVALENT = schema(["control"], reason="string", control="integer")
_Outcome = Literal["passed", "failed", "error"]
_FINDINGS: dict[str, _Outcome] = {"met": "passed", "not_met": "failed", "unclear": "error"}
_EVALUATION = schema(
    ["reason", "finding"],
    reason={"type": "string", "pattern": r"\S"},
    finding={"type": "string", "enum": list(_FINDINGS)},
)


@dataclass(frozen=True)
class Evidence:
    sentence: str
    observed: str = ""
    was_true: bool = False
    has_foreign_number: bool = False


@dataclass(frozen=True)
class Opinion:
    proves: bool
    same_actions: bool
    same_checks: bool
    reason: str
    portable_actions: bool | None = None
    portable_checks: bool | None = None
    """Whether they would suit the same sentence in any other task, where the review says."""


class Picture(NamedTuple):
    moment: str
    image: Image.Image


def review(agent: Agent, job: Job, checks: Sequence[Evidence] = ()) -> Opinion:
    """Raises `StepError` where the actions did not do what the step says."""
    text = agent.prompts.message("review", task=agent.body.facts(), job=job, checks=checks)
    answer = _answer(_talk(agent, "review", REVIEW), View(text))
    reason = answer.get("reason", "")
    if job.reviews_actions and not answer["faithful"]:
        raise StepError(f"A review found that the model did not do what the step says. {reason}")
    same = answer["same_actions"], answer["same_checks"]
    return Opinion(answer["proves"], *same, reason, *map(answer.get, _OF_REUSE))


def evaluate(
    agent: Agent,
    earlier: Sequence[StepResult],
    step: StepResult | None,
    pictures: Sequence[Picture],
) -> tuple[_Outcome, str]:
    """Of one step, or else of the whole task. It is shown no model's account of anything."""
    body, snapshot = agent.body, agent.body.look()

    def data(text: str) -> str:
        return view.as_data(body.veil(text))

    def told(one: StepResult) -> dict[str, object]:
        return {
            "number": one.number,
            "action": body.plain(one.action),
            "expected": body.plain(one.expected),
            "is_skipped": one.outcome == "skipped",
            "did": list(map(data, one.did)),
            "seen": data(one.observed),
        }

    text = agent.prompts.message(
        "evaluate",
        task=body.facts(),
        earlier=list(map(told, earlier)),
        step=told(step) if step else None,
        moments=[one.moment for one in pictures],
        address=data(snapshot.address),
        title=data(snapshot.title),
        outline=view.outline(snapshot, view.Numbers(), body.veil),
    )
    images = [view.scaled(one.image) for one in pictures]
    question = View(text, images[-1], earlier=images[:-1]) if images else View(text)
    answer = _answer(_talk(agent, "evaluator", _EVALUATION), question)
    return _FINDINGS[answer["finding"]], answer["reason"]


def judge_picture(agent: Agent, claim: str) -> str:
    """What the model saw. Raises `GaveUp` where the claim doesn't hold."""
    agent.body.look()
    picture = agent.body.picture() if agent.models.sees_images(agent.settings) else None
    if picture is None:
        raise StepError(f"“{claim}” can only be judged from a picture, and the model gets none.")
    text = agent.prompts.message("picture", claim=agent.body.plain(claim))
    answer = _answer(_talk(agent, "picture", _PICTURE), View(text, view.scaled(picture)))
    # A server may turn the picture down only now, and be asked again without it.
    if not agent.models.sees_images(agent.settings):
        raise StepError(f"“{claim}” can only be judged from a picture, and the model takes none.")
    if not answer["holds"]:
        raise GaveUp(answer.get("reason") or f"“{claim}” is not so.", "app_fault")
    return str(answer.get("reason", ""))


def equivalent(agent: Agent, job: Job, missing: str) -> tuple[Node, Snapshot] | None:
    talk = _talk(agent, "healing", _EQUIVALENT)
    answer = _answer(talk, talk.screen(agent.prompts.message("heal", job=job, missing=missing)))
    agent.note(answer.get("reason"))
    snapshot = agent.body.look()
    try:
        return talk.numbers.node(answer["control"], snapshot), snapshot
    except view.Stale:
        return None


def _talk(agent: Agent, role: str, answer: Schema) -> Talk:
    return agent.talk(role, {"answer": answer}, "answer")


def _answer(talk: Talk, question: View) -> Mapping[str, Any]:
    calls = talk.ask(question)
    for _ in range(2):
        if len(calls) == 1 and calls[0].name == "answer" and not calls[0].problem:
            break
        wrong = [Result(call, call.problem or 'Call "answer", once.', True) for call in calls]
        calls = talk.ask(View("Try again."), wrong)
    if len(calls) > 1 or calls[0].name != "answer" or calls[0].problem:
        raise StepError("The model gave no usable answer to a plain question.")
    return calls[0].arguments
