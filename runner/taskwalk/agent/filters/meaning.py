"""Scores controls by how near their meaning is to a step's, with a sentence encoder."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from taskwalk.agent.filters.controls import Control
from taskwalk.agent.filters.encoders import Source, run_on_tokens, unit

_MOST_TOKENS = 48
_MOST_KEPT = 20_000
_BATCH = 64


class Meaning:
    def __init__(self, source: Source) -> None:
        self._ids = source.tokenizer(_MOST_TOKENS)
        self._session = source.session("onnx/model.onnx", "onnx/model_quantized.onnx")
        self._vectors: dict[str, Any] = {}

    def scores(self, step: str, controls: Sequence[Control]) -> list[float]:
        texts = [_texts(one) for one in controls]
        self._encode([step, *(text for own in texts for text in own)])
        wanted = self._vectors[step]
        return [max(float(self._vectors[text] @ wanted) for text in own) for own in texts]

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


def _texts(control: Control) -> list[str]:
    name = control.name or control.details
    return [name, f"{name} {control.around}"] if control.around else [name]
