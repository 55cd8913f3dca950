"""The shell's history. A line reaches the file only once it is known to hold no secret."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from prompt_toolkit.history import FileHistory

from taskwalk.authoring.live import Live
from taskwalk.authoring.saving import spells_login
from taskwalk.errors import StepError
from taskwalk.language.understand import lines_of
from taskwalk.plan.model import Step
from taskwalk.running.sentences import script_of
from taskwalk.secrets import Secrets
from taskwalk.ui.actions import AskModel, Judge, Type
from taskwalk.ui.finding.find import find
from taskwalk.ui.snapshot import Snapshot

_VARIABLE = re.compile(r"\$\{[^{}]*\}")
_SENSITIVE = re.compile(
    r"pass[ _-]?(?:word|wort|code|phrase)|passwd|secret|credential|密码|(?<![a-z])(?:pin|token|pwd"
    r"|pass|otp|cv[cv]|(?:api|access|private|licen[cs]e)[ _-]?key|card[ _-]?number)(?![a-z])",
    re.IGNORECASE,
)
_SHORTEST_SECRET = 4


class History(FileHistory):
    """Within one sitting, every line can be called up again."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._path = path

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return list(super().load_history_strings())
        return []

    def store_string(self, string: str) -> None:
        pass

    def keep(self, line: str) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            os.close(os.open(self._path, os.O_CREAT | os.O_WRONLY, 0o600))
            super().store_string(line)


def may_hold_secret(line: str, live: Live, screens: Iterable[Snapshot | None]) -> bool:
    """`screens` are those that the line may have typed on."""
    bare, known = _VARIABLE.sub(" ", line), Secrets({})
    named = (value for name, value in live.environ.items() if _SENSITIVE.search(name))
    known.add(value for value in named if len(value) >= _SHORTEST_SECRET)
    if live.project.secrets.shows(bare) or known.shows(bare) or spells_login(line):
        return True
    if re.fullmatch(r"/[a-z]+(?: .*)?", line):  # A command takes only a task's name.
        return False
    try:
        lines = list(lines_of(script_of(Step(line), live.task)))
    except StepError:
        return True
    seen = [one for one in screens if one]
    has_masked = any("masked" in node.states for one in seen for node in one.nodes)
    for one in lines:
        # Nobody knows which words of such a sentence were meant for which field.
        is_free = not one.meaning or isinstance(one.meaning[0], AskModel | Judge)
        if is_free and (has_masked or _SENSITIVE.search(bare)):
            return True
        for typing in (each for each in one.meaning or () if isinstance(each, Type)):
            is_spelled_out = _VARIABLE.sub("", typing.text).strip()
            if is_spelled_out and _is_for_secrets(typing, seen, has_masked):
                return True
    return bool(re.search(rf"(?:{_SENSITIVE.pattern})=", bare, re.IGNORECASE))


def _is_for_secrets(typing: Type, screens: Iterable[Snapshot], has_masked: bool) -> bool:
    if typing.target is None:
        return has_masked
    found = [node for one in screens for node in find(typing.target, one, "type").nodes]
    is_masked = any("masked" in node.states for node in found) if found else has_masked
    return is_masked or bool(_SENSITIVE.search(str(typing.target)))
