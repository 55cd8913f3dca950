"""Puts images into requests, and reads replies without trusting their shape."""

import base64
import io
import json
from typing import Any

from PIL import Image

from taskwalk.agent.conversation import Call, Result

Json = dict[str, Any]

NOTHING = "…"
"""Stands for an empty text, which the services refuse."""
_LONG_EDGE = 1568
_LARGEST_PNG = 500_000
"""A step's pictures stay in Claude's history, and a request may have 32 MB."""


def encoded(image: Image.Image) -> tuple[str, str]:
    """The media type, and the image in base64."""
    image = image.convert("RGB")
    # No screenshot is this large, so points are not affected. A tool's image may be.
    image.thumbnail((_LONG_EDGE, _LONG_EDGE))
    kind, file = "png", io.BytesIO()
    image.save(file, kind, compress_level=3)
    if file.tell() > _LARGEST_PNG:
        kind, file = "jpeg", io.BytesIO()
        image.save(file, kind, quality=85)
    return f"image/{kind}", base64.b64encode(file.getvalue()).decode()


def data_url(image: Image.Image) -> str:
    return "data:{};base64,{}".format(*encoded(image))


def said(text: str) -> str:
    """Fit to send: not empty, and without the half characters that a page's text can hold."""
    return text.encode("utf-8", "replace").decode() if text.strip() else NOTHING


def result_text(result: Result) -> str:
    """For the formats that have no flag for an error."""
    return said(f"Error: {result.text}" if result.is_error else result.text)


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_count(value: object) -> int:
    return value if isinstance(value, int) and value > 0 else 0


def read_call(id: str, name: object, arguments: object) -> Call:
    """`arguments` is an object, or the JSON text of one."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments.strip() or "{}")
        except (ValueError, RecursionError) as error:
            return Call(id, as_text(name), problem=f"The arguments are not valid JSON: {error}.")
    if arguments is not None and not isinstance(arguments, dict):
        return Call(id, as_text(name), problem="The arguments must be a JSON object.")
    return Call(id, as_text(name), arguments or {})
