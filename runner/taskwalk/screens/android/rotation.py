"""Turns an Android phone, and puts its own rotation settings back."""

import re

from taskwalk.errors import StepError
from taskwalk.screens.android.adb import Link, complaint

_SETTINGS = ("user_rotation", "accelerometer_rotation")
_REFUSED = re.compile(r"Exception|^Error|Unknown|^usage", re.MULTILINE | re.IGNORECASE)


class Rotation:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._undoing: list[str] = []

    def turn(self, quarters: int) -> None:
        undoing = self._undoing or [self._as_it_is(name) for name in _SETTINGS]
        # Some makers keep ADB from writing settings. `wm` has had two names for the same thing.
        ways = {
            "settings put system accelerometer_rotation 0 && "
            "settings put system user_rotation": undoing,
            "wm user-rotation lock": ["wm user-rotation free"],
            "wm set-user-rotation lock": ["wm set-user-rotation free"],
        }
        complaints = []
        for command, way_back in ways.items():
            self._undoing = way_back
            said, succeeded = self._link.do(f"{command} {quarters}")
            if succeeded and not _REFUSED.search(said):
                return
            complaints.append(complaint(said))
        self._undoing = undoing
        raise StepError(f"The phone could not be turned: {complaints[0]}.")

    def put_back(self) -> None:
        while self._undoing:
            self._link.do(self._undoing.pop(0))

    def _as_it_is(self, name: str) -> str:
        value = self._link.ask(f"settings get system {name}").strip()
        if value.isdecimal():
            return f"settings put system {name} {value}"
        return f"settings delete system {name}"
