"""Reads a PDF as a document. Its scanned pages go to the model."""

from collections.abc import Sequence

from taskwalk.errors import UnreadableFile
from taskwalk.plan.front_matter import split_front_matter
from taskwalk.plan.readers.case import Case, Rules
from taskwalk.plan.readers.documents.document import document_cases, document_phrases
from taskwalk.plan.readers.documents.pdf.drawing import Page
from taskwalk.plan.readers.documents.pdf.flow import flowed_lines, is_title, typed_text
from taskwalk.plan.readers.documents.pdf.pages import read_pages
from taskwalk.plan.readers.documents.pdf.scans import is_scan, named, transcribed
from taskwalk.plan.readers.documents.pdf.text import drop_margins, strips_of
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.reading import OTHER_WAYS, Reading


def read_cases(data: bytes, reading: Reading) -> list[Case]:
    pages = read_pages(data)
    if margins := drop_margins(pages):
        listed = ", ".join(f'"{wording.excerpt(text)}"' for text in margins[:5])
        reading.account.append(f"passed over page headers and footers: {listed}")
    scans = [page for page in pages if is_scan(page)]
    printed = [page for page in pages if not is_scan(page)]
    if pictured := [page.number for page in printed if page.pictured]:
        reading.account.append(f"passed over pictures on {named(pictured)}")
    read_out, warnings = transcribed(data, scans, reading) if scans else ({}, [])
    declared, lines = flowed_lines(printed, read_out)
    if columned := [page.number for page in printed if page.has_columns]:
        warnings.append(
            f"{named(columned)}: the text is set in columns, which are read from left to right. "
            "Compare the steps with the PDF, or use the file that it was made from."
        )
    has_list = any(line.kind in ("item", "table") for line in lines)
    if has_list and is_title(lines[0]):
        lines[0] = lines[0]._replace(kind="heading", depth=1)
    cases = document_cases(declared, lines, reading, step_a_line=not has_list)
    cases[0].warnings += warnings
    return cases


def read_phrases(data: bytes) -> list[Case]:
    if not data.strip():
        return []
    return document_phrases(*flowed_lines(_text_pages(data), {}), step_a_line=True)


def read_rules(data: bytes) -> Rules:
    if not data.strip():
        return Rules()
    strips = [strip for page in _text_pages(data) for strip in strips_of(page.words)]
    return Rules(*split_front_matter(typed_text(strips)))


def _text_pages(data: bytes) -> Sequence[Page]:
    pages = read_pages(data)
    drop_margins(pages)
    if scans := [page.number for page in pages if is_scan(page)]:
        raise UnreadableFile(
            f"{named(scans)}: this is scanned, and rules and phrases must be text. "
            f"Type them into a file, or {OTHER_WAYS}."
        )
    return pages
