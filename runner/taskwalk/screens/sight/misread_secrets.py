"""Finds secrets that OCR has got a sign or two wrong. The rest would give them away."""

import re
import string
from collections.abc import Iterator

from rapidfuzz import fuzz

from taskwalk.secrets import Secrets

_SHORTEST = 4
_NEARLY = 75
_ALIKE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase) | str.maketrans(
    "OoIiLl|SsBbZz\n", "0011111558822 "
)


def add_misread(text: str, secrets: Secrets) -> None:
    """Each misreading becomes a secret itself, to be masked and painted over as any other."""
    originals = (one for one in secrets.values if not isinstance(one, _Misreading))
    secrets.add([piece for one in originals for piece in _misreadings(one, text)])


class _Misreading(str):
    """What is near one of these is no longer near the secret."""


def _misreadings(secret: str, text: str) -> Iterator[str]:
    shape, rest = secret.translate(_ALIKE), text.translate(_ALIKE).ljust(len(secret))
    words = [word.span() for word in re.finditer(r"\S+", text)]
    while len(secret.strip()) >= _SHORTEST and (
        near := fuzz.partial_ratio_alignment(shape, rest, score_cutoff=_NEARLY)
    ):
        start, end = near.dest_start, near.dest_end
        rest = rest[:start] + "\0" * (end - start) + rest[end:]
        # With a sign too many or too few, the match ends short of the word.
        if touched := [one for one in words if min(one[1], end) - max(one[0], start) > 1]:
            piece = text[max(touched[0][0], start - 2) : min(touched[-1][1], end + 2)]
            if len(piece) >= _SHORTEST and secret.lower() not in piece.lower():
                yield _Misreading(piece)
