"""Scores controls that show no words by how their pictures fit a step, with CLIP."""

from collections.abc import Sequence
from typing import Any

from PIL import Image, ImageOps

from taskwalk.agent.filters.controls import Control
from taskwalk.agent.filters.encoders import Source, run_on_tokens, unit
from taskwalk.ui.snapshot import FIELDS, Node

# What CLIP was trained with.
_SIDE = 224
_MEAN = (0.48145466, 0.4578275, 0.40821073)
_DEVIATION = (0.26862954, 0.26130258, 0.27577711)
_MOST_TOKENS = 77

_MOST_ICONS = 100
_MOST_KEPT = 2000


class Icons:
    def __init__(self, source: Source) -> None:
        self._ids = source.tokenizer(_MOST_TOKENS)
        self._text = source.session("onnx/text_model_quantized.onnx", "onnx/text_model.onnx")
        self._vision = source.session("onnx/vision_model_quantized.onnx", "onnx/vision_model.onnx")
        self._vectors: dict[bytes, Any] = {}

    def scores(
        self, step: str, controls: Sequence[Control], picture: Image.Image
    ) -> dict[Control, float]:
        """Only of the icons that are in view."""
        crops = {one: crop for one in controls if (crop := _icon(one.node, picture))}
        wanted = unit(run_on_tokens(self._text, "text_embeds", [self._ids(step)])[0])
        return {one: float(self._vector(crops[one]) @ wanted) for one in list(crops)[:_MOST_ICONS]}

    def _vector(self, crop: Image.Image) -> Any:
        import numpy as np

        if len(self._vectors) > _MOST_KEPT:
            self._vectors.clear()
        key = repr(crop.size).encode() + crop.tobytes()
        if key not in self._vectors:
            background = crop.getpixel((0, 0))
            assert isinstance(background, tuple)
            square = ImageOps.pad(crop, (_SIDE, _SIDE), Image.Resampling.BICUBIC, background)
            pixels = ((np.asarray(square) / 255 - _MEAN) / _DEVIATION).astype(np.float32)
            inputs = {"pixel_values": pixels.transpose(2, 0, 1)[None]}
            self._vectors[key] = unit(self._vision.run(["image_embeds"], inputs)[0][0])
        return self._vectors[key]


def _icon(node: Node, picture: Image.Image) -> Image.Image | None:
    box = node.box
    has_words = any(char.isalnum() for char in node.caption)
    if not box or has_words or node.role in FIELDS or node.states & {"offscreen", "covered"}:
        return None
    left, top = max(0, round(box.x)), max(0, round(box.y))
    right, bottom = min(picture.width, round(box.right)), min(picture.height, round(box.bottom))
    sides = sorted((right - left, bottom - top))
    if sides[0] < 4 or sides[1] > 4 * sides[0]:
        return None
    return picture.crop((left, top, right, bottom)).convert("RGB")
