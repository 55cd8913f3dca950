"""The Markdown report of one item, and the blocks that the run's summary shares."""

from collections.abc import Iterable, Iterator

from taskwalk.reports import changes, model_work, outline, wording
from taskwalk.reports.escaping import markdown, markdown_line, markdown_link
from taskwalk.results.history import Past
from taskwalk.results.model import Evaluation, ItemResult, RunInfo, StepResult


def item_report(
    item: ItemResult, run: RunInfo, past: Past, ticket: str, *, is_mixed: bool = False
) -> str:
    return document(_item(item, run, past, ticket, is_mixed))


def kind(item: ItemResult) -> str:
    return "" if item.kind == "task" else f" ({item.kind})"


def _item(item: ItemResult, run: RunInfo, past: Past, ticket: str, is_mixed: bool) -> Iterator[str]:
    yield f"# {markdown_line(outline.title(item))}{kind(item)}"
    yield f"**Status:** {item.outcome.upper()}"
    yield markdown(wording.explanation(item))
    yield markdown(f"Known issue: {item.known_issue}" if item.known_issue else "")
    yield markdown(" ".join(changes.told(item, past)))
    yield "## Overview"
    yield facts(outline.overview(item, run, is_mixed))
    if item.preconditions:
        yield "### Preconditions"
        yield "\n".join(map(_precondition, item.preconditions))
    yield "## Steps"
    if not item.steps:
        yield wording.NO_STEPS
    for step in item.steps:
        yield from _step(item, step)
    yield "## Result"
    took = f" It took {wording.duration(item.seconds)}." if item.seconds else ""
    yield f"{wording.LABELS[wording.standing(item)]}. {wording.step_count(item)}{took}"
    yield "\n".join(_labelled(*row) for row in _opinions(item.evaluation, "Every step"))
    yield " ".join(model_work.of_item(item))
    if item.screenshot:
        yield f"![The screen at the end]({outline.link_from(item, item.screenshot)})"
    if item.trace:
        link = markdown_link("Playwright trace", outline.link_from(item, item.trace))
        yield f"{link}. {wording.OPEN_TRACE}"
    if item.video:
        yield markdown_link("Video", outline.link_from(item, item.video))
    if item.frames:
        links = (f"[{n}]({outline.link_from(item, path)})" for n, path in enumerate(item.frames, 1))
        yield f"Frames: {' '.join(links)}"
    if ticket:
        yield "## Steps to reproduce"
        # Indented, since a fence can be closed by the text inside it.
        ticket = ticket.replace("**Status:**", "Status:")  # Scripts seek the one real line.
        yield "\n".join(line and f"    {line}" for line in ticket.split("\n"))
    if item.attempts:
        yield "## Other attempts"
    for number, attempt in enumerate(item.attempts, 1):
        yield from _attempt(item, attempt.attempt or number, attempt)
    if item.findings:
        yield "## Findings"
        yield facts((finding.name, finding.value) for finding in item.findings)
    if item.files:
        yield "## Files"
        yield "\n".join(
            f"- {markdown_link(outline.file_name(item, path), outline.link_from(item, path))}"
            for path in item.files
        )
    if item.deliverables:
        yield "## Deliverables"
        yield wording.DELIVERABLES
        yield bullets(item.deliverables)
    yield "## Issues"
    yield bullets(wording.issues(item)) or wording.NO_ISSUES
    yield "## Conclusion"
    yield wording.conclusion(item)
    yield f"[All results of this run]({outline.link_from(item, outline.SUMMARY)})"


def _attempt(item: ItemResult, number: int, attempt: ItemResult) -> Iterator[str]:
    yield f"### Attempt {number}: {wording.LABELS[attempt.outcome]}"
    yield markdown(wording.of_attempt(attempt))
    if picture := outline.evidence(attempt):
        yield f"![The screen in attempt {number}]({outline.link_from(item, picture)})"


def _precondition(step: StepResult) -> str:
    text = "\n".join((step.expected, *outline.precondition_remarks(step)))
    return _labelled(wording.precondition_label(step), text)


def _step(item: ItemResult, step: StepResult) -> Iterator[str]:
    yield f"### Step {step.number}: {wording.step_label(step)}"
    told = [_labelled("Action", step.action)] if step.action else []
    if how := model_work.how(step):
        told.append(_labelled("How", how))
    if did := outline.spelled_out(step):
        told.append("- **In detail:**")
        for sentence in did:
            mark = f" *({model_work.CHOSEN})*" if sentence in step.chosen else ""
            told.append(f"  - {markdown(sentence, '    ')}{mark}")
    rows = [
        ("Expected", step.expected),
        ("Seen", step.observed),
        ("Why", outline.why(step)),
        *model_work.sources(step),
        *_opinions(step.evaluation, "The step"),
        *(("Note", note) for note in step.notes),
        *outline.unseen_troubles(step),
        (model_work.ACCOUNT, step.account),
        ("Written at", step.place),
    ]
    told.extend(_labelled(label, text) for label, text in rows if text)
    yield "\n".join(told)
    if step.log:
        yield markdown_link("The app's log", outline.link_from(item, step.log))
    if step.screenshot:
        yield f"![The screen at step {step.number}]({outline.link_from(item, step.screenshot)})"


def _opinions(evaluation: Evaluation | None, subject: str) -> list[tuple[str, str]]:
    both = model_work.opinions(evaluation, subject) if evaluation else ()
    return [(whose, f"{word}. {why}") for whose, _, word, why in both]


def _labelled(label: str, text: str) -> str:
    return f"- **{label}:** {markdown(text, '  ')}"


def facts(facts: Iterable[tuple[str, str]]) -> str:
    # The names are not bold: a finding called "Status" would read as the line that scripts seek.
    return bullets(f"{name}: {value}" for name, value in facts)


def bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {markdown(text, '  ')}" for text in texts)


def table(head: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ("---",) * len(head), *rows))


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(block for block in blocks if block) + "\n"
