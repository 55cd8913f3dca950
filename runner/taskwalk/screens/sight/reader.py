"""Reads the phrases in a picture with RapidOCR's models, and says which words are unsure."""

import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps
from rapidocr import RapidOCR

from taskwalk.screens.sight.lines import phrase_boxes
from taskwalk.ui.snapshot import Box
from taskwalk.ui.text import plain

T = TypeVar("T")

_MOST_THREADS = 4
_LONGEST_SIDE = 1600
_BORDER = 16
_LINE_HEIGHT = 48
_WIDEST_LINE = 4000
_STRETCH = 1.3
_SURE = 0.9
_RIVAL = 0.1
_SMALLEST_SURE = 12
_OF_A_NUMBER = re.compile(r"\d[\d.,:]|[.,-]\d")
_CRAMPED_SIGN = re.compile(r"(?<=[^\W\d]:)(?=-\d)")


@dataclass(frozen=True)
class Phrase:
    text: str
    unsure: tuple[str, ...]
    """The words of it that may have been misread."""
    box: Box


class _ByPixels(Generic[T]):
    """Does the work once for each picture."""

    def __init__(self, work: Callable[[Image.Image], T], most: int) -> None:
        self._work, self._most = work, most
        self._done: dict[object, T] = {}

    def __call__(self, image: Image.Image) -> T:
        key = image.size, hashlib.sha256(image.tobytes()).digest()
        self._done[key] = self._done.pop(key) if key in self._done else self._work(image)
        if len(self._done) > self._most:
            del self._done[next(iter(self._done))]
        return self._done[key]


class Reader:
    def __init__(self, threads: int) -> None:
        engine: Any = RapidOCR(
            params={
                "Global.log_level": "critical",
                "EngineConfig.onnxruntime.intra_op_num_threads": threads,
                "EngineConfig.onnxruntime.inter_op_num_threads": 1,
                # It would blow a small picture up, which costs time and finds no more.
                "Det.limit_side_len": 32,
                # At its own thresholds, it overlooks lone digits and minus signs.
                "Det.thresh": 0.2,
                "Det.box_thresh": 0.3,
            }
        )
        # Its own pipeline gives a line's average score, in which one doubtful digit is lost.
        self._detector, self._recogniser = engine._load_det_model(), engine._load_rec_model()
        self._signs: list[str] = ["", *self._recogniser.postprocess_op.character[1:]]
        self.read = _ByPixels(self._read, 64)
        self.line = _ByPixels(self._line, 4096)

    def _read(self, image: Image.Image) -> tuple[Phrase, ...]:
        phrases = []
        for box in phrase_boxes(self._detect(image), np.asarray(image)):
            text, unsure = self.line(image.crop((box.x, box.y, box.right, box.bottom)))
            if text:
                phrases.append(Phrase(text, unsure, box))
        return tuple(phrases)

    def _detect(self, image: Image.Image) -> list[Box]:
        scale = min(1, _LONGEST_SIDE / max(image.size))
        small = image.resize((round(image.width * scale) or 1, round(image.height * scale) or 1))
        # Text that touches the edge is found only with room around it.
        pixels = np.pad(np.asarray(small), ((_BORDER,) * 2, (_BORDER,) * 2, (0, 0)), "edge")
        found = self._detector(np.ascontiguousarray(pixels[:, :, ::-1])).boxes
        boxes = []
        for corners in () if found is None else found:
            inside = np.clip((corners - _BORDER) / scale, 0, image.size).round()
            (x, y), (right, bottom) = inside.min(axis=0), inside.max(axis=0)
            boxes.append(Box(int(x), int(y), int(right - x), int(bottom - y)))
        return boxes

    def _line(self, image: Image.Image) -> tuple[str, tuple[str, ...]]:
        """Its text, and its unsure words. A word is sure only where two readings agree on it."""
        words = self._words(image, 1)
        if not words:
            return "", ()
        stark = ImageOps.autocontrast(image, preserve_tone=True)
        again = [plain(word) for word, _ in self._words(stark, _STRETCH)]
        first = [plain(word) for word, _ in words]
        unsure = (
            word
            for word, sureness in words
            if sureness < _SURE
            or again.count(plain(word)) < first.count(plain(word))
            or image.height < _SMALLEST_SURE
        )
        return " ".join(word for word, _ in words), tuple(unsure)

    def _words(self, image: Image.Image, stretch: float) -> list[tuple[str, float]]:
        width = round(_LINE_HEIGHT * stretch * image.width / image.height)
        size = min(max(width, 16), _WIDEST_LINE), _LINE_HEIGHT
        pixels = np.asarray(image.resize(size, Image.Resampling.BICUBIC), np.float32)
        batch = (pixels[:, :, ::-1].transpose(2, 0, 1) / 127.5 - 1)[None]
        return _spell(self._recogniser.session(np.ascontiguousarray(batch))[0], self._signs)


def _spell(chances: NDArray[np.float32], signs: list[str]) -> list[tuple[str, float]]:
    """Each word, with the chance of its least likely sign. The model gives, for each narrow slice
    of a line, every sign's chance, and that of no sign."""
    best = [signs[one] for one in chances.argmax(axis=1)]
    slices = [
        {signs[one]: float(row[one]) for one in np.flatnonzero(row > 0.01)} for row in chances
    ]
    words: list[tuple[str, float]] = [("", 1)]
    for sign, group in groupby(range(len(best)), best.__getitem__):
        places = list(group)
        before, after = "".join(best[: places[0]])[-1:], "".join(best[places[-1] + 1 :])[:1]
        in_number = bool(_OF_A_NUMBER.fullmatch(before + after))
        if sign.strip() or (sign and in_number):
            sureness = max(_chance(slices[place], sign) for place in places)
        else:
            # A sign that was nearly seen here may be a lost point, minus or letter.
            lost = (_lost(slices[n], best[max(n - 1, 0) : n + 2], in_number) for n in places)
            sureness = 0 if max(lost) > _RIVAL else 1
        word, so_far = words[-1]
        words[-1] = word + sign.strip(), min(so_far, sureness)
        if sign.isspace() and word:
            words.append(("", sureness))
    # The models seldom see the space in "Balance: -5".
    return [(part, sure) for word, sure in words for part in _CRAMPED_SIGN.split(word) if part]


def _chance(chances: dict[str, float], sign: str) -> float:
    """Letter case and the width of a form make no difference to a check."""
    return sum(chance for one, chance in chances.items() if one and plain(one) == plain(sign))


def _lost(chances: dict[str, float], neighbours: list[str], in_number: bool) -> float:
    known = {plain(one) for one in neighbours}
    return sum(
        chance
        for one, chance in chances.items()
        if one
        and (in_number and " " not in neighbours if one.isspace() else plain(one) not in known)
    )


@cache
def shared_reader() -> Reader:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    threads = int(asked) if asked.isdecimal() and int(asked) else _MOST_THREADS
    return Reader(min(threads, os.cpu_count() or 1))
