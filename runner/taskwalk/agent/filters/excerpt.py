"""Writes out some of a screen's controls, each with what tells it from its namesakes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from taskwalk.agent.filters.controls import Control, title_of
from taskwalk.agent.filters.words import words_of
from taskwalk.agent.view import Numbers, Outline, as_data, is_control
from taskwalk.ui import layout
from taskwalk.ui.snapshot import CELLS, DIALOGS, Node, Snapshot

_LONGEST_CONTEXT = 90
_LONGEST_LINE = 160
_MOST_LINES = 3


def excerpt(
    chosen: Sequence[Control],
    step: str,
    snapshot: Snapshot,
    numbers: Numbers,
    veil: Callable[[str], str],
) -> str:
    outline = Outline(snapshot, numbers, veil)

    def short(text: str, most: int = _LONGEST_CONTEXT) -> str:
        # Cut only after masking: half a secret would no longer be recognised.
        text = as_data(" ".join(veil(text).split()))
        return text if len(text) <= most else f"{text[:most]}…"

    def listed(one: Control) -> str:
        if is_control(one.node) or one.node.role == "listbox":
            return outline.control(one.node)
        kind = "row" if one.node.role == "row" else "clickable"
        return f"[{numbers.of(one.node, snapshot)}] {kind} {short(_text(one.node))}"

    lines = [short(line, _LONGEST_LINE) for line in _notices(snapshot)]
    in_order = sorted(chosen, key=lambda one: snapshot.order[one.node])
    for section, members in groupby(in_order, key=lambda one: _section(one, snapshot)):
        lines += [f"{short(title_of(section), 50) or 'dialog'}:"] if section else []
        for context, row in groupby(members, key=_context):
            said = " ".join(map(listed, row)) + (f" in: {short(context)}" if context else "")
            lines.append(f"{'  ' * bool(section)}{said}")
    shown = "\n".join(f"{one.name} {one.around} {one.title}" for one in chosen)
    texts = _fitting_lines(step, snapshot, shown)
    return "\n".join([*lines, *(f"text: {short(one, _LONGEST_LINE)}" for one in texts)])


def _section(control: Control, snapshot: Snapshot) -> Node | None:
    is_needed = control.has_namesakes or (control.section and control.section.role in DIALOGS)
    return control.section if is_needed else None


def _context(control: Control) -> str:
    if control.holder is control.node:
        return ""
    return _text(control.holder) if control.holder and control.around else control.around


def _text(node: Node) -> str:
    cells = [one.caption for one in node.children if one.role in CELLS]
    return " | ".join(filter(None, cells)) if cells else node.caption


def _notices(snapshot: Snapshot) -> Iterator[str]:
    """What the app has to say is never left out."""
    if snapshot.modal:
        yield f"dialog: {snapshot.modal.caption}"
    messages = [node for node in snapshot.nodes if node.role != "text" and layout.is_message(node)]
    for node in layout.innermost((one for one in messages if one.caption), snapshot)[:_MOST_LINES]:
        yield f"message: {node.caption}"


def _fitting_lines(step: str, snapshot: Snapshot, shown: str) -> list[str]:
    """A step may be about a text: one to note, or one that is pressed though it is no control."""
    wanted = words_of(step) - words_of(shown)
    lines = dict.fromkeys(snapshot.root.lines if wanted else ())
    fits = {
        line: shared / len(words)
        for line in lines
        if len(line) <= _LONGEST_LINE and (shared := len(wanted & (words := words_of(line))))
    }
    return sorted(fits, key=lambda line: -fits[line])[:_MOST_LINES]
