"""Hands out secrets, and masks them in whatever leaves the runner."""

import base64
import html
import json
import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote, quote_plus

from taskwalk.errors import StepError

MASK = "•••"
REFERENCE = re.compile(r"\$\{\s*secret:\s*([^{}]*?)\s*\}", re.IGNORECASE)
_MODEL_KEYS = re.compile(r"(?:ANTHROPIC|OPENAI|AZURE_OPENAI|ARK)_(?:API_KEY|AUTH_TOKEN)", re.I)


class Secrets:
    def __init__(self, environ: Mapping[str, str]) -> None:
        self._environ = environ
        self._forms: set[str] = set()
        self._pattern: re.Pattern[str] | None = None

    def __bool__(self) -> bool:
        return self._pattern is not None

    def has(self, name: str) -> bool:
        return bool(self._environ.get(name)) and not _MODEL_KEYS.fullmatch(name)

    def get(self, name: str) -> str:
        if _MODEL_KEYS.fullmatch(name):
            raise StepError(f"{name} is a model's key, and is never given to an app.")
        value = self._environ.get(name)
        if not value:
            raise StepError(
                f"The secret {name} is not set. Set that environment variable, or add it to .env."
            )
        self.add([value])
        return value

    def add_named_in(self, texts: Iterable[str]) -> None:
        """A page may show a secret before any step has typed it."""
        names = {name for text in texts for name in REFERENCE.findall(text)}
        self.add(self._environ.get(name, "") for name in names)

    def add(self, values: Iterable[str]) -> None:
        forms = {form for value in set(values) if value.strip() for form in _forms(value)}
        if forms - self._forms:
            self._forms |= forms
            longest_first = sorted(self._forms, key=len, reverse=True)
            self._pattern = re.compile("|".join(map(_loosely, longest_first)), re.IGNORECASE)

    def shows(self, text: str) -> bool:
        return bool(self._pattern and self._pattern.search(text))

    def mask(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self._pattern else text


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
