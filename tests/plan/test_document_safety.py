"""Whatever a document holds, no step goes missing without a word, and reading it ends."""

import contextlib
import io
import random
import re
import zipfile
import zlib

import pytest
from docx import Document
from pypdf import PdfWriter
from pypdf.generic import NameObject, StreamObject

from plan.documents_made import WRITERS, saved
from taskwalk.errors import UnreadableFile
from taskwalk.plan.declared import BadSetting
from taskwalk.plan.readers import markdown, pdf, text, word
from taskwalk.plan.readers.prose.unrun import unrun_warnings
from taskwalk.plan.readers.reading import Reading

CLICK, SEEN = 'Click "V{n}"', '"W{n}" is displayed'
LINES = [
    *("# Shop", "## Cart", "### Pay", "## TC-{n}: Pay", "TC-{n} Pay", "**Pay**", "ID: TC-{n}"),
    *("Title: Pay", "Steps:", "## Steps", "Expected:", "## Expected result", "Preconditions:"),
    *("Notes:", "Test data:", "Priority: High", "Status: Pass", "Cleanup:", "Scenario: Pay"),
    *("Background:", "## Contents", "Some words.", "", "", "", "---"),
    *(f"{marker}{CLICK}" for marker in ("", "1. ", "2. ", "- ", "  - ", "Step 1: ")),
    *(f"{marker}{SEEN}" for marker in ("Expected: ", "   - Expected: ", "1. ", "- ")),
    f'Given I click "V{{n}}"\nThen {SEEN}',
    f"\n| Step | Expected |\n|-|-|\n| {CLICK} | {SEEN} |\n",
    f"\n| ID | TC-{{n}} |\n|-|-|\n| Steps | {CLICK} |\n| Expected | {SEEN} |\n",
]
BLOCKS = [
    ("heading", "TC-1 Pay"),
    ("label", "Steps", ""),
    ("list", ['Click "A"', 'Click "B"']),
    ("table", [("Step", "Expected"), ('Click "C"', '"D" is displayed')]),
]


@pytest.mark.parametrize("reader", [text, markdown])
def test_in_any_jumble_a_step_is_planned_or_spoken_of(reader):
    quiet = 0
    for seed in range(1000):
        pick = random.Random(seed)
        lines = pick.choices(LINES, k=pick.randint(2, 14))
        source = "\n".join(line.format(n=n) for n, line in enumerate(lines, 1))
        try:
            cases = reader.read_cases(source.encode(), Reading())
        except (UnreadableFile, BadSetting):
            continue
        if not any(case.warnings or list(unrun_warnings(case)) for case in cases):
            quiet += 1
            planned = repr([(case.steps, case.preconditions) for case in cases])
            assert all(value in planned for value in re.findall(r'"[VW]\d+"', source)), source
    assert quiet > 500


def with_body(change, data=None):
    """A Word file whose main part has been changed."""
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data or saved(Document()))) as old,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, change(content) if name == "word/document.xml" else content)
    return out.getvalue()


def holding(body):
    return with_body(lambda xml: xml.replace(b"<w:body>", b"<w:body>" + body))


def test_a_damaged_word_file_or_pdf_gives_no_traceback():
    pick = random.Random(1)
    files = {reader: WRITERS[suffix](BLOCKS) for reader, suffix in ((word, "docx"), (pdf, "pdf"))}

    def without_an_element(xml):
        found = pick.choice(list(re.finditer(rb"<(w:\w+)(?: [^>]*)?(?:/>|>.*?</\1>)", xml[900:])))
        return xml.replace(found[0], b"", 1)

    refused = 0
    for _ in range(15):
        with contextlib.suppress(UnreadableFile):
            assert word.read_cases(with_body(without_an_element, files[word]), Reading())
        for reader, data in files.items():
            at = pick.randrange(len(data))
            try:
                assert reader.read_cases(data[:at] + pick.randbytes(4) + data[at + 4 :], Reading())
            except UnreadableFile:
                refused += 1
    assert refused > 10


def test_word_is_read_with_its_tracked_changes_accepted(plan):
    runs = (
        "<w:r><w:t>Click </w:t></w:r><w:del><w:r><w:delText>Old</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>New</w:t></w:r></w:ins><w:r><w:rPr><w:strike/></w:rPr><w:t>er</w:t></w:r>"
    )
    made = plan({"a.docx": holding(f"<w:p>{runs}</w:p>".encode())})
    assert [step.action for step in next(made.items()).steps] == ["Click New"]
    assert "struck out" in made.warnings[0].message
    assert "tracked deletions" in made.accounts[0].message


def test_words_own_numbering_pairs_results_with_steps(steps):
    document = Document()
    for label, style, lines in (
        ("Steps:", "List Number", "AB"),
        ("Expected:", "List Number 2", "CD"),
    ):
        document.add_paragraph(label)
        for line in lines:
            document.add_paragraph(line, style)
    assert steps("a.docx", saved(document)) == [("A", "C"), ("B", "D")]


def pdf_drawing(content, pages=1):
    writer, out, stream = PdfWriter(), io.BytesIO(), StreamObject()
    stream.set_data(zlib.compress(content, 1))
    stream[NameObject("/Filter")] = NameObject("/FlateDecode")
    shared = writer._add_object(stream)
    for _ in range(pages):
        writer.add_blank_page(600, 800)[NameObject("/Contents")] = shared
    writer.write(out)
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("a.txt", lambda: "Notes:\n" + "word\n" * 500_000, "10,000 lines"),
        ("a.md", lambda: "\n" * 600_001 + "Pay", "600,000 lines"),
        ("a.docx", lambda: holding(b" " * 210_000_000), "200 MB"),
        ("a.docx", lambda: holding(b"<w:p/>" * 2_100_000), "2,000,000 pieces"),
        ("a.docx", lambda: holding(b"<w:p/>" * 600_001), "600,000 lines"),
        (
            "a.docx",
            lambda: holding(b"<w:p><w:r><w:t>%s</w:t></w:r></w:p>" % (b"a" * 90_000) * 240),
            "20 MB",
        ),
        ("a.pdf", lambda: pdf_drawing(b" " * 6_000_000), "5 MB a page"),
        ("a.pdf", lambda: pdf_drawing(b"q Q " * 1_000_000, 6), "20 MB of drawing"),
        ("a.pdf", lambda: pdf_drawing(b"", 1001), "1,000 pages"),
    ],
)
def test_past_a_limit_comes_a_refusal_that_names_it(read, name, make, limit):
    assert limit in read(name, make()).problem
