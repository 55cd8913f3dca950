"""Goes through the paragraphs and tables of a Word document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lxml.etree import XPath

from taskwalk.errors import UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.declared import Declared
from taskwalk.plan.front_matter import split_front_matter
from taskwalk.plan.readers.case import check_passage
from taskwalk.plan.readers.documents.lines import (
    Indents,
    Line,
    check_length,
    check_nesting,
    check_stretch,
    is_rule,
    joined,
    plain_line,
    wraps,
)
from taskwalk.plan.readers.documents.markdown.inline import gives_address
from taskwalk.plan.readers.documents.merged_cells import Cell, plain_rows
from taskwalk.plan.readers.documents.word.opening import RELATIONSHIPS, open_document
from taskwalk.plan.readers.documents.word.styles import TEXT, Look, W, is_on, number_of, value_of
from taskwalk.plan.readers.documents.word.symbols import UNKNOWN, spell_out
from taskwalk.plan.readers.tables.columns import Row

_LINK = f"{{{RELATIONSHIPS}}}id"
_PREFIX = {"w": W.strip("{}")}
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = (f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}rPr", f"{W}sdtPr", f"{W}rt", _FALLBACK)
_PARAGRAPH, _TABLE, _RUN, _BOX = (W + tag for tag in ("p", "tbl", "r", "txbxContent"))
_PROPERTIES, _RUN_PROPERTIES = f"{W}pPr", f"{W}rPr"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_IN_A_RUN = tuple(W + tag for tag in ("t", "txbxContent", *_CHARACTERS))
_LEFT_OUT = {
    f"{W}del": "tracked deletions",
    f"{W}footnoteReference": "footnotes",
    f"{W}endnoteReference": "endnotes",
    f"{W}commentReference": "comments",
    f"{W}headerReference": "page headers",
    f"{W}footerReference": "page footers",
    f"{W}object": "embedded objects",
    "{http://schemas.openxmlformats.org/drawingml/2006/picture}pic": "pictures",
}
_PLAIN = Look("", 0, False, None, 0, None, 0)
_TAB = 360
"""Twentieths of a point."""


def _children(parent: Any, *tags: str) -> Iterator[Any]:
    """Looks through content controls and tracked insertions, which only wrap what they hold."""
    for child in parent:
        if (tag := child.tag) in tags:
            yield child
        elif tag not in _UNSEEN and not _holds_no_text_of_its_own(child):
            yield from _children(child, *tags)


def _holds_no_text_of_its_own(control: Any) -> bool:
    if control.tag != f"{W}sdt":
        return False
    gallery = value_of(control, "sdtPr/docPartObj/docPartGallery")
    prompt = is_on(control, "sdtPr/showingPlcHdr") and control.getparent().tag != f"{W}tr"
    return prompt or gallery == "Table of Contents"


@dataclass(slots=True)
class _Paragraph:
    text: str = ""
    bold: bool = True
    look: Look = _PLAIN
    boxes: list[Any] = field(default_factory=list)


class Body:
    def __init__(self, data: bytes) -> None:
        body, self.styles, self.links = open_document(data)
        spell_out(body)
        self.left_out = dict.fromkeys(_LEFT_OUT[each.tag] for each in body.iter(*_LEFT_OUT))
        self.warnings: list[str] = []
        self.lines: list[Line] = []
        self.typed: list[str] = []
        """Every line as plain text, for front matter and rules."""
        self.indents = Indents(least=_TAB / 2)
        self.paragraphs = self.tables = 0
        self.gap = True
        self.has_deletions = next(body.iter(f"{W}del", f"{W}moveFrom"), None) is not None
        self.hides = self.styles.may_hide(body)
        if next(body.iter(f"{W}altChunk"), None) is not None:
            raise UnreadableFile(
                "part of the document is still in another format. Open it in Word, and save it."
            )
        check_length(int(body.xpath("count(.//w:p)", namespaces=_PREFIX)))
        texts = XPath(".//w:t/text()", namespaces=_PREFIX, smart_strings=False)
        if sum(map(len, texts(body))) > limits.FILE_BYTES:
            megabytes = limits.FILE_BYTES // limits.MEGABYTE
            raise UnreadableFile(f"its text is over the limit of {megabytes} MB. Split it.")
        self._blocks(body)

    def front_matter(self) -> tuple[Declared, list[Line]]:
        declared, rest = split_front_matter("\n".join(self.typed))
        if not declared.values:
            return declared, self.lines
        taken = self.typed[: len(rest) - len(rest.lstrip("\n"))]
        count = sum(bool(raw.strip()) and not is_rule(raw) for raw in taken)
        return Declared(declared.values), self.lines[count:]

    def _blocks(self, parent: Any) -> None:
        for element, paragraph in self._contents(parent, ""):
            if paragraph is None:
                self._table(element)
                continue
            self.paragraphs += 1
            self._add(paragraph, f"paragraph {self.paragraphs}")
            for box in paragraph.boxes:
                self._blocks(box)

    def _contents(self, parent: Any, place: str) -> Iterator[tuple[Any, _Paragraph | None]]:
        """Each table, and each paragraph with its text."""
        paragraph = _Paragraph()
        element = None
        for element in _children(parent, _PARAGRAPH, _TABLE):
            if element.tag == _TABLE:
                yield element, None
                continue
            self._read(element, paragraph, place or f"paragraph {self.paragraphs + 1}")
            # With its mark deleted, a paragraph runs on into the next.
            gone = self.has_deletions and any(
                value_of(element, f"pPr/rPr/{tag}") is not None for tag in ("del", "moveFrom")
            )
            if not gone:
                yield element, paragraph
                paragraph = _Paragraph()
        if paragraph.text or paragraph.boxes:
            yield element, paragraph

    def _read(self, element: Any, paragraph: _Paragraph, place: str) -> None:
        # Each visit to an element makes an object for it, which is most of the time taken here.
        properties, linked, runs = None, None, []
        for child in element:
            if (tag := child.tag) == _RUN:
                runs.append((child, element))
            elif tag == _PROPERTIES:
                properties = child
            elif tag not in _UNSEEN and not _holds_no_text_of_its_own(child):
                runs += [(run, run.getparent()) for run in _children(child, _RUN)]
        look = paragraph.look = self.styles.look(element, properties)
        for run, parent in runs:
            text, is_styled = _text_of(run, paragraph.boxes)
            if self.hides and text.strip() and self.styles.is_hidden(element, run):
                self._warn(f"{place}: text that is hidden or struck out is not run or checked.")
                continue
            if UNKNOWN in text:
                self._warn(f"{place}: a symbol or an equation can't be read. Type it as text.")
            if parent is linked:
                continue
            link = None if parent is element else self.links.get(parent.get(_LINK))
            if link is not None and gives_address(paragraph.text):
                text, linked = link, parent
            paragraph.text += text
            check_passage(paragraph.text, place)
            if paragraph.bold and text.strip(": \t"):
                paragraph.bold = self.styles.is_bold(look, run) if is_styled else look.bold

    def _warn(self, warning: str) -> None:
        if warning not in self.warnings[-1:]:
            self.warnings.append(warning)

    def _add(self, paragraph: _Paragraph, place: str) -> None:
        look = paragraph.look
        marker, style = self.styles.marker(look), look.style
        if style.startswith("toc ") or style == "table of figures":
            self.left_out["the table of contents"] = None
            return
        text = paragraph.text
        if marker and text.strip():
            text = f"{marker.text} {text.strip()}"
        raws = text.split("\n")
        self.typed += raws
        check_length(len(self.typed))
        level = look.heading_level
        if level and text.strip():
            self.indents.items.clear()
            self.lines.append(Line(" ".join(text.split()), place, "heading", level, gap=True))
            check_stretch(self.lines)
            return
        indent = look.indent(marker) or (marker.level + 1 if marker else 0) * _TAB
        for count, raw in enumerate(raws):
            if not raw.strip() or is_rule(raw):
                self.gap = True
                continue
            line = plain_line(raw.replace("\t", " ") if marker else raw, place)
            if count and not self.gap and self.lines and wraps(self.lines[-1], line, full=False):
                self.lines[-1] = joined(self.lines[-1], line)
                continue
            # An item's later lines hang below its text, further in than its marker.
            hangs = _TAB if count and marker else 0
            left = indent + hangs + line.depth * _TAB / 4
            depth = self.indents.depth(left, place, item=line.kind == "item")
            # Word puts space between paragraphs, where a text file has a blank line.
            after_list = bool(self.lines) and self.lines[-1].kind == "item" and not count
            gap = self.gap or (after_list and line.kind == "text" and not depth)
            depth = line.depth if line.kind == "heading" else depth
            self.lines.append(line.placed(depth, gap=gap, strong=paragraph.bold))
            check_stretch(self.lines)
            self.gap = False

    def _table(self, table: Any) -> None:
        self.tables += 1
        rows = list(_children(table, f"{W}tr"))
        cells = [cell for row in rows[:2] for cell in _children(row, f"{W}tc")]
        if len(rows) == 1 == len(cells):  # only a frame
            self._blocks(cells[0])
            return
        place = f"table {self.tables}"
        read = self._rows(table, place, 0)
        self.typed += [" | ".join(row.cells) for row in read]
        check_length(len(self.typed))
        self.lines.append(Line("", place, "table", gap=True, rows=tuple(read)))
        self.gap = True

    def _rows(self, table: Any, name: str, depth: int) -> list[Row]:
        check_nesting(depth, name)
        rows: list[tuple[list[Cell], str]] = []
        for row in _children(table, f"{W}tr"):
            if value_of(row, "trPr/del") is not None:
                continue
            place = f"{name}, row {len(rows) + 1}"
            column = max(number_of(row, "trPr/gridBefore") or 0, 0)
            cells = []
            for cell in _children(row, f"{W}tc"):
                cells.append(self._cell(cell, column, place, depth))
                column += max(number_of(cell, "tcPr/gridSpan") or 1, 1)
            rows.append((cells, place))
        return plain_rows(rows)

    def _cell(self, cell: Any, column: int, place: str, depth: int) -> Cell:
        texts: list[str] = []
        inner: list[Row] = []
        parents = [cell]
        for parent in parents:
            for element, paragraph in self._contents(parent, place):
                if paragraph is None:
                    inner += self._rows(element, f"{place}, inner table", depth + 1)
                    continue
                marker, text = self.styles.marker(paragraph.look), paragraph.text.strip()
                # A column of step numbers is often a list of empty paragraphs.
                if marker and (text or (len(cell.findall(f"{W}p")) == 1 and marker.text != "-")):
                    text = f"{'  ' * marker.level}{marker.text} {text}".rstrip()
                texts.append(re.sub(r"\t+", " ", text))
                parents += paragraph.boxes
        text = "\n".join(filter(None, texts))
        merged = value_of(cell, "tcPr/vMerge") in ("", "continue") and not text
        return Cell(column, None if merged else text, tuple(inner))


def _text_of(run: Any, boxes: list[Any]) -> tuple[str, bool]:
    """Also whether the run has properties of its own. Its text boxes go to `boxes`."""
    text, is_styled = "", False
    for child in run:
        if (tag := child.tag) == _RUN_PROPERTIES:
            is_styled = True
        elif tag == TEXT:
            text += _characters(child, tag)
        elif tag not in _UNSEEN:
            for part in [child] if tag in _IN_A_RUN else _children(child, *_IN_A_RUN):
                boxes += [part] if part.tag == _BOX else []
                text += _characters(part, part.tag)
    return text, is_styled


def _characters(part: Any, tag: str) -> str:
    if tag == TEXT:
        return str(part.text or "").replace("\xa0", " ").replace("\n", " ")
    return _CHARACTERS.get(tag.removeprefix(W), "")
