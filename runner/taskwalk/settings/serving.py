"""The settings for what a text that is posted to `taskwalk serve` may use."""

from typing import Literal

from pydantic import BaseModel


class ServingSettings(BaseModel):
    serve_platforms: tuple[Literal["browser", "desktop", "android", "ios"], ...] = (
        "browser",
        "android",
        "ios",
    )
    """Not the desktop, since whoever can type there can start anything."""
    serve_tools: tuple[str, ...] = ()
    """The names of the project's own tools."""
    serve_files: str | None = None
    """A folder, from the project, whose files may be uploaded, installed and read."""
