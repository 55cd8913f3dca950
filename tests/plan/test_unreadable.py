"""Whatever a file holds, planning ends, and ends without a traceback."""

import contextlib
import io
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from taskwalk.errors import UsageError
from taskwalk.plan.build import build_plan

SUFFIXES = ["txt", "md", "csv", "json", "pdf"]
PIECES = [
    *"\n\n\n\t \"'`*_,;|:[]{}#-\\",
    *["---\n", "\n1. ", "\n- ", "\n## ", "\n  ", "|-|-|\n", "```", "<!--", "&a ", "*a", "\\ud800"],
    *["Step", "Steps:", "Expected:", "ID", "Title", "Test data", "never", "vars", "cases", "url"],
    *["Step,Expected\n", '{"steps": [', '"action"', "]}", "Click A", "A is shown", "1", "²", "é"],
]


def small_pdf():
    out = io.BytesIO()
    canvas = Canvas(out, invariant=True, pageCompression=0)
    canvas.drawString(50, 700, "1. Click A")
    canvas.save()
    return out.getvalue()


PDF = small_pdf()
CONTENTS = st.one_of(
    st.binary(max_size=100),
    st.lists(st.sampled_from(PIECES), max_size=30).map(lambda parts: "".join(parts).encode()),
    st.builds(
        lambda at, junk: PDF[:at] + junk + PDF[at + len(junk) :],
        st.integers(0, len(PDF)),
        st.binary(max_size=8),
    ),
)


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(content=CONTENTS)
def test_no_bytes_give_a_traceback(content):
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        for stem in ("a", "phrases", "rules"):
            for suffix in SUFFIXES:
                root = project / f"{stem}-{suffix}"
                root.mkdir()
                (root / f"{stem}.{suffix}").write_bytes(content)
                allowed = [UsageError] if stem == "rules" else []
                with contextlib.suppress(*allowed):
                    tasks = list(build_plan([root], project=project, environ={}).items())
                    assert tasks or stem != "a"
                    assert all(task.steps or task.skip or task.problem for task in tasks)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_an_empty_file_says_so(read, suffix):
    assert read(f"a.{suffix}", " \n").problem.startswith(f"a.{suffix}: the file is empty.")


@pytest.mark.parametrize("content", [b"\x89PNG\r\n\x1a\n\x00", b"PK\x03\x04ab", b"\x00" * 64])
def test_a_binary_file_says_so(read, content):
    assert "binary" in read("a.txt", content).problem


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("a.txt", lambda: "Click A\n" * 2001, "2,000 steps"),
        ("a.md", lambda: "- Click A\n" * 1_000_000, "2,000 steps"),
        ("a.json", lambda: "[" + '"Click A",' * 2000 + '"Click B"]', "2,000 steps"),
    ],
)
def test_past_a_limit_comes_a_refusal_that_names_it(read, name, make, limit):
    assert limit in read(name, make()).problem


@pytest.mark.parametrize("suffix", ["txt", "md", "csv"])
@pytest.mark.parametrize("unit", ['"', "*a ", "[a](", " ", "<!--", "a\n", "“", "a,b: "])
def test_repetition_does_not_make_reading_slow(read, suffix, unit):
    started = time.process_time()
    read(f"a.{suffix}", "Step\n- " + unit * 20_000 + "x")
    assert time.process_time() - started < 5
