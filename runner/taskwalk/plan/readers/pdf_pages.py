"""Gets the text of a PDF's pages, or says why some of it can't be had."""

import io
import logging
import re
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pypdf import PageObject, PdfReader
from pypdf.errors import LimitReachedError

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers.case import EMPTY

_DAMAGED = "the PDF is damaged or malformed. Export it again."
_TOO_LARGE = (
    f"the PDF unpacks past the limit of {limits.UNPACKED_BYTES // limits.MEGABYTE} MB, or of "
    f"{limits.PDF_PAGE_BYTES // limits.MEGABYTE} MB a page. Export only the test case."
)
_PICTURE = re.compile(rb"\b(?:Do|BI)\b")
_DRAWING_BYTES = 2000
"""More drawing than a blank page with a border has, such as text turned into outlines."""


@dataclass(frozen=True)
class Page:
    text: str
    has_picture: bool
    heading: str
    """Its first words, where their type is larger or bolder than the rest."""


class _Complaints(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.lost_data = False

    def emit(self, record: logging.LogRecord) -> None:
        # pypdf carries on with what it could unpack, which may be half of the steps.
        self.lost_data |= record.name == "pypdf.filters"


def read_pages(data: bytes) -> list[Page]:
    if not data.strip():
        raise UnreadableFile(EMPTY)
    if b"%PDF-" not in data[:1024]:
        raise UnreadableFile("this is not a PDF, whatever its name says. Export it as one again.")
    try:
        with _quiet() as complaints:
            pages = _pages(PdfReader(io.BytesIO(data)))
    except UnreadableFile:
        raise
    except LimitReachedError:
        raise UnreadableFile(_TOO_LARGE) from None
    except Exception:  # on damaged input pypdf raises most of Python's own errors too
        raise UnreadableFile(_DAMAGED) from None
    if complaints.lost_data:
        raise UnreadableFile(_DAMAGED)
    return pages


@contextmanager
def _quiet() -> Iterator[_Complaints]:
    logger, complaints = logging.getLogger("pypdf"), _Complaints()
    propagate, level = logger.propagate, logger.level
    logger.addHandler(complaints)
    logger.propagate = False
    logger.setLevel(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield complaints
    finally:
        logger.removeHandler(complaints)
        logger.propagate = propagate
        logger.setLevel(level)


def _pages(reader: PdfReader) -> list[Page]:
    # A PDF that only forbids printing or editing opens with an empty password.
    if reader.is_encrypted and not reader.decrypt(""):
        raise UnreadableFile("the PDF is encrypted. Save a copy without a password.")
    tree: Any = reader.root_object["/Pages"]
    if len(reader.pages) < tree.get("/Count", 0):
        raise UnreadableFile(_DAMAGED)
    deadline = time.monotonic() + limits.PDF_SECONDS
    pages = []
    unpacked = 0
    for page in reader.pages:
        contents = page.get_contents()
        if contents is None and "/Contents" in page:
            raise UnreadableFile(_DAMAGED)
        drawing = b"" if contents is None else contents.get_data()
        size = len(drawing) + _forms_size(page)
        unpacked += size
        if size > limits.PDF_PAGE_BYTES or unpacked > limits.UNPACKED_BYTES:
            raise UnreadableFile(_TOO_LARGE)
        has_picture = len(drawing) > _DRAWING_BYTES or bool(_PICTURE.search(drawing))
        pages.append(_page(page, has_picture, deadline))
    return pages


def _forms_size(page: PageObject) -> int:
    resources: Any = page["/Resources"] if "/Resources" in page else {}  # noqa: SIM401 (resolves)
    objects = resources["/XObject"].values() if "/XObject" in resources else ()
    streams = [each.get_object() for each in objects]
    return sum(len(each.get_data()) for each in streams if each.get("/Subtype") == "/Form")


def _page(page: PageObject, has_picture: bool, deadline: float) -> Page:
    runs: list[tuple[str, tuple[float, bool]]] = []

    def keep_time(*_: object) -> None:
        if time.monotonic() > deadline:
            raise UnreadableFile(
                f"the PDF takes over the limit of {limits.PDF_SECONDS} seconds to read. "
                "Export only the test case."
            )

    def note_type(text: str, outer: Any, inner: Any, font: Any, size: float) -> None:
        if text.strip():
            bold = "bold" in str(font.get("/BaseFont", "") if font else "").lower()
            runs.append((text, (round(abs(size * outer[3] * inner[3]), 1), bold)))

    text = page.extract_text(visitor_operand_before=keep_time, visitor_text=note_type)
    keep_time()  # pypdf swallows what is raised within a form
    end = next((i for i, (_, face) in enumerate(runs) if face != runs[0][1]), 0)
    stands_out = end and runs[0][1] > runs[end][1]
    return Page(text, has_picture, " ".join(run for run, _ in runs[:end]) if stands_out else "")
