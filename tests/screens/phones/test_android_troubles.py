"""What goes wrong with Android phones is a clear error, and never a pass."""

import os
import socket

import psutil
import pytest

from phones.android import ADB_KEYBOARD, GBOARD, PACKAGE, Phone
from projects import rules
from taskwalk.errors import StepError
from taskwalk.running.failures import Crashed, Undecided
from taskwalk.screens.android.driver import AndroidDriver
from taskwalk.settings import Settings
from taskwalk.ui.actions import Type
from taskwalk.ui.target import Target

GREETED = 'Tap "Greet"\nExpected: "Hello, !" is displayed'


def phone_in(state, serial):
    phone = Phone(serial)
    phone.state = state
    return phone


def taps(phone):
    return [command for command in phone.ran if command[:2] == ["input", "tap"]]


@pytest.mark.slow
def test_each_unusable_device_costs_its_own_task_and_the_run_goes_on(adb, project):
    good, pulled = Phone("good"), Phone("pulled")
    pulled.unplug_at = ["input", "tap"]
    adb(good, pulled, phone_in("unauthorized", "new"), phone_in("offline", "tired"))
    expected = {
        None: "Several Android devices are connected: good (ready), pulled (ready), new",
        "new": 'is unauthorised. Unlock it, and accept "Allow USB debugging?"',
        "tired": "is offline. Plug it in again",
        "gone": '"gone" is not connected. Check its cable',
        "pulled": "was disconnected. It is not known whether the action arrived",
    }
    files = {
        f"{number}.txt": rules(**{"device": device} if device else {}) + GREETED
        for number, device in enumerate([*expected, "pulled", "good"])
    }
    files["rules.md"] = rules(platform="android", app=PACKAGE, reaction_time=0)

    run = project.write(files).run()

    assert list(run.outcomes.values()) == ["error"] * 6 + ["passed"], run.output
    for number, words in enumerate([*expected.values(), '"pulled" is not connected']):
        assert words in run[f"{number}.txt"]["reason"]
    assert (run.status, len(taps(pulled))) == (3, 1)


def test_no_device_says_how_to_get_one(adb, driven):
    adb()

    with pytest.raises(StepError, match=r"No Android device is connected.*--avd"):
        driven(platform="android").open()


def test_a_server_that_is_down_and_cannot_be_started_is_named(adb, driven, monkeypatch):
    adb()
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        monkeypatch.setenv("ADB_SERVER_SOCKET", f"tcp:127.0.0.1:{held.getsockname()[1]}")

        with pytest.raises(StepError, match=f"No ADB server answers at .*:{held.getsockname()[1]}"):
            driven(platform="android").open()


@pytest.mark.slow
def test_a_phone_that_is_plugged_in_again_serves_the_next_task(android):
    screen = android(phone := Phone())
    phone.unplug_at = ["am", "broadcast"]
    with pytest.raises(StepError, match="disconnected"):
        screen.do('Type "é" into the Name field')
    phone.state = "device"

    screen.open()

    screen.do('Tap "Greet"', '"Hello, é!" is displayed')
    assert phone.settings["default_input_method"] == GBOARD


@pytest.mark.slow
def test_a_tap_that_never_returns_is_an_error_and_is_not_repeated(android):
    screen = android(phone := Phone())
    screen.actor.watch.screen.begin(Settings(platform="android", device_timeout=2))
    phone.hang_at = ["input", "tap"]

    with pytest.raises(StepError, match=r"did not answer in time\. It is not known"):
        screen.do('Tap "Count: 0"')
    assert phone.app.count == 1


@pytest.mark.slow
def test_a_dump_that_fails_is_tried_again_and_an_old_file_is_never_read(android):
    screen = android(phone := Phone())
    phone.run_rm = lambda *words: None
    phone.app.result = "Changed"
    phone.dump_errors = ["ERROR: null root node returned by UiTestAutomationBridge."]
    assert "Changed" in screen.actor.watch.look().root.lines

    phone.dump_errors = ["ERROR: could not get idle state."] * 3
    with pytest.raises(StepError, match=r"could not get idle state.*Turn animations off"):
        screen.do('"Changed" is displayed')


@pytest.mark.parametrize(("fault", "word"), [("is_locked", "locked"), ("is_dark", "off")])
def test_nothing_is_read_from_a_screen_that_is_locked_or_off(android, fault, word):
    screen = android(phone := Phone())
    setattr(phone, fault, True)

    with pytest.raises(StepError, match=f"is {word}. Unlock it"):
        screen.do('"Ready" is displayed')


def test_a_sleeping_phone_is_woken_when_a_task_starts(android):
    phone = Phone()
    phone.is_dark = True

    android(phone).do('"Ready" is displayed')


def test_a_secure_window_has_no_picture(android):
    screen = android(phone := Phone()).actor.watch.screen
    assert screen.screenshot()

    phone.is_secure = True
    assert screen.screenshot() is None


def test_an_app_that_does_not_respond_fails_the_step_and_is_started_afresh(android):
    screen = android(phone := Phone())
    phone.is_frozen = True
    with pytest.raises(Crashed, match="not responding"):
        screen.do('"Ready" is displayed')

    screen.open()

    screen.do('Tap "Count: 0"', '"Count: 1" is displayed')


def test_a_toast_that_cannot_be_read_proves_no_absence(android):
    screen = android(phone := Phone(), timeout=0.2)
    phone.toast = "Wrong password"

    with pytest.raises(Undecided, match="toast"):
        screen.do('"Wrong password" is not displayed')


@pytest.mark.parametrize("text", ["你好", "two\nlines"])
def test_without_adb_keyboard_other_text_is_refused_before_the_field_is_touched(android, text):
    screen = android(phone := Phone(has_adb_keyboard=False))
    phone.app.fields["name"] = "Ada"

    with pytest.raises(StepError, match="Install ADBKeyboard") as refusal:
        screen.actor.act(Type(text, Target("Name")))
    assert (phone.app.fields["name"], taps(phone)) == ("Ada", [])
    assert text[:2] not in str(refusal.value)


def test_text_that_no_keyboard_heard_is_an_error_and_not_the_apps_fault(android, monkeypatch):
    monkeypatch.setattr("taskwalk.screens.android.keys._BINDING", 0.1)
    screen = android(phone := Phone())
    phone.app.focus = "name"

    with pytest.raises(StepError, match="showed no keyboard"):
        screen.do('Type "é"')


@pytest.mark.slow
def test_lost_characters_are_an_error_and_the_keyboard_avoids_them(android):
    screen = android(phone := Phone())
    phone.loses_keys = True
    with pytest.raises(StepError, match=r"lost or swapped.*adb_keyboard"):
        screen.do('Type "Lovelace" into the Name field')

    screen.actor.watch.screen.begin(Settings(platform="android", adb_keyboard="always"))
    screen.actor.act(Type("Ada\nLovelace " * 30, Target("Name")))

    assert phone.app.fields["name"] == "Ada\nLovelace " * 30
    assert not phone.keyboards[ADB_KEYBOARD]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ('Open the "com.example.probes" app', 'Did you mean "com.example.probe"'),
        ('Open the "x; reboot" app', 'No app "x; reboot" is installed'),
        ("Open https://shop.test/$(reboot)", "No app on the phone would open"),
        ('Install "_data/a.apk"', "INSTALL_PARSE_FAILED_NOT_APK"),
    ],
)
def test_an_app_that_cannot_be_had_is_named(android, project, step, words):
    project.write({"_data/a.apk": b"not an archive"})
    screen = android(phone := Phone())

    with pytest.raises(StepError, match=words):
        screen.do(step)
    assert ["reboot"] not in phone.ran


@pytest.fixture
def emulator(tmp_path, monkeypatch):
    """A program that lists two devices. Started, it writes its process's id and waits."""
    program = tmp_path / "sdk" / "emulator" / "emulator"
    program.parent.mkdir(parents=True)
    program.write_text(
        "#!/bin/sh\n"
        'case "$*" in\n'
        '  -list-avds) printf "INFO    | Storing crashdata\\nPixel_7\\nBroken\\n";;\n'
        '  *Broken*) echo "ERROR   | x86_64 emulation requires hardware acceleration"; exit 1;;\n'
        f'  *) echo $$ >"{tmp_path}/pid"; exec sleep 100;;\n'
        "esac\n"
    )
    program.chmod(0o755)
    monkeypatch.setenv("ANDROID_HOME", str(tmp_path / "sdk"))
    return tmp_path / "pid"


class Booting(Phone):
    """It is listed once the emulator has been started, and has booted by the second question."""

    def __init__(self, pid):
        self._pid = pid
        super().__init__("emulator-5556")
        self.properties |= {"ro.boot.qemu.avd_name": "Pixel_7", "sys.boot_completed": ""}

    state = property(lambda self: "device" if self._pid.exists() else None, lambda *_: None)

    def run_getprop(self, name):
        said = super().run_getprop(name)
        if name == "sys.boot_completed":
            self.properties[name] = "1"
        return said


def test_an_emulator_is_started_awaited_and_stopped(adb, driven, emulator):
    adb(other := Phone(), phone := Booting(emulator))
    screen = driven(platform="android", app=PACKAGE, avd="Pixel_7")

    screen.open()
    screen.do('"Ready" is displayed')
    process = psutil.Process(int(emulator.read_text()))
    screen.close()

    first = next(n for n, command in enumerate(phone.ran) if command[0] != "getprop")
    assert phone.ran[:first].count(["getprop", "sys.boot_completed"]) == 2
    assert (process.is_running(), other.ran) == (False, [])


def test_an_emulator_that_is_running_is_used_and_listed(adb, driven, emulator):
    phone = Phone("emulator-5554")
    phone.properties["ro.boot.qemu.avd_name"] = "Pixel_7"
    adb(phone)

    driven(platform="android", app=PACKAGE, avd="Pixel_7").open()

    listed = [
        (one.id, one.name, one.state) for one in AndroidDriver(Settings(), os.environ).devices()
    ]
    assert listed == [
        ("emulator-5554", "Pixel_7, Android 14", "ready"),
        ("Broken", "emulator", "stopped"),
    ]
    assert (phone.front, emulator.exists()) == (PACKAGE, False)


@pytest.mark.parametrize(
    ("name", "limit", "words"),
    [
        ("Pixel7", 60, 'Did you mean "Pixel_7"'),
        ("Broken", 60, "stopped before it had booted: .*requires hardware acceleration"),
        ("Pixel_7", 0.1, 'raise "boot_timeout"'),
    ],
)
def test_an_emulator_that_does_not_come_up_says_why(adb, driven, emulator, name, limit, words):
    adb()

    with pytest.raises(StepError, match=words):
        driven(platform="android", avd=name, boot_timeout=limit).open()
    assert not [one for one in psutil.Process().children() if one.name() == "sleep"]
