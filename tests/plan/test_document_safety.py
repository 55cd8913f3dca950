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


def paragraph_around(markup, before="Click ", after="Pay"):
    first, last = (f'<w:r><w:t xml:space="preserve">{one}</w:t></w:r>' for one in (before, after))
    return holding(f"<w:p>{first}{markup}{last}</w:p>".encode())


EMOJI = (
    '<w:r><mc:AlternateContent><mc:Choice Requires="e" xmlns:e="http://schemas.microsoft.com/office'
    '/word/2015/wordml/symex"><e:symEx e:char="%s"/></mc:Choice>'
    "<mc:Fallback><w:t>🛒</w:t></mc:Fallback></mc:AlternateContent></w:r>"
)
DIGIT = "<m:r><m:t>5</m:t></m:r>"


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ('<w:r><w:sym w:font="Symbol" w:char="F0B3"/></w:r>', "≥"),
        ('<w:r><w:sym w:font="Webdings" w:char="F0B3"/></w:r>', "\ufffd"),
        (EMOJI % "1F6D2", "🛒"),
        (EMOJI % "D800", "\ufffd"),
        (f"<m:oMath>{DIGIT}</m:oMath>", "5"),
        (f"<m:oMath><m:f><m:num>{DIGIT}</m:num><m:den>{DIGIT}</m:den></m:f></m:oMath>", "\ufffd"),
        ("<w:r><w:t>a<?mark?>b<!-- -->c</w:t></w:r>", "abc"),
        ("<w:r><w:t>a</w:t><w:ptab/></w:r>", "a\t"),
    ],
    ids=["symbol", "unknown", "emoji", "no emoji", "equation", "fraction", "instruction", "tab"],
)
def test_no_character_that_word_shows_goes_missing(markup, shown):
    (case,) = word.read_cases(paragraph_around(markup, 'Click "', 'Pay"'), Reading())

    assert [step.action.split() for step in case.steps] == [f'Click "{shown}Pay"'.split()]
    assert ["can't be read" in one for one in case.warnings] == [True] * (shown == "\ufffd")


def test_the_arrow_of_words_autocorrect_leads_to_a_result(steps):
    arrow = '<w:r><w:sym w:font="Wingdings" w:char="F0E0"/></w:r>'
    data = paragraph_around(arrow, '1. Click "Pay" ', ' "Paid" is shown')

    assert steps("a.docx", data) == [('Click "Pay"', '"Paid" is shown')]


def test_text_that_a_style_hides_or_strikes_is_not_run():
    document = Document()
    document.styles["Quote"].font.hidden = document.styles["Emphasis"].font.strike = True
    document.styles["Caption"].base_style = document.styles["Quote"]
    document.add_paragraph("Click A", "Caption")
    document.add_paragraph().add_run("Click B", "Emphasis")
    document.add_paragraph("Click C")
    (case,) = word.read_cases(saved(document), Reading())
    assert ([step.action for step in case.steps], len(case.warnings)) == (["Click C"], 2)

    document.paragraphs[0].runs[0].font.hidden = False
    (case,) = word.read_cases(saved(document), Reading())
    assert [step.action for step in case.steps] == ["Click A", "Click C"]


@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16"])
@pytest.mark.parametrize("entity", ['"not"', 'SYSTEM "{}"'])
def test_a_word_file_with_entities_is_refused(read, steps, tmp_path, entity, encoding):
    (other := tmp_path / "other.txt").write_text("not")
    doctype = f"<!DOCTYPE d [<!ENTITY a {entity.format(other.as_uri())}>]>"

    def made(doctype, text):
        def change(xml):
            xml = xml.decode().replace("<w:document", f"{doctype}<w:document")
            return xml.replace("UTF-8", encoding).encode(encoding)

        return with_body(change, paragraph_around("", after=text))

    assert "damaged" in read("a.docx", made(doctype, "&a; Pay")).problem
    assert steps("a.docx", made("", "Café")) == [("Click Café", "")]


def test_no_other_encoding_hides_tags_from_the_limit(steps):
    data = paragraph_around("", after="Pay+ADw-w:br/>")
    data = with_body(lambda xml: xml.replace(b"UTF-8", b"UTF-7"), data)

    assert steps("a.docx", data) == [("Click Pay+ADw-w:br/>", "")]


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
