"""Where the shell's lines come from: a person at a terminal, or a pipe."""

import codecs
import locale
import sys
from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO, Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import Completer

from taskwalk.authoring.attended import Choice
from taskwalk.authoring.history import History
from taskwalk.errors import UsageError
from taskwalk.translation import tr

_CHOICES: tuple[Choice, ...] = ("retry", "skip", "stop")


class Lines(Protocol):
    def read(self, prompt: str) -> str:
        """Raises `EOFError` at the end."""

    def keep(self, line: str) -> None:
        """For later sessions."""


class Pipe:
    """Python would read it in Windows's code page, and a garbled text is "not shown" anywhere."""

    def __init__(self) -> None:
        self._lines = _lines_of(sys.stdin.buffer) if sys.stdin else iter(())

    def read(self, prompt: str) -> str:
        if (line := next(self._lines, None)) is None:
            raise EOFError
        return line

    def keep(self, line: str) -> None:
        pass


def _lines_of(stream: BinaryIO) -> Iterator[str]:
    """Each as soon as it has come. UTF-16 is what Windows PowerShell writes into a file."""
    first, number = stream.readline(), 1
    try:
        if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            yield from (first + stream.read()).decode("utf-16").split("\n")
            return
        for line in chain([first], iter(stream.readline, b"")) if first else ():
            try:
                text = line.decode("utf-8-sig")
            except UnicodeDecodeError:
                text = line.decode(locale.getencoding())
            yield text
            number += 1
    except UnicodeDecodeError:
        raise UsageError(f"Line {number} of the input can't be read. Send it as UTF-8.") from None


class Keyboard:
    def __init__(self, history: History, completer: Completer) -> None:
        self.keep = history.keep
        self._session: PromptSession[str] = PromptSession(
            history=history,
            completer=completer,
            complete_while_typing=False,
            auto_suggest=AutoSuggestFromHistory(),
        )
        self._typed: list[str] = []

    def read(self, prompt: str) -> str:
        """Several lines that were pasted at once come one by one."""
        while not self._typed:
            try:
                self._typed = self._session.prompt([("bold", prompt)]).splitlines()
            except KeyboardInterrupt:
                continue
        return self._typed.pop(0)

    def discard(self) -> None:
        """What was pasted after a line that did not pass."""
        self._typed.clear()

    def choose(self) -> Choice:
        asking: PromptSession[str] = PromptSession([("bold", tr("retry, skip or stop? "))])
        while True:
            try:
                typed = asking.prompt().strip().lower()
            except (KeyboardInterrupt, EOFError):
                return "stop"
            if len(fits := [one for one in _CHOICES if one.startswith(typed)]) == 1:
                return fits[0]
