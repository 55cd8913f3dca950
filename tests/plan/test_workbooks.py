"""Workbooks: their sheets, their values as shown, and files that are not what they seem."""

import contextlib
import datetime
import io
import random
import struct
import zipfile
from pathlib import Path

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from taskwalk.errors import TaskwalkError, UnreadableFile
from taskwalk.plan import limits
from taskwalk.plan.readers import csv, workbook
from taskwalk.plan.readers.archive import check_archive
from taskwalk.plan.readers.reading import Reading
from taskwalk.plan.readers.workbooks.numbers import shown_number

HEADER = ["ID", "Step", "Expected"]
ONE = [HEADER, ["T1", "Pay", "Paid"]]
# LibreOffice made these of `showcase()`: soffice --headless --convert-to xls showcase.xlsx
SAVED = Path(__file__).parent / "workbooks"


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def zipped(members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def ods(rows):
    return zipped({"content.xml": f'<d><table:table table:name="S">{rows}</table:table></d>'})


def ods_row(*texts, rows=1, columns=1):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}">'
    cells = "".join(f"{cell}<text:p>{text}</text:p></table:table-cell>" for text in texts)
    return f'<table:table-row table:number-rows-repeated="{rows}">{cells}</table:table-row>'


def outline(data):
    cases = workbook.read_cases(data, Reading())
    return [(case.id, [(step.action, step.expected) for step in case.steps]) for case in cases]


def showcase():
    book = book_of(
        Cover=[["Shop tests"], ["Steps", 12, "Passed", 9]],
        Cart=[
            ["Regression"],
            [*HEADER, "Module"],
            ["T1", "Open\nthe cart", "Paid", "Till"],
            [None, "Pay"],
            ["T2", "Count", 7],
            [None, "Wait", "Gone"],
            [None, CellRichText("Tap ", TextBlock(InlineFont(strike=True), "old"), "new"), 0.155],
            [None, "Look", datetime.date(2025, 3, 1)],
            ["T3", "Quit", "Bye"],
            ["T4", "Leave", "Bye"],
        ],
        Old=ONE,
    )
    cart = book["Cart"]
    for cells in ("A3:A4", "C3:C4", "D3:D10"):
        cart.merge_cells(cells)
    for cell, code in {"C5": "000", "C7": "0.0%", "C8": "dd.mm.yyyy"}.items():
        cart[cell].number_format = code
    for cell in ("B6", "C6", "A9"):
        cart[cell].font = Font(strike=True)
    cart.row_dimensions[10].hidden = True
    book["Old"].sheet_state = "hidden"
    return book


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_workbook_is_read_as_the_person_saw_it(suffix):
    data = saved(showcase()) if suffix == "xlsx" else (SAVED / f"showcase.{suffix}").read_bytes()
    cases = workbook.read_cases(data, reading := Reading())
    assert outline(data)[:2] == [
        ("T1", [("Open the cart", ""), ("Pay", "Paid")]),
        ("T2", [("Count", "007"), ("Tap new", "15.5%"), ("Look", "01.03.2025")]),
    ]
    assert [(case.tags, case.declared.values.get("skip")) for case in cases] == [
        (["Till"], None),
        (["Till"], None),
        (["Till"], "Its rows are struck through."),
        (["Till"], "Its rows are hidden."),
    ]
    assert cases[0].steps[1].place == 'sheet "Cart", cell B4'
    told = "\n".join(reading.account + cases[0].warnings)
    for line in (
        'sheet "Cover": passed over, as it holds no table',
        'sheet "Old": it is hidden, so its cases are not run',
        'cell B6; sheet "Cart", cell B7: what is struck through is left out',
        "cell C6: what is struck through is left out",
    ):
        assert line in told


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (4111111111111, "General", "4111111111111"),
        (1.5, "0.00", "1.50"),
        (2.675, "0.00", "2.68"),
        (-1234.5, '#,##0.00\\ "€"', "-1,234.50 €"),
        (-5, "#,##0;[Red](#,##0)", "(5)"),
        (9.99, "[$$-409]#,##0.00", "$9.99"),
        (1234.5, '_("$"* #,##0.00_)', "$1,234.50"),
        (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.5, "# ?/?", "1 1/2"),
        (2500, '0.0,"k"', "2.5k"),
        (45717.5625, "m/d/yy h:mm AM/PM", "3/1/25 1:30 PM"),
        (45717, "dddd, d mmm yyyy;@", "Saturday, 1 Mar 2025"),
        (1.25, "[h]:mm:ss", "30:00:00"),
        (1e30, "yyyy", "1E+30"),
    ],
)
def test_a_number_takes_its_format(value, code, shown):
    assert shown_number(value, code) == shown


def test_each_sheet_is_a_suite_or_a_case(items):
    steps = [["Step", "Expected"], ["Pay", "Paid"]]
    summary = [["ID", "Title", "Result"], ["T1", "Paying", "Pass"]]
    book = book_of(Summary=summary, Cart=ONE, Refund=steps, Bugs=ONE, _Draft=ONE)
    assert [(t.id, t.title, t.settings.tags) for t in items({"a.xlsx": saved(book)}).values()] == [
        ("a.xlsx#T1", "Cart", ("Cart",)),
        ("a.xlsx#2", "Refund", ("Refund",)),
    ]


def test_a_sheet_of_steps_that_is_not_understood_is_warned_of(plan):
    (warning,) = plan({"a.xlsx": saved(book_of(Cart=ONE, More=[['Click "A"']]))}).warnings
    assert 'sheet "More", row 1: no header row' in warning.message


def test_a_formula_gives_its_saved_value_or_a_problem(read):
    data = saved(book_of(S=[HEADER, ["T1", "Pay", "=1+1"]]))
    assert read("a.xlsx", data).problem.startswith('a.xlsx, sheet "S", cell C2: this formula')
    members = {name: part.replace(b"<v />", b"<v/>") for name, part in members_of(data).items()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet] = members[sheet].replace(b"<v/>", b"<v></v>").replace(b"<v></v>", b"<v>2</v>")
    assert outline(zipped(members)) == [("T1", [("Pay", "2")])]


@pytest.mark.parametrize(
    "content",
    [
        saved(book_of(S=ONE)),
        ods(ods_row(*HEADER) + ods_row("", rows=10**6, columns=16_000) + ods_row(*ONE[1])),
        b"ID\tStep\tExpected\nT1\tPay\tPaid",
        b"<html><table><tr><th>ID<th>Step<th>Expected<tr><td>T1<td><b>Pay</b><td>Paid</table>",
        b'<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
        b'<Worksheet ss:Name="S"><Table><Row><Cell>ID</Cell><Cell ss:Index="3">Step</Cell>'
        b"<Cell>Expected</Cell></Row><Row><Cell>T1</Cell><Cell/><Cell><Data>Pay</Data></Cell>"
        b"<Cell>Paid</Cell></Row></Table></Worksheet></Workbook>",
    ],
    ids=["xlsx", "ods of empty rows", "tsv", "html", "xml"],
)
def test_a_file_is_read_by_what_it_holds(steps, content):
    assert steps("a.xls", content) == [("Pay", "Paid")]


def with_false_size():
    data = bytearray(zipped({"content.xml": b"0" * 100_000}))
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 10)
    return bytes(data)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (saved(book_of(S=[])), "empty"),
        (saved(book_of(S=ONE))[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + b"\0" * 600, "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        (zipped({"content.xml": "", "META-INF/manifest.xml": "encryption-data"}), "password"),
        (zipped({"word/document.xml": ""}), "no .xlsx or .ods"),
        (zipped({"content.xml": '<!DOCTYPE d [<!ENTITY a "b">]><d/>'}), "damaged"),
        (with_false_size(), "damaged"),
        (ods(ods_row("x", columns=10**9)), "1,000 columns"),
        (ods(ods_row("x" * 90_000, rows=10**9)), "50,000,000 characters"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(read, content, message):
    assert message in read("a.xlsx", content).problem


def test_a_zip_bomb_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    check_archive(zipped({"a": b"0" * 1000}))
    with pytest.raises(UnreadableFile, match="MB unpacked"):
        check_archive(zipped({"a": b"0" * 600, "b": b"0" * 600}))


def test_a_workbook_may_hold_rules_phrases_or_data(items, tmp_path):
    rules = book_of(S=[["never", "Delete"], ["timeout", 7], ["Be slow."]])
    phrases = book_of(S=[["Phrase", "Step"], ["Pay", 'Click "Pay"']])
    files = {"rules.xlsx": rules, "phrases.xlsx": phrases, "_d.xlsx": book_of(A=[], B=ONE)}
    (task,) = items({"a.txt": "Pay"} | {name: saved(b) for name, b in files.items()}).values()
    assert (task.settings.never, task.settings.timeout) == (("Delete",), 7)
    assert (task.rules, task.phrases[0].wording) == (("Be slow.",), "Pay")
    rows = workbook.read_rows((tmp_path / "tasks/_d.xlsx").read_bytes())
    assert [list(row.cells) for row in rows] == ONE


CELLS = [
    *["", "", "", "", "ID", "Title", "Step", "Steps", "Step 1", "Step 2", "#", "Expected result"],
    *["Result", "Data", "Precondition:", "Issue type", "Shared Steps", "steps_actions", "City"],
    *["1", "2", "1.", "T1", "TC-1: Pay", "Pass", "N/A", "Total", "a: b", "<p>", "<![", "►"],
    *['1. "x"\n2. ""', "1. Pay 2. Quit", "1.\n2.", "Enter the city", "Given a\nThen b\nExamples:"],
    *["Pay → Click it", "Expected: x", "Step name", "Then", "Postcondition", "Optional", "yes"],
]


def test_no_table_gives_a_traceback():
    chance, read = random.Random(5), 0
    for _ in range(600):
        width = chance.randint(1, 5)
        rows = [chance.choices(CELLS, k=width) for _ in range(chance.randint(0, 6))]
        header = ["Step", *chance.choices(CELLS[:19], k=width - 1)]
        for _ in range(chance.randint(0, 2)):
            rows.insert(chance.randint(0, len(rows) // 2), chance.sample(header, width))
        text = "\n".join(",".join('"{}"'.format(c.replace('"', '""')) for c in r) for r in rows)
        with contextlib.suppress(TaskwalkError):
            assert csv.read_cases(text.encode(), Reading())
            read += 1
    assert read > 150


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_no_damage_gives_a_traceback(suffix):
    def damaged(data):
        start = chance.randrange(len(data))
        piece = chance.choice([b"", b"9", b"-1", b"99999999", b"x", b"\xff"])
        return data[:start] + piece + data[start + max(1, len(piece)) :]

    chance = random.Random(5)
    whole = saved(showcase()) if suffix == "xlsx" else (SAVED / f"showcase.{suffix}").read_bytes()
    for turn in range(40):
        data = damaged(whole)
        if suffix != "xls" and turn % 4:
            members = members_of(whole)
            name = chance.choice([name for name in members if "xl/w" in name or "cont" in name])
            data = zipped(members | {name: damaged(members[name])})
        with contextlib.suppress(TaskwalkError):
            assert workbook.read_cases(data, Reading())
