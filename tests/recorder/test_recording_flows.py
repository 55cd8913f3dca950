"""A person records on the page; the task and its Python then run, and both catch a bug."""

import runpy
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect

import taskwalk
from phones.android import PACKAGE, Phone, apk
from projects import rules
from recorder.studio import Person, browser, recording, visiting
from server.serving import no_other_devices, until

pytestmark = pytest.mark.browser

SITE = Path(__file__).parents[2] / "tasks/demo/_site"
PASSWORD = "maple-window-42"


@pytest.fixture(scope="module")
def chromium():
    with browser() as started:
        yield started


def both_forms(project, task, env):
    """The task's own result, and why its exported test has failed, or None."""
    [file] = project.folder.glob("test_*.py")
    # In another thread, since this one's Playwright is busy with the person's browser.
    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(1) as other:
        patch.chdir(project.folder)
        for name, value in env.items():
            patch.setenv(name, value)
        run = other.submit(taskwalk.run, task, settings={"engine": "literal"}).result()
        failure = other.submit(runpy.run_path(str(file))[file.stem]).exception()
    assert failure is None or isinstance(failure, taskwalk.StepFailure), failure
    return run.items[0].model_dump(), failure


def test_a_flow_on_the_demo_app(project, chromium):
    shutil.copytree(SITE, project.folder / "site")
    with (
        recording(project) as server,
        visiting(chromium, server.page, device_scale_factor=2) as page,
    ):
        ada = Person(page, server)
        page.get_by_label("Folder").first.fill("tasks/shop")
        page.locator("[name=url]").fill("site")
        ada.push("Start recording")
        ada.click(ada.sees("Accept cookies"))
        ada.has_recorded('Click the "Accept cookies" button')

        page.mouse.move(*ada.at(ada.sees("Username", "textbox")))
        expect(page.locator("#properties")).to_contain_text("textbox")
        ada.click(ada.sees("Username", "textbox"))
        page.keyboard.type("adz")
        ada.has_recorded('Type "adz" into the "Username" field')
        page.keyboard.press("Backspace")
        page.keyboard.type("a")
        page.keyboard.press("Tab")
        page.keyboard.type(PASSWORD[:5])
        expect(page.locator("#pending")).to_have_text("Typing: •••••")
        page.reload()
        expect(page.locator("#pending")).to_have_text("Typing: •••••")
        page.locator("#keyboard").focus()
        page.keyboard.type(PASSWORD[5:])
        page.keyboard.press("Enter")
        ada.has_recorded("Press Enter")

        ada.click(ada.sees("Shop", "link"))
        ada.click(ada.sees("Sort by", "combobox"))
        page.get_by_role("menuitem", name="Name").click()
        ada.has_recorded('Select "Name" from the "Sort by" dropdown')
        for count in (8, 9):
            ada.click(ada.sees("Add to cart"))
            until(lambda count=count: len(ada.steps) == count)
            ada.waits()
        page.get_by_label("The address to open").fill(
            page.get_by_label("The address to open").input_value().replace("shop.", "cart.")
        )
        page.keyboard.press("Enter")
        ada.has_recorded('Open "/cart.html"')
        expect(page.locator("#remarks")).to_contain_text("checks nothing")
        ada.checks(ada.sees("$96.00", nth=1), '"Total" is "$96.00"')
        expect(page.locator("#remarks")).not_to_contain_text("checks nothing")
        assert ada.steps[1:5] == [
            'Type "ada" into the "Username" field',
            "Press Tab",
            'Type "${secret:PASSWORD}" into the "Password" field',
            "Press Enter",
        ]

        ada.push("Play back")
        expect(page.locator("#remarks")).to_contain_text("The playback passed.")
        ada.saves("Two lamps")
        expect(page.locator("#remarks")).to_contain_text("set the variable PASSWORD")
        assert PASSWORD not in page.content()

    assert PASSWORD not in server.output
    for file in project.folder.rglob("*"):
        if file.is_file() and "site" not in file.parts:
            assert PASSWORD.encode() not in file.read_bytes(), file
    task = "tasks/shop/two_lamps.md"
    assert (
        (project.folder / task)
        .read_text("utf-8")
        .startswith("---\nurl: ../../site\ndemonstration: true\n---\n# Two lamps\n")
    )

    item, failure = both_forms(project, task, {"PASSWORD": PASSWORD})
    assert (item["outcome"], item["verified"]) == ("passed", True), item["reason"]
    assert failure is None

    store = project.folder / "site/scripts/store.js"
    store.write_text(store.read_text("utf-8").replace('load("bug", false)', "true"), "utf-8")
    project.write({"rules.md": rules(timeout=2)})
    item, failure = both_forms(project, task, {"PASSWORD": PASSWORD})
    assert item["outcome"] == "failed"
    assert "$48.00" in item["reason"]
    assert "$48.00" in str(failure)


def test_a_flow_on_a_rotated_phone(project, chromium):
    phone = Phone()
    phone.installed.remove(PACKAGE)
    project.write({"rules.md": rules(reaction_time=0.2)})

    def widget(label):
        """Where the app itself has it, whatever the recorder believes."""
        with phone.lock:
            every = (inner for outer in phone.app.widgets() for inner in outer.walk())
            x, y, width, height = next(one.box for one in every if one.label == label)
            return (x + width / 2) / phone.app.size[0], (y + height / 2) / phone.app.size[1]

    with (
        recording(project, "--platform", "android", phones=[phone]) as server,
        visiting(chromium, server.page, viewport={"width": 900, "height": 700}) as page,
    ):
        ada = Person(page, server)
        expect(page.get_by_role("button", name="Install an APK")).to_be_visible()
        ada.waits()
        upload = {"name": "My Probe (1).apk", "mimeType": "application/zip", "buffer": apk()}
        page.locator("#apk").set_input_files(upload)
        ada.has_recorded(f'Open the "{PACKAGE}" app')
        ada.push("Rotate")
        ada.has_recorded("Rotate the device to landscape")
        mirror = page.locator("#mirror").bounding_box()
        assert mirror["width"] / mirror["height"] == pytest.approx(2, abs=0.01)
        assert mirror["width"] < 1080 * 0.6

        ada.stroke(widget("Hold me"), widget("Hold me"), 0.8)
        ada.has_recorded('Long-press the "Hold me" button')
        ada.click(widget("Rows"))
        ada.has_recorded('Click the "Rows" button')
        x, y = widget("Row 2")
        ada.stroke((x, y), (x - 0.3, y), 0.1)
        until(lambda: phone.app.result == "Removed Row 2")
        ada.waits()
        ada.click(widget("Subscribe"))
        ada.has_recorded('Tick the "Subscribe" switch')
        ada.click(widget("Name"))
        page.keyboard.type("Ada")
        page.keyboard.press("Enter")
        ada.has_recorded("Press Enter")
        ada.checks(ada.sees("Hello, Ada!"), '"Hello, Ada!" is shown')
        assert ada.steps[1] == 'Install the app from "_data/my_probe_1.apk"'
        assert ada.steps[6].startswith("Swipe left on ")
        assert ada.steps[8] == 'Type "Ada" into the "Name" field'
        ada.saves("Greet Ada")

    for bugs, outcome in ((set(), "passed"), ({"rude greeting"}, "failed")):
        phone = Phone()
        phone.app.bugs = bugs
        project.write({"rules.md": rules(reaction_time=0.2, timeout=2 if bugs else 5)})
        with no_other_devices(phone) as env:
            item, failure = both_forms(project, "tasks/greet_ada.md", env)
        assert (item["outcome"], item["platform"]) == (outcome, "android"), item["reason"]
        assert bool(failure) == bool(bugs), failure
    assert "Hello, Ada!" in item["reason"]
    assert "Hello, Ada!" in str(failure)
