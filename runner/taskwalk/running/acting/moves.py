"""Makes the moves of one action: waits until each can be aimed, and delivers it once."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from taskwalk.running.acting.aim import Aim, CannotAim, unusable
from taskwalk.running.acting.seeking import Search
from taskwalk.running.acting.wake import Filled
from taskwalk.running.failures import Undecided, Unusable, refuse_crashed
from taskwalk.running.watching.watch import Patience, Watch, out_of_reach
from taskwalk.ui import actions as a
from taskwalk.ui.finding.describe import describe
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.screen import NotReady, Unsteady
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.verdict import Verdict

_TIMEOUTS_TO_SEEK = 6

Deliver = Callable[[a.ScreenAction, tuple[Node, ...], Snapshot], None]
Aimer = Callable[[Snapshot, bool], Aim | None]
"""Is told whether the screen has gone quiet. It gives None to look again."""


@dataclass
class Mover:
    watch: Watch
    patience: Patience
    notes: list[str]
    deliver: Deliver
    announce: Callable[[Aim, Snapshot, bool], None]
    """Hears of a move before it is made, and whether it is the first. It raises to refuse it."""
    unblock: Callable[[Snapshot, bool], bool]
    """Clears what is in the way, if it may. Is told whether a control was found covered."""
    snapshot: Snapshot
    """The screen on which the last move was aimed."""
    filled: Filled | None
    """By the action before this one."""
    _is_stale: bool = field(default=False, init=False)
    _has_moved: bool = field(default=False, init=False)

    def make(self, aimer: Aimer) -> Aim:
        watch, timeout = self.watch, self.patience.timeout
        started = watch.clock.now()
        deadline, search = started + timeout, Search()
        # Later moves are made in a popup that this action has opened.
        is_first = not self._is_stale
        if self._is_stale:
            self.snapshot = watch.look()
        self._is_stale = True
        while True:
            refuse_crashed(self.snapshot)
            snapshot, late = self.snapshot, watch.clock.now() >= deadline
            sure = late or watch.is_at_rest(self.patience)
            try:
                if aimed := self._try(aimer, search, sure):
                    return aimed
            except CannotAim as problem:
                in_the_way = not problem.ambiguous and (sure or problem.verdict.nodes)
                if in_the_way and self.unblock(snapshot, sure and is_first and problem.covered):
                    deadline = watch.clock.now() + timeout
                elif (late and not self._may_scroll_on(started)) or (problem.ambiguous and sure):
                    raise self._give_up(search.explain(problem, snapshot)) from None
                elif move := search.next_move(problem, snapshot, sure):
                    self._seek(move)
                    if search.finds_more and (problem.is_listed or snapshot.is_native):
                        latest = started + _TIMEOUTS_TO_SEEK * timeout
                        deadline = min(watch.clock.now() + timeout, latest)
                    self.snapshot = watch.look()
                    continue
                elif late:
                    raise self._give_up(search.explain(problem, snapshot)) from None
            self.snapshot = watch.look_again()

    def _may_scroll_on(self, started: float) -> bool:
        """Where a look takes seconds, the time may be up before the first scroll."""
        is_in_time = self.watch.clock.now() < started + _TIMEOUTS_TO_SEEK * self.patience.timeout
        return self.snapshot.is_native and is_in_time

    def _try(self, aimer: Aimer, search: Search, sure: bool) -> Aim | None:
        snapshot = self.snapshot
        if (aimed := aimer(snapshot, sure)) is None:
            return None
        search.approve(aimed, snapshot)
        # The control with the whole name may be about to appear.
        if aimed.fit is Fit.PARTIAL and not sure:
            return None
        if aimed.action:
            self.announce(aimed, snapshot, not self._has_moved)
            try:
                self.deliver(aimed.action, aimed.delivered, snapshot)
            except NotReady as problem:
                verdict = Verdict(
                    False, why=f"the {'screen' if snapshot.is_native else 'page'} {problem}"
                )
                if aimed.nodes:
                    verdict = unusable(aimed.nodes[0], str(problem), snapshot)
                raise CannotAim(verdict, covered=not isinstance(problem, Unsteady)) from None
            self._has_moved = True
        if aimed.fit is Fit.PARTIAL and aimed.nodes[0].role != "window":
            seen = describe(aimed.nodes[0], snapshot)
            self.notes.append(f"No name fitted exactly, so this was done on {seen}.")
        return aimed

    def _seek(self, move: Aim) -> None:
        assert move.action
        try:
            self.deliver(move.action, move.nodes, self.snapshot)
        except NotReady:  # The next look shows what has become of it.
            return

    def _give_up(self, verdict: Verdict) -> Exception:
        if error := out_of_reach(self.snapshot, self.patience):
            return error
        if (astray := self.snapshot.astray) and astray not in verdict.why:
            verdict = replace(verdict, why=f"{verdict.why}. Note that {astray}")
        return Undecided(verdict) if verdict.holds is None else Unusable(verdict)
