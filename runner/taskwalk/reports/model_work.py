"""The words for what a model did in a run, and for what that cost."""

from taskwalk.reports import joining
from taskwalk.results.model import Evaluation, How, ItemResult, RunResult, StepResult, Usage
from taskwalk.retelling import retold
from taskwalk.translation import marked, tr, trc, trn

ACCOUNT = marked("In the model's words")
CHOSEN = marked("wording chosen by the model")
HEALED = marked("Healed steps")
WHAT_HEALED_MEANS = marked(
    "The app has changed since these steps were written or recorded, and a model found its way "
    "all the same. Someone should confirm that each change was meant."
)
REVIEW = "taskwalk review"

# What is said of a step that passed, and of one that did not.
_HOW: dict[How, tuple[str, str]] = {
    "replay": (marked("Replayed from a recording"), marked("Replayed from a recording")),
    "model": (marked("Worked out by a model"), marked("Tried by a model")),
    "judged": (
        marked("Judged from a picture by a model"),
        marked("Judged from a picture by a model"),
    ),
    "healed": (
        marked("Healed by a model, as the app has changed"),
        marked("A model tried to heal it"),
    ),
}
_FINDINGS = {
    "passed": marked("Agrees"),
    "failed": marked("Disagrees"),
    "error": marked("Can't confirm it"),
}


def how(step: StepResult) -> str:
    """How a step was done, or nothing if it was literal or never ran."""
    if step.how == "literal" or not _ran(step):
        return ""
    if step.how == "judged" and step.outcome == "error":
        return tr(_HOW["model"][1])
    if step.how == "replay" and step.reused:
        shown = all(one.demonstration for one in step.reused)
        return tr("Reused from a demonstration") if shown else tr("Reused from another task")
    return tr(_HOW[step.how][step.outcome != "passed"])


def sources(step: StepResult) -> list[tuple[str, str]]:
    """The lessons and the answers that it drew on, by their labels."""
    lessons = "\n".join(f"{one.task} ({one.file})" for one in step.reused)
    asked = (
        one.text + "\n" + tr("Answer: {text}", text=one.answer or trc("answer", "none"))
        for one in step.questions
    )
    taught = [(tr("Taught by"), lessons)] * bool(lessons)
    return taught + [(tr("Question"), text) for text in asked]


def opinions(evaluation: Evaluation, *, of_step: bool) -> list[tuple[str, str, str, str]]:
    """Both: whose it is, its outcome, that in a word, and why."""
    finding, why = tr("No opinion"), retold(evaluation.reason)
    if evaluation.answered:
        seen = tr("{model}, from the screen's text", model=evaluation.model)
        if count := evaluation.screenshots:
            seen = trn(
                "{model}, from {count} screenshot",
                "{model}, from {count} screenshots",
                count,
                model=evaluation.model,
            )
        finding, why = tr(_FINDINGS[evaluation.outcome]), joining.aside(evaluation.reason, seen)
    own = (
        tr("The step was carried out, and no check was false.")
        if of_step
        else tr("Every step was carried out, and no check was false.")
    )
    return [
        (tr("Runner"), "passed", tr("Passed"), own),
        (tr("Evaluator"), evaluation.outcome, finding, why),
    ]


def to_review(command: str) -> str:
    return tr("To accept or reject the new recordings, run {command}.", command=command)


def step_name(step: StepResult) -> str:
    return tr("Step {number}", number=step.number)


def precondition_name(step: StepResult) -> str:
    return tr("Precondition {number}", number=step.number)


def _evaluated(*items: ItemResult) -> str:
    found = ([item.evaluation, *(step.evaluation for step in item.steps)] for item in items)
    given = [
        outcomes for each in found if (outcomes := {e.outcome for e in each if e and e.answered})
    ]
    if not given:
        return ""
    number = sum(outcomes != {"passed"} for outcomes in given)
    return trn(
        "The evaluator looked at {count:,} task and objected to {objections}",
        "The evaluator looked at {count:,} tasks and objected to {objections}",
        len(given),
        objections=f"{number:,}" if number else trc("objections", "none"),
    )


def _reused(*items: ItemResult) -> str:
    steps = (step for item in items for step in item.preconditions + item.steps)
    if not (count := sum(bool(s.reused) and s.how == "replay" for s in steps)):
        return ""
    return trn(
        "{count:,} step was reused from other tasks",
        "{count:,} steps were reused from other tasks",
        count,
    )


def _ran(step: StepResult) -> bool:
    if step.outcome in ("error", "blocked"):
        # Its `how` may only name what it would have needed.
        return bool(step.usage.model_calls or (step.how == "replay" and step.did))
    return step.outcome in ("passed", "failed")


def lacked_a_model(item: ItemResult) -> bool:
    """Whether it stopped at a step that needs a model, and got no answer from one."""
    return item.outcome == "error" and any(
        step.outcome == "error" and step.how in ("model", "judged") and not _ran(step)
        for step in item.steps
    )


def healed(item: ItemResult) -> list[tuple[str, StepResult]]:
    """Each with its name, such as `Step 2`."""
    return [(name, s) for name, s in _named(item) if s.how == "healed" and s.outcome == "passed"]


def is_healed(item: ItemResult) -> bool:
    return any(s.how == "healed" and s.outcome == "passed" for s in item.preconditions + item.steps)


def judged(item: ItemResult) -> int:
    return sum(
        s.how == "judged" and s.outcome in ("passed", "failed")
        for s in item.preconditions + item.steps
    )


def _named(item: ItemResult) -> list[tuple[str, StepResult]]:
    kinds = ((precondition_name, item.preconditions), (step_name, item.steps))
    return [(name(step), step) for name, steps in kinds for step in steps]


def with_healed_steps(result: RunResult) -> list[ItemResult]:
    return [item for item in result.items if is_healed(item)]


def healed_clause(*items: ItemResult) -> str:
    count = sum(len(healed(item)) for item in items if is_healed(item))
    return trn("{count:,} step was healed", "{count:,} steps were healed", count) if count else ""


def judged_clause(*items: ItemResult) -> str:
    if not (count := sum(map(judged, items))):
        return ""
    return trn(
        "{count:,} step was judged from a picture by a model",
        "{count:,} steps were judged from a picture by a model",
        count,
    )


def of_run(result: RunResult) -> list[str]:
    """What the verdict leaves out."""
    items = result.items
    return _sentences(
        _reused(*items), judged_clause(*items), _evaluated(*items), _spent(result.usage)
    )


def of_item(item: ItemResult) -> list[str]:
    return _sentences(healed_clause(item), judged_clause(item), _spent(item.usage))


def in_brief(item: ItemResult) -> list[str]:
    """For the line that an item gets on the console."""
    told = [healed_clause(item)]
    if item.usage.model_calls:
        told += [_calls(item.usage), _tokens(item.usage), _cost(item.usage)]
    return [text for text in told if text]


def _spent(usage: Usage) -> str:
    if not usage.model_calls:
        return ""
    split = tr(
        "{sent:,} in, {received:,} out", sent=usage.input_tokens, received=usage.output_tokens
    )
    return joining.commas((_calls(usage), joining.aside(_tokens(usage), split), _cost(usage)))


def _calls(usage: Usage) -> str:
    return trn("{count:,} model call", "{count:,} model calls", usage.model_calls)


def _tokens(usage: Usage) -> str:
    return tr("{count:,} tokens", count=usage.input_tokens + usage.output_tokens)


def _cost(usage: Usage) -> str:
    if usage.cost_usd is None:
        return tr("cost unknown")
    if not usage.cost_usd:
        return tr("no cost")
    if usage.cost_usd < 0.01:
        return tr("under $0.01")
    return tr("about ${cost:,.2f}", cost=usage.cost_usd)


def _sentences(*clauses: str) -> list[str]:
    return [joining.sentence(clause) for clause in clauses if clause]
