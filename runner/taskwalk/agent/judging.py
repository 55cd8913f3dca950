"""Has a model state checks for a claim. The runner evaluates them, and a second call reviews."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from taskwalk.agent import expected_values
from taskwalk.agent.body import GaveUp, Job, Refused
from taskwalk.agent.conversation import Call, Result, View
from taskwalk.agent.moves import unnumbered
from taskwalk.agent.opinions import Evidence, Opinion, review
from taskwalk.agent.talk import Agent, Talk, schema
from taskwalk.agent.view import as_data
from taskwalk.errors import StepError
from taskwalk.language.grammar import parse
from taskwalk.language.printer import sentence
from taskwalk.language.understand import claim_within
from taskwalk.language.variables import fill
from taskwalk.ui.actions import Judge
from taskwalk.ui.checks import Check, Present, Shown
from taskwalk.ui.target import quote
from taskwalk.ui.text import fixed_part

SCHEMAS = {
    "state_checks": schema(
        ["checks"], checks={"type": "array", "items": {"type": "string"}}, account="string"
    ),
    "not_met": schema(["reason"], reason="string"),
}
_MOST_ROUNDS = 4


@dataclass
class Stated:
    checks: list[Check | Judge] = field(default_factory=list)
    chosen: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)

    @property
    def turned_true(self) -> bool:
        checks = {sentence(one) for one in self.checks if not isinstance(one, Judge)}
        return any(one.sentence in checks and not one.was_true for one in self.evidence)


def state_checks(agent: Agent, job: Job) -> tuple[Stated, Opinion]:
    """Checks that are all true, and that a review found to prove the claim.

    A check that has been evaluated stands. Later rounds can only add to it.
    """
    talk = agent.talk("judging", SCHEMAS, "state_checks")
    opening = agent.prompts.message("judge", task=agent.body.facts(), job=job)
    said, results = talk.screen(opening, with_marks=False), list[Result]()
    stated, reviewed, problem = Stated(), 0, ""
    for _ in range(_MOST_ROUNDS):
        calls = talk.ask(said, results)
        problem = _take(calls, agent, talk, stated) or _left_out(agent, job, stated)
        if not problem and len(stated.checks) == reviewed:
            break
        if not problem:
            opinion = review(agent, job, stated.evidence)
            if opinion.proves:
                return stated, opinion
            problem = f"A review found that the checks don't prove the claim. {opinion.reason}"
            if reviewed:
                break
            reviewed = len(stated.checks)
        results = [Result(call, problem, is_error=True) for call in calls]
        said = View(
            agent.prompts.message("restate", standing=[e.sentence for e in stated.evidence])
        )
    raise StepError(f"The model proved nothing. {problem or 'Its checks were too weak.'}")


def _take(calls: Sequence[Call], agent: Agent, talk: Talk, stated: Stated) -> str:
    """Evaluates what is well formed, and says what is not."""
    problems, fresh = [], list[Check | Judge]()
    for call in calls:
        if call.name == "not_met" and not call.problem:
            raise GaveUp(call.arguments["reason"], "app_fault")
        if call.problem or call.name not in SCHEMAS:
            problems.append(call.problem or "You can't act now. State checks, or call not_met.")
            continue
        agent.note(call.arguments.get("account"))
        for text in call.arguments["checks"]:
            try:
                fresh += _read(text, agent, talk)
            except Refused as refusal:
                problems.append(f"“{text}” was not evaluated: {refusal}")
    _evaluate([one for one in dict.fromkeys(fresh) if one not in stated.checks], agent, stated)
    return "\n".join(problems) or ("" if fresh else "No check was stated.")


def _read(text: str, agent: Agent, talk: Talk) -> list[Check | Judge]:
    body = agent.body
    meaning = (
        parse(text) if text.lower().startswith("judge:") else parse(unnumbered(text, talk, body))
    )
    checks = [fill(one, body.general) for one in meaning or () if isinstance(one, Check | Judge)]
    if not meaning or len(checks) < len(meaning):
        raise Refused("It has none of the listed forms.")
    for check in (one for one in checks if not isinstance(one, Judge)):
        if number := expected_values.copied_number(check, body.knows):
            raise Refused(
                f"{number} is not in the task, and an expected value may not come from the screen. "
                "Use a variable, arithmetic on the task's values, or {number} in a pattern."
            )
        if isinstance(check, Shown) and check.is_pattern and not fixed_part(check.text).strip():
            raise Refused("A pattern needs some fixed words, or any page would match it.")
        verdict = body.peek(check)[0]
        # A place that the model named, and got wrong, says nothing of the app.
        lost = verdict.missing
        is_misnamed = lost and not (
            isinstance(check, Present) or body.knows(body.plain(lost.words))
        )
        if verdict.holds is None or (lost and is_misnamed and lost.words):
            raise Refused(f"{verdict.why}.")
    return checks


def _evaluate(fresh: Sequence[Check | Judge], agent: Agent, stated: Stated) -> None:
    body = agent.body
    checks = [one for one in fresh if not isinstance(one, Judge)]
    before = [body.peek(check)[1] for check in checks]
    for check, was_true, verdict in zip(checks, before, body.prove(checks), strict=True):
        chosen = expected_values.is_chosen(check, body.knows)
        foreign = bool(expected_values.foreign_numbers(check, body.knows))
        seen = as_data(body.veil(verdict.observed))
        stated.evidence.append(Evidence(sentence(check), seen, was_true, foreign))
        stated.chosen += [sentence(check)] if chosen else []
    for look in (one for one in fresh if isinstance(one, Judge)):
        stated.evidence.append(Evidence(sentence(look)))
    stated.checks += fresh


def _left_out(agent: Agent, job: Job, stated: Stated) -> str:
    claim = claim_within(job.sentence) if job.is_proof else job.sentence
    claim = " ; ".join([claim, *map(quote, job.owed)])
    plain = agent.body.plain
    checks = [
        (plain(sentence(one)), getattr(one, "negated", False))
        for one in stated.checks
        if not isinstance(one, Judge)
    ]
    looks = [plain(one.claim) for one in stated.checks if isinstance(one, Judge)]
    missing = expected_values.unchecked_values(plain(agent.body.veil(claim)), checks, looks)
    return (
        f"No check covers {', '.join(f'“{one}”' for one in missing)}, which the claim gives."
        if missing
        else ""
    )
