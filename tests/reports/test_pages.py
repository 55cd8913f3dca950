import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit
from urllib.request import url2pathname

import pytest

from reports.samples import HOSTILE, draw_pictures, every_outcome, saying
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
    assert reached == {path for path in moved.rglob("*.*") if path.suffix not in (".md", ".xml")}
    for file in moved.rglob("*.md"):
        for address in re.findall(r"\]\(([^)]*)\)", file.read_text("utf-8")):
            assert (file.parent / unquote(urlsplit(address).path)).is_file()


def test_jenkins_policy_blocks_nothing(page, tmp_path):
    handler = partial(LikeJenkins, directory=written(every_outcome(), tmp_path))
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            page.goto(f"http://127.0.0.1:{server.server_port}/index.html")
            assert page.locator("#attention img").evaluate("img => img.naturalWidth") == 1280
            page.get_by_role("link", name="Remove an item").first.click()
            page.wait_for_load_state()
            step = page.locator("#step-3")
            assert "Total: $9.99" in step.inner_text()
            assert step.evaluate("step => getComputedStyle(step).display") == "flex"
        finally:
            server.shutdown()
    assert [text for text in complaints if "Content Security Policy" in text] == []


def test_without_the_stylesheet_outcomes_are_words_and_pictures_have_a_size(page, tmp_path):
    (written(every_outcome(), tmp_path) / "report.css").unlink()
    page.goto((tmp_path / "index.html").as_uri())
    row = page.get_by_role("row").filter(has_text="Remove an item")
    assert row.get_by_role("cell").first.inner_text() == "Failed"
    assert page.locator("img").bounding_box()["width"] == 640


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
