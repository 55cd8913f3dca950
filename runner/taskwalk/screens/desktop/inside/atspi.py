"""Asks Linux's accessibility bus for what xa11y leaves out: labels, hints, a table's shape."""

from typing import Any

import xa11y
from jeepney import DBusAddress, MessageType, Properties, new_method_call
from jeepney.io.blocking import open_dbus_connection

from taskwalk.errors import StepError
from taskwalk.screens.desktop.inside.system import Placement
from taskwalk.screens.desktop.parts import Part

Address = tuple[str, str]
"""A bus name and a path."""

_PREFIX = "org.a11y.atspi."
_LABELLED_BY = 2
_ON_SCREEN, _IN_WINDOW = 0, 1
_ROOT = "/org/a11y/atspi/accessible/root"
_TOOLKIT = ("ToolkitName", "Version")
_STATES = {"checked": 4, "focused": 12, "pressed": 20, "selected": 23, "showing": 25}
_MOST_ROWS_IN_VIEW = 200
_NOTHING = "/org/a11y/atspi/null"


def address_of(element: xa11y.Element) -> Address:
    return str(element.raw.get("bus_name")), element.stable_id or "/"


class Atspi:
    def __init__(self) -> None:
        self._is_gtk_4: dict[str, bool] = {}
        launcher = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
        try:
            with open_dbus_connection("SESSION") as session:
                reply = session.send_and_get_reply(new_method_call(launcher, "GetAddress"))
            self._bus = open_dbus_connection(reply.body[0])
        except (KeyError, OSError, RuntimeError, ValueError) as error:
            raise StepError(
                "This desktop has no accessibility bus, so its apps can't be read. Install "
                "at-spi2-core and run inside a D-Bus session, or set: display: virtual"
            ) from error

    def _call(self, at: Address, method: str, signature: str = "", *body: object) -> Any:
        interface, _, name = method.partition(".")
        target = DBusAddress(at[1], at[0], _PREFIX + interface)
        return self._send(new_method_call(target, name, signature or None, body))

    def _get(self, at: Address, fact: str) -> Any:
        interface, _, name = fact.partition(".")
        found = self._send(Properties(DBusAddress(at[1], at[0], _PREFIX + interface)).get(name))
        return found and found[1]

    def _send(self, message: object) -> Any:
        reply = self._bus.send_and_get_reply(message)
        is_answer = reply.header.message_type is MessageType.method_return and reply.body
        return reply.body[0] if is_answer else None

    def is_gtk_4(self, at: Address) -> bool:
        if at[0] not in self._is_gtk_4:
            facts = (self._get((at[0], _ROOT), f"Application.{one}") for one in _TOOLKIT)
            self._is_gtk_4[at[0]] = " ".join(map(str, facts)).upper().startswith("GTK 4.")
        return self._is_gtk_4[at[0]]

    def is_drawn(self, at: Address, bounds: xa11y.Rect) -> bool:
        """GTK 4 leaves a hidden page its place and its states, but it holds no point."""
        x, y = bounds.x + bounds.width // 2, bounds.y + bounds.height // 2
        return self._call(at, "Component.Contains", "iiu", x, y, _IN_WINDOW) is not False

    def label(self, at: Address) -> str:
        relations = self._call(at, "Accessible.GetRelationSet") or ()
        labels = (one for kind, those in relations if kind == _LABELLED_BY for one in those)
        return next(filter(None, map(self._name, labels)), "")

    def placeholder(self, at: Address) -> str:
        return str((self._call(at, "Accessible.GetAttributes") or {}).get("placeholder-text", ""))

    def states(self, at: Address) -> set[str]:
        bits = (self._call(at, "Accessible.GetState") or [0])[0]
        return {name for name, bit in _STATES.items() if bits >> bit & 1}

    def chosen(self, at: Address) -> str:
        child = self._call(at, "Selection.GetSelectedChild", "i", 0)
        return self._name(child) if child and child[1] != _NOTHING else ""

    def columns(self, at: Address) -> int:
        return int(self._get(at, "Table.NColumns") or 0)

    def size(self, at: Address) -> int:
        return int(self._get(at, "Accessible.ChildCount") or 0)

    def in_view(self, at: Address, table: Part, placement: Placement) -> list[Part]:
        """The titles and the drawn rows of a table that is too long to be read whole."""
        columns, box = range(table.columns), table.box
        titles = (self._call(at, "Table.GetColumnHeader", "i", column) for column in columns)
        parts = [self._cell(one, "column_header", placement) for one in titles if one]
        if box is None:
            return parts
        top = max((one.box.bottom for one in parts if one.box), default=box.y) + 4
        corner = (box.x + 8 - placement.x, top - placement.y)
        x, y = (round(one / placement.scale) for one in corner)
        first = self._call(at, "Component.GetAccessibleAtPoint", "iiu", x, y, _ON_SCREEN)
        if not first or first[1] == _NOTHING:
            return parts
        index = self._call(first, "Accessible.GetIndexInParent") or 0
        start = max(0, self._call(at, "Table.GetRowAtIndex", "i", index) or 0)
        end = min(self._get(at, "Table.NRows") or 0, start + _MOST_ROWS_IN_VIEW)
        for row in range(start, end):
            found = (self._call(at, "Table.GetAccessibleAt", "ii", row, one) for one in columns)
            cells = [self._cell(one, "table_cell", placement) for one in found if one]
            if not any(cell.box and cell.box.y < box.bottom for cell in cells):
                break
            parts += cells
        return parts

    def _cell(self, at: Address, role: str, placement: Placement) -> Part:
        extents = self._call(at, "Component.GetExtents", "u", _ON_SCREEN)
        name = self._name(at)
        inner = () if name else self._call(at, "Accessible.GetChildren") or ()
        return Part(
            role,
            name or " ".join(filter(None, map(self._name, inner))),
            box=placement.of(*extents) if extents and extents[2] > 0 else None,
            flags=self.states(at) & {"selected", "focused"},
        )

    def _name(self, at: Address) -> str:
        return str(self._get(at, "Accessible.Name") or "").strip()
