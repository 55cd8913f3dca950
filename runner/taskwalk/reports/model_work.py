"""The words for what a model did in a run, and for what that cost."""

from taskwalk.results.model import Evaluation, How, ItemResult, RunResult, StepResult, Usage

ACCOUNT = "In the model's words"
CHOSEN = "wording chosen by the model"
HEALED = "Healed steps"
WHAT_HEALED_MEANS = (
    "The app has changed since these steps were written or recorded, and a model found its way "
    "all the same. Someone should confirm that each change was meant."
)
TO_REVIEW = "To accept or reject the new recordings, run"
REVIEW = "taskwalk review"

# What is said of a step that passed, and of one that did not.
_HOW: dict[How, tuple[str, str]] = {
    "replay": ("Replayed from a recording", "Replayed from a recording"),
    "model": ("Worked out by a model", "Tried by a model"),
    "judged": ("Judged from a picture by a model", "Judged from a picture by a model"),
    "healed": ("Healed by a model, as the app has changed", "A model tried to heal it"),
}
_FINDINGS = {"passed": "Agrees", "failed": "Disagrees", "error": "Can't confirm it"}


def how(step: StepResult) -> str:
    """How a step was done, or nothing if it was literal or never ran."""
    if step.how == "literal" or not _ran(step):
        return ""
    if step.how == "judged" and step.outcome == "error":
        return _HOW["model"][1]
    if step.how == "replay" and step.reused:
        shown = all(one.demonstration for one in step.reused)
        return "Reused from a demonstration" if shown else "Reused from another task"
    return _HOW[step.how][step.outcome != "passed"]


def sources(step: StepResult) -> list[tuple[str, str]]:
    """The lessons and the answers that it drew on, by their labels."""
    lessons = "\n".join(f"{one.task} ({one.file})" for one in step.reused)
    asked = (f"{one.text}\nAnswer: {one.answer or 'none'}" for one in step.questions)
    return [("Taught by", lessons)] * bool(lessons) + [("Question", text) for text in asked]


def opinions(evaluation: Evaluation, subject: str) -> list[tuple[str, str, str, str]]:
    """Both: whose it is, its outcome, that in a word, and why. `subject` is what had passed."""
    finding = _FINDINGS[evaluation.outcome] if evaluation.is_given else "No opinion"
    count = evaluation.screenshots
    seen = f"{count} screenshot{'s' * (count != 1)}" if count else "the screen's text"
    basis = f" ({evaluation.model}, from {seen})" if evaluation.is_given else ""
    return [
        ("Runner", "passed", "Passed", f"{subject} was carried out, and no check was false."),
        ("Evaluator", evaluation.outcome, finding, evaluation.reason + basis),
    ]


def _evaluated(*items: ItemResult) -> str:
    found = ([item.evaluation, *(step.evaluation for step in item.steps)] for item in items)
    given = [
        outcomes for each in found if (outcomes := {e.outcome for e in each if e and e.is_given})
    ]
    if not given:
        return ""
    number = sum(outcomes != {"passed"} for outcomes in given)
    objections = f"{number:,}" if number else "none"
    tasks = f"{len(given):,} task{'s' * (len(given) > 1)}"
    return f"The evaluator looked at {tasks} and objected to {objections}"


def _reused(*items: ItemResult) -> str:
    steps = (step for item in items for step in item.preconditions + item.steps)
    return _steps_were(
        sum(bool(s.reused) and s.how == "replay" for s in steps), "reused from other tasks"
    )


def _ran(step: StepResult) -> bool:
    if step.outcome in ("error", "blocked"):
        # Its `how` may only name what it would have needed.
        return bool(step.usage.model_calls or (step.how == "replay" and step.did))
    return step.outcome in ("passed", "failed")


def healed(item: ItemResult) -> list[tuple[str, StepResult]]:
    """Each with its name, such as `Step 2`."""
    return [(name, s) for name, s in _named(item) if s.how == "healed" and s.outcome == "passed"]


def is_healed(item: ItemResult) -> bool:
    return any(s.how == "healed" and s.outcome == "passed" for s in item.preconditions + item.steps)


def judged(item: ItemResult) -> int:
    return sum(s.how == "judged" and s.outcome in ("passed", "failed") for _, s in _named(item))


def _named(item: ItemResult) -> list[tuple[str, StepResult]]:
    kinds = (("Precondition", item.preconditions), ("Step", item.steps))
    return [(f"{kind} {step.number}", step) for kind, steps in kinds for step in steps]


def with_healed_steps(result: RunResult) -> list[ItemResult]:
    return [item for item in result.items if is_healed(item)]


def healed_clause(*items: ItemResult) -> str:
    return _steps_were(sum(len(healed(item)) for item in items if is_healed(item)), "healed")


def judged_clause(*items: ItemResult) -> str:
    return _steps_were(sum(map(judged, items)), "judged from a picture by a model")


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
        told += [_calls(item.usage), f"{_tokens(item.usage):,} tokens", _cost(item.usage)]
    return [text for text in told if text]


def _spent(usage: Usage) -> str:
    if not usage.model_calls:
        return ""
    split = f"{usage.input_tokens:,} in, {usage.output_tokens:,} out"
    return f"{_calls(usage)}, {_tokens(usage):,} tokens ({split}), {_cost(usage)}"


def _calls(usage: Usage) -> str:
    return f"{usage.model_calls:,} model call{'' if usage.model_calls == 1 else 's'}"


def _tokens(usage: Usage) -> int:
    return usage.input_tokens + usage.output_tokens


def _cost(usage: Usage) -> str:
    if usage.cost_usd is None:
        return "cost unknown"
    if not usage.cost_usd:
        return "no cost"
    return "under $0.01" if usage.cost_usd < 0.01 else f"about ${usage.cost_usd:,.2f}"


def _steps_were(number: int, what: str) -> str:
    return f"{number:,} {'step was' if number == 1 else 'steps were'} {what}" if number else ""


def _sentences(*clauses: str) -> list[str]:
    return [f"{clause}." for clause in clauses if clause]
