"""Gets a phone's tree: from uiautomator2's service where that works, else from a dump."""

import logging
import re
import time
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from taskwalk.errors import StepError
from taskwalk.screens.android.adb import Link

_FILE = "/data/local/tmp/taskwalk.xml"
_DEEPEST = 200
_TOAST_SECONDS = 3.5
log = logging.getLogger(__name__)


class Trees:
    def __init__(self, link: Link, choice: str) -> None:
        self._link, self._choice = link, choice
        self._service: Any = None
        self._has_tried = choice == "dump"
        self._prints = False
        """Whether dumps are printed, as their file can't be had."""
        self._toast, self._toast_since = "", 0.0

    def read(self) -> str:
        """XML, or whatever the phone said instead."""
        if not self._has_tried:
            self._start()
            self._has_tried = True
        if self._service:
            try:
                return str(self._service.dump_hierarchy(max_depth=_DEEPEST))
            except Exception as error:  # The package raises many kinds, its own and others'.
                self._give_up(error)
        return self._dump()

    @property
    def hears_toasts(self) -> bool:
        return self._service is not None

    def _dump(self) -> str:
        if not self._prints:
            # A dump that fails exits with 0, and leaves the last one's file where it is.
            said = self._link.ask(f"rm -f {_FILE}; uiautomator dump {_FILE} && cat {_FILE}")
            before, mark, xml = said.partition("<hierarchy")
            if "ERROR" in before:
                return before
            written = re.search(r"dumped to: (\S+)", before)
            if found := mark + xml or (self._link.pull(written[1]) if written else ""):
                return found
        if "uiautomator" in self._link.lacks:
            return "it has no uiautomator"
        # Not every phone has a terminal to print to, so this comes second.
        said = self._link.ask("uiautomator dump /dev/tty")
        self._prints = "<hierarchy" in said
        return said

    def toast(self) -> str:
        """A toast is in no tree. Only the service hears of it, and not of its end."""
        with suppress(Exception):
            if self._service and (text := self._service.last_toast):
                self._service.clear_toast()
                self._toast, self._toast_since = str(text), time.monotonic()
        return self._toast if time.monotonic() - self._toast_since < _TOAST_SECONDS else ""

    def close(self) -> None:
        self._stop()
        with suppress(StepError):
            self._link.ask(f"rm -f {_FILE}")

    def _start(self) -> None:
        if find_spec("uiautomator2") is None:
            if self._choice == "uiautomator2":
                raise StepError('"android_tree" asks for it, so run: pip install uiautomator2')
            return
        if self._choice == "auto" and "app_process" not in self._link.ask("command -v app_process"):
            return
        import uiautomator2

        try:
            self._service = uiautomator2.connect(self._link.device)
            self._service.clear_toast()
        except Exception as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        """The service and a dump can't both be connected to the phone's accessibility."""
        self._stop()
        self._has_tried = False
        self._link.ask("true")  # A device that has gone is the better explanation.
        why = f"uiautomator2 does not work on {self._link.serial} ({type(error).__name__})"
        if self._choice == "uiautomator2":
            raise StepError(f'{why}. Stop other automation on it, or set "android_tree" to dump.')
        self._has_tried = True
        log.warning("%s, so the slower uiautomator dump is used.", why)

    def _stop(self) -> None:
        service, self._service = self._service, None
        if service:
            with suppress(Exception):
                service.stop_uiautomator(wait=False)
