"""Gives each worker a thread in the runner, which takes units and applies the lifecycle to them."""

import threading
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

from taskwalk.running.items.jobs import Worker
from taskwalk.running.parallel.backlog import Backlog
from taskwalk.running.parallel.units import Share, Unit
from taskwalk.running.runs.dispatcher import Dispatcher
from taskwalk.running.runs.lifecycle import Lifecycle, Scope

Hire = Callable[[], AbstractContextManager[Worker]]


def run_crew(top: Share, dispatcher: Dispatcher, hires: Sequence[Hire]) -> None:
    backlog, troubles = Backlog(dispatcher.heirs), list[BaseException]()

    def work(number: int, hire: Hire) -> None:
        try:
            with hire() as worker:
                member = _Member(Lifecycle(dispatcher, worker), backlog, number)
                member.empty(top, Scope(), backlog.take(top, (), number))
        except BaseException as trouble:
            troubles.append(trouble)
            backlog.abandon()

    threads = [threading.Thread(target=work, args=one, daemon=True) for one in enumerate(hires)]
    for thread in threads:
        thread.start()
    for thread in threads:
        # On Windows, Ctrl-C doesn't interrupt an endless wait.
        while thread.is_alive():
            thread.join(0.2)
    if troubles:
        raise troubles[0]


class _Member:
    def __init__(self, lifecycle: Lifecycle, backlog: Backlog, number: int) -> None:
        self._lifecycle, self._backlog, self._number = lifecycle, backlog, number
        self._shunned: set[Share] = set()
        """Those in which its own setup did not pass."""

    def empty(self, share: Share, scope: Scope, unit: Unit | None) -> None:
        while unit:
            if below := unit.below(share):
                self._visit(below[0], scope, unit)
            else:
                self._lifecycle.run(unit.folder, scope)
            unit = self._backlog.take(share, self._shunned, self._number)

    def _visit(self, share: Share, outer: Scope, unit: Unit) -> None:
        scope = self._backlog.prepared(share) or self._lifecycle.enter(share.folder, outer)
        scope = replace(scope, is_shared=True)
        if share.once:
            self._backlog.hand_on(share, replace(scope, own_screen=[]))
        try:
            # Its tasks are blocked only when no worker is left whose setup may pass.
            is_blocked = scope.excuse and scope.is_entered and not share.once
            if is_blocked and self._backlog.give_back(unit, share):
                self._shunned.add(share)
            else:
                # This worker's own setup, further up, may not have passed.
                self.empty(share, replace(scope, excuse=scope.excuse or outer.excuse), unit)
        finally:
            self._lifecycle.release(scope, outer)
            if self._backlog.leave(share) or not share.once:
                self._lifecycle.tear_down(share.folder, scope)
