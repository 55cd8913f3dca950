"""Writes out some of a screen's controls, each with what tells it from its namesakes."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from taskwalk.agent.filters.controls import Control, text_of
from taskwalk.agent.filters.words import words_of
from taskwalk.agent.view import Numbers, Outline, as_data, is_control
from taskwalk.ui.finding import layout
from taskwalk.ui.snapshot import Snapshot

_LONGEST_CONTEXT = 80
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
        node = one.node
        if is_control(node) or node.role == "listbox":
            said = outline.control(node)
        else:
            kind = "row" if node.role == "row" else "clickable"
            said = f"[{numbers.of(node, snapshot)}] {kind}: {short(text_of(node))}"
        said += " (behind a dialog)" * layout.is_behind_modal(node, snapshot)
        # The first that is listed need not be the first on the screen.
        return said + f" ({one.place} of {one.namesakes})" * (one.namesakes > 1)

    lines = [short(line, _LONGEST_LINE) for line in _notices(snapshot)]
    in_order = sorted(chosen, key=lambda one: snapshot.order[one.node])
    for context, fellows in groupby(in_order, key=_context):
        said = map(listed, fellows)
        lines += [f"{short(context).rstrip(':')}: {' '.join(said)}"] if context else said
    shown = "\n".join(f"{one.name} {one.context} {one.details}" for one in chosen)
    texts = _fitting_lines(step, snapshot, shown)
    return "\n".join([*lines, *(f"text: {short(one, _LONGEST_LINE)}" for one in texts)])


def _context(control: Control) -> str:
    return control.context or (control.title if control.namesakes > 1 else "")


def _notices(snapshot: Snapshot) -> Iterator[str]:
    if snapshot.modal:
        yield f"dialog: {snapshot.modal.caption}"
    messages = (
        node
        for node in snapshot.nodes
        if (node.role in ("alert", "status") or "message" in node.states) and node.caption
    )
    for node in layout.innermost(messages, snapshot)[:_MOST_LINES]:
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
