"""The settings that desktops and phones share."""

from pydantic import BaseModel


class NativeSettings(BaseModel):
    app: str | None = None
    """The app under test, opened when the folder is entered."""
