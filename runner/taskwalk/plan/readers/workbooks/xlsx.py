"""Reads an .xlsx workbook.

openpyxl's streaming mode shows neither merged cells nor hidden rows, and its full mode needs
several times the time and memory that a large suite may take. So the parts are streamed here.
"""

import posixpath
import re
from functools import lru_cache
from zipfile import ZipFile

from taskwalk.plan.readers.tables.columns import Mark
from taskwalk.plan.readers.workbooks.grid import Budget, Grid, Sheet, Text, shown
from taskwalk.plan.readers.workbooks.numbers import put_number
from taskwalk.plan.readers.workbooks.parts import Attributes, Part, local, read_part

_ESCAPE = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_DIGITS = "0123456789"
_YES = ("1", "true")


def read_xlsx(archive: ZipFile) -> list[Sheet]:
    budget = Budget()
    paths = {name.replace("\\", "/").lower(): name for name in archive.namelist()}

    def read(path: str, part: Part) -> None:
        read_part(archive, paths[path.lower()], part, budget)

    read("_rels/.rels", package := _Relations(""))
    folder, name = posixpath.split(package.by_kind["officeDocument"])
    read(posixpath.join(folder, name), book := _Book())
    read(posixpath.join(folder, "_rels", f"{name}.rels"), relations := _Relations(folder))
    strings, styles = _Strings(), _Styles()
    for kind, part in (("sharedStrings", strings), ("styles", styles)):
        if (path := relations.by_kind.get(kind, "")).lower() in paths:
            read(path, part)
    sheets = []
    for title, id, hidden in book.sheets:
        grid = Grid(title, budget, hidden)
        if id in relations.worksheets:
            read(relations.worksheets.pop(id), _Cells(grid, strings, styles, book.from_1904))
        sheets.append(grid.sheet())
    return sheets


class _Relations(Part):
    def __init__(self, folder: str) -> None:
        super().__init__()
        self.folder = folder
        self.by_kind: dict[str, str] = {}
        self.worksheets: dict[str, str] = {}

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "Relationship":
            path = posixpath.normpath(posixpath.join("/", self.folder, attributes["Target"]))
            kind = attributes["Type"].rpartition("/")[2]
            self.by_kind[kind] = path.lstrip("/")
            if kind == "worksheet":
                self.worksheets[attributes["Id"]] = path.lstrip("/")


class _Book(Part):
    def __init__(self) -> None:
        super().__init__()
        self.sheets: list[tuple[str, str, bool]] = []
        self.from_1904 = False

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "sheet":
            id = {local(key): value for key, value in attributes.items()}["id"]
            hidden = attributes.get("state", "visible") != "visible"
            self.sheets.append((attributes["name"], id, hidden))
        elif name == "workbookPr" and "date1904" in attributes:
            self.from_1904 = attributes["date1904"] in _YES


class _Styles(Part):
    def __init__(self) -> None:
        super().__init__()
        self.cells: dict[str, tuple[int | str, bool]] = {}
        """For each style, its number format (or a built-in one's id), and whether it strikes."""
        self._codes: dict[str, str] = {}
        self._fonts = -1
        self._striking: set[str] = set()
        self._within = ""

    def start(self, name: str, attributes: Attributes) -> None:
        if name in ("numFmts", "fonts", "cellXfs", "cellStyleXfs", "dxfs", "extLst"):
            self._within = name
        elif (self._within, name) == ("numFmts", "numFmt"):
            self._codes[attributes["numFmtId"]] = attributes.get("formatCode", "")
        elif (self._within, name) == ("fonts", "font"):
            self._fonts += 1
        elif (self._within, name) == ("fonts", "strike") and attributes.get("val", "1") in _YES:
            self._striking.add(str(self._fonts))
        elif (self._within, name) == ("cellXfs", "xf"):
            id = attributes.get("numFmtId", "0")
            strikes = attributes.get("fontId", "0") in self._striking
            self.cells[str(len(self.cells))] = self._codes.get(id, int(id)), strikes


class _Strings(Part):
    """The shared strings, and the way that any string is written: as runs."""

    def __init__(self) -> None:
        super().__init__()
        self.strings: list[str | list[tuple[str, bool | None]]] = []
        self._runs: list[tuple[str, bool | None]] = []
        self._strikes: bool | None = None
        """None where the run has the cell's font."""
        self._is_reading_aid = False

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "t":
            self.text.clear()
        elif name == "rPr":
            self._strikes = False
        elif name == "strike":
            self._strikes = attributes.get("val", "1") in _YES
        elif name == "rPh":
            self._is_reading_aid = True

    def end(self, name: str) -> None:
        if name == "t":
            text = self.taken()
            if not self._is_reading_aid:
                text = _ESCAPE.sub(_unescaped, text) if "_x" in text else text
                self._runs.append((text, self._strikes))
        elif name in ("si", "is"):
            runs, self._runs, self._strikes = self._runs, [], None
            self.strings.append(runs[0][0] if len(runs) == 1 and runs[0][1] is None else runs)
        elif name in ("r", "rPh"):
            self._strikes, self._is_reading_aid = None, False

    def text_of(self, index: int, struck: bool) -> Text:
        string = self.strings[index]
        if isinstance(string, str):
            return string, Mark.STRUCK if struck else None
        return shown([(text, struck if strikes is None else strikes) for text, strikes in string])


class _Cells(_Strings):
    def __init__(self, grid: Grid, shared: _Strings, styles: _Styles, from_1904: bool) -> None:
        super().__init__()
        self.grid, self.shared, self.styles, self.from_1904 = grid, shared, styles, from_1904
        self._row = self._column = -1
        self._cell: Attributes = {}
        self._value: str | None = None
        self._formula: str | None = None

    def start(self, name: str, attributes: Attributes) -> None:
        if name == "c":
            self._cell, self._value, self._formula = attributes, None, None
            at = attributes.get("r")
            self._column = _column(at.rstrip(_DIGITS)) if at else self._column + 1
        elif name in ("v", "t", "f"):
            self.text.clear()
        elif name == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
            if attributes.get("hidden") in _YES:
                self.grid.hidden_rows.add(self._row)
        elif name == "mergeCell":
            first, _, last = attributes["ref"].replace("$", "").partition(":")
            top, bottom = (int(re.sub(r"\D", "", each) or 0) - 1 for each in (first, last))
            if bottom > top:
                self.grid.merges.append((top, bottom, _column(first.rstrip(_DIGITS))))
        elif name != "is":
            _Strings.start(self, name, attributes)

    def end(self, name: str) -> None:
        if name == "v":
            self._value = self.taken()
        elif name == "c":
            if self._value or self.strings or self._formula is not None:
                self._put()
        elif name == "f":
            self._formula = self.taken()
        else:
            _Strings.end(self, name)

    def _put(self) -> None:
        grid, row, column, value = self.grid, self._row, self._column, self._value
        kind = self._cell.get("t", "n")
        code, struck = self.styles.cells.get(self._cell.get("s", "0"), (0, False))
        mark = Mark.STRUCK if struck else None
        if self.strings:
            grid.put(row, column, *self.text_of(0, struck))
            self.strings.clear()
        elif not value:
            # A formula that gives an empty text is saved as a string with an empty value.
            if kind != "str" or value is None:
                grid.put(row, column, f"={self._formula}", mark or Mark.UNSAVED)
        elif kind == "s":
            grid.put(row, column, *self.shared.text_of(int(value), struck))
        elif kind == "n":
            put_number(grid, row, column, float(value), code, self.from_1904, mark)
        elif kind == "b":
            grid.put(row, column, "TRUE" if value in _YES else "FALSE", mark)
        else:
            grid.put(row, column, _ESCAPE.sub(_unescaped, value), mark)


def _unescaped(found: re.Match[str]) -> str:
    character = chr(int(found[1], 16))
    return character if character.isprintable() or character in "\t\n\r" else " "


@lru_cache(maxsize=4096)
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(letters)
    return sum(26**n * (ord(c) - ord("A") + 1) for n, c in enumerate(letters.upper()[::-1])) - 1
