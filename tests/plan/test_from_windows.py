"""Projects as Windows and its programs leave them."""

import errno
import io
from zipfile import ZipFile

import docx
import pytest

from taskwalk.plan.files import explain


def test_the_files_that_windows_hides_are_left_alone(plan):
    hidden = ["Thumbs.db", "Desktop.ini", "~$cases.xlsx", "$RECYCLE.BIN/old.md"]
    made = plan(dict.fromkeys([*hidden, "a.md", "a.lnk"], "Pay"))
    assert [task.id for task in made.items()] == ["a.md"]
    assert [remark.file for remark in made.passed_over] == ["a.lnk"]


def test_a_data_file_is_found_in_other_letters_and_is_no_task(items):
    files = {"a.md": "---\nexamples: Data\\USERS.csv\n---\nPay <n>", "data/users.csv": "n\n1\n2"}
    assert {id: task.problem for id, task in items(files).items()} == {"a.md#1": "", "a.md#2": ""}


def test_a_keyword_may_have_backslashes(items):
    files = {"shop/cart.md": "Pay", "cart.md": "Pay"}
    assert list(items(files, keyword="Shop\\cart")) == ["shop/cart.md"]


def test_a_file_that_office_has_locked_says_so(write, tmp_path):
    write(dict.fromkeys(["a.xlsx", "~$a.xlsx", "checkout.docx", "~$eckout.docx", "b.xlsx"], ""))
    said = [explain(tmp_path / n, PermissionError()) for n in ("a.xlsx", "checkout.docx", "b.xlsx")]
    assert ["open in Excel or Word" in text for text in said] == [True, True, False]


def test_a_path_that_is_too_long_says_so(tmp_path):
    assert "too long" in explain(tmp_path / ("a" * 300), OSError(errno.ENAMETOOLONG, "no"))


@pytest.mark.parametrize(
    "changes",
    [
        {b'Target="fontTable.xml"': b'Target="NULL"'},
        {
            b"schemas.openxmlformats.org/%b/2006" % name: b"purl.oclc.org/ooxml/%b" % name
            for name in (b"wordprocessingml", b"officeDocument")
        },
    ],
    ids=["a missing part", "strict"],
)
def test_what_word_opens_is_read(read, changes):
    document = docx.Document()
    document.add_heading("Pay")
    document.add_paragraph("Go back", "List Number")
    document.save(saved := io.BytesIO())
    with ZipFile(saved) as old, ZipFile(changed := io.BytesIO(), "w") as new:
        parts = {name: old.read(name) for name in old.namelist()}
        for before, after in changes.items():
            assert any(before in xml for xml in parts.values())
            parts = {name: xml.replace(before, after) for name, xml in parts.items()}
        for name, xml in parts.items():
            new.writestr(name, xml)
    task = read("a.docx", changed.getvalue())
    assert (task.title, [step.action for step in task.steps]) == ("Pay", ["Go back"])
