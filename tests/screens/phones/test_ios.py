"""Tasks on a stand-in iPhone, and on real Appium with its fake driver."""

import io
import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import playwright
import pytest
from PIL import Image, ImageDraw

from phones import probe
from phones.ios import BUNDLE, Iphone, source
from projects import rules
from real_apps import apps
from real_apps.conftest import skipped_if_missing
from taskwalk.errors import StepError
from taskwalk.running.failures import StepFailed, Undecided
from taskwalk.screens.ios.server import Session, status
from taskwalk.settings import Settings

APPIUM = ("appium@3.9.0", "@appium/fake-driver@6.2.4")
GREETED = 'Tap "Greet"\nExpected: "Hello, !" is displayed'


@pytest.fixture
def iphone():
    with Iphone() as phone:
        yield phone


@pytest.mark.slow
def test_a_flow_with_state_takes_its_capabilities_from_the_variables(iphone, project):
    iphone.app.bugs.add("dead switch")
    variables = {
        "APPIUM_SERVER": iphone.address,
        "DEVICE_NAME": "iPhone 15",
        "PLATFORM_VERSION": "17.10",
        "DEVICE_UDID": "00000000-0000000000000000",
        "BUNDLE_ID": BUNDLE,
    }
    files = {
        "/.env": "".join(f"UIZ_IOS_{name}={value}\n" for name, value in variables.items()),
        "rules.md": rules(
            platform="ios", timeout=1, reaction_time=0, capabilities={"wdaLocalPort": 8101}
        ),
        "1.txt": """
            Type "你好 'Ada'; $(x)" into the Name field
            Press Enter
            Expected: "Hello, 你好 'Ada'; $(x)!" is displayed
            Tap "Delete"
            Dismiss the alert
            Expected: "Kept" is displayed
        """,
        "2.txt": """
            Type "${secret:PIN}" into the Password field
            Turn on "Subscribe"
        """,
        "3.txt": 'Tap "Crash"\nExpected: "Kept" is not displayed',
    }

    run = project.write(files).run(env={"PIN": "correct-horse-7-bat"})

    assert list(run.outcomes.values()) == ["passed", "failed", "failed"], run.output
    assert "crashed" in run["3.txt"]["reason"]
    (given,) = iphone.capabilities
    names = ("deviceName", "platformVersion", "udid", "bundleId", "automationName", "wdaLocalPort")
    assert [given[f"appium:{name}"] for name in names] == [
        *list(variables.values())[1:],
        "XCUITest",
        8101,
    ]
    files = (one for one in run.folder.rglob("*") if one.suffix not in (".png", ".jpg"))
    written = "".join(one.read_text("utf-8", "replace") for one in files if one.is_file())
    assert ("Probe: the result is" in written, "correct-hors" in written) == (True, False)
    assert iphone.session is None


@pytest.mark.slow
def test_each_failure_costs_its_own_task_and_the_run_goes_on(iphone, project):
    iphone.unplug_at = "actions"
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        down = f"127.0.0.1:{held.getsockname()[1]}"
        files = {
            "rules.md": rules(
                platform="ios", app=BUNDLE, appium_server=iphone.address, reaction_time=0
            ),
            "1.txt": rules(appium_server=f"http://ada:sesame@{down}") + GREETED,
            "2.txt": rules(appium_server=f"{iphone.address}/wd/hub") + GREETED,
            "3.txt": rules(device="00008110-000A1B2C3D4E5F60") + GREETED,
            "4.txt": 'Tap "Count: 0"',
            "5.txt": '"Count: 1" is displayed',
        }

        run = project.write(files).run()

    assert list(run.outcomes.values()) == ["error"] * 4 + ["passed"], run.output
    assert f'not answer at http://{down}. Start it with "appium"' in run["1.txt"]["reason"]
    assert 'Check the path in "appium_server"' in run["2.txt"]["reason"]
    assert "Unknown device or simulator UDID" in run["3.txt"]["reason"]
    assert "It is not known whether the action arrived" in run["4.txt"]["reason"]


@pytest.mark.parametrize(
    ("fault", "steps", "words"),
    [
        ("is_locked", ['"Ready" is displayed'], "is locked"),
        ("keeps_keyboard", ['Type "a" into the Name field', 'Tap "Greet"'], "would not close"),
        ("", ["Clear the app's data"], "Only a simulator"),
        ("", ["Open the Nonsense app"], "Name it by its bundle id"),
    ],
)
def test_what_cannot_be_done_is_an_error_that_says_so(iphone, driven, fault, steps, words):
    screen = driven(platform="ios", app=BUNDLE, appium_server=iphone.address)
    screen.open()
    vars(iphone)[fault] = True

    with pytest.raises(StepError, match=words):
        screen.do(*steps)
    screen.close()


def test_a_label_is_shown_only_where_the_picture_has_writing(iphone, driven, monkeypatch):
    def with_an_icon(app, scale, **more):
        image = Image.open(io.BytesIO(picture(app, scale, **more)))
        x, y, width, height = (
            scale * n for n in next(w for w in app.widgets() if w.id == "delete").box
        )
        draw = ImageDraw.Draw(image)
        draw.rectangle((x, y, x + width, y + height), "white", "black", 2)
        draw.ellipse((x + 60, y + 24, x + 108, y + 72), "white", "black", 4)
        image.save(data := io.BytesIO(), "PNG", compress_level=1)
        return data.getvalue()

    picture = probe.picture
    monkeypatch.setattr(probe, "picture", with_an_icon)
    screen = driven(platform="ios", app=BUNDLE, appium_server=iphone.address, timeout=0.1)
    screen.open()

    screen.do('"Hold me" is displayed', '"Archive" is displayed', '"Red" is displayed')
    with pytest.raises(StepFailed):
        screen.do('"Delete" is displayed')
    screen.do('Tap "Delete"', '"OK" is displayed')
    screen.close()


def test_nothing_is_proved_absent_while_a_notification_takes_the_apps_place(iphone, driven):
    screen = driven(platform="ios", app=BUNDLE, appium_server=iphone.address, timeout=0.1)
    screen.open()
    iphone.has_notification = True

    with pytest.raises(Undecided, match="springboard is in front"):
        screen.do('"Ready" is not displayed')
    screen.close()


def test_a_command_has_its_own_time_limit_and_not_that_of_the_sessions_start(iphone):
    session = Session(Settings(appium_server=iphone.address))
    session.timeout = 0.05

    with iphone.lock, pytest.raises(StepError, match='raise "device_timeout"'):
        session.ask(lambda driver: driver.page_source)


def appium_home():
    home = apps.CACHE / "-".join(one.rpartition("@")[2] for one in ("@appium", *APPIUM))
    if not home.is_dir():
        apps.CACHE.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=apps.CACHE) as scratch:
            (folder := Path(scratch, "home")).mkdir()
            (folder / "package.json").write_text("{}")
            options = ("--ignore-scripts", "--no-audit", "--no-fund", "--no-package-lock")
            apps.run(apps.program("npm"), "install", *options, *APPIUM, cwd=folder)
            with suppress(OSError):  # Another worker was first.
                folder.rename(home)
    # Appium notes where its driver is, which is wrong once the checkout has been moved.
    shutil.rmtree(home / "node_modules" / ".cache" / "appium", ignore_errors=True)
    return home


@pytest.fixture
def appium(tmp_path):
    with skipped_if_missing():
        home = appium_home()
    # Debian's Node is too old for Appium. Playwright brings a new one.
    node = shutil.which("node", path=Path(playwright.__file__).with_name("driver"))
    port, log = apps.free_port(), tmp_path / "appium.log"
    options = ("--address", "127.0.0.1", "--port", str(port), "--use-drivers", "fake")
    with log.open("w") as output:
        server = subprocess.Popen(
            [node, home / "node_modules" / "appium" / "index.js", *options, "--log-no-colors"],
            cwd=home,
            env={**os.environ, "APPIUM_HOME": str(home)},
            stdout=output,
            stderr=output,
        )
    try:
        settings, deadline = Settings(appium_server=f"127.0.0.1:{port}"), time.monotonic() + 120
        while True:
            with suppress(StepError):
                assert "Appium 3.9.0 answers" in status(settings)
                break
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield settings.appium_server, log
    finally:
        server.kill()
        server.wait()


@pytest.mark.slow
def test_real_appium_gives_the_tree_and_takes_a_tap_in_points(appium, project):
    address, log = appium
    app = project.folder / "app.xml"
    app.write_text(source(probe.Probe()), "utf-8")
    fake = {"platformName": "Fake", "app": str(app)}
    files = {
        "1.txt": rules(ios_automation="Fake", capabilities=fake)
        + 'Tap "Greet"\nExpected: "Ready" is displayed',
        "2.txt": rules(ios_automation="Fake", capabilities=fake) + '"Hello" is displayed',
        "3.txt": rules(ios_version="17") + '"Ready" is displayed',
        "rules.md": rules(platform="ios", appium_server=address, timeout=1, reaction_time=0),
    }

    run = project.write(files).run()

    assert list(run.outcomes.values()) == ["passed", "failed", "error"], run.output
    assert "appium driver install xcuitest" in run["3.txt"]["reason"]
    (line,) = (
        one for one in log.read_text().splitlines() if "--> POST" in one and "/actions" in one
    )
    move = json.loads(line[line.index("{") :])["actions"][0]["actions"][0]
    assert probe.Probe().at(move["x"], move["y"]).label == "Greet"
