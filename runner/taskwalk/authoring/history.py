"""The shell's history. A line reaches the file only once it is known to hold no secret."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from prompt_toolkit.history import FileHistory

from taskwalk.authoring.live import Live
from taskwalk.authoring.passwords import SENSITIVE
from taskwalk.authoring.saving import spells_login
from taskwalk.errors import StepError
from taskwalk.language.understand import lines_of
from taskwalk.plan.model import Step
from taskwalk.results.versions import newer
from taskwalk.running.sentences import script_of
from taskwalk.secrets import Secrets
from taskwalk.ui.actions import AskModel, Judge, Type
from taskwalk.ui.finding.find import find
from taskwalk.ui.snapshot import Snapshot

_VARIABLE = re.compile(r"\$\{[^{}]*\}")
_SHORTEST_SECRET = 4
FORMAT = 1
_HEAD = "# taskwalk shell history, format "
"""prompt_toolkit passes over such a line."""


class History(FileHistory):
    """Within one session, every line can be called up again."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._path, self.problem = path, ""
        """Why the file is left alone, if it is."""
        with suppress(OSError), path.open("rb") as file:
            found = re.match(rf"{_HEAD}(\d{{1,9}})", file.readline(100).decode(errors="replace"))
            if found and int(found[1]) > FORMAT:
                self.problem = newer(path, int(found[1]), FORMAT)

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return [] if self.problem else list(super().load_history_strings())
        return []

    def store_string(self, string: str) -> None:
        pass

    def keep(self, line: str) -> None:
        if self.problem:
            return
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with open(self._path, "ab", opener=partial(os.open, mode=0o600)) as file:
                if not file.tell():
                    file.write(f"{_HEAD}{FORMAT}\n".encode())
            super().store_string(line)


def may_hold_secret(line: str, live: Live, screens: Iterable[Snapshot | None]) -> bool:
    """`screens` are those that the line may have typed on."""
    bare, known = _VARIABLE.sub(" ", line), Secrets({})
    named = (value for name, value in live.environ.items() if SENSITIVE.search(name))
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
        if is_free and (has_masked or SENSITIVE.search(bare)):
            return True
        for typing in (each for each in one.meaning or () if isinstance(each, Type)):
            is_spelled_out = _VARIABLE.sub("", typing.text).strip()
            if is_spelled_out and _is_for_secrets(typing, seen, has_masked):
                return True
    return bool(re.search(rf"(?:{SENSITIVE.pattern})=", bare, re.IGNORECASE))


def _is_for_secrets(typing: Type, screens: Iterable[Snapshot], has_masked: bool) -> bool:
    if typing.target is None:
        return has_masked
    found = [node for one in screens for node in find(typing.target, one, "type").nodes]
    is_masked = any("masked" in node.states for node in found) if found else has_masked
    return is_masked or bool(SENSITIVE.search(str(typing.target)))
