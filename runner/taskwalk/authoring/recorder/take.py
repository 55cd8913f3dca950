"""Carries out what a person does by running its sentence, and records what has passed."""

import time
from collections.abc import Callable
from dataclasses import replace

from taskwalk.authoring.live import Live
from taskwalk.authoring.passwords import Passwords, guard_of, reference
from taskwalk.authoring.recorder.frames import Frame
from taskwalk.authoring.recorder.keyboard import Draft, draft_for, field_in_focus
from taskwalk.authoring.recorder.meanings import Meaning, meaning_of, takes_typing
from taskwalk.authoring.recorder.steps import Steps, written
from taskwalk.authoring.recorder.strokes import Stroke
from taskwalk.authoring.saving import spells_login
from taskwalk.errors import StepError, TaskwalkError
from taskwalk.language.grammar import parse
from taskwalk.language.keys import parse_keys
from taskwalk.language.understand import Wording, checks_something
from taskwalk.language.variables import escape
from taskwalk.ui import actions as a
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import Node, Snapshot

_SHORTEST_PAUSE = 1
_LONGEST_PAUSE = 60


class Take:
    """One thread at a time may use it."""

    def __init__(self, live: Live, clock: Callable[[], float] = time.monotonic) -> None:
        self.live, self.steps, self.passwords = live, Steps(), Passwords(live.environ)
        self.keeps_pauses = False
        self.draft: Draft | None = None
        self.running = ""
        """The sentence that is being carried out."""
        self.mishap = ""
        """Why the keys that were sent in a pause did not arrive."""
        self.on_change: Callable[[], None] = lambda: None
        self._clock, self._ended_at = clock, clock()
        self._clicked: tuple[Node, int] | None = None
        """The field that the last step clicked, and that step."""
        self._is_selected = self._has_missed = False

    def is_check(self, text: str) -> bool:
        try:
            return checks_something(Wording(self.live.task.phrases).step(text))
        except StepError:
            return False

    def stroke(
        self, stroke: Stroke, frame: Callable[[], Frame], *, hovers: bool = False
    ) -> Meaning:
        """`frame` gives the one that the person saw, or raises."""
        self._has_missed = True
        self.finish_typing()
        meaning = meaning_of(stroke, frame(), self.live.snapshot(), hovers=hovers)
        if meaning.action:
            step, node = self._record(written(meaning.action)), meaning.node
            if node and takes_typing(node) and not hovers:
                self._clicked = (node, step) if stroke.kind in ("click", "double-click") else None
                self._is_selected = stroke.kind == "double-click"
        return meaning

    def do(self, action: a.Action) -> None:
        self.finish_typing()
        self._record(written(action))

    def say(self, text: str) -> None:
        """A sentence in the person's own words."""
        self.finish_typing()
        self._record(self._without_passwords(text))

    def wait(self) -> None:
        """For as long as the person has waited, so it is not waited for again."""
        self.finish_typing()
        self.steps.refuse_if_full()
        self._add_pause()

    def keep_pauses(self, keeps: bool) -> None:
        self.keeps_pauses, self._ended_at = keeps, self._clock()

    def to_edit(self) -> Steps:
        self.finish_typing()
        self._clicked = None
        return self.steps

    def edit(self, step: int, text: str) -> None:
        self.to_edit().edit(step, self._without_passwords(text))

    def write(self, text: str) -> None:
        draft = self._draft()
        if draft.field is None and text == " " and not draft.text:
            self.do(a.Press("Space"))
        else:
            draft.write(" ".join(text.splitlines()).replace("\t", " "))

    def press(self, name: str) -> None:
        if (keys := parse_keys(name)) is None:
            raise TaskwalkError("That key can't be recorded.")
        if keys in ("Backspace", "Delete", "Ctrl+A", "Meta+A") and self._draft().edit(keys):
            return
        self.do(a.Press(keys))
        # A browser selects what a field holds when Tab leads into it.
        self._is_selected = keys.endswith("Tab") and self.live.task.settings.platform == "browser"

    def _draft(self) -> Draft:
        if self._has_missed:
            # Else a password would go, as plain text, into the field that still has the focus.
            raise TaskwalkError("The last click was not carried out. Click the field, then type.")
        if self.draft and self.draft.is_due:
            return self.draft
        now = self.live.snapshot()
        if self.draft and self.draft.goes_on(now):
            return self.draft
        clicked, step = self._clicked or (None, None)
        field = field_in_focus(now, clicked)
        self.draft = draft = draft_for(field, now, self.live.project.secrets)
        if draft.target:
            draft.is_selected = self._is_selected
            draft.step = step if field and clicked and field.ref == clicked.ref else None
        return draft

    def show_typing(self) -> None:
        """In a pause. A password waits until it is whole, so that no part of it is recorded."""
        if self.draft and not self.draft.is_secret:
            self._send(self.draft)

    def finish_typing(self) -> None:
        if draft := self.draft:
            has_missed = self._has_missed
            self._send(draft)
            self.draft, self._has_missed = None, has_missed

    def start_afresh(self) -> None:
        self.draft = self._clicked = None
        self._is_selected = self._has_missed = False
        self._ended_at = self._clock()

    def _send(self, draft: Draft) -> None:
        if not draft.is_due:
            return
        self.draft, text = None, escape(draft.text)
        is_secret = draft.is_secret or draft.text in self.live.project.secrets.values
        if draft.text and is_secret:
            text = self._hidden(draft.text, draft.name)
        action = a.Type(text, draft.target)
        if draft.target:
            draft.step = self._record(written(action), instead_of=draft.step)
        elif draft.text:
            # Only the new keys are sent, and the step then stands for all of them.
            self._record(written(action))
            self._join(draft.step)
            draft.step, draft.text = self.steps.all[-1].id, ""
        draft.sent, self.draft = draft.text, draft

    def _join(self, earlier: int | None) -> None:
        if len(self.steps.all) < 2 or self.steps.all[-2].id != earlier:
            return
        match [parse(one.sentence) for one in self.steps.all[-2:]]:
            case [(a.Type(first, None),), (a.Type(second, None),)] if "$" not in first + second:
                self.steps.all = self.steps.all[:-2]
                self.steps.add(written(a.Type(first + second)))

    def _hidden(self, password: str, field: str) -> str:
        name = self.passwords.name_for(password, field)
        self.live.give_secret(name, password)
        self.steps.reword(self.passwords.conceal)
        return reference(name)

    def _without_passwords(self, text: str) -> str:
        """A sentence that a person wrote may spell one out, for a field that is on the screen."""
        text, now = " ".join(text.splitlines()).strip(), self.live.latest
        meaning = parse(text) or ()
        for one in (one for one in meaning if isinstance(one, a.Type) and "${" not in one.text):
            if now and one.text and (field := _masked_field(one, now)):
                hidden = self._hidden(one.text, name_of(field, now))
                if meaning == (one,):
                    text = written(replace(one, text=hidden))
                elif one.text in (text := self.passwords.conceal(text)):
                    raise TaskwalkError("Write the step that types a password on its own.")
        return self.safe(text)

    def safe(self, text: str) -> str:
        text = self.passwords.conceal(text)
        if guard_of(self.live.project.secrets.values).shows(text):
            raise TaskwalkError("That would write a secret into the task, so nothing was done.")
        if spells_login(text):
            raise TaskwalkError('That address holds a password. Set "basic_auth" instead.')
        return text

    def _record(self, text: str, *, instead_of: int | None = None) -> int:
        self.steps.refuse_if_full()
        text, paused = self.safe(text), self._clock() - self._ended_at
        self._clicked, self._is_selected, self.running, self.mishap = None, False, text, ""
        self.on_change()
        try:
            result = self.live.do(text)
        finally:
            self.running = ""
        has_passed = result.outcome in ("passed", "skipped")
        if not (has_passed or result.did):
            raise TaskwalkError(result.reason)
        if self.keeps_pauses and paused >= _SHORTEST_PAUSE and not self.steps.is_last(instead_of):
            self._add_pause(paused)
        step, self._ended_at = self.steps.add(text, instead_of=instead_of), self._clock()
        if not has_passed:
            # It has changed the screen, so the steps after it would not replay without it.
            self.steps.mark(step, result.outcome, result.reason)
            raise TaskwalkError(result.reason)
        self._has_missed = False
        return step

    def _add_pause(self, seconds: float | None = None) -> None:
        seconds = self._clock() - self._ended_at if seconds is None else seconds
        whole = min(max(round(seconds), _SHORTEST_PAUSE), _LONGEST_PAUSE)
        self.steps.add(written(a.Wait(str(whole))))
        self._ended_at = self._clock()


def _masked_field(action: a.Type, now: Snapshot) -> Node | None:
    fields = find(action.target, now, "type").nodes if action.target else (now.focused,)
    return next((one for one in fields if one and "masked" in one.states), None)
