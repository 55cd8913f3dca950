"""The sentences that choose an option, a date or a file, and those that tick."""

import re
from dataclasses import replace

from taskwalk.language.forms import Form
from taskwalk.language.slots import one_of
from taskwalk.ui import actions as a
from taskwalk.ui.target import Target

_CHOOSE = "(select|choose|pick)"
_FROM = "(from|in|as|for)"
_SUGGESTIONS = (
    "[the ][list of ][search |auto-?complete ]suggestions|the (suggestion[s]|auto-?complete) list"
)
_FILE = "[the |a ][(file|image|photo|picture|document)[ named| called] ]"
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-]\d{4}")


def _select_from(option: str, target: Target) -> a.Select | a.Type:
    is_date_field = target.kind == "field" or (
        not target.kind and re.search(r"\bdate\b", target.words, re.IGNORECASE)
    )
    return (a.Type if is_date_field and _DATE.fullmatch(option) else a.Select)(option, target)


def _select(target: Target) -> a.Select | a.Toggle | a.Click | None:
    if target.kind in ("checkbox", "radio button"):
        return a.Toggle(target, on=True)
    if target.kind in ("tab", "menu item", "row", "link", "button"):
        return a.Click(target)
    if target == Target(target.words, target.kind) and target.kind in ("", "option"):
        return a.Select(target.words) if target.quoted or target.words[:1].isupper() else None
    return None


def _tick(target: Target, on: bool = True, check: bool = False) -> a.Toggle:
    # 'Check "Saved"' may ask for a look, so only a box of that very name is ticked.
    return a.Toggle(replace(target, whole=check and not target.kind), on)


def _tick_box(target: Target, on: bool) -> a.Toggle | None:
    """Without a kind, "Enable backups" is a goal."""
    return a.Toggle(target, on) if target.kind in ("checkbox", "switch") else None


def _fold(target: Target, on: bool) -> a.Toggle | None:
    """Unquoted and with no kind, "Expand all" may be a button or a goal."""
    is_named = target.words and not target.bare and target.kind in ("", "section")
    return a.Toggle(target, on, folds=True) if is_named else None


FORMS = (
    Form(
        "files",
        [
            f"(upload|attach) {_FILE}{{path:file}}[ file]"
            "[ (to|into|in|as|using|with|via|through) {target}]",
            f"{_CHOOSE} the file {{path:file}} (in|for|as) {{target:box}}",
        ],
        a.Upload,
        ['Upload "_data/a.png" to Photo', 'Choose the file "_data/a.png" in the Photo field'],
    ),
    Form(
        "choose",
        [f"({_CHOOSE}|click[ on]) {{option:value}} (from|in) ({_SUGGESTIONS})"],
        a.Select,
        ['Pick "Lima" from the suggestions'],
    ),
    Form(
        "choose",
        [
            f"{_CHOOSE} [the ][(option|value|date) ]{{option:value}}[ option] {_FROM} {{target}}",
            rf"{_CHOOSE} {{target:field}}\.? \x28test data: {{option:value}}\x29",
        ],
        _select_from,
        ['Select "Peru" from the Country dropdown', "Pick 2026-01-31 in the Due date picker"],
    ),
    Form(
        "choose",
        [f"(open|click[ on]|expand) {{target}}[,] (and|then|and then) {_CHOOSE} {{option:value}}"],
        lambda target, option: a.Select(option, target) if target.kind == "dropdown" else None,
        ['Open the Country dropdown and choose "Peru"'],
    ),
    Form(
        "choose",
        [f"{_CHOOSE} {{target}}"],
        _select,
        ['Select "Price (low to high)"', 'Choose the "Express" radio button'],
    ),
    Form(
        "choose",
        [
            "{check} {target:toggle}",
            "{on:tick} {target:toggle}",
            "(turn|switch|toggle) {target:toggle} {on}",
        ],
        _tick,
        [
            'Tick the "Terms" checkbox',
            'Untick "Newsletter"',
            'Check the "Terms" checkbox',
            "Turn on Wi-Fi",
            "Switch Dark mode off",
        ],
        {
            "tick": one_of(
                {
                    "tick|(?:turn|switch|toggle) on": True,
                    "un-?tick|un-?check|deselect|unselect|(?:turn|switch|toggle) off": False,
                }
            ),
            "check": one_of({"check": True}),
            "on": one_of({"on": True, "off": False}),
        },
    ),
    Form(
        "choose",
        ["{on:fold} {target}"],
        _fold,
        ['Expand the "Billing" section', 'Collapse "Filters"'],
        {"fold": one_of({"expand": True, "collapse": False})},
    ),
    Form(
        "choose",
        [
            "{on:enable} {target:toggle}",
            "set {target:toggle} to {on}",
            "(leave|keep) {target:toggle} {on}",
        ],
        _tick_box,
        ["Enable the Backups switch", 'Leave the "Newsletter" checkbox unticked'],
        {
            "enable": one_of({"enable": True, "disable|clear": False}),
            "on": one_of({"on|checked|ticked": True, "off|unchecked|unticked": False}),
        },
    ),
)
