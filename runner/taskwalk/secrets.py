"""Hands out secrets, and masks them in whatever leaves the runner."""

import base64
import html
import json
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import quote, quote_plus

from taskwalk.errors import StepError
from taskwalk.providers import KEYS_AND_ADDRESSES

MASK = "•••"
REFERENCE = re.compile(r"\$\{\s*secret:\s*([^{}]*?)\s*\}", re.IGNORECASE)
_OTHER_KEYS = r"(?:ANTHROPIC|OPENAI|AZURE_OPENAI|ARK)_(?:API_KEY|AUTH_TOKEN)"
_MODEL_KEYS = re.compile("|".join([_OTHER_KEYS, *(key for key, _ in KEYS_AND_ADDRESSES)]), re.I)
_GAP = r"[\s\-\u00ad\u200b\u2010-\u2013]"
_SHORTEST_SPACED = 6
_SHORTEST_PIECE = 8
_WORD = re.compile(r"[A-Z]?[a-z]{0,13}|[A-Z]{1,13}")


class Secrets:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ
        self._forms: set[tuple[int, str]] = set()
        """How long each is, and its pattern."""
        self._pattern: re.Pattern[str] | None = None
        self.values: set[str] = set()
        self._ends: list[_End] = []
        self._given: set[str] = set()

    def give(self, name: str, value: str) -> None:
        """A secret that a person has typed in. It lasts for this run, and only in memory."""
        self._environ = {**self._environ, name: value}
        self._given.add(name)
        self.add([value])

    def was_given(self, name: str) -> bool:
        return name in self._given

    def __bool__(self) -> bool:
        return self._pattern is not None

    def _value(self, name: str) -> str:
        # Windows ignores the case of a variable's name, and Python hands them all over in capitals.
        same = name.upper() if sys.platform == "win32" and name not in self._given else name
        return self._environ.get(same) or self._environ.get(name, "")

    def has(self, name: str) -> bool:
        return bool(self._value(name)) and not _MODEL_KEYS.fullmatch(name)

    def get(self, name: str) -> str:
        if _MODEL_KEYS.fullmatch(name):
            raise StepError(f"{name} is a model's key, and is never given to an app.")
        value = self._value(name)
        if not value:
            raise StepError(
                f"The secret {name} is not set. Set that environment variable, or add it to .env."
            )
        self.add([value])
        return value

    def add_named_in(self, texts: Iterable[str]) -> None:
        """A page may show a secret before any step has typed it."""
        self.add_named({name for text in texts for name in REFERENCE.findall(text)})

    def add_named(self, names: Iterable[str]) -> None:
        self.add(map(self._value, names))

    def add(self, values: Iterable[str]) -> None:
        new = {value for value in values if value.strip()} - self.values
        if not new:
            return
        self.values |= new
        for value in new:
            self._forms |= {(len(form), _loosely(form)) for form in _forms(value)}
            if len(bare := re.sub(_GAP, "", value)) >= _SHORTEST_SPACED:
                self._forms.add((len(bare), f"{_GAP}*".join(map(re.escape, bare))))
            self._ends += _ends(bare if bare.isdigit() else value)
        longest_first = (pattern for _, pattern in sorted(self._forms, reverse=True))
        self._pattern = re.compile("|".join(longest_first), re.IGNORECASE)

    def shows(self, text: str) -> bool:
        return any(self._spans(text))

    def mask(self, text: str) -> str:
        kept, place = [], 0
        for start, end in sorted(self._spans(text)):
            if start >= place:
                kept += [text[place:start], MASK]
            place = max(place, end)
        return "".join(kept) + text[place:]

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        if self._pattern:
            yield from (found.span() for found in self._pattern.finditer(text))
        for end in self._ends:
            yield from end.spans(text)


@dataclass(frozen=True)
class _End:
    """The start or the end of a secret, which a page that cuts it short would show."""

    least: re.Pattern[str]
    rest: str
    """The rest of the secret, reading away from `least`."""
    is_start: bool

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        for found in self.least.finditer(text):
            start, end = found.span()
            if self.is_start:
                yield start, end + self._reach(text[end:])
            else:
                yield start - self._reach(text[:start][::-1]), end

    def _reach(self, text: str) -> int:
        place = 0
        for char in self.rest:
            found = re.compile(f"{_GAP}?{re.escape(char)}", re.IGNORECASE).match(text, place)
            if not found:
                break
            place = found.end()
        return place


def _ends(value: str) -> Iterator[_End]:
    gap = f"{_GAP}?" if value.isdigit() else ""
    for is_start in (True, False):
        for size in range(_SHORTEST_PIECE, len(value)):
            piece = value[:size] if is_start else value[-size:]
            # Masking the "password" of "password123" would spoil reports, and give it away.
            if not _is_words(piece):
                least = re.compile(gap.join(map(re.escape, piece)), re.IGNORECASE)
                yield _End(least, value[size:] if is_start else value[:-size][::-1], is_start)
                break


def _is_words(piece: str) -> bool:
    unaccented = unicodedata.normalize("NFD", piece).encode("ascii", "ignore").decode()
    return all(_WORD.fullmatch(word) for word in re.split(r"[\W_]+", unaccented))


def _forms(value: str) -> set[str]:
    raw = value.encode("utf-8", "replace")
    forms = {value, html.escape(value), html.escape(value, quote=False), repr(value)[1:-1]}
    forms |= {json.dumps(value)[1:-1], json.dumps(value, ensure_ascii=False)[1:-1]}
    forms |= {quote(raw, safe=""), quote_plus(raw), value.replace('"', '""')}
    # Within a longer text, such as user:password, base64 depends on where the value starts.
    for shift in range(3) if len(raw) >= 6 else ():
        encoded = base64.b64encode(b"\0" * shift + raw).decode()
        middle = encoded[(0, 2, 3)[shift] : (len(raw) + shift) * 8 // 6]
        for part in (middle, *(() if shift else (encoded, encoded.rstrip("=")))):
            forms |= {part, part.replace("+", "-").replace("/", "_")}
    return forms


def _loosely(form: str) -> str:
    """Browsers differ in which characters they percent-encode, and pages re-space text."""
    parts = []
    for char in " ".join(form.split()):
        if char == " ":
            parts.append(r"(?:\s|\+|%20)+")
        elif char.isascii() and char.isalnum():
            parts.append(char)
        else:
            encoded = "".join(f"%{byte:02X}" for byte in char.encode("utf-8", "replace"))
            parts.append(f"(?:{encoded}|{re.escape(char)})")
    return "".join(parts)
