"""Reads the value that goes with a label: after it, beside it, under it, or in its column."""

import re
from collections.abc import Iterator
from itertools import dropwhile, takewhile

from taskwalk.ui.finding import columns, layout, pairs
from taskwalk.ui.finding.contents import VALUED, Reading, chosen_in, whole
from taskwalk.ui.finding.fit import Fit, fit, label_fit
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import CELLS, CONTROLS, FIELDS, Node, Snapshot
from taskwalk.ui.text import contains, plain, undecorated

_SEPARATOR = re.compile(r"\s[|·•]\s|;\s|(?<=\d),?\s(?=[^\W\d][^:\d]*:\s)")


def labelled(words: str, text: Node, snapshot: Snapshot) -> Iterator[tuple[Fit, int, Reading]]:
    """The values of which a text may be the label."""
    around, block = snapshot.around(text), snapshot.block_around(text)
    cell = next((node for node in around[:6] if node.role in CELLS), None)
    row = layout.entry_around(cell, snapshot) if cell else None
    if row and layout.is_header_row(row):
        for table, _ in columns.tables_titled(text, snapshot):
            for data in columns.body_of(table, snapshot):
                yield from cell_under(words, data, snapshot)
        return
    if any(node.role in CONTROLS for node in around[:4]):
        return
    for number, line in enumerate(block.lines):
        for part in _SEPARATOR.split(line):
            if not contains(part, words):
                continue
            label, value = _split(part, words)
            if not value and fit(words, [text.caption]) < Fit.HINTED and text.role == "text":
                # `<b>Status</b> Paid`: the markup sets the label apart.
                before, _, after = part.partition(text.caption)
                label, value = (text.caption, after.strip(" :：")) if not before else (label, value)
            found = label_fit(words, label)
            # With a figure on each side there are two readings, and a check needs them to agree.
            figure = "" if ":" in part else pairs.figure_in_line(part, words)
            if figure and block.role != "heading":
                yield found, 0, Reading(_stand_in(block), figure, part)
                if not value:
                    continue
            if value:
                yield found, 0, Reading(block if len(block.lines) == 1 else text, value, part)
            elif len(label.split()) <= len(words.split()) + 2:
                if len(block.lines) == 1:
                    yield from ((found, 0, one) for one in _in_blocks(block, snapshot))
                elif not _leads_to_field(text, block):
                    yield from ((found, 0, one) for one in _in_lines(label, number, block))


def _leads_to_field(label: Node, block: Node) -> bool:
    """Then the next line is an option, or another field's label."""
    own = set(label.walk())
    later = (node for node in dropwhile(lambda n: n is not label, block.walk()) if node not in own)
    first = next((n for n in later if n.role in FIELDS or undecorated(n.text)), None)
    return first is not None and first.role in FIELDS


def _is_option(node: Node, snapshot: Snapshot) -> bool:
    """The words beside a box say nothing of whether it is ticked."""
    boxes = (one for one in node.walk() if one.role in ("radio", "checkbox"))
    return any(plain(name_of(box, snapshot)) == plain(node.caption) for box in boxes)


def _stand_in(block: Node) -> Node:
    """A node of its own for a second value in one block."""
    return Node("generic", box=block.box, ref=block.ref)


def _split(line: str, words: str) -> tuple[str, str]:
    """`Total: $5` and `Total $5` as a label and its value."""
    label, colon, value = line.replace("：", ": ").partition(":")
    if colon and contains(label, words) and not re.search(r"\d:\d", label[-1:] + ":" + value[:1]):
        return label, value.strip()
    # Chinese and Japanese put no space before a figure.
    parts = re.sub(r"(?<=[\u3040-\u9fff])(?=[¥￥$]?\d)", " ", line, count=1).split()
    for count in range(1, len(parts)):
        label, value = " ".join(parts[:count]), " ".join(parts[count:])
        if plain(label).endswith(plain(words)) and pairs.AMOUNT.match(value):
            return label, value
    return line, ""


def _in_lines(label: str, number: int, block: Node) -> Iterator[Reading]:
    """The value of a label that is one line of a block: the next, unless that is a label."""
    lines = [Node("text", text=line) for line in block.lines]
    if before := pairs.figure_before(lines[number], lines):
        yield Reading(_stand_in(block), before.caption, f"{before.caption} {label}")
    rest = block.lines[number + 1 : number + 2]
    if rest or not before:
        value = "" if not rest or re.match(r"[^:\d]+:(?!\S)", rest[0]) else rest[0]
        yield Reading(block, value, f"{label} {value}".strip())


def _is_label(cell: Node) -> bool:
    return cell.role == "rowheader" or cell.caption.endswith((":", "："))


def _is_pair(cell: Node) -> bool:
    return bool(re.match(r"[^:：\d]+[:：](?!\S)", cell.caption))


def _in_blocks(block: Node, snapshot: Snapshot) -> Iterator[Reading]:
    """The value of a label that stands alone: its neighbour, unless that is another label."""
    top = block
    for parent in snapshot.ancestors(block):
        siblings = [node for node in parent.children if node.role != "text" or node.caption]
        after = siblings[siblings.index(top) + 1 :]
        if any(node.role in FIELDS for node in top.walk()):
            return
        is_paired = top.role in CELLS | {"term"}
        if not is_paired and (before := pairs.figure_before(top, siblings)):
            yield Reading(before, before.caption, f"{before.caption} {block.caption}")
        if top.role in CELLS and after:
            # Each cell may hold a label and its value, and this one's value is blank.
            if _is_label(top) and top.role == after[0].role and _is_pair(after[0]):
                break
            # A row may hold a second label and its value.
            own = (after[0], *takewhile(lambda cell: not _is_label(cell), after[1:]))
            node = Node("generic", children=own, box=parent.box, ref=parent.ref)
        elif value := pairs.next_value(top, siblings):
            node = value
        elif parent.caption == top.caption and parent.role not in layout.ENTRIES:
            top = parent
            continue
        else:
            break
        # A field is found by its label, and a heading's text by its section.
        if any(inner.role in FIELDS for inner in node.walk()) and not node.caption:
            return
        if _is_option(node, snapshot):
            return
        if block.role == "heading" and not pairs.AMOUNT.fullmatch(node.caption):
            return
        is_value = top.role in CELLS or node.role == "definition"
        is_value = is_value or chosen_in(node, snapshot) is not None
        if not is_value and (len(node.lines) > 1 or _is_pair(node)):
            break
        yield Reading(node, node.caption, f"{block.caption} {node.caption}".strip())
        return
    if block.caption.endswith(":"):
        yield Reading(block, "", block.caption)


def column(words: str, table: Node, snapshot: Snapshot) -> list[Reading] | None:
    """None where a row has no cell in that column."""
    cells = [
        [reading for found, _, reading in cell_under(words, row, snapshot) if found < Fit.HINTED]
        for row in columns.body_of(table, snapshot)
    ]
    return [one[0] for one in cells] if all(len(one) == 1 for one in cells) else None


def cell_under(words: str, row: Node, snapshot: Snapshot) -> Iterator[tuple[Fit, int, Reading]]:
    """A row's cell in the column that the words name."""
    for title in columns.titles_over(row, snapshot):
        found = label_fit(words, columns.title_of(title))
        for cell in columns.cells_under(title, row, snapshot) if found < Fit.NONE else ():
            fields = [node for node in cell.walk() if node.role in VALUED]
            yield found, 1, whole(fields[0] if len(fields) == 1 else cell, snapshot)
