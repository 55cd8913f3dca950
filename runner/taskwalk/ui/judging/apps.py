"""Judges claims about a desktop's or a phone's apps and windows."""

import re

from taskwalk.ui.checks import Running, WindowOpen
from taskwalk.ui.finding.fit import Fit, fit
from taskwalk.ui.snapshot import DIALOGS, Snapshot, Tab
from taskwalk.ui.verdict import Verdict

_TITLE_PARTS = re.compile(r"\s[-–—|]\s")


def window_fit(name: str, title: str) -> Fit:
    """A title such as "notes.txt - Editor" names the window twice."""
    return fit(name, [title, *_TITLE_PARTS.split(title)])


def windows_for(name: str, snapshot: Snapshot) -> list[Tab]:
    """One that the run didn't open, and so has no address, counts only by its whole title."""
    return [tab for tab in snapshot.tabs if tab.address or fit(name, [tab.title]) is Fit.EXACT]


def judge_app(check: Running | WindowOpen, snapshot: Snapshot) -> Verdict:
    return _running(check, snapshot) if isinstance(check, Running) else _window(check, snapshot)


def _running(check: Running, snapshot: Snapshot) -> Verdict:
    app = f'the "{check.name}" app' if check.name else "the app"
    if not snapshot.is_native:
        return Verdict(None, why=f"a browser can't tell whether {app} is running", unnamed=True)
    if (runs := (snapshot.running or {}).get(check.name)) is None:
        unknown = f'no app is called "{check.name}", or the device doesn\'t tell what is running'
        why = unknown if check.name else 'no "app" is set'
        return Verdict(None, why=why)
    state = "running" if runs else "not running"
    why = f"expected {app} {'not ' * check.negated}to be running, but it is {state}"
    return Verdict(runs != check.negated, f"T{app[1:]} is {state}.", why)


def _window(check: WindowOpen, snapshot: Snapshot) -> Verdict:
    dialogs = (node for node in snapshot.nodes if node.role in DIALOGS)
    titles = [tab.title for tab in windows_for(check.name, snapshot)]
    titles += [node.name or next(iter(node.lines), "") for node in dialogs]
    fits = {title: window_fit(check.name, title) for title in titles if title}
    best = min(fits, key=fits.__getitem__, default="")
    listed = ", ".join(f'"{title}"' for title in fits)
    observed = f"The open windows: {listed}" if fits else "No window is open."
    if best and fits[best] <= Fit.DECORATED:
        why = f'expected the "{check.name}" window not to be open, but it is'
        return Verdict(not check.negated, observed, why)
    # In a page or on a phone, testers call any panel a window.
    if not snapshot.is_native or not (
        snapshot.tabs or snapshot.astray or not snapshot.root.caption
    ):
        return Verdict(None, observed, f'no window is called "{check.name}"', unnamed=True)
    if best and fits[best] is Fit.PARTIAL:
        why = f'no window is called exactly "{check.name}", but there is "{best}"'
        return Verdict(None, observed, f"{why}. Give the whole title")
    instead = f"the windows are {listed}" if fits else "none is"
    why = f'expected the "{check.name}" window to be open, but {instead}'
    return Verdict(check.negated, observed, why)
