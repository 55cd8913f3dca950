import io
import locale

import pytest
from click.testing import CliRunner

from taskwalk.authoring.keyboard import Pipe
from taskwalk.cli import cli

LINES = ["“Größe” is not shown", "/list"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_piped_lines_are_read_whole_under_a_windows_code_page(monkeypatch, encoding):
    data = io.BytesIO("\r\n".join(LINES).encode(encoding))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(data, "cp1252"))
    monkeypatch.setattr(locale, "getencoding", lambda: "cp1252")
    pipe = Pipe()

    assert [pipe.read("").strip() for _ in LINES] == LINES
    with pytest.raises(EOFError):
        pipe.read("")


@pytest.mark.parametrize(
    ("data", "status", "said"),
    [(b"\n", 2, "no line came"), (b"/list\n\x81\xff\n", 2, "Line 2"), (b"/list", 0, "one.txt")],
)
def test_input_that_is_empty_or_unreadable_is_no_pass(project, monkeypatch, data, status, said):
    monkeypatch.chdir(project.write({"/specs/one.txt": "Go back"}).folder)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    done = CliRunner().invoke(cli, ["shell", "--root", "specs"], input=data)

    assert (done.exit_code, said in done.output) == (status, True), done.output
