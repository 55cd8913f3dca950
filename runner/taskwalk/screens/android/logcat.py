"""Reads crashes and the log. It never clears the phone's own, and tells new lines from old."""

import re
from collections import Counter
from collections.abc import Collection

from taskwalk.errors import StepError
from taskwalk.screens.android.adb import Link

_FAULTS = "logcat -b crash -d -v threadtime -t 2000; logcat -b events -d -v threadtime -s am_anr"
_MOST_LINES = 1000
_PREFIX = re.compile(r"^.*? [VDIWEF] [^:]*: ?|^[VDIWEF]/[^:]*: ?")
# Some builds log each shell command, and a secret that is typed in pieces would escape masking.
_TYPING = re.compile(r"input text|ADB_INPUT_B64|\b[VDIWEF][ /]adbd\b|Input\s*: inject")
_SYSTEM_SAYS = {
    "Application Error": "has stopped",
    "Application Not Responding": "is not responding",
}


class Logcat:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._old_faults: Counter[str] | None = None
        self._last_line = ""

    def begin(self) -> None:
        if self._old_faults is None:
            self.forget_faults()
        self._last_line = next(reversed(self._lines(1)), "")

    def forget_faults(self) -> None:
        self._old_faults = Counter(self._link.ask(_FAULTS).splitlines())

    def crash(self, packages: Collection[str], focus: str) -> str:
        """Of one of these apps, since faults were last forgotten."""
        old, new = Counter(self._old_faults), []
        for line in self._link.ask(_FAULTS).splitlines():
            old[line] -= 1
            new += [line] if old[line] < 0 else []
        return read_crash(new, packages, focus)

    def since_beginning(self) -> str:
        try:
            lines = self._lines(_MOST_LINES)
        except StepError:
            return ""
        if self._last_line in lines:
            lines = lines[lines.index(self._last_line) + 1 :]
        return "\n".join(line for line in lines if not _TYPING.search(line))

    def _lines(self, count: int) -> list[str]:
        lines = self._link.ask(f"logcat -d -v threadtime -t {count}").splitlines()
        return [line for line in lines if line and not line.startswith("--------- ")]


def read_crash(lines: list[str], packages: Collection[str], focus: str) -> str:
    said = [_PREFIX.sub("", line).strip() for line in lines]
    for package in packages:
        process = rf"{re.escape(package)}(?::[\w.]+)?"
        for number, line in enumerate(said):
            later = said[number + 1 : number + 8]
            if re.match(rf"Process: {process}(?:,|$)", line):
                return f"{' '.join(later[:2]) or 'an exception'}, in {package}"
            if re.search(rf">>> {process} <<<", line):
                signal = next((one for one in later if one.startswith("signal ")), "a signal")
                return f"{signal}, in {package}"
            if frozen := re.match(rf"\[\d+,\d+,{process},-?\d+,(.*?)\]?$", line):
                return f"{package} is not responding: {frozen[1]}"
        title, _, owner = focus.partition(": ")
        if title in _SYSTEM_SAYS and re.fullmatch(process, owner):
            return f"{package} {_SYSTEM_SAYS[title]}"
    return ""
