"""Writes every report of a run into its folder."""

from collections.abc import Iterator
from pathlib import Path

from taskwalk.errors import TaskwalkError
from taskwalk.reports import markdown, outline, pages, wording
from taskwalk.reports.junit import junit
from taskwalk.reports.summary import summary
from taskwalk.reports.ticket import Tickets
from taskwalk.reports.workbook import workbook
from taskwalk.results.digest import digest_of, stored
from taskwalk.results.folder import DIGEST
from taskwalk.results.history import history_of
from taskwalk.results.model import RunResult
from taskwalk.translation import in_files


def warm_up() -> None:
    """With the import of this module, the work that can be done while a browser starts."""
    pages.compile_templates()


def write_reports(result: RunResult, folder: Path) -> None:
    """Replaces any earlier reports. One that can't be written does not cost the others."""
    with in_files():
        _write(result, folder)


def _write(result: RunResult, folder: Path) -> None:
    problem = ""
    made = None
    for name, content in _reports(result, folder):
        path = folder / name
        try:
            if path.parent != made:
                path.parent.mkdir(parents=True, exist_ok=True)
                made = path.parent
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        except OSError as error:
            problem = problem or f"The report {path} could not be written: {error.strerror}."
    if problem:
        raise TaskwalkError(f'{problem} Put that right, then run: taskwalk report "{folder}"')


def _reports(result: RunResult, folder: Path) -> Iterator[tuple[str, str | bytes]]:
    digest, tickets = digest_of(result), Tickets(result)
    history = history_of(digest, folder)
    # The run's own files come first, as they matter most if the disk fills up.
    yield DIGEST, stored(digest, folder)
    yield from ((name, pages.asset(name)) for name in (outline.STYLESHEET, outline.SCRIPT))
    yield outline.INDEX, pages.index(result, history)
    yield outline.SUMMARY, summary(result, history)
    yield outline.JUNIT, junit(result, folder)
    yield outline.WORKBOOK, workbook(result, history)
    is_mixed = len(wording.platforms(result)) > 1
    for item in result.items:
        past, ticket = history.of(item.id), tickets.of(item)
        yield item.report, markdown.item_report(item, result.run, past, ticket, is_mixed=is_mixed)
        yield outline.page(item), pages.item_page(item, result.run, past, ticket, is_mixed=is_mixed)
