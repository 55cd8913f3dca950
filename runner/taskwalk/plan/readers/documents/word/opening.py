"""Opens a .docx file, or says why it can't be read.

python-docx loads every part, and so refuses a file with a link to a missing picture, which Word
opens and saves unchanged. It does not know Word's "Strict" format either.
"""

import codecs
import io
import posixpath
import zipfile
from typing import Any, NamedTuple

from lxml import etree

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers.archive import DAMAGED, LOCKED, check_archive
from taskwalk.plan.readers.case import EMPTY
from taskwalk.plan.readers.documents.word.styles import Styles, W
from taskwalk.plan.readers.documents.word.symbols import MATH

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_OLD_FORMAT = b"\xd0\xcf\x11\xe0"
_STRICT = {
    b"http://purl.oclc.org/ooxml/wordprocessingml/main": W.strip("{}").encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/relationships": RELATIONSHIPS.encode(),
    b"http://purl.oclc.org/ooxml/officeDocument/math": MATH.strip("{}").encode(),
}
_MOST_NODES = 2_000_000
"""Tags and attributes. Parsed, each takes over a hundred bytes, however few it was packed in."""


class Document(NamedTuple):
    body: Any
    styles: Styles
    links: dict[str, str]
    """Addresses outside the file, by the id under which the body refers to them."""


def open_document(data: bytes) -> Document:
    if not data.strip():
        raise UnreadableFile(EMPTY)
    if data.startswith(_OLD_FORMAT) and "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableFile(LOCKED)
    if not data.startswith(b"PK"):
        raise UnreadableFile("this is not a .docx file, whatever its name says. Save it as one.")
    check_archive(data)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_markup(archive)
        try:
            document = _document(archive)
        except (etree.LxmlError, KeyError, UnicodeError):
            raise UnreadableFile(DAMAGED) from None
    if document.body is None:
        raise UnreadableFile(DAMAGED)
    return document


def _document(archive: zipfile.ZipFile) -> Document:
    names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def part(path: str) -> Any:
        return _parsed(archive.read(names[path.lower()]))

    def relations(path: str) -> tuple[dict[str, str], dict[str, str]]:
        """A part's other parts by their kind, and its links."""
        folder, name = posixpath.split(path)
        listed = posixpath.join(folder, "_rels", f"{name}.rels")
        parts, links = {}, {}
        for each in part(listed) if listed.lower() in names else ():
            target = each.attrib["Target"]
            if each.get("TargetMode") == "External":
                links[each.attrib["Id"]] = target
            else:
                whole = posixpath.normpath(posixpath.join("/", folder, target))
                parts[each.attrib["Type"].rpartition("/")[2]] = whole.lstrip("/")
        return parts, links

    main = relations("")[0]["officeDocument"]
    parts, links = relations(main)
    styles, numbering = (part(parts[k]) if k in parts else None for k in ("styles", "numbering"))
    return Document(part(main).find(f"{W}body"), Styles(styles, numbering), links)


def _parsed(xml: bytes) -> Any:
    # The format allows only these two encodings. Another could hide tags from `_check_markup`.
    if xml.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        xml = xml.decode("utf-16").encode()
    for strict, usual in _STRICT.items() if b"//purl.oclc.org/ooxml" in xml[:5000] else ():
        xml = xml.replace(strict, usual)
    # An element's text ends at the first comment, instruction or entity within it.
    parser = etree.XMLParser(
        encoding="utf-8",
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
        resolve_entities=False,
    )
    root = etree.fromstring(xml, parser)
    if root.getroottree().docinfo.doctype:
        raise UnreadableFile(DAMAGED)
    return root


def _check_markup(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) <= _MOST_NODES:
        return
    nodes = 0
    for member in archive.infolist():
        with archive.open(member) as stream:
            while piece := stream.read(limits.MEGABYTE):
                nodes += piece.count(b"<") - piece.count(b"</") + piece.count(b"=")
                if nodes > _MOST_NODES:
                    raise UnreadableFile(
                        f"the document is over the limit of {_MOST_NODES:,} pieces of text and "
                        "formatting. Split it."
                    )
