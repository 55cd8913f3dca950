"""Gathers the keys that go into one field, so that they become one sentence."""

from dataclasses import dataclass

from taskwalk.authoring.recorder.meanings import takes_typing
from taskwalk.authoring.recorder.parts import target_of
from taskwalk.language.variables import escape, fill
from taskwalk.secrets import Secrets
from taskwalk.ui.finding.names import name_of
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target

_LONGEST_RETYPED = 200


@dataclass
class Draft:
    """With a target, `text` is all that the field is to hold. Without, it goes on at the focus."""

    field: Node | None
    target: Target | None
    name: str = ""
    text: str = ""
    sent: str | None = ""
    """What of it the screen has had. None where a password in the field is to be replaced."""
    step: int | None = None
    """The step whose place it takes: its own earlier state, or the click into its field."""
    is_selected: bool = False

    @property
    def is_secret(self) -> bool:
        return bool(self.field and "masked" in self.field.states)

    @property
    def is_due(self) -> bool:
        return self.text != self.sent

    def write(self, text: str) -> None:
        self.text, self.is_selected = ("" if self.is_selected else self.text) + text, False

    def edit(self, key: str) -> bool:
        """Whether the key is one that only changes the text."""
        if self.target is None and not (key == "Backspace" and self.is_due and self.text):
            return False
        if key in ("Ctrl+A", "Meta+A"):
            self.is_selected = True
        elif key == "Backspace" or (key == "Delete" and self.is_selected):
            if self.is_secret and self.field and self.field.value and not self.text:
                self.sent = None
            self.text, self.is_selected = "" if self.is_selected else self.text[:-1], False
        else:
            return False
        return True

    def goes_on(self, now: Snapshot) -> bool:
        """The app may have moved the focus, or have taken the text out of the field."""
        if self.field is None:
            return field_in_focus(now) is None
        field = field_in_focus(now, self.field)
        return bool(field and field.ref == self.field.ref and (field.value or not self.text))


def field_in_focus(now: Snapshot, clicked: Node | None = None) -> Node | None:
    """Not every app says where its focus is."""
    node = now.focused or (now.by_ref(clicked.ref) if clicked else None)
    return node if node and (takes_typing(node) or "masked" in node.states) else None


def draft_for(field: Node | None, now: Snapshot, secrets: Secrets) -> Draft:
    if field is None:
        return Draft(None, None)
    held = "" if "masked" in field.states else field.value or ""
    # Typing into a named field replaces what it holds, and a document is not to be typed again.
    is_plain = len(held) <= _LONGEST_RETYPED and "\n" not in held and not secrets.shows(held)
    target = fill(target_of(field, now, "type"), escape) if is_plain else None
    held = held if target else ""
    return Draft(field, target, name_of(field, now), held, held)
