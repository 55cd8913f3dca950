"""Where work on a live screen is stopped, timed out or breaks, without ending the session."""

import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from taskwalk.errors import StepError, TaskwalkError, capitalised, ended
from taskwalk.results.model import Outcome
from taskwalk.running.runs.logs import logging_to
from taskwalk.running.stopping import Aborted, Interrupted, OutOfTime, Stop
from taskwalk.secrets import Secrets


class Unready(StepError):
    """The work did not get to its end: a setup did not pass, or the screen broke."""

    def __init__(self, reason: str, outcome: Outcome = "error") -> None:
        super().__init__(reason)
        self.outcome = outcome


class Stopped(Unready):
    def __init__(self) -> None:
        super().__init__("This was stopped before it had finished.", "not_run")


class Boundary(Stop):
    """Ctrl-C ends the work. Any other signal ends the program too, by `SystemExit`."""

    def __init__(self, log: Path, secrets: Secrets, log_level: str) -> None:
        super().__init__()
        self._log, self._secrets, self._log_level = log, secrets, log_level
        self._is_final = self._is_attending = False

    def _signalled(self, number: int, *_: object) -> None:
        self._is_final |= number != signal.SIGINT
        super()._signalled(number)

    def interrupt(self) -> None:
        self.signals = self.signals or int(self._is_attending)

    @contextmanager
    def attending(self) -> Iterator[None]:
        """For setups and teardowns, which have boundaries of their own."""
        self.signals, self._is_final, self._is_attending = 0, False, True
        try:
            with self.listening(), logging_to(self._log, self._secrets, self._log_level):
                yield
        except Aborted:
            raise Stopped() from None
        finally:
            self.signals, self._is_attending = 0, False
            if self._is_final:
                raise SystemExit(130)

    @contextmanager
    def working(self, seconds: float) -> Iterator[None]:
        with self.attending():
            try:
                with self.within(seconds), self.interruptible(is_teardown=False):
                    yield
            except OutOfTime:
                reason = f"This reached its limit of {seconds:g} seconds (task_timeout)."
                raise Unready(reason) from None
            except Interrupted:
                raise Stopped() from None
            except TaskwalkError as error:
                reason = ended(capitalised(str(error)))
                raise Unready(self._secrets.mask(reason)) from None
            except Exception:
                logging.getLogger(__name__).exception("A step on a live screen")
                log = self._log
                raise Unready(f"taskwalk itself broke here. The details are in {log}.") from None
