"""Tells which pages of a PDF hold no text that can be read, and gets their lines from the model."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.documents.lines import Line
from taskwalk.plan.readers.documents.markdown.blocks import markdown_lines
from taskwalk.plan.readers.documents.pdf.drawing import Page
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.reading import OTHER_WAYS, Reading
from taskwalk.plan.readers.tables.columns import Row

_UNMAPPED = re.compile(r"[\x00-\x08\x0e-\x1f\ufffd]|\(cid:\d+\)|(?:• ){3}")
_STAMP_WORDS = 25
"""A scanner may print a date or its own name on each picture."""
_MOST_PAGES = 200
_MOST_PIXELS = 150_000_000
"""An A4 page at 1,200 dots an inch has a little less."""
_ILLEGIBLE = "[illegible]"


def is_scan(page: Page) -> bool:
    """Whether it is a picture, or its font does not say which letters it draws."""
    if not page.words:
        return page.pictured > 0
    if _UNMAPPED.search(" ".join(word.text for word in page.words)):
        return True
    return page.pictured > 0.7 and len(page.words) < _STAMP_WORDS and not _is_cover(page)


def _is_cover(page: Page) -> bool:
    """A cover may be a picture with a title on it."""
    return page.number == 1 and max(word.size for word in page.words) >= 18


def named(pages: Sequence[int]) -> str:
    """As in "pages 1 to 3, 7"."""
    runs = [f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in _runs(pages)]
    return f"page{'s' * (len(pages) > 1)} {', '.join(runs)}"


def _runs(pages: Sequence[int]) -> Iterator[list[int]]:
    for _, run in groupby(enumerate(pages), key=lambda each: each[1] - each[0]):
        yield [number for _, number in run]


def transcribed(
    data: bytes, scans: Sequence[Page], reading: Reading
) -> tuple[dict[int, list[Line]], list[str]]:
    """The lines of each run of scanned pages by its first page, and warnings."""
    numbers = [page.number for page in scans]
    _check_size(scans)
    try:
        if not reading.transcribe:
            raise UnreadableFile(f"no model is set up. Set one, {OTHER_WAYS}.")
        found = reading.transcribe(reading.file, data, numbers)
    except UnreadableFile as error:
        raise UnreadableFile(
            f"{named(numbers)}: this is scanned (its text can't be copied), and {error}"
        ) from None
    said = f"{named(numbers)}: transcribed by the model {found.model}"
    said += f", and kept in {found.kept_in}" if found.kept_in else ""
    reading.account.append(said)
    if blank := [number for number in numbers if not found.pages[number].strip()]:
        reading.account.append(f"{named(blank)}: passed over, as the model found no text there")
    if unclear := [number for number in numbers if _ILLEGIBLE in found.pages[number].lower()]:
        fix = f'Put the words in place of "{_ILLEGIBLE}" in {found.kept_in}, or scan'
        raise UnreadableFile(
            f"{named(unclear)}: the model could not make out all of the text. "
            f"{fix if found.kept_in else 'Scan'} it again."
        )
    usage = found.usage
    warning = (
        f"{said} (calls: {usage.model_calls}, tokens: {usage.input_tokens + usage.output_tokens:,})"
        ". Compare it with the scan, as a model may misread or leave out a line."
    )
    lines = {run[0]: _lines(run, found.pages) for run in _runs(numbers)}
    return lines, [warning] if usage.model_calls else []


def _check_size(scans: Sequence[Page]) -> None:
    if len(scans) > _MOST_PAGES:
        raise UnreadableFile(f"the PDF is over the limit of {_MOST_PAGES} scanned pages. Split it.")
    if large := [page.number for page in scans if page.pixels > _MOST_PIXELS]:
        raise UnreadableFile(
            f"{named(large)}: the pictures are over the limit of {_MOST_PIXELS:,} pixels a page. "
            "Scan at a lower resolution."
        )


def _lines(numbers: Sequence[int], pages: Mapping[int, str]) -> list[Line]:
    """Read as one text, since a sentence or a table may run over pages."""
    source: list[str] = []
    starts = []
    for number in numbers:
        own = pages[number].strip("\n").split("\n")
        if source and (own[0].startswith("|") or not wording.continues(source[-1], own[0])):
            source.append("")
        starts.append(len(source))
        source += own

    def cited(place: str) -> str:
        index = int(place.removeprefix("line ")) - 1
        page = bisect_right(starts, index) - 1
        return f"page {numbers[page]}, line {index - starts[page] + 1} of the transcription"

    return [
        line._replace(
            place=cited(line.place), rows=tuple(Row(r.cells, cited(r.place)) for r in line.rows)
        )
        for line in markdown_lines("\n".join(source))
    ]
