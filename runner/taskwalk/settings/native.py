"""The settings that desktops and phones share."""

from pydantic import BaseModel, Field


class NativeSettings(BaseModel):
    app: str | None = None
    """The app under test, which each task starts in."""
    reaction: float = Field(default=1.5, ge=0, le=3, allow_inf_nan=False)
    """Seconds after an action for which an absence, or what was already true, must hold."""
    on_request: bool = False
    """In a folder's rules: the folder runs only where it, or something in it, is named."""
