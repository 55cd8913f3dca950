"""The settings for screens that have no tree."""

from pydantic import BaseModel


class SightSettings(BaseModel):
    pass
