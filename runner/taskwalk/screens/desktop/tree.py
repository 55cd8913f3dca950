"""Arranges the elements of an app's windows as a person sees them, and knows where each is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from taskwalk.screens.desktop import shapes
from taskwalk.screens.desktop.nodes import Spot, node_of, role_of, states_of
from taskwalk.screens.desktop.parts import ROWS, Part, View, Window, around, overlap
from taskwalk.ui.screen import Unsteady
from taskwalk.ui.snapshot import FIELDS, TOGGLES, Box, Node

_LEFT_OUT = ("scroll_bar", "scroll_thumb", "separator", "title_bar")


class Tree:
    def __init__(self, screen: Box, windows: Sequence[Window], view: View) -> None:
        """The windows are one app's, and the one on top comes last."""
        self.spots: dict[Node, Spot] = {}
        self.menus: list[Node] = []
        """The menus and the dropdowns' lists that are open."""
        self._screen = screen
        self._floating: list[Node] = []
        self._is_modal = [_is_modal(window, view.trees.get(window.ref)) for window in windows]
        nodes = [
            self._window(window, view.trees.get(window.ref), place)
            for place, window in enumerate(windows)
        ]
        for popup in view.popups if windows else ():
            at = Spot(popup, windows[-1], screen, in_popup=True)
            nodes += [node for node in self._nodes(popup, at) if node.children]
        nodes += self._floating
        placed = {node for top in nodes for node in top.walk()}
        floating = [node for node in reversed(self.menus) if node not in placed]
        self.root = Node("document", box=screen, children=(*nodes, *floating))

    def now(self, node: Node) -> Node:
        """A node of this look or an earlier one, as it is. For a run of text, its holder."""
        for one in self.spots:
            texts = (child for child in one.children if child.role == "text")
            if any(same is node or same.ref == node.ref != "" for same in (one, *texts)):
                return one
        raise Unsteady("has been replaced")

    def spot(self, node: Node) -> Spot:
        return self.spots[self.now(node)]

    def _window(self, window: Window, part: Part | None, place: int) -> Node:
        part = part or Part("window", flags={"partial"})
        view = overlap(window.box, self._screen) or self._screen
        at = Spot(part, window, view, is_covered=any(self._is_modal[place + 1 :]))
        children = self._all(part.children, at)
        states = part.flags & {"partial"}
        # What draws its own controls may show any text.
        if not any(node.caption or node.value for node in children for node in node.walk()):
            states.add("partial")
        states |= {"modal"} if self._is_modal[place] else set()
        is_dialog = window.is_dialog or self._is_modal[place] or part.role in ("dialog", "alert")
        node = Node(
            "dialog" if is_dialog else "main",
            window.title if is_dialog else "",
            looks_like="" if children else "canvas",
            states=states_of(states, at),
            box=window.box,
            ref=f"window:{window.ref}",
            children=tuple(children),
        )
        self.spots[node] = at
        return node

    def _all(self, parts: Iterable[Part], at: Spot) -> list[Node]:
        return [node for part in shapes.in_reading_order(parts) for node in self._nodes(part, at)]

    def _nodes(self, part: Part, at: Spot) -> list[Node]:
        if "popup" in part.flags:
            inside = replace(at, in_popup=True, in_list=False, view=self._screen)
            self._floating += self._nodes(replace(part, flags=part.flags - {"popup"}), inside)
            return []
        if part.role == "tab_group":
            return self._tabs(part, at)
        if part.role in _LEFT_OUT or not (part.box or (at.in_list and part.role in ROWS)):
            return []
        if "unseen" in part.flags and shapes.is_in_view(part.box, at.view):
            return []
        if part.role == "static_text":
            return self._text(part, at)
        if part.role in ("menu_item", "combo_box"):
            part = self._without_popup(part, at)
        role = role_of(part, at)
        if role == "menu" and not at.in_popup:
            at = replace(at, in_popup=True, view=self._screen)
        inner = replace(at, in_list=at.in_list or part.role in ("table", "list", "tree"))
        if shapes.scrolls(part) and part.box:
            inner = replace(inner, view=overlap(part.box, at.view) or part.box)
        if role == "group":
            inner = replace(inner, group=part.name)
        elif role in FIELDS - TOGGLES and at.group:
            # Qt names a field that has no label after its group.
            name, label = ("" if one == at.group else one for one in (part.name, part.label))
            part = replace(part, name=name, label=label)
        if shapes.hides_some(part):
            part = replace(part, flags=part.flags | {"partial"})
        children = self._all(shapes.in_rows(part), inner)
        if role == "generic" and not part.flags & {"partial", "busy"} and part.role != "spinner":
            if not (children or shapes.may_be_canvas(part, at.window)):
                return []
            if len(children) == 1 and not shapes.scrolls(part) and not part.name:
                return children
        node = self._node(role, part, children, at)
        if role in ("menu", "listbox") and at.in_popup and node.children:
            self.menus.append(node)
        return [node]

    def _node(self, role: str, part: Part, children: list[Node], at: Spot) -> Node:
        node = node_of(role, part, children, at)
        self.spots[node] = replace(at, part=part, scrolls=shapes.scrolls(part))
        return node

    def _text(self, part: Part, at: Spot) -> list[Node]:
        """Windows may give a label a name that only a screen reader says, beside its text."""
        words = part.value or part.name
        if not words.strip():
            return []
        name = part.name if part.value and part.name.strip() != part.value.strip() else ""
        text = Node("text", text=words, box=part.box)
        return [self._node("generic", replace(part, name=name, description=""), [text], at)]

    def _tabs(self, part: Part, at: Spot) -> list[Node]:
        """GTK and Windows keep each page under its tab, where it would count as its caption."""
        tabs, pages, others = [], [], []
        for child in part.children:
            if child.role != "tab":
                others += self._nodes(child, at)
                continue
            own = [one for one in child.children if shapes.lies_in(one, child)]
            tabs += self._nodes(replace(child, children=own), at)
            rest = self._all((one for one in child.children if one not in own), at)
            if rest and ("selected" in child.flags or not child.box):
                page = Part(
                    "group", child.name, box=rest[0].box, key=child.key and f"{child.key}/p"
                )
                pages.append(self._node("tabpanel", page, rest, at))
        boxes = [tab.box for tab in tabs if tab.box]
        bar = [self._node("tablist", replace(part, box=around(boxes)), tabs, at)] if boxes else []
        return [*bar, *pages, *others]

    def _without_popup(self, part: Part, at: Spot) -> Part:
        """What a menu's title or a dropdown has opened stands on its own, as it does on screen."""
        is_dropdown = part.role == "combo_box"
        popups = [one for one in part.children if one.role in ("menu", "list")]
        items = [one for one in part.children if one.role.endswith("menu_item") and one.box]
        if items and not is_dropdown:
            boxes = [one.box for one in items if one.box]
            popups = [Part("menu", part.name, box=around(boxes), children=items)]
            popups[0].key = part.key and f"{part.key}/menu"
        inside = replace(at, in_popup=True, in_dropdown=is_dropdown, view=self._screen)
        is_open = [node for one in popups for node in self._nodes(one, inside) if node.children]
        nested = [one for one in part.walk() if "popup" in one.flags and one is not part]
        for one in nested if is_dropdown else ():
            self._nodes(one, inside)
            one.box = None
            one.flags.remove("popup")
        rest = [one for one in part.children if one not in popups and one not in items]
        flags = part.flags - {"selected", "expanded", "collapsed"}
        flags |= {"expanded"} if is_open or nested else {"collapsed"} if is_dropdown else set()
        return replace(part, children=rest, flags=flags)


def _is_modal(window: Window, part: Part | None) -> bool:
    return window.is_modal or bool(part and "modal" in part.flags)
