"""Says what the screen has in place of the thing that was asked for."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain

from rapidfuzz import fuzz, process

from taskwalk.ui.finding import layout
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.finding.nearest import nearest
from taskwalk.ui.snapshot import CONTROLS, FIELDS, PRESSABLE, Node, Snapshot
from taskwalk.ui.target import CONTAINER_KINDS, Target
from taskwalk.ui.text import contains, plain

_MOST_NAMED = 3
_MOST_COMPARED = 500


def instead_of(target: Target, snapshot: Snapshot) -> str:
    """A sentence to follow one that says that the target is not there, or nothing."""
    ways = (_elsewhere, _of_another_kind, _nearest_name, _others_of_its_kind)
    return next((f". {said}" for way in ways if (said := way(target, snapshot))), "")


def _there_is(nodes: Iterable[Node], snapshot: Snapshot) -> str:
    nodes = list(nodes)
    names = list(dict.fromkeys(_with_state(node, snapshot) for node in nodes[:_MOST_NAMED]))
    more = f", and {len(nodes) - len(names)} more" if len(nodes) > len(names) else ""
    return f"There is {' and '.join(names)}{more}" if names else ""


def _with_state(node: Node, snapshot: Snapshot) -> str:
    node = next((one for one in snapshot.around(node)[:3] if one.role in PRESSABLE), node)
    if layout.is_covered(node, snapshot):
        return f"{describe(node, snapshot)} (behind a dialog)"
    return describe(node, snapshot) + (" (disabled)" if "disabled" in node.states else "")


def _elsewhere(target: Target, snapshot: Snapshot) -> str:
    if target.ordinal and (nodes := find(replace(target, ordinal=None), snapshot, "see").nodes):
        return f"Only {len(nodes)} {'fits' if len(nodes) == 1 else 'fit'}"
    if not (target.within or target.beside):
        return ""
    anywhere = replace(target, within=None, beside=None, ordinal=None)
    return _there_is(find(anywhere, snapshot, "see").nodes, snapshot)


def _of_another_kind(target: Target, snapshot: Snapshot) -> str:
    found = find(Target(target.words), snapshot, "see") if target.words else None
    return _there_is(found.nodes, snapshot) if found else ""


def _nearest_name(target: Target, snapshot: Snapshot) -> str:
    if not target.words:
        return ""
    if target.kind not in (*CONTAINER_KINDS, "text", "heading"):
        controls = [node for node in snapshot.nodes if node.role in CONTROLS][:_MOST_COMPARED]
        named = {name_of(node, snapshot): node for node in reversed(controls)}
        if close := nearest(target.words, list(named)):
            return f'The nearest name is "{close}": {_with_state(named[close], snapshot)}'
    close = nearest(target.words, list(snapshot.root.lines))
    return f'The nearest text is "{close}"' if close else ""


def _others_of_its_kind(target: Target, snapshot: Snapshot) -> str:
    if not target.kind or target.kind == "text":
        return ""
    others = replace(target, words="", test_id="", ordinal=None)
    return _there_is(find(others, snapshot, "see").nodes, snapshot)


# Where a text is there for a program, and doesn't count for a person.
_UNSHOWN: dict[str, Callable[[Node], str]] = {
    "It was only typed into": lambda n: (n.value or "") * ("masked" not in n.states),
    "It is only the unseen name of": lambda n: n.name * (n.role not in FIELDS),
}


def instead_of_text(text: str, lines: list[str], snapshot: Snapshot) -> tuple[str, str]:
    """The text that comes nearest to one that is not shown, and a sentence that says so."""
    for says, words_of in _UNSHOWN.items():
        for node in snapshot.nodes:
            if (node.name or node.value) and fit(text, [words_of(node)]) < Fit.NONE:
                parent = snapshot.parent(node)
                if parent and "native" in parent.states:
                    return "", f". It is only an option of {describe(parent, snapshot)}"
                if not contains(node.caption, text):
                    return "", f". {says} {describe(node, snapshot)}"
    longer = [line for line in lines if len(line) > len(text) > 8]
    part = process.extractOne(
        text, longer, scorer=fuzz.partial_ratio, processor=plain, score_cutoff=80
    )
    close = nearest(text, lines)
    if part and part[1] > fuzz.ratio(text, close, processor=plain):
        close = part[0]
    near = f'. The nearest text is "{close}"' if close else ""
    said = _message(snapshot)
    if not said or (close and close in said):
        return close, near
    return close or said, f'{near}. A message says "{said}"'


def _message(snapshot: Snapshot) -> str:
    """What the app has to say may be why the expected text is not there."""
    alerts = (node for node in snapshot.nodes if node.role == "alert")
    styled = (n for n in snapshot.nodes if "message" in n.states and len(n.lines) <= _MOST_NAMED)
    return next((node.caption for node in chain(alerts, styled) if node.caption), "")
