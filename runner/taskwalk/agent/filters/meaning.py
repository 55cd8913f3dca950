"""Scores controls by how near their meaning is to a step's, with a sentence encoder."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from taskwalk.agent.filters.controls import Control
from taskwalk.agent.filters.encoders import Source, run_on_tokens, unit
from taskwalk.agent.filters.words import phrases_of

_MOST_TOKENS = 48
_MOST_KEPT = 20_000
_MOST_PHRASES = 40
_RIVALS = 15
_SLIGHT_LEAD = 0.1
_PHRASE_WEIGHT = 0.8
_BATCH = 64


class Meaning:
    def __init__(self, source: Source) -> None:
        self._ids = source.tokenizer(_MOST_TOKENS)
        self._session = source.session("onnx/model.onnx", "onnx/model_quantized.onnx")
        self._vectors: dict[str, Any] = {}

    def scores(self, step: str, controls: Sequence[Control]) -> list[float]:
        """A whole step is mostly about its page, so each of its phrases has a say too."""
        import numpy as np

        names = [one.name.rstrip(" :*") or one.details for one in controls]
        placed = [
            f"{name} {one.context}".strip() for name, one in zip(names, controls, strict=True)
        ]
        phrases = phrases_of(step)[:_MOST_PHRASES] or [step]
        self._encode([step, *phrases, *names, *placed])

        def likeness(texts: Sequence[str], others: Sequence[str]) -> Any:
            left, right = (np.array([self._vectors[t] for t in one]) for one in (texts, others))
            return left @ right.T

        whole = np.maximum(likeness([step], names), likeness([step], placed))[0]
        by_phrase = likeness(phrases, names)
        # A phrase speaks for the few controls that fit it better than the others do.
        rival = np.sort(by_phrase, axis=1)[:, -min(_RIVALS, len(names)), None]
        best = by_phrase.max(axis=1, keepdims=True)
        lead = (by_phrase - rival).clip(0) / (best - rival + _SLIGHT_LEAD)
        return list(whole / max(whole.max(), 1e-9) + _PHRASE_WEIGHT * lead.max(axis=0))

    def _encode(self, texts: Iterable[str]) -> None:
        if len(self._vectors) > _MOST_KEPT:
            self._vectors.clear()
        new = {text: self._ids(text) for text in texts if text not in self._vectors}
        # Texts of one length need no padding, which would be most of the work.
        by_length = sorted(new, key=lambda text: len(new[text]))
        for _, group in groupby(by_length, key=lambda text: len(new[text])):
            alike = list(group)
            for start in range(0, len(alike), _BATCH):
                batch = alike[start : start + _BATCH]
                states = run_on_tokens(self._session, "last_hidden_state", [new[t] for t in batch])
                self._vectors.update(zip(batch, unit(states.mean(axis=1)), strict=True))
