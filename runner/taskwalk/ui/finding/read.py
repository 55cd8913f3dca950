"""Reads what a target shows: a field's value, a container's text, the value beside a label."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from taskwalk.ui.finding import columns, layout, pairs
from taskwalk.ui.finding.containers import containers
from taskwalk.ui.finding.find import Found, find, narrow
from taskwalk.ui.finding.fit import Fit, fit, label_fit
from taskwalk.ui.finding.names import control_fit, count_on, hinted, name_of
from taskwalk.ui.snapshot import CELLS, CONTROLS, FIELDS, PRESSABLE, TOGGLES, Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.text import contains, plain, undecorated

_VALUED = FIELDS - TOGGLES
_BADGE = re.compile(r"(.+?)(?: icon)? (?:badge|counter)", re.IGNORECASE)
_SEPARATOR = re.compile(r"\s[|·•]\s|;\s|(?<=\d),?\s(?=[^\W\d][^:\d]*:\s)")


@dataclass(frozen=True)
class Reading:
    node: Node
    value: str
    observed: str
    """The value with its label, as it stands on the screen."""


def read(target: Target, snapshot: Snapshot) -> tuple[Found, list[Reading]]:
    """A reading for each node that fits the target equally well."""
    if target.test_id or target.kind not in ("", "field", "text") or not target.words:
        found = find(target, snapshot, "see")
        return found, [_as_kind(node, target, snapshot) for node in found.nodes]
    readings: dict[Node, tuple[tuple[Fit, int], Reading]] = {}

    def search(scope: Node) -> Iterator[tuple[Fit, int, Node]]:
        for found, tier, reading in _readings(target, scope, snapshot):
            known = readings.get(reading.node)
            if found < Fit.NONE and (known is None or (found, tier) < known[0]):
                readings[reading.node] = (found, tier), reading
            yield found, tier, reading.node

    found = narrow(target, snapshot, search)
    return found, [_in_force(readings[node][1]) for node in found.nodes]


def _as_kind(node: Node, target: Target, snapshot: Snapshot) -> Reading:
    """Called a list, a list box holds all its options. Called a field, it holds the chosen ones."""
    if node.role == "listbox" and target.kind == "list":
        return Reading(node, node.caption, node.caption)
    if node.role == "listbox" and node.value is None:
        chosen = [one.caption for one in node.walk() if "selected" in one.states]
        if target.kind in ("field", "dropdown") or (chosen and not target.kind):
            return Reading(node, ", ".join(chosen), ", ".join(chosen))
    return whole(node, snapshot)


def _in_force(reading: Reading) -> Reading:
    """Without an old price that has a line through it, where a new one stands with it."""
    value = reading.value
    for node in reading.node.walk():
        if "struck" in node.states:
            value = value.replace(node.caption, " ", 1)
    is_replaced = value != reading.value and re.search(r"\d", value)
    return replace(reading, value=" ".join(value.split())) if is_replaced else reading


def chosen_in(node: Node, snapshot: Snapshot) -> str | None:
    """What is ticked in a group of radio buttons or checkboxes that holds nothing else."""
    fields = [one for one in node.walk() if one.role in FIELDS]
    if len(fields) < 2 or any(one.role not in ("radio", "checkbox") for one in fields):
        return None
    names = {one: name_of(one, snapshot) for one in fields}
    rest = plain(node.caption).removeprefix(plain(node.name))
    for name in sorted(names.values(), key=len, reverse=True):
        rest = rest.replace(plain(name), "", 1)
    if undecorated(rest):
        return None
    return ", ".join(name for one, name in names.items() if "checked" in one.states)


def shown_text(node: Node, snapshot: Snapshot) -> list[str]:
    """The text in a node, then each thing that its fields show and the test did not type."""
    return [node.caption, *filter(None, (field_text(n, snapshot) for n in node.walk()))]


def field_text(node: Node, snapshot: Snapshot) -> str:
    if node.role not in _VALUED or (node.children and "native" not in node.states):
        return ""
    if not node.value:
        return node.placeholder
    if "masked" in node.states:
        return ""
    if "native" in node.states or node.states & {"readonly", "disabled"}:
        return node.value
    echoed = any(contains(node.value, text) for text in snapshot.typed)
    return "" if echoed or node.ref in snapshot.typed else node.value


def whole(node: Node, snapshot: Snapshot) -> Reading:
    if node.value is not None:
        seen = "•" * len(node.value) if "masked" in node.states else node.value
        return Reading(node, node.value, seen)
    text = " ".join(filter(None, shown_text(node, snapshot)))
    return Reading(node, text, text)


def _readings(
    target: Target, scope: Node, snapshot: Snapshot
) -> Iterator[tuple[Fit, int, Reading]]:
    words = target.words
    # "The Name field" is the field, though the page also says "Name: Ada". Without the kind,
    # neither is preferred, and the two must agree.
    beside = 1 if target.kind == "field" else 0
    for node in scope.walk():
        if node.role == "text":
            continue
        if node.role in _VALUED or (node.value is not None and node.role not in TOGGLES):
            found, tier = control_fit(words, node, snapshot, target.kind), 0
            if found is Fit.PARTIAL and node.role not in FIELDS:
                found = label_fit(words, node.name)
        elif node.role in PRESSABLE:
            found, tier = control_fit(words, node, snapshot), 4
            # A button may be a field that shows its value, but not one that shows its own name.
            if found < Fit.NONE and target.kind == "field" and fit(words, node.lines) < Fit.NONE:
                continue
        elif node.role in CONTROLS:
            continue
        elif node.name:
            is_value = len(node.lines) <= 1
            found = label_fit(words, node.name) if is_value else fit(words, [node.name])
            tier = beside if is_value else 2
        else:
            found, tier = (Fit.HINTED if hinted(words, node) else Fit.NONE), 2
        if found < Fit.NONE:
            yield found, tier, _as_kind(node, target, snapshot)
    for fitting, text in layout.texts_that_fit(words, scope, snapshot):
        if target.kind == "text":
            # 'The "items left" text' is the whole line, whichever side its value is on.
            block = snapshot.block_around(text)
            line = next((one for one in block.lines if contains(one, words)), text.caption)
            yield fitting, -1, Reading(text, line, line)
            continue
        for found, tier, reading in _labelled(words, text, snapshot):
            if beside and _is_toolbar(reading.node):
                continue
            yield found, tier + beside, reading
    if badge := _BADGE.fullmatch(words):
        yield from _badges(badge[1], scope, snapshot)
    if scope is not snapshot.root:
        yield from _cell_under(words, scope, snapshot)
    if not target.kind:
        for found, section in containers(target, scope, snapshot):
            reading = _without_title(section, words, snapshot)
            if found is Fit.PARTIAL and pairs.AMOUNT.fullmatch(reading.value):
                found = label_fit(words, section.name or next(iter(section.lines), ""))
            if found is not Fit.HINTED:
                yield found, 3, reading


def _badges(words: str, scope: Node, snapshot: Snapshot) -> Iterator[tuple[Fit, int, Reading]]:
    for node in scope.walk():
        if (count := count_on(node)) and control_fit(words, node, snapshot, "icon") <= Fit.HINTED:
            yield Fit.HINTED, 2, Reading(count, count.caption, node.caption)


def _is_toolbar(node: Node) -> bool:
    """As stands between an editor and its label."""
    return sum(inner.role == "button" for inner in node.walk()) > 2


def _without_title(section: Node, words: str, snapshot: Snapshot) -> Reading:
    full = whole(section, snapshot)
    if section.lines and contains(section.lines[0], words):
        return Reading(section, full.value.removeprefix(section.lines[0]).strip(), full.observed)
    return full


def _labelled(words: str, text: Node, snapshot: Snapshot) -> Iterator[tuple[Fit, int, Reading]]:
    around, block = snapshot.around(text), snapshot.block_around(text)
    cell = next((node for node in around[:6] if node.role in CELLS), None)
    row = layout.entry_around(cell, snapshot) if cell else None
    if row and layout.is_header_row(row):
        for table, _ in columns.tables_titled(text, snapshot):
            for data in columns.body_of(table, snapshot):
                yield from _cell_under(words, data, snapshot)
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
                if len(block.lines) > 1:
                    yield from ((found, 0, one) for one in _in_lines(label, number, block))
                else:
                    yield from ((found, 0, one) for one in _in_blocks(block, snapshot))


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
        [reading for found, _, reading in _cell_under(words, row, snapshot) if found < Fit.HINTED]
        for row in columns.body_of(table, snapshot)
    ]
    return [one[0] for one in cells] if all(len(one) == 1 for one in cells) else None


def _cell_under(words: str, row: Node, snapshot: Snapshot) -> Iterator[tuple[Fit, int, Reading]]:
    """A row's cell in the column that the words name."""
    for title in columns.titles_over(row, snapshot):
        found = label_fit(words, columns.title_of(title))
        for cell in columns.cells_under(title, row, snapshot) if found < Fit.NONE else ():
            fields = [node for node in cell.walk() if node.role in _VALUED]
            yield found, 1, whole(fields[0] if len(fields) == 1 else cell, snapshot)
