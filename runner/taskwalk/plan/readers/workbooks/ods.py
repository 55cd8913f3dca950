"""Reads an OpenDocument workbook, which holds each cell's text as it was shown."""

from zipfile import ZipFile

from taskwalk.errors import UnreadableFile
from taskwalk.plan.readers.archive import LOCKED
from taskwalk.plan.readers.tables.columns import Mark
from taskwalk.plan.readers.workbooks.grid import Budget, Grid, Sheet, Text, shown
from taskwalk.plan.readers.workbooks.parts import Attributes, Part, read_part

_CELLS = ("table-cell", "covered-table-cell")
_PARAGRAPHS = ("p", "h")
_BREAKS = {"tab": "\t", "line-break": "\n"}
_STRIKES = {"style:text-line-through-style", "style:text-line-through-type"}
_VALUES = ("string-value", "value", "date-value", "time-value", "boolean-value")


def read_ods(archive: ZipFile) -> list[Sheet]:
    names = archive.namelist()
    if "META-INF/manifest.xml" in names:
        with archive.open("META-INF/manifest.xml") as manifest:
            if b"encryption-data" in manifest.read(100_000):
                raise UnreadableFile(LOCKED)
    content = _Content()
    for name in ("styles.xml", "content.xml") if "styles.xml" in names else ("content.xml",):
        read_part(archive, name, content, content.budget)
    return content.sheets


class _Content(Part):
    def __init__(self) -> None:
        super().__init__()
        self.budget = Budget()
        self.sheets: list[Sheet] = []
        self._strikes: dict[str, bool] = {}
        self._hiding: set[str] = set()
        self._style = ""
        self._grid = Grid("", self.budget)
        self._column_styles: list[tuple[int, str]] = []
        """Each style, with the column before which it ends."""
        self._row = self._column = 0
        self._of_row: Attributes = {}
        self._of_cell: Attributes = {}
        self._cells: list[tuple[int, int, Text]] = []
        self._runs: list[tuple[str, bool]] = []
        self._struck: list[bool] = []
        """For the cell and each element that is open within its paragraph."""
        self._aside = 0
        """How deep within a cell's comment or drawing."""

    def start(self, name: str, attributes: Attributes) -> None:
        if self._aside or (len(self._struck) == 1 and name not in _PARAGRAPHS):
            self._aside += 1
        elif self._struck:
            self._start_within_cell(name, attributes)
        elif name in _CELLS:
            self._of_cell = attributes
            self._struck = [self._cell_strikes(attributes)]
        elif name == "table-row":
            self._of_row, self._column = attributes, 0
        elif name == "table-column":
            end = self._column_styles[-1][0] if self._column_styles else 0
            end += _count(attributes, "number-columns-repeated")
            if len(self._column_styles) < 1000:
                self._column_styles.append(
                    (end, attributes.get("table:default-cell-style-name", ""))
                )
        elif name == "table":
            hidden = attributes.get("table:style-name") in self._hiding
            self._grid = Grid(attributes.get("table:name", ""), self.budget, hidden)
            self._row, self._column_styles = 0, []
        elif name == "style":
            self._style = attributes.get("style:name", "")
            if self._strikes.get(attributes.get("style:parent-style-name", "")):
                self._strikes[self._style] = True
        elif name == "text-properties" and (lines := _STRIKES & attributes.keys()):
            self._strikes[self._style] = all(attributes[line] != "none" for line in lines)
        elif name == "table-properties" and attributes.get("table:display") == "false":
            self._hiding.add(self._style)

    def end(self, name: str) -> None:
        if self._aside:
            self._aside -= 1
        elif len(self._struck) > 1:
            self._runs.append((self.taken(), self._struck.pop()))
        elif self._struck:
            self._end_cell()
        elif name == "table-row":
            self._end_row()
        elif name == "table":
            self.sheets.append(self._grid.sheet())
        elif name == "style":
            self._style = ""

    def _cell_strikes(self, attributes: Attributes) -> bool:
        style = attributes.get("table:style-name") or self._of_row.get(
            "table:default-cell-style-name"
        )
        if style is None and self._strikes:
            style = next((name for end, name in self._column_styles if self._column < end), "")
        return self._strikes.get(style or "", False)

    def _start_within_cell(self, name: str, attributes: Attributes) -> None:
        before, struck = self.taken(), self._struck[-1]
        if len(self._struck) == 1:
            before = "\n" if self._runs else ""
        elif name == "s":
            before += " " * min(_count(attributes, "c", "text"), 100)
        self._runs.append((before + _BREAKS.get(name, ""), struck))
        self._struck.append(self._strikes.get(attributes.get("text:style-name", ""), struck))

    def _end_cell(self) -> None:
        cell = self._of_cell
        text = shown(self._runs) if self._runs else _unshown(cell)
        repeats = _count(cell, "number-columns-repeated")
        if text[0].strip():
            self._cells.append((self._column, repeats, text))
            if (rows := _count(cell, "number-rows-spanned")) > 1:
                self._grid.merges.append((self._row, self._row + rows - 1, self._column))
        self._column += repeats
        self._runs, self._struck = [], []

    def _end_row(self) -> None:
        repeats = _count(self._of_row, "number-rows-repeated")
        for row in range(self._row, self._row + repeats) if self._cells else ():
            if self._of_row.get("table:visibility", "visible") != "visible":
                self._grid.hidden_rows.add(row)
            for first, count, text in self._cells:
                for column in range(first, first + count):
                    self._grid.put(row, column, *text)
        self._row, self._cells = self._row + repeats, []


def _unshown(cell: Attributes) -> Text:
    """Programs other than spreadsheets may write a value or a formula alone."""
    for name in _VALUES:
        if f"office:{name}" in cell:
            return cell[f"office:{name}"], None
    return cell.get("table:formula", ""), Mark.UNSAVED


def _count(attributes: Attributes, name: str, prefix: str = "table") -> int:
    return max(1, int(attributes.get(f"{prefix}:{name}", 1)))
