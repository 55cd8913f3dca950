"""Reports of runs whose own text has no Latin letter, so that every English word is taskwalk's."""

import io
import json
import re
from xml.etree import ElementTree

import lxml.html
import openpyxl
import pytest
from rich.console import Console

from reports.samples import every_outcome, failing, item, night, with_a_model
from taskwalk.api import publish
from taskwalk.reports.console import ConsoleReport
from taskwalk.results.events import ItemFinished, RunStarted
from taskwalk.results.model import Gate, ItemResult
from taskwalk.translation import speaking

FIXED = {"kind", "outcome", "how", "platform"}
NAMES = {"taskwalk", "review", "Playwright", "playwright", "show", "trace", "token", "UTC"}
NAMES |= {"md", "html", "Ctrl", "ffmpeg", "PATH", "run", "log"}
OUTCOMES = {"passed", "failed", "error", "blocked", "skipped", "not"}
WRONG = 'Step 1: expected the "总计" field to show "9", but it shows "8".'


def without_letters(value, key=""):
    if isinstance(value, dict):
        rename = without_letters if key == "metadata" else str
        return {rename(name): without_letters(one, name) for name, one in value.items()}
    if isinstance(value, list | tuple):
        return [without_letters(one) for one in value]
    if not isinstance(value, str) or key in FIXED:
        return value
    stem = value.removesuffix(".md")
    return re.sub("[A-Za-z]", lambda m: chr(0x4E00 + ord(m[0])), stem) + value[len(stem) :]


def english_in(text):
    without_addresses = re.sub(r"\]\(.*?\)", "", text)
    return set(re.findall("[A-Za-z]{2,}", without_addresses)) - NAMES


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("runs")
    again = item("again", flaky=True, attempt=2, other_attempts=(failing("again"),))
    others = again, failing("known", known_issue="1"), item("film", frames=("1",))
    every = (*every_outcome().items, *with_a_model().items, *others)
    items = [ItemResult.model_validate(without_letters(one.model_dump())) for one in every]
    wrong = ItemResult.model_validate(without_letters(failing("sum", tags=("x",)).model_dump()))
    night(workspace, 1, *items[1:], wrong.model_copy(update={"outcome": "passed", "steps": ()}))
    wrong = wrong.model_copy(update={"reason": WRONG})
    result, folder = night(workspace, 2, *items, wrong, gate=Gate(tags=wrong.tags, verified=90))
    with speaking("zh"):
        return publish(result, folder), folder


def test_no_page_has_an_english_word(published):
    pages = list(published[1].rglob("*.html"))
    assert len(pages) > 10
    for path in pages:
        page = lxml.html.fromstring(path.read_text("utf-8"))
        said = page.xpath("//text() | //@alt | //@aria-label | //@placeholder | //@data-copied")
        assert (page.get("lang"), english_in(" ".join(said))) == ("zh-CN", set()), path


def test_markdown_has_none_but_the_line_that_scripts_read(published):
    result, folder = published
    assert not english_in((folder / "summary.md").read_text("utf-8"))
    for one in result.items:
        text = (folder / one.report).read_text("utf-8")
        before, status, after = text.partition(f"\n**Status:** {one.outcome.upper()}\n")
        assert status
        assert not english_in(before + after), one.report


def test_the_spreadsheet_has_none_but_its_codes(published):
    book = openpyxl.load_workbook(published[1] / "results.xlsx")
    cells = [str(cell) for sheet in book for row in sheet.values for cell in row if cell]
    codes = OUTCOMES | {"task", "setup", "teardown"}
    assert english_in(" ".join((*cells, *book.sheetnames))) <= codes


def test_the_console_has_none(published):
    (result, folder), stream = published, io.StringIO()
    with speaking("zh"), ConsoleReport(Console(file=stream)) as report:
        report(RunStarted(run=result.run, items=result.items))
        for one in result.items:
            report(ItemFinished(item=one))
        report.summarise(result, folder)
    said = stream.getvalue().replace(str(folder / "index.html"), "")
    assert '第 1 步：预期"总计"输入框应显示"9"，但实际显示"8"。' in said
    assert not english_in(said)


def test_what_scripts_read_is_the_same_in_every_language(published, tmp_path):
    def cases(folder):
        every = ElementTree.parse(folder / "junit.xml").iter()
        return [(one.tag, {**one.attrib, "message": ""}) for one in every]

    result, folder = published
    publish(result, tmp_path)
    assert cases(folder) == cases(tmp_path)
    assert (folder / "results.json").read_bytes() == (tmp_path / "results.json").read_bytes()
    assert json.loads((folder / "results.json").read_bytes())["items"][-1]["reason"] == WRONG
