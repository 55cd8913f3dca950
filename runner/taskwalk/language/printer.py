"""Prints an action or a check as the one canonical sentence that the grammar reads back."""

import re

from taskwalk.language.keys import DEVICE_KEYS
from taskwalk.ui import actions as a
from taskwalk.ui import checks as c
from taskwalk.ui.checks import state_word
from taskwalk.ui.target import Target, quote

_GESTURES = {"hover": "Hover over"}
_VERBS: dict[c.Relation, tuple[str, str]] = {
    "contains": ("contains", "does not contain"),
    "is": ("is", "is not"),
    "starts with": ("starts with", "does not start with"),
    "ends with": ("ends with", "does not end with"),
    "matches": ("matches", "does not match"),
}


def sentence(instruction: a.Instruction) -> str:
    match instruction:
        case a.AskModel(words):
            return f"Ask the model: {words}"
        case a.Judge(claim):
            return f"Judge: {claim}"
    text = _claim(instruction) if isinstance(instruction, c.Check) else _action(instruction)
    return text[0].upper() + text[1:]


def _action(action: a.Action) -> str:
    match action:
        case a.Open(address):
            return f"Open {quote(address)}"
        case a.Navigate(way):
            return "Reload the page" if way == "reload" else f"Go {way}"
        case a.OpenApp(name) | a.CloseApp(name):
            verb = "Open" if isinstance(action, a.OpenApp) else "Close"
            return f"{verb} the {quote(name)} app" if name else f"{verb} the app"
        case a.InstallApp(path):
            return f"Install the app from {quote(path)}"
        case a.UninstallApp(name) | a.ClearAppData(name):
            verb = "Uninstall" if isinstance(action, a.UninstallApp) else "Clear the data of"
            return f"{verb} the {quote(name)} app" if name else f"{verb} the app"
        case a.Rotate(orientation):
            return f"Rotate the device to {orientation}"
        case a.Click(target, gesture):
            return f"{_GESTURES.get(gesture, gesture)} {target}"
        case a.Type(text, target):
            if target and not text:
                return f"Clear {target}"
            return f"Type {quote(text)}{_tail('into', target)}"
        case a.Select(option, target):
            return f"Select {quote(option)}{_tail('from', target)}"
        case a.Toggle(target, on, folds=True):
            return f"{'Expand' if on else 'Collapse'} {target}"
        case a.Toggle(target, on):
            return f"{'Tick' if on else 'Untick'} {target}"
        case a.Press(keys):
            return f"Press the {keys} key" if keys in DEVICE_KEYS else f"Press {keys}"
        case a.CloseWindow(name):
            return f"Close the {quote(name)} window" if name else "Close the window"
        case a.ListOpen(what):
            return f"List the {what}"
        case a.Upload(path, target):
            return f"Upload {quote(path)}{_tail('to', target)}"
        case a.Drag(target, onto):
            return f"Drag {target} onto {onto}"
        case a.ScrollTo(target):
            return f"Scroll to {target}"
        case a.Scroll(way):
            return f"Scroll to the {way}" if way in ("top", "bottom") else f"Scroll {way}"
        case a.Swipe(direction, target):
            return f"Swipe {direction}{_tail('on', target)}"
        case a.Answer(accept):
            return f"{'Accept' if accept else 'Dismiss'} the dialog"
        case a.SwitchTab(name):
            return f"Switch to the {quote(name) if name else 'new'} tab"
        case a.CloseTab():
            return "Close the tab"
        case a.Wait(seconds):
            return f"Wait {seconds} second{'' if seconds == '1' else 's'}"
        case a.WaitUntil(check):
            return f"Wait until {_claim(check)}"
        case a.Ensure(check):
            return f"Ensure {_claim(check)}"
        case a.WaitForPage():
            return "Wait for the page to load"
        case a.TakeScreenshot():
            return "Take a screenshot"
        case a.Remember(target, variable):
            return f"Remember {target} as ${{{variable}}}"
        case a.Report(target):
            return f"Report {target}"
        case a.UseTool(name, arguments):
            given = " and ".join(f"{key} {quote(value)}".lstrip() for key, value in arguments)
            tool = name if re.fullmatch(r"\w+", name) else quote(name)
            return f"Use the {tool} tool" + (f" with {given}" if given else "")


def _tail(joint: str, target: Target | None) -> str:
    return f" {joint} {target}" if target else ""


def _claim(check: c.Check) -> str:
    match check:
        case c.Shown(text, negated, message="is" | "contains" as relation):
            return f"the message {_relation(relation, negated)} {quote(text)}"
        case c.Shown(text, negated, is_pattern):
            return f"{'text matching ' * is_pattern}{quote(text)} {_relation('is', negated)} shown"
        case c.Present(target, negated):
            # On their own, quoted words are a text.
            subject = f"the {target} control" if target == Target(target.words) else target
            return f"{subject} {_relation('is', negated)} shown"
        case c.Value(target, relation, value, negated):
            return f"{target} {_relation(relation, negated)} {quote(value)}"
        case c.Count(target, relation, number):
            bound = "" if relation == "is" else f"{relation.replace('greater', 'more')} "
            return f"{target} has {bound}{number} item{'' if number == '1' else 's'}"
        case c.State(target, state, negated):
            return f"{target} is {_state(state, negated)}"
        case c.EveryState(target, state, negated):
            return f"every {str(target).removeprefix('the ')} is {_state(state, negated)}"
        case c.Every(series, relation, value, negated):
            each = f"{'no' if negated else 'every'} {'value' if series.column else 'item'}"
            return f"{each} in {series} {_relation(relation, False)} {quote(value)}"
        case c.Sorted(series, descending, by_amount):
            way = "descending" if descending else "ascending"
            return f"{series} is sorted {'by amount ' * by_amount}in {way} order"
        case c.Amount(subject, relation, terms):
            parts = (
                f"the value of {one}" if isinstance(one, Target) else str(one) for one in terms
            )
            verb = (
                "comes to"
                if relation == "is"
                else f"comes to {relation.replace('greater', 'more')}"
            )
            return f"{subject} {verb} {' '.join(parts)}"
        case c.Before(text, other):
            return f"{quote(text)} comes before {quote(other)}"
        case c.Reported(name, negated):
            return f"{quote(name)} {_relation('is', negated)} in the report"
        case c.Address(relation, value, negated):
            return f"the URL {_relation(relation, negated)} {quote(value)}"
        case c.Title(relation, value, negated, of_page):
            return f"the {'page ' * of_page}title {_relation(relation, negated)} {quote(value)}"
        case c.OnPage(name, negated):
            return f"the {quote(name)} page {_relation('is', negated)} shown"
        case c.Running(name, negated):
            app = f"the {quote(name)} app" if name else "the app"
            return f"{app} {_relation('is', negated)} running"
        case c.WindowOpen(name, negated):
            return f"the {quote(name)} window {_relation('is', negated)} open"
        case c.NewTab(negated):
            return f"a new browser tab {_relation('is', negated)} opened"
        case c.Downloaded(name, negated):
            return f"{quote(name)} {_relation('is', negated)} downloaded"


def _state(state: c.StateName, negated: bool) -> str:
    return state_word(state, not negated).replace("required", "marked required")


def _relation(relation: c.Relation, negated: bool) -> str:
    return _VERBS.get(relation, (f"is {relation}", f"is not {relation}"))[negated]
