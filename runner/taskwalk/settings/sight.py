"""The settings for screens that have no tree."""

from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator


def _switch(value: object) -> object:
    """YAML reads a bare `off` as false."""
    return ("auto" if value else "off") if isinstance(value, bool) else value


class SightSettings(BaseModel):
    ocr: Annotated[Literal["off", "auto", "always"], BeforeValidator(_switch)] = "off"
    """Where text is read from pictures: nowhere, where the tree is silent, or everywhere."""
