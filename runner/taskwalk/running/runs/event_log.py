"""Takes every event of a run down, one at a time: masked, journalled, counted and passed on."""

import logging
import threading
from collections.abc import Sequence

from taskwalk.results.events import Event, ItemFinished, Listener, RunStarted, StepFinished
from taskwalk.results.journal import Journal
from taskwalk.results.tally import Tally
from taskwalk.running.masking import presentable
from taskwalk.secrets import Secrets

log = logging.getLogger(__name__)


class EventLog:
    def __init__(
        self,
        start: RunStarted,
        earlier: Tally | None,
        journal: Journal | None,
        listeners: Sequence[Listener],
        secrets: Secrets,
    ) -> None:
        self._journal, self._listeners, self._secrets = journal, listeners, secrets
        self._lock = threading.RLock()
        start = presentable(start, secrets)
        self.tally = earlier or Tally(start)
        self._take(start)

    @property
    def problem(self) -> str:
        """Why the journal could not be written, once that has happened."""
        return self._journal.problem if self._journal else ""

    def emit(self, event: Event) -> None:
        event = presentable(event, self._secrets)
        with self._lock:
            self._take(event)

    def _take(self, event: Event) -> None:
        if self._journal:
            self._journal(event)
        self.tally.add(event)
        match event:
            case StepFinished(id=name, step=step):
                log.debug("%s step %d %s: %s", name, step.number, step.outcome, "; ".join(step.did))
            case ItemFinished(item=item):
                log.info("%s %s. %s", item.id, item.outcome, item.reason)
                # The journal has each attempt once. Listeners learn at once that a pass is flaky.
                if item.attempt > 1 and (whole := self.tally.item(item.id)).attempt == item.attempt:
                    event = ItemFinished(item=whole)
        for listener in self._listeners:
            listener(event)
