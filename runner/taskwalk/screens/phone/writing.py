"""Types into a field, and notices characters that went astray."""

import re
import time
from collections.abc import Sequence

from taskwalk.errors import StepError
from taskwalk.screens.phone.eyes import Eyes
from taskwalk.screens.phone.phone import Phone
from taskwalk.screens.phone.touching import reach
from taskwalk.ui import actions as a
from taskwalk.ui.snapshot import TYPABLE, Node

_FOCUS = 1.5
_CATCHING_UP = 1


def write(action: a.Type, nodes: Sequence[Node], phone: Phone, eyes: Eyes) -> None:
    phone.check_text(action.text)
    field = _focus(nodes[0], phone, eyes) if action.target else None
    if field:
        phone.erase(field)
    if not action.text:
        return
    before = eyes.snapshot.focused
    if not phone.write(action.text):
        now = eyes.look().focused
        held = (now and now.value) or ""
        if action.text not in held and held in ("", before and before.value):
            raise StepError(
                "The text did not arrive, as the phone showed no keyboard. Tap the field first. "
                'On an emulator, turn on "Use on-screen keyboard".'
            )
    if field:
        _proofread(action.text, field, phone, eyes)


def _focus(field: Node, phone: Phone, eyes: Eyes) -> Node | None:
    """Keys go wherever the focus is, and a password must not go into the field before."""
    if "focused" in field.states and eyes.sight.keyboard:
        return field
    others = {one.ref for one in eyes.snapshot.nodes if one.ref != field.ref}
    phone.tap(reach(field, phone, eyes))
    deadline = time.monotonic() + _FOCUS
    while True:
        late, now = time.monotonic() > deadline, eyes.look()
        focused = now.focused if now.focused and now.focused.role in TYPABLE else None
        # A search bar may open a screen with a field of its own.
        if focused and (focused.ref not in others or field.role == "point"):
            return focused
        if late and (focused or (now.modal and now.modal.ref not in others)):
            raise StepError("The field was tapped, but did not take the focus. Nothing was typed.")
        if late:
            return now.by_ref(field.ref)
        time.sleep(0.1)


def _proofread(text: str, field: Node, phone: Phone, eyes: Eyes) -> None:
    deadline = time.monotonic() + _CATCHING_UP
    while True:
        late, now = time.monotonic() > deadline, eyes.look().by_ref(field.ref)
        if not (now and now.value and is_garbled(text, now.value, "masked" in now.states)):
            return
        if late:
            advice = phone.typing_advice()
            raise StepError(f"Characters were lost or swapped on their way to the field. {advice}")
        time.sleep(0.1)


def is_garbled(typed: str, held: str, is_masked: bool) -> bool:
    """As against a limit, a filter or a format, each of which treats like characters alike."""
    if is_masked:
        return len(held) != len(typed)
    typed, held = (re.sub(r"[\W_]", "", one).casefold() for one in (typed, held))
    if typed.startswith(held):
        return False
    if sorted(typed) == sorted(held):
        return True
    for kind in (r"\d", r"[a-z]"):
        sent, came = ("".join(re.findall(kind, one)) for one in (typed, held))
        rest = iter(sent)
        # A field for amounts or telephones drops noughts in front.
        if not sent.lstrip("0").startswith(came.lstrip("0")) and all(c in rest for c in came):
            return True
    return False
