"""Writes every report of a run into its folder."""

from collections.abc import Iterator
from pathlib import Path

from taskwalk.errors import TaskwalkError
from taskwalk.reports import markdown, outline, pages
from taskwalk.reports.junit import junit
from taskwalk.results.model import RunResult


def write_reports(result: RunResult, folder: Path) -> None:
    """Replaces any earlier reports. One that can't be written does not cost the others."""
    problem = ""
    for name, text in _reports(result):
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
        except OSError as error:
            problem = problem or f"The report {path} could not be written: {error.strerror}."
    if problem:
        raise TaskwalkError(f'{problem} Put that right, then run: taskwalk report "{folder}"')


def _reports(result: RunResult) -> Iterator[tuple[str, str]]:
    # The run's own files come first, as they matter most if the disk fills up.
    yield outline.STYLESHEET, pages.stylesheet()
    yield outline.INDEX, pages.index(result)
    yield outline.SUMMARY, markdown.summary(result)
    yield "junit.xml", junit(result)
    for item in result.items:
        yield item.report, markdown.item_report(item, result.run)
        yield outline.page(item), pages.item_page(item, result.run)
