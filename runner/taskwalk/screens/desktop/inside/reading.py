"""Reads a window's elements, and evens out what each system and toolkit does its own way."""

import re
from functools import cache
from typing import TYPE_CHECKING

import xa11y

from taskwalk.screens.desktop.inside.system import Placement, System
from taskwalk.screens.desktop.parts import ROWS, Part
from taskwalk.ui.snapshot import Box

if TYPE_CHECKING:
    from taskwalk.screens.desktop.inside.atspi import Atspi

_MOST_ELEMENTS = 5000
_DEEPEST = 100
_MOST_CELLS = 400
_FIELDS = ("text_field", "text_area", "combo_box", "spin_button", "slider")
_WITHOUT_CONTENT = ("scroll_bar", "separator", "static_text", "image", "slider", "progress_bar")
# By `atspi_role`, `ax_role`, `ax_subrole` or `control_type_id`.
_FINER_ROLES: dict[object, str] = {
    **dict.fromkeys(
        ("table column header", "column header", 50035, "AXSortButton"), "column_header"
    ),
    **dict.fromkeys(("table row header", "row header"), "row_header"),
    **dict.fromkeys(("scroll pane", "viewport", "AXScrollArea"), "scroll_area"),
    **dict.fromkeys(("password text", "AXSecureTextField"), "password"),
    **dict.fromkeys(("toggle button", "AXToggle"), "toggle_button"),
    "AXBusyIndicator": "spinner",
    **dict.fromkeys(("tree", 50023, "AXOutline"), "tree"),
    "check menu item": "check_menu_item",
    "radio menu item": "radio_menu_item",
    **dict.fromkeys(("drawing area", "canvas"), "canvas"),
    "info bar": "alert",
    "document text": "text_area",
    "terminal": "text_area",
    50037: "title_bar",
    "AXColumn": "separator",  # Its cells are in the table's rows too.
}
_CLASS_NAME = re.compile(r"(?:Gtk|Adw)[A-Z]\w+")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufffc]")


class Reader:
    """For one look."""

    def __init__(self, system: System, bus: "Atspi | None") -> None:
        self.elements: list[xa11y.Element] = []
        self._system, self._bus = system, bus
        self._popups = cache(lambda: list(system.popups()))
        self._keys: set[str] = set()

    def read(
        self, element: xa11y.Element, placement: Placement, depth: int = 0, outer: Box | None = None
    ) -> Part:
        raw = element.raw
        part = _part(element, raw)
        # Windows, and Qt's lists, call invisible what is only scrolled out of view.
        if element.visible or not self._bus or part.role in ROWS:
            part.box = placement.box(element.bounds)
        if not element.visible:
            part.flags.add("unseen")
        elif raw.get("atspi_role") == "viewport":
            # GTK 3 loses the place of one that has been scrolled by more than its height.
            part.box = part.box or outer
        part.handle = len(self.elements)
        self.elements.append(element)
        if self._bus:
            part.key = f"{raw.get('bus_name')}{element.stable_id}"
            # An open menu is under its title, and in a window of its own too.
            if part.box and part.key in self._keys:
                return Part("group")
            self._keys.add(part.key)
            if part.box and self._ask_bus(self._bus, element, part, placement):
                return part
            # GTK gives no place to a cell that is scrolled away, nor to a row that is hidden.
            if part.role == "list_item" and not part.box:
                return Part("group")
            if part.box and depth and self._bus.is_gtk_4((str(raw.get("bus_name")), "")):
                placement = self._onto_popup(part, part.box, placement)
        if _has_content(part, raw):
            self._read_children(element, part, placement, depth)
        self._system.correct(part, element)
        return part

    def _onto_popup(self, part: Part, box: Box, placement: Placement) -> Placement:
        """GTK 4 places a popover at the control that it hangs from. Its size gives it away."""
        for popup in self._popups():
            if abs(popup.width - box.width) + abs(popup.height - box.height) <= 2:
                self._popups().remove(popup)
                part.box = popup
                part.flags.add("popup")
                x, y = placement.x + popup.x - box.x, placement.y + popup.y - box.y
                return Placement(placement.scale, x, y)
        return placement

    def _read_children(
        self, element: xa11y.Element, part: Part, placement: Placement, depth: int
    ) -> None:
        try:
            if depth > _DEEPEST or len(self.elements) > _MOST_ELEMENTS:
                part.flags.add("partial")
            else:
                outer = part.box if part.role == "scroll_area" else None
                inner = (one for one in element.children() if not self._system.is_window(one))
                part.children = [self.read(one, placement, depth + 1, outer) for one in inner]
        except xa11y.PermissionDeniedError:
            raise
        except xa11y.XA11yError:  # It went while it was read, or its app keeps it to itself.
            part.flags.add("partial")

    def _ask_bus(
        self, bus: "Atspi", element: xa11y.Element, part: Part, placement: Placement
    ) -> bool:
        """Whether that has settled its children too."""
        from taskwalk.screens.desktop.inside.atspi import address_of

        at = address_of(element)
        if bus.is_gtk_4(at) and part.role not in ("window", "dialog"):
            if part.role == "group" and re.fullmatch(r"(?:[A-Z][a-z]+){2,}", part.name):
                part.name = ""  # The app's own class.
            if element.bounds and not bus.is_drawn(at, element.bounds):
                part.box = None
                part.flags.add("unseen")
                return True
        if part.role in (*_FIELDS, "password", "table", "list", "tree", "switch", "toggle_button"):
            part.label = bus.label(at)
        if part.role in ("text_field", "password") and not part.value:
            part.placeholder = bus.placeholder(at)
        if part.role == "toggle_button" and bus.states(at) & {"pressed", "checked"}:
            part.flags.add("checked")
        if part.role == "combo_box":
            # GTK and Qt both give the chosen option as the name, unless the app has set one.
            part.value = part.value or bus.chosen(at)
            part.value = part.value or (part.name if part.name != part.label else "")
            part.name = "" if part.name == part.value else part.name
        if part.role in ("table", "tree", "list"):
            part.columns = bus.columns(at)
            if part.columns and bus.size(at) > _MOST_CELLS:
                part.children = bus.in_view(at, part, placement)
                part.flags.add("partial")
                return True
        return False


def _has_content(part: Part, raw: dict[str, object]) -> bool:
    if part.role in _WITHOUT_CONTENT or part.role == "title_bar":
        return False
    # GTK's menu is its own title, and is selected while it is open.
    if raw.get("atspi_role") == "menu" and part.name:
        return bool(part.box) and "selected" in part.flags
    # GTK keeps a page under its tab, also where the tabs are hidden.
    return bool(part.box) or part.role in ("tab", *ROWS)


def _part(element: xa11y.Element, raw: dict[str, object]) -> Part:
    kinds = (raw.get(one) for one in ("atspi_role", "ax_subrole", "ax_role", "control_type_id"))
    role = next((_FINER_ROLES[one] for one in kinds if one in _FINER_ROLES), element.role)
    name, value = _clean(element.name).strip(), element.value
    test_id = str(raw.get("automation_id") or raw.get("ax_identifier") or "")
    # GTK 4 calls what has no name by its class.
    if _CLASS_NAME.fullmatch(name) or raw.get("atspi_role") == "widget":
        name = ""
    if raw.get("atspi_role") == "menu" and name:
        role = "menu_item"
    if value is None and element.numeric_value is not None:
        value = f"{element.numeric_value:g}"
    flags = {
        "disabled": not element.enabled,
        "focused": element.focused,
        "selected": element.selected,
        "checked": element.checked == "on",
        "mixed": element.checked == "mixed",
        "toggle": element.checked is not None,
        "expanded": element.expanded is True,
        "collapsed": element.expanded is False,
        "editable": element.editable,
        "modal": element.modal,
        "required": element.required,
        "busy": element.busy,
    }
    return Part(
        role,
        name,
        None if value is None else _clean(value).replace("\r\n", "\n").replace("\r", "\n"),
        " ".join(re.sub(r"</?\w[^<>]*>", " ", _clean(element.description)).split()),
        test_id=test_id,
        flags={flag for flag, is_so in flags.items() if is_so},
    )


def _clean(text: str | None) -> str:
    return _DIRECTION_MARKS.sub("", text or "")
