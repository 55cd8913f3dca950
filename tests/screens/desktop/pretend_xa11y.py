"""xa11y 0.15 as its source behaves on Windows and on macOS, where that differs from its docs."""

from dataclasses import dataclass, field
from types import SimpleNamespace

import xa11y


class Element:
    value = description = numeric_value = checked = expanded = minimized = stable_id = None
    focused = selected = editable = modal = required = busy = active = False
    enabled = visible = True
    actions = ()

    def __init__(self, role, name, box, *children, raw=None, **facts):
        self.role, self.name, self.raw = role, name or None, raw or {}
        sides = box and dict(zip(("x", "y", "width", "height"), box, strict=True))
        self.bounds = sides and SimpleNamespace(**sides)
        self.inside, self.above = list(children), None
        vars(self).update(facts)
        for child in children:
            child.above = self

    def children(self):
        return self.inside

    def parent(self):
        return self.above

    def activate(self):
        # Windows's foreground lock.
        if self.computer.system == "win32" and not self.computer.sent:
            raise xa11y.PlatformError("SetForegroundWindow was denied (foreground lock)")
        self.active, self.computer.front = True, self.app

    def focus(self):
        raise xa11y.PlatformError("SetFocus failed")


@dataclass(eq=False)
class App:
    pid: int
    tops: list
    """The one in front comes first."""
    hangs: bool = False

    def _answer(self):
        if self.hangs:
            raise xa11y.PlatformError("The operation timed out")
        return self.tops

    def children(self):
        return [one for one in self._answer() if one.above is None]

    def windows(self):
        distinct = {one.stable_id or id(one): one for one in reversed(self._answer())}
        return [one for one in reversed(distinct.values()) if one.role in ("window", "dialog")]


@dataclass
class Computer:
    system: str
    scale: float = 1
    corner: tuple = (0, 0)
    """Where the picture begins: on Windows, at the monitor that is furthest left and up."""
    apps: list = field(default_factory=list)
    front: App | None = None
    menu_bar: Element | None = None
    sent: list = field(default_factory=list)
    pointer: tuple = (0, 0)

    def start(self, pid, *tops, is_in_front=True):
        self.apps.append(app := App(pid, list(tops)))
        self.front = app if is_in_front else self.front
        for top in tops:
            top.computer, top.app = self, app
        return app

    def install(self, patch):
        patch.setattr(xa11y, "App", SimpleNamespace(list=self._list, foreground=self._foreground))
        patch.setattr(xa11y, "ShellSurface", SimpleNamespace(list=self._surfaces))
        patch.setattr(xa11y, "screenshot", self._screenshot)
        patch.setattr(xa11y, "input_sim", lambda: self)

    def _list(self):
        if self.system == "darwin":
            return [app for app in self.apps if not app.hangs]
        return [
            app for app in self.apps if any(one.role == "window" and one.name for one in app.tops)
        ]

    def _foreground(self, timeout):
        if self.front is None:
            raise xa11y.SelectorNotMatchedError("focused application")
        return self.front

    def _surfaces(self):
        bar = SimpleNamespace(kind="menu_bar", pid=self.front.pid, as_element=lambda: self.menu_bar)
        return [bar] if self.menu_bar else []

    def _screenshot(self):
        (left, top), scale = self.corner, self.scale

        def to_image(x, y):
            if x < left or y < top:
                raise xa11y.PlatformError("desktop point is outside the screenshot")
            return (x - left) * scale, (y - top) * scale

        return SimpleNamespace(
            width=3000,
            height=2000,
            scale=scale,
            desktop_to_image=to_image,
            image_to_desktop=lambda x, y: (left + x / scale, top + y / scale),
        )

    def move_to(self, place):
        self.pointer = place
        self.sent.append(("move", place))

    def click(self, place, button, count):
        self.sent.append(("click", place))

    def mouse_down(self):
        self.sent.append(("down", (0, 0) if self.system == "darwin" else self.pointer))

    def mouse_up(self):
        self.sent.append(("up", (0, 0) if self.system == "darwin" else self.pointer))

    def scroll(self, place, dx, dy):
        """Both systems get the numbers as they are."""
        across = ("left", "right")[(dx > 0) == (self.system == "win32")]
        self.sent.append(("scroll", ("down", "up")[dy > 0] if dy else across))

    def type_text(self, text):
        kept = text.encode("utf-16-le")[: 40 if self.system == "darwin" else None]
        self.sent.append(("text", kept.decode("utf-16-le", "ignore")))

    def press(self, key):
        self.sent.append(("text", {"Enter": "\n", "Tab": "\t"}[key]))

    def got(self, kind):
        return [what for one, what in self.sent if one == kind]
