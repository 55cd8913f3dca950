"""The text that a person would take for the label of a field that has none."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from taskwalk.ui.snapshot import CELLS, CONTROLS, FIELDS, TOGGLES, Box, Node, Snapshot
from taskwalk.ui.text import contains, undecorated

NEIGHBOURS = 60
"""How far a label may be from its field, in nodes."""
_LABEL_GAP = 48
_TOOLBAR_GAP = 130
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")
_MIRRORED = {"left": "right", "right": "left"}


class Label(NamedTuple):
    text: str = ""
    is_sure: bool = True
    """A heading or a button may stand for a label, but has a job of its own."""


def label_beside(field: Node, snapshot: Snapshot) -> Label:
    if field.box is None or field not in snapshot.order:
        return Label()
    ways = ("right", "left", "above") if field.role in TOGGLES else ("over", "left", "above")
    label = _label_at(field, field.box, ways, snapshot)
    if label.text and label.is_sure:
        return label
    others = (_in_cell_before, _of_holder, _on_button, _of_row)
    return next((one for way in others if (one := way(field, snapshot)).text), label)


def titles_of_editor(field: Node, snapshot: Snapshot) -> Iterator[str]:
    """A field for several lines is often called by what stands well above it."""
    if is_editor(field):
        yield from filter(None, (_over_toolbar(field, snapshot), _of_section(field, snapshot)))


def titles_of_upload(field: Node, snapshot: Snapshot) -> Iterator[str]:
    """A file field is often hidden in a zone to drop files on, whose first line names it."""
    yield label_beside(field, snapshot).text
    for holder in snapshot.around(field)[1:6]:
        others = (node for node in holder.walk() if node is not field)
        if any(n.role in FIELDS or n.input_type == "file" or n.level == 1 for n in others):
            return
        yield from holder.lines[:1]


def is_editor(node: Node) -> bool:
    return node.role == "textbox" and not node.input_type


def _of_section(field: Node, snapshot: Snapshot) -> str:
    """The heading that opens a part of the page with this one editor in it."""
    for holder in snapshot.around(field)[1:8]:
        inside = list(holder.walk())
        headings = [node for node in inside if node.role == "heading"]
        if sum(map(is_editor, inside)) > 1 or len(headings) > 1:
            break
        if headings:
            opens = headings[0].level > 1 and holder.lines[:1] == headings[0].lines[:1]
            return headings[0].caption if opens else ""
    return ""


def _over_toolbar(field: Node, snapshot: Snapshot) -> str:
    """The line that opens an editor's block, though a toolbar or a hint stands between them."""
    if field.box is None:
        return ""
    for holder in snapshot.around(field)[1:8]:
        inside = list(holder.walk())
        before = inside[: inside.index(field)]
        if any(node.role == "textbox" for node in before):
            break
        tools = {inner for node in before if node.role in CONTROLS for inner in node.walk()}
        texts = (n for n in reversed(before) if n.role == "text" and n.caption and n not in tools)
        for text in texts:
            block, line = snapshot.block_around(text), _line_with(text, snapshot)
            if not contains(field.name, line) and not contains(field.name, text.caption):
                is_near = (
                    text.box
                    and -2 <= (field.box.y - text.box.bottom) / snapshot.unit <= _TOOLBAR_GAP
                )
                is_taken = any(n.role in FIELDS and contains(n.name, line) for n in before)
                may_title = block.level > 1 or not (field.name or block.level)
                return line if is_near and may_title and not is_taken else ""
    return ""


def _line_with(run: Node, snapshot: Snapshot) -> str:
    return snapshot.line_around(run, lambda line: run.caption in line)


def label_over_unit(field: Node, snapshot: Snapshot) -> str:
    """The "USD" before a field is a part of it, and the label stands over the two."""
    group = snapshot.parent(field)
    if group is None or group.box is None:
        return ""
    return _label_at(field, group.box, ("above", "left"), snapshot).text


def label_past_prompt(field: Node, snapshot: Snapshot) -> str:
    """The text that lies in a dropdown may be its prompt, and not a label that floats."""
    if field.role != "combobox" or field.box is None or field not in snapshot.order:
        return ""
    label = _label_at(field, field.box, ("left", "above"), snapshot)
    return label.text if label.is_sure else ""


def _label_at(field: Node, box: Box, ways: Iterable[str], snapshot: Snapshot) -> Label:
    place = snapshot.order[field]
    near = snapshot.nodes[max(0, place - NEIGHBOURS) : place + NEIGHBOURS]
    possible = list(_possible_labels(near, field, snapshot))
    # One name in Hebrew doesn't turn a page around.
    texts = [node.text for node in possible if node.text]
    is_mirrored = 2 * sum(bool(_RIGHT_TO_LEFT.search(text)) for text in texts) > len(texts)
    for way in ways:
        side = _MIRRORED.get(way, way) if is_mirrored else way
        found = [
            (gap, node)
            for node in possible
            if node.box and (gap := _gap(node.box, box, side, snapshot.unit)) is not None
            if side == "over" or field.role != "combobox" or not box.holds(node.box)
        ]
        nearest = min(found, key=lambda pair: pair[0])[1] if found else None
        # Another field in between means that any text further on is that field's label.
        if nearest and nearest.role == "text":
            label = _as_label(nearest, field, snapshot)
            owners = {one.role for one in near if one.role in FIELDS and one.name == label.text}
            is_value = side == "over" and undecorated(label.text) in undecorated(field.value or "")
            # A box that is ticked to fill in a field shares its label with that field.
            is_free = not owners or (owners <= TOGGLES and field.role not in TOGGLES)
            if label.text and is_free and not is_value:
                return Label(label.text, label.is_sure and not owners)
    return Label()


def _as_label(run: Node, field: Node, snapshot: Snapshot) -> Label:
    text, around = _whole_label(run, snapshot), snapshot.around(run)[:4]
    if field.role in TOGGLES:
        return Label(text)
    # A label may link to its help. Other links lead away, and say nothing of the field.
    if any(node.role == "link" for node in around) and not text.endswith((":", "：")):
        return Label()
    heading = next((node for node in around if node.role == "heading"), None)
    if heading is None:
        return Label(text)
    is_title = heading.level == 1 or field.placeholder or not _is_only_one(field, heading, snapshot)
    return Label() if is_title else Label(text, is_sure=False)


def _is_only_one(field: Node, heading: Node, snapshot: Snapshot) -> bool:
    """Whether a heading has no other field before the next heading."""
    holder = next(one for one in snapshot.ancestors(field) if one in snapshot.around(heading))
    later = [node for node in holder.walk() if snapshot.order[node] > snapshot.order[field]]
    following = next((n for n in later if n.role in FIELDS | {"heading", "form"}), None)
    return following is None or following.role not in FIELDS or bool(following.name)


def _possible_labels(near: Iterable[Node], field: Node, snapshot: Snapshot) -> Iterator[Node]:
    # A label shares a small part of the page with its field: a side menu is not "beside" it.
    own = snapshot.around(field)[1:]
    wrappers = next((depth for depth, node in enumerate(own) if _says_more(node, field)), 0)
    around = set(own[: max(3, wrappers + 1)])
    # The words of a menu item are those of the checkbox in it.
    items = own[:5] if field.role in TOGGLES else ()
    for node in near:
        if node is field or not (node.role in FIELDS or (node.text and undecorated(node.text))):
            continue
        above = snapshot.around(node)[1:5]
        if around.intersection(above) and not any(
            parent is field or (parent.role in CONTROLS - {"link"} and parent not in items)
            for parent in above
        ):
            yield node


def _says_more(holder: Node, field: Node) -> bool:
    """Whether it has words besides the prompt or the choice that a dropdown shows."""
    if field.role != "combobox" or not field.box:
        return bool(holder.caption)
    return any(n.text.strip() and not (n.box and field.box.holds(n.box)) for n in holder.walk())


def _gap(label: Box, field: Box, side: str, unit: float = 1) -> float | None:
    aligned = label.x < field.right and field.x < label.right
    if side == "above":
        gap = field.y - label.bottom
        return gap if aligned and -2 <= gap / unit <= _LABEL_GAP else None
    middle = field.x + field.width / 2
    if side == "over":
        # A floating label lies in the field, or on its upper edge.
        inside = field.x <= label.x < middle and field.y + 2 < label.bottom <= field.bottom
        return label.y - field.y if inside else None
    if not label.level_with(field):
        return None
    if side == "left":
        return field.x - label.right if label.right <= middle else None
    return label.x - field.right if label.x >= middle else None


def _whole_label(run: Node, snapshot: Snapshot) -> str:
    """`First <b>name</b>` is two runs of text and one label."""
    label, block = run, snapshot.block_around(run)
    for parent in snapshot.ancestors(run):
        if len(parent.lines) > 1 or any(node.role in FIELDS for node in parent.walk()):
            break
        label = parent
        if parent is block:
            break
    return label.caption


def _is_alone_in(holder: Node, field: Node) -> bool:
    return not any(node.role in FIELDS and node is not field for node in holder.walk())


def _in_cell_before(field: Node, snapshot: Snapshot) -> Label:
    cell = next((node for node in snapshot.ancestors(field) if node.role in CELLS), None)
    row = snapshot.parent(cell) if cell else None
    if not (cell and row and _is_alone_in(cell, field)):
        return Label()
    earlier = [node for node in row.children[: row.children.index(cell)] if node.role in CELLS]
    if earlier and len(earlier[-1].lines) == 1 and _is_alone_in(earlier[-1], field):
        has_link = any(node.role == "link" for node in earlier[-1].walk())
        return Label(earlier[-1].caption, is_sure=not has_link or earlier[-1].role == "rowheader")
    return Label()


def _of_row(field: Node, snapshot: Snapshot) -> Label:
    """A row's header stands for each of the fields after it."""
    row = next((node for node in snapshot.around(field)[:6] if node.role == "row"), None)
    before = takewhile(lambda node: node is not field, row.walk()) if row else ()
    headers = [node.caption for node in before if node.role == "rowheader"]
    return Label(headers[-1], is_sure=False) if headers else Label()


def _of_holder(field: Node, snapshot: Snapshot) -> Label:
    """The legend of a group of one field, or the name of the frame that an editor is in."""
    for holder in snapshot.around(field)[1:6]:
        if holder.name and holder.role in ("group", "iframe", "search"):
            return Label(holder.name) if _is_alone_in(holder, field) else Label()
    return Label()


def _on_button(field: Node, snapshot: Snapshot) -> Label:
    """A lone field with a "Search" button at its end is the Search field."""
    for holder in snapshot.around(field)[1:3] if field.role not in TOGGLES else ():
        buttons = [node for node in holder.walk() if node.role == "button"]
        if len(buttons) == 1 and _is_alone_in(holder, field):
            box = buttons[0].box
            gap = _gap(box, field.box, "right") if box and field.box else None
            if gap is not None and gap <= _LABEL_GAP * snapshot.unit:
                return Label(buttons[0].name, is_sure=False)
    return Label()
