"""Where the shell's lines come from: a person at a terminal, or a pipe."""

import sys
from typing import Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import Completer

from taskwalk.authoring.attended import Choice
from taskwalk.authoring.history import History
from taskwalk.translation import tr

_CHOICES: tuple[Choice, ...] = ("retry", "skip", "stop")


class Lines(Protocol):
    def read(self, prompt: str) -> str:
        """Raises `EOFError` at the end."""

    def keep(self, line: str) -> None:
        """For later sittings."""


class Pipe:
    def read(self, prompt: str) -> str:
        if not (line := sys.stdin.readline() if sys.stdin else ""):
            raise EOFError
        return line.removeprefix("\ufeff")

    def keep(self, line: str) -> None:
        pass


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
