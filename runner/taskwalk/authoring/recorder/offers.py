"""The checks that can be made of what a person points at. Each is true of that screen."""

from collections.abc import Iterator

from taskwalk.authoring.recorder.parts import target_of
from taskwalk.language.variables import escape, fill
from taskwalk.ui.checks import Check, Present, Shown, State, Value
from taskwalk.ui.finding import columns, layout
from taskwalk.ui.finding.contents import Reading
from taskwalk.ui.finding.read import read
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.judging.states import is_on
from taskwalk.ui.snapshot import CONTROLS, FIELDS, TOGGLES, Node, Snapshot
from taskwalk.ui.target import Target

_LONGEST_TEXT = 200
_LONGEST_LABEL = 40
_NEIGHBOURS = 8
_MOST = 6
_FIGURE_WORDS = 3


def checks_of(node: Node, snapshot: Snapshot) -> list[Check]:
    """The most telling first."""
    offered = dict.fromkeys(_candidates(node, snapshot))
    true = [check for check in offered if judge(check, snapshot).holds]
    return [fill(check, escape) for check in true[:_MOST]]


def _candidates(node: Node, snapshot: Snapshot) -> Iterator[Check]:
    target = None if node.role == "text" else target_of(node, snapshot, "see")
    if target and node.role in CONTROLS:
        yield from _of_a_control(node, target)
    if target:
        yield Present(target)
    if node.role in FIELDS:
        return
    texts = [node] if node.role == "text" else [n for n in node.walk() if n.role == "text"][:2]
    for text in texts if node.role not in CONTROLS or not target else ():
        if 0 < len(text.caption) <= _LONGEST_TEXT:
            yield from _of_a_text(text, snapshot)


def _of_a_control(node: Node, target: Target) -> Iterator[Check]:
    if (on := is_on(node)) is not None:
        yield State(target, "checked", not on)
    elif "masked" in node.states:
        yield State(target, "masked")
    elif node.value is not None and node.role not in TOGGLES:
        is_short = len(node.value) <= _LONGEST_TEXT and "\n" not in node.value
        if not node.value.strip():
            yield State(target, "empty")
        elif is_short:
            yield Value(target, "is", node.value)
    if "selected" in node.states:
        yield State(target, "selected")
    if "disabled" in node.states or node.role == "button":
        yield State(target, "enabled", "disabled" in node.states)


def _of_a_text(text: Node, snapshot: Snapshot) -> Iterator[Check]:
    words = text.caption
    for label in _labels(text, snapshot):
        _, readings = read(label, snapshot)
        if len(readings) == 1 and _is_about(readings[0], text, snapshot):
            yield Value(label, "is", readings[0].value)
            break
    entry = layout.entry_around(text, snapshot)
    row = target_of(entry, snapshot, "hold") if entry else None
    if row and row.words != words and not row.ordinal:
        # A row would still contain a figure that had moved to another column.
        if title := columns.title_over(text, snapshot):
            yield Value(Target(title, within=row), "is", words)
        yield Value(row, "contains", words)
    yield Shown(words)
    line = snapshot.block_around(text).lines
    if len(line) == 1 and len(line[0]) <= _LONGEST_TEXT:
        yield Shown(line[0])


def _is_about(reading: Reading, text: Node, snapshot: Snapshot) -> bool:
    is_same = reading.value in text.caption or text.caption in reading.value
    return bool(reading.value) and is_same and reading.node in snapshot.around(text)[:4]


def _labels(text: Node, snapshot: Snapshot) -> Iterator[Target]:
    """What may name a value: its holder's id or name, its own start, or the words before it."""
    for holder in snapshot.around(text)[:3]:
        if holder.name and holder.role not in CONTROLS and holder.name != text.caption:
            yield Target(holder.name)
    own, colon, _ = text.caption.partition(":")
    place = snapshot.order[text]
    before = snapshot.nodes[max(place - _NEIGHBOURS, 0) : place]
    earlier = [one.caption for one in reversed(before) if one.role == "text" and one.caption]
    # Any words follow some other words. Only a figure, or what follows a colon, is their value.
    is_figure = any(map(str.isdigit, text.caption)) and len(text.caption.split()) <= _FIGURE_WORDS
    earlier = [one for one in earlier[:1] if is_figure or one.endswith(":")]
    for words in [own] * bool(colon) + earlier:
        if len(words) <= _LONGEST_LABEL and any(letter.isalpha() for letter in words):
            yield Target(words.rstrip(": "))
    for holder in snapshot.around(text)[:3]:
        if holder.test_id and holder.caption == text.caption:
            yield Target(test_id=holder.test_id)
