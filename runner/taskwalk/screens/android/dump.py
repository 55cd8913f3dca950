"""Reads the XML that `uiautomator dump` and uiautomator2 write."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from lxml import etree

from taskwalk.screens.phone.boxes import between, overlap
from taskwalk.screens.phone.phone import View
from taskwalk.ui.snapshot import TOGGLES, Box, NodeState

_ROLES = {
    re.compile(pattern): role
    for pattern, role in {
        r"EditText$|AutoComplete(?:TextView)?$": "textbox",
        r"RadioButton$": "radio",
        r"CheckBox$|CheckedTextView$": "checkbox",
        r"Switch(?:Compat|Material)?$|ToggleButton$": "switch",
        r"Button$": "button",
        r"Spinner$": "combobox",
        r"SeekBar$|RatingBar$": "slider",
        r"ProgressBar$": "progressbar",
        r"RadioGroup$": "radiogroup",
        r"ActionBar[.$]Tab$": "tab",
        r"(?:List|Grid|Recycler)View$": "list",
        r"Image(?:View)?$": "img",
    }.items()
}
_STATES: dict[str, NodeState] = {
    "checked": "checked",
    "clickable": "clickable",
    "long-clickable": "clickable",
    "focused": "focused",
    "selected": "selected",
    "password": "masked",
}
_BARS = re.compile(r"(?:tool|action|(?:top_?)?app)_?bar$", re.IGNORECASE)
_DIALOG_IDS = frozenset({"parentPanel", "design_bottom_sheet", "grant_dialog", "aerr_close"})
_ANSWERS = {
    "accept": re.compile(r"android:id/button1|.*:id/permission_allow_(?:foreground_only_)?button"),
    "dismiss": re.compile(r"android:id/button2|.*:id/permission_deny_button"),
}
# Android writes control characters and halves of emoji as references that XML forbids.
_SURROGATES = re.compile(r"&#(5[5-6]\d{3});&#(5[6-7]\d{3});")
_CONTROLS = re.compile(r"&#(?:[0-8]|1[124-9]|2\d|3[01]);")


@dataclass(frozen=True)
class Dump:
    windows: list[View]
    package: str
    """That of the window in front."""
    screen: Box
    unsure: list[View]
    """The fields of a phone that doesn't say which text is only a hint."""


def read_dump(xml: str, size: tuple[int, int] | None, apart: Collection[str] = ()) -> Dump | None:
    """None where it is cut off or holds no window. Windows of the `apart` packages are left out."""
    start, end = xml.find("<hierarchy"), xml.rfind("</hierarchy>")
    if not 0 <= start < end:
        return None
    whole = _CONTROLS.sub("", _SURROGATES.sub(_joined, xml[start:end])) + "</hierarchy>"
    parser = etree.XMLParser(recover=True, resolve_entities=False, huge_tree=True)
    top = etree.fromstring(whole.encode("utf-8", "replace"), parser)
    roots = [one for one in top if _bounds(one).area]
    roots = [one for one in roots if one.get("package") not in apart] or roots
    if not roots:
        return None
    by_size = sorted(roots, key=lambda one: -_bounds(one).area)
    # Controls that stand at the top, with no window around them, are one screen.
    is_flat = len(roots) > 1 and len(by_size[0]) == 0
    roots = roots if is_flat else by_size
    boxes = [_bounds(one) for one in (roots if is_flat else roots[:1])]
    extent = Box(0, 0, max(box.right for box in boxes), max(box.bottom for box in boxes))
    screen = _screen(size, top.get("rotation", "0"), extent)
    unsure: list[View] = []
    windows = [view for root in roots for view in _views(root, screen, unsure)]
    windows = [View("generic", screen, children=windows)] if is_flat else windows
    for window in windows:
        _as_window(window, screen, is_lowest=window is windows[0])
    return Dump(windows, roots[0].get("package", ""), screen, unsure)


def _joined(pair: re.Match[str]) -> str:
    halves = chr(int(pair[1])) + chr(int(pair[2]))
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _screen(size: tuple[int, int] | None, rotation: str, window: Box) -> Box:
    width, height = size or (0, 0)
    if rotation in ("1", "3"):
        width, height = height, width
    screen = Box(0, 0, width, height)
    # A folding phone has changed its size.
    return screen if screen.holds(window) else Box(0, 0, window.right, window.bottom)


def _bounds(element: etree._Element) -> Box:
    numbers = [int(one) for one in re.findall(r"-?\d+", element.get("bounds", ""))]
    return between(*numbers) if len(numbers) == 4 else Box(0, 0, 0, 0)


def _views(element: etree._Element, clip: Box, unsure: list[View]) -> list[View]:
    get, box = element.get, overlap(_bounds(element), clip)
    kind, identifier = get("class", ""), get("resource-id", "")
    scrolls = get("scrollable") == "true"
    # A web page lists what is scrolled out of view too.
    inner = box if box.area and (scrolls or kind.endswith("WebView")) else clip
    children = [view for child in element for view in _views(child, inner, unsure)]
    if not box.area or get("visible-to-user") == "false":
        return children
    view = View(
        next((role for pattern, role in _ROLES.items() if pattern.search(kind)), "generic"),
        box,
        text=get("text", ""),
        name=get("content-desc", ""),
        test_id=identifier.rpartition(":id/")[2],
        looks_like=next((key for key, ids in _ANSWERS.items() if ids.fullmatch(identifier)), ""),
        layer=int(order) if (order := get("drawing-order", "")).isdecimal() else 0,
        states={state for key, state in _STATES.items() if get(key) == "true"},
        children=children,
    )
    if get("enabled") == "false":
        view.states.add("disabled")
    # A pager's other pages are other screens, and a dropdown's options are not on this one.
    # To search a wheel by scrolling it would change its value.
    if scrolls and children and view.role != "combobox" and not re.search("Pager|Picker", kind):
        view.states.add("partial")
    if view.role == "textbox" or "masked" in view.states:
        _as_field(view, get("hint"), unsure)
    elif get("checkable") == "true":
        _as_toggle(view)
    else:
        _by_kind(view, kind)
    return [view]


def _as_field(view: View, hint: str | None, unsure: list[View]) -> None:
    """An empty field gives its hint as its text."""
    text, view.text, view.role, view.input_type = view.text, "", "textbox", "text"
    view.states.discard("clickable")
    view.value, view.placeholder = "" if text == hint else text, hint or ""
    if "masked" in view.states:
        view.input_type = "password"
        # The last character stays readable for a moment.
        if hint is None and not set(text[:-1]) <= set("•●*·"):
            view.value, view.placeholder = "", text
        view.value = "•" * len(view.value)
    elif hint is None:
        unsure.append(view)


def _as_toggle(view: View) -> None:
    if view.role not in TOGGLES:
        view.role = "checkbox" if view.role == "button" else "switch"
    if view.role == "switch":
        # Before Android 11, a switch adds its state to its text.
        view.text = re.sub(r"(?:^|\s)(?:ON|OFF)$|^(?:On|Off)$", "", view.text)


def _by_kind(view: View, kind: str) -> None:
    is_bare = not (view.text or view.children or "clickable" in view.states)
    if view.role in TOGGLES | {"button"} and is_bare and not view.test_id:
        view.looks_like = "kind"
    elif view.role in TOGGLES:
        view.role = "generic" if kind.endswith("TextView") else view.role
    elif view.role == "combobox":
        view.value = next((one.text for one in view.walk() if one.text), "")
        view.states.add("readonly")
    elif view.role == "slider":
        view.value, view.text = view.text, ""
    elif view.role == "progressbar":
        view.text = ""
        if view.box.width < 2 * view.box.height:
            view.states.add("busy")
    elif view.role == "img" or kind.endswith("WebView"):
        # A web page gives an image's description, and its own title, as text.
        view.name, view.text = view.name or view.text, ""
        if view.role != "img" and not view.children:
            view.states.add("partial")
    elif "Pager" in kind:
        # ViewPager2 keeps its pages in a list.
        for pages in (one for one in view.children if one.role == "list" and len(one.children) < 2):
            pages.role, pages.states = "generic", pages.states - {"partial"}
    elif kind.endswith(("SurfaceView", "TextureView")):
        view.looks_like = "canvas"
    elif view.test_id == "alertTitle":
        view.role, view.level = "heading", 2
    elif view.test_id == "snackbar_text":
        view.role = "status"
    elif kind.endswith("Toolbar") or _BARS.search(view.test_id):
        titles = (one for one in view.children if one.text and "clickable" not in one.states)
        if (title := next(titles, None)) and title.role == "generic":
            title.role, title.level = "heading", 1


def _as_window(window: View, screen: Box, *, is_lowest: bool) -> None:
    """Android leaves out what is under a modal window, so a small one that is lowest is modal."""
    views = window.walk()
    texts = [one for one in views if one.text]
    described = [one for one in views if one.name and not (one.text or one.children)]
    if not texts or sum(one.box.width > 2 * one.box.height for one in described) > len(texts):
        # Flutter and games draw their own words, and at most describe them.
        window.looks_like = "canvas"
    box = window.box
    # An app's own window may keep clear of the system's bars, but those are never on all sides.
    is_inset = box.height < 0.9 * screen.height or (box.y > 0 and box.bottom < screen.bottom)
    is_sheet = box.y > 0.2 * screen.height
    floats = is_sheet or (box.x > 0 and box.right < screen.right and is_inset)
    is_small = box.width < 0.8 * screen.width and box.height < 0.8 * screen.height
    lists = [one for one in views if one.role == "list"]
    if any(one.test_id in _DIALOG_IDS or one.name == "Close sheet" for one in views):
        window.role = "dialog"
    elif is_lowest and not (floats or is_small):
        return
    elif len(lists) == 1 and set(texts) <= set(lists[0].walk()):
        is_menu = any(one.test_id == "title" for one in texts)
        lists[0].role = "menu" if is_menu else "listbox"
        for row in lists[0].children:
            row.role = "generic"
        lists[0].states |= {"modal"} if is_lowest else set()
        return
    elif is_lowest:
        window.role = "dialog"
    if window.role == "dialog":
        window.states.add("modal")
        window.name = next((one.text for one in texts if one.role == "heading"), "")
