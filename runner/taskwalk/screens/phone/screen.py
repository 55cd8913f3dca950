"""A phone as a screen: what each action means in touches."""

import io
import time
from collections.abc import Sequence

from PIL import Image

from taskwalk.screens.native.screen import NativeScreen
from taskwalk.screens.phone.eyes import Eyes
from taskwalk.screens.phone.phone import Phone, Sight
from taskwalk.screens.phone.scrolling import scroll, swipe
from taskwalk.screens.phone.shape import snapshot_of
from taskwalk.screens.phone.touching import meant_by, reach
from taskwalk.screens.phone.writing import write
from taskwalk.settings import Settings
from taskwalk.ui import actions as a
from taskwalk.ui.screen import Trouble, Unsteady
from taskwalk.ui.snapshot import Box, Node, Snapshot

_LONG_PRESS = 1.2
_TURNING = 3


class PhoneScreen(NativeScreen):
    def __init__(self, settings: Settings, phone: Phone) -> None:
        super().__init__(settings)
        self._phone = phone
        self._eyes = Eyes(Sight((), Box(0, 0, 0, 0)), Snapshot(Node("document")), self.snapshot)
        self._troubles: list[Trouble] = []

    def begin(self, settings: Settings) -> None:
        super().begin(settings)
        self._phone.begin(settings)

    def read(self) -> Snapshot:
        sight = self._phone.look()
        self._eyes.sight, self._eyes.snapshot = sight, snapshot_of(sight)
        return self._eyes.snapshot

    def picture(self) -> bytes | None:
        data = self._phone.picture()
        return None if data is None or _is_withheld(data) else data

    def log(self) -> str:
        return self._phone.log()

    def troubles(self) -> list[Trouble]:
        taken, self._troubles = self._troubles, []
        return taken

    def is_running(self, app: str) -> bool | None:
        return self._phone.apps.is_running(app)

    def processes(self) -> Sequence[str]:
        return self._phone.apps.running()

    def deliver(self, action: a.ScreenAction, nodes: Sequence[Node]) -> None:
        phone, eyes = self._phone, self._eyes
        match action:
            case a.Click():
                self._click(action, self._current(nodes)[0])
            case a.Toggle() | a.Select():
                phone.tap(reach(self._current(nodes)[0], phone, eyes))
            case a.Type(text) if action.target and nodes[0].input_type == "wheel":
                phone.turn_wheel(eyes.box_of(self._current(nodes)[0]), text)
            case a.Type():
                write(action, self._current(nodes if action.target else ()), phone, eyes)
            case a.Drag():
                start, end = (reach(one, phone, eyes) for one in self._current(nodes)[:2])
                phone.drag(start, end)
            case a.ScrollTo():
                if eyes.is_under_keyboard(nodes[0]):
                    phone.hide_keyboard()
            case a.Scroll(direction):
                scroll(direction, self._current(nodes), phone, eyes)
            case a.Swipe(direction):
                swipe(direction, self._current(nodes), phone, eyes)
            case a.Press(keys):
                phone.press(keys)
                if keys in ("Home", "Recents"):
                    self.last_opened = None
            case a.Navigate("back"):
                if eyes.sight.keyboard:
                    phone.hide_keyboard()
                phone.press("Back")
            case a.Rotate(orientation):
                self._rotate(orientation)
            case _:
                self._manage(action)

    def _manage(self, action: a.ScreenAction) -> None:
        match action:
            case a.Open(address):
                self._phone.apps.open_address(address)
            case a.OpenApp(name):
                self._phone.open_app(name)
            case a.CloseApp(name):
                self._phone.apps.close(name)
            case a.InstallApp(path):
                self._phone.apps.install(path, self.settings.boot_timeout)
            case a.UninstallApp(name):
                self._phone.apps.uninstall(name)
            case a.ClearAppData(name):
                self._phone.apps.clear(name)
            case _:
                raise self.cannot(action)

    def _current(self, nodes: Sequence[Node]) -> list[Node]:
        """The same controls in the last tree that was read, which says where they are."""
        if not self._eyes.sight.screen.area:
            self.snapshot()
        now = [self._eyes.snapshot.by_ref(node.ref) if node.ref else node for node in nodes]
        if None in now:
            raise Unsteady("was replaced")
        return [node for node in now if node]

    def _click(self, action: a.Click, node: Node) -> None:
        if action.gesture in ("hover", "right-click"):
            raise self.cannot(action)
        spot = reach(meant_by(action.target, node, self._eyes), self._phone, self._eyes)
        if action.gesture == "long-press":
            self._phone.stroke(spot, spot, _LONG_PRESS)
        else:
            self._phone.tap(spot, twice=action.gesture == "double-click")

    def _rotate(self, orientation: str) -> None:
        """A tap that is aimed before the screen has turned misses."""
        self._phone.rotate(orientation)
        deadline = time.monotonic() + _TURNING
        while True:
            late = time.monotonic() > deadline
            self.snapshot()
            screen = self._eyes.sight.screen
            if (screen.width > screen.height) == (orientation == "landscape"):
                return
            if late:
                self._troubles.append(Trouble("console", f"The app did not turn to {orientation}."))
                return
            time.sleep(0.1)


def _is_withheld(data: bytes) -> bool:
    """A secure window is pictured as black, between the system's bars. That shows nothing."""
    try:
        image = Image.open(io.BytesIO(data))
        width, height = image.size
        middle = image.crop((width // 10, height // 10, width * 9 // 10, height * 9 // 10))
        return middle.convert("RGB").getbbox() is None
    except (OSError, SyntaxError):
        return True
