"""Makes what a setup left fit to travel: without secrets, and without this worker's ports."""

import dataclasses
import os
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from taskwalk.plan.model import Opening
from taskwalk.running.items.sites import Sites
from taskwalk.secrets import Secrets

T = TypeVar("T")

_TOKEN = re.compile("\0(secret|site):([^\0]*)\0")


@dataclasses.dataclass(frozen=True)
class Handover:
    secrets: Secrets
    secret_names: Collection[str]
    sites: Sites
    project: Path

    def packed(self, value: T) -> T:
        names = filter(self.secrets.has, self.secret_names)
        tokens = {self.secrets.get(name): f"\0secret:{name}\0" for name in names}
        patterns = list(map(re.escape, sorted(tokens, key=len, reverse=True)))
        for folder, host in self.sites.hosts().items():
            tokens[host] = f"\0site:{self._name_of(folder)}\0"
            patterns.insert(0, rf"{re.escape(host)}(?!\d)")
        if not tokens:
            return value
        pattern = re.compile("|".join(patterns))
        return _mapped(value, lambda text: pattern.sub(lambda one: tokens[one[0]], text))

    def unpacked(self, value: T) -> T:
        """Raises `StepError` for a secret that is not set here."""

        def meant(token: re.Match[str]) -> str:
            if token[1] == "secret":
                return self.secrets.get(token[2])
            return self.sites.host((self.project.resolve() / token[2]).resolve())

        return _mapped(value, lambda text: _TOKEN.sub(meant, text))

    def _name_of(self, folder: Path) -> str:
        with suppress(ValueError):  # It is on another drive.
            folder = Path(os.path.relpath(folder, self.project.resolve()))
        return folder.as_posix()


def _mapped(value: T, change: Callable[[str], str]) -> T:
    new: Any = value
    if isinstance(value, str):
        new = change(value)
    elif isinstance(value, list | tuple):
        new = type(value)(_mapped(one, change) for one in value)
    elif isinstance(value, dict):
        new = {key: _mapped(one, change) for key, one in value.items()}
    elif dataclasses.is_dataclass(value) and not isinstance(value, type | Opening):
        names = (field.name for field in dataclasses.fields(value))
        new = dataclasses.replace(value, **{n: _mapped(getattr(value, n), change) for n in names})
    return cast("T", new)
