"""Says what an action comes to on the task's platform, or that the platform doesn't have it."""

import re
from dataclasses import replace

from taskwalk.errors import StepError
from taskwalk.language.keys import DEVICE_KEYS
from taskwalk.language.names import is_app_id
from taskwalk.language.printer import sentence
from taskwalk.running.acting.aim import Aim, CannotAim
from taskwalk.running.failures import Undecided
from taskwalk.ui import actions as a
from taskwalk.ui.finding.find import find
from taskwalk.ui.finding.fit import Fit
from taskwalk.ui.judging.apps import window_fit, windows_for
from taskwalk.ui.snapshot import Node, Snapshot
from taskwalk.ui.target import Target
from taskwalk.ui.verdict import Verdict

MENUS = frozenset({"menu", "menuitem", "menuitemcheckbox", "menuitemradio"})
_NOT_IN_A_BROWSER = (a.InstallApp, a.UninstallApp, a.ClearAppData, a.Rotate, a.ListOpen)
_LINK = re.compile(r"(?!file:|javascript:|content:|intent:)[a-z][a-z0-9+.-]*://", re.IGNORECASE)


def refuse_in_browser(action: a.Action) -> None:
    is_key = isinstance(action, a.Press) and action.keys in DEVICE_KEYS
    is_swipe = isinstance(action, a.Swipe) and action.target
    if is_key or is_swipe or isinstance(action, _NOT_IN_A_BROWSER):
        raise StepError(
            f"“{sentence(action)}” is for a desktop or a phone, and this task runs in a browser. "
            'Set "platform" in a rules file.'
        )


def for_native(action: a.ScreenAction, app: str) -> a.ScreenAction:
    match action:
        case a.Open(address) if is_app_id(address):
            return a.OpenApp(address)
        case a.OpenApp("") | a.CloseApp("") | a.UninstallApp("") | a.ClearAppData(""):
            return replace(action, name=app)
        case a.CloseTab():
            # A driver would close the whole window.
            raise Undecided(Verdict(None, why="it is not clear which tab is meant", unnamed=True))
    return action


def is_deep_link(address: str) -> bool:
    return bool(_LINK.match(address))


def button_or_key(click: a.Click, snapshot: Snapshot) -> a.ScreenAction:
    """For "Press Back" on a phone."""
    if find(click.target, snapshot, "press").fit > Fit.DECORATED:
        return a.Press(click.or_key)
    if click.or_key == "Home":
        raise StepError(
            'Both the phone and the app have a Home button. Write "Press the Home key" for the '
            "phone's, or \"Tap Home\" for the app's."
        )
    return click


def menu_path(action: a.ScreenAction, snapshot: Snapshot) -> list[str]:
    """The names to click in turn for "File > Save As", unless a control has that whole name."""
    match action:
        case a.Select(option, Target(words, "menu") as menu) if snapshot.is_native and words:
            is_menu = find(Target(words), snapshot, "press", lambda n: n.role in MENUS).nodes
            return [words, *_parts(option)] if is_menu and menu == Target(words, "menu") else []
        case a.Select(whole, None):
            pass
        case a.Click(target, "click") if target == Target(target.words, target.kind):
            whole = target.words
        case _:
            return []
    names = _parts(whole)
    if len(names) < 2 or find(Target(whole), snapshot, "press").nodes:
        return []
    is_there = find(Target(names[0]), snapshot, "press").fit <= Fit.DECORATED
    return names if is_there or snapshot.is_native else []


def _parts(path: str) -> list[str]:
    names = [name.strip() for name in re.split(r" (?:-?>|[›»→]) ", path)]
    return names if all(names) else [path]


def window_to_close(action: a.CloseWindow, snapshot: Snapshot) -> Aim:
    """It switches to that window first."""
    windows = windows_for(action.name, snapshot) if action.name else []
    fits = {tab: window_fit(action.name, tab.title) for tab in windows}
    best = min(fits.values(), default=Fit.NONE)
    fitting = [tab for tab, found in fits.items() if found is best is not Fit.NONE]
    has_windows = snapshot.is_native and bool(snapshot.tabs)
    if has_windows and not action.name:
        return Aim(None)
    if len(fitting) > 1:
        titles = " and ".join(f'"{tab.title}"' for tab in fitting)
        why = f'several windows fit "{action.name}": {titles}'
        raise CannotAim(Verdict(None, why=why), ambiguous=True)
    if fitting and (has_windows or (best <= Fit.DECORATED and len(snapshot.tabs) > 1)):
        window = Node("window", fitting[0].title, ref=fitting[0].ref)
        return Aim(a.SwitchTab(action.name), (window,), best)
    why = f'no window is called "{action.name}"'
    if has_windows:
        titles = ", ".join(f'"{tab.title}"' for tab in windows) or "none"
        raise CannotAim(Verdict(False, f"The open windows: {titles}", why))
    # In a page or on a phone, testers call any panel a window.
    why = why if action.name else "it is not clear which window is meant"
    raise CannotAim(Verdict(None, why=why, unnamed=True), ambiguous=True)
