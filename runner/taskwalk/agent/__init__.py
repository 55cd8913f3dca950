"""Asks a model to act and to state checks. It is handed guarded functions, never a screen."""
