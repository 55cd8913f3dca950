"""Android phones and emulators, through the ADB server."""
