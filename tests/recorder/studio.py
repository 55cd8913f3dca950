"""A real `taskwalk record`, and a person at its page in a real browser."""

from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from server.serving import PATIENCE, listening, no_other_devices, until
from taskwalk.screens.browser.locate import LAUNCH_ARGS, find_browser

expect.set_options(timeout=PATIENCE * 1000)


@contextmanager
def recording(project, *arguments, phones=()):
    """The client has the page's address as `page`, and in the end all that was printed."""
    with no_other_devices(*phones) as env:
        process = project.start("record", "--no-open", *arguments, env=env)
        with listening(process, r"(http://127\.0\.0\.1:\d+)/#token=([^&]+)\S*") as client:
            client.env = env
            yield client


@contextmanager
def browser():
    with sync_playwright() as playwright:
        program = find_browser(None, playwright.chromium.executable_path)
        yield playwright.chromium.launch(executable_path=program, args=LAUNCH_ARGS)


@contextmanager
def visiting(chromium, address, **options):
    """No script of the page may break, or be stopped by its own policy."""
    page = chromium.new_page(**{"viewport": {"width": 1280, "height": 800}} | options)
    page.set_default_timeout(PATIENCE * 1000)
    problems = []
    page.on("pageerror", problems.append)
    page.on("console", lambda said: "Security Policy" in said.text and problems.append(said.text))
    page.goto(address)
    yield page
    page.close()
    assert not problems


class Person:
    def __init__(self, page, client):
        self.page, self.client = page, client

    @property
    def steps(self):
        return self.page.locator("#steps .sentence").all_inner_texts()

    def sees(self, name, role=None, nth=0):
        """Where a part is on the frame that the page shows, as shares of its size."""
        places, searched = [], set()

        def is_there():
            number = self.page.locator("#mirror").get_attribute("data-frame")
            if number is None or number in searched:
                return False
            searched.add(number)
            frame = self.client.get(f"/internal/recorder/frames/{number}").json()
            boxes = [
                part["box"]
                for part in frame.get("parts", ())
                if part["name"] == name and role in (None, part["role"])
            ]
            for x, y, width, height in sorted(boxes, key=lambda box: (box[1], box[0]))[nth:][:1]:
                across, down = frame["size"]
                places.append(((x + width / 2) / across, (y + height / 2) / down))
            return places

        until(is_there)
        return places[0]

    def at(self, place):
        box = self.page.locator("#mirror").bounding_box()
        return box["x"] + place[0] * box["width"], box["y"] + place[1] * box["height"]

    def click(self, place):
        self.page.mouse.click(*self.at(place))

    def stroke(self, start, end, seconds):
        """With the times that the events would carry, however busy the machine is."""
        devtools = self.page.context.new_cdp_session(self.page)
        began = self.page.evaluate("Date.now()") / 1000 - seconds
        for kind, place, after in (
            ("mousePressed", start, 0),
            ("mouseMoved", end, seconds),
            ("mouseReleased", end, seconds),
        ):
            x, y = self.at(place)
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            devtools.send("Input.dispatchMouseEvent", event | {"timestamp": began + after})

    def push(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def has_recorded(self, sentence):
        """And the mirror shows what came of it."""
        last, notice = self.page.locator("#steps .sentence").last, self.page.locator("#notice p")
        until(lambda: self.steps[-1:] == [sentence] or notice.is_visible())
        assert not notice.is_visible(), notice.inner_text()
        expect(last).to_have_text(sentence)
        self.waits()

    def waits(self):
        def is_shown():
            state = self.client.get("/internal/recorder/state").json()
            shown = self.page.locator("#mirror").get_attribute("data-frame")
            return not state["doing"] and shown == str(state.get("frame"))

        until(is_shown)

    def checks(self, place, claim):
        self.page.get_by_label("Add a check").check()
        self.click(place)
        self.page.get_by_role("menuitem", name=claim, exact=True).click()
        self.has_recorded(f"Verify that {claim[0].lower()}{claim[1:]}")

    def saves(self, title):
        self.push("Save…")
        self.page.get_by_label("Title", exact=False).first.fill(title)
        self.page.get_by_label("Also save it as a Python test").check()
        self.push("Save")
        expect(self.page.locator("#remarks")).to_contain_text(".py")
