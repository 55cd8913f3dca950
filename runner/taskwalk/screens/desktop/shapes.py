"""What the places of elements say: rows, the reading order, what scrolls and what is in view."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from taskwalk.screens.desktop.parts import ROWS, Part, Window, around, middle, overlap
from taskwalk.ui.snapshot import Box, Node

_SCROLLERS = ("scroll_area", "table", "list", "tree")
_SLACK = 16


def in_rows(table: Part) -> Iterator[Part]:
    """On Linux a table holds its titles and its cells, and no rows."""
    if not table.columns or any(one.role == "table_row" for one in table.children):
        yield from table.children
        return
    if titles := [one for one in table.children if one.role == "column_header" and one.box]:
        yield _row(titles)
    cells: list[Part] = []
    for part in table.children:
        if part.role not in ("table_cell", "row_header"):
            yield from () if part.role == "column_header" else (part,)
            continue
        cells.append(part)
        if sum(cell.role == "table_cell" for cell in cells) == table.columns:
            yield _row(cells)
            cells = []


def _row(cells: list[Part]) -> Part:
    boxes = [cell.box for cell in cells if cell.box]
    # In a row that is drawn, a cell that is not is in a hidden column.
    kept = [_flat(cell) for cell in cells if cell.box or not boxes]
    flags = {"selected"} if any("selected" in cell.flags for cell in cells) else set()
    return Part("table_row", box=around(boxes) if boxes else None, flags=flags, children=kept)


def _flat(cell: Part) -> Part:
    """GTK's cell with an icon and a text holds a cell for each."""
    if not cell.children or any(one.role != "table_cell" for one in cell.children):
        return cell
    words = dict.fromkeys(one.name or one.value or "" for one in cell.children)
    return replace(cell, name=" ".join(filter(None, words)) or cell.name, children=[])


def in_reading_order(parts: Iterable[Part]) -> list[Part]:
    """A grid lists its children in any order, and "the second Edit" goes by the eye."""
    parts = list(parts)
    drawn = {part: part.box for part in parts if part.box}
    if any(part.role in ROWS or part.role.endswith("menu_item") for part in parts):
        return parts
    lines: dict[Part, int] = {}
    first: Box | None = None
    for part, box in sorted(drawn.items(), key=lambda pair: pair[1].y):
        is_new = first is None or not box.level_with(first)
        first = box if is_new else first
        lines[part] = max(lines.values(), default=0) + is_new
    rows = groupby(lines, lines.__getitem__)
    ordered = [part for _, row in rows for part in sorted(row, key=lambda one: drawn[one].x)]
    return ordered + [part for part in parts if part not in drawn]


def may_be_canvas(part: Part, window: Window) -> bool:
    is_large = part.box is not None and part.box.area > window.box.area / 4
    return part.role == "canvas" or (is_large and not part.children)


def hides_some(area: Part) -> bool:
    """GTK 3 says the same of a control that is scrolled away as of one on a hidden page."""
    if area.role != "scroll_area" or area.box is None:
        return False
    long = (one for one in area.children if one.box and not area.box.holds(one.box))
    return any(not (part.box or "unseen" in part.flags) for one in long for part in one.walk())


def scrolls(part: Part) -> bool:
    if part.role in _SCROLLERS or any(one.role == "scroll_bar" for one in part.children):
        return True
    # Qt's scroll area is a plain group, whose content sticks out of it.
    box, inner = part.box, (one.box for one in part.children if "popup" not in one.flags)
    if part.role != "group" or box is None:
        return False
    return any(
        one and max(one.height - box.height, one.width - box.width) > _SLACK for one in inner
    )


def shows_only_icon(part: Part, children: list[Node]) -> bool:
    """A name that would not fit into its button is one for screen readers, and is not shown."""
    if part.role not in ("button", "toggle_button") or part.box is None:
        return False
    letters, width = len(part.name), part.box.width
    is_long = letters > 4 or (letters > 2 and width < 10 * letters + 8)
    return is_long and width < 1.3 * part.box.height and not children[1:]


def is_in_view(box: Box | None, view: Box) -> bool:
    """Half of it, or of the view where that is the smaller."""
    if box is None or (seen := overlap(box, view)) is None:
        return False
    is_wide_enough = 2 * seen.width >= min(box.width, view.width)
    return is_wide_enough and 2 * seen.height >= min(box.height, view.height)


def lies_in(part: Part, tab: Part) -> bool:
    return bool(part.box and tab.box and tab.box.holds(middle(part.box)))
