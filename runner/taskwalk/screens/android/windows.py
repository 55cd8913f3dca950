"""What Android's window manager says that a tree doesn't: the lock, the keyboard, the activity."""

import re
from dataclasses import dataclass

from taskwalk.screens.android.adb import Link
from taskwalk.screens.phone.boxes import between
from taskwalk.ui.snapshot import Box

_LINES = (
    "WINDOW MANAGER|mCurrentFocus|mFocusedApp|InsetsSource |Lockscreen=|[sS]howing=|occluded="
    "|screenState=|mAwake=|mScreenOnFully=| Toast"
)
_INSET = re.compile(
    r"InsetsSource .*?type=(\w+) frame=\[(\d+),(\d+)\]\[(\d+),(\d+)\].*?visible=(\w+)", re.I
)
_KEYBOARDS = ("ime", "ITYPE_IME")
_BARS = ("statusBars", "navigationBars", "ITYPE_STATUS_BAR", "ITYPE_NAVIGATION_BAR")
_LOCKED = re.compile(r"^\s*showing=true|\b(?:mShowingLockscreen|isKeyguardShowing)=true", re.M)


@dataclass(frozen=True)
class Windows:
    focus: str = ""
    """The title of the window that takes keys."""
    activity: str = ""
    is_locked: bool = False
    is_dark: bool = False
    has_toast: bool = False
    keyboard: Box | None = None
    tells_of_keyboard: bool = False
    """Android does from version 11."""
    bars: tuple[Box, ...] = ()


def ask_windows(link: Link) -> Windows:
    return read_windows(link.ask_lines("dumpsys window", _LINES))


def read_windows(said: str) -> Windows:
    # It opens with how things stood at the last freeze, in the very same words.
    said = said[max(0, said.find("WINDOW MANAGER POLICY STATE")) :]
    focus = re.search(r"mCurrentFocus=Window\{\S+ (?:u\d+ )?([^}]*)", said)
    activity = re.search(r"mFocusedApp=.*? ([\w.]+/[\w.$]+)", said)
    activity = activity or re.search(r"mCurrentFocus=.*? ([\w.]+/[\w.$]+)", said)
    insets: dict[str, Box | None] = {}
    for kind, *edges, visible in _INSET.findall(said):
        box = between(*map(int, edges))
        insets.setdefault(kind, box if visible == "true" and box.area else None)
    return Windows(
        focus=focus[1] if focus else "",
        activity=activity[1] if activity else "",
        # A call or an alarm may be shown over the lock.
        is_locked=bool(_LOCKED.search(said)) and not re.search(r"^\s*occluded=true", said, re.M),
        is_dark=_is_dark(said),
        has_toast=bool(re.search(r"Window #\d+ Window\{\S+ u\d+ Toast\}", said)),
        keyboard=next(filter(None, map(insets.get, _KEYBOARDS)), None),
        tells_of_keyboard=any(kind in insets for kind in _KEYBOARDS),
        bars=tuple(filter(None, map(insets.get, _BARS))),
    )


def _is_dark(said: str) -> bool:
    """A folding phone has a second display, which is off while the first is in use."""
    facts = (set(re.findall(rf"\b{name}=(\w+)", said)) for name in ("mAwake", "mScreenOnFully"))
    return "screenState=SCREEN_STATE_OFF" in said or {"false"} in facts


def ask_keyboard(link: Link, windows: Windows, screen: Box) -> Box | None:
    if windows.tells_of_keyboard:
        return windows.keyboard
    said = link.ask_lines("dumpsys input_method", "mInputShown|mWindowVisible|touchableRegion")
    if "mInputShown=true" not in said or "mWindowVisible=false" in said:
        return None
    region = re.search(r"touchableRegion=SkRegion\(\(\d+,(\d+),\d+,(\d+)\)", said)
    height = int(region[2]) - int(region[1]) if region else screen.height * 0.45
    return between(0, screen.bottom - height, screen.right, screen.bottom)
