"""Carries out one task, setup or teardown, on the screen that it is given."""
