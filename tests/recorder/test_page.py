"""The page around the recorder, and what the recorder refuses."""

import http.client
from contextlib import closing

import pytest
from playwright.sync_api import expect

from phones.android import PACKAGE, Phone, apk
from projects import rules
from recorder.studio import browser, recording, visiting
from server.serving import PATIENCE, Client, served

MARKUP = "<img src=x onerror=boom()>"


@pytest.mark.browser
def test_runs_are_started_watched_cancelled_and_found_again(project):
    project.write(
        {
            "rules.md": rules(url="_site", timeout=1),
            "_site/index.html": "<h1>Hello</h1>",
            "a.json": f'{{"name": "{MARKUP}", "steps": ["Verify that \\"Bye\\" is shown"]}}',
            "b.txt": 'Verify that "Hello" is shown\nWait 600 seconds',
        }
    )
    token = "a-token-of-the-test"
    with (
        served(project, env={"TASKWALK_TOKEN": token}) as server,
        browser() as chromium,
        visiting(chromium, server.address, viewport={"width": 390, "height": 800}) as page,
    ):
        page.get_by_label("Token", exact=True).fill(token)
        page.keyboard.press("Enter")
        expect(page.locator("#task-tree")).to_contain_text(MARKUP)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.get_by_role("button", name="Run all").click()
        expect(page.locator("#run-items li.running")).to_have_text("Wait 600 seconds")
        page.reload()
        expect(page.locator("#run-items li.failed")).to_contain_text("Bye")
        page.get_by_role("button", name="Show the picture of step 1").first.click()
        page.locator("#run-picture[src^='/files/']").evaluate("image => image.decode()")
        page.get_by_role("button", name="Cancel the run").click()
        expect(page.locator("#run-summary")).to_contain_text("interrupted")

        page.get_by_role("link", name="Runs").click()
        report = page.locator("#run-list a", has_text="Open the report").get_attribute("href")
        assert "Bye" in server.get(report).text
        page.get_by_role("link", name="Recorder").click()
        expect(page.locator("#no-recorder")).to_be_visible()
        assert server.post("/internal/recorder/start", {"folder": "tasks"}).status_code == 404


def promised(server, path, size):
    """The status of a request whose body is announced, and never sent."""
    line = http.client.HTTPConnection(server.address.removeprefix("http://"), timeout=PATIENCE)
    kind = {"Content-Type": "application/octet-stream", "Content-Length": str(size)}
    with closing(line):
        line.request("POST", path, headers=kind | {"Authorization": f"Bearer {server.token}"})
        return line.getresponse().status


def test_bad_requests_are_refused_and_nothing_is_lost(project):
    def upload(name, data):
        kind = {"Content-Type": "application/octet-stream"}
        return server.post("/internal/recorder/apk", params={"name": name}, data=data, headers=kind)

    project.write({"rules.md": rules(reaction_time=0.1), "old.md": "1. Press Enter"})
    with recording(project, phones=[Phone()]) as server:
        assert Client(server.address).get("/internal/recorder/state").status_code == 401
        assert server.get("/page/%2e%2e/index.html").status_code == 404
        assert server.post("/internal/recorder/play").status_code == 422
        for folder in ("tasks/../out", "tasks/_data", str(project.folder / "out")):
            assert server.post("/internal/recorder/start", {"folder": folder}).status_code == 403
        opening = {"folder": "tasks", "platform": "android", "app": PACKAGE}
        assert server.post("/internal/recorder/start", opening).ok

        assert promised(server, "/internal/recorder/apk?name=a.apk", 500 * 2**20 + 1) == 413
        assert promised(server, "/internal/recorder/text", 2**20 + 1) == 413
        for foreign in ({"Origin": "http://127.0.0.1:1"}, {"Host": "rebound.test"}):
            assert server.post("/internal/recorder/play", headers=foreign).status_code == 403
        assert upload("a.apk", b"plain text").json() == {"detail": "That file is not an APK."}
        assert upload("../../..\\x.apk", apk()).ok
        kept = [one for one in project.folder.rglob("*") if one.suffix in (".apk", ".tmp")]
        assert kept == [project.folder / "tasks/_data/x.apk"]

        assert server.post("/internal/recorder/save", {"title": "Old"}).status_code == 409
        assert (project.folder / "tasks/old.md").read_text("utf-8") == "1. Press Enter"
        said = server.post("/internal/recorder/say", {"sentence": "Buy a fern"})
        assert "model" in said.json()["detail"]

        first, *_, last = server.get("/internal/recorder/state").json()["steps"]
        server.post(
            "/internal/recorder/steps/edit", {"id": first["id"], "sentence": 'Tap "Archive"'}
        )
        server.post("/internal/recorder/steps/move", {"id": last["id"], "to": 0})
        assert server.post("/internal/recorder/play").ok
        state = server.get("/internal/recorder/state").json()
        assert [one["outcome"] for one in state["steps"]] == ["passed", "failed", *["not_run"] * 2]
        assert "disabled" in state["played"]["reason"]
    assert '2. Tap "Archive"' in server.output
