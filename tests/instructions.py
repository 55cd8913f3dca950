"""Hypothesis strategies for every action and check."""

from typing import get_args

from hypothesis import strategies as st

from taskwalk.language.keys import DEVICE_KEYS
from taskwalk.ui import actions as a
from taskwalk.ui import checks as c
from taskwalk.ui.target import CONTAINER_KINDS, LAST, Kind, Target


def one_of(literal):
    return st.sampled_from(get_args(literal))


AWKWARD = ['"', "'", "“", "`", "\\", "\n", "${x}", " in the ", " and ", " is not ", ".", "Enter"]
texts = st.lists(st.text(max_size=4) | st.sampled_from(AWKWARD), max_size=4).map("".join)
words = texts.filter(str.strip)
ordinals = st.none() | st.just(LAST) | st.integers(1, 120)
numbers = st.integers(0, 999).map(str) | st.just("${n}")
negated = st.booleans()


def simple(kinds):
    kind = st.sampled_from(kinds)
    real_kind = kind.filter(lambda one: one not in ("", "text"))
    return (
        st.builds(Target, words, kind, ordinal=ordinals)
        | st.builds(Target, kind=real_kind, ordinal=ordinals)
        | st.builds(Target, kind=kind, test_id=words, ordinal=ordinals)
    )


def placed(inner, within, beside):
    if beside and not inner.words and inner.kind in CONTAINER_KINDS:
        beside = None
    return Target(inner.words, inner.kind, within, beside, inner.ordinal, inner.test_id)


KINDS = get_args(Kind)


def targets(kinds=KINDS):
    container = simple(("", *CONTAINER_KINDS))
    within = st.none() | st.builds(placed, container, st.none() | container, st.none())
    return st.builds(placed, simple(kinds), within, st.none() | simple(KINDS))


anything = targets()
fields = targets(("", "field", "dropdown"))
textual = st.sampled_from(["contains", "is", "starts with", "ends with", "matches"])
counted = st.sampled_from(["is", "greater than", "less than", "at least", "at most"])
containers = simple(("", *CONTAINER_KINDS))
controls = st.builds(Target, words | st.just(""), st.just("checkbox"), st.none() | containers)
series = st.builds(c.Series, containers) | st.builds(c.Series, st.none() | containers, words)
patterns = words.map(lambda text: c.NumberIn(text + "{number}"))
totals = patterns | st.builds(c.Size, containers) | st.builds(c.Sum, series)
operand = numbers | totals | simple(KINDS)
operator = st.sampled_from("+-*/")
arithmetic = (
    st.tuples(operand)
    | st.tuples(operand, operator, operand)
    | st.tuples(st.just("("), operand, operator, operand, st.just(")"), operator, operand)
)
CHECKS = {
    c.Shown: st.builds(c.Shown, words, negated, negated)
    | st.builds(c.Shown, words, negated, message=st.sampled_from(["is", "contains"])),
    c.Before: st.builds(c.Before, words, words),
    c.Reported: st.builds(c.Reported, words, negated),
    c.Every: st.builds(c.Every, series, one_of(c.Relation), texts, negated),
    c.EveryState: st.builds(c.EveryState, controls, one_of(c.StateName), negated),
    c.Sorted: st.builds(c.Sorted, series, negated, negated),
    c.Amount: st.builds(c.Amount, anything | totals, counted, arithmetic),
    c.Present: st.builds(c.Present, anything, negated),
    c.Value: st.builds(c.Value, anything, one_of(c.Relation), texts, negated),
    c.Count: st.builds(c.Count, anything, counted, numbers),
    c.State: st.builds(c.State, anything, one_of(c.StateName), negated),
    c.Address: st.builds(c.Address, textual, words, negated),
    c.Title: st.builds(c.Title, textual, words, negated, negated),
    c.OnPage: st.builds(c.OnPage, words, negated),
    c.Running: st.builds(c.Running, words | st.just(""), negated),
    c.WindowOpen: st.builds(c.WindowOpen, words, negated),
    c.NewTab: st.builds(c.NewTab, negated),
    c.Downloaded: st.builds(c.Downloaded, words, negated),
}
checks = st.one_of(*CHECKS.values())
name = st.from_regex(r"[a-z][a-z_]{0,6}", fullmatch=True)
keys = st.sampled_from(["Enter", "Delete", "Ctrl+S", "Ctrl+Alt+Shift+F5", "ArrowDown", "5", "A"])
addresses = st.from_regex(r"(https://shop\.test|\$\{url\})?/[!-~]{0,8}", fullmatch=True)
ACTIONS = {
    a.Open: st.builds(a.Open, addresses),
    a.Navigate: st.builds(a.Navigate, st.sampled_from(["back", "forward", "reload"])),
    a.OpenApp: st.builds(a.OpenApp, words | st.just("")),
    a.CloseApp: st.builds(a.CloseApp, words | st.just("")),
    a.InstallApp: st.builds(a.InstallApp, words),
    a.UninstallApp: st.builds(a.UninstallApp, words | st.just("")),
    a.ClearAppData: st.builds(a.ClearAppData, words | st.just("")),
    a.Rotate: st.builds(a.Rotate, st.sampled_from(["portrait", "landscape"])),
    a.CloseWindow: st.builds(a.CloseWindow, words | st.just("")),
    a.ListOpen: st.builds(a.ListOpen, st.sampled_from(["windows", "processes"])),
    a.AskModel: st.builds(a.AskModel, words.map(str.strip)),
    a.Judge: st.builds(a.Judge, words.map(str.strip)),
    a.Click: st.builds(
        a.Click, anything | st.builds(Target, point=st.just((10, 799))), one_of(a.Gesture)
    ),
    a.Type: st.builds(a.Type, texts, st.none() | fields),
    a.Select: st.builds(a.Select, words, st.none() | anything),
    a.Toggle: st.builds(a.Toggle, targets(("", "checkbox", "switch", "radio button")), negated),
    a.Press: st.builds(a.Press, keys | st.sampled_from(["Home", *DEVICE_KEYS])),
    a.Upload: st.builds(a.Upload, words, st.none() | anything),
    a.Drag: st.builds(a.Drag, anything, anything),
    a.ScrollTo: st.builds(a.ScrollTo, anything),
    a.Scroll: st.builds(a.Scroll, one_of(a.Direction) | st.sampled_from(["top", "bottom"])),
    a.Swipe: st.builds(a.Swipe, one_of(a.Direction), st.none() | anything),
    a.Answer: st.builds(a.Answer, negated),
    a.SwitchTab: st.builds(a.SwitchTab, words | st.just("")),
    a.CloseTab: st.just(a.CloseTab()),
    a.Wait: st.builds(a.Wait, numbers | st.just("0.25")),
    a.WaitUntil: st.builds(a.WaitUntil, checks),
    a.Ensure: st.builds(a.Ensure, checks),
    a.WaitForPage: st.just(a.WaitForPage()),
    a.TakeScreenshot: st.just(a.TakeScreenshot()),
    a.Remember: st.builds(a.Remember, anything | totals, name),
    a.Report: st.builds(a.Report, anything),
    a.UseTool: st.builds(a.UseTool, name, st.lists(st.tuples(name, texts), max_size=3).map(tuple)),
}
