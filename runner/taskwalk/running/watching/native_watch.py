"""Watches a desktop or a phone, whose app may crash, and whose lists have to be scrolled."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from taskwalk.running.failures import StepFailed, Undecided, refuse_crashed
from taskwalk.running.watching.paging import NotAllSeen, Pager, paged_lists
from taskwalk.running.watching.watch import Clock, Patience, Watch
from taskwalk.screens.native.screen import NativeScreen
from taskwalk.ui.checks import Check, Present, Running, Shown, State, Value, claims_absence
from taskwalk.ui.judging.judge import judge
from taskwalk.ui.snapshot import Snapshot
from taskwalk.ui.verdict import Verdict


class NativeWatch(Watch):
    screen: NativeScreen

    def __init__(self, screen: NativeScreen, clock: Clock) -> None:
        super().__init__(screen, clock)
        screen.asked_about = ()

    def ask_about(self, app: str) -> None:
        """From now on, each look says whether it is running."""
        if app not in self.screen.asked_about:
            self.screen.asked_about += (app,)
            self.look()

    def unwatched(self, reaction: float) -> float:
        """The seconds for which the last action may yet have effects, if no check followed it."""
        return 0 if self._confirmed else max(0, self._acted_at + reaction - self.clock.now())

    def look_again(self, by: float = math.inf) -> Snapshot:
        refuse_crashed(self.latest)
        refuse_crashed(snapshot := super().look_again(by))
        return snapshot

    def settle(
        self, patience: Patience, enough: Callable[[Snapshot], bool] = lambda _: False
    ) -> Snapshot:
        refuse_crashed(snapshot := super().settle(patience, enough))
        return snapshot

    def expect(
        self,
        checks: Sequence[Check],
        patience: Patience,
        *,
        waiting: bool = False,
        unblock: Callable[[Snapshot], bool] = lambda _: False,
    ) -> list[Verdict]:
        if not checks:
            return []
        # "Is still running" must hold for a while, as anything that was already true must.
        if self.before and (apps := [one.name for one in checks if isinstance(one, Running)]):
            self.before = replace(self.before, running=dict.fromkeys(apps, True))
        checks = list(map(_in_view, checks))
        try:
            verdicts = super().expect(checks, patience, waiting=waiting, unblock=unblock)
        except StepFailed as failure:
            refuse_crashed(self.latest)
            if not (failure.check and (found := self._further_on(failure, patience))):
                raise
            place = checks.index(failure.check)
            rest = checks[:place] + checks[place + 1 :]
            verdicts = self.expect(rest, patience, waiting=waiting, unblock=unblock)
            return [*verdicts[:place], found, *verdicts[place:]]
        refuse_crashed(self.latest)
        self._prove_absent([one for one in checks if _is_paged_absence(one)], patience)
        return verdicts

    def _further_on(self, failure: StepFailed, patience: Patience) -> Verdict | None:
        """A text or a control that never came into view may be further down a list."""
        check = failure.check
        is_text = isinstance(check, Shown) and not check.negated
        is_missing = isinstance(check, Present | Value | State) and failure.verdict.missing
        if check is None or not (is_text or is_missing) or _is_paged_absence(check):
            return None

        def is_there(snapshot: Snapshot) -> bool:
            verdict = judge(check, snapshot)
            return bool(verdict.holds) if is_text else not verdict.missing

        if not self._page(Pager(self, patience), is_there, failure.verdict):
            return None
        return super().expect([check], patience)[0]

    def _prove_absent(self, checks: Sequence[Check], patience: Patience) -> None:
        def refuted(snapshot: Snapshot) -> list[tuple[Check, Verdict]]:
            verdicts = ((check, judge(check, snapshot)) for check in checks)
            return [(check, verdict) for check, verdict in verdicts if not verdict.holds]

        pager = Pager(self, patience)
        if checks and self._page(pager, lambda now: bool(refuted(now)), Verdict(None)):
            assert self.latest
            check, verdict = refuted(self.latest)[0]
            raise Undecided(verdict) if verdict.holds is None else StepFailed(verdict, check)
        if pager.is_stuck:
            why = "a list holds more than it shows and won't scroll, so no absence is proved"
            raise Undecided(Verdict(None, why=why))

    def _page(
        self, pager: Pager, is_wanted: Callable[[Snapshot], bool], otherwise: Verdict
    ) -> bool:
        if not (self.latest and paged_lists(self.latest)):
            return False
        try:
            return pager.find(is_wanted)
        except NotAllSeen as why:
            said = ", and ".join(filter(None, (otherwise.why.partition(". ")[0], str(why))))
            raise Undecided(Verdict(None, otherwise.observed, said)) from None
        finally:
            refuse_crashed(self.latest)


def _in_view(check: Check) -> Check:
    return replace(check, in_view=True) if isinstance(check, Shown | Present) else check


def _is_paged_absence(check: Check) -> bool:
    return isinstance(check, Shown | Present) and claims_absence(check)
