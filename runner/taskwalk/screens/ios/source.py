"""Reads XCUITest's page source. It is in points, and the views are in a screenshot's pixels."""

import math
import re
from dataclasses import dataclass, field

from lxml import etree

from taskwalk.screens.phone.boxes import between, overlap
from taskwalk.screens.phone.phone import View
from taskwalk.ui.snapshot import TOGGLES, Box

_ROLES = {
    "ActivityIndicator": "progressbar",
    "Alert": "alertdialog",
    "Button": "button",
    "Cell": "listitem",
    "CheckBox": "checkbox",
    "CollectionView": "list",
    "Icon": "button",
    "Image": "img",
    "Link": "link",
    "Menu": "menu",
    "MenuItem": "menuitem",
    "PickerWheel": "slider",
    "ProgressIndicator": "progressbar",
    "RadioButton": "radio",
    "SearchField": "searchbox",
    "SecureTextField": "textbox",
    "SegmentedControl": "tablist",
    "Sheet": "dialog",
    "Slider": "slider",
    "Switch": "switch",
    "TabBar": "tablist",
    "Table": "list",
    "TextField": "textbox",
    "TextView": "textbox",
    "Toggle": "switch",
}
_SCROLLERS = frozenset({"Table", "CollectionView", "ScrollView", "WebView"})
_BARS = frozenset({"NavigationBar", "TabBar", "Toolbar"})
_SCROLL_BAR = re.compile(r"(?:Vertical|Horizontal) scroll bar, (\d+) pages?")
_ANSWERS = {
    "accept": re.compile(r"Allow(?: While Using App| Full Access)?"),
    "dismiss": re.compile(r"Don.t Allow|Not Now|Ask App Not to Track"),
}
_LETTER = 5
"""The least width of a letter, in points."""
_KNOB = 51


@dataclass
class Source:
    scale: float
    deepest: int
    windows: list[View] = field(default_factory=list)
    screen: Box | None = None
    bundle: str = ""
    name: str = ""
    keyboard: Box | None = None
    bars: list[Box] = field(default_factory=list)
    back: Box | None = None
    """The button that leads to the screen before."""
    unsure: list[View] = field(default_factory=list)
    """The fields of an older WebDriverAgent, which doesn't say which value is a placeholder."""
    labelled: list[View] = field(default_factory=list)
    """Those whose text is only their label, which need not be what is drawn."""
    _unseen: list[Box] = field(default_factory=list)
    """Where there are words that can't be seen."""

    def read(self, xml: str) -> None:
        parser = etree.XMLParser(recover=True, resolve_entities=False, huge_tree=True)
        try:
            top = etree.fromstring(xml.encode("utf-8", "replace"), parser)
        except etree.XMLSyntaxError:
            return
        if top is None or not xml.rstrip().endswith((f"</{top.tag}>", "/>")):
            return
        app = next((one for one in top.iter("*") if _kind(one) == "Application"), top)
        self.bundle, self.name = app.get("bundleId", ""), app.get("name", "").strip()
        boxes = [self._box(one) for one in app.iter("*")]
        self.screen = screen = self._box(app) if self._box(app).area else _around(boxes)
        views = [view for child in app.findall("*") for view in self._views(child, screen, 1)]
        whole = View("generic", screen, children=views)
        if not any(one.text for one in whole.walk()):
            whole.looks_like = "canvas"
        if self.keyboard and any(overlap(box, self.keyboard).area for box in self._unseen):
            is_scrolled = any("partial" in one.states for one in whole.walk())
            whole.states |= set() if is_scrolled else {"partial"}
        self.windows = [whole]

    def _box(self, element: etree._Element) -> Box:
        try:
            x, y, width, height = (float(element.get(k, 0)) for k in ("x", "y", "width", "height"))
        except ValueError:
            x = y = width = height = math.inf
        is_sound = math.isfinite(x + y + width + height)
        return Box(*(one * self.scale if is_sound else 0 for one in (x, y, width, height)))

    def _views(self, element: etree._Element, clip: Box, depth: int) -> list[View]:
        kind, whole = _kind(element), self._box(element)
        box, label = overlap(whole, clip), element.get("label", "")
        is_visible = bool(box.area) and element.get("visible") != "false"
        if kind == "Keyboard" and is_visible:
            # Its bar of suggestions lies above the keys.
            self.keyboard = between(clip.x, box.y - 44 * self.scale, clip.right, clip.bottom)
        if kind in ("Keyboard", "StatusBar") or _SCROLL_BAR.fullmatch(label):
            return []
        if element.get("name") in ("SystemInputAssistantView", "Next keyboard", "dictation"):
            return []
        earlier = len(self._unseen)
        inner = box if is_visible and kind in _SCROLLERS else clip
        inside = (self._views(child, inner, depth + 1) for child in element.findall("*"))
        children = [view for views in inside for view in views]
        # A wrapper is often called invisible, though what it holds is in plain sight.
        if not is_visible:
            self._unseen += [whole] if label or kind == "Cell" or kind.endswith("Field") else []
            return children
        view = self._view(element, kind, box, children)
        if kind in _SCROLLERS and _holds_more(element, view, self._unseen[earlier:]):
            view.states.add("partial")
        if depth >= self.deepest and not children and kind == "Other":
            view.states.add("partial")
        if kind in _BARS:
            self._as_bar(view, kind)
        return [view]

    def _view(self, element: etree._Element, kind: str, box: Box, children: list[View]) -> View:
        get = element.get
        label, value, name = get("label", ""), get("value", ""), get("name", "")
        view = View(_ROLES.get(kind, "generic"), box, name=label, children=children)
        # Without an identifier, the name repeats the label.
        view.test_id = name if name not in (label, value) else ""
        if get("enabled") == "false":
            view.states.add("disabled")
        if get("focused") == "true":
            view.states.add("focused")
        if "Selected" in get("traits", "") or (kind == "Button" and value == "1"):
            view.states.add("selected")
        if kind == "StaticText":
            view.text, view.name = value if _is_words(value, label) else label or name, ""
            view.name = label if label != view.text else ""
            view.role, view.level = (
                ("heading", 2) if "Header" in get("traits", "") else ("generic", 0)
            )
        elif view.role in ("textbox", "searchbox"):
            # One that writes traits writes placeholders too, and leaves out only an empty one.
            placeholder = get("placeholderValue", None if get("traits") is None else "")
            _as_field(view, kind, value, placeholder)
            if placeholder is None and kind in ("TextField", "SearchField"):
                self.unsure.append(view)
        elif view.role in TOGGLES:
            self._as_toggle(view, value)
        elif view.role == "slider":
            view.value = value
            if kind == "PickerWheel":
                view.name, view.input_type = label or "Picker wheel", "wheel"
        elif kind == "ActivityIndicator" and (value or label) not in ("0", "Progress halted"):
            view.states.add("busy")
        elif kind in ("Alert", "Sheet"):
            _as_dialog(view)
        elif kind in ("Button", "Link", "Cell", "Icon", "MenuItem", "Other"):
            self._as_captioned(view, kind, value, is_one=get("accessible") == "true")
        return view

    def _as_captioned(self, view: View, kind: str, value: str, *, is_one: bool) -> None:
        """A label may be what is drawn, unless there is only an icon, or no room for the words."""
        if kind == "Cell" or (kind == "Other" and is_one and view.name):
            view.states.add("clickable")
        if kind == "Other" and view.children and not is_one:
            view.name = ""  # React Native runs all the words inside together.
        inner = view.walk()[1:]
        width, height = view.box.width / self.scale, view.box.height / self.scale
        is_square = width < 1.25 * height and width <= 64
        fits = width * max(1, height // 40) >= _LETTER * len(view.name) and not is_square
        is_icon = len(inner) == 1 and inner[0].role == "img" and width < 100
        if (kind == "Icon" or (fits and not is_icon)) and not any(one.text for one in inner):
            view.text = view.name
            self.labelled.append(view)
        if value in ("", "0", "1", view.name, *(one.text for one in inner)):
            return
        if kind == "Cell":
            # The detail at a row's end has no element of its own.
            half = view.box.width / 2
            end = view.box._replace(x=view.box.x + half, width=half)
            view.children.append(View("generic", end, text=value))
        elif kind == "Button" or (is_one and not inner):
            view.value = value  # A menu's choice, or a tab's badge.

    def _as_toggle(self, view: View, value: str) -> None:
        """SwiftUI makes a whole row a switch, and only the knob at its end takes a tap."""
        view.states |= {"checked"} if value in ("1", "true") else set()
        knob = next((one for one in view.children if one.role in TOGGLES), None)
        if knob is None and view.box.width > 2 * _KNOB * self.scale:
            edge = view.box.right - _KNOB * self.scale
            box = between(edge, view.box.y, view.box.right, view.box.bottom)
            knob = View(view.role, box, states=set(view.states))
            view.children.append(knob)
        if knob:
            knob.name, knob.test_id = view.name, view.test_id
            view.text = "" if any(one.text for one in view.walk()) else view.name
            view.role, view.name, view.test_id = "generic", "", ""
            view.states &= {"disabled"}

    def _as_bar(self, bar: View, kind: str) -> None:
        self.bars.append(bar.box)
        if kind != "NavigationBar":
            for one in bar.walk() if kind == "TabBar" else ():
                if one.role == "button":
                    one.role, one.text = "tab", "" if len(one.walk()) > 2 else one.name
                    self.labelled.append(one)
            return
        buttons = [one for one in bar.walk() if one.role == "button"]
        on_buttons = {inner for one in buttons for inner in one.walk()}
        if title := next((v for v in bar.walk() if v.text and v not in on_buttons), None):
            title.role, title.level = "heading", 1
        backs = (one.box for one in buttons if one.test_id == "BackButton" or one.name == "Back")
        self.back = next(backs, self.back)


def _kind(element: etree._Element) -> str:
    return str(element.get("type") or element.tag).removeprefix("XCUIElementType")


def _around(boxes: list[Box]) -> Box:
    return Box(0, 0, max(box.right for box in boxes), max(box.bottom for box in boxes))


def _is_words(value: str, label: str) -> bool:
    """A web page's heading has its level for a value."""
    return bool(value) and not (label and value in "123456" and not re.search(r"\d", label))


def _holds_more(element: etree._Element, view: View, unseen: list[Box]) -> bool:
    bars = (_SCROLL_BAR.fullmatch(one.get("label", "")) for one in element.findall("*"))
    pages = [int(bar[1]) for bar in bars if bar]
    if max(pages, default=0) > 1 or any(not view.box.holds(box) for box in unseen if box.area):
        return bool(view.children)
    # A collection doesn't make the rows that are far out of view.
    rows = [one.box for one in view.children if one.role == "listitem"]
    return not pages and any(row.bottom >= view.box.bottom for row in rows)


def _as_field(view: View, kind: str, value: str, placeholder: str | None) -> None:
    """An empty field gives its placeholder as its value."""
    is_secure = kind == "SecureTextField"
    if is_secure and placeholder is None and value.strip("•"):
        placeholder = value
    view.placeholder = placeholder or ""
    view.value = "" if value == placeholder else "•" * len(value) if is_secure else value
    view.input_type = {"SecureTextField": "password", "TextView": ""}.get(kind, "text")
    view.states |= {"masked"} if is_secure else set()


def _as_dialog(view: View) -> None:
    view.states.add("modal")
    for one in view.walk():
        if one.role == "button":
            one.text = "" if any(inner.text for inner in one.walk()[1:]) else one.name
            fitting = (key for key, names in _ANSWERS.items() if names.fullmatch(one.name))
            one.looks_like = next(fitting, "")
