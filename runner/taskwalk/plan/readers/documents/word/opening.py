"""Opens a .docx file, or says why it can't be read."""

import io
import zipfile
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.package import Package

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers.archive import DAMAGED, LOCKED, check_archive
from taskwalk.plan.readers.case import EMPTY
from taskwalk.plan.readers.documents.word.styles import Styles, W

_OLD_FORMAT = b"\xd0\xcf\x11\xe0"
_MOST_NODES = 2_000_000
"""Tags and attributes. Parsed, each takes over a hundred bytes, however few it was packed in."""


def open_document(data: bytes) -> tuple[Any, Styles]:
    """The main part, and the styles that it refers to."""
    if not data.strip():
        raise UnreadableFile(EMPTY)
    if data.startswith(_OLD_FORMAT) and "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableFile(LOCKED)
    if not data.startswith(b"PK"):
        raise UnreadableFile("this is not a .docx file, whatever its name says. Save it as one.")
    check_archive(data)
    _check_markup(data)
    try:
        part: Any = Package.open(io.BytesIO(data)).main_document_part
        # Otherwise the parts form a circle, and each file's XML stays until the collector runs.
        vars(part.package).clear()
        related = {each.reltype: each for each in part.rels.values() if not each.is_external}
        styles, numbering = (
            related[kind].target_part.element if kind in related else None
            for kind in (RELATIONSHIP_TYPE.STYLES, RELATIONSHIP_TYPE.NUMBERING)
        )
        if part.element.find(f"{W}body") is not None:
            return part, Styles(styles, numbering)
    except Exception:  # on damaged input python-docx and lxml raise most of Python's own errors
        raise UnreadableFile(DAMAGED) from None
    raise UnreadableFile(DAMAGED)


def _check_markup(data: bytes) -> None:
    nodes = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) <= _MOST_NODES:
            return
        for member in archive.infolist():
            with archive.open(member) as stream:
                while piece := stream.read(limits.MEGABYTE):
                    nodes += piece.count(b"<") - piece.count(b"</") + piece.count(b"=")
                    if nodes > _MOST_NODES:
                        raise UnreadableFile(
                            f"the document is over the limit of {_MOST_NODES:,} pieces of text and "
                            "formatting. Split it."
                        )
