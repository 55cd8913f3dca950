"""The conformance suite's Probe app, for both stand-in phones. Its measures are in dp or points.

Only a touch in the right place changes it. Beyond what `conformance/rig.py` asks for, a row can be
swiped away to the left or dragged onto another, and `bugs` plants faults.
"""

import io
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

STATUS_BAR = 24
ROW = 48
ROWS = 60
SLOP = 8


@dataclass
class Widget:
    kind: str
    """title, text, field, password, button, switch, dropdown, list, row, dialog or options."""
    label: str
    box: tuple
    id: str = ""
    value: str = ""
    on: bool = False
    enabled: bool = True
    tap: Callable | None = None
    hold: Callable | None = None
    children: list = field(default_factory=list)

    def holds(self, x, y):
        left, top, width, height = self.box
        return left <= x < left + width and top <= y < top + height

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()


class Crashed(Exception):
    pass


class Probe:
    def __init__(self):
        self.size = (360, 720)
        self.bugs = set()
        """Among "rude greeting" and "dead switch"."""
        self.reset()

    def reset(self):
        self.result, self.fields = "Ready", {"name": "", "password": ""}
        self.focus, self.has_keyboard = None, False
        self.subscribed, self.chosen, self.count = False, "Small", 0
        self.page, self.popup, self.offset, self._saved_at = "first", None, 0, None
        self.rows = [f"Row {number}" for number in range(1, ROWS + 1)]

    @property
    def keyboard(self):
        width, height = self.size
        return (0, height * 0.6, width, height * 0.4) if self.has_keyboard else None

    def widgets(self):
        """Those of the page. A dialog or a dropdown's options are in `overlay`."""
        if self._saved_at and time.monotonic() > self._saved_at + 0.8:
            self.result, self._saved_at = "Could not save", None
        return self._first() if self.page == "first" else self._second()

    def overlay(self):
        width, height = self.size
        if self.popup == "dialog":
            x, y = width / 2 - 140, height / 2 - 70
            parts = [
                Widget("title", "Delete everything?", (x + 20, y + 16, 240, 30)),
                Widget("button", "Cancel", (x + 90, y + 84, 90, 44), tap=self._says("Kept")),
                Widget("button", "OK", (x + 186, y + 84, 80, 44), tap=self._says("Deleted")),
            ]
            return Widget("dialog", "Delete everything?", (x, y, 280, 140), children=parts)
        if self.popup == "options":
            x, y = width / 2 - 70, height / 2 - 72
            rows = [
                Widget("row", size, (x, y + ROW * n, 140, ROW), tap=lambda s=size: self._choose(s))
                for n, size in enumerate(("Small", "Medium", "Large"))
            ]
            return Widget("options", "", (x, y, 140, 3 * ROW), children=rows)
        return None

    def _first(self):
        def button(label, tap, **more):
            return Widget("button", label, (), label.split(":")[0].lower(), tap=tap, **more)

        name, password = self.fields["name"], self.fields["password"]
        greeting = "Go away" if "rude greeting" in self.bugs else "Hello"
        controls = [
            Widget("field", "Name", (), "name", name, tap=lambda: self._focus("name")),
            Widget("password", "Password", (), "pw", password, tap=lambda: self._focus("password")),
            Widget("switch", "Subscribe", (), "subscribe", on=self.subscribed, tap=self._toggle),
            Widget("dropdown", "Size", (), "size", self.chosen, tap=self._opens("options")),
            button(f"Count: {self.count}", self._add),
            button("Archive", self._says("Archived"), enabled=False),
            button("Delete", self._opens("dialog")),
            button("Save", self._save),
            button("Hold me", self._says("Tapped"), hold=self._says("Held")),
            button("Red", None),
            button("Rows", self._show_rows),
            button("Crash", self._crash),
            button("Greet", self._says(f"{greeting}, {name}!")),
            button("Log in", self._says(f"Password has {len(password)} characters")),
            button("Reset", self.reset),
        ]
        width, height = self.size
        columns = 4 if width > height else 2
        across, down = (width - 8) / columns, (height - 108) / -(-len(controls) // columns)
        for number, control in enumerate(controls):
            row, column = divmod(number, columns)
            control.box = (8 + column * across, 100 + row * down, across - 8, 48)
        return [
            Widget("title", "Probe", (16, STATUS_BAR + 6, 100, 28)),
            Widget("text", self.result, (16, 66, width - 32, 24), "result"),
            *controls,
        ]

    def _second(self):
        width, height = self.size
        rows = [
            Widget(
                "row", label, (0, 88 + ROW * n - self.offset, width, ROW), tap=self._picks(label)
            )
            for n, label in enumerate(self.rows)
        ]
        return [
            Widget("button", "Done", (8, STATUS_BAR + 8, 100, 48), "done", tap=self.back),
            Widget("list", "", (0, 88, width, height - 88), "rows", children=rows),
        ]

    def at(self, x, y):
        overlay = self.overlay()
        layer = [overlay] if overlay else self.widgets()
        if top := next((one for one in layer if one.holds(x, y)), None):
            return next((one for one in top.children if one.holds(x, y)), top)
        return None

    def touch(self, x, y, to_x, to_y, seconds):
        """A finger goes down, moves in a line, and lifts."""
        if self.keyboard and y >= self.keyboard[1]:
            self.write("q")
        elif abs(to_x - x) > SLOP or abs(to_y - y) > SLOP:
            self._slide(x, y, to_x - x, to_y - y, seconds)
        elif (widget := self.at(x, y)) is None:
            self.popup = None if self.popup == "options" else self.popup
        elif widget.enabled and (react := (seconds >= 0.5 and widget.hold) or widget.tap):
            react()

    def _slide(self, x, y, across, down, seconds):
        row = self.at(x, y)
        if self.page != "second" or row is None or row.kind != "row":
            return
        if abs(down) > abs(across):
            # A list goes on after a fast finger has left it.
            fling = abs(down / seconds) ** 2 / 6000 * (1 if down > 0 else -1)
            end = len(self.rows) * ROW - (self.size[1] - 88)
            self.offset = round(min(max(0, self.offset - down - fling), end))
        elif across < -self.size[0] / 3:
            self.rows.remove(row.label)
            self.result, self.page = f"Removed {row.label}", "first"

    def drag(self, x, y, to_x, to_y):
        one, other = self.at(x, y), self.at(to_x, to_y)
        if one and other and one.kind == other.kind == "row":
            self.result, self.page = f"Moved {one.label} to {other.label}", "first"

    def write(self, text):
        if self.focus and self.page == "first" and not self.popup:
            self.fields[self.focus] += text

    def backspace(self):
        if self.focus:
            self.fields[self.focus] = self.fields[self.focus][:-1]

    def enter(self):
        if self.focus == "name":
            next(one for one in self.widgets() if one.id == "greet").tap()

    def back(self):
        """Whether the app is still in front."""
        if self.has_keyboard:
            self.has_keyboard = False
        elif self.popup:
            self.popup = None
        elif self.page == "second":
            self.page = "first"
        else:
            return False
        return True

    def _says(self, result):
        def say():
            self.result, self.popup = result, None

        return say

    def _opens(self, popup):
        def show():
            self.popup, self.has_keyboard = popup, False

        return show

    def _picks(self, label):
        def pick():
            self.result, self.page = f"Picked {label}", "first"

        return pick

    def _focus(self, name):
        self.focus, self.has_keyboard = name, True

    def _toggle(self):
        if "dead switch" not in self.bugs:
            self.subscribed = not self.subscribed
            self.result = "Subscribed" if self.subscribed else "Unsubscribed"

    def _choose(self, size):
        self.chosen, self.result, self.popup = size, f"Chose {size}", None

    def _add(self):
        self.count += 1

    def _save(self):
        self._saved_at = time.monotonic()

    def _show_rows(self):
        self.page, self.offset, self.focus, self.has_keyboard = "second", 0, None, False

    def _crash(self):
        self.reset()
        raise Crashed


def clipped(box, clip):
    left, top = max(box[0], clip[0]), max(box[1], clip[1])
    right = min(box[0] + box[2], clip[0] + clip[2])
    bottom = min(box[1] + box[3], clip[1] + clip[3])
    return (left, top, right - left, bottom - top) if right > left and bottom > top else None


def picture(app, scale, *, is_in_front=True, is_black=False):
    """A PNG of the app as it stands, or of the home screen."""
    shapes = []
    layers = [*app.widgets(), *filter(None, [app.overlay()])] if is_in_front else []
    for top in () if is_black else layers:
        for one in top.walk():
            words = {"password": "•" * len(one.value), "dialog": ""}.get(one.kind, one.value)
            words = words or ("" if one.kind == "dialog" else one.label)
            if box := clipped(one.box, top.box):
                shapes.append((box, _fill(one), words + (" [x]" if one.on else "")))
    if is_in_front and app.keyboard and not is_black:
        shapes.append((app.keyboard, "#c4c7cc", "q w e r t y"))
    return _render(app.size, scale, "black" if is_black else "white", tuple(shapes))


def _fill(widget):
    if widget.label == "Red":
        return "#ff0000"
    return None if widget.kind in ("title", "text", "list") else "#e3e8f0"


@lru_cache(maxsize=16)
def _render(size, scale, ground, shapes):
    image = Image.new("RGB", (round(size[0] * scale), round(size[1] * scale)), ground)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(15 * scale)
    draw.rectangle((0, 0, image.width, STATUS_BAR * scale), fill="#30343a")
    for box, fill, words in shapes:
        x, y, width, height = (one * scale for one in box)
        if fill:
            draw.rectangle((x, y, x + width - 1, y + height - 1), fill=fill, outline="#9aa3b0")
        line = " ".join(words.split())
        draw.text((x + 8 * scale, y + height / 2), line, "black", font, anchor="lm")
    data = io.BytesIO()
    image.save(data, "PNG", compress_level=1)
    return data.getvalue()
