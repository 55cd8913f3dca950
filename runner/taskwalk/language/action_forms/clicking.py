"""The sentences that press a key or a control."""

import re

from taskwalk.language.forms import Form
from taskwalk.language.keys import parse_keys
from taskwalk.language.slots import one_of
from taskwalk.ui import actions as a
from taskwalk.ui.target import Target

_KEYBOARD = "[ on [the |your ]keyboard]"
_OWN = "(hardware|physical|system|android|(device|phone)['s|’s])"
_LIKE_BUTTONS = ("Back", "Home", "Menu", "Recents", "VolumeUp", "VolumeDown")
_HOVER = (
    "hover(?: (?:the |your )?(?:mouse|cursor|pointer))?|mouse ?over|mouse[- ]hover"
    "|move (?:the |your )?(?:mouse(?: cursor| pointer)?|cursor|pointer)"
)
_GESTURE = one_of(
    {
        "double[- ]?(?:click|tap)": "double-click",
        "right[- ]?click": "right-click",
        "long[- ]?(?:press|tap|click)|(?:press|tap|touch) and hold": "long-press",
        _HOVER: "hover",
        "(?:left[- ]|single[- ])?click|tap|push|press|hit": "click",
    }
)
_NO_NAME = re.compile(
    r"(?:over|one|two|three|on|in|into|inside|at|to|here|there|anywhere|somewhere|away)\b"
    r"|(?i:enter|return|tab|esc|escape|space)(?: key)? (?:for|to)\b"
)


def _click(target: Target, gesture: a.Gesture) -> a.Click | None:
    return None if not target.quoted and _NO_NAME.match(target.words) else a.Click(target, gesture)


def _button_or_key(target: Target) -> a.Click | None:
    key = parse_keys(target.words)
    is_plain = not target.quoted and target == Target(target.words, target.kind)
    if key in _LIKE_BUTTONS and is_plain and target.kind in ("", "button"):
        return a.Click(target, or_key=key)
    return None


def _press_in(keys: str, field: Target) -> tuple[a.Click, a.Press] | None:
    return (a.Click(field), a.Press(keys)) if field.kind == "field" else None


def _of_kind(kind: str, target: Target) -> a.Click | None:
    return a.Click(target) if target.kind == kind else None


FORMS = (
    Form(
        "keys",
        [
            f"(press|hit) [the ]{{keys}}{_KEYBOARD}",
            f"(press|hit|tap) [the ]{{keys:key}} key[s]{_KEYBOARD}",
            "(press|hit) [the ]{keys:key}[ button] on [the |your ]keyboard",
            "(press|hit) [the ]key[s] {keys:key}",
            "(press|use) the [keyboard ]shortcut {keys:key}",
        ],
        a.Press,
        ["Press Enter", "Press Ctrl+S", 'Press the "Delete" key', "Press the Recents key"],
    ),
    Form(
        "keys",
        [
            f"(press|hit|tap[ on]|click[ on]|use) [the ]{_OWN} {{keys:key}}[ button| key]",
            "(press|hit|tap[ on]) [the ]{keys:key}[ button| key] (on|of) [the ](device|phone)",
        ],
        a.Press,
        ["Press the device's Back button", "Press the Home button on the phone"],
    ),
    Form("keys", ["(press|hit) {target}"], _button_or_key, ["Press Back", "Press Volume up"]),
    Form(
        "keys",
        ["(press|hit) [the ]{keys}[ key] in {field}"],
        _press_in,
        ["Press Enter in the Search field"],
    ),
    Form(
        "click",
        ["(click|tap) (in|into|inside) {target}", "focus[ on] {target}"],
        lambda target: _of_kind("field", target),
        ["Click into the Search field"],
    ),
    Form(
        "click",
        ["follow {target}"],
        lambda target: _of_kind("link", target),
        ['Follow the "Help" link'],
    ),
    Form(
        "click",
        ["{gesture} on {target}", "{gesture:hover} (over|to) {target}", "{gesture} {target}"],
        _click,
        [
            'Click "Save"',
            "Tap on the Save button",
            'Push the button "Log in"',
            "click checkout",
            "Click [Save]",
            'Double-click "Buy milk"',
            'Right-click the "Report" row',
            'Long-press "Inbox"',
            "Hover over the Account menu",
            'Click "Edit" in the "Invoice 7" row',
            'Click the Delete button next to "Milk"',
            'Click the trash icon on the "Milk" card',
            'Click "Change" in the Billing section',
            'Click "OK" in the dialog',
            'Click the second "Edit" link',
            'Click the button with test id "save-draft"',
        ],
        {"gesture": _GESTURE, "hover": one_of({_HOVER: "hover"})},
    ),
)
