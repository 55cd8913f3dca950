"""A phone or a desktop in memory, with the faults that a stand-in for its protocol can't stage."""

import io
import time

from PIL import Image

from taskwalk.errors import StepError
from taskwalk.screens.native.driver import NativeDriver
from taskwalk.screens.native.screen import NativeScreen
from taskwalk.ui import actions as a
from taskwalk.ui.snapshot import Box, Node, Snapshot, Tab

BUTTONS = ("Crash", "Crash later", "Lock", "Unplug", "Open", "Rows", "Endless", "Settings", "Stuck")
MENU = ("Open", "Save As")
PAGE = 8


def node(role, text, place, *states, **facts):
    box = Box(0, 20 * place, 200, 20)
    return Node(role, text=text, box=box, states=frozenset(states), **facts)


class Pretend(NativeScreen):
    def __init__(self, settings, log):
        super().__init__(settings)
        self.done, self.is_plugged, self.is_locked, self.lag = log, True, False, 0
        self._start(None)

    def _start(self, app):
        self.app, self.crashes_at, self.said, self.code = app, None, "Ready", ""
        self.rows, self.top, self.menu_at, self.titles = 0, 0, None, ["notes.txt - Shop"]

    def read(self):
        if not self.is_plugged:
            raise StepError("The phone has gone.")
        time.sleep(self.lag)
        has_crashed = self.crashes_at is not None and time.monotonic() >= self.crashes_at
        if self.is_locked or has_crashed or not self.app:
            return Snapshot(
                Node("document", children=(node("text", "Shop", 0),)),
                "launcher",
                crash="NullPointerException\n  at Shop.pay" if has_crashed else "",
                astray="the screen is locked" if self.is_locked else "",
            )
        tabs = [Tab("Save As - help", "", "foreign"), *(Tab(t, self.app, t) for t in self.titles)]
        is_desktop = self.settings.platform == "desktop"
        root = Node("document", children=tuple(self._nodes()))
        return Snapshot(root, self.app, tabs=tuple(tabs) if is_desktop else ())

    def _nodes(self):
        yield node("text", self.said, 0)
        if self.rows:
            numbers = range(self.top, min(self.top + PAGE, self.rows))
            rows = (node("listitem", f"Row {n + 1}", 1 + n - self.top) for n in numbers)
            yield Node("list", states=frozenset({"partial"}), children=tuple(rows))
            return
        yield node("textbox", "", 1, "masked", name="Password", value="•" * len(self.code))
        yield node("textbox", "", 2, name="Code", value=self.code[::-1])
        yield node("menuitem", "File", 3)
        yield from (node("button", name, 4 + place) for place, name in enumerate(BUTTONS))
        if self.menu_at and time.monotonic() >= self.menu_at:
            items = (node("menuitem", name, 20 + place) for place, name in enumerate(MENU))
            yield Node("menu", children=tuple(items))

    def picture(self):
        Image.new("RGB", (200, 500), "white").save(data := io.BytesIO(), "PNG")
        return data.getvalue()

    def deliver(self, action, nodes):
        self.done.append(action)
        match action:
            case a.OpenApp(name) if name != self.app or self.crashes_at or self.is_locked:
                self.is_locked = False
                self._start(name)
            case a.CloseApp():
                self._start(None)
            case a.Click():
                self._click(nodes[0])
            case a.Type(text):
                self.code = text
            case a.Scroll(way):
                last = self.rows - PAGE
                self.top = {"top": 0, "bottom": last, "down": min(self.top + PAGE - 2, last)}[way]
            case a.SwitchTab():
                self.titles.sort(key=nodes[0].ref.__eq__)
            case a.CloseTab():
                self.titles.pop()
            case a.Rotate():
                raise self.cannot(action)

    def _click(self, control):
        now, self.said, self.menu_at = time.monotonic(), f"Did {control.role} {control.text}", None
        match control.text:
            case "Crash" | "Crash later":
                self.crashes_at = now + 0.25 * (control.text != "Crash")
            case "Lock":
                self.is_locked = True
            case "Unplug":
                self.is_plugged = False
            case "File":
                self.menu_at = now + 0.03
            case "Rows":
                self.rows = 30
            case "Stuck":
                self.rows = PAGE
            case "Endless":
                self.rows, self.lag = 10**6, 0.02
            case "Settings":
                self.titles.append("Preferences")

    def is_running(self, app):
        return app == self.app and not self.crashes_at if app.startswith("com.") else None

    def processes(self):
        return [self.app]

    def log(self):
        return "E AndroidRuntime: FATAL EXCEPTION" if self.crashes_at else ""


class Driver(NativeDriver):
    done = []  # noqa: RUF012 (every screen's actions, for the tests)

    def __init__(self, settings, environ):
        super().__init__(settings, environ)
        self._screen = Pretend(settings, self.done)

    def devices(self):
        return []

    def diagnose(self, install=None):
        return f"{self.settings.device} answers"

    def open(self, settings, kept, *, more):
        if not self._screen.is_plugged:
            self._screen = Pretend(settings, self.done)
        self._screen.lag = 0
        self._screen.begin(settings)
        return self._screen

    def close(self):
        pass
