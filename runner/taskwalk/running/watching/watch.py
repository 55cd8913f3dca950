"""Watches one screen over time: when it has settled, and when a check may pass."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from taskwalk.errors import StepError
from taskwalk.running.failures import StepFailed, Undecided
from taskwalk.running.watching.claims import Claim, Look
from taskwalk.ui.checks import Check, OverRows, claims_absence
from taskwalk.ui.screen import Exchange, Screen, Trouble, not_allowed
from taskwalk.ui.snapshot import PAGE_LOAD, Snapshot
from taskwalk.ui.verdict import Verdict

_POLL = 0.025
_SLOW_POLL = 0.1
_FRESH = 0.04
_MOMENT = 0.001
_LONGEST_LINGERING = 3.5
_AFTER_A_TIMER = 0.1
_MOST_KEPT = 150
_SPINNER = "the work behind a spinner"


@dataclass(frozen=True)
class Clock:
    now: Callable[[], float] = time.monotonic
    sleep: Callable[[float], None] = time.sleep


@dataclass(frozen=True)
class Patience:
    timeout: float
    settle: float
    """Both in seconds."""


class Watch:
    def __init__(self, screen: Screen, clock: Clock) -> None:
        self.screen, self.clock = screen, clock
        self.before: Snapshot | None = None
        """The screen just before the last action."""
        self.latest: Snapshot | None = None
        self.typed: frozenset[str] = frozenset()
        self.secret_fields: set[str] = set()
        """The refs of the fields whose values changed while a secret was typed."""
        self.reported: tuple[str, ...] = ()
        self._endless: set[str] = set()
        """Work of the last action's that has been waited for in vain."""
        self._looked_at = self._acted_at = 0.0
        self._read_by = -math.inf
        self._idle_since: float | None = None
        self._unjudged: deque[Look] = deque(maxlen=_MOST_KEPT)
        """Since the last action, wait or step with a check. A toast may be in these alone."""
        self._judged_at = math.inf
        """Where the last checks went on to wait for a save: when they had come true."""
        self._troubles: list[Trouble] = []
        self._refusals = 0
        self._confirmed: list[Check] = []

    def look(self) -> Snapshot:
        self._looked_at = self.clock.now()
        exchange, refusals = self.screen.exchange(), self._count_refusals()
        snapshot = replace(self.screen.snapshot(), typed=self.typed, reported=self.reported)
        if self._has_new_spinner(snapshot):
            snapshot = replace(snapshot, pending=(*snapshot.pending, _SPINNER))
        allows = self.screen.limits.allows
        if allows and not allows(snapshot.address):
            raise StepError(not_allowed(snapshot.address))
        if snapshot.pending:
            self._idle_since = None
        elif self._idle_since is None:
            self._idle_since = self._looked_at
        idle = -1 if self._idle_since is None else self._looked_at - self._idle_since
        exchange = max(exchange, self.screen.exchange())
        self._unjudged.append(Look(snapshot, self._looked_at, idle, exchange, refusals))
        self.latest, self._read_by = snapshot, self.clock.now()
        return snapshot

    def _now(self) -> Snapshot:
        """A look that has only just ended serves again."""
        if self.latest is None or self.clock.now() - self._read_by > _FRESH:
            return self.look()
        self.latest = replace(self.latest, typed=self.typed, reported=self.reported)
        return self.latest

    def _count_refusals(self) -> int:
        new = self.screen.troubles()
        self._troubles += new
        self._refusals += sum(one.kind == "request" for one in new)
        return self._refusals

    def take_troubles(self) -> list[Trouble]:
        self._count_refusals()
        taken, self._troubles = self._troubles, []
        return taken

    def _has_new_spinner(self, snapshot: Snapshot) -> bool:
        if self.before is None or not (spinners := _spinners(snapshot)):
            return False
        return bool(spinners - _spinners(self.before))

    def look_again(self, by: float = math.inf) -> Snapshot:
        """`by` is when a quiet window ends."""
        if self.latest:
            now = self.clock.now()
            # A large page is slow to read, and needs some of the processor for itself.
            self.clock.sleep((now - self._looked_at) / 4)
            if set(self.latest.pending) - {_SPINNER}:
                self.screen.await_work(_SLOW_POLL)
            else:
                pause = min(max(_POLL, (now - self._acted_at) / 15), _SLOW_POLL)
                left = by - self.clock.now()
                self.clock.sleep(min(pause, max(left, 0) + _MOMENT) if by > now else pause)
        return self.look()

    def acted(self, before: Snapshot) -> None:
        self.before, self._idle_since = before, None
        self._acted_at, self._read_by = self.clock.now(), -math.inf
        # A page that never finishes loading is waited for once, and a slow request every time.
        self._endless &= {PAGE_LOAD} if before.half_loaded else set()
        self._unjudged.clear()
        self._confirmed.clear()

    def wait(self, seconds: float) -> None:
        self.clock.sleep(seconds)
        self.forget()

    def forget(self) -> None:
        """What has come and gone until now is no evidence for any later check."""
        self._unjudged.clear()

    def forget_judged(self) -> None:
        """Spares what showed while a save was waited for: the next step may be about that."""
        while self._unjudged and self._unjudged[0].at < self._judged_at:
            self._unjudged.popleft()
        self._judged_at = math.inf

    def recent(self) -> tuple[Snapshot, ...]:
        return tuple(one.snapshot for one in self._since_action() if not one.snapshot.half_loaded)

    def _since_action(self) -> Iterator[Look]:
        """A look that read a field back came before its text was known to have been typed."""
        for one in self._unjudged:
            is_behind = one.snapshot.typed != self.typed
            yield (
                replace(one, snapshot=replace(one.snapshot, typed=self.typed)) if is_behind else one
            )

    def is_fetching(self, snapshot: Snapshot) -> bool:
        """Whether the last action led to a page that has loaded, and is sending nothing."""
        is_new = self.before is not None and not snapshot.is_same_page(self.before)
        is_saving = self.screen.exchange() is Exchange.SAVING
        return is_new and not (snapshot.half_loaded or is_saving)

    def is_quiet(self, patience: Patience) -> bool:
        return self._looked_at >= self._quiet_at(patience.settle)

    def is_at_rest(self, patience: Patience) -> bool:
        """Quiet, and no timer of the last action's is about to draw something."""
        is_overdue = self._looked_at - self._acted_at > patience.timeout / 2
        return self.is_quiet(patience) and (
            is_overdue or not self._lingers(self._acted_at, patience)
        )

    def _quiet_at(self, window: float, since: float = 0) -> float:
        return math.inf if self._idle_since is None else max(self._idle_since, since) + window

    def _lingers(self, since: float, patience: Patience) -> bool:
        """Whether the last look came too early to show what the action's timers and streams did."""
        if not patience.settle or self._looked_at - since > _LONGEST_LINGERING:
            return False
        return self.screen.still_for() < self.clock.now() - self._looked_at + _AFTER_A_TIMER

    def settle(
        self, patience: Patience, enough: Callable[[Snapshot], bool] = lambda _: False
    ) -> Snapshot:
        """Waits for what the last action started, so that the next doesn't cut it short."""
        deadline = self.clock.now() + patience.timeout
        snapshot = self._now()
        while (snapshot.loading or set(snapshot.pending) - self._endless) and not enough(snapshot):
            if self.clock.now() >= deadline:
                self._endless.update(() if snapshot.loading else snapshot.pending)
                break
            snapshot = self.look_again()
        return snapshot

    def expect(
        self,
        checks: Sequence[Check],
        patience: Patience,
        *,
        waiting: bool = False,
        unblock: Callable[[Snapshot], bool] = lambda _: False,
    ) -> list[Verdict]:
        """Verdicts that all hold. `waiting` lets a thing be there for a while before it goes."""
        self._confirmed += checks
        claims = [Claim(check, self.before, waiting or self._was_seen(check)) for check in checks]
        for earlier in self._since_action():
            for claim in claims:
                claim.recall(earlier, quiet=earlier.idle >= patience.settle)
        began, self._judged_at = self.clock.now(), math.inf
        deadline = began + patience.timeout
        snapshot = self.look()
        while True:
            quiet, lingers, due = self.is_quiet(patience), False, math.inf
            for claim in claims:
                claim.consider(look := self._unjudged[-1], quiet)
                if claim.broken:
                    raise _refusal(claim, snapshot, patience)
                if claim.done or not claim.verdict.holds:
                    continue
                ends = self._quiet_at(claim.quiet_needed(look, patience.settle), claim.true_since)
                due = min(due, ends)
                if self._looked_at >= ends:
                    waits = not claim.has_come_true and self._lingers(began, patience)
                    claim.done, lingers = not waits, lingers or waits
                    if waits:
                        claim.await_timers(snapshot)
            open_claims = [claim for claim in claims if not claim.done]
            if open_claims and all(claim.hope for claim in open_claims):
                self._judged_at = min(self._judged_at, self._looked_at)
            if not open_claims:
                absence = any(map(claims_absence, checks))
                if absence and (error := out_of_reach(snapshot, patience)):
                    raise error
                return [claim.verdict for claim in claims]
            untrue = [claim for claim in open_claims if not claim.verdict.holds]
            false = min(untrue, key=lambda claim: claim.verdict.holds is None, default=None)
            # A quiet window that began in time may run to its end.
            grace = 0 if false or snapshot.pending else patience.settle
            if self._looked_at >= deadline + grace and not lingers:
                if all(claim.has_come_true for claim in open_claims):
                    return [claim.verdict for claim in claims]
                raise _refusal(false or open_claims[0], snapshot, patience)
            if false and quiet and not claims_absence(false.check):
                unblock(snapshot)
            snapshot = self.look_again(due)

    def _was_seen(self, check: Check) -> bool:
        """Whether the task has expected, since the action, the thing that is now to be absent."""
        if isinstance(check, OverRows):
            return False
        return replace(check, negated=False) in self._confirmed


def _spinners(snapshot: Snapshot) -> set[str]:
    # One at the far end of a list waits to be scrolled to.
    busy = (node for node in snapshot.nodes if "busy" in node.states)
    return {node.ref for node in busy if "offscreen" not in node.states}


def _refusal(claim: Claim, snapshot: Snapshot, patience: Patience) -> Exception:
    verdict = claim.verdict
    if error := out_of_reach(snapshot, patience):
        return error
    if not claim.broken and snapshot.pending and (verdict.holds or claims_absence(claim.check)):
        why = (
            f"after {patience.timeout:g} seconds the app was still waiting for "
            f"{snapshot.pending[0]}, so the result was not final. If it is this slow, "
            'raise "timeout"'
        )
        return Undecided(replace(verdict, why=why))
    if verdict.holds:
        return Undecided(
            replace(verdict, why="the screen kept changing, so the result was not final")
        )
    return Undecided(verdict) if verdict.holds is None else StepFailed(verdict, claim.check)


def out_of_reach(snapshot: Snapshot, patience: Patience) -> StepError | None:
    """Why nothing can be said of the app, where that is so."""
    if snapshot.unreachable:
        return StepError(
            f"The app could not be reached: nothing answered at {snapshot.unreachable}."
        )
    if snapshot.loading:
        return StepError(
            f"The page had not loaded after {patience.timeout:g} seconds. If the app is this slow, "
            'raise "timeout".'
        )
    if snapshot.address == "about:blank" and not snapshot.root.caption:
        return StepError(
            'No page is open. Set "url" in a rules file, or start with: Open https://…'
        )
    return None
