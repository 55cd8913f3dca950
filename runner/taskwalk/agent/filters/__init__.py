"""Shortens the list of controls that an acting model is shown. Nothing else is filtered."""
