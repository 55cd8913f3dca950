"""Clears what is in the way: a control that `dismiss` names, or a popup that was left open."""

from collections.abc import Sequence
from dataclasses import dataclass

from taskwalk.running.acting.moves import Deliver
from taskwalk.running.acting.popups import has_popup
from taskwalk.running.acting.wake import Filled
from taskwalk.running.watching.watch import Patience, Watch
from taskwalk.ui import actions as a
from taskwalk.ui.finding import layout
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.screen import NotReady
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target

_MOST_DISMISSALS = 3


@dataclass
class Obstacles:
    """Each method says whether it did something, so that the screen must be read again."""

    watch: Watch
    patience: Patience
    notes: list[str]
    deliver: Deliver
    names: Sequence[str]
    """The `dismiss` setting."""
    dismissed: list[str]
    """In the whole step."""
    filled: Filled | None
    _has_escaped: bool = False

    def clear(self, snapshot: Snapshot, is_covered: bool) -> bool:
        return self.dismiss(snapshot) or (is_covered and self._close_popup(snapshot))

    def clear_for_keys(self, snapshot: Snapshot) -> bool:
        """Keys go wherever the focus is, so they would not notice a popup that has taken it."""
        if snapshot.modal is None:
            return False
        inside = set(snapshot.modal.walk()).__contains__
        found = (find(Target(name), snapshot, "press", inside).nodes for name in self.names)
        return any(found) and self.dismiss(snapshot)

    def dismiss(self, snapshot: Snapshot) -> bool:
        for name in self.names if len(self.dismissed) < _MOST_DISMISSALS else ():
            found = find(Target(name), snapshot, "press")
            if len(found.nodes) != 1 or found.fit > Fit.DECORATED:
                continue
            if layout.is_behind_modal(found.nodes[0], snapshot):
                continue
            try:
                self.deliver(a.Click(Target(name)), found.nodes, snapshot)
            except NotReady:
                continue
            self.dismissed.append(name)
            self.notes.append(f'"{name}" was in the way, and was pressed.')
            self._await_gone(found.nodes[0])
            return True
        return False

    def _await_gone(self, node: Node) -> None:
        # While a banner fades out, it must not be pressed a second time.
        deadline = self.watch.clock.now() + min(1, self.patience.timeout)
        while self.watch.look_again().by_ref(node.ref) and self.watch.clock.now() < deadline:
            continue

    def _close_popup(self, snapshot: Snapshot) -> bool:
        """A multiple choice stays open, and suggestions or a calendar hang from a field."""
        fields = [n for n in snapshot.nodes if n.role == "combobox" and "expanded" in n.states]
        if not fields and self.filled and has_popup(*self.filled, snapshot):
            fields = [self.filled.field]
        if not fields or self._has_escaped or snapshot.dialog:
            return False
        self._has_escaped = True
        try:
            self.deliver(a.Press("Escape"), (), snapshot)
        except NotReady:
            return False
        name = name_of(fields[0], snapshot)
        self.notes.append(f'What "{name}" had opened was in the way, and Escape was pressed.')
        return True
