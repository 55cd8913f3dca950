"""Phones and servers that offer only the most common commands, and trees that say little."""

import os
from contextlib import closing
from threading import Event

import pytest

from phones.android import ADB_KEYBOARD, PACKAGE, Phone, Refusal
from phones.ios import BUNDLE, ELEMENT, Iphone, element
from phones.ios import Refusal as Refused
from taskwalk.errors import StepError
from taskwalk.running.failures import StepFailed, Undecided
from taskwalk.screens.android.driver import AndroidDriver
from taskwalk.settings import Settings


class SparsePhone(Phone):
    programs = frozenset({"input", "am", "pm", "screencap", "uiautomator", "wm", "dumpsys"})

    def run_input(self, verb, *words):
        return super().run_input(verb, *(words[:1] if verb == "keyevent" else words))

    def run_uiautomator(self, verb, path):
        return self.tree() * (path == "/dev/tty") + super().run_uiautomator(verb, path)

    def run_wm(self, what, *words):
        if what != "user-rotation":
            return super().run_wm(what)
        self.settings["accelerometer_rotation"] = str(int(words == ("free",)))
        self.settings["user_rotation"] = words[-1]
        return None

    def run_dumpsys(self, service, *words):
        if service == "activity":
            return "".join(f"  *APP* ProcessRecord{{4f 71:{one}/u0a1}}\n" for one in self.running)
        if service != "package":
            return super().run_dumpsys(service)
        return "".join(
            f'    5f {PACKAGE}/{name} filter 3a\n      Category: "android.intent.category.{kind}"\n'
            for name, kind in (("a.Leaks", "LAUNCHER"), (".Link", "DEFAULT"), (".Main", "LAUNCHER"))
        )

    def run_am(self, verb, *words):
        if verb == "start" and words[-1] != f"{PACKAGE}/.Main":
            raise Refusal("Error: Activity not started, unable to resolve Intent { }", 0)
        return super().run_am(verb, *words)


@pytest.mark.slow
def test_seven_programs_are_enough_for_android(adb, driven):
    server = adb(phone := SparsePhone())
    (server.folder / "grep").unlink()
    phone.settings["default_input_method"], phone.app.fields["name"] = ADB_KEYBOARD, "Bob"
    phone.installed.add("com.android.adbkeyboard")
    screen = driven(platform="android", app=PACKAGE)
    screen.open()

    screen.do('Type "Zoë" into the Name field', 'Tap "Greet"', '"Hello, Zoë!" is displayed')
    screen.do("Rotate to landscape", "The app is running")
    assert phone.rotation == 1
    screen.do("Close the app", "The app is not running")
    assert screen.actor.watch.screen.log() == ""
    assert [one.name for one in AndroidDriver(Settings(), os.environ).devices()][:1] == [""]
    phone.is_locked = True
    with pytest.raises(StepError, match="is locked"):
        screen.actor.watch.look()
    screen.close()
    assert phone.rotation == 0


def test_a_toast_that_came_and_went_during_a_dump_proves_no_absence(android, monkeypatch):
    monkeypatch.setattr("taskwalk.screens.android.toasts._EVERY", 0.01)
    screen = android(phone := Phone(), timeout=0.2)
    dump, windows, is_dumping = phone.run, phone.run_dumpsys, []

    def slow_dump(name, *words):
        if name == "uiautomator" and not is_dumping:
            is_dumping.append(True)
            phone.toast = "Wrong password"
            assert phone.was_asked.wait(60)
        return dump(name, *words)

    def toast_ends(service):
        said = windows(service)
        if phone.toast:
            phone.toast = None
            phone.was_asked.set()
        return said

    phone.was_asked, phone.run, phone.run_dumpsys = Event(), slow_dump, toast_ends
    with pytest.raises(Undecided, match="toast"):
        screen.do('"Wrong password" is not displayed')

    screen.do('"Ready" is displayed', 'Tap "Greet"', '"Wrong password" is not displayed')


class SparseIphone(Iphone):
    """It has no `mobile:` commands and no elements, and its tree has no placeholders."""

    def _command(self, method, command, body):
        if command.startswith(("execute", "element", "se/log", "log")):
            raise Refused(404, "unknown command", "No")
        if command == "actions" and body["actions"][0]["type"] == "key":
            for key in (one["value"] for one in body["actions"][0]["actions"][::2]):
                special = {"\ue003": self.app.backspace, "\ue006": self.app.enter}
                special.get(key, lambda key=key: self.app.write(key))()
            return None
        said = super()._command(method, command, body)
        return said.replace("placeholderValue", "other") if command == "source" else said


def test_plain_webdriver_is_enough_for_ios_and_a_placeholder_is_no_content(driven, monkeypatch):
    monkeypatch.setattr("taskwalk.screens.phone.writing._FOCUS", 0)
    with SparseIphone() as phone:
        settings = {"app": BUNDLE, "appium_server": phone.address, "timeout": 0.2}
        with closing(driven(platform="ios", **settings)) as screen:
            screen.open()

            with pytest.raises(Undecided):
                screen.do("The Name field is not empty")
            screen.do('Type "Bob" into the Name field', 'Type "Ada" into the Name field')
            screen.do("Press Enter", '"Hello, Ada!" is displayed')
            with pytest.raises(StepError, match='does not offer "mobile: terminateApp"'):
                screen.do("Close the app")


class WheeledIphone(Iphone):
    def __init__(self):
        super().__init__()
        self.wheels = ["June", "15"]

    def _command(self, method, command, body):
        boxes = [(20, 400, 150, 200), (190, 400, 150, 200)]
        match command.split("/"):
            case ["source"]:
                pairs = zip(boxes, self.wheels, strict=True)
                wheels = (element("PickerWheel", box, value=value) for box, value in pairs)
                title = element("StaticText", (20, 50, 99, 20), label="Birthday")
                return element("Application", (0, 0, *self.app.size), title, *wheels)
            case ["elements"]:
                return [{ELEMENT: "0"}, {ELEMENT: "1"}]
            case ["element", number, "rect"]:
                return dict(zip(("x", "y", "width", "height"), boxes[int(number)], strict=True))
            case ["element", number, "value"]:
                self.wheels[int(number)] = body["text"].replace("32", "15")
                return None
        return super()._command(method, command, body)


def test_a_picker_wheel_is_set_and_read_back(driven):
    with WheeledIphone() as phone:
        settings = {"app": BUNDLE, "appium_server": phone.address, "timeout": 0.2}
        with closing(driven(platform="ios", **settings)) as screen:
            screen.open()

            screen.do('Set the first "Picker wheel" to "July"')
            with pytest.raises(StepFailed, match="did not take"):
                screen.do('Set the second "Picker wheel" to "32"')

        assert phone.wheels == ["July", "15"]
