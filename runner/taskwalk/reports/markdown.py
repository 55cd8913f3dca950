"""The Markdown report of one item, and the blocks that the run's summary shares."""

from collections.abc import Iterable, Iterator

from taskwalk.reports import (
    changes,
    counting,
    figures,
    joining,
    model_work,
    outline,
    standings,
    wording,
)
from taskwalk.reports.escaping import markdown, markdown_line, markdown_link
from taskwalk.results.history import Past
from taskwalk.results.model import Evaluation, ItemResult, RunInfo, StepResult
from taskwalk.retelling import retold
from taskwalk.translation import tr


def item_report(
    item: ItemResult, run: RunInfo, past: Past, ticket: str, *, is_mixed: bool = False
) -> str:
    return document(_item(item, run, past, ticket, is_mixed))


def kind(item: ItemResult) -> str:
    return (
        "" if item.kind == "task" else tr("{text} ({remark})", text="", remark=wording.kind(item))
    )


def _item(item: ItemResult, run: RunInfo, past: Past, ticket: str, is_mixed: bool) -> Iterator[str]:
    yield f"# {markdown_line(outline.title(item))}{kind(item)}"
    yield f"**Status:** {item.outcome.upper()}"
    yield markdown(wording.explanation(item))
    yield markdown(wording.known_issue(item))
    yield markdown(joining.sentences(*changes.told(item, past)))
    yield "## " + tr("Overview")
    yield facts(outline.overview(item, run, is_mixed))
    if item.preconditions:
        yield "### " + tr("Preconditions")
        yield "\n".join(map(_precondition, item.preconditions))
    yield "## " + tr("Steps")
    if not item.steps:
        yield tr(wording.NO_STEPS)
    for step in item.steps:
        yield from _step(item, step)
    yield "## " + tr("Result")
    label = joining.sentence(standings.label(standings.standing(item)))
    took = figures.took(item.seconds) if item.seconds else ""
    yield joining.sentences(label, counting.step_count(item), took)
    yield "\n".join(_labelled(*row) for row in _opinions(item.evaluation, of_step=False))
    yield joining.sentences(*model_work.of_item(item))
    if item.screenshot:
        yield image(tr("The screen at the end"), outline.link_from(item, item.screenshot))
    if item.trace:
        link = markdown_link(tr("Playwright trace"), outline.link_from(item, item.trace))
        yield joining.sentences(joining.sentence(link), tr(wording.OPEN_TRACE))
    if item.video:
        yield markdown_link(tr("Video"), outline.link_from(item, item.video))
    if item.frames:
        links = (f"[{n}]({outline.link_from(item, path)})" for n, path in enumerate(item.frames, 1))
        yield joining.labelled(tr("Frames"), " ".join(links))
    if ticket:
        yield "## " + tr("Steps to reproduce")
        # Indented, since a fence can be closed by the text inside it.
        ticket = ticket.replace("**Status:**", "Status:")  # Scripts seek the one real line.
        yield "\n".join(line and f"    {line}" for line in ticket.split("\n"))
    if item.other_attempts:
        yield "## " + tr("Other attempts")
    for number, attempt in enumerate(item.other_attempts, 1):
        yield from _attempt(item, attempt.attempt or number, attempt)
    if item.findings:
        yield "## " + tr("Findings")
        yield facts((finding.name, finding.value) for finding in item.findings)
    if item.files:
        yield "## " + tr("Files")
        yield "\n".join(
            f"- {markdown_link(outline.file_name(item, path), outline.link_from(item, path))}"
            for path in item.files
        )
    if item.deliverables:
        yield "## " + tr("Deliverables")
        yield tr(wording.DELIVERABLES)
        yield bullets(item.deliverables)
    yield "## " + tr("Issues")
    yield bullets(wording.issues(item)) or tr(wording.NO_ISSUES)
    yield "## " + tr("Conclusion")
    yield wording.conclusion(item)
    yield markdown_link(tr("All results of this run"), outline.link_from(item, outline.SUMMARY))


def _attempt(item: ItemResult, number: int, attempt: ItemResult) -> Iterator[str]:
    name = tr("Attempt {number}", number=number)
    yield "### " + joining.labelled(name, standings.label(attempt.outcome))
    yield markdown(wording.of_attempt(attempt))
    if picture := outline.evidence(attempt):
        yield image(
            tr("The screen in attempt {number}", number=number), outline.link_from(item, picture)
        )


def _precondition(step: StepResult) -> str:
    text = "\n".join((step.expected, *outline.precondition_remarks(step)))
    return _labelled(wording.precondition_label(step), text)


def _step(item: ItemResult, step: StepResult) -> Iterator[str]:
    yield "### " + joining.labelled(model_work.step_name(step), wording.step_label(step))
    told = [_labelled(tr("Action"), step.action)] if step.action else []
    if how := model_work.how(step):
        told.append(_labelled(tr("How"), how))
    if did := outline.spelled_out(step):
        told.append(_label(tr("In detail")))
        for sentence in did:
            mark = f" *({tr(model_work.CHOSEN)})*" if sentence in step.chosen else ""
            told.append(f"  - {markdown(sentence, '    ')}{mark}")
    rows = [
        (tr("Expected"), step.expected),
        (tr("Seen"), outline.seen(step)),
        (tr("Why"), outline.why(step)),
        *model_work.sources(step),
        *_opinions(step.evaluation, of_step=True),
        *((tr("Note"), retold(note)) for note in step.notes),
        *outline.unseen_troubles(step),
        (tr(model_work.ACCOUNT), step.model_comment),
        (tr("Written at"), retold(step.place)),
    ]
    told.extend(_labelled(label, text) for label, text in rows if text)
    yield "\n".join(told)
    if step.log:
        yield markdown_link(tr("The app's log"), outline.link_from(item, step.log))
    if step.screenshot:
        description = tr("The screen at step {number}", number=step.number)
        yield image(description, outline.link_from(item, step.screenshot))


def _opinions(evaluation: Evaluation | None, *, of_step: bool) -> list[tuple[str, str]]:
    both = model_work.opinions(evaluation, of_step=of_step) if evaluation else ()
    return [(whose, joining.sentences(joining.sentence(word), why)) for whose, _, word, why in both]


def _labelled(label: str, text: str) -> str:
    return f"{_label(label)} {markdown(text, '  ')}"


def _label(label: str) -> str:
    return f"- **{joining.labelled(label, '').rstrip()}**"


def image(description: str, address: str) -> str:
    return f"![{description}]({address})"


def facts(facts: Iterable[tuple[str, str]]) -> str:
    # The names are not bold: a finding called "Status" would read as the line that scripts seek.
    return bullets(joining.labelled(name, value) for name, value in facts)


def bullets(texts: Iterable[str]) -> str:
    return "\n".join(f"- {markdown(text, '  ')}" for text in texts)


def table(head: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ("---",) * len(head), *rows))


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(block for block in blocks if block) + "\n"
