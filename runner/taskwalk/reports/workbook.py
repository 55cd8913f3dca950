"""The run as a spreadsheet: a row for each case, and one for each step."""

import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from xlsxwriter import Workbook

from taskwalk.reports import changes, figures, joining, model_work, outline, standings, wording
from taskwalk.reports.escaping import printable
from taskwalk.reports.verdict import verdict
from taskwalk.results.history import History
from taskwalk.results.model import RunResult, StepResult
from taskwalk.retelling import retold
from taskwalk.translation import marked, tr

Row = tuple[str | float, ...]

# Excel's limits. It counts a cell's text in UTF-16.
_MOST_ROWS, _MOST_UNITS = 1_048_576, 32_767
_CUT = marked(" … (cut: a cell holds no more)")
_MOST_METADATA = 30

_CASES = {
    marked("Id"): 34,
    marked("Kind"): 10,
    marked("Title"): 40,
    marked("Result"): 20,
    marked("Outcome"): 10,
    marked("Why"): 60,
    marked("Change"): 36,
    marked("Tags"): 18,
    marked("Known issue"): 24,
    marked("Attempts"): 11,
    marked("Worker"): 12,
    marked("Seconds"): 11,
    marked("Report"): 30,
    marked("Screenshot"): 30,
    marked("Video"): 20,
}
_STEPS = {
    marked("Id"): 34,
    marked("Title"): 30,
    marked("Step"): 14,
    marked("Action"): 44,
    marked("Expected"): 40,
    marked("Result"): 20,
    marked("Seen"): 30,
    marked("Why"): 50,
    marked("How"): 26,
    marked("Seconds"): 11,
    marked("Screenshot"): 30,
}


def workbook(result: RunResult, history: History) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        # As Text, a cell that starts with "=" stays text even when someone edits it.
        styles = {
            "head": book.add_format({"bold": True, "bg_color": "#E8EBF1", "num_format": "@"}),
            "text": book.add_format({"valign": "top", "text_wrap": True, "num_format": "@"}),
            "long": book.add_format({"valign": "top", "text_wrap": True}),
            "number": book.add_format({"valign": "top", "align": "left"}),
        }
        # The team's own columns, such as a priority or a requirement, go back to them.
        own = list(dict.fromkeys(key for item in result.items for key in item.metadata))
        own = own[:_MOST_METADATA]
        platform = [(tr("Platform"), 12)] if wording.platforms(result) else []
        cases = [*_translated(_CASES), *platform, *((name, 18) for name in own)]
        _fill(
            book,
            tr("Summary"),
            [(tr("Run"), 24), (result.run.id, 100)],
            _summary(result, history),
            styles,
        )
        _fill(book, tr("Cases"), cases, _cases(result, history, own), styles)
        _fill(book, tr("Steps"), _translated(_STEPS), _steps(result), styles)
    return file.getvalue()


def _translated(columns: Mapping[str, int]) -> list[tuple[str, int]]:
    return [(tr(name), width) for name, width in columns.items()]


def _fill(
    book: Any,
    name: str,
    columns: list[tuple[str, int]],
    rows: Iterable[Row],
    styles: Mapping[str, Any],
) -> None:
    """Rows that a sheet has no room for go on in a further one."""
    rows, number = iter(rows), 1
    while True:
        sheet = book.add_worksheet(name if number == 1 else f"{name} {number}")
        for column, (head, width) in enumerate(columns):
            sheet.set_column(column, column, width)
            sheet.write_string(0, column, _fitted(head), styles["head"])
        last = 0
        for last, row in zip(range(1, _MOST_ROWS), rows, strict=False):
            for column, value in enumerate(row):
                if not isinstance(value, str):
                    sheet.write_number(last, column, value, styles["number"])
                elif value:
                    # Older Excel shows a Text cell of over 255 characters as ####.
                    style = styles["text" if len(value) <= 255 else "long"]
                    sheet.write_string(last, column, _fitted(value), style)
        if name != tr("Summary"):
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, last, len(columns) - 1)
        if last < _MOST_ROWS - 1:
            return
        number += 1


def _fitted(text: str) -> str:
    text = printable(text)
    if len(text) * 2 > _MOST_UNITS and len(units := text.encode("utf-16-le")) > 2 * _MOST_UNITS:
        cut = tr(_CUT)
        return units[: 2 * (_MOST_UNITS - len(cut))].decode("utf-16-le", "ignore") + cut
    return text


def _summary(result: RunResult, history: History) -> Iterator[Row]:
    said = verdict(result)
    yield tr("Verdict"), str(said)
    yield tr("Gate"), said.rule
    yield tr("Started"), figures.moment(result.run.started)
    yield tr("Took"), figures.duration(result.run.seconds)
    yield from ((standings.label(key), n) for key, n in standings.shown_counts(result).items())
    changed = changes.sentence(changes.groups(result, history), history)
    yield tr("What changed"), changed or tr(changes.NO_EARLIER_RUN)
    yield from ((tr("Model"), sentence) for sentence in model_work.of_run(result))
    yield from ((tr("Warning"), retold(text)) for text in (*result.run.warnings, *history.left_out))


def _cases(result: RunResult, history: History, own: list[str]) -> Iterator[Row]:
    names_platform = bool(wording.platforms(result))
    for item in result.items:
        yield (
            item.id,
            item.kind,
            outline.title(item),
            standings.label(standings.standing(item)),
            item.outcome,
            wording.explanation(item),
            joining.sentences(*changes.told(item, history.of(item.id))),
            ", ".join(item.tags),
            item.known_issue,
            len(item.other_attempts) + bool(item.attempt),
            item.worker,
            item.seconds,
            outline.page(item),
            outline.evidence(item) or "",
            item.video or "",
            *[wording.platform(item)] * names_platform,
            *(item.metadata.get(name, "") for name in own),
        )


def _steps(result: RunResult) -> Iterator[Row]:
    for item in result.items:
        before = (
            (model_work.precondition_name(step), wording.precondition_label(step), step)
            for step in item.preconditions
        )
        steps = ((step.number, wording.step_label(step), step) for step in item.steps)
        title = outline.title(item)
        labelled: list[tuple[str | int, str, StepResult]] = [*before, *steps]
        for number, label, step in labelled:
            yield (
                item.id,
                title,
                number,
                step.action,
                step.expected,
                label,
                outline.seen(step),
                retold(step.reason),
                model_work.how(step),
                step.seconds,
                (step.outcome in ("failed", "error") and step.screenshot) or "",
            )
