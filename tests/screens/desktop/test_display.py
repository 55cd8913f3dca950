"""What the driver starts is kept apart from the user's session, and ends with the run."""

import io
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from PIL import Image

from conformance.on_desktop import DESKTOP, PROBE, gtk_app, require
from projects import rules
from taskwalk.errors import StepError
from taskwalk.processes import Watchdog
from taskwalk.screens.desktop.display import Display
from taskwalk.screens.desktop.driver import DesktopDriver
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.snapshot import Node
from taskwalk.ui.target import Target

pytestmark = pytest.mark.slow

OFFICE = gtk_app(Path(__file__).with_name("office.py"))


@pytest.fixture(autouse=True)
def programs():
    require()


def eventually(look):
    deadline = time.monotonic() + 30
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def marked(mark):
    """Also the services that the display's bus has started, which are nobody's children."""
    found = psutil.process_iter(["environ"])
    return [one for one in found if (one.info["environ"] or {}).get("TMPDIR") == mark]


@pytest.mark.parametrize("number", [signal.SIGINT, getattr(signal, "SIGKILL", 9)])
def test_nothing_is_left_when_a_run_is_stopped_while_its_app_hangs(
    project, number, tmp_path_factory
):
    temporary = tmp_path_factory.mktemp("t")
    settings = rules(**DESKTOP, app=OFFICE, load_timeout=600)
    project.write({"rules.md": settings, "a.txt": 'Click "Freeze"\nExpected: "Thawed" is shown'})
    run = project.start(env={"TMPDIR": str(temporary)})
    try:
        eventually(lambda: any("Freezing" in one.read_text() for one in temporary.glob("*/app-*")))
        started = marked(str(temporary))
        names = {one.name() for one in started}
        run.send_signal(number)
        run.wait(60)
    finally:
        run.kill()
        run.stdout.close()

    assert {"Xvfb", "openbox", "dbus-daemon", "at-spi2-registryd"} <= names
    assert run.returncode == (130 if number == signal.SIGINT else -number)
    eventually(lambda: not any(map(is_alive, started)))
    eventually(lambda: not list(temporary.glob("taskwalk-desktop-*")))


def test_a_scaled_app_has_its_boxes_in_the_pictures_pixels_and_our_environment_is_unchanged():
    before = dict(os.environ)
    settings = Settings(**DESKTOP, viewport="1400x1000", app=f"env GDK_SCALE=2 {PROBE}")
    with closing(DesktopDriver(settings, {})) as driver:
        screen = driver.open(settings, None, more=False)
        screen.perform(a.OpenApp(settings.app))
        red = next(node for node in screen.snapshot().nodes if node.name == "Red").box
        corners = [(red.x + 8, red.y + 8), (red.right - 8, red.bottom - 8)]

        def is_red():
            image = Image.open(io.BytesIO(screen.screenshot()))
            return all(r > 240 and g < 20 for r, g, _ in map(image.getpixel, corners))

        eventually(is_red)
        greet = next(node for node in screen.snapshot().nodes if node.name == "Greet")
        eventually(lambda: screen.snapshot() and screen.still_for())
        screen.perform(a.Click(Target("Greet")), [greet])
        eventually(lambda: "Hello, !" in screen.snapshot().root.caption)

        assert red.height > 50
        assert dict(os.environ) == before


def test_on_the_users_own_display_their_apps_are_neither_seen_nor_closed(tmp_path, monkeypatch):
    watchdog = Watchdog()
    (deep := tmp_path / ("too deep for a socket " * 5)).mkdir()
    display = Display(deep, watchdog)
    display.start(Settings(**DESKTOP))
    theirs = subprocess.Popen(["/usr/bin/python3", OFFICE.split()[-1]], env=display.env)
    for name, value in display.env.items():
        monkeypatch.setenv(name, value)
    settings = Settings(platform="desktop", display="current", app=PROBE)
    try:
        with closing(DesktopDriver(settings, {})) as driver:
            screen = driver.open(settings, None, more=False)
            (tab,) = eventually(lambda: screen.snapshot().tabs)
            assert (tab.title, screen.snapshot().root.children) == ("Office", ())

            screen.perform(a.OpenApp(PROBE))
            assert "Ready" in screen.snapshot().root.caption
            assert "Nothing yet" not in screen.snapshot().root.caption

            window = Node("window", ref=tab.ref)
            screen.perform(a.SwitchTab("Office"), [window])
            eventually(lambda: "Nothing yet" in screen.snapshot().root.caption)
            with pytest.raises(StepError, match="was not started by taskwalk"):
                screen.perform(a.CloseApp())
            ours = [one for one in psutil.Process().children() if "probe" in str(one.cmdline())]

        assert (theirs.poll(), len(ours), is_alive(ours[0])) == (None, 1, False)
    finally:
        theirs.kill()
        theirs.wait()
        display.close()
        watchdog.dismiss()


def test_a_display_that_is_lost_costs_one_task_and_is_started_again():
    settings = Settings(**DESKTOP)
    with closing(DesktopDriver(settings, {})) as driver:
        screen = driver.open(settings, None, more=False)
        servers = (one for one in psutil.Process().children() if one.name() == "Xvfb")
        server = max(servers, key=psutil.Process.create_time)
        server.terminate()
        eventually(lambda: not is_alive(server))

        with pytest.raises(StepError, match="desktop"):
            screen.snapshot()
        assert driver.open(settings, None, more=False).snapshot().root.box.width == 1280


@pytest.mark.parametrize(
    ("display", "words"),
    [("virtual", "apt-get install xvfb"), ("current", "DISPLAY is not set")],
)
def test_a_display_that_cannot_be_had_says_what_to_do(project, display, words):
    project.write({"rules.md": rules(platform="desktop", display=display), "a.txt": "Press Enter"})

    run = project.run(env={"PATH": str(Path(sys.executable).parent), "DISPLAY": ""})

    assert (run.status, run["a.txt"]["outcome"]) == (3, "error")
    assert words in run["a.txt"]["reason"]
