"""One recording from its start to its file: opening the screen, playing back and saving."""

import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from taskwalk.authoring.live import Live
from taskwalk.authoring.recorder.mirror import Mirror
from taskwalk.authoring.recorder.saving import Saved, save_take
from taskwalk.authoring.recorder.screen_thread import ScreenThread
from taskwalk.authoring.recorder.take import Take
from taskwalk.errors import TaskwalkError
from taskwalk.plan.model import Step
from taskwalk.platforms import PHONES
from taskwalk.results.model import ItemResult

T = TypeVar("T")
Hold = Callable[[str, str], Callable[[], None]]
"""Reserves a platform's device, and gives what releases it."""

_BETWEEN_LOOKS = 0.3
_AFTER_TROUBLE = 3
_PAUSE_IN_TYPING = 0.6
_WATCHED_FOR = 30


@dataclass(frozen=True)
class Opening:
    folder: Path
    front_matter: Mapping[str, str]
    """What the task needs beyond its folder's rules. It is saved with the task."""
    device: str = ""


class Recorder:
    """Any thread may read it, `ask` it or `interrupt` it. The rest is for work that was asked."""

    def __init__(self, root: Path, workspace: Path, hold: Hold) -> None:
        self._root, self._workspace, self._hold = root, workspace, hold
        self.is_shut = False
        self.opening: Opening | None = None
        self.take: Take | None = None
        self.mirror = Mirror()
        self.version = 0
        """Goes up whenever there is something new to show."""
        self.doing = self.trouble = ""
        self.played: tuple[list[str], ItemResult] | None = None
        self.saved: tuple[list[str], Saved] | None = None
        """Each with the sentences that it is about."""
        self._live: Live | None = None
        self._owed = ExitStack()
        self._is_stopped = False
        self._watched_at = self._asked_at = self._look_at = 0.0
        self._thread = ScreenThread(self._idle)

    def ask(self, work: Callable[[], T], doing: str = "") -> Future[T]:
        def attended() -> T:
            self.doing, self._is_stopped = doing, False
            self._changed()
            try:
                return work()
            finally:
                self._asked_at = time.monotonic()
                # The next gesture is then made on the screen that this one has left.
                if doing:
                    self._look()
                self.doing = ""
                self._changed()

        return self._thread.ask(attended)

    def begin(self, opening: Opening) -> None:
        """Starts without being waited for. What goes wrong is left as the `trouble`."""

        def start() -> None:
            try:
                self.start(opening)
            except TaskwalkError as error:
                self.trouble = str(error)

        self.ask(start, "starting")

    def watched(self) -> None:
        """The screen is looked at only while someone is there to see it."""
        self._watched_at = time.monotonic()

    def interrupt(self) -> None:
        self._is_stopped = True
        if (live := self._live) and self.doing:
            live.interrupt()

    def shut(self) -> None:
        self.is_shut = True
        self.interrupt()
        self._thread.close(self._owed.close)

    @property
    def recording(self) -> Take:
        if self.take is None:
            raise TaskwalkError("Nothing is being recorded. Start a recording first.")
        return self.take

    @property
    def unsaved(self) -> list[str]:
        sentences = self.take.steps.sentences if self.take else []
        return [] if self.saved and self.saved[0] == sentences else sentences

    def start(self, opening: Opening) -> None:
        if self.take:
            raise TaskwalkError("A recording is open already. Close it first.")
        self.trouble = ""
        try:
            opening.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            message = "The folder could not be made: {cause}."
            raise TaskwalkError(message.format(cause=error.strerror)) from None
        try:
            live = self._open(opening)
            live.start(literal=True)
        except BaseException:
            self._owed.close()
            raise
        self.opening, self.take = opening, Take(live)
        self.take.on_change = self._changed
        settings = live.task.settings
        # A phone has no clean start but this. Where there is a setup, the task goes on from that.
        if settings.platform in PHONES and settings.app and not live.setups:
            self.take.say("Restart the app")

    def _open(self, opening: Opening) -> Live:
        flags = {"screenshots": "failures", "record": False}
        self._live = live = Live(
            opening.folder,
            settings=flags | ({"device": opening.device} if opening.device else {}),
            front_matter=opening.front_matter,
            root=self._root,
            workspace=self._workspace,
        )
        device = self._owed.enter_context(ExitStack())  # Released once the screen has closed.
        self._owed.enter_context(closing(live))
        if (settings := live.task.settings).platform != "browser":
            device.callback(self._hold(settings.platform, settings.device or ""))
        return live

    def close(self) -> None:
        self.take = self.opening = self.played = self.saved = self._live = None
        self.mirror, self.trouble = Mirror(), ""
        self._owed.close()

    def play(self) -> None:
        """From a fresh start, as a run would. Recording goes on from where it ends."""
        take = self.recording
        take.finish_typing()
        take.steps.forget_outcomes()
        self.played = None
        self._changed()
        try:
            self._start_again(take)
            steps = take.steps.all
            planned = [Step(one.sentence) for one in steps]
            for place, step in enumerate(steps):
                # A look takes time, in which a toast that this step checks could go.
                if not take.is_check(step.sentence):
                    self._look()
                if self._is_stopped:
                    return
                take.steps.mark(step.id, "running")
                self._changed()
                result = take.live.do(planned[place], planned[place + 1 :])
                take.steps.mark(step.id, result.outcome, result.reason)
                if result.outcome not in ("passed", "skipped"):
                    break
            self.played = take.steps.sentences, take.live.finish()
        finally:
            take.start_afresh()

    def _start_again(self, take: Take) -> None:
        if take.live.task.settings.platform == "desktop":
            # Only the end of a session closes the apps that it has opened.
            assert self.opening
            self._owed.close()
            take.live = self._open(self.opening)
            for name, value in take.passwords.values.items():
                take.live.give_secret(name, value)
        take.live.start(literal=True)

    def save(self, title: str, *, teaches: bool, as_python: bool, overwrite: bool) -> None:
        take = self.recording
        take.finish_typing()
        assert self.opening
        front_matter = {**self.opening.front_matter, **({"demonstration": True} if teaches else {})}
        saved = save_take(take, title, front_matter, as_python=as_python, overwrite=overwrite)
        self.saved = take.steps.sentences, saved

    def _idle(self) -> float:
        take, now = self.take, time.monotonic()
        if take and take.draft and take.draft.is_due and not take.draft.is_secret:
            if (left := self._asked_at + _PAUSE_IN_TYPING - now) > 0:
                return left
            self._show_typing(take)
        elif take and now - self._watched_at < _WATCHED_FOR and now >= self._look_at:
            self._look()
        return _BETWEEN_LOOKS / 3

    def _show_typing(self, take: Take) -> None:
        try:
            take.show_typing()
        except TaskwalkError as error:
            take.mishap = str(error)
        self._look()
        self._changed()

    def _look(self) -> None:
        if self.take is None or not self.take.live.is_open:
            return
        began, before = time.monotonic(), (self.mirror.latest, self.trouble)
        try:
            self.mirror.refresh(self.take.live)
            self.trouble = ""
        except TaskwalkError as error:
            self.trouble = str(error)
        now = time.monotonic()
        # The app needs some of the processor too.
        self._look_at = now + (_AFTER_TROUBLE if self.trouble else max(_BETWEEN_LOOKS, now - began))
        if before != (self.mirror.latest, self.trouble):
            self._changed()

    def _changed(self) -> None:
        self.version += 1
