"""Sends keys and text to Android. Text only ever reaches its shell quoted."""

import base64
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from shlex import quote

from taskwalk.errors import StepError
from taskwalk.screens.android.adb import Link, complaint

ADB_KEYBOARD = "com.android.adbkeyboard/.AdbIME"
_GET_IT = "Install ADBKeyboard (github.com/senzhk/ADBKeyBoard) on the phone"
_CODES = {
    "Backspace": "DEL",
    "Delete": "FORWARD_DEL",
    "End": "MOVE_END",
    "Recents": "APP_SWITCH",
    **{f"Arrow{way}": f"DPAD_{way.upper()}" for way in ("Up", "Down", "Left", "Right")},
    **{key: f"{key.upper()}_LEFT" for key in ("Ctrl", "Alt", "Shift", "Meta")},
}
_REFUSED = re.compile(r"Exception|^Error|Unknown command|^Usage|not found", re.MULTILINE)
_LONGEST_COMMAND = 900
"""An old phone takes no more than 1,024 bytes."""
_BURST = 8
"""Apps lose characters from longer bursts of keys."""
_BINDING = 3


class Keys:
    def __init__(self, link: Link, level: int) -> None:
        """`level` is Android's API level, or 0 where the phone doesn't say."""
        self._link, self._level = link, level
        self.always_by_keyboard = False
        self._restore = ""
        """The command that gives the user's keyboard back, while that is owed."""

    def send(self, command: str) -> None:
        """Of `input`, which on many phones exits with 0 whatever has happened."""
        said, succeeded = self._link.do(command)
        if "INJECT_EVENTS" in said:
            raise StepError(
                "The phone refuses touches and keys from ADB. In its developer options, turn on "
                '"USB debugging (Security settings)".'
            )
        if not succeeded or _REFUSED.search(said):
            why = "" if "input text" in command else f": {complaint(said)}"
            raise StepError(f"The phone did not take the input{why}.")

    def press(self, keys: str) -> None:
        names = (_CODES.get(k) or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", k) for k in keys.split("+"))
        codes = [quote(f"KEYCODE_{name.upper()}") for name in names]
        if len(codes) == 1:
            self.send(f"input keyevent {codes[0]}")
        elif _REFUSED.search(self._link.do(f"input keycombination {' '.join(codes)}")[0]):
            raise StepError(f"This phone can't press {keys}. Keys together need Android 13.")

    def erase(self, text: str) -> None:
        count = len(text)
        # End goes only to the end of a line, and a long text has several.
        after = count if count > 20 or "\n" in text else 0
        codes = ["KEYCODE_MOVE_END", *["KEYCODE_DEL"] * count, *["KEYCODE_FORWARD_DEL"] * after]
        # An old `input` takes the first key and drops the rest.
        together = 40 if self._level >= 19 else 1
        self._send_all([f"input keyevent {' '.join(some)}" for some in _pieces(codes, together)])

    def check(self, text: str) -> None:
        if self._needs_keyboard(text) and not has_adb_keyboard(self._link):
            why = "Android's own commands type only ASCII, on one line"
            why = '"adb_keyboard" is set to always' if self.always_by_keyboard else why
            raise StepError(f"Nothing was typed: {why}. {_GET_IT}.")

    def advice(self) -> str:
        if self.always_by_keyboard:
            return "The app may be rewriting what it is given."
        return f'{_GET_IT}, and set "adb_keyboard" to always.'

    def write(self, text: str) -> bool:
        if self._needs_keyboard(text):
            return self._write_by_keyboard(text)
        # `input text` reads %s as a space, and has no way to escape it but to part the two.
        parts = re.split(r"(?<=%)(?=s)", text)
        bursts = ("".join(burst) for part in parts for burst in _pieces(part, _BURST))
        self._send_all([f"input text {quote(one.replace(' ', '%s'))}" for one in bursts])
        return True

    def give_keyboard_back(self) -> None:
        if self._restore:
            self._link.do(self._restore)
            self._restore = ""

    def _needs_keyboard(self, text: str) -> bool:
        is_plain = text.isascii() and text.isprintable()
        return bool(text) and (self.always_by_keyboard or not is_plain)

    def _send_all(self, commands: list[str]) -> None:
        line = ""
        for command in commands:
            if line and len(line) + len(command) > _LONGEST_COMMAND:
                self.send(line)
                line = ""
            line += f" && {command}" if line else command
        self.send(line)

    def _write_by_keyboard(self, text: str) -> bool:
        try:
            # Where keyboards can't be switched, it may be the one in use.
            is_listening = "ime" not in self._link.lacks
            if is_listening:
                self._switch_keyboard()
                is_listening = self._await_keyboard()
            for piece in _pieces(text, 150):
                encoded = base64.b64encode("".join(piece).encode("utf-8", "replace")).decode()
                said, succeeded = self._link.do(f"am broadcast -a ADB_INPUT_B64 --es msg {encoded}")
                if not succeeded or _REFUSED.search(said):
                    raise StepError("The phone did not pass the text on to ADBKeyboard.")
            return is_listening
        finally:
            with suppress(StepError):  # It is tried again when the run ends.
                self.give_keyboard_back()

    def _switch_keyboard(self) -> None:
        own = self._link.ask("settings get secure default_input_method").strip()
        if own == ADB_KEYBOARD:
            return
        steps = [f"ime set {quote(own)}"] if "/" in own else []
        if ADB_KEYBOARD not in self._link.ask("ime list -s"):
            steps.append(f"ime disable {ADB_KEYBOARD}")
        self._restore = "; ".join(steps)
        said, succeeded = self._link.do(f"ime enable {ADB_KEYBOARD}; ime set {ADB_KEYBOARD}")
        if not succeeded or re.search("Exception|Unknown|Error", said):
            raise StepError(
                f"The phone would not switch to ADBKeyboard: {complaint(said)}. "
                "Turn it on in the phone's keyboard settings."
            )

    def _await_keyboard(self) -> bool:
        """It hears broadcasts only once it is bound to the field and drawn."""
        deadline = time.monotonic() + _BINDING
        while time.monotonic() < deadline:
            said = self._link.ask_lines("dumpsys input_method", "mCurId=|mIsInputViewShown=")
            is_bound = "mCurId=" not in said or f"mCurId={ADB_KEYBOARD}" in said
            if is_bound and ("mIsInputViewShown=true" in said or "mIsInputViewShown" not in said):
                time.sleep(0.3)
                return True
            time.sleep(0.1)
        return False


def has_adb_keyboard(link: Link) -> bool:
    if ADB_KEYBOARD in link.ask("ime list -a -s"):
        return True
    package = ADB_KEYBOARD.partition("/")[0]
    return "ime" in link.lacks and f"package:{package}" in link.ask("pm list packages").split()


def _pieces(whole: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (whole[start : start + size] for start in range(0, len(whole), size))
