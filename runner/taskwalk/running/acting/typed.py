"""Reads a field back after typing. Text that did not arrive is never taken as typed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from taskwalk.errors import StepError
from taskwalk.language.understand import lines_of
from taskwalk.plan.model import Task
from taskwalk.running.failures import StepFailed, Undecided
from taskwalk.running.sentences import script_of
from taskwalk.running.watching.watch import Patience, Watch
from taskwalk.secrets import Secrets
from taskwalk.ui import actions as a
from taskwalk.ui import dates
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.snapshot import TYPABLE, WHOLE_VALUES, Node, Snapshot
from taskwalk.ui.text import contains, sides
from taskwalk.ui.verdict import Verdict


@dataclass(frozen=True)
class Typed:
    watch: Watch
    patience: Patience
    secrets: Secrets
    task: Task

    def read(
        self, action: a.Type, nodes: Sequence[Node], before: Snapshot, now: Snapshot | None = None
    ) -> list[str]:
        """Notes for the report. A field may rightly cut text short or reformat it."""
        watch, text = self.watch, action.text
        if text:
            watch.typed |= {text, *(node.ref for node in nodes if node.ref)}
        if before.dialog:
            return []
        now, deadline = now or watch.look(), watch.clock.now() + self.patience.timeout
        while True:
            try:
                return self._notes(action, nodes, before, now)
            except StepFailed:
                # An editor may draw its text a moment later.
                if watch.is_quiet(self.patience) or watch.clock.now() >= deadline:
                    raise
            now = watch.look_again()

    def _notes(
        self, action: a.Type, nodes: Sequence[Node], before: Snapshot, now: Snapshot
    ) -> list[str]:
        text = action.text
        field = now.by_ref(nodes[0].ref) if nodes else None
        old = {node.ref: node.value for node in _fields(before)}
        changed = [node for node in _fields(now) if node.value and node.value != old.get(node.ref)]
        is_secret = self.secrets.shows(text)
        if is_secret:
            self.watch.secret_fields |= {
                n.ref for n in changed if n.ref in old or now.address == before.address
            }
            # A field may cut a secret short or put spaces into it, and then show that.
            shows = field.value if field and not _is_veiled(field, now) else None
            self.secrets.add([shows] if shows and len(shows) >= 4 else [])
        elif field and action.target:
            self.watch.secret_fields.discard(field.ref)

        if not action.target and not (nodes and _is_editable(nodes[0])):
            return [] if changed else ["No field had the focus, so the keys went to the page."]
        # A page that draws a field anew on each key takes the focus from it.
        field = field or _redrawn(nodes[0], before, now)
        if field is None or field.value is None:
            return []
        if _is_veiled(field, now):
            return self._veiled_notes(action, field, now)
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
        if now.is_native and sorted(typed) == sorted(held):
            why = f"the keys reached {seen} in another order, and it holds {holds}"
            raise Undecided(Verdict(None, why=why, nodes=(field,)))
        # A value that is set needs no focus.
        kept_focus = kept_focus or (now.is_native and (now.focused is None or not held))
        if not kept_focus and len(_bare(held + spread)) < len(_bare(typed)):
            why = f"{seen} lost the focus while the text was typed, and holds {holds}"
            raise Undecided(Verdict(None, why=why, nodes=(field,)))
        note = f"After the typing, {seen} holds {holds}."
        is_lost = _is_lost(typed, held, nodes[0]) and not _shows_anew(typed, before, now)
        if is_lost and not _is_checked(action, self.task):
            why = f"{seen} did not take what was typed, and holds {holds}"
            raise StepFailed(Verdict(False, note, why, (field,)))
        return [note]

    def _veiled_notes(self, action: a.Type, field: Node, now: Snapshot) -> list[str]:
        """Only its dots can be counted. Some systems tell not even those."""
        dots, seen = len(field.value or ""), describe(field, now)
        if dots == len(action.text) or not action.target:
            return []
        if not dots:
            return [f"It could not be read back whether {seen} took the text."]
        return [f"After the typing, {seen} holds another number of characters than was typed."]


def _is_checked(action: a.Type, task: Task) -> bool:
    """Whether the task has a check of its own on the field, which may expect a refusal."""
    words = action.target.words if action.target else ""
    first = next((n for n, step in enumerate(task.steps) if action.text in step.action), 0)
    with suppress(StepError):
        scripts = (script_of(step, task) for step in task.steps[first:])
        claims = (line for script in scripts for line in lines_of(script) if line.is_claim)
        return any(contains(line.text, words) for line in claims)
    return False


def _is_veiled(field: Node, snapshot: Snapshot) -> bool:
    return snapshot.is_native and "masked" in field.states


def number_in(text: str) -> Decimal | None:
    found = re.findall(r"-?\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", text))
    return Decimal(found[0]) if len(found) == 1 else None


def _is_lost(typed: str, held: str, before: Node) -> bool:
    """As against a limit, a filter or a format, each of which keeps what it can."""
    old = _bare(before.value or "")
    if before.input_type == "range":
        return number_in(typed) != number_in(held)
    if before.input_type in WHOLE_VALUES:
        return typed.casefold() != held.casefold()
    if meant := dates.dates_in(typed):
        return not meant & dates.dates_in(held) and _bare(typed) not in _bare(held)
    if typed and not _bare(typed):
        return False
    if not (typed := _bare(typed)):
        # A cleared field may fall back to its mask, or to nought.
        return bool(old.strip("0")) and _bare(held) == old
    is_numeric = before.role == "spinbutton" or before.input_type in ("number", "tel")
    if is_numeric and not re.search(r"\d", typed):
        return False
    if old and _bare(held) == old + typed and re.search(r"[^\W\d]", old):
        return True
    # It may have held the value already, in its own format.
    was_so = typed.startswith(old) or old.endswith(typed) or old.rstrip("0") == typed.rstrip("0")
    return not _bare(held) or (_bare(held) == old and not was_so)


def _shows_anew(typed: str, before: Snapshot, now: Snapshot) -> bool:
    """A comma turns text into a tag, and a code editor draws what its hidden field is given."""
    piece = re.split("[,;]", typed)[0].strip()

    def count(snapshot: Snapshot) -> int:
        return len(sides(snapshot.root.caption, piece))

    return bool(piece) and count(now) > count(before)


def _redrawn(field: Node, before: Snapshot, now: Snapshot) -> Node | None:
    def facts(node: Node) -> object:
        return node.role, node.name, node.placeholder, node.box

    twins = [node for node in _fields(now) if facts(node) == facts(field)]
    return (
        twins[0] if len(twins) == 1 and now.address == before.address and twins[0].value else None
    )


def _is_editable(node: Node) -> bool:
    return node.role in TYPABLE and "native" not in node.states


def _fields(snapshot: Snapshot) -> list[Node]:
    return list(filter(_is_editable, snapshot.nodes))


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()
