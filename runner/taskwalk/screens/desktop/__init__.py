"""Windows, macOS and Linux desktops, through their accessibility trees."""
