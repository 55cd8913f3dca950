"""What one element is as a node: its role, its name, what it shows and its states."""

import re
from dataclasses import dataclass
from typing import cast, get_args

from taskwalk.screens.desktop import shapes
from taskwalk.screens.desktop.parts import Part, Window
from taskwalk.ui.snapshot import CELLS, DIALOGS, FIELDS, PRESSABLE, TOGGLES, Box, Node, NodeState

_ROLES = {
    "alert": "alert",
    "button": "button",
    "check_box": "checkbox",
    "check_menu_item": "menuitemcheckbox",
    "column_header": "columnheader",
    "combo_box": "combobox",
    "dialog": "dialog",
    "heading": "heading",
    "image": "img",
    "link": "link",
    "list": "listbox",
    "list_item": "option",
    "menu": "menu",
    "menu_bar": "menubar",
    "menu_item": "menuitem",
    "navigation": "navigation",
    "password": "textbox",
    "progress_bar": "progressbar",
    "radio_button": "radio",
    "radio_menu_item": "menuitemradio",
    "row_header": "rowheader",
    "slider": "slider",
    "spin_button": "spinbutton",
    "status": "status",
    "switch": "switch",
    "tab": "tab",
    "tab_group": "tablist",
    "table": "table",
    "table_cell": "cell",
    "table_row": "row",
    "text_area": "textbox",
    "text_field": "textbox",
    "toggle_button": "button",
    "toolbar": "toolbar",
    "tooltip": "tooltip",
    "tree": "tree",
    "tree_item": "treeitem",
}
_STATES = frozenset(get_args(NodeState))
_CAPTIONED = PRESSABLE | TOGGLES | CELLS | {"heading", "tooltip", "status", "alert"}
_SHORTCUT = re.compile(r"\t.*| {3,}\S+(?: \S+)?$| \((?:(?:Ctrl|Alt|Shift)\+\S+|F\d+)\)$")


@dataclass(frozen=True)
class Spot:
    """Where a node is, for acting on it."""

    part: Part
    window: Window
    view: Box
    """What can be seen of the area that scrolls it."""
    in_popup: bool = False
    is_covered: bool = False
    in_list: bool = False
    in_dropdown: bool = False
    scrolls: bool = False
    group: str = ""
    """The name of the nearest group around it."""


def role_of(part: Part, at: Spot) -> str:
    role = _ROLES.get(part.role, "generic")
    if at.in_dropdown and role in ("menu", "menuitem", "cell"):
        return "listbox" if role == "menu" else "option"
    if role == "listbox" and not at.in_dropdown and any(map(_holds_control, part.children)):
        return "list"
    if role == "option" and _holds_control(part):
        return "listitem"
    if role == "menuitem" and "checked" in part.flags:
        return "menuitemcheckbox"
    if role == "cell" and "toggle" in part.flags and not (part.name or part.children):
        return "checkbox"
    # GTK's file chooser calls itself a dialog, inside the dialog.
    if role == "dialog" and "modal" not in part.flags and part.box and at.window.is_dialog:
        return "generic"
    if role == "generic" and part.name and part.role == "group":
        return "group"
    return role


def node_of(role: str, part: Part, children: list[Node], at: Spot) -> Node:
    flags, name, value, kind = set(part.flags), _SHORTCUT.sub("", part.name), None, ""
    tip = _SHORTCUT.sub("", part.description)
    if role in FIELDS - TOGGLES - {"listbox"}:
        value, kind, children = _content(part, children, flags)
        name = name if name != value else ""
    elif role == "progressbar":
        value = part.value
    elif part.role == "toggle_button":
        kind = "toggle"
    if role in _CAPTIONED and not any(child.caption for child in children):
        words = name or (part.value or "" if role in CELLS else "")
        if words and not (part.label or shapes.shows_only_icon(part, children)):
            children = [Node("text", text=words, box=part.box), *children]
    if role in PRESSABLE | TOGGLES:
        children = [child for child in children if child.role != "img" or child.name]
        # GTK 4's menu button is a button around another.
        if len(children) == 1 and children[0].role == role == "button":
            name, children = name or children[0].name, list(children[0].children)
    if part.role == "spinner":
        flags.add("busy")
    if role not in DIALOGS:
        flags.discard("modal")
    if not shapes.is_in_view(part.box, at.view):
        flags.add("offscreen")
    own = part.label or name
    caption = " ".join(child.caption for child in children).strip()
    if role in PRESSABLE | TOGGLES:
        # GTK 4 may say a caption twice, once with the mark for its key.
        own = caption if own.replace("_", "") == f"{caption} {caption}" else own
        own = own or caption or tip
    return Node(
        role,
        "" if role in CELLS - {"columnheader"} or role in ("row", "tablist") else own,
        labels=(name,) if name and part.label and name != own else (),
        value=value,
        placeholder=part.placeholder or (tip if role in FIELDS and not own else ""),
        hints=(tip,) if tip else (),
        looks_like="canvas" if part.role == "canvas" else "",
        states=states_of(flags, at),
        box=part.box,
        test_id=part.test_id,
        input_type=kind,
        level=2 * (role == "heading"),
        # A table makes its cells anew for each reader, and a list uses its rows again.
        ref="" if at.in_list else part.key,
        children=tuple(children),
    )


def _content(part: Part, children: list[Node], flags: set[str]) -> tuple[str, str, list[Node]]:
    """A field's value, its input type and the children that are worth keeping."""
    value = part.value or ""
    inner = [one for one in part.walk() if one is not part and one.role == "text_field" and one.box]
    if inner:
        value = inner[0].value or ""
        flags |= inner[0].flags & {"focused", "editable"}
    if part.role == "password":
        flags.add("masked")
    if part.role == "slider":
        return value, "", []
    if part.role == "combo_box" and not inner:
        flags.add("readonly")
        lines = (line for child in children for line in child.lines)
        value = value or next((one for one in lines if one not in (part.name, part.label)), "")
        return value, "", [Node("text", text=value, box=part.box)] if value else []
    if not flags & {"editable", "disabled"} and part.role != "spin_button":
        flags.add("readonly")
    return value, {"text_area": "", "password": "password"}.get(part.role, "text"), []


def _holds_control(row: Part) -> bool:
    roles = (_ROLES.get(one.role) for one in row.walk() if one is not row and one.box)
    return any(role in FIELDS or role == "button" for role in roles)


def states_of(flags: set[str], at: Spot) -> frozenset[NodeState]:
    if at.is_covered:
        flags = flags - {"focused"} | {"covered"}
    elif not at.window.is_active:
        flags = flags - {"focused"}
    return cast("frozenset[NodeState]", _STATES & flags)
