"""Reads a control back after an action, to see that it took what it was given."""

import re
from collections.abc import Callable, Sequence

from taskwalk.running.aim import unusable
from taskwalk.running.failures import StepFailed, Undecided
from taskwalk.running.watch import Patience, Watch
from taskwalk.secrets import Secrets
from taskwalk.ui import actions as a
from taskwalk.ui import layout
from taskwalk.ui.find import describe, find
from taskwalk.ui.snapshot import TYPABLE, Node, Snapshot
from taskwalk.ui.states import is_on, state_word
from taskwalk.ui.verdict import Verdict


def await_toggled(action: a.Toggle, node: Node, watch: Watch, patience: Patience) -> None:
    _await_state(
        node,
        lambda now: find(action.target, now, "toggle").nodes,
        lambda one: is_on(one) == action.on,
        f"was clicked, but is still {state_word('checked', not action.on)}",
        watch,
        patience,
    )


def await_selected(option: Node, before: Snapshot, watch: Watch, patience: Patience) -> None:
    def redrawn(now: Snapshot) -> list[Node]:
        options = (node for node in now.nodes if node.input_type == "option")
        return [n for n in options if n.name == option.name and now.address == before.address]

    problem = "was chosen, but did not stay selected"
    _await_state(option, redrawn, lambda one: "selected" in one.states, problem, watch, patience)


def _await_state(
    node: Node,
    redrawn: Callable[[Snapshot], Sequence[Node]],
    is_so: Callable[[Node], bool],
    problem: str,
    watch: Watch,
    patience: Patience,
) -> None:
    deadline = watch.clock.now() + patience.timeout
    snapshot = watch.look()
    while True:
        same = snapshot.by_ref(node.ref)
        now = (same,) if same else redrawn(snapshot)
        # The action may remove the control, or ask first.
        asks = snapshot.modal and any(layout.is_behind_modal(one, snapshot) for one in now)
        if not now or asks or any(map(is_so, now)):
            return
        if watch.clock.now() >= deadline:
            raise StepFailed(unusable(now[0], problem, snapshot))
        snapshot = watch.look_again()


def read_typed(
    action: a.Type, nodes: Sequence[Node], before: Snapshot, watch: Watch, secrets: Secrets
) -> list[str]:
    """Notes for the report. A field may rightly refuse or reformat text, so that is no failure."""
    text = action.text
    if text:
        watch.typed |= {text, *(node.ref for node in nodes if node.ref)}
    if before.dialog:
        return []
    now = watch.look()
    field = now.by_ref(nodes[0].ref) if nodes else None
    old = {node.ref: node.value for node in _fields(before)}
    changed = [node for node in _fields(now) if node.value and node.value != old.get(node.ref)]
    is_secret = secrets.shows(text)
    if is_secret:
        watch.secret_fields |= {
            n.ref for n in changed if n.ref in old or now.address == before.address
        }
        # A field may cut a secret short or put spaces into it, and then show that.
        secrets.add([field.value] if field and field.value and len(field.value) >= 4 else [])
    elif field and action.target:
        watch.secret_fields.discard(field.ref)

    if not action.target and not (nodes and _is_editable(nodes[0])):
        return [] if changed else ["No field had the focus, so the keys went to the page."]
    if field is None or field.value is None:
        return []
    typed, held = " ".join(text.split()), " ".join(field.value.split())
    if typed == held or (not action.target and typed in held):
        return []
    # The boxes of a code pass the focus on, each to the next.
    onward = [node for node in _fields(now) if now.order[node] > now.order[field]]
    spread = "".join(node.value or "" for node in onward if node in changed)
    if spread and _bare(held + spread) == _bare(typed):
        return []
    holds = "something else" if is_secret or "masked" in field.states else f'"{held}"'
    seen = describe(field, now)
    kept_focus = now.focused in (*field.walk(), *onward) or "disabled" in field.states
    if not kept_focus and len(_bare(held + spread)) < len(_bare(typed)):
        why = f"{seen} lost the focus while the text was typed, and holds {holds}"
        raise Undecided(Verdict(None, why=why, nodes=(field,)))
    return [f"After the typing, {seen} holds {holds}."]


def _is_editable(node: Node) -> bool:
    return node.role in TYPABLE and "native" not in node.states


def _fields(snapshot: Snapshot) -> list[Node]:
    return list(filter(_is_editable, snapshot.nodes))


def _bare(text: str) -> str:
    return re.sub(r"[\s-]", "", text).casefold()
