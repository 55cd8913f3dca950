"""The settings of the desktop."""

from pydantic import BaseModel


class DesktopSettings(BaseModel):
    pass
