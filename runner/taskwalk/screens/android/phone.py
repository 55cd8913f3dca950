"""An Android device as a phone."""

import re
import time
from contextlib import suppress

from taskwalk.errors import StepError
from taskwalk.screens.android.adb import Link, complaint
from taskwalk.screens.android.apps import Apps
from taskwalk.screens.android.dump import Dump, read_dump
from taskwalk.screens.android.keys import ADB_KEYBOARD, Keys
from taskwalk.screens.android.logcat import Logcat
from taskwalk.screens.android.rotation import Rotation
from taskwalk.screens.android.toasts import UnreadToasts
from taskwalk.screens.android.trees import Trees
from taskwalk.screens.android.windows import Windows, ask_keyboard, ask_windows
from taskwalk.screens.phone.boxes import between
from taskwalk.screens.phone.hints import Hints
from taskwalk.screens.phone.phone import Point, Sight, View
from taskwalk.settings import Settings
from taskwalk.ui.snapshot import Box, Node

_SYSTEM_UI = "com.android.systemui"
_TRIES = 3
_PNG = b"\x89PNG\r"
_UNREAD_TOAST = "a toast was shown that can't be read without: pip install uiautomator2"
_COMING_UP = 3


class AndroidPhone:
    def __init__(self, link: Link, settings: Settings) -> None:
        self._link, self._settings = link, settings
        self._trees, self._toasts = Trees(link, settings.android_tree), UnreadToasts(link)
        self.apps, self._logcat, self._hints = Apps(link), Logcat(link), Hints()
        said = link.ask("wm size; wm density; settings get secure default_input_method")
        # An override comes after the physical figure.
        sizes, densities = re.findall(r"size: (\d+)x(\d+)", said), re.findall(r"ty: (\d+)", said)
        self._size = (int(sizes[-1][0]), int(sizes[-1][1])) if sizes else None
        self._unit = int(densities[-1]) / 160 if densities else 2.5
        self._keyboards = set(re.findall(r"^([\w.]+)/", f"{said}\n{ADB_KEYBOARD}", re.MULTILINE))
        said = link.ask("getprop ro.build.version.sdk").strip()
        level = int(said) if said.isdecimal() else 0
        self._keys, self._is_old = Keys(link, level), 0 < level < 26
        self._screen = Box(0, 0, *(self._size or (0, 0)))
        self._crash = self._front = self._orientation = ""
        self._rotation = Rotation(link)

    def begin(self, settings: Settings) -> None:
        self._settings, self._link.server.timeout = settings, settings.device_timeout
        self._keys.always_by_keyboard = settings.adb_keyboard == "always"
        self._keys.give_keyboard_back()
        self._logcat.begin()
        self._toasts.was_seen = False
        if _is_shut(ask_windows(self._link)):
            self._link.do("input keyevent KEYCODE_WAKEUP; wm dismiss-keyguard")
            deadline = time.monotonic() + _COMING_UP
            while _is_shut(ask_windows(self._link)) and time.monotonic() < deadline:
                time.sleep(0.2)

    def close(self) -> None:
        with suppress(StepError):
            self._keys.give_keyboard_back()
            self._rotation.put_back()
        self._trees.close()

    def look(self) -> Sight:
        for _ in range(_TRIES):
            with self._toasts.watching():
                said = self._trees.read()
            # What can spoil a tree is asked for after it.
            windows = ask_windows(self._link)
            self._toasts.was_seen |= windows.has_toast
            watched = self.apps.watched or {self._front} - {""}
            self._crash = self._crash or self._logcat.crash(watched, windows.focus)
            if _is_shut(windows):
                raise StepError(
                    f"The screen of {self._link.serial} is {'off' if windows.is_dark else 'locked'}"
                    '. Unlock it, and turn on "Stay awake" in its developer options.'
                )
            is_shade = "/" not in windows.focus and re.search("Shade|StatusBar", windows.focus)
            apart = self._keyboards | (set() if is_shade else {_SYSTEM_UI})
            if dump := read_dump(said, self._size, apart):
                return self._sight(dump, windows)
            if self._crash:
                return Sight((), self._screen, self._unit, crash=self._crash)
            time.sleep(0.3)
        raise _unreadable(said)

    def _sight(self, dump: Dump, windows: Windows) -> Sight:
        self._screen, self._front = dump.screen, dump.package
        is_same = windows.activity.startswith(f"{dump.package}/")
        address = windows.activity if is_same else dump.package
        self._hints.apply(dump.unsure, address)
        views, astray = dump.windows, ""
        # Before Android 8, a password field doesn't tell even how much it holds.
        for view in (one for window in views for one in window.walk()) if self._is_old else ():
            if "masked" in view.states and not (view.value or view.placeholder):
                view.value = None
        if dump.package and self.apps.expected not in ("", dump.package):
            astray = f"{dump.package} is in front, not {self.apps.expected}"
        if toast := self._trees.toast():
            screen = dump.screen
            low = between(0, screen.bottom * 0.8, screen.right, screen.bottom * 0.9)
            views = [*views, View("status", low, text=toast, looks_like="toast")]
        elif self._toasts.was_seen and not self._trees.hears_toasts:
            astray = astray or _UNREAD_TOAST
        may_type = windows.tells_of_keyboard or any(
            "focused" in view.states for window in views for view in window.walk()
        )
        keyboard = ask_keyboard(self._link, windows, dump.screen) if may_type else None
        if keyboard and _has_shrunk(views[0], keyboard):
            views[0].states.add("partial")
        return Sight(
            views, dump.screen, self._unit, keyboard, windows.bars, address, self._crash, astray
        )

    def picture(self) -> bytes | None:
        # A phone with two displays writes a warning first.
        _, mark, rest = self._link.ask_bytes("screencap -p").partition(_PNG)
        data = mark + rest
        # A terminal has put a carriage return before each line feed.
        return (data.replace(b"\r\n", b"\n") if rest.startswith(b"\r\n") else data) or None

    def log(self) -> str:
        return self._logcat.since_beginning()

    def tap(self, at: Point, *, twice: bool = False) -> None:
        self._toasts.was_seen = False
        self._hints.tapped(at)
        tap = f"input tap {at.x} {at.y}"
        # Before Android 12, `input` takes longer to start than two taps may be apart.
        self._keys.send(f"{tap} & sleep 0.12; {tap}; wait" if twice else tap)

    def stroke(self, start: Point, end: Point, seconds: float) -> None:
        self._keys.send(f"input swipe {start.x} {start.y} {end.x} {end.y} {round(seconds * 1000)}")

    def drag(self, start: Point, end: Point) -> None:
        said, succeeded = self._link.do(
            f"input draganddrop {start.x} {start.y} {end.x} {end.y} 1000"
        )
        if re.search("Unknown command|^Usage", said, re.MULTILINE):
            self.stroke(start, end, 2)
        elif not succeeded or "Exception" in said:
            raise StepError(f"The phone did not take the input: {complaint(said)}.")

    def press(self, keys: str) -> None:
        self._toasts.was_seen = False
        self._keys.press(keys)

    def hide_keyboard(self) -> None:
        """With no keyboard to close, Back would leave the screen."""
        if self._has_keyboard():
            self._keys.press("Back")
            deadline = time.monotonic() + _COMING_UP
            while self._has_keyboard() and time.monotonic() < deadline:
                time.sleep(0.1)

    def _has_keyboard(self) -> bool:
        return ask_keyboard(self._link, ask_windows(self._link), self._screen) is not None

    def check_text(self, text: str) -> None:
        self._keys.check(text)

    def erase(self, field: Node) -> None:
        if held := "•" * 40 if field.value is None else field.value:
            self._keys.erase(held)
            self._hints.erased()

    def write(self, text: str) -> bool:
        self._hints.wrote()
        return self._keys.write(text)

    def turn_wheel(self, wheel: Box, text: str) -> None:
        raise NotImplementedError("Android's wheels hold a field, which is typed into.")

    def typing_advice(self) -> str:
        return self._keys.advice()

    def rotate(self, orientation: str) -> None:
        # A tablet is wide when it is not turned.
        is_wide = bool(self._size and self._size[0] > self._size[1])
        self._rotation.turn(int(is_wide != (orientation == "landscape")))
        self._orientation = orientation

    def open_app(self, app: str) -> None:
        # A crash that nobody has looked at yet must not be forgotten with the old ones.
        if self._crash or not self.apps.watched:
            self._logcat.forget_faults()
        self.apps.open(app, self._settings.boot_timeout, afresh=bool(self._crash))
        self._crash, self._toasts.was_seen = "", False
        if self._orientation:
            self.rotate(self._orientation)
        deadline = time.monotonic() + _COMING_UP
        while time.monotonic() < deadline:
            activity = ask_windows(self._link).activity
            asks = "Permission" in activity
            if not activity or asks or activity.startswith(f"{self.apps.expected}/"):
                return
            time.sleep(0.1)


def _is_shut(windows: Windows) -> bool:
    return windows.is_dark or windows.is_locked


def _has_shrunk(window: View, keyboard: Box) -> bool:
    """An app may make room for the keyboard, and what no longer fits is then not in its tree."""
    views = window.walk()
    is_whole = any(one.box.y >= keyboard.y for one in views if one.text or one.name)
    return not (is_whole or any("partial" in one.states for one in views))


def _unreadable(said: str) -> StepError:
    advice = "Stop any other automation on the phone, such as Appium or uiautomator2."
    if "idle state" in said:
        advice = (
            "Something on it never stops moving. Turn animations off in the phone's developer "
            "options, or run: pip install uiautomator2"
        )
    why = "it has no window" if "<hierarchy" in said else complaint(said)
    return StepError(f"The phone's screen could not be read: {why}. {advice}")
