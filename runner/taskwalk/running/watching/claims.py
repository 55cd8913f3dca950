"""Follows one check through the looks at a screen that come after an action."""

import re
from dataclasses import dataclass, replace

from taskwalk.ui.checks import (
    Address,
    Check,
    OnPage,
    OverRows,
    Shown,
    State,
    Title,
    Value,
    claims_absence,
)
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.screen import Exchange
from taskwalk.ui.snapshot import PRESSABLE, TYPABLE, Snapshot
from taskwalk.ui.target import ROW_KINDS
from taskwalk.ui.verdict import Verdict

_FIRST_PAINT = 0.8
_SECOND_LOOK = 0.05
_UNDER_WAY = re.compile(r"…|\.\.\.|%|^\W*\w{3,}ing\b|\b(?:wait|progress|queued)\b", re.IGNORECASE)
_TAKEN_BACK = "It was so until the server had answered, and was then taken back"


@dataclass(frozen=True)
class Look:
    snapshot: Snapshot
    at: float
    idle: float
    """The seconds for which the screen had been idle, or -1."""
    exchange: Exchange
    refusals: int
    """How many requests had failed on this screen before it."""


@dataclass(frozen=True)
class _Hope:
    """What an app showed, from its own guess or its cache, before its server had the last word."""

    verdict: Verdict
    look: Look
    is_data: bool


class Claim:
    def __init__(self, check: Check, before: Snapshot | None, may_flicker: bool) -> None:
        self.check = check
        self.verdict = Verdict(None)
        self.done = False
        self.broken = False
        self.true_since = 0.0
        self.hope: _Hope | None = None
        self._before = before
        self._absence = claims_absence(check)
        self._was_true = before is None or judge(check, before).holds is True
        is_amount = isinstance(check, OverRows) or (isinstance(check, Value) and not check.negated)
        self._must_stay_true = self._absence and self._was_true and not (may_flicker or is_amount)
        self._false_since_busy = False
        self._message: tuple[Verdict, set[str]] | None = None
        """A text that has held through a quiet window, and all that the screen said with it."""
        # An app may go to a page, be refused by its server, and go back.
        self._is_place = isinstance(check, Address | Title | OnPage) and not self._absence

    @property
    def has_come_true(self) -> bool:
        """The action made it true, and it still is. Only a wait for second thoughts is left."""
        arrived = self._is_place and not self._was_true
        return (arrived or self.hope is not None) and bool(self.verdict.holds)

    def quiet_needed(self, look: Look, settle: float) -> float:
        # After good answers, one more look shows whether the app asks its server again.
        if self.hope is not None and look.refusals == self.hope.look.refusals:
            return min(settle, _SECOND_LOOK)
        # What went with no word to a server can come back only by a timer, and those are awaited.
        went = self._absence and not self._was_true and not look.exchange
        if went and self._before and look.snapshot.is_same_page(self._before):
            return settle / 3
        return settle

    def await_timers(self, snapshot: Snapshot) -> None:
        """After a click, a timer may be the one that takes the expected message away again."""
        is_typing = snapshot.focused is not None and snapshot.focused.role in TYPABLE
        if self._absence or is_typing or not isinstance(self.check, Shown):
            return
        if not _is_data(self.check, self.verdict, snapshot):
            self._message = self.verdict, _wording(snapshot)

    def recall(self, look: Look, *, quiet: bool) -> None:
        snapshot = look.snapshot
        if self.done or self.hope or self._is_place or snapshot.loading or snapshot.half_loaded:
            return
        verdict = judge(self.check, snapshot)
        # A second toast looks like the first, and may be gone before a model has named it.
        outlasted = quiet and isinstance(self.check, Shown)
        if not self._absence and verdict.holds and (outlasted or not self._was_true):
            self._come_true(verdict, look)
        elif self._must_stay_true:
            self._note_lapse(verdict, snapshot, quiet=False)

    def consider(self, look: Look, quiet: bool) -> None:
        if self.done or self.broken:
            return
        snapshot = look.snapshot
        self.verdict = Verdict(None) if snapshot.loading else judge(self.check, snapshot)
        if not self.verdict.holds:
            self.true_since = float("inf")
        elif self.true_since > look.at:
            self.true_since = look.at
        if self._message and self.verdict.holds is False:
            # It may go, but not give way to other words.
            if _wording(snapshot) <= self._message[1]:
                self.verdict, self.done = self._message[0], True
            self._message = None
        elif self.hope:
            self._follow(self.hope, look)
        elif self._must_stay_true:
            self._note_lapse(self.verdict, snapshot, quiet)
        elif not self._absence:
            early = snapshot.half_loaded and look.at - self.true_since < _FIRST_PAINT
            if self.verdict.holds and not (self._was_true or self._is_place or early):
                self._come_true(self.verdict, look)
            self._was_true = self._was_true and self.verdict.holds is not False

    def _come_true(self, verdict: Verdict, look: Look) -> None:
        self.verdict, self.done = verdict, True
        if look.exchange and not _tells_of_work(self.check, verdict, look.snapshot):
            is_data = _is_data(self.check, verdict, look.snapshot)
            if is_data or look.exchange is Exchange.SAVING:
                self.hope, self.done = _Hope(verdict, look, is_data), False

    def _follow(self, hope: _Hope, look: Look) -> None:
        """Data must outlast the action's requests. A message may go, unless one has failed."""
        was_refused = look.refusals > hope.look.refusals
        stayed = look.snapshot.address == hope.look.snapshot.address
        if was_refused or (stayed and hope.is_data):
            if self.verdict.holds is False:
                self.verdict = replace(self.verdict, why=f"{self.verdict.why}. {_TAKEN_BACK}")
        elif look.exchange is not Exchange.SAVING:
            self.verdict, self.done = self.verdict if self.verdict.holds else hope.verdict, True

    def _note_lapse(self, verdict: Verdict, snapshot: Snapshot, quiet: bool) -> None:
        """An error that shows for two seconds was shown. Only a spinner may come and go."""
        if verdict.holds is not False:
            self._false_since_busy = False
        elif snapshot.pending:
            self._false_since_busy = True
        elif quiet or not self._false_since_busy:
            self.verdict, self.broken = verdict, True


def _wording(snapshot: Snapshot) -> set[str]:
    """Without figures, since a clock runs on."""
    return {re.sub(r"\d+", "0", node.caption) for node in snapshot.nodes if node.text.strip()}


def _tells_of_work(check: Check, verdict: Verdict, snapshot: Snapshot) -> bool:
    """Such as "Saving…", a disabled Save or a Cancel button, which end with the save."""
    if isinstance(check, State):
        return check.state not in ("checked", "selected")
    words = check.text if isinstance(check, Shown) else getattr(check, "value", "")
    is_control = not words and any(node.role in PRESSABLE for node in verdict.nodes)
    return is_control or (words not in snapshot.typed and bool(_UNDER_WAY.search(words)))


def _is_data(check: Check, verdict: Verdict, snapshot: Snapshot) -> bool:
    around = [one for node in verdict.nodes for one in (node, *snapshot.ancestors(node))]
    if any(one.role in ("alert", "status") or "toast" in one.looks_like for one in around):
        return False
    if isinstance(check, Value | State) or getattr(check, "text", None) in snapshot.typed:
        return True
    return any(one.role in ("row", "listitem") or one.looks_like in ROW_KINDS for one in around)
