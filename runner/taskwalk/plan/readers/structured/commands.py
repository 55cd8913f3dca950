"""Words for the steps that other tools keep as a verb, a target and a value."""

import re
from collections.abc import Callable

from taskwalk.language.keys import parse_keys
from taskwalk.language.printer import sentence
from taskwalk.plan.declared import Value, as_text
from taskwalk.plan.model import Step
from taskwalk.plan.placeholders import as_typed
from taskwalk.plan.readers.prose import wording
from taskwalk.plan.readers.prose.labels import Role, field_role
from taskwalk.ui import actions as a
from taskwalk.ui.target import quote

# The grammar would read these as the start of a second instruction, or a selector as a name.
_MORE_THAN_A_NAME = re.compile(r"[,;!\n]|\.\s|\b(?:and|then)\b|^[#./\[(]|[\[=>]", re.IGNORECASE)
_NAMED = re.compile(r"\$\{(\w+)\}")
_ADDRESS = re.compile(r"[a-z][\w+.-]*://|/", re.IGNORECASE)
_CLAIMING = re.compile(r"(?:assert|verify|expect)\w*", re.IGNORECASE)
TARGETS = ("target", "element", "selector", "locator", "field", "control", "into", "url", "xpath")
_PARTS = {
    **dict.fromkeys(("action", "command", "type", "keyword"), "verb"),
    **dict.fromkeys(TARGETS, "target"),
    **dict.fromkeys(("value", "text", "key", "data"), "value"),
}
_BESIDE = (Role.EXPECTED, Role.NUMBER, Role.OBJECTIVE, Role.NOTE)


def described(target: str) -> str:
    """The other tool's description of a control, as the object of a sentence."""
    target = target.strip()
    outside = wording.outside_quotes(target)
    if _MORE_THAN_A_NAME.search(outside) or '"' in outside:
        return f"whatever fits the description {quote(target)}"
    return target


def value_of(text: str) -> str:
    """Quoted. A whole `${NAME}` is a variable in those tools too, and any other `${` is text."""
    return quote(as_typed(text, [name.casefold() for name in _NAMED.findall(text)]))


def typing(text: str, target: str) -> str:
    if target and not text:
        return f"Clear {described(target)}"
    return f"Type {value_of(text)}" + (f" into {described(target)}" if target else "")


def pressing(key: str, target: str) -> str:
    if target:
        return f"With the focus in {described(target)}, press the key {quote(key)}"
    if keys := parse_keys(key):
        return sentence(a.Press(keys))
    return f"On the keyboard or the device, press whichever key is called {quote(key)}"


def launching(name: str) -> str:
    return sentence(a.Open(name) if _ADDRESS.match(name) else a.OpenApp(name))


def _pointing(verb: str) -> Callable[[str, str], str]:
    return lambda target, value: f"{verb} {described(target or value)}"


COMMANDS: dict[str, Callable[[str, str], str]] = {
    **dict.fromkeys(("click", "tap", "clickon", "tapon"), _pointing("Click")),
    **dict.fromkeys(("doubleclick", "dblclick"), _pointing("Double-click")),
    "rightclick": _pointing("Right-click"),
    "longpress": _pointing("Long-press"),
    "hover": _pointing("Hover over"),
    "clear": _pointing("Clear"),
    **dict.fromkeys(
        ("open", "goto", "navigate", "visit"),
        lambda target, value: sentence(a.Open(target or value)),
    ),
    **dict.fromkeys(
        ("type", "fill", "input", "enter", "entertext", "inputtext"),
        lambda target, text: typing(text, target),
    ),
    "select": lambda target, option: (
        f"Select {value_of(option)} from {described(target)}"
        if option and target
        else f"Select {value_of(option or target)}"
    ),
    "press": lambda target, key: pressing(key, target) if key else f"Press {described(target)}",
}
"""By verb, given the target and the value. Either may be empty."""


def command_step(fields: dict[str, Value], place: str) -> Step | None:
    """For `{"click": "Save"}` and `{"action": "type", "target": "Name", "value": "Ada"}`."""
    parts = _parts(fields)
    verb, target, text = (parts.get(name, "") for name in ("verb", "target", "value"))
    command = COMMANDS.get(re.sub(r"[\W_]", "", verb.lower()))
    if command and (target or text):
        if target and "value" not in parts and command is COMMANDS["type"]:
            return None  # it would clear the field
        words = command(target.strip(), text)
        # A click has no use for a value, which may be what it was meant to show.
        is_whole = not (target and text) or value_of(text) in words or quote(text) in words
        return Step(words, place=place) if is_whole else None
    if _CLAIMING.fullmatch(verb) and target:
        value = f", with the value {value_of(text)}" if text else ""
        claim = f"The assertion {quote(verb)} holds for {described(target)}{value}"
        return Step(expected=claim, place=place)
    return None


def _parts(fields: dict[str, Value]) -> dict[str, str]:
    """The verb, the target and the value, or nothing if the step says more than these."""
    if len(fields) == 1:
        ((verb, inner),) = fields.items()
        if isinstance(inner, dict) and "action" in inner:
            return {}
        fields = {"action": verb, **(inner if isinstance(inner, dict) else {"value": inner})}
    parts: dict[str, str] = {}
    for key, item in (
        (key.lower(), item) for key, item in fields.items() if item or key == "value"
    ):
        if key in _PARTS and isinstance(item, str) and _PARTS[key] not in parts:
            parts[_PARTS[key]] = item
        elif key in _PARTS or not (field_role(key) in _BESIDE or _counts(key, item)):
            return {}
    return parts


def _counts(key: str, value: Value) -> bool:
    return key in ("id", "step") and bool(re.fullmatch(r"(?i)(?:step\W?|s)?\d+", as_text(value)))
