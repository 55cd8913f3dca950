"""An iPhone, an iPad or a simulator as a phone."""

import io
import re
from collections import deque
from contextlib import suppress

from PIL import Image
from selenium.webdriver.remote.webelement import WebElement

from taskwalk.errors import StepError
from taskwalk.screens.ios.apps import Apps
from taskwalk.screens.ios.labels import Labels
from taskwalk.screens.ios.server import DEEPEST, Refused, Session, capabilities
from taskwalk.screens.ios.source import Source
from taskwalk.screens.phone.boxes import is_in, within
from taskwalk.screens.phone.hints import Hints
from taskwalk.screens.phone.phone import Point, Sight
from taskwalk.settings import Settings
from taskwalk.ui.snapshot import TYPABLE, Box, Node

_BUTTONS = {"Home": "home", "VolumeUp": "volumeUp", "VolumeDown": "volumeDown"}
_CHARACTERS = {"Enter": "\n", "Search": "\n", "Backspace": "\b", "Tab": "\t", "Space": " "}
# XCTest logs what it types, cut short, and a part of a secret would escape masking.
_TYPING = re.compile(r"Type '|WebDriverAgent|testmanagerd")
_MOST_LINES = 1000
_W3C_KEYS = str.maketrans("\b\t\n", "\ue003\ue004\ue006")
_WHEEL = "XCUIElementTypePickerWheel"
_DOWN, _UP = {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}


class IosPhone:
    def __init__(self, session: Session, settings: Settings) -> None:
        self._session, self._settings = session, settings
        given = capabilities(settings)
        self.apps = Apps(session, str(given.get("appium:bundleId", "")))
        self._deepest = int(given.get("appium:settings[snapshotMaxDepth]", DEEPEST))
        self._source = Source(0, self._deepest)
        self._log: deque[str] = deque(maxlen=_MOST_LINES)
        self._own_orientation, self._hints, self._labels = "", Hints(), Labels(self.picture)

    def begin(self, settings: Settings) -> None:
        self._settings, self._session.timeout = settings, settings.device_timeout
        if self._session.query("isLocked") is True:
            with suppress(Refused):
                self._session.mobile("unlock")
        self.log()
        self._log.clear()

    def close(self) -> None:
        with suppress(StepError):
            if self._own_orientation and not self._session.is_lost:
                self.rotate(self._own_orientation)
        self._session.close()

    def look(self) -> Sight:
        try:
            xml = self._session.ask(lambda d: d.page_source)
        except Refused:
            # The source can't be had of an app that has just died.
            if crash := self.apps.trouble()[0]:
                return Sight((), self._source.screen or Box(0, 0, 0, 0), crash=crash)
            raise
        source = Source(self._source.scale or self._scale(xml), self._deepest)
        source.read(xml)
        if not (source.screen and source.screen.area):
            raise StepError("The phone's screen could not be read: Appium's page source is empty.")
        self._source = source
        crash, astray = self.apps.trouble()
        if (astray or not self.apps.expected) and self._session.query("isLocked") is True:
            raise StepError("The iOS device is locked. Unlock it, and set its Auto-Lock to Never.")
        address = source.bundle or (source.name if astray or crash else self.apps.expected)
        astray = astray or self._instead(source)
        self.apps.learn(source.name, source.bundle)
        self._labels.confirm(source.labelled, source.scale)
        self._mark_focus(source)
        self._hints.apply(source.unsure, address or source.name)
        return Sight(
            source.windows,
            source.screen,
            source.scale,
            source.keyboard,
            tuple(source.bars),
            address or source.name,
            crash,
            astray,
        )

    def _instead(self, source: Source) -> str:
        """While a notification shows, the source is the system's, though the app is in front."""
        is_dialog = any("modal" in one.states for top in source.windows for one in top.walk())
        if is_dialog or not source.bundle or self.apps.expected in ("", source.bundle):
            return ""
        return f"{source.bundle} is in front, not {self.apps.expected}"

    def _scale(self, xml: str) -> float:
        """Pixels to a point. The longer sides are compared, as the screen may be turning."""
        in_points = Source(1, self._deepest)
        in_points.read(xml)
        size = _size(self._session.ask(lambda d: d.get_screenshot_as_png()))
        if not (size and in_points.screen and in_points.screen.area):
            raise StepError("The phone's screen could not be read: Appium gave nothing of it.")
        return max(size) / max(in_points.screen.width, in_points.screen.height)

    def _mark_focus(self, source: Source) -> None:
        """The source doesn't say which field takes the keys."""
        fields = [one for window in source.windows for one in window.walk() if one.role in TYPABLE]
        if not fields or any("focused" in one.states for one in fields):
            return
        with suppress(Refused, LookupError, TypeError, AttributeError):
            box = self._box_of(self._session.ask(lambda d: d.switch_to.active_element))
            holders = (one for one in fields if is_in(within(one.box), box))
            if len(found := list(holders)) == 1:
                found[0].states.add("focused")

    def picture(self) -> bytes | None:
        try:
            data = self._session.ask(lambda d: d.get_screenshot_as_png())
        except Refused:
            return None
        size, screen = _size(data), self._source.screen
        # On a picture that lies the other way, a secret would be painted over in the wrong place.
        is_turned = size and screen and (size[0] > size[1]) != (screen.width > screen.height)
        return None if is_turned else data

    def log(self) -> str:
        for kind in ("syslog", "crashlog"):
            with suppress(StepError, TypeError, AttributeError):
                entries = self._session.ask(lambda d: d.get_log(kind))  # noqa: B023
                lines = (
                    line for one in entries for line in one.get("message", "").splitlines()[:60]
                )
                self._log += (line for line in lines if not _TYPING.search(line))
        return "\n".join(self._log)

    def tap(self, at: Point, *, twice: bool = False) -> None:
        self._hints.tapped(at)
        tap = [_DOWN, _pause(0.06), _UP]
        self._touch(self._move(at), *tap, *([_pause(0.08), *tap] if twice else []))

    def stroke(self, start: Point, end: Point, seconds: float) -> None:
        way = _pause(seconds) if start == end else self._move(end, seconds)
        self._touch(self._move(start), _DOWN, way, _UP)

    def drag(self, start: Point, end: Point) -> None:
        self._touch(self._move(start), _DOWN, _pause(1), self._move(end, 0.8), _pause(0.3), _UP)

    def _move(self, to: Point, seconds: float = 0) -> dict[str, object]:
        x, y = (round(one / (self._source.scale or 1)) for one in to)
        duration = round(seconds * 1000)
        return {"type": "pointerMove", "duration": duration, "origin": "viewport", "x": x, "y": y}

    def _touch(self, *steps: object) -> None:
        finger = {"type": "pointer", "id": "finger", "parameters": {"pointerType": "touch"}}
        self._perform({**finger, "actions": steps})

    def _perform(self, actions: dict[str, object]) -> None:
        self._session.do(lambda d: d.execute("actions", {"actions": [actions]}))

    def press(self, keys: str) -> None:
        if keys in _BUTTONS:
            self._session.mobile("pressButton", name=_BUTTONS[keys])
        elif keys in _CHARACTERS or len(keys) == 1:
            self._send(_CHARACTERS.get(keys, keys.lower()))
        elif keys == "Escape":
            self.hide_keyboard()
        elif keys == "Back" and self._source.back:
            self.tap(within(self._source.back))
        elif keys == "Back" and (screen := self._source.screen):
            self.stroke(within(screen, 0), within(screen, 0.8), 0.3)
        else:
            raise StepError(f"iOS has no key {keys} that can be pressed.")

    def hide_keyboard(self) -> None:
        with suppress(Refused):  # An iPhone's keyboard may have no way to close it.
            self._session.mobile("hideKeyboard")

    def check_text(self, text: str) -> None:
        if re.search("[\ue000-\ue05d]", text):
            raise StepError("Nothing was typed: Appium takes some of these characters for keys.")

    def erase(self, field: Node) -> None:
        if not field.value:
            return
        try:
            self._session.do(lambda d: d.switch_to.active_element.clear())
        except Refused:
            self._send("\b" * len(field.value))
        self._hints.erased()

    def write(self, text: str) -> bool:
        self._hints.wrote()
        self._send(text)
        return True

    def turn_wheel(self, wheel: Box, text: str) -> None:
        found = self._session.ask(lambda d: d.find_elements("class name", _WHEEL))
        meant = [one for one in found if is_in(within(wheel), self._box_of(one))]
        if len(meant) != 1:
            raise StepError("Appium did not find the picker wheel, so it was not turned.")
        self._send_to(meant[0], text)

    def _box_of(self, element: WebElement) -> Box:
        rect = self._session.ask(lambda _: element.rect)
        return Box(*(rect[key] * self._source.scale for key in ("x", "y", "width", "height")))

    def _send_to(self, element: WebElement, text: str) -> None:
        # send_keys would upload a file, if the text were the name of one.
        words = {"id": element.id, "text": text, "value": list(text)}
        self._session.do(lambda d: d.execute("sendKeysToElement", words))

    def _send(self, text: str) -> None:
        try:
            field = self._session.ask(lambda d: d.switch_to.active_element)
        except Refused:
            field = None
        try:
            if field:
                self._send_to(field, text)
            else:
                text = text.translate(_W3C_KEYS)
                keys = [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")]
                self._perform({"type": "key", "id": "keyboard", "actions": keys})
        except Refused:  # Its message may quote the text.
            raise StepError("The phone did not take the text. Is its keyboard showing?") from None

    def typing_advice(self) -> str:
        return 'Turn auto-correction off, or lower the capability "maxTypingFrequency".'

    def rotate(self, orientation: str) -> None:
        try:
            own = self._own_orientation or self._session.ask(lambda d: d.orientation)
            self._own_orientation = own
            self._session.do(lambda d: setattr(d, "orientation", orientation.upper()))
        except Refused as refusal:
            raise StepError(f"The phone could not be turned. {refusal}") from None

    def open_app(self, app: str) -> None:
        self.apps.open(app, self._settings.boot_timeout)


def _pause(seconds: float) -> dict[str, object]:
    return {"type": "pause", "duration": round(seconds * 1000)}


def _size(picture: bytes) -> tuple[int, int] | None:
    try:
        return Image.open(io.BytesIO(picture)).size
    except OSError:
        return None
