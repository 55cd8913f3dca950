import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest

from reports.samples import HOSTILE, draw_pictures, every_outcome, failing, item, night, run, saying
from taskwalk.reports.write import write_reports

pytestmark = pytest.mark.browser

JENKINS = "sandbox allow-same-origin; default-src 'none'; img-src 'self'; style-src 'self'"


class LikeJenkins(SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("Content-Security-Policy", JENKINS)
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def page(chromium):
    page = chromium.new_page()
    yield page
    page.close()


def written(result, folder):
    draw_pictures(result, folder)
    write_reports(result, folder)
    return folder


def test_every_link_and_picture_holds_after_zipping_and_moving(page, tmp_path):
    archive = shutil.make_archive(tmp_path / "run", "zip", written(every_outcome(), tmp_path / "a"))
    shutil.rmtree(tmp_path / "a")
    moved = tmp_path / "moved #2"
    shutil.unpack_archive(archive, moved)
    reached = set()
    for file in moved.rglob("*.html"):
        page.goto(file.as_uri())
        for address in page.locator("[href], [src]").evaluate_all(
            "all => all.map(each => each.href || each.src)"
        ):
            assert address.startswith("file:")
            reached.add(Path(url2pathname(urlsplit(address).path)))
    assert reached == {
        path for path in moved.rglob("*.*") if path.suffix not in (".md", ".xml", ".json")
    }
    for file in moved.rglob("*.md"):
        for address in re.findall(r"\]\(([^)]*)\)", file.read_text("utf-8")):
            assert (file.parent / unquote(urlsplit(address).path)).is_file()


def test_jenkins_policy_blocks_only_the_search(page, tmp_path):
    handler = partial(LikeJenkins, directory=written(every_outcome(), tmp_path))
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page.goto(f"http://127.0.0.1:{server.server_port}/index.html")
            assert page.locator("#attention img").evaluate("img => img.naturalWidth") == 1280
            assert not page.get_by_label("Search").is_visible()
            page.get_by_role("link", name="Remove an item").first.click()
            page.wait_for_load_state()
            step = page.locator("#step-3")
            assert "Total: $9.99" in step.inner_text()
            assert step.evaluate("step => getComputedStyle(step).display") == "flex"
        finally:
            server.shutdown()
    assert [text for text in complaints if "Policy" in text and "report.js" not in text] == []


def test_without_the_stylesheet_outcomes_are_words_and_pictures_have_a_size(page, tmp_path):
    (written(every_outcome(), tmp_path) / "report.css").unlink()
    page.goto((tmp_path / "index.html").as_uri())
    row = page.get_by_role("row").filter(has_text="Remove an item")
    assert row.get_by_role("cell").first.inner_text() == "Failed"
    assert page.locator("img").first.bounding_box()["width"] == 640


def test_hostile_text_stays_text(page, tmp_path):
    written(saying(HOSTILE), tmp_path / "hostile")
    written(saying("plain"), tmp_path / "plain")

    def elements(file):
        page.goto(file.as_uri())
        return page.locator(":not(br)").evaluate_all(
            "all => all.map(each => [each.tagName, ...each.getAttributeNames()])"
        )

    for name in ("index.html", "failed/failed_report.html"):
        assert elements(tmp_path / "plain" / name) == elements(tmp_path / "hostile" / name)
        assert "<script>document.title='owned'</script>" in page.inner_text("main")


@pytest.mark.parametrize("width", [320, 390, 720, 1280])
def test_long_words_never_make_a_page_scroll_sideways(page, tmp_path, width):
    written(saying("https://shop.test/" + "W" * 200), tmp_path / "long")
    written(every_outcome(), tmp_path / "usual")
    page.set_viewport_size({"width": width, "height": 800})
    for file in tmp_path.rglob("*.html"):
        page.goto(file.as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= width, file


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    """The index of the seventh night."""
    workspace = tmp_path_factory.mktemp("week")
    for day in range(1, 8):

        def total(name, since, **fields):
            if day < since:  # noqa: B023
                return item(name, **fields)
            return failing(name, f"Expected the total to be {since}, but it is 0.", **fields)

        first = failing("top/retried.md")
        result, folder = night(
            workspace,
            day,
            total("shop/cart.md", 7, title="Café au lait", tags=("Smoke",)),
            total("shop/pay.md", 4, tags=("smoke", "pay")),
            total("shop/old.md", 1, known_issue="javascript:alert(1)"),
            failing("top/mended.md", "No button.") if day < 7 else item("top/mended.md"),
            item("top/retried.md", flaky=day == 7, other_attempts=(first,) * (day == 7)),
            item("top/away.md", "error", reason="The app could not be reached."),
            seconds=60 + day,
            interrupted=day == 3,
        )
        draw_pictures(run(first), folder)
    return (written(result, folder) / "index.html").as_uri()


def test_the_morning_report_tells_the_week(page, week):
    page.goto(week)
    assert page.inner_text("h1").split()[:8] == "Not ready 2 of 6 tasks failed, 1".split()  # noqa: SIM905
    assert [" ".join(text.split()) for text in page.locator(".change").all_inner_texts()] == [
        "Newly failing 1 Café au lait last passed on 6 Dec Screenshot",
        "Fixed 1 top/mended.md",
        "Still failing 1 shop/pay.md since 4 Dec, 4 runs Screenshot",
        "Still not tested 1 top/away.md since 1 Dec, 7 runs",
        "Flaky 1 top/retried.md passed only on attempt 2",
    ]
    rate = page.get_by_role("img", name="Pass rate")
    heights = rate.locator("circle").evaluate_all("all => all.map(one => one.getBBox().y)")
    assert heights[0] == heights[2] < heights[3] == heights[5]
    assert (len(heights), rate.locator(".hollow").count()) == (7, 1)
    causes = page.locator(".cause").all_inner_texts()
    assert ["Café" in text and "shop/pay.md" in text for text in causes] == [True, False, False]
    assert page.locator("a[href^=javascript]").count() == 0
    page.locator(".cause").get_by_role("link", name="Screenshot").click()
    assert page.url.endswith("/shop_pay_md/step-1.jpg")


def test_search_and_filters_work_by_keyboard(page, week):
    def shown():
        return page.locator("#results tbody tr:visible td > a:first-child").all_inner_texts()

    page.goto(week)
    page.get_by_label("Search").focus()
    page.keyboard.type("CAFE shop/cart")
    assert (shown(), page.get_by_role("status").inner_text()) == (
        ["Café au lait"],
        "Showing 1 of 6.",
    )
    page.get_by_role("link", name="1 Known issue").press("Enter")
    assert shown() == ["shop/old.md"]
    page.locator("#parts").get_by_role("link", name="Smoke").press("Enter")
    assert shown() == ["Café au lait", "shop/pay.md"]
    page.locator("#show").focus()
    page.keyboard.type("Still f")
    assert shown() == ["shop/pay.md"]


def test_steps_to_reproduce_can_be_pasted(page, week):
    page.goto(week)
    page.get_by_text("Steps to reproduce").first.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Copied").wait_for()
    page.get_by_label("Search").press("ControlOrMeta+V")
    assert "Steps to reproduce: 1. Buy shop/cart.md" in page.get_by_label("Search").input_value()


def test_a_pass_on_retry_shows_its_first_attempt(page, week):
    page.goto(week)
    page.get_by_role("link", name="top/retried.md").first.click()
    page.wait_for_load_state()
    assert "Passed on a retry" in page.inner_text("header")
    assert "Attempt 1" in page.inner_text("#attempts")
    assert page.locator("#attempts img").evaluate("img => img.naturalWidth") == 1280


def test_a_shared_cause_says_whose_step_and_picture_it_shows(page, tmp_path):
    folder = written(run(failing("tea"), failing("jam"), failing("ink", "No button.")), tmp_path)
    page.goto((folder / "index.html").as_uri())

    shared, alone = (text.split() for text in page.locator(".cause .facts").all_inner_texts())
    assert shared == ["Example", "tea", "Step", "1", "Buy", "tea"]
    assert alone == ["Step", "1", "Buy", "ink"]
    summary = (folder / "summary.md").read_text(encoding="utf-8")
    assert re.findall(r"Example: (\w+)\n\n!\[.*\]\((\w+)/", summary) == [("tea", "tea")]
    assert summary.count("Example") == 1
