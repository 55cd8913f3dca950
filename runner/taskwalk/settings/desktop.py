"""The settings of the desktop."""

from typing import Literal

from pydantic import BaseModel


class DesktopSettings(BaseModel):
    display: Literal["auto", "virtual", "current"] = "auto"
    """`auto` is a virtual display on Linux without X11, and the user's own elsewhere."""
    apps: dict[str, str] = {}
    """The command that each app's name stands for."""
    fresh_profile: bool = True
    """Whether the apps on a virtual display start without the user's preferences."""
    click_by: Literal["pointer", "action"] = "pointer"
    type_by: Literal["keys", "value"] = "keys"
    enter_after_typing: bool = False
    outline_controls: bool = False
    """Whether each control is framed on the screen for a moment before it is used."""
