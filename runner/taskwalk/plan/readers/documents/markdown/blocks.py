"""Cuts Markdown into headings, items, paragraphs and tables.

It goes line by line, as the writer saw the file. A CommonMark parser drops a row's spare cells,
counts unindented lines into the item above, and takes over half of the time that planning may.
"""

import re
from typing import Literal

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.case import check_passage
from taskwalk.plan.readers.documents.lines import (
    Indents,
    Line,
    check_length,
    check_nesting,
    check_stretch,
    is_rule,
    joined,
    label_of,
    plain_line,
    with_plain_spaces,
    wraps,
)
from taskwalk.plan.readers.documents.markdown.inline import (
    cell_text,
    is_bold,
    plain_text,
    without_tags,
)
from taskwalk.plan.readers.documents.typed_tables import table_at
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.tables.columns import Row

_COMMENT = re.compile(rf"({wording.QUOTED})|<!--(?:(?!<!--|-->).)*+-->", re.DOTALL)
_STRUCK = re.compile(rf"({wording.QUOTED})|(?<!~)~~[^~]++~~(?!~) ?")
_QUOTATION = re.compile(r"(?:[ \t]*+>[ ]?)++")
_HEADING = re.compile(r"(#{1,6})(?:\s+|$)(.*)")
_FENCE = re.compile(r"(`{3,}+)[^`]*|(~{3,}+).*")
_ITEM = re.compile(r"(?:[-*+]|(\d{1,9})[.)])(?:\s+|$)")
_TICK = re.compile(r"^\[[ xX]\]\s+")
_TABLE_TAG = re.compile(r"<(/?)table\b", re.IGNORECASE)
_CONTENTS_ENTRY = re.compile(r"\[[^\[\]]*+\]\(#[^()]*+\)")
_MARKED_CELL = re.compile(r"[*_\[<\\&\n]")
_WRAPPED_AT = 60


def without_struck(text: str) -> tuple[str, list[str]]:
    """The text without what is struck out, and a warning for each line that had any."""
    if "~~" not in text:
        return text, []
    lines, warnings = text.split("\n"), []
    for index, raw in enumerate(lines):
        if "~~" in raw and (kept := _STRUCK.sub(lambda found: found[1] or "", raw)) != raw:
            lines[index] = kept
            warnings.append(f"line {index + 1}: text that is struck out is not run or checked.")
    return "\n".join(lines), warnings


def markdown_lines(text: str) -> list[Line]:
    check_length(text.count("\n"))
    check_passage(max(text.split("\n"), key=len), "")
    if "<!--" in text:
        text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return _Blocks(with_plain_spaces(text).split("\n")).read()


class _Blocks:
    def __init__(self, source: list[str]) -> None:
        self.source = source
        self.lines: list[Line] = []
        self.indents = Indents(least=2)
        self.gap = False
        self.marked = ""
        """The latest line with its marks on, while the next may still be the rest of it."""
        self.full = False

    def read(self) -> list[Line]:
        index = 0
        while index < len(self.source):
            index = self._block(index)
        return self.lines

    def _block(self, index: int) -> int:
        """Reads what starts at this line, and gives the index of the next."""
        raw, place = self.source[index], f"line {index + 1}"
        if ">" in raw and (quoted := _QUOTATION.match(raw)):
            check_nesting(quoted[0].count(">"), place)
            raw = raw[quoted.end() :]
        text = raw.strip()
        if "<" in text or "&" in text:
            if (tag := _TABLE_TAG.match(text)) and not tag[1]:
                return self._html_table(index)
            text = without_tags(text)
        may_be_table = ("|" in raw or "+" in raw) and text and text[0] != "#"
        if may_be_table and (table := table_at(self.source, index)):
            rows = map(_unmarked_row, table[0])
            self._add(Line("", place, "table", self._depth(raw, place), None, True, rows=(*rows,)))
            return table[1]
        if not text or is_rule(text):
            self._underline(text)
            self.gap, self.marked = True, ""
        elif text[0] in "`~" and (fence := _FENCE.fullmatch(text)):
            return self._fenced(index, fence[1] or fence[2], self._depth(raw, place))
        elif text[0] == "#" and (heading := _HEADING.fullmatch(text)):
            self.indents.items.clear()
            title = plain_text(re.sub(r"(?:^| )#+$", "", heading[2]))
            self._add(Line(title, place, "heading", len(heading[1]), gap=self.gap))
        elif self.gap and not self.indents.items and raw.startswith("    ") and self._awaits():
            return self._indented(index)
        else:
            self._text(raw, text, place)
        return index + 1

    def _add(self, line: Line) -> None:
        self.lines.append(line)
        check_stretch(self.lines)
        self.gap, self.marked = False, ""

    def _depth(self, raw: str, place: str, *, item: bool = False) -> int:
        expanded = raw.expandtabs(4)
        return self.indents.depth(len(expanded) - len(expanded.lstrip()), place, item=item)

    def _underline(self, rule: str) -> None:
        """A rule straight below a lone line makes it a heading, unless it only ends a case."""
        if not self.marked or set(rule) not in ({"="}, {"-"}):
            return
        last = self.lines[-1]
        label = label_of(last)
        ends_a_case = rule[0] == "-" and (
            (label and label.value) or last.text.endswith(".") or wording.is_claim(last.text)
        )
        ends_a_case = ends_a_case or wording.is_command(last.text)
        alone = last.gap or len(self.lines) == 1
        if last.kind == "text" and alone and not last.depth and not ends_a_case:
            self.lines[-1] = Line(last.text, last.place, "heading", 1 + (rule[0] == "-"), gap=True)

    def _text(self, raw: str, text: str, place: str) -> None:
        full, self.full = self.full, len(text) >= _WRAPPED_AT
        text = text.removesuffix("\\")
        number, markers = None, 0
        while marker := _ITEM.match(text):
            markers += 1
            check_nesting(markers, place)
            text, number = text[marker.end() :], int(marker[1]) if marker[1] else number
        if markers and text[:1] == "[" and _CONTENTS_ENTRY.fullmatch(text):
            return
        line = _unmarked(text, place, number, item=markers > 0)
        if line.kind == "text" and self.marked and wraps(self.lines[-1], line, full=full):
            # Marks come off after wrapped lines are joined, as a quotation may span them.
            last = joined(self.lines[-1], line)
            self.marked = f"{self.marked} {text}"
            if len(self.marked) < 2000:
                last = last._replace(text=_unmarked(self.marked, place, None, item=False).text)
            self.lines[-1] = last
            return
        lazy = self.marked and not markers and not raw[:1].isspace() and line.kind == "text"
        depth = 0 if lazy else self._depth(raw, place, item=line.kind == "item")
        self._add(line.placed(depth, gap=self.gap, strong=line.strong))
        self.marked = text or " "

    def _awaits(self) -> bool:
        """Whether the latest line is a step such as "Type this:", whose value is to come."""
        if not self.lines or not self.lines[-1].text.endswith(":"):
            return False
        label = label_of(self.lines[-1])
        return not (label and label.role)

    def _give_value(self, block: list[str]) -> None:
        margin = min((len(raw) - len(raw.lstrip()) for raw in block if raw.strip()), default=0)
        value = "\n".join(raw[margin:] for raw in block).strip()
        last = self.lines.pop()
        self._add(last._replace(text=f"{last.text} `{value}`"))

    def _indented(self, start: int) -> int:
        end = start
        while end < len(self.source) and not self.source[end][:4].strip():
            end += 1
        self._give_value(self.source[start:end])
        return end

    def _fenced(self, start: int, fence: str, depth: int) -> int:
        """A block that is no step's value holds lines like the rest."""
        end = start + 1
        while end < len(self.source) and not self.source[end].lstrip("> \t").startswith(fence):
            end += 1
        block = self.source[start + 1 : end]
        if self._awaits():
            self._give_value(block)
            return end + 1
        for number, raw in enumerate(block, start + 2):
            if raw.strip():
                line = plain_line(raw, f"line {number}", gap=self.gap and number > start + 2)
                self._add(line if line.kind == "heading" else line._replace(depth=depth))
            self.gap = not raw.strip()
        self.marked = ""
        return end + 1

    def _html_table(self, start: int) -> int:
        from taskwalk.plan.readers.documents.markdown.html_tables import html_table

        place, open_tables = f"line {start + 1}", 0
        for index in range(start, len(self.source)):
            open_tables += sum(-1 if end else 1 for end in _TABLE_TAG.findall(self.source[index]))
            if open_tables <= 0:
                rows = html_table("\n".join(self.source[start : index + 1]), start + 1)
                self._add(Line("", place, "table", gap=True, rows=tuple(rows)))
                return index + 1
        raise UnreadableFile(f"{place}: this table never ends. Close it with </table>.")


def _unmarked_row(row: Row) -> Row:
    if not _MARKED_CELL.search("".join(row.cells)):
        return row
    return Row(tuple(cell_text(cell, row.place) for cell in row.cells), row.place)


def _unmarked(source: str, place: str, number: int | None, *, item: bool) -> Line:
    text = plain_text(source)
    worded = text[:1].isalpha() and number is None
    text, own, marked = wording.split_marker(_TICK.sub("", text) if text[:1] == "[" else text)
    number = own if number is None else number
    kind: Literal["item", "text"] = "item" if item or marked else "text"
    cites = worded and own is not None
    return Line(text, place, kind, 0, number, strong=is_bold(source), cites=cites)
