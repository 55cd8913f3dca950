"""What an action leaves open for the next one: a field's popup, its suggestions, a menu."""

from dataclasses import dataclass
from typing import NamedTuple

from taskwalk.running.acting.aim import Aim
from taskwalk.running.acting.platforms import MENUS
from taskwalk.running.acting.popups import suggestion
from taskwalk.ui import actions as a
from taskwalk.ui.finding.find import find
from taskwalk.ui.snapshot import Node, Snapshot


class Filled(NamedTuple):
    """A field that was filled or opened."""

    field: Node
    before: Snapshot


@dataclass(frozen=True)
class Wake:
    filled: Filled | None = None
    has_typed: bool = False
    before_menu: Snapshot | None = None
    """Where the action may have opened a menu: the screen before that."""

    def after(self, action: a.ScreenAction, aimed: Aim, first: Snapshot, last: Snapshot) -> "Wake":
        """`first` is the screen that the action met, and `last` the one of its last move."""
        filled, is_click = self.filled, isinstance(action, a.Click)
        opens = is_click and any(node.role == "combobox" for node in aimed.nodes)
        if not ((opens or isinstance(action, a.Type | a.Select)) and aimed.nodes):
            filled = None
        elif not (filled and filled.field.ref == aimed.nodes[-1].ref):
            filled = Filled(aimed.nodes[-1], first)
        is_menu = first.is_native and any(node.role in MENUS for node in aimed.nodes[:1])
        return Wake(
            filled, isinstance(aimed.action, a.Type), last if is_menu and is_click else None
        )

    def suggestion_left_by(self, action: a.ScreenAction, snapshot: Snapshot) -> Node | None:
        """An autocomplete drops text that is left unchosen, and the form would go on without it."""
        target = getattr(action, "target", None)
        if not (self.filled and self.has_typed and target) or isinstance(action, a.ScrollTo):
            return None
        field, closed = self.filled
        if (option := suggestion(field, snapshot)) is None:
            return None
        named = find(target, snapshot, "press").nodes
        stays = any(node.ref == field.ref or not closed.by_ref(node.ref) for node in named)
        return option if named and not stays else None
