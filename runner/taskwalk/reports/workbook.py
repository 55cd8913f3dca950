"""The run as a spreadsheet: a row for each case, and one for each step."""

import io
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from xlsxwriter import Workbook

from taskwalk.reports import changes, model_work, outline, wording
from taskwalk.reports.escaping import printable
from taskwalk.reports.verdict import verdict
from taskwalk.results.history import History
from taskwalk.results.model import RunResult, StepResult

Row = tuple[str | float, ...]

# Excel's limits. It counts a cell's text in UTF-16.
_MOST_ROWS, _MOST_UNITS = 1_048_576, 32_767
_CUT = " … (cut: a cell holds no more)"
_MOST_METADATA = 30

_CASES = {"Id": 34, "Kind": 10, "Title": 40, "Result": 20, "Outcome": 10, "Why": 60, "Change": 36}
_CASES |= {"Tags": 18, "Known issue": 24, "Attempts": 11, "Worker": 12, "Seconds": 11}
_CASES |= {"Report": 30, "Screenshot": 30, "Video": 20}
_STEPS = {"Id": 34, "Title": 30, "Step": 14, "Action": 44, "Expected": 40, "Result": 20}
_STEPS |= {"Seen": 30, "Why": 50, "How": 26, "Seconds": 11, "Screenshot": 30}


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
        platform = [("Platform", 12)] if wording.platforms(result) else []
        cases = [*_CASES.items(), *platform, *((name, 18) for name in own)]
        _fill(
            book, "Summary", [("Run", 24), (result.run.id, 100)], _summary(result, history), styles
        )
        _fill(book, "Cases", cases, _cases(result, history, own), styles)
        _fill(book, "Steps", list(_STEPS.items()), _steps(result), styles)
    return file.getvalue()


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
        if name != "Summary":
            sheet.freeze_panes(1, 0)
            sheet.autofilter(0, 0, last, len(columns) - 1)
        if last < _MOST_ROWS - 1:
            return
        number += 1


def _fitted(text: str) -> str:
    text = printable(text)
    if len(text) * 2 > _MOST_UNITS and len(units := text.encode("utf-16-le")) > 2 * _MOST_UNITS:
        return units[: 2 * (_MOST_UNITS - len(_CUT))].decode("utf-16-le", "ignore") + _CUT
    return text


def _summary(result: RunResult, history: History) -> Iterator[Row]:
    said = verdict(result)
    yield "Verdict", str(said)
    yield "Gate", said.rule
    yield "Started", wording.moment(result.run.started)
    yield "Took", wording.duration(result.run.seconds)
    yield from ((wording.LABELS[key], n) for key, n in wording.shown_counts(result).items())
    changed = changes.sentence(changes.groups(result, history), history)
    yield "What changed", changed or changes.NO_EARLIER_RUN
    yield from (("Model", sentence) for sentence in model_work.of_run(result))
    yield from (("Warning", text) for text in (*result.run.warnings, *history.left_out))


def _cases(result: RunResult, history: History, own: list[str]) -> Iterator[Row]:
    names_platform = bool(wording.platforms(result))
    for item in result.items:
        yield (
            item.id,
            item.kind,
            outline.title(item),
            wording.LABELS[wording.standing(item)],
            item.outcome,
            wording.explanation(item),
            " ".join(changes.told(item, history.of(item.id))),
            ", ".join(item.tags),
            item.known_issue,
            len(item.attempts) + bool(item.attempt),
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
            (f"Precondition {step.number}", wording.precondition_label(step), step)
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
                step.observed,
                step.reason,
                model_work.how(step),
                step.seconds,
                (step.outcome in ("failed", "error") and step.screenshot) or "",
            )
