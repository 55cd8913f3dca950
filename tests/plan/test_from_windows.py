"""Projects as Windows and its programs leave them."""

import errno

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
