"""Gives each typed password a secret's name, and keeps its value out of every sentence."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from itertools import count

from taskwalk.language.variables import escape
from taskwalk.secrets import Secrets
from taskwalk.ui.target import quote

SENSITIVE = re.compile(
    r"pass[ _-]?(?:word|wort|code|phrase)|passwd|secret|credential|密码|(?<![a-z])(?:pin|token|pwd"
    r"|pass|otp|cv[cv]|(?:api|access|private|licen[cs]e)[ _-]?key|card[ _-]?number)(?![a-z])",
    re.IGNORECASE,
)
"""Finds the name of a field or a variable that is for secrets."""
_SHORTEST_TELLING = 8


class Passwords:
    """In memory only."""

    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ
        self.values: dict[str, str] = {}

    def name_for(self, value: str, field: str) -> str:
        """After the field, and never the name of a variable that holds something else."""
        if known := next((name for name, one in self.values.items() if one == value), None):
            return known
        ascii_only = unicodedata.normalize("NFKD", field).encode("ascii", "ignore").decode()
        stem = "_".join(re.findall(r"[A-Z]+", ascii_only.upper())[:3])
        # Such a name may be the system's own, or a model's key.
        stem = stem if re.search("PASS|PIN|SECRET|CODE|TOKEN", stem) else "PASSWORD"
        stem = "PASSWORD" if stem.endswith("AUTH_TOKEN") else stem
        names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
        free = (name for name in names if name not in self.values)
        name = next(name for name in free if self._environ.get(name, value) in (value, ""))
        self.values[name] = value
        return name

    def conceal(self, sentence: str) -> str:
        for name, value in sorted(self.values.items(), key=lambda one: -len(one[1])):
            written = quote(escape(value))
            sentence = sentence.replace(written, quote(reference(name)))
            if _is_telling(value):
                sentence = sentence.replace(written[1:-1], reference(name))
        return sentence

    def unset(self, sentences: list[str]) -> list[str]:
        """The names that these use, and that a run would not find."""
        used = (name for name in self.values if any(reference(name) in one for one in sentences))
        return [name for name in used if self._environ.get(name) != self.values[name]]


def reference(name: str) -> str:
    return f"${{secret:{name}}}"


def guard_of(values: Iterable[str]) -> Secrets:
    """Finds the secrets that a sentence can't hold by chance."""
    guard = Secrets({})
    guard.add(filter(_is_telling, values))
    return guard


def _is_telling(value: str) -> bool:
    """Such passwords as "admin" are also the innocent words of addresses and labels."""
    return len(value) >= _SHORTEST_TELLING and not value.isalpha()
